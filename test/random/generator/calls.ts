import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I32 } from "../../../src/ir/types.ts";
import type { Builder, Operand, Signature, Statement } from "./builder.ts";
import { isPointer } from "./memory.ts";

export const resultText = ({ result }: Signature): string => (result ? `{ i32, ${typeName(result)} }` : "i32");

/** The same text serves a definition and a call. */
export function parameterList({ checksum, input }: Builder, { attributes }: Signature, operands: Operand[]): string {
  const rest = operands.map(({ type, text }, index) =>
    [typeName(type), attributes[index], text].filter(Boolean).join(" "),
  );
  return [checksum, input, ...rest].join(", ");
}

function call(b: Builder): Operand | undefined {
  const signature = b.random.pick(b.context.callees);
  const args = signature.params.map((type, index) => {
    // What goes in an SGPR must be uniform wherever the call is.
    if (signature.attributes[index] === "inreg") return b.randomConstant(type);
    return isPointer(type) ? b.find((each) => each === type) : b.pickOrConstant(type);
  });
  if (args.includes(undefined)) return;
  const [first, second] = signature.names;
  b.uniform = b.random.chance(0.5);
  const callee = second ? b.define(`select ${b.pick(I1)}, ptr ${first}, ptr ${second}`) : first;
  b.uniform = false;
  const type = resultText(signature);
  const instruction = `call ${signature.convention} ${type} ${callee}(${parameterList(b, signature, args as Operand[])})`;
  if (!signature.result) {
    b.checksum = b.emit(I32, instruction);
    return;
  }
  const pair = b.define(instruction);
  b.checksum = b.emit(I32, `extractvalue ${type} ${pair}, 0`);
  return b.emit(signature.result, `extractvalue ${type} ${pair}, 1`);
}

export const CALL_STATEMENT: Statement = {
  weight: 4,
  needs: ({ callees }) => callees.length > 0,
  divergent: true,
  write: call,
};
