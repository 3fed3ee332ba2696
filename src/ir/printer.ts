import type { Block, Body, Value } from "./body.ts";
import { floatValue } from "./floats.ts";
import type { Intrinsic } from "./intrinsics.ts";
import type { Global, InlineAsm, Metadata } from "./module.ts";
import {
  AtomicOp,
  atomicOpOf,
  Flag,
  FloatPredicate,
  failureOrderingOf,
  IntPredicate,
  isOneSpace,
  Op,
  Ordering,
  orderingOf,
  Scope,
  scopeOf,
} from "./ops.ts";
import { FLAG_WORDS } from "./text/keywords.ts";
import { typeName } from "./type-name.ts";
import { I1, type Type, VOID } from "./types.ts";

/**
 * A body as people read it, before or after lowering. It looks like LLVM's text, but values go by their ids, blocks by
 * their places, and each result's type follows its name. It is not meant to be read back.
 */
export function printBody(body: Body): string {
  const { convention, name } = body.symbol;
  const params = body.params.map((param) => `%${param.id}: ${typeName(param.type)}`);
  const lines = [`define ${convention} @${name}(${params.join(", ")}) {`];
  for (const block of body.blocks) {
    lines.push(`${label(block)}:${blockComment(block)}`);
    for (const value of block.phis.concat(block.values)) lines.push(`  ${printValue(value)}`);
  }
  return `${lines.join("\n")}\n}\n`;
}

const label = (block: Block): string => `bb${block.index}`;

function blockComment(block: Block): string {
  const notes = block.preds.length > 0 ? [`from ${block.preds.map(label).join(" ")}`] : [];
  const cycle = block.cycle;
  if (cycle?.header === block) {
    notes.push(`heads ${cycle.irreducible ? "an irreducible" : "a"} cycle up to ${label(cycle.last)}`);
    if (cycle.divergentExit) notes.push("divergent exit");
  }
  return notes.length > 0 ? `  ; ${notes.join(", ")}` : "";
}

export function printValue(value: Value): string {
  const result = value.type === VOID ? "" : `%${value.id}: ${typeName(value.type)} = `;
  const says = value.type !== VOID || value.op === Op.Branch || value.op === Op.Switch;
  return `${result}${operation(value)}${says && !value.divergent ? "  ; uniform" : ""}`;
}

function operation(value: Value): string {
  const head = [Op[value.op].toLowerCase(), ...flagNames(value.flags), ...qualifiers(value)].join(" ");
  const parts = [...value.args.map((arg, i) => argument(value, arg, i)), ...trailers(value)];
  return parts.length > 0 ? `${head} ${parts.join(", ")}` : head;
}

function flagNames(flags: number): string[] {
  const names: string[] = [];
  for (let flag = 1; flag > 0 && flag <= flags; flag <<= 1) {
    if (flags & flag)
      names.push(
        Object.keys(FLAG_WORDS).find((word) => FLAG_WORDS[word] === flag) ?? `${Flag[flag] ?? flag}`.toLowerCase(),
      );
  }
  return names;
}

/** What goes between the opcode and the operands. */
function qualifiers(value: Value): string[] {
  switch (value.op) {
    case Op.ICmp:
      return [IntPredicate[value.imm].toLowerCase()];
    case Op.FCmp:
      return [FloatPredicate[value.imm].toLowerCase()];
    case Op.AtomicRmw:
      return [AtomicOp[atomicOpOf(value.imm2)].toLowerCase()];
    case Op.Intrinsic:
      return [(value.data as Intrinsic).name];
    case Op.InlineAsm:
      return [JSON.stringify((value.data as InlineAsm).text), JSON.stringify((value.data as InlineAsm).constraints)];
    case Op.GetElementPtr:
    case Op.Alloca:
      return value.data ? [typeName(value.data as Type)] : [];
    default:
      return [];
  }
}

function argument(user: Value, arg: Value, index: number): string {
  const others = user.op === Op.Phi ? user.block?.preds : user.op === Op.Switch && index > 0 ? user.block?.succs : null;
  return others?.[index] ? `[${operand(arg)}, ${label(others[index])}]` : operand(arg);
}

/** What follows the operands. */
function trailers(value: Value): string[] {
  const { op, imm, imm2 } = value;
  if (op >= Op.Jump) return (value.block?.succs ?? []).slice(0, op === Op.Switch ? 1 : 2).map(label);
  if (op === Op.ShuffleVector || op === Op.ExtractValue || op === Op.InsertValue) return [`<${value.data}>`];
  if ((op === Op.FDiv || op === Op.Sqrt) && imm > 0) return [`${imm / 10} ulp`];
  if (op < Op.Alloca || op > Op.Fence) return [];
  const align = op === Op.Fence ? [] : [`align ${imm}`];
  if (op === Op.Alloca || orderingOf(imm2) === Ordering.NotAtomic) return align;
  const orderings = [orderingOf(imm2), failureOrderingOf(imm2)].filter((ordering) => ordering !== Ordering.NotAtomic);
  const scope = `${Scope[scopeOf(imm2)]}${isOneSpace(imm2) ? "-one-as" : ""}`;
  return [[scope, ...orderings.map((ordering) => Ordering[ordering])].join(" ").toLowerCase(), ...align];
}

function operand(value: Value): string {
  if (value.block !== null || value.op === Op.Argument) return `%${value.id}`;
  switch (value.op) {
    case Op.Constant:
      return value.type === I1 ? String(value.imm !== 0) : `${typeName(value.type)} ${literal(value)}`;
    case Op.Undef:
      return `${typeName(value.type)} undef`;
    case Op.Zero:
      return `${typeName(value.type)} zeroinitializer`;
    case Op.Bytes:
      return `bytes <${value.data}>`;
    case Op.Global:
      return `@${(value.data as Global).name}`;
    case Op.Metadata:
      return metadata(value.data as Metadata);
    default:
      // An instruction that a faulty pass left out of every block could lead back to itself.
      return value.divergent ? `%${value.id}` : `(${typeName(value.type)} ${operation(value)})`;
  }
}

function literal({ type, imm, imm2, data }: Value): string {
  const bits = typeof data === "bigint" ? data : (BigInt(imm2 >>> 0) << 32n) | BigInt(imm >>> 0);
  if (!type.isFloat) return String(BigInt.asIntN(type.bits, bits));
  const number = floatValue(type, imm, imm2);
  return Number.isNaN(number) ? `nan(0x${bits.toString(16)})` : Object.is(number, -0) ? "-0" : String(number);
}

function metadata(node: Metadata): string {
  if (node === null) return "null";
  if (node instanceof Uint8Array)
    return `!"${Array.from(node, (byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("")}"`;
  if (typeof node === "string") return `!${JSON.stringify(node)}`;
  return "op" in node ? operand(node) : `!{${node.map(metadata).join(", ")}}`;
}
