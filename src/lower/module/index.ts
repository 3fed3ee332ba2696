/** What is decided for a whole module, before and after its functions are compiled. */
export {
  codeObjectVersion,
  floatModeOf,
  integerAttribute,
  isEntry,
  isKernel,
  maxWorkgroupSize,
  sharedSettings,
} from "./attributes.ts";
export { type CallNode, compileOrder } from "./call-graph.ts";
export { withConstructorKernels } from "./constructors.ts";
export { describeKernel, type KernelDescription } from "./kernel.ts";
export { type LdsLayout, layOutLds } from "./lds.ts";
export { type Preload, planPreload } from "./preload.ts";
export { describeShader } from "./shader.ts";
export { createProgram, isPreemptible, programSymbol } from "./symbols.ts";
