import type { Value } from "./body.ts";
import { Op } from "./ops.ts";

/** One value, or two constants that are spelled alike. Constants are not interned. */
export function sameValue(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.block !== null || b.block !== null || a.op !== b.op || a.type !== b.type) return false;
  if (a.op === Op.Argument || a.imm !== b.imm || a.imm2 !== b.imm2 || a.args.length !== b.args.length) return false;
  if (a.op === Op.Bytes) return (a.data as Uint8Array).every((byte, i) => byte === (b.data as Uint8Array)[i]);
  if (a.data !== b.data) return false;
  for (let i = 0; i < a.args.length; i++) if (!sameValue(a.args[i], b.args[i])) return false;
  return true;
}
