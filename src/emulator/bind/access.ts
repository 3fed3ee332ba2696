// Reads what a vector memory instruction moves off its mnemonic.
import { MemoryModifier } from "../../isa/instruction.ts";
import type { Operand } from "../../isa/operand.ts";
import { atomicOf } from "../atomics.ts";
import { ROW, Slot } from "../registers.ts";
import type { Local } from "../spaces.ts";
import type { Source } from "../step.ts";
import { Direction, operandsOf, Part, Transfer } from "../transfer.ts";
import { reachOf } from "../visibility.ts";
import type { Site } from "./site.ts";

/** The last part of a load or store's name, in either order, such as `d16_hi_u8` or `u8_d16_hi`. */
const SHAPE = /^(d16_(?:hi_)?)?([bui])(8|16|32|64|96|128)(_d16(?:_hi)?)?$/;

export function plainTransfer(site: Site, isLoad: boolean, shape: string, data: Operand): Transfer | null {
  const parts = SHAPE.exec(shape);
  if (parts === null) return null;
  const { instruction, target } = site;
  const half = parts[1] ?? parts[4];
  const transfer = new Transfer();
  transfer.direction = isLoad ? Direction.Load : Direction.Store;
  transfer.size = Number(parts[3]) / 8;
  transfer.block = transfer.size === 12 ? 16 : transfer.size;
  transfer.signed = parts[2] === "i";
  transfer.part = half === undefined ? Part.Whole : half.includes("hi") ? Part.Upper : Part.Lower;
  // With error correction on, memory writes whole registers.
  transfer.clearsHalf = target.sramecc === "on" || target.sramecc === "any";
  transfer.reach = reachOf(instruction, target);
  if (isLoad) transfer.dst = site.place(instruction.dst);
  else transfer.data = site.place(data);
  return transfer;
}

export function atomicTransfer(site: Site, operation: string, type: string, data: Operand): Transfer | null {
  const transfer = new Transfer();
  transfer.atomic = atomicOf(operation, type) ?? null;
  if (transfer.atomic === null) return null;
  transfer.direction = Direction.Atomic;
  transfer.size = transfer.alignment = type.endsWith("64") ? 8 : 4;
  transfer.signed = type.startsWith("i");
  transfer.reach = reachOf(site.instruction, site.target);
  transfer.dst = site.optionalPlace(site.instruction.dst);
  transfer.data = site.optionalPlace(data);
  if (operation === "cmpswap") transfer.secondData = transfer.data + (transfer.size / 4) * ROW;
  return transfer;
}

/** The operands of the core's functions for scratch, or null if they can't do the access. */
export function scratchOperands(
  { transfer, row, scale }: Local,
  immediate: number,
  scalar: Source,
  resource = 0,
): number[] | null {
  if (transfer.direction === Direction.Atomic || (scalar.at < 0 && scalar.low !== 0)) return null;
  const scalarPlace = scalar.at < 0 ? Slot.Zero : scalar.at;
  return operandsOf(transfer, -1, Math.max(row, 0), immediate, scalarPlace, row < 0 ? 0 : scale, resource);
}

/** For a flat, global, scratch or buffer instruction. */
export function transferOf(site: Site, data: Operand): Transfer | null {
  const [, kind, rest] = /^[a-z]+_(load|store|atomic)_(?:monitor_|addtid_)?(.*)$/.exec(site.name) ?? [];
  if (kind === undefined || site.instruction.modifiers & (MemoryModifier.Lds | MemoryModifier.Tfe)) return null;
  if (kind !== "atomic") return plainTransfer(site, kind === "load", rest, data);
  const split = rest.lastIndexOf("_");
  return atomicTransfer(site, rest.slice(0, split), rest.slice(split + 1), data);
}
