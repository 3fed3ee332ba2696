// Data races on LDS. The core marks each access, and stops where two waves meet; this decides whether that is a race.
//
// An atomic load or store of LDS is a plain one in machine code, so whatever could be part of a protocol is let through.
import { At, HEAP, LANES, OFFSETS, RECORD_DWORDS, REGISTERS, State } from "./core/heap.ts";
import { core } from "./core/index.ts";
import { Form, MARK_DWORDS, Tag } from "./core/memory.ts";
import { ownerOf } from "./core/records.ts";
import { polls } from "./polling.ts";
import { ROW } from "./registers.ts";
import type { Step } from "./step.ts";
import { Direction, formOf, Part, type Transfer } from "./transfer.ts";
import type { Wave } from "./wave.ts";

/** Marks the access of the lanes in `LANES` and `OFFSETS` between two indices, before it is done. */
export function checkRaces(wave: Wave, step: Step, transfer: Transfer, from: number, to: number): void {
  const form = formOf(transfer);
  for (let index = from; index < to; index++) {
    index = core.markLds(step.record, wave.at, form, index, to);
    if (index === to || (transfer.direction === Direction.Store && !changesBytes(wave, transfer, index))) continue;
    judge(wave, step, transfer, index, HEAP[At.Rival]);
    core.markLds(step.record, wave.at, form | Form.Judged, index, index + 1);
  }
}

function judge(wave: Wave, step: Step, transfer: Transfer, index: number, mark: number): void {
  const [time, tag] = [HEAP[mark], HEAP[mark + 1]];
  const rival = ownerOf<Step>(At.Records + (tag >> Tag.Record) * RECORD_DWORDS);
  const isAtomic = ((tag >> Tag.Atomic) & 1) !== 0;
  const isLoad = transfer.direction === Direction.Load;
  if (isLoad && (isAtomic || polls(wave, step))) wave.orderAfter(time);
  else if (!isAtomic) {
    const { findings, kernel } = wave.dispatch;
    if (!findings.isNew("race", step.address)) return;
    const rivalLoads = (mark - HEAP[wave.at + State.Marks]) % MARK_DWORDS !== 0;
    if (rivalLoads && polls(wave, rival)) return;
    const own = `lane ${LANES[index]} ${isLoad ? "reads" : "writes"} offset ${OFFSETS[index]} of LDS`;
    const other = `${kernel.describe(rival)} in wave ${(tag >> Tag.Wave) & 31} ${rivalLoads ? "read" : "wrote"}`;
    const text = `${kernel.describe(step)}: ${own}, which ${other}, with no barrier between`;
    findings.add("race", wave, step.address, text);
  }
}

/** Waves that all set one flag leave the same bytes in any order. */
function changesBytes({ base, group }: Wave, { size, data, part }: Transfer, index: number): boolean {
  const first = part === Part.Upper ? 2 : 0;
  for (let byte = 0; byte < size; byte++) {
    const dword = REGISTERS[base + data + (byte >> 2) * ROW + LANES[index]];
    if (((dword >>> (8 * (first + (byte & 3)))) & 255) !== group.lds!.bytes[OFFSETS[index] + byte]) return true;
  }
  return false;
}
