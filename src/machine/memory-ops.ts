// The load and store instructions of each format, by size.
import { Format, type Mnemonic, mnemonic } from "../isa/opcode.ts";
import { isBuffer } from "../isa/rows.ts";
import type { Target } from "../isa/target.ts";
import { type MemoryAccess, type Temp, Trait } from "./mir.ts";

export const MEMORY_PREFIXES: Partial<Record<Format, string>> = {
  [Format.Smem]: "s",
  [Format.Ds]: "ds",
  [Format.Flat]: "flat",
  [Format.Global]: "global",
  [Format.Scratch]: "scratch",
  [Format.Mubuf]: "buffer",
  [Format.Mtbuf]: "tbuffer",
};

export enum Transfer {
  Load,
  SignedLoad,
  Store,
}

const known: (Mnemonic | undefined)[] = new Array(32 * 3 * 65 * 2);

/** `viaResource` picks the scalar loads whose base is a buffer resource. */
export function memoryOp(format: Format, transfer: Transfer, bytes: number, viaResource = false): Mnemonic {
  const key = ((format * 3 + transfer) * 65 + bytes) * 2 + Number(viaResource);
  let id = known[key];
  if (id === undefined) {
    const type = bytes >= 4 || transfer === Transfer.Store ? "b" : transfer === Transfer.Load ? "u" : "i";
    const prefix = viaResource ? "s_buffer" : MEMORY_PREFIXES[format];
    const size = format === Format.Mtbuf ? `format_${"xyzw".slice(0, bytes / 4)}` : type + bytes * 8;
    id = mnemonic(`${prefix}_${transfer === Transfer.Store ? "store" : "load"}_${size}`);
    known[key] = id;
  }
  return id;
}

/** Which of an instruction's sources is the data that it stores. */
export const dataSlot = (format: Format): number => (format === Format.Ds ? 1 : isBuffer(format) ? 3 : 2);

/** If a value is a loaded byte or half, makes its load extend the sign. Nothing else may have read it. */
export function signExtendLoad(target: Target, value: Temp): boolean {
  const load = value.def;
  if (load === null || !(load.traits & Trait.Memory)) return false;
  const { bytes } = load.data as MemoryAccess;
  if (bytes >= 4) return false;
  load.opcode = target.opcode(memoryOp(load.opcode.format, Transfer.SignedLoad, bytes))!;
  value.width = 32;
  value.signedWidth = bytes << 3;
  return true;
}
