// Inline assembly whose operands and outputs are all whole dwords in registers.
import type { Value } from "../ir/body.ts";
import type { InlineAsm } from "../ir/module.ts";
import { I1, I32, structType, type Type, TypeKind, VOID } from "../ir/types.ts";
import { listOf, mapped } from "../lists.ts";
import type { Builder } from "./builder.ts";
import { countDwords, fromRegisters, registerType, toRegisters } from "./dwords.ts";
import { store } from "./expand/memory.ts";

export interface LoweredAsm extends InlineAsm {
  /** How many dwords of the result each output takes. */
  outputDwords: number[];
}

/** With these an i1 is a lane mask. With any other it is the lowest bit of one register. */
const HOLDS_MASK = /^(=&?)?([sr]|\{(vcc|exec|s\[\d+:\d+\])\})$/;
const INDIRECT = /^=\*/;

const outputsOf = (type: Type): readonly Type[] =>
  type === VOID ? [] : type.kind === TypeKind.Struct ? type.members : [type];

export function lowerInlineAsm(b: Builder, value: Value): Value {
  const { type, args } = value;
  const { constraints } = value.data as InlineAsm;
  const hasBits = outputsOf(type).includes(I1) || args.some((arg) => arg.type === I1);
  return hasBits || constraints.includes("*")
    ? lowerConverting(b, value)
    : inRegisters(b, value, type, args, constraints);
}

function inRegisters(b: Builder, value: Value, type: Type, args: Value[], constraints: string): Value {
  if (type.members.includes(I1)) throw b.error("inline assembly with several outputs can't give a lane mask as an i1");
  const operands = mapped(args, (arg) => toRegisters(b, arg));
  const call = b.append(b.copy(value, registerType(type), operands));
  const { text, hasSideEffects, params } = value.data as InlineAsm;
  const outputDwords = outputsOf(type).map(countDwords);
  call.data = { text, constraints, hasSideEffects, params, outputDwords } satisfies LoweredAsm;
  return fromRegisters(b, call, type);
}

/** Widens bits, and makes each indirect output a result that is then stored. */
function lowerConverting(b: Builder, value: Value): Value {
  const { constraints, params } = value.data as InlineAsm;
  const items = constraints.split(",").map((item) => item.trim());
  const outputs = items.filter((item) => item.startsWith("="));
  const inputs = items.filter((item) => /^[^=~]/.test(item));
  const pointers = value.args.slice(0, outputs.filter((item) => INDIRECT.test(item)).length);
  const direct = [...outputsOf(value.type)];
  const indirect = params.map(({ pointee }) => pointee);
  const types = outputs.flatMap((item) => (INDIRECT.test(item) ? indirect : direct).shift() ?? []);
  if (types.length !== outputs.length || direct.length > 0 || pointers.length + inputs.length !== value.args.length)
    throw b.error("the constraints of this inline assembly don't match its type");

  const held = (type: Type, item: string): Type => (type === I1 && !HOLDS_MASK.test(item) ? I32 : type);
  const resized = (x: Value, type: Type): Value => (x.type === type ? x : b.resize(x, type, false));
  const operands = mapped(inputs, (item, index) => {
    const arg = value.args[pointers.length + index];
    return resized(arg, held(arg.type, outputs[Number(item)] ?? item));
  });
  const members = types.map((type, index) => held(type, outputs[index]));
  const type = members.length > 1 ? structType(members) : (members[0] ?? VOID);
  const directly = items.map((item) => (INDIRECT.test(item) ? item.replace("*", "") : item)).join(",");
  const whole = inRegisters(b, value, type, operands, directly);

  const results: Value[] = listOf();
  for (const [index, item] of outputs.entries()) {
    const result = resized(members.length > 1 ? whole.args[index] : whole, types[index]);
    if (INDIRECT.test(item)) store(b, result, pointers.shift()!, result.type.align);
    else results.push(result);
  }
  return value.type.kind === TypeKind.Struct ? b.parts(value.type, results) : (results[0] ?? whole);
}
