import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I32, type Type } from "../../../src/ir/types.ts";
import type { Builder, Operand, Signature, Statement } from "./builder.ts";
import { isPointer } from "./memory.ts";
import { PRIVATE } from "./types.ts";

export const resultText = ({ result }: Signature): string => (result ? `{ i32, ${typeName(result)} }` : "i32");

/** The same text serves a definition and a call. */
export function parameterList({ checksum, input }: Builder, { attributes }: Signature, operands: Operand[]): string {
  const rest = operands.map(({ type, text }, index) =>
    [typeName(type), attributes[index], text].filter(Boolean).join(" "),
  );
  return [checksum, input, ...rest].join(", ");
}

type PointerSource = (type: Type, index: number) => Operand | undefined;

/** The text of a call, or null if there is no pointer for some parameter. */
function callText(b: Builder, signature: Signature, names: string[], pointerFor: PointerSource): string | null {
  const { params, attributes, variadics, convention } = signature;
  const args = params.map((type, index) => {
    // What goes in an SGPR must be uniform wherever the call is.
    if (attributes[index] === "inreg") return b.randomConstant(type);
    return isPointer(type) ? pointerFor(type, index) : b.pickOrConstant(type);
  });
  if (args.includes(undefined)) return null;
  args.push(...(variadics ?? []).map((type) => b.withoutNaN(b.pickOrConstant(type))));
  const [first, second] = names;
  b.uniform = b.random.chance(0.5);
  const callee = second ? b.define(`select ${b.pick(I1)}, ptr ${first}, ptr ${second}`) : first;
  b.uniform = false;
  const prototype = variadics ? ` (${[I32, b.input.type, ...params].map(typeName).join(", ")}, ...)` : "";
  return `call ${convention} ${resultText(signature)}${prototype} ${callee}(${parameterList(b, signature, args as Operand[])})`;
}

function call(b: Builder): Operand | undefined {
  const signature = b.random.pick(b.context.callees);
  const instruction = callText(b, signature, signature.names, (type) => b.find((each) => each === type));
  if (!instruction) return;
  if (!signature.result) {
    b.checksum = b.emit(I32, instruction);
    return;
  }
  const pair = `${resultText(signature)} ${b.define(instruction)}`;
  b.checksum = b.emit(I32, `extractvalue ${pair}, 0`);
  return b.emit(signature.result, `extractvalue ${pair}, 1`);
}

/** A return of another helper's result, if one fits. The first function of a signature is open to the second. */
export function tailCall(b: Builder, own: Signature, name: string, params: Operand[]): string | null {
  const fitting = b.context.callees.filter(({ result }) => result === own.result);
  const signature = b.random.pick(name === own.names[0] ? fitting : [...fitting, own]);
  if (!signature) return null;
  // A tail call may copy the caller's frame, but not point into it.
  const pointerFor: PointerSource = (type, slot) =>
    params.find((param, index) => param.type === type && (signature.attributes[slot] || !own.attributes[index]));
  const text = callText(b, signature, signature === own ? own.names.slice(0, 1) : signature.names, pointerFor);
  const marker = signature === own && !own.variadics && b.random.chance(0.5) ? "musttail" : "tail";
  return text && `ret ${resultText(own)} ${b.define(`${marker} ${text}`)}`;
}

export function readVariadics(b: Builder, types: Type[]): void {
  const list = b.emit(PRIVATE, "alloca ptr, addrspace(5)");
  b.lines.push(b.intrinsicCall("void", "va_start", [list.type], [list]));
  for (const type of types) b.observe(b.keep(b.emit(type, `va_arg ${list}, ${typeName(type)}`)));
  b.lines.push(b.intrinsicCall("void", "va_end", [list.type], [list]));
}

export const CALL_STATEMENT: Statement = {
  weight: 4,
  needs: ({ callees }) => callees.length > 0,
  divergent: true,
  write: call,
};
