// Brings the demand for each register file within its limit, so that allocation cannot fail.
import { Reg } from "../../isa/operand.ts";
import { outlivesCall } from "../frame.ts";
import type { MachineFunction } from "../mir.ts";
import { Pool } from "./pool.ts";
import { SpillSlots } from "./spill-slots.ts";
import { Spiller } from "./spiller.ts";

/** Room for the gaps that aligned tuples leave. */
const SCALAR_SLACK = 6;

export function spill(fn: MachineFunction): void {
  const { frame, target } = fn;
  const sgprs = poolOf(fn, "SGPRs", 0, Reg.VccLo, SCALAR_SLACK);
  if (frame.hasCalls || fn.scalarDemand > sgprs.limit) {
    const slots = spillPool(fn, sgprs, frame.scalarSlots);
    frame.scalarSlots = slots.end;
    frame.spilledSgprs = slots.values;
  }
  // A callee may have to save each callee-saved SGPR, and its caller's frame pointer.
  const savedSgprs = frame.isKernel ? 0 : sgprs.savedLimit + frame.alsoSaved.length + 1;
  frame.reserveWholeWave(frame.pinnedVgprs + Math.ceil((frame.scalarSlots + savedSgprs) / target.waveSize));
  if (frame.wholeWaveVgprs >= frame.maxVgprs)
    throw fn.error(
      `${frame.scalarSlots} spilled SGPRs need ${frame.wholeWaveVgprs} VGPRs, but there are only ${frame.maxVgprs}`,
    );
  const vgprs = poolOf(fn, "VGPRs", Reg.V0, Reg.V0 + frame.maxVgprs, 0);
  if (frame.hasCalls || fn.vectorDemand > vgprs.limit) spillVectors(fn, vgprs);
  if (fn.agprDemand > frame.freeAgprs) spillVectors(fn, new Pool("AGPRs", frame.freeAgprs, 0));
}

function spillVectors(fn: MachineFunction, pool: Pool): void {
  const { frame } = fn;
  const slots = spillPool(fn, pool, frame.vectorSlots);
  frame.vectorSlots = slots.end;
  frame.spilledVgprs += slots.values;
}

function spillPool(fn: MachineFunction, pool: Pool, firstSlot: number): SpillSlots {
  const slots = new SpillSlots(fn, pool, firstSlot);
  new Spiller(fn, pool, slots).run();
  return slots;
}

function poolOf({ frame }: MachineFunction, name: Pool["name"], first: number, end: number, slack: number): Pool {
  let all = 0;
  let saved = 0;
  for (let code = first; code < end; code++) {
    if (!frame.isAllocatable(code)) continue;
    all++;
    if (outlivesCall(code, frame.receivedVgprs)) saved++;
  }
  return new Pool(name, all - slack, saved);
}
