// As a runtime would, the emulator launches a kernel in the clusters that its metadata asks for.
import { CLUSTER_STATUS, ID_IN_CLUSTER, LAST_FLAT_IN_CLUSTER, LAST_IN_CLUSTER } from "../isa/clusters.ts";
import type { Wave } from "./wave.ts";

export const MAX_CLUSTER = LAST_FLAT_IN_CLUSTER.max + 1;

/** By axis: the cluster's id, or without clusters the work-group's. */
export function launchedId({ dispatch, group }: Wave): readonly number[] {
  const { cluster } = dispatch;
  return cluster === null ? group.id : group.id.map((id, axis) => Math.floor(id / cluster[axis]));
}

const idInCluster = ({ group }: Wave, cluster: readonly number[]): number[] =>
  cluster.map((size, axis) => (group.id[axis] ?? 0) % size);

export function clusterRegister(wave: Wave, cluster: readonly number[]): number {
  let bits = LAST_FLAT_IN_CLUSTER.of(cluster[0] * cluster[1] * cluster[2] - 1);
  for (const [axis, id] of idInCluster(wave, cluster).entries()) {
    bits |= ID_IN_CLUSTER[axis].of(id) | LAST_IN_CLUSTER[axis].of(cluster[axis] - 1);
  }
  return bits;
}

export function clusterStatus(wave: Wave): number {
  const { cluster } = wave.dispatch;
  if (cluster === null) return 0;
  const [x, y, z] = idInCluster(wave, cluster);
  return CLUSTER_STATUS.slot.of(1) | CLUSTER_STATUS.flatId.of(x + cluster[0] * (y + cluster[1] * z));
}
