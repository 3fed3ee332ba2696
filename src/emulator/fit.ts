// Refuses a launch that its kernel, its chip or the emulator has no room for.
import { Feature } from "../isa/features.ts";
import { product } from "../numbers.ts";
import { MAX_CLUSTER } from "./clusters.ts";
import type { Dispatch } from "./dispatch.ts";
import { type Launch, launchError } from "./launch.ts";

const MAX_SCRATCH_BYTES = 2 ** 18;

export function checkFit({ kernel, launch, scratchBytes, stepLimit, wavesPerGroup }: Dispatch, traceWave = 0): void {
  const { name, metadata, descriptor, target } = kernel;
  const fail = (message: string): never => {
    throw launchError(launch, message);
  };
  const items = product(launch.workgroup);
  const most = metadata[".max_flat_workgroup_size"];
  if (typeof most === "number" && items > most) fail(`workgroup has ${items} work-items; ${name} allows ${most}`);
  const required = metadata[".reqd_workgroup_size"];
  if (Array.isArray(required) && required.some((size, axis) => size !== (launch.workgroup[axis] ?? 1))) {
    fail(`workgroup is ${launch.workgroup.join(",")}; ${name} requires ${required.join(",")}`);
  }
  if (scratchBytes > MAX_SCRATCH_BYTES) {
    fail(`${name} needs ${scratchBytes} bytes of scratch a lane; the limit is ${MAX_SCRATCH_BYTES}`);
  }
  const waves = countWaves(launch, target.waveSize);
  if (traceWave >= waves) fail(`there is no wave ${traceWave} to trace; the last is ${waves - 1}`);
  if (waves > stepLimit) fail(`its ${waves} waves can't end within the step limit of ${stepLimit}`);
  const vgprs = descriptor.next_free_vgpr;
  if (Math.ceil(wavesPerGroup / target.simdsPerUnit) * vgprs > target.totalVgprs) {
    fail(`${wavesPerGroup} waves of ${vgprs} VGPRs don't fit one work-group on ${target.chip.name}`);
  }
}

/** A work-group at the grid's edge along an axis may be smaller. */
function countWaves({ grid, workgroup }: Launch, waveSize: number): number {
  const from = (axis: number, items: number): number => {
    if (axis === grid.length) return Math.ceil(items / waveSize);
    const whole = Math.floor(grid[axis] / workgroup[axis]) * from(axis + 1, items * workgroup[axis]);
    return whole + from(axis + 1, items * (grid[axis] % workgroup[axis]));
  };
  return from(0, 1);
}

/** The sizes of a cluster, if the kernel is launched in clusters. */
export function findCluster({ kernel, launch, groupCounts }: Dispatch): readonly number[] | null {
  const { name, metadata, target } = kernel;
  const cluster = metadata[".cluster_dims"];
  if (cluster === undefined || !target.has(Feature.Clusters)) return null;
  const isSize = (size: unknown): boolean => Number.isInteger(size) && (size as number) > 0;
  if (!Array.isArray(cluster) || cluster.length !== 3 || !cluster.every(isSize) || product(cluster) > MAX_CLUSTER) {
    throw launchError(launch, `.cluster_dims of ${name} must be three sizes, of ${MAX_CLUSTER} work-groups at most`);
  }
  if (cluster.every((size, axis) => (groupCounts[axis] ?? 1) % size === 0)) return cluster;
  throw launchError(launch, `the grid has ${groupCounts} work-groups; ${name} requires whole clusters of ${cluster}`);
}
