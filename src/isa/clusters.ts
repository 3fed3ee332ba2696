// Where a wave finds its place in a cluster of work-groups. The registers that have the work-group's id on other chips
// then have the cluster's.
import { BitField } from "./controls.ts";
import { Reg } from "./operand.ts";

export const CLUSTER_REGISTER = Reg.Ttmp0 + 6;

/** Its fields, by axis: the work-group's id within the cluster, and the largest such id. */
export const ID_IN_CLUSTER = [0, 4, 8].map((shift) => new BitField(shift, 4));
export const LAST_IN_CLUSTER = [12, 16, 20].map((shift) => new BitField(shift, 4));
export const LAST_FLAT_IN_CLUSTER = new BitField(24, 4);

/** The hardware register `IB_STS2`. `slot` is 0 if the launch has no clusters, and `CLUSTER_REGISTER` then means nothing. */
export const CLUSTER_STATUS = { id: 28, slot: new BitField(6, 4), flatId: new BitField(21, 4) };
