// Makes a kernel for one polynomial, with its coefficients as constants, and runs it in the emulator.
import { compile, run } from "wavec";

/** IR spells a float by the bits of the equal double. */
function constant(number) {
  const bits = new BigUint64Array(Float64Array.of(Math.fround(number)).buffer)[0];
  return `0x${bits.toString(16).padStart(16, "0")}`;
}

/** Horner's rule, from the highest power down. */
function polynomialKernel(coefficients) {
  const step = (coefficient, index) => {
    const sum = index === 0 ? "0.0" : `%sum${index - 1}`;
    return `%sum${index} = call float @llvm.fma.f32(float ${sum}, float %x, float ${constant(coefficient)})`;
  };
  return `define amdgpu_kernel void @polynomial(ptr addrspace(1) %data) {
    %item = call i32 @llvm.amdgcn.workitem.id.x()
    %at = getelementptr float, ptr addrspace(1) %data, i32 %item
    %x = load float, ptr addrspace(1) %at
    ${coefficients.map(step).join("\n")}
    store float %sum${coefficients.length - 1}, ptr addrspace(1) %at
    ret void
  }`;
}

// `output` is a code object, as hipModuleLoadData takes it.
const { output, functions } = compile(polynomialKernel([2, -3, 0.5]), { cpu: "gfx1100", filetype: "hsaco" });
const { buffers } = run(output, {
  kernel: "polynomial",
  grid: [4],
  workgroup: [4],
  args: [{ buffer: "f32", data: [0, 1, 2, 3] }],
});
console.log(`${functions[0].vgprs} VGPRs:`, ...new Float32Array(Uint8Array.from(buffers[0]).buffer));
