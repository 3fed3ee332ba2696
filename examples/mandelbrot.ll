; A pixel shader that draws the Mandelbrot set. Each pixel repeats z = z*z + c until
; z escapes, so a wave stays in the loop for as long as the slowest of its pixels.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @mandelbrot(i32 inreg %limit, <2 x float> %ij) {
entry:
  %i = extractelement <2 x float> %ij, i32 0
  %j = extractelement <2 x float> %ij, i32 1
  %cx = call float @llvm.fma.f32(float %i, float 3.75, float -2.5)
  %cy = call float @llvm.fma.f32(float %j, float 2.5, float -1.25)
  br label %loop

loop:
  %x = phi float [ 0.0, %entry ], [ %x.next, %again ]
  %y = phi float [ 0.0, %entry ], [ %y.next, %again ]
  %n = phi i32 [ 0, %entry ], [ %n.next, %again ]
  %xx = fmul float %x, %x
  %yy = fmul float %y, %y
  %norm = fadd float %xx, %yy
  %escapes = fcmp ogt float %norm, 256.0
  br i1 %escapes, label %outside, label %again

again:
  %real = fsub float %xx, %yy
  %x.next = fadd float %real, %cx
  %twice = fadd float %x, %x
  %y.next = call float @llvm.fma.f32(float %twice, float %y, float %cy)
  %n.next = add i32 %n, 1
  %more = icmp ult i32 %n.next, %limit
  br i1 %more, label %loop, label %paint

outside:
  ; How far z overshot smooths the steps between trips.
  %trips = uitofp i32 %n to float
  %log = call float @llvm.amdgcn.log.f32(float %norm)
  %over = call float @llvm.amdgcn.log.f32(float %log)
  %smooth = fsub float %trips, %over
  %glow = call float @llvm.fma.f32(float %smooth, float 0.046875, float 0.0625)
  br label %paint

paint:
  %shade = phi float [ 0.0, %again ], [ %glow, %outside ]
  %red = fmul float %shade, %shade
  %blue = call float @llvm.amdgcn.sqrt.f32(float %shade)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %red, float %shade, float %blue, float 1.0, i1 true, i1 true)
  ret void
}
