; A pixel shader with images, buffers, lane operations and a kill.
target triple = "amdgcn--amdpal"

define amdgpu_ps { i32, <2 x float> } @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(8) inreg %buffer, ptr addrspace(6) inreg %table, <2 x float> %at, i32 %index) #0 {
  %x = extractelement <2 x float> %at, i32 0
  %y = extractelement <2 x float> %at, i32 %index
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float %x, float %y, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %red = extractelement <4 x float> %texel, i64 0
  %alive = fcmp ogt float %red, 5.000000e-01
  call void @llvm.amdgcn.kill(i1 %alive)
  %other = load <4 x i32>, ptr addrspace(6) %table, align 16
  %scale = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %other, i32 16, i32 0)
  %pair = call <2 x float> @llvm.amdgcn.struct.ptr.buffer.load.v2f32(ptr addrspace(8) %buffer, i32 %index, i32 8, i32 0, i32 1)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %buffer, i32 %index, i32 0, i32 0)
  %stored = call i32 @llvm.amdgcn.image.atomic.umax.1d.i32.i32.v8i32(i32 %old, i32 %index, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.tbuffer.store.f32(float %scale, ptr addrspace(8) %buffer, i32 4, i32 0, i32 22, i32 0)
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %stored, i32 0)
  %shifted = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %filled, i32 273, i32 15, i32 15, i1 false)
  %swizzled = call i32 @llvm.amdgcn.ds.swizzle(i32 %shifted, i32 31)
  %whole = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %swizzled)
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %whole, i32 15)
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %last)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %red, float %scale, float poison, float 1.0, i1 true, i1 true)
  %first = insertvalue { i32, <2 x float> } poison, i32 %last, 0
  %both = insertvalue { i32, <2 x float> } %first, <2 x float> %pair, 1
  ret { i32, <2 x float> } %both
}

attributes #0 = { "InitialPSInputAddr"="3" "amdgpu-32bit-address-high-bits"="0xffff8000" }

!amdgpu.pal.metadata.msgpack = !{!0}

!0 = !{!"\82\B0amdpal.pipelines\91\81\A4.api\A6Vulkan\AEamdpal.version\92\03\00"}
