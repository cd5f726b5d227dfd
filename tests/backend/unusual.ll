; Constructs that the random shaders leave out. The tests assemble these, and the fuzzer starts from them.
source_filename = "unusual.ll"
target triple = "amdgcn--"

%pair = type { i32, [3 x half] }
@table = internal addrspace(3) global [16 x %pair] poison, align 8

define amdgpu_cs void @atomics(<4 x i32> inreg noundef %buffer, ptr addrspace(1) align 4 %global, i32 %x, float %y) #0 {
entry:
  %slot = getelementptr inbounds [16 x %pair], ptr addrspace(3) @table, i32 0, i32 %x, i32 0
  %old = atomicrmw umax ptr addrspace(3) %slot, i32 %x syncscope("workgroup") seq_cst, align 4, !hint !0
  %swap = cmpxchg ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @table, i32 8), i32 %old, i32 7 monotonic monotonic
  %seen = extractvalue { i32, i1 } %swap, 0
  %least = atomicrmw fmin ptr addrspace(3) %slot, float %y monotonic
  %sum = atomicrmw add ptr addrspace(1) %global, i32 %seen monotonic
  %last = call i32 @llvm.amdgcn.struct.buffer.atomic.xor.i32(i32 %sum, <4 x i32> %buffer, i32 %x, i32 5000, i32 99, i32 2)
  store volatile %pair { i32 1, [3 x half] [half 1.0, half 0xH4000, half undef] }, ptr addrspace(1) %global
  ret void
}

define amdgpu_vs <2 x half> @functions(float %x, i32 inreg %n) {
  %1 = tail call fast float @llvm.sin.f32(float %x) #0
  %2 = call float @llvm.exp2.f32(float %1)
  %3 = call float @llvm.fmuladd.f32(float %2, float 0x3FB99999A0000000, float 2.5e+00)
  %4 = call float @llvm.AMDGPU.rsq.f32(float %3)
  %5 = fdiv afn float %4, %x
  %6 = call i32 @llvm.amdgcn.sbfe.i32(i32 %n, i32 100, i32 %n)
  %7 = sitofp i32 %6 to float
  %8 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %5, float %7)
  %9 = fadd <2 x half> %8, splat (half 0xH3C00)
  ret <2 x half> %9
}

define amdgpu_ps { <4 x float>, i32 } @images(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 %i, <4 x float> %v) {
  call void @llvm.amdgcn.image.store.1d.v4f32.i32(<4 x float> %v, i32 3, i32 %i, <8 x i32> %image, i32 0, i32 3)
  call void @llvm.amdgcn.image.store.1d.v4f32.i32(<4 x float> %v, i32 0, i32 %i, <8 x i32> %image, i32 0, i32 0)
  %old = call i64 @llvm.amdgcn.image.atomic.cmpswap.1d.i64.i32(i64 1, i64 -2, i32 %i, <8 x i32> %image, i32 0, i32 0)
  %x = extractelement <4 x float> %v, i64 0
  %texels = call { <4 x float>, i32 } @llvm.amdgcn.image.gather4.2d.sl_v4f32i32s.f32(i32 1, float %x, float 0.5, <8 x i32> %image, <4 x i32> %sampler, i1 true, i32 2, i32 0)
  ret { <4 x float>, i32 } %texels
}

define amdgpu_ps <4 x half> @halves(<8 x i32> inreg %image, <4 x i32> inreg %buffer, i32 %i, float %x) {
  %v = call <3 x half> @llvm.amdgcn.struct.tbuffer.load.v3f16(<4 x i32> %buffer, i32 %i, i32 %i, i32 0, i32 22, i32 0)
  call void @llvm.amdgcn.image.store.1d.v3f16.i32(<3 x half> %v, i32 7, i32 %i, <8 x i32> %image, i32 0, i32 0)
  %w = call <4 x half> @llvm.amdgcn.image.gather4.lz.2d.v4f16.f32(i32 1, float %x, float %x, <8 x i32> %image, <4 x i32> %buffer, i1 0, i32 0, i32 0)
  ret <4 x half> %w
}

define amdgpu_ps void @prefetch(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  call void @llvm.amdgcn.image.sample.1d.nortn.f32(i32 15, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  ret void
}

define amdgpu_gs void @"older intrinsics"(<8 x i32> inreg %image, <4 x i32> inreg %other, <16 x i32> %wide, <1 x i32> %one) {
  %a = call <4 x i32> @llvm.SI.sampled.v16i32(<16 x i32> %wide, <8 x i32> %image, <4 x i32> %other, i32 12)
  %b = call <4 x i32> @llvm.SI.sample.v4i32(<4 x i32> %a, <8 x i32> %image, <4 x i32> %other, i32 2)
  %c = call <4 x i32> @llvm.SI.imageload.v4i32(<4 x i32> %b, <8 x i32> %image, i32 14)
  %d = call <4 x i32> @llvm.SI.samplel.v1i32(<1 x i32> %one, <8 x i32> %image, <4 x i32> %other, i32 1)
  %e = add <4 x i32> %c, %d
  call void @llvm.SI.tbuffer.store.v4i32(<4 x i32> %other, <4 x i32> %e, i32 3, i32 0, i32 0, i32 16, i32 13, i32 4, i32 0, i32 0, i32 1, i32 1, i32 1)
  ret void
}

declare float @llvm.sin.f32(float) #0

attributes #0 = { nounwind memory(argmem: read) "InitialPSInputAddr"="0" }

!0 = !{!"anything", i32 1}
