import { WavecError } from "../error.ts";
import { loadImage, loadKernel } from "./kernel.ts";
import type { Launch } from "./launch.ts";
import { plainName } from "./places.ts";

export type SimpleLaunch = Omit<Launch, "kernel" | "workgroup"> & Partial<Launch>;

const USUAL_WORKGROUP = 64;

function soleKernel(codeObject: Uint8Array): string {
  const names = loadImage(codeObject).kernels.map(({ name }) => name);
  if (names.length === 1) return names[0];
  if (names.length === 0) throw new WavecError("the code has no kernel", {}, "a shader needs a launch file");
  throw new WavecError(`the code has ${names.length} kernels, so name one: ${plainName(names.join(", "))}`);
}

/** Fills in the code's only kernel, and the work-group that it requires or else a row of up to 64 work-items. */
export function completeLaunch(codeObject: Uint8Array, launch: SimpleLaunch): Launch {
  const kernel = launch.kernel ?? soleKernel(codeObject);
  const { metadata } = loadKernel(codeObject, kernel);
  const [required, most] = [metadata[".reqd_workgroup_size"], metadata[".max_flat_workgroup_size"]];
  const row = Math.min(launch.grid[0], USUAL_WORKGROUP, typeof most === "number" ? most : Infinity);
  const sizes = Array.isArray(required) ? (required as number[]) : [row];
  return { ...launch, kernel, workgroup: launch.workgroup ?? launch.grid.map((_, axis) => sizes[axis] ?? 1) };
}
