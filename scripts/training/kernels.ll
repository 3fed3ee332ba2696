; ModuleID = 'kernels.cl'
source_filename = "kernels.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@weights = hidden local_unnamed_addr addrspace(4) constant [5 x float] [float 6.250000e-02, float 2.500000e-01, float 3.750000e-01, float 2.500000e-01, float 6.250000e-02], align 4
@product.tile = internal unnamed_addr addrspace(3) global [256 x double] undef, align 8

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @tone(ptr addrspace(1) noundef writeonly align 16 captures(none) %0, ptr addrspace(1) noundef readonly align 16 captures(none) %1, i32 noundef %2, i32 noundef %3, float noundef %4, i32 noundef %5) local_unnamed_addr #0 !dbg !12 !kernel_arg_addr_space !15 !kernel_arg_access_qual !16 !kernel_arg_type !17 !kernel_arg_base_type !18 !kernel_arg_type_qual !19 {
  %7 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !20
  %8 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !20
  %9 = getelementptr inbounds nuw i8, ptr addrspace(4) %8, i64 12, !dbg !20
  %10 = load i16, ptr addrspace(4) %9, align 4, !dbg !20, !range !23, !invariant.load !14, !noundef !14
  %11 = zext nneg i16 %10 to i32, !dbg !20
  %12 = mul i32 %7, %11, !dbg !20
  %13 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !20
  %14 = add i32 %12, %13, !dbg !20
  %15 = tail call i32 @llvm.amdgcn.workgroup.id.y(), !dbg !24
  %16 = shl i32 %15, 3, !dbg !25
  %17 = tail call i32 @llvm.amdgcn.workitem.id.y(), !dbg !26
  %18 = add i32 %16, %17, !dbg !27
  %19 = icmp slt i32 %14, %2, !dbg !28
  %20 = icmp slt i32 %18, %3
  %21 = and i1 %20, %19, !dbg !29
  br i1 %21, label %22, label %91, !dbg !29

22:                                               ; preds = %6
  %23 = icmp slt i32 %5, -2, !dbg !30
  br i1 %23, label %27, label %24, !dbg !31

24:                                               ; preds = %22
  %25 = mul nsw i32 %2, %18
  %26 = add nsw i32 %2, -1
  br label %31, !dbg !31

27:                                               ; preds = %31, %22
  %28 = phi <4 x float> [ zeroinitializer, %22 ], [ %47, %31 ], !dbg !32
  %29 = extractelement <4 x float> %28, i64 3, !dbg !33
  %30 = fptosi float %29 to i32, !dbg !34
  switch i32 %30, label %74 [
    i32 0, label %50
    i32 1, label %55
    i32 4, label %62
  ], !dbg !35

31:                                               ; preds = %24, %31
  %32 = phi i32 [ -2, %24 ], [ %48, %31 ]
  %33 = phi <4 x float> [ zeroinitializer, %24 ], [ %47, %31 ]
  %34 = sext i32 %32 to i64, !dbg !36
  %35 = getelementptr float, ptr addrspace(4) @weights, i64 %34, !dbg !36
  %36 = getelementptr i8, ptr addrspace(4) %35, i64 8, !dbg !36
  %37 = load float, ptr addrspace(4) %36, align 4, !dbg !36, !tbaa !37
  %38 = insertelement <4 x float> poison, float %37, i64 0, !dbg !36
  %39 = shufflevector <4 x float> %38, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !36
  %40 = add nsw i32 %32, %14, !dbg !39
  %41 = tail call i32 @llvm.smin.i32(i32 %40, i32 %26), !dbg !40
  %42 = tail call i32 @llvm.smax.i32(i32 %41, i32 0), !dbg !41
  %43 = add nsw i32 %42, %25, !dbg !42
  %44 = sext i32 %43 to i64, !dbg !43
  %45 = getelementptr inbounds <4 x float>, ptr addrspace(1) %1, i64 %44, !dbg !43
  %46 = load <4 x float>, ptr addrspace(1) %45, align 16, !dbg !43, !tbaa !44, !amdgpu.noclobber !14
  %47 = tail call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %39, <4 x float> %46, <4 x float> %33), !dbg !45
  %48 = add i32 %32, 1, !dbg !46
  %49 = icmp eq i32 %32, %5, !dbg !30
  br i1 %49, label %27, label %31, !dbg !31, !llvm.loop !47

50:                                               ; preds = %27
  %51 = extractelement <4 x float> %28, i64 1, !dbg !49
  %52 = tail call float @llvm.sqrt.f32(float %51), !dbg !50, !fpmath !51
  %53 = fdiv float %52, %4, !dbg !52, !fpmath !53
  %54 = insertelement <4 x float> %28, float %53, i64 0, !dbg !54
  br label %82, !dbg !55

55:                                               ; preds = %27
  %56 = extractelement <4 x float> %28, i64 2, !dbg !56
  %57 = tail call float @llvm.fabs.f32(float %56), !dbg !57
  %58 = tail call float @llvm.log2.f32(float %57), !dbg !58
  %59 = fmul float %4, %58, !dbg !59
  %60 = tail call float @llvm.exp2.f32(float %59), !dbg !60
  %61 = insertelement <4 x float> %28, float %60, i64 1, !dbg !61
  br label %82, !dbg !62

62:                                               ; preds = %27
  %63 = extractelement <4 x float> %28, i64 0, !dbg !63
  %64 = tail call float @llvm.floor.f32(float %63), !dbg !64
  %65 = extractelement <4 x float> %28, i64 1, !dbg !65
  %66 = fneg float %65, !dbg !66
  %67 = tail call float @llvm.maxnum.f32(float %64, float %66), !dbg !67
  %68 = srem i32 %14, %3, !dbg !68
  %69 = sitofp i32 %68 to float, !dbg !69
  %70 = fmul float %67, %69, !dbg !70
  %71 = insertelement <2 x float> poison, float %70, i64 0, !dbg !67
  %72 = shufflevector <2 x float> %71, <2 x float> poison, <4 x i32> <i32 0, i32 0, i32 poison, i32 poison>, !dbg !71
  %73 = shufflevector <4 x float> %28, <4 x float> %72, <4 x i32> <i32 4, i32 1, i32 5, i32 3>, !dbg !71
  br label %82, !dbg !72

74:                                               ; preds = %27
  %75 = extractelement <4 x float> %28, i64 0, !dbg !73
  %76 = fcmp olt float %75, 5.000000e-01, !dbg !74
  %77 = extractelement <4 x float> %28, i64 1, !dbg !73
  %78 = tail call float @llvm.copysign.f32(float %4, float %77), !dbg !73
  %79 = tail call float @llvm.ldexp.f32.i32(float %75, i32 %18), !dbg !73
  %80 = select i1 %76, float %78, float %79, !dbg !73
  %81 = insertelement <4 x float> %28, float %80, i64 2, !dbg !75
  br label %82, !dbg !76

82:                                               ; preds = %74, %62, %55, %50
  %83 = phi <4 x float> [ %81, %74 ], [ %54, %50 ], [ %61, %55 ], [ %73, %62 ], !dbg !32
  %84 = shufflevector <4 x float> %83, <4 x float> poison, <4 x i32> <i32 2, i32 1, i32 0, i32 3>, !dbg !77
  %85 = sext i32 %18 to i64, !dbg !78
  %86 = sext i32 %2 to i64, !dbg !79
  %87 = mul nsw i64 %86, %85, !dbg !80
  %88 = sext i32 %14 to i64, !dbg !81
  %89 = getelementptr <4 x float>, ptr addrspace(1) %0, i64 %87, !dbg !82
  %90 = getelementptr <4 x float>, ptr addrspace(1) %89, i64 %88, !dbg !82
  store <4 x float> %84, ptr addrspace(1) %90, align 16, !dbg !83, !tbaa !44
  br label %91, !dbg !84

91:                                               ; preds = %6, %82
  ret void, !dbg !85
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected void @__clang_ocl_kern_imp_tone(ptr addrspace(1) noundef writeonly align 16 captures(none) %0, ptr addrspace(1) noundef readonly align 16 captures(none) %1, i32 noundef %2, i32 noundef %3, float noundef %4, i32 noundef %5) local_unnamed_addr #1 !dbg !21 !kernel_arg_addr_space !15 !kernel_arg_access_qual !16 !kernel_arg_type !17 !kernel_arg_base_type !18 !kernel_arg_type_qual !19 {
  %7 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !86
  %8 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !86
  %9 = getelementptr inbounds nuw i8, ptr addrspace(4) %8, i64 12, !dbg !86
  %10 = load i16, ptr addrspace(4) %9, align 4, !dbg !86, !range !23, !invariant.load !14, !noundef !14
  %11 = zext nneg i16 %10 to i32, !dbg !86
  %12 = mul i32 %7, %11, !dbg !86
  %13 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !86
  %14 = add i32 %12, %13, !dbg !86
  %15 = tail call i32 @llvm.amdgcn.workgroup.id.y(), !dbg !87
  %16 = shl i32 %15, 3, !dbg !88
  %17 = tail call i32 @llvm.amdgcn.workitem.id.y(), !dbg !89
  %18 = add i32 %16, %17, !dbg !90
  %19 = icmp slt i32 %14, %2, !dbg !91
  %20 = icmp slt i32 %18, %3
  %21 = and i1 %20, %19, !dbg !92
  br i1 %21, label %22, label %91, !dbg !92

22:                                               ; preds = %6
  %23 = icmp slt i32 %5, -2, !dbg !93
  br i1 %23, label %27, label %24, !dbg !94

24:                                               ; preds = %22
  %25 = mul nsw i32 %2, %18
  %26 = add nsw i32 %2, -1
  br label %31, !dbg !94

27:                                               ; preds = %31, %22
  %28 = phi <4 x float> [ zeroinitializer, %22 ], [ %47, %31 ], !dbg !95
  %29 = extractelement <4 x float> %28, i64 3, !dbg !96
  %30 = fptosi float %29 to i32, !dbg !97
  switch i32 %30, label %74 [
    i32 0, label %50
    i32 1, label %55
    i32 4, label %62
  ], !dbg !98

31:                                               ; preds = %24, %31
  %32 = phi i32 [ -2, %24 ], [ %48, %31 ]
  %33 = phi <4 x float> [ zeroinitializer, %24 ], [ %47, %31 ]
  %34 = sext i32 %32 to i64, !dbg !99
  %35 = getelementptr float, ptr addrspace(4) @weights, i64 %34, !dbg !99
  %36 = getelementptr i8, ptr addrspace(4) %35, i64 8, !dbg !99
  %37 = load float, ptr addrspace(4) %36, align 4, !dbg !99, !tbaa !37
  %38 = insertelement <4 x float> poison, float %37, i64 0, !dbg !99
  %39 = shufflevector <4 x float> %38, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !99
  %40 = add nsw i32 %32, %14, !dbg !100
  %41 = tail call i32 @llvm.smin.i32(i32 %40, i32 %26), !dbg !101
  %42 = tail call i32 @llvm.smax.i32(i32 %41, i32 0), !dbg !102
  %43 = add nsw i32 %42, %25, !dbg !103
  %44 = sext i32 %43 to i64, !dbg !104
  %45 = getelementptr inbounds <4 x float>, ptr addrspace(1) %1, i64 %44, !dbg !104
  %46 = load <4 x float>, ptr addrspace(1) %45, align 16, !dbg !104, !tbaa !44
  %47 = tail call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %39, <4 x float> %46, <4 x float> %33), !dbg !105
  %48 = add i32 %32, 1, !dbg !106
  %49 = icmp eq i32 %32, %5, !dbg !93
  br i1 %49, label %27, label %31, !dbg !94, !llvm.loop !107

50:                                               ; preds = %27
  %51 = extractelement <4 x float> %28, i64 1, !dbg !109
  %52 = tail call float @llvm.sqrt.f32(float %51), !dbg !110, !fpmath !51
  %53 = fdiv float %52, %4, !dbg !111, !fpmath !53
  %54 = insertelement <4 x float> %28, float %53, i64 0, !dbg !112
  br label %82, !dbg !113

55:                                               ; preds = %27
  %56 = extractelement <4 x float> %28, i64 2, !dbg !114
  %57 = tail call float @llvm.fabs.f32(float %56), !dbg !115
  %58 = tail call float @llvm.log2.f32(float %57), !dbg !116
  %59 = fmul float %4, %58, !dbg !117
  %60 = tail call float @llvm.exp2.f32(float %59), !dbg !118
  %61 = insertelement <4 x float> %28, float %60, i64 1, !dbg !119
  br label %82, !dbg !120

62:                                               ; preds = %27
  %63 = extractelement <4 x float> %28, i64 0, !dbg !121
  %64 = tail call float @llvm.floor.f32(float %63), !dbg !122
  %65 = extractelement <4 x float> %28, i64 1, !dbg !123
  %66 = fneg float %65, !dbg !124
  %67 = tail call float @llvm.maxnum.f32(float %64, float %66), !dbg !125
  %68 = srem i32 %14, %3, !dbg !126
  %69 = sitofp i32 %68 to float, !dbg !127
  %70 = fmul float %67, %69, !dbg !128
  %71 = insertelement <2 x float> poison, float %70, i64 0, !dbg !125
  %72 = shufflevector <2 x float> %71, <2 x float> poison, <4 x i32> <i32 0, i32 0, i32 poison, i32 poison>, !dbg !129
  %73 = shufflevector <4 x float> %28, <4 x float> %72, <4 x i32> <i32 4, i32 1, i32 5, i32 3>, !dbg !129
  br label %82, !dbg !130

74:                                               ; preds = %27
  %75 = extractelement <4 x float> %28, i64 0, !dbg !131
  %76 = fcmp olt float %75, 5.000000e-01, !dbg !132
  %77 = extractelement <4 x float> %28, i64 1, !dbg !131
  %78 = tail call float @llvm.copysign.f32(float %4, float %77), !dbg !131
  %79 = tail call float @llvm.ldexp.f32.i32(float %75, i32 %18), !dbg !131
  %80 = select i1 %76, float %78, float %79, !dbg !131
  %81 = insertelement <4 x float> %28, float %80, i64 2, !dbg !133
  br label %82, !dbg !134

82:                                               ; preds = %74, %62, %55, %50
  %83 = phi <4 x float> [ %81, %74 ], [ %54, %50 ], [ %61, %55 ], [ %73, %62 ], !dbg !95
  %84 = shufflevector <4 x float> %83, <4 x float> poison, <4 x i32> <i32 2, i32 1, i32 0, i32 3>, !dbg !135
  %85 = sext i32 %18 to i64, !dbg !136
  %86 = sext i32 %2 to i64, !dbg !137
  %87 = mul nsw i64 %86, %85, !dbg !138
  %88 = sext i32 %14 to i64, !dbg !139
  %89 = getelementptr <4 x float>, ptr addrspace(1) %0, i64 %87, !dbg !140
  %90 = getelementptr <4 x float>, ptr addrspace(1) %89, i64 %88, !dbg !140
  store <4 x float> %84, ptr addrspace(1) %90, align 16, !dbg !141, !tbaa !44
  br label %91, !dbg !142

91:                                               ; preds = %6, %82
  ret void, !dbg !142
}

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @product(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef readonly align 8 captures(none) %2, i64 noundef %3, i32 noundef %4) local_unnamed_addr #2 !dbg !143 !kernel_arg_addr_space !144 !kernel_arg_access_qual !145 !kernel_arg_type !146 !kernel_arg_base_type !147 !kernel_arg_type_qual !148 {
  %6 = icmp eq i64 %3, 0, !dbg !149
  br i1 %6, label %7, label %11, !dbg !152

7:                                                ; preds = %5
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !153
  %9 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !153
  %10 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !153
  br label %63, !dbg !152

11:                                               ; preds = %5
  %12 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %13 = udiv i32 %12, %4
  %14 = zext nneg i32 %13 to i64
  %15 = getelementptr double, ptr addrspace(1) %2, i64 %14, !dbg !152
  %16 = getelementptr inbounds nuw double, ptr addrspace(3) @product.tile, i32 %12
  %17 = and i32 %12, 60
  %18 = getelementptr inbounds nuw double, ptr addrspace(3) @product.tile, i32 %17
  %19 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %20 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %21 = getelementptr inbounds nuw i8, ptr addrspace(4) %20, i64 12
  %22 = load i16, ptr addrspace(4) %21, align 4, !range !23, !invariant.load !14, !noundef !14
  %23 = zext nneg i16 %22 to i32
  %24 = mul i32 %19, %23
  %25 = add i32 %24, %12
  %26 = zext i32 %25 to i64
  %27 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 8
  %28 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 16
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 24
  br label %30, !dbg !152

30:                                               ; preds = %11, %30
  %31 = phi i64 [ 0, %11 ], [ %61, %30 ]
  %32 = phi <2 x half> [ splat (half 0xH3C00), %11 ], [ %60, %30 ]
  %33 = phi <4 x double> [ zeroinitializer, %11 ], [ %55, %30 ]
  %34 = getelementptr double, ptr addrspace(1) %15, i64 %31, !dbg !154
  %35 = load double, ptr addrspace(1) %34, align 8, !dbg !154, !tbaa !155
  store double %35, ptr addrspace(3) %16, align 8, !dbg !157, !tbaa !155
  fence syncscope("workgroup") release, !dbg !158
  tail call void @llvm.amdgcn.s.barrier(), !dbg !161
  fence syncscope("workgroup") acquire, !dbg !162
  %36 = load double, ptr addrspace(3) %18, align 8, !dbg !163, !tbaa !155
  %37 = load double, ptr addrspace(3) @product.tile, align 8, !dbg !164, !tbaa !155
  %38 = extractelement <4 x double> %33, i64 0, !dbg !165
  %39 = tail call double @llvm.fmuladd.f64(double %36, double %37, double %38), !dbg !165
  %40 = insertelement <4 x double> poison, double %39, i64 0, !dbg !165
  %41 = load double, ptr addrspace(3) %27, align 8, !dbg !163, !tbaa !155
  %42 = load double, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @product.tile, i32 8), align 8, !dbg !164, !tbaa !155
  %43 = extractelement <4 x double> %33, i64 1, !dbg !165
  %44 = tail call double @llvm.fmuladd.f64(double %41, double %42, double %43), !dbg !165
  %45 = insertelement <4 x double> %40, double %44, i64 1, !dbg !165
  %46 = load double, ptr addrspace(3) %28, align 8, !dbg !163, !tbaa !155
  %47 = load double, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @product.tile, i32 16), align 8, !dbg !164, !tbaa !155
  %48 = extractelement <4 x double> %33, i64 2, !dbg !165
  %49 = tail call double @llvm.fmuladd.f64(double %46, double %47, double %48), !dbg !165
  %50 = insertelement <4 x double> %45, double %49, i64 2, !dbg !165
  %51 = load double, ptr addrspace(3) %29, align 8, !dbg !163, !tbaa !155
  %52 = load double, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @product.tile, i32 24), align 8, !dbg !164, !tbaa !155
  %53 = extractelement <4 x double> %33, i64 3, !dbg !165
  %54 = tail call double @llvm.fmuladd.f64(double %51, double %52, double %53), !dbg !165
  %55 = insertelement <4 x double> %50, double %54, i64 3, !dbg !165
  %56 = getelementptr inbounds nuw <2 x half>, ptr addrspace(1) %1, i64 %31, !dbg !166
  %57 = load <2 x half>, ptr addrspace(1) %56, align 4, !dbg !166, !tbaa !44
  %58 = getelementptr <2 x half>, ptr addrspace(1) %56, i64 %26, !dbg !167
  %59 = load <2 x half>, ptr addrspace(1) %58, align 4, !dbg !167, !tbaa !44
  %60 = tail call <2 x half> @llvm.fmuladd.v2f16(<2 x half> %32, <2 x half> %57, <2 x half> %59), !dbg !168
  fence syncscope("workgroup") release, !dbg !169
  tail call void @llvm.amdgcn.s.barrier(), !dbg !171
  fence syncscope("workgroup") acquire, !dbg !172
  %61 = add i64 %31, 256, !dbg !173
  %62 = icmp ult i64 %61, %3, !dbg !149
  br i1 %62, label %30, label %63, !dbg !152, !llvm.loop !174

63:                                               ; preds = %30, %7
  %64 = phi i32 [ %10, %7 ], [ %12, %30 ], !dbg !153
  %65 = phi ptr addrspace(4) [ %9, %7 ], [ %20, %30 ], !dbg !153
  %66 = phi i32 [ %8, %7 ], [ %19, %30 ], !dbg !153
  %67 = phi <4 x double> [ zeroinitializer, %7 ], [ %55, %30 ]
  %68 = phi <2 x half> [ splat (half 0xH3C00), %7 ], [ %60, %30 ], !dbg !176
  %69 = extractelement <4 x double> %67, i64 0, !dbg !177
  %70 = extractelement <4 x double> %67, i64 1, !dbg !178
  %71 = fdiv double %69, %70, !dbg !179
  %72 = extractelement <4 x double> %67, i64 2, !dbg !180
  %73 = extractelement <4 x double> %67, i64 3, !dbg !181
  %74 = fneg double %72, !dbg !182
  %75 = tail call double @llvm.fmuladd.f64(double %74, double %73, double %71), !dbg !182
  %76 = fptrunc double %75 to float, !dbg !183
  %77 = fptrunc float %76 to half, !dbg !184
  %78 = insertelement <2 x half> poison, half %77, i64 0, !dbg !184
  %79 = shufflevector <2 x half> %78, <2 x half> poison, <2 x i32> zeroinitializer, !dbg !184
  %80 = fadd <2 x half> %68, %79, !dbg !185
  %81 = getelementptr inbounds nuw i8, ptr addrspace(4) %65, i64 12, !dbg !153
  %82 = load i16, ptr addrspace(4) %81, align 4, !dbg !153, !range !23, !invariant.load !14, !noundef !14
  %83 = zext nneg i16 %82 to i32, !dbg !153
  %84 = mul i32 %66, %83, !dbg !153
  %85 = add i32 %84, %64, !dbg !153
  %86 = zext i32 %85 to i64, !dbg !186
  %87 = getelementptr inbounds nuw <2 x half>, ptr addrspace(1) %0, i64 %86, !dbg !186
  store <2 x half> %80, ptr addrspace(1) %87, align 4, !dbg !187, !tbaa !44
  ret void, !dbg !188
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind
define protected void @__clang_ocl_kern_imp_product(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef readonly align 8 captures(none) %2, i64 noundef %3, i32 noundef %4) local_unnamed_addr #3 !dbg !150 !kernel_arg_addr_space !144 !kernel_arg_access_qual !145 !kernel_arg_type !146 !kernel_arg_base_type !147 !kernel_arg_type_qual !148 {
  %6 = icmp eq i64 %3, 0, !dbg !189
  br i1 %6, label %7, label %11, !dbg !190

7:                                                ; preds = %5
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !191
  %9 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !191
  %10 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !191
  br label %30, !dbg !190

11:                                               ; preds = %5
  %12 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %13 = udiv i32 %12, %4
  %14 = zext nneg i32 %13 to i64
  %15 = getelementptr double, ptr addrspace(1) %2, i64 %14, !dbg !190
  %16 = getelementptr inbounds nuw double, ptr addrspace(3) @product.tile, i32 %12
  %17 = and i32 %12, 60
  %18 = getelementptr inbounds nuw double, ptr addrspace(3) @product.tile, i32 %17
  %19 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %20 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %21 = getelementptr inbounds nuw i8, ptr addrspace(4) %20, i64 12
  %22 = load i16, ptr addrspace(4) %21, align 4, !range !23, !invariant.load !14, !noundef !14
  %23 = zext nneg i16 %22 to i32
  %24 = mul i32 %19, %23
  %25 = add i32 %24, %12
  %26 = zext i32 %25 to i64
  %27 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 8
  %28 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 16
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 24
  br label %55, !dbg !190

30:                                               ; preds = %55, %7
  %31 = phi i32 [ %10, %7 ], [ %12, %55 ], !dbg !191
  %32 = phi ptr addrspace(4) [ %9, %7 ], [ %20, %55 ], !dbg !191
  %33 = phi i32 [ %8, %7 ], [ %19, %55 ], !dbg !191
  %34 = phi <4 x double> [ zeroinitializer, %7 ], [ %80, %55 ]
  %35 = phi <2 x half> [ splat (half 0xH3C00), %7 ], [ %85, %55 ], !dbg !192
  %36 = extractelement <4 x double> %34, i64 0, !dbg !193
  %37 = extractelement <4 x double> %34, i64 1, !dbg !194
  %38 = fdiv double %36, %37, !dbg !195
  %39 = extractelement <4 x double> %34, i64 2, !dbg !196
  %40 = extractelement <4 x double> %34, i64 3, !dbg !197
  %41 = fneg double %39, !dbg !198
  %42 = tail call double @llvm.fmuladd.f64(double %41, double %40, double %38), !dbg !198
  %43 = fptrunc double %42 to float, !dbg !199
  %44 = fptrunc float %43 to half, !dbg !200
  %45 = insertelement <2 x half> poison, half %44, i64 0, !dbg !200
  %46 = shufflevector <2 x half> %45, <2 x half> poison, <2 x i32> zeroinitializer, !dbg !200
  %47 = fadd <2 x half> %35, %46, !dbg !201
  %48 = getelementptr inbounds nuw i8, ptr addrspace(4) %32, i64 12, !dbg !191
  %49 = load i16, ptr addrspace(4) %48, align 4, !dbg !191, !range !23, !invariant.load !14, !noundef !14
  %50 = zext nneg i16 %49 to i32, !dbg !191
  %51 = mul i32 %33, %50, !dbg !191
  %52 = add i32 %51, %31, !dbg !191
  %53 = zext i32 %52 to i64, !dbg !202
  %54 = getelementptr inbounds nuw <2 x half>, ptr addrspace(1) %0, i64 %53, !dbg !202
  store <2 x half> %47, ptr addrspace(1) %54, align 4, !dbg !203, !tbaa !44
  ret void, !dbg !204

55:                                               ; preds = %11, %55
  %56 = phi i64 [ 0, %11 ], [ %86, %55 ]
  %57 = phi <2 x half> [ splat (half 0xH3C00), %11 ], [ %85, %55 ]
  %58 = phi <4 x double> [ zeroinitializer, %11 ], [ %80, %55 ]
  %59 = getelementptr double, ptr addrspace(1) %15, i64 %56, !dbg !205
  %60 = load double, ptr addrspace(1) %59, align 8, !dbg !205, !tbaa !155
  store double %60, ptr addrspace(3) %16, align 8, !dbg !206, !tbaa !155
  fence syncscope("workgroup") release, !dbg !207
  tail call void @llvm.amdgcn.s.barrier(), !dbg !209
  fence syncscope("workgroup") acquire, !dbg !210
  %61 = load double, ptr addrspace(3) %18, align 8, !dbg !211, !tbaa !155
  %62 = load double, ptr addrspace(3) @product.tile, align 8, !dbg !212, !tbaa !155
  %63 = extractelement <4 x double> %58, i64 0, !dbg !213
  %64 = tail call double @llvm.fmuladd.f64(double %61, double %62, double %63), !dbg !213
  %65 = insertelement <4 x double> poison, double %64, i64 0, !dbg !213
  %66 = load double, ptr addrspace(3) %27, align 8, !dbg !211, !tbaa !155
  %67 = load double, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @product.tile, i32 8), align 8, !dbg !212, !tbaa !155
  %68 = extractelement <4 x double> %58, i64 1, !dbg !213
  %69 = tail call double @llvm.fmuladd.f64(double %66, double %67, double %68), !dbg !213
  %70 = insertelement <4 x double> %65, double %69, i64 1, !dbg !213
  %71 = load double, ptr addrspace(3) %28, align 8, !dbg !211, !tbaa !155
  %72 = load double, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @product.tile, i32 16), align 8, !dbg !212, !tbaa !155
  %73 = extractelement <4 x double> %58, i64 2, !dbg !213
  %74 = tail call double @llvm.fmuladd.f64(double %71, double %72, double %73), !dbg !213
  %75 = insertelement <4 x double> %70, double %74, i64 2, !dbg !213
  %76 = load double, ptr addrspace(3) %29, align 8, !dbg !211, !tbaa !155
  %77 = load double, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @product.tile, i32 24), align 8, !dbg !212, !tbaa !155
  %78 = extractelement <4 x double> %58, i64 3, !dbg !213
  %79 = tail call double @llvm.fmuladd.f64(double %76, double %77, double %78), !dbg !213
  %80 = insertelement <4 x double> %75, double %79, i64 3, !dbg !213
  %81 = getelementptr inbounds nuw <2 x half>, ptr addrspace(1) %1, i64 %56, !dbg !214
  %82 = load <2 x half>, ptr addrspace(1) %81, align 4, !dbg !214, !tbaa !44
  %83 = getelementptr <2 x half>, ptr addrspace(1) %81, i64 %26, !dbg !215
  %84 = load <2 x half>, ptr addrspace(1) %83, align 4, !dbg !215, !tbaa !44
  %85 = tail call <2 x half> @llvm.fmuladd.v2f16(<2 x half> %57, <2 x half> %82, <2 x half> %84), !dbg !216
  fence syncscope("workgroup") release, !dbg !217
  tail call void @llvm.amdgcn.s.barrier(), !dbg !219
  fence syncscope("workgroup") acquire, !dbg !220
  %86 = add i64 %56, 256, !dbg !221
  %87 = icmp ult i64 %86, %3, !dbg !189
  br i1 %87, label %55, label %30, !dbg !190, !llvm.loop !222
}

; Function Attrs: convergent nofree norecurse nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @digest(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 1 captures(none) %1, ptr addrspace(1) noundef writeonly align 2 captures(none) %2, i32 noundef %3) local_unnamed_addr #4 !dbg !224 !kernel_arg_addr_space !225 !kernel_arg_access_qual !226 !kernel_arg_type !227 !kernel_arg_base_type !227 !kernel_arg_type_qual !228 {
  %5 = alloca [40 x i32], align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %5) #14, !dbg !229
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) noundef align 4 dereferenceable(160) %5, ptr addrspace(1) noundef align 4 dereferenceable(160) %0, i64 160, i1 false), !dbg !232
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !233
  %7 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !233
  %8 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12, !dbg !233
  %9 = load i16, ptr addrspace(4) %8, align 4, !dbg !233, !range !23, !invariant.load !14, !noundef !14
  %10 = zext nneg i16 %9 to i32, !dbg !233
  %11 = mul i32 %6, %10, !dbg !233
  %12 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !233
  %13 = add i32 %11, %12, !dbg !233
  %14 = icmp eq i32 %3, 0, !dbg !234
  br i1 %14, label %64, label %15, !dbg !235

15:                                               ; preds = %4
  %16 = xor i32 %3, -1, !dbg !236
  br label %17, !dbg !237

17:                                               ; preds = %15, %60
  %18 = phi i32 [ %49, %60 ], [ %13, %15 ]
  %19 = phi i32 [ %61, %60 ], [ %16, %15 ]
  %20 = phi i32 [ %62, %60 ], [ 0, %15 ]
  %21 = urem i32 %18, 7, !dbg !238
  %22 = add i32 %21, %20, !dbg !239
  %23 = zext i32 %22 to i64, !dbg !240
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %23, !dbg !240
  %25 = load i8, ptr addrspace(1) %24, align 1, !dbg !240, !tbaa !44, !amdgpu.noclobber !14
  %26 = icmp eq i8 %25, 0, !dbg !241
  br i1 %26, label %64, label %27, !dbg !237

27:                                               ; preds = %17
  %28 = tail call i32 @llvm.bswap.i32(i32 %19), !dbg !242
  %29 = and i32 %18, %19, !dbg !243
  %30 = xor i32 %18, -1, !dbg !244
  %31 = zext i32 %20 to i64, !dbg !245
  %32 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %31, !dbg !245
  %33 = load i8, ptr addrspace(1) %32, align 1, !dbg !245, !tbaa !44, !amdgpu.noclobber !14
  %34 = zext i8 %33 to i32, !dbg !245
  %35 = and i32 %34, %30, !dbg !246
  %36 = or i32 %35, %29, !dbg !247
  %37 = xor i32 %18, %20, !dbg !248
  %38 = urem i32 %37, 40, !dbg !249
  %39 = getelementptr inbounds nuw i32, ptr addrspace(5) %5, i32 %38, !dbg !250
  %40 = load i32, ptr addrspace(5) %39, align 4, !dbg !251, !tbaa !8
  %41 = add i32 %40, %28, !dbg !252
  %42 = add i32 %41, %36, !dbg !251
  store i32 %42, ptr addrspace(5) %39, align 4, !dbg !251, !tbaa !8
  %43 = tail call i32 @llvm.fshl.i32(i32 %18, i32 %18, i32 25), !dbg !253
  %44 = and i32 %20, 31, !dbg !254
  %45 = getelementptr inbounds nuw i32, ptr addrspace(5) %5, i32 %44, !dbg !255
  %46 = load i32, ptr addrspace(5) %45, align 4, !dbg !255, !tbaa !8
  %47 = tail call range(i32 0, 33) i32 @llvm.ctpop.i32(i32 %19), !dbg !256
  %48 = add i32 %43, %47, !dbg !257
  %49 = add i32 %48, %46, !dbg !258
  %50 = and i32 %49, 1, !dbg !259
  %51 = icmp eq i32 %50, 0, !dbg !259
  br i1 %51, label %60, label %52, !dbg !259

52:                                               ; preds = %27
  %53 = zext i32 %49 to i64
  %54 = shl nuw i64 %53, 32
  %55 = zext i32 %19 to i64
  %56 = or disjoint i64 %54, %55
  %57 = tail call fastcc i64 @scramble(i64 noundef %56, i32 noundef %20) #14, !dbg !260
  %58 = lshr i64 %57, 32, !dbg !261
  %59 = trunc nuw i64 %58 to i32, !dbg !260
  br label %60, !dbg !262

60:                                               ; preds = %52, %27
  %61 = phi i32 [ %59, %52 ], [ %19, %27 ], !dbg !263
  %62 = add nuw i32 %20, 1, !dbg !264
  %63 = icmp eq i32 %62, %3, !dbg !234
  br i1 %63, label %64, label %17, !dbg !235, !llvm.loop !265

64:                                               ; preds = %17, %60, %4
  %65 = phi i32 [ -1, %4 ], [ %19, %17 ], [ %61, %60 ], !dbg !263
  %66 = phi i32 [ %13, %4 ], [ %18, %17 ], [ %49, %60 ], !dbg !263
  %67 = shl i32 %66, 24, !dbg !267
  %68 = ashr exact i32 %67, 24, !dbg !267
  %69 = shl i32 %65, 16, !dbg !268
  %70 = ashr exact i32 %69, 16, !dbg !268
  %71 = mul nsw i32 %68, %70, !dbg !269
  %72 = lshr i32 %71, 3, !dbg !270
  %73 = trunc i32 %72 to i16, !dbg !267
  %74 = zext i32 %13 to i64, !dbg !271
  %75 = getelementptr inbounds nuw i16, ptr addrspace(1) %2, i64 %74, !dbg !271
  store i16 %73, ptr addrspace(1) %75, align 2, !dbg !272, !tbaa !273
  %76 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %66), !dbg !275
  %77 = sext i32 %76 to i64, !dbg !276
  %78 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %77, !dbg !276
  %79 = atomicrmw add ptr addrspace(1) %78, i32 %65 syncscope("agent-one-as") monotonic, align 4, !dbg !276, !amdgpu.no.fine.grained.memory !14, !amdgpu.no.remote.memory !14
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %5) #14, !dbg !277
  ret void, !dbg !278
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind memory(argmem: readwrite)
define protected void @__clang_ocl_kern_imp_digest(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 1 captures(none) %1, ptr addrspace(1) noundef writeonly align 2 captures(none) %2, i32 noundef %3) local_unnamed_addr #5 !dbg !230 !kernel_arg_addr_space !225 !kernel_arg_access_qual !226 !kernel_arg_type !227 !kernel_arg_base_type !227 !kernel_arg_type_qual !228 {
  %5 = alloca [40 x i32], align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %5) #14, !dbg !279
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) noundef align 4 dereferenceable(160) %5, ptr addrspace(1) noundef align 4 dereferenceable(160) %0, i64 160, i1 false), !dbg !280
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !281
  %7 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !281
  %8 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12, !dbg !281
  %9 = load i16, ptr addrspace(4) %8, align 4, !dbg !281, !range !23, !invariant.load !14, !noundef !14
  %10 = zext nneg i16 %9 to i32, !dbg !281
  %11 = mul i32 %6, %10, !dbg !281
  %12 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !281
  %13 = add i32 %11, %12, !dbg !281
  %14 = icmp eq i32 %3, 0, !dbg !282
  br i1 %14, label %27, label %15, !dbg !283

15:                                               ; preds = %4
  %16 = xor i32 %3, -1, !dbg !284
  br label %17, !dbg !285

17:                                               ; preds = %15, %76
  %18 = phi i32 [ %65, %76 ], [ %13, %15 ]
  %19 = phi i32 [ %77, %76 ], [ %16, %15 ]
  %20 = phi i32 [ %78, %76 ], [ 0, %15 ]
  %21 = urem i32 %18, 7, !dbg !286
  %22 = add i32 %21, %20, !dbg !287
  %23 = zext i32 %22 to i64, !dbg !288
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %23, !dbg !288
  %25 = load i8, ptr addrspace(1) %24, align 1, !dbg !288, !tbaa !44
  %26 = icmp eq i8 %25, 0, !dbg !289
  br i1 %26, label %27, label %43, !dbg !285

27:                                               ; preds = %17, %76, %4
  %28 = phi i32 [ -1, %4 ], [ %19, %17 ], [ %77, %76 ], !dbg !290
  %29 = phi i32 [ %13, %4 ], [ %18, %17 ], [ %65, %76 ], !dbg !290
  %30 = shl i32 %29, 24, !dbg !291
  %31 = ashr exact i32 %30, 24, !dbg !291
  %32 = shl i32 %28, 16, !dbg !292
  %33 = ashr exact i32 %32, 16, !dbg !292
  %34 = mul nsw i32 %31, %33, !dbg !293
  %35 = lshr i32 %34, 3, !dbg !294
  %36 = trunc i32 %35 to i16, !dbg !291
  %37 = zext i32 %13 to i64, !dbg !295
  %38 = getelementptr inbounds nuw i16, ptr addrspace(1) %2, i64 %37, !dbg !295
  store i16 %36, ptr addrspace(1) %38, align 2, !dbg !296, !tbaa !273
  %39 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %29), !dbg !297
  %40 = sext i32 %39 to i64, !dbg !298
  %41 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %40, !dbg !298
  %42 = atomicrmw add ptr addrspace(1) %41, i32 %28 syncscope("agent-one-as") monotonic, align 4, !dbg !298, !amdgpu.no.fine.grained.memory !14, !amdgpu.no.remote.memory !14
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %5) #14, !dbg !299
  ret void, !dbg !299

43:                                               ; preds = %17
  %44 = tail call i32 @llvm.bswap.i32(i32 %19), !dbg !300
  %45 = and i32 %18, %19, !dbg !301
  %46 = xor i32 %18, -1, !dbg !302
  %47 = zext i32 %20 to i64, !dbg !303
  %48 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %47, !dbg !303
  %49 = load i8, ptr addrspace(1) %48, align 1, !dbg !303, !tbaa !44
  %50 = zext i8 %49 to i32, !dbg !303
  %51 = and i32 %50, %46, !dbg !304
  %52 = or i32 %51, %45, !dbg !305
  %53 = xor i32 %18, %20, !dbg !306
  %54 = urem i32 %53, 40, !dbg !307
  %55 = getelementptr inbounds nuw i32, ptr addrspace(5) %5, i32 %54, !dbg !308
  %56 = load i32, ptr addrspace(5) %55, align 4, !dbg !309, !tbaa !8
  %57 = add i32 %56, %44, !dbg !310
  %58 = add i32 %57, %52, !dbg !309
  store i32 %58, ptr addrspace(5) %55, align 4, !dbg !309, !tbaa !8
  %59 = tail call i32 @llvm.fshl.i32(i32 %18, i32 %18, i32 25), !dbg !311
  %60 = and i32 %20, 31, !dbg !312
  %61 = getelementptr inbounds nuw i32, ptr addrspace(5) %5, i32 %60, !dbg !313
  %62 = load i32, ptr addrspace(5) %61, align 4, !dbg !313, !tbaa !8
  %63 = tail call range(i32 0, 33) i32 @llvm.ctpop.i32(i32 %19), !dbg !314
  %64 = add i32 %59, %63, !dbg !315
  %65 = add i32 %64, %62, !dbg !316
  %66 = and i32 %65, 1, !dbg !317
  %67 = icmp eq i32 %66, 0, !dbg !317
  br i1 %67, label %76, label %68, !dbg !317

68:                                               ; preds = %43
  %69 = zext i32 %65 to i64
  %70 = shl nuw i64 %69, 32
  %71 = zext i32 %19 to i64
  %72 = or disjoint i64 %70, %71
  %73 = tail call fastcc i64 @scramble(i64 noundef %72, i32 noundef %20) #14, !dbg !318
  %74 = lshr i64 %73, 32, !dbg !319
  %75 = trunc nuw i64 %74 to i32, !dbg !318
  br label %76, !dbg !320

76:                                               ; preds = %43, %68
  %77 = phi i32 [ %75, %68 ], [ %19, %43 ], !dbg !290
  %78 = add nuw i32 %20, 1, !dbg !321
  %79 = icmp eq i32 %78, %3, !dbg !282
  br i1 %79, label %27, label %17, !dbg !283, !llvm.loop !322
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #6

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #7

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #7

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #7

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #7

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #7

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>) #8

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #6

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.sqrt.f32(float) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fabs.f32(float) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.log2.f32(float) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.exp2.f32(float) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.floor.f32(float) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.copysign.f32(float, float) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.ldexp.f32.i32(float, i32) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x half> @llvm.fmuladd.v2f16(<2 x half>, <2 x half>, <2 x half>) #8

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #9

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) noalias writeonly captures(none), ptr addrspace(1) noalias readonly captures(none), i64, i1 immarg) #10

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.bswap.i32(i32) #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.ctpop.i32(i32) #8

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define internal fastcc i64 @scramble(i64 noundef %0, i32 noundef %1) unnamed_addr #11 !dbg !324 {
  %3 = tail call i64 @llvm.fshl.i64(i64 %0, i64 %0, i64 13), !dbg !325
  %4 = mul i64 %3, -7046029254386353131, !dbg !326
  %5 = and i32 %1, 63, !dbg !327
  %6 = zext nneg i32 %5 to i64, !dbg !327
  %7 = lshr i64 %0, %6, !dbg !327
  %8 = tail call range(i64 0, 65) i64 @llvm.ctlz.i64(i64 %0, i1 true), !dbg !328
  %9 = add i64 %7, %8, !dbg !329
  %10 = xor i64 %9, %4, !dbg !330
  ret i64 %10, !dbg !331
}

; Function Attrs: convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #12

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.fshl.i64(i64, i64, i64) #8

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.ctlz.i64(i64, i1 immarg) #7

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fshl.i32(i32, i32, i32) #13

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #2 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { alwaysinline convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { convergent nofree norecurse nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #5 = { alwaysinline convergent nofree norecurse nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #7 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #9 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #10 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #11 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #12 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #13 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #14 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!opencl.ocl.version = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "kernels.cl", directory: ".", checksumkind: CSK_MD5, checksum: "4e742fa8ac8aa0fa396672f60371deec")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 2, i32 0}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "tone", scope: !1, file: !1, line: 17, type: !13, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !{i32 1, i32 1, i32 0, i32 0, i32 0, i32 0}
!16 = !{!"none", !"none", !"none", !"none", !"none", !"none"}
!17 = !{!"float4*", !"float4*", !"int", !"int", !"float", !"int"}
!18 = !{!"float __attribute__((ext_vector_type(4)))*", !"float __attribute__((ext_vector_type(4)))*", !"int", !"int", !"float", !"int"}
!19 = !{!"", !"const", !"", !"", !"", !""}
!20 = !DILocation(line: 18, column: 11, scope: !21, inlinedAt: !22)
!21 = distinct !DISubprogram(name: "tone", scope: !1, file: !1, line: 17, type: !13, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!22 = distinct !DILocation(line: 17, column: 108, scope: !12)
!23 = !{i16 1, i16 1025}
!24 = !DILocation(line: 18, column: 23, scope: !21, inlinedAt: !22)
!25 = !DILocation(line: 18, column: 57, scope: !21, inlinedAt: !22)
!26 = !DILocation(line: 18, column: 63, scope: !21, inlinedAt: !22)
!27 = !DILocation(line: 18, column: 61, scope: !21, inlinedAt: !22)
!28 = !DILocation(line: 19, column: 9, scope: !21, inlinedAt: !22)
!29 = !DILocation(line: 19, column: 18, scope: !21, inlinedAt: !22)
!30 = !DILocation(line: 21, column: 26, scope: !21, inlinedAt: !22)
!31 = !DILocation(line: 21, column: 3, scope: !21, inlinedAt: !22)
!32 = !DILocation(line: 0, scope: !21, inlinedAt: !22)
!33 = !DILocation(line: 23, column: 16, scope: !21, inlinedAt: !22)
!34 = !DILocation(line: 23, column: 11, scope: !21, inlinedAt: !22)
!35 = !DILocation(line: 23, column: 3, scope: !21, inlinedAt: !22)
!36 = !DILocation(line: 22, column: 12, scope: !21, inlinedAt: !22)
!37 = !{!38, !38, i64 0}
!38 = !{!"float", !10, i64 0}
!39 = !DILocation(line: 22, column: 103, scope: !21, inlinedAt: !22)
!40 = !DILocation(line: 22, column: 75, scope: !21, inlinedAt: !22)
!41 = !DILocation(line: 22, column: 46, scope: !21, inlinedAt: !22)
!42 = !DILocation(line: 22, column: 44, scope: !21, inlinedAt: !22)
!43 = !DILocation(line: 22, column: 31, scope: !21, inlinedAt: !22)
!44 = !{!10, !10, i64 0}
!45 = !DILocation(line: 22, column: 9, scope: !21, inlinedAt: !22)
!46 = !DILocation(line: 21, column: 38, scope: !21, inlinedAt: !22)
!47 = distinct !{!47, !31, !48}
!48 = !DILocation(line: 22, column: 121, scope: !21, inlinedAt: !22)
!49 = !DILocation(line: 24, column: 37, scope: !21, inlinedAt: !22)
!50 = !DILocation(line: 24, column: 21, scope: !21, inlinedAt: !22)
!51 = !{float 3.000000e+00}
!52 = !DILocation(line: 24, column: 44, scope: !21, inlinedAt: !22)
!53 = !{float 2.500000e+00}
!54 = !DILocation(line: 24, column: 19, scope: !21, inlinedAt: !22)
!55 = !DILocation(line: 24, column: 52, scope: !21, inlinedAt: !22)
!56 = !DILocation(line: 25, column: 69, scope: !21, inlinedAt: !22)
!57 = !DILocation(line: 25, column: 53, scope: !21, inlinedAt: !22)
!58 = !DILocation(line: 25, column: 37, scope: !21, inlinedAt: !22)
!59 = !DILocation(line: 25, column: 77, scope: !21, inlinedAt: !22)
!60 = !DILocation(line: 25, column: 21, scope: !21, inlinedAt: !22)
!61 = !DILocation(line: 25, column: 19, scope: !21, inlinedAt: !22)
!62 = !DILocation(line: 25, column: 86, scope: !21, inlinedAt: !22)
!63 = !DILocation(line: 26, column: 55, scope: !21, inlinedAt: !22)
!64 = !DILocation(line: 26, column: 38, scope: !21, inlinedAt: !22)
!65 = !DILocation(line: 26, column: 64, scope: !21, inlinedAt: !22)
!66 = !DILocation(line: 26, column: 63, scope: !21, inlinedAt: !22)
!67 = !DILocation(line: 26, column: 22, scope: !21, inlinedAt: !22)
!68 = !DILocation(line: 26, column: 83, scope: !21, inlinedAt: !22)
!69 = !DILocation(line: 26, column: 73, scope: !21, inlinedAt: !22)
!70 = !DILocation(line: 26, column: 71, scope: !21, inlinedAt: !22)
!71 = !DILocation(line: 26, column: 20, scope: !21, inlinedAt: !22)
!72 = !DILocation(line: 26, column: 94, scope: !21, inlinedAt: !22)
!73 = !DILocation(line: 27, column: 22, scope: !21, inlinedAt: !22)
!74 = !DILocation(line: 27, column: 28, scope: !21, inlinedAt: !22)
!75 = !DILocation(line: 27, column: 20, scope: !21, inlinedAt: !22)
!76 = !DILocation(line: 28, column: 3, scope: !21, inlinedAt: !22)
!77 = !DILocation(line: 29, column: 30, scope: !21, inlinedAt: !22)
!78 = !DILocation(line: 29, column: 7, scope: !21, inlinedAt: !22)
!79 = !DILocation(line: 29, column: 17, scope: !21, inlinedAt: !22)
!80 = !DILocation(line: 29, column: 15, scope: !21, inlinedAt: !22)
!81 = !DILocation(line: 29, column: 25, scope: !21, inlinedAt: !22)
!82 = !DILocation(line: 29, column: 3, scope: !21, inlinedAt: !22)
!83 = !DILocation(line: 29, column: 28, scope: !21, inlinedAt: !22)
!84 = !DILocation(line: 30, column: 1, scope: !21, inlinedAt: !22)
!85 = !DILocation(line: 30, column: 1, scope: !12)
!86 = !DILocation(line: 18, column: 11, scope: !21)
!87 = !DILocation(line: 18, column: 23, scope: !21)
!88 = !DILocation(line: 18, column: 57, scope: !21)
!89 = !DILocation(line: 18, column: 63, scope: !21)
!90 = !DILocation(line: 18, column: 61, scope: !21)
!91 = !DILocation(line: 19, column: 9, scope: !21)
!92 = !DILocation(line: 19, column: 18, scope: !21)
!93 = !DILocation(line: 21, column: 26, scope: !21)
!94 = !DILocation(line: 21, column: 3, scope: !21)
!95 = !DILocation(line: 0, scope: !21)
!96 = !DILocation(line: 23, column: 16, scope: !21)
!97 = !DILocation(line: 23, column: 11, scope: !21)
!98 = !DILocation(line: 23, column: 3, scope: !21)
!99 = !DILocation(line: 22, column: 12, scope: !21)
!100 = !DILocation(line: 22, column: 103, scope: !21)
!101 = !DILocation(line: 22, column: 75, scope: !21)
!102 = !DILocation(line: 22, column: 46, scope: !21)
!103 = !DILocation(line: 22, column: 44, scope: !21)
!104 = !DILocation(line: 22, column: 31, scope: !21)
!105 = !DILocation(line: 22, column: 9, scope: !21)
!106 = !DILocation(line: 21, column: 38, scope: !21)
!107 = distinct !{!107, !94, !108}
!108 = !DILocation(line: 22, column: 121, scope: !21)
!109 = !DILocation(line: 24, column: 37, scope: !21)
!110 = !DILocation(line: 24, column: 21, scope: !21)
!111 = !DILocation(line: 24, column: 44, scope: !21)
!112 = !DILocation(line: 24, column: 19, scope: !21)
!113 = !DILocation(line: 24, column: 52, scope: !21)
!114 = !DILocation(line: 25, column: 69, scope: !21)
!115 = !DILocation(line: 25, column: 53, scope: !21)
!116 = !DILocation(line: 25, column: 37, scope: !21)
!117 = !DILocation(line: 25, column: 77, scope: !21)
!118 = !DILocation(line: 25, column: 21, scope: !21)
!119 = !DILocation(line: 25, column: 19, scope: !21)
!120 = !DILocation(line: 25, column: 86, scope: !21)
!121 = !DILocation(line: 26, column: 55, scope: !21)
!122 = !DILocation(line: 26, column: 38, scope: !21)
!123 = !DILocation(line: 26, column: 64, scope: !21)
!124 = !DILocation(line: 26, column: 63, scope: !21)
!125 = !DILocation(line: 26, column: 22, scope: !21)
!126 = !DILocation(line: 26, column: 83, scope: !21)
!127 = !DILocation(line: 26, column: 73, scope: !21)
!128 = !DILocation(line: 26, column: 71, scope: !21)
!129 = !DILocation(line: 26, column: 20, scope: !21)
!130 = !DILocation(line: 26, column: 94, scope: !21)
!131 = !DILocation(line: 27, column: 22, scope: !21)
!132 = !DILocation(line: 27, column: 28, scope: !21)
!133 = !DILocation(line: 27, column: 20, scope: !21)
!134 = !DILocation(line: 28, column: 3, scope: !21)
!135 = !DILocation(line: 29, column: 30, scope: !21)
!136 = !DILocation(line: 29, column: 7, scope: !21)
!137 = !DILocation(line: 29, column: 17, scope: !21)
!138 = !DILocation(line: 29, column: 15, scope: !21)
!139 = !DILocation(line: 29, column: 25, scope: !21)
!140 = !DILocation(line: 29, column: 3, scope: !21)
!141 = !DILocation(line: 29, column: 28, scope: !21)
!142 = !DILocation(line: 30, column: 1, scope: !21)
!143 = distinct !DISubprogram(name: "product", scope: !1, file: !1, line: 32, type: !13, scopeLine: 32, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!144 = !{i32 1, i32 1, i32 1, i32 0, i32 0}
!145 = !{!"none", !"none", !"none", !"none", !"none"}
!146 = !{!"half2*", !"half2*", !"double*", !"ulong", !"uint"}
!147 = !{!"half __attribute__((ext_vector_type(2)))*", !"half __attribute__((ext_vector_type(2)))*", !"double*", !"ulong", !"uint"}
!148 = !{!"", !"const", !"const", !"", !""}
!149 = !DILocation(line: 36, column: 25, scope: !150, inlinedAt: !151)
!150 = distinct !DISubprogram(name: "product", scope: !1, file: !1, line: 32, type: !13, scopeLine: 32, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!151 = distinct !DILocation(line: 32, column: 113, scope: !143)
!152 = !DILocation(line: 36, column: 3, scope: !150, inlinedAt: !151)
!153 = !DILocation(line: 44, column: 7, scope: !150, inlinedAt: !151)
!154 = !DILocation(line: 37, column: 18, scope: !150, inlinedAt: !151)
!155 = !{!156, !156, i64 0}
!156 = !{!"double", !10, i64 0}
!157 = !DILocation(line: 37, column: 16, scope: !150, inlinedAt: !151)
!158 = !DILocation(line: 12, column: 26, scope: !159, inlinedAt: !160)
!159 = distinct !DISubprogram(name: "meet", scope: !1, file: !1, line: 11, type: !13, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!160 = distinct !DILocation(line: 38, column: 5, scope: !150, inlinedAt: !151)
!161 = !DILocation(line: 13, column: 3, scope: !159, inlinedAt: !160)
!162 = !DILocation(line: 14, column: 26, scope: !159, inlinedAt: !160)
!163 = !DILocation(line: 40, column: 56, scope: !150, inlinedAt: !151)
!164 = !DILocation(line: 40, column: 83, scope: !150, inlinedAt: !151)
!165 = !DILocation(line: 40, column: 53, scope: !150, inlinedAt: !151)
!166 = !DILocation(line: 41, column: 23, scope: !150, inlinedAt: !151)
!167 = !DILocation(line: 41, column: 31, scope: !150, inlinedAt: !151)
!168 = !DILocation(line: 41, column: 29, scope: !150, inlinedAt: !151)
!169 = !DILocation(line: 12, column: 26, scope: !159, inlinedAt: !170)
!170 = distinct !DILocation(line: 42, column: 5, scope: !150, inlinedAt: !151)
!171 = !DILocation(line: 13, column: 3, scope: !159, inlinedAt: !170)
!172 = !DILocation(line: 14, column: 26, scope: !159, inlinedAt: !170)
!173 = !DILocation(line: 36, column: 37, scope: !150, inlinedAt: !151)
!174 = distinct !{!174, !152, !175}
!175 = !DILocation(line: 43, column: 3, scope: !150, inlinedAt: !151)
!176 = !DILocation(line: 0, scope: !150, inlinedAt: !151)
!177 = !DILocation(line: 44, column: 40, scope: !150, inlinedAt: !151)
!178 = !DILocation(line: 44, column: 50, scope: !150, inlinedAt: !151)
!179 = !DILocation(line: 44, column: 48, scope: !150, inlinedAt: !151)
!180 = !DILocation(line: 44, column: 60, scope: !150, inlinedAt: !151)
!181 = !DILocation(line: 44, column: 70, scope: !150, inlinedAt: !151)
!182 = !DILocation(line: 44, column: 58, scope: !150, inlinedAt: !151)
!183 = !DILocation(line: 44, column: 32, scope: !150, inlinedAt: !151)
!184 = !DILocation(line: 44, column: 26, scope: !150, inlinedAt: !151)
!185 = !DILocation(line: 44, column: 24, scope: !150, inlinedAt: !151)
!186 = !DILocation(line: 44, column: 3, scope: !150, inlinedAt: !151)
!187 = !DILocation(line: 44, column: 15, scope: !150, inlinedAt: !151)
!188 = !DILocation(line: 45, column: 1, scope: !143)
!189 = !DILocation(line: 36, column: 25, scope: !150)
!190 = !DILocation(line: 36, column: 3, scope: !150)
!191 = !DILocation(line: 44, column: 7, scope: !150)
!192 = !DILocation(line: 0, scope: !150)
!193 = !DILocation(line: 44, column: 40, scope: !150)
!194 = !DILocation(line: 44, column: 50, scope: !150)
!195 = !DILocation(line: 44, column: 48, scope: !150)
!196 = !DILocation(line: 44, column: 60, scope: !150)
!197 = !DILocation(line: 44, column: 70, scope: !150)
!198 = !DILocation(line: 44, column: 58, scope: !150)
!199 = !DILocation(line: 44, column: 32, scope: !150)
!200 = !DILocation(line: 44, column: 26, scope: !150)
!201 = !DILocation(line: 44, column: 24, scope: !150)
!202 = !DILocation(line: 44, column: 3, scope: !150)
!203 = !DILocation(line: 44, column: 15, scope: !150)
!204 = !DILocation(line: 45, column: 1, scope: !150)
!205 = !DILocation(line: 37, column: 18, scope: !150)
!206 = !DILocation(line: 37, column: 16, scope: !150)
!207 = !DILocation(line: 12, column: 26, scope: !159, inlinedAt: !208)
!208 = distinct !DILocation(line: 38, column: 5, scope: !150)
!209 = !DILocation(line: 13, column: 3, scope: !159, inlinedAt: !208)
!210 = !DILocation(line: 14, column: 26, scope: !159, inlinedAt: !208)
!211 = !DILocation(line: 40, column: 56, scope: !150)
!212 = !DILocation(line: 40, column: 83, scope: !150)
!213 = !DILocation(line: 40, column: 53, scope: !150)
!214 = !DILocation(line: 41, column: 23, scope: !150)
!215 = !DILocation(line: 41, column: 31, scope: !150)
!216 = !DILocation(line: 41, column: 29, scope: !150)
!217 = !DILocation(line: 12, column: 26, scope: !159, inlinedAt: !218)
!218 = distinct !DILocation(line: 42, column: 5, scope: !150)
!219 = !DILocation(line: 13, column: 3, scope: !159, inlinedAt: !218)
!220 = !DILocation(line: 14, column: 26, scope: !159, inlinedAt: !218)
!221 = !DILocation(line: 36, column: 37, scope: !150)
!222 = distinct !{!222, !190, !223}
!223 = !DILocation(line: 43, column: 3, scope: !150)
!224 = distinct !DISubprogram(name: "digest", scope: !1, file: !1, line: 51, type: !13, scopeLine: 51, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!225 = !{i32 1, i32 1, i32 1, i32 0}
!226 = !{!"none", !"none", !"none", !"none"}
!227 = !{!"uint*", !"uchar*", !"ushort*", !"uint"}
!228 = !{!"", !"const", !"", !""}
!229 = !DILocation(line: 52, column: 3, scope: !230, inlinedAt: !231)
!230 = distinct !DISubprogram(name: "digest", scope: !1, file: !1, line: 51, type: !13, scopeLine: 51, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!231 = distinct !DILocation(line: 51, column: 102, scope: !224)
!232 = !DILocation(line: 53, column: 20, scope: !230, inlinedAt: !231)
!233 = !DILocation(line: 54, column: 12, scope: !230, inlinedAt: !231)
!234 = !DILocation(line: 55, column: 24, scope: !230, inlinedAt: !231)
!235 = !DILocation(line: 55, column: 33, scope: !230, inlinedAt: !231)
!236 = !DILocation(line: 54, column: 24, scope: !230, inlinedAt: !231)
!237 = !DILocation(line: 55, column: 3, scope: !230, inlinedAt: !231)
!238 = !DILocation(line: 55, column: 48, scope: !230, inlinedAt: !231)
!239 = !DILocation(line: 55, column: 44, scope: !230, inlinedAt: !231)
!240 = !DILocation(line: 55, column: 36, scope: !230, inlinedAt: !231)
!241 = !DILocation(line: 55, column: 53, scope: !230, inlinedAt: !231)
!242 = !DILocation(line: 56, column: 29, scope: !230, inlinedAt: !231)
!243 = !DILocation(line: 56, column: 55, scope: !230, inlinedAt: !231)
!244 = !DILocation(line: 56, column: 61, scope: !230, inlinedAt: !231)
!245 = !DILocation(line: 56, column: 66, scope: !230, inlinedAt: !231)
!246 = !DILocation(line: 56, column: 64, scope: !230, inlinedAt: !231)
!247 = !DILocation(line: 56, column: 59, scope: !230, inlinedAt: !231)
!248 = !DILocation(line: 56, column: 14, scope: !230, inlinedAt: !231)
!249 = !DILocation(line: 56, column: 20, scope: !230, inlinedAt: !231)
!250 = !DILocation(line: 56, column: 5, scope: !230, inlinedAt: !231)
!251 = !DILocation(line: 56, column: 26, scope: !230, inlinedAt: !231)
!252 = !DILocation(line: 56, column: 50, scope: !230, inlinedAt: !231)
!253 = !DILocation(line: 57, column: 9, scope: !230, inlinedAt: !231)
!254 = !DILocation(line: 57, column: 50, scope: !230, inlinedAt: !231)
!255 = !DILocation(line: 57, column: 41, scope: !230, inlinedAt: !231)
!256 = !DILocation(line: 57, column: 58, scope: !230, inlinedAt: !231)
!257 = !DILocation(line: 57, column: 39, scope: !230, inlinedAt: !231)
!258 = !DILocation(line: 57, column: 56, scope: !230, inlinedAt: !231)
!259 = !DILocation(line: 58, column: 11, scope: !230, inlinedAt: !231)
!260 = !DILocation(line: 58, column: 20, scope: !230, inlinedAt: !231)
!261 = !DILocation(line: 58, column: 53, scope: !230, inlinedAt: !231)
!262 = !DILocation(line: 58, column: 16, scope: !230, inlinedAt: !231)
!263 = !DILocation(line: 0, scope: !230, inlinedAt: !231)
!264 = !DILocation(line: 55, column: 61, scope: !230, inlinedAt: !231)
!265 = distinct !{!265, !237, !266}
!266 = !DILocation(line: 59, column: 3, scope: !230, inlinedAt: !231)
!267 = !DILocation(line: 60, column: 19, scope: !230, inlinedAt: !231)
!268 = !DILocation(line: 60, column: 29, scope: !230, inlinedAt: !231)
!269 = !DILocation(line: 60, column: 27, scope: !230, inlinedAt: !231)
!270 = !DILocation(line: 60, column: 38, scope: !230, inlinedAt: !231)
!271 = !DILocation(line: 60, column: 3, scope: !230, inlinedAt: !231)
!272 = !DILocation(line: 60, column: 17, scope: !230, inlinedAt: !231)
!273 = !{!274, !274, i64 0}
!274 = !{!"short", !10, i64 0}
!275 = !DILocation(line: 61, column: 31, scope: !230, inlinedAt: !231)
!276 = !DILocation(line: 61, column: 3, scope: !230, inlinedAt: !231)
!277 = !DILocation(line: 62, column: 1, scope: !230, inlinedAt: !231)
!278 = !DILocation(line: 62, column: 1, scope: !224)
!279 = !DILocation(line: 52, column: 3, scope: !230)
!280 = !DILocation(line: 53, column: 20, scope: !230)
!281 = !DILocation(line: 54, column: 12, scope: !230)
!282 = !DILocation(line: 55, column: 24, scope: !230)
!283 = !DILocation(line: 55, column: 33, scope: !230)
!284 = !DILocation(line: 54, column: 24, scope: !230)
!285 = !DILocation(line: 55, column: 3, scope: !230)
!286 = !DILocation(line: 55, column: 48, scope: !230)
!287 = !DILocation(line: 55, column: 44, scope: !230)
!288 = !DILocation(line: 55, column: 36, scope: !230)
!289 = !DILocation(line: 55, column: 53, scope: !230)
!290 = !DILocation(line: 0, scope: !230)
!291 = !DILocation(line: 60, column: 19, scope: !230)
!292 = !DILocation(line: 60, column: 29, scope: !230)
!293 = !DILocation(line: 60, column: 27, scope: !230)
!294 = !DILocation(line: 60, column: 38, scope: !230)
!295 = !DILocation(line: 60, column: 3, scope: !230)
!296 = !DILocation(line: 60, column: 17, scope: !230)
!297 = !DILocation(line: 61, column: 31, scope: !230)
!298 = !DILocation(line: 61, column: 3, scope: !230)
!299 = !DILocation(line: 62, column: 1, scope: !230)
!300 = !DILocation(line: 56, column: 29, scope: !230)
!301 = !DILocation(line: 56, column: 55, scope: !230)
!302 = !DILocation(line: 56, column: 61, scope: !230)
!303 = !DILocation(line: 56, column: 66, scope: !230)
!304 = !DILocation(line: 56, column: 64, scope: !230)
!305 = !DILocation(line: 56, column: 59, scope: !230)
!306 = !DILocation(line: 56, column: 14, scope: !230)
!307 = !DILocation(line: 56, column: 20, scope: !230)
!308 = !DILocation(line: 56, column: 5, scope: !230)
!309 = !DILocation(line: 56, column: 26, scope: !230)
!310 = !DILocation(line: 56, column: 50, scope: !230)
!311 = !DILocation(line: 57, column: 9, scope: !230)
!312 = !DILocation(line: 57, column: 50, scope: !230)
!313 = !DILocation(line: 57, column: 41, scope: !230)
!314 = !DILocation(line: 57, column: 58, scope: !230)
!315 = !DILocation(line: 57, column: 39, scope: !230)
!316 = !DILocation(line: 57, column: 56, scope: !230)
!317 = !DILocation(line: 58, column: 11, scope: !230)
!318 = !DILocation(line: 58, column: 20, scope: !230)
!319 = !DILocation(line: 58, column: 53, scope: !230)
!320 = !DILocation(line: 58, column: 16, scope: !230)
!321 = !DILocation(line: 55, column: 61, scope: !230)
!322 = distinct !{!322, !285, !323}
!323 = !DILocation(line: 59, column: 3, scope: !230)
!324 = distinct !DISubprogram(name: "scramble", scope: !1, file: !1, line: 47, type: !13, scopeLine: 47, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!325 = !DILocation(line: 48, column: 10, scope: !324)
!326 = !DILocation(line: 48, column: 43, scope: !324)
!327 = !DILocation(line: 48, column: 72, scope: !324)
!328 = !DILocation(line: 48, column: 81, scope: !324)
!329 = !DILocation(line: 48, column: 79, scope: !324)
!330 = !DILocation(line: 48, column: 64, scope: !324)
!331 = !DILocation(line: 48, column: 3, scope: !324)
