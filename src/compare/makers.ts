// Sets up the maker of launches for a kernel or a shader, within what both sides' code allows.
import { loadShader } from "../emulator/graphics/shader.ts";
import type { Image } from "../emulator/image.ts";
import { loadKernel } from "../emulator/kernel.ts";
import type { Noise } from "../emulator/noise.ts";
import { WavecError } from "../error.ts";
import { LaunchMaker } from "./launches.ts";
import type { ShaderInterface } from "./shaders/interface.ts";
import { ShaderLaunchMaker } from "./shaders/launches.ts";

export function kernelMaker(name: string, ours: Image, theirs: Image, noise: Noise): LaunchMaker {
  const fixedLds = Math.max(ldsOf(ours, name, "the code"), ldsOf(theirs, name, "the reference"));
  return new LaunchMaker(loadKernel(theirs.bytes, name), fixedLds, noise);
}

export function shaderMaker(shader: ShaderInterface, code: Image, reference: Image, noise: Noise): ShaderLaunchMaker {
  const launch = { shader: shader.name, wave: shader.target.waveSize as 32 | 64, args: [] };
  const [ours, theirs] = [code, reference].map(({ bytes }) => loadShader(bytes, launch));
  const fixedLds = Math.max(ours.config.ldsBytes, theirs.config.ldsBytes);
  return new ShaderLaunchMaker(shader, fixedLds, Math.min(ours.kernel.vgprs, theirs.kernel.vgprs), noise);
}

function ldsOf(image: Image, name: string, side: string): number {
  const kernel = image.kernels.find((each) => each.name === name);
  if (kernel === undefined) throw new WavecError(`${side} has no kernel ${name}`);
  return Math.max(kernel.descriptor.group_segment_fixed_size, image.symbolLds);
}
