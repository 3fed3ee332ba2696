// Turns an instruction into steps.
import { Format } from "../../isa/opcode.ts";
import { COUNTERS, counterOf, Kind, kindsOf, NO_WAIT, queuesOf, Wait } from "../../isa/sync/index.ts";
import { Entry } from "../core/index.ts";
import { latencyOf } from "../costs.ts";
import { bindExport } from "../graphics/exports.ts";
import { bindImage } from "../graphics/images.ts";
import { bindInterpolation, bindParameterLoad } from "../graphics/interpolation.ts";
import { bindTypedBuffer } from "../graphics/typed-buffer.ts";
import { ANSWERED_QUEUES } from "../spaces.ts";
import { Direction, type Transfer } from "../transfer.ts";
import { transferOf } from "./access.ts";
import { bindArithmetic } from "./arithmetic.ts";
import { bindBuffer } from "./buffer.ts";
import { bindControl } from "./control.ts";
import { bindCrossLane } from "./cross-lane.ts";
import { bindFlat } from "./flat.ts";
import { bindHardwareState } from "./hardware-state.ts";
import { bindIndexed } from "./indexed.ts";
import { bindLds } from "./lds.ts";
import { ldsCopyOf } from "./lds-copy.ts";
import { bindMatrix } from "./matrix.ts";
import { bindScalarMemory } from "./scalar-memory.ts";
import type { Site } from "./site.ts";

/** Adds an instruction's steps and says so, or leaves it to the next binder. */
type Binder = (site: Site) => boolean;

const ALU: readonly Binder[] = [
  bindArithmetic,
  bindControl,
  bindHardwareState,
  bindCrossLane,
  bindIndexed,
  bindMatrix,
  bindInterpolation,
];

/** `addresses` adds the step that works out where each lane's access goes, and makes it. */
const withTransfer =
  (addresses: (site: Site, transfer: Transfer) => void, dataSlot: number): Binder =>
  (site) => {
    const copy = ldsCopyOf(site);
    const transfer = copy?.transfer ?? transferOf(site, site.instruction.sources[dataSlot]);
    if (transfer === null) return false;
    if (transfer.direction === Direction.Store) copy?.emitLdsSide();
    addresses(site, transfer);
    if (transfer.direction === Direction.Load) copy?.emitLdsSide();
    return true;
  };

const BINDERS: Partial<Record<Format, readonly Binder[]>> = {
  [Format.Smem]: [bindScalarMemory, bindHardwareState],
  [Format.Ds]: [bindCrossLane, bindLds],
  [Format.Flat]: [withTransfer(bindFlat, 2), bindHardwareState],
  [Format.Global]: [withTransfer(bindFlat, 2), bindHardwareState],
  [Format.Scratch]: [withTransfer(bindFlat, 2)],
  [Format.Mubuf]: [withTransfer(bindBuffer, 3), bindTypedBuffer, bindHardwareState],
  [Format.Mtbuf]: [bindTypedBuffer],
  [Format.Image]: [bindImage],
  [Format.LdsDirect]: [bindParameterLoad],
  [Format.Export]: [bindExport],
};

export function bind(site: Site): void {
  const { opcode } = site.instruction;
  if (kindsOf(opcode) & Kind.Wait) bindWait(site);
  else if (tryBinders(BINDERS[opcode.format] ?? ALU, site)) joinQueues(site);
  else site.refuse();
}

function tryBinders(binders: readonly Binder[], site: Site): boolean {
  for (let index = 0; index < binders.length; index++) if (binders[index](site)) return true;
  return false;
}

const wait = new Wait();

function bindWait(site: Site): void {
  wait.clear().include(site.instruction, site.target);
  for (let counter = 0; counter < COUNTERS; counter++) {
    if (wait.counts[counter] === NO_WAIT) continue;
    site.emitInCore(Entry.stall, [counter, wait.counts[counter], site.delay]);
  }
}

function joinQueues(site: Site): void {
  const { instruction, target } = site;
  const { opcode } = instruction;
  if (kindsOf(opcode) & Kind.Valu) return;
  const queues = queuesOf(instruction, target) & ANSWERED_QUEUES;
  for (let queue = 0; queues >> queue !== 0; queue++) {
    if (((queues >> queue) & 1) === 0) continue;
    site.emitInCore(Entry.issue, [counterOf(queue, target), queue, site.delay + latencyOf(opcode)]);
  }
}
