import { Op } from "../../src/ir/ops.ts";
import { readModule } from "../../src/ir/read.ts";
import { AddressSpace } from "../../src/ir/types.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { inlineCalls, LOWER_PASSES, verifyLegal } from "../../src/lower/index.ts";

/** Lowers a body in place, with a plain layout of arguments and LDS, and checks the result. */
export function lowerBody(module, body, { cpu = "gfx1100", optimize = 2, denormals32 = 3 } = {}) {
  let end = 0;
  const place = ({ size, align }) => {
    end = Math.ceil(end / align) * align + size;
    return end - size;
  };
  const offsets = body.params.map((param) => place(param.type));
  const isKernel = body.symbol.convention === "amdgpu_kernel";
  const context = {
    module,
    target: resolveTarget(cpu),
    optimize,
    floatMode: { denormals32, denormals16And64: 3, ieee: true, dx10Clamp: true },
    kernel: isKernel ? { offsets, implicitOffset: place({ size: 256, align: 8 }) } : null,
    ldsAddress: (variable) => 1024 * module.globals.indexOf(variable),
    maxWorkgroupSize: [1024, 1024, 1024],
  };
  for (const pass of LOWER_PASSES) if (optimize > 0 || !pass.optional) pass.run(body, context);
  verifyLegal(body);
  return body;
}

export const definitions = (module) =>
  module.globals.filter((symbol) => symbol.kind === "function" && symbol.isDefinition);

export function lowerAll(source, options) {
  const module = inlineCalls(readModule(source));
  return definitions(module).map((symbol) => lowerBody(module, module.readBody(symbol), options));
}

export const lowered = (source, options) => lowerAll(source, options).at(-1);
export const find = (body, op) => body.blocks.flatMap((block) => block.values).filter((value) => value.op === op);
export const globalLoads = (body) =>
  find(body, Op.Load).filter((load) => load.args[0].type.space === AddressSpace.Global);
