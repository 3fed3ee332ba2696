import type { Value } from "./body.ts";
import { Op } from "./ops.ts";
import { I32, scalarOf, shapedLike, type Type, TypeKind } from "./types.ts";

/** One value, or two constants that are spelled alike. */
export function sameValue(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.block !== null || b.block !== null || a.op !== b.op || a.type !== b.type) return false;
  if (a.op === Op.Argument || a.imm !== b.imm || a.imm2 !== b.imm2 || a.args.length !== b.args.length) return false;
  if (a.op === Op.Bytes) return (a.data as Uint8Array).every((byte, i) => byte === (b.data as Uint8Array)[i]);
  if (a.data !== b.data) return false;
  for (let i = 0; i < a.args.length; i++) if (!sameValue(a.args[i], b.args[i])) return false;
  return true;
}

/** The type of a `getelementptr`: a vector if any operand is one. */
export function addressType(args: Value[]): Type {
  for (const arg of args) if (arg.type.kind === TypeKind.Vector) return shapedLike(arg.type, scalarOf(args[0].type));
  return args[0].type;
}

export const BAD_SHUFFLE = "shufflevector takes two vectors, and a constant vector of i32 that names their elements";

/** The lanes that a constant picks from two vectors of a type, with -1 for poison; null if it is no such mask. */
export function shuffleMask({ op, type, args }: Value, operands: Type): number[] | null {
  if (operands.kind !== TypeKind.Vector || type.kind !== TypeKind.Vector || type.element !== I32) return null;
  if (op !== Op.Aggregate && op !== Op.Zero && op !== Op.Undef) return null;
  const mask: number[] = [];
  for (let i = 0; i < type.count; i++) {
    const lane = op === Op.Aggregate ? args[i] : null;
    if (lane && lane.op !== Op.Undef && (lane.op !== Op.Constant || lane.imm >>> 0 >= 2 * operands.count)) return null;
    mask.push((lane?.op ?? op) === Op.Undef ? -1 : (lane?.imm ?? 0));
  }
  return mask;
}

/** Makes the placeholder that earlier uses hold into the instruction that has now been read. */
export function fillIn(placeholder: Value, value: Value): Value {
  placeholder.op = value.op;
  placeholder.args = value.args;
  placeholder.flags = value.flags;
  placeholder.imm = value.imm;
  placeholder.imm2 = value.imm2;
  placeholder.data = value.data;
  placeholder.bound = value.bound;
  placeholder.position = value.position;
  return placeholder;
}
