// Helpers of shapes that a random graph never takes: loops that a compiler can count, and recursion.

import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I8, I16, I32, I64, type Type } from "../../../src/ir/types.ts";
import { type Builder, Operand, type Signature, SLOT_BYTES } from "./builder.ts";
import { advance, isPointer, TABLE } from "./memory.ts";
import { FLAT, PRIVATE } from "./types.ts";

const MOST_TRIPS = 4;

/** Moves the builder's lines into a block. */
const block = (b: Builder, label: string, terminator: string): string =>
  [`${label}:`, ...b.lines.splice(0), terminator].join("\n  ");

/** Walks arrays by an induction variable. `leave` gives the return instruction. */
export function countedLoop(b: Builder, leave: () => string): string {
  const { random } = b;
  const type: Type = random.pick([I32, I32, I64, I64, I16, I8]);
  const constantShare = random.pick([0.3, 0.3, 0.9]);
  const small = (mask: number): Operand => {
    b.uniform = random.chance(0.5);
    const value = random.chance(constantShare)
      ? b.constant(type, random.word() & mask)
      : b.resize(b.binary("and", b.pick(I32), mask), type);
    b.uniform = false;
    return value;
  };
  // The counter stays from 0 to 9, whichever way it goes.
  const step = random.pick([1, 1, 2, -1, -2]);
  const start = b.binary("add", small(1), step < 0 ? -step * MOST_TRIPS : 0);
  const end = b.binary("add", start, b.binary("mul", b.binary("add", small(MOST_TRIPS - 1), 1), step));
  const [offset, factor] = [small(3), small(3)];
  const [counter, checksum] = [type, I32].map((each) => new Operand(each, b.name(), false));
  const first = b.checksum;
  const array = random.pick([b.input, TABLE]);
  const firstCursor = b.context.features.has("flat") ? b.cast("addrspacecast", array, FLAT) : array;
  const cursor = new Operand(firstCursor.type, b.name(), false);
  // A front end keeps the loop's variables in memory, and tests at the top.
  const variables = [counter, checksum, cursor];
  const homes = b.context.features.has("front-end")
    ? variables.map(({ type }) => b.emit(PRIVATE, `alloca ${typeName(type)}, addrspace(5)`))
    : [];
  const firstValues = [start, first, firstCursor];
  for (const [index, home] of homes.entries()) b.lines.push(`store ${firstValues[index]}, ${home}`);
  const entry = block(b, "b0", "br label %b1");

  const scopeBefore = b.scope.length;
  const flags = (): string => random.pick(["", " nsw", " nuw", " nuw nsw"]);
  const element = (base: Operand, stride: number): Operand => {
    let index = random.chance(0.3) ? b.binary(`add${flags()}`, counter, 1) : counter;
    const scaling = random.pick(["mul", "mul", "shl", "none"]);
    if (scaling === "mul") index = b.binary(`mul${flags()}`, index, random.chance(0.5) ? factor : 3);
    if (scaling === "shl") index = b.binary(`shl${flags()}`, index, 1);
    if (random.chance(0.6))
      index = b.binary(`add${flags()}`, index, random.chance(0.5) ? b.binary("and", offset, 1) : random.below(2));
    return advance(b, base, stride, b.resize(index, random.pick([I32, I64]), random.pick(["zext", "sext"])));
  };
  b.checksum = checksum;
  for (let left = random.between(1, 4); left > 0; left--) {
    const slot = random.chance(0.4) && b.find(isPointer);
    const stride = SLOT_BYTES / 32;
    if (slot) b.lines.push(`store ${b.resize(b.checksum, I16)}, ${element(slot, stride)}, align ${stride}`);
    else
      b.observe(
        b.keep(b.emit(I32, `load i32, ${element(random.pick([b.input, TABLE]), random.pick([4, 8]))}, align 4`)),
      );
  }
  b.observe(b.keep(b.binary("mul", counter, b.pickOrConstant(type))));
  const next = b.binary(step > 0 ? `add${flags()}` : random.pick(["add", "add nsw"]), counter, step);
  if (random.chance(0.5)) b.observe(b.emit(I32, `load i32, ${cursor}, align 4`));
  const nextValues = [next, b.checksum, advance(b, cursor, 4, b.constant(I32, random.between(1, 3)))];
  const test = (value: Operand): string => {
    const repeats = b.compare(random.pick(step > 0 ? ["ne", "ult", "slt"] : ["ne", "ugt", "sgt"]), value, end);
    return String(random.chance(0.2) ? b.binary("and", repeats, b.pick(I1)) : repeats);
  };
  const blocks = [entry];
  if (homes.length > 0) {
    for (const [index, home] of homes.entries()) b.lines.push(`store ${nextValues[index]}, ${home}`);
    const body = block(b, "b3", "br label %b1");
    b.lines = variables.map(({ text, type }, index) => `${text} = load ${typeName(type)}, ${homes[index]}`);
    b.scope.length = scopeBefore;
    b.checksum = checksum;
    blocks.push(block(b, "b1", `br ${test(counter)}, label %b3, label %b2`), body);
  } else {
    const phi = ({ text, type }: Operand, index: number): string =>
      `${text} = phi ${typeName(type)} [ ${firstValues[index].text}, %b0 ], [ ${nextValues[index].text}, %b1 ]`;
    b.lines.unshift(...variables.map(phi));
    blocks.push(block(b, "b1", `br ${test(next)}, label %b1, label %b2`));
  }
  if (random.chance(0.5)) b.observe(homes.length > 0 || random.chance(0.5) ? counter : next);
  return [...blocks, block(b, "b2", leave())].join("\n");
}

/** Calls itself up to three deep, as its first plain parameter says, and keeps values alive across that. */
export function recursion(b: Builder, leave: () => string, signature: Signature, params: Operand[]): string {
  const depth = b.binary("and", params[0], 3);
  const [before, kept] = [b.checksum, b.pick(I32)];
  const entry = block(b, "b0", `br ${b.compare("ne", depth, 0)}, label %b1, label %b2`);
  b.observe(depth);
  const args = [b.checksum, b.input, b.binary("sub", depth, 1), ...params.slice(1)];
  const result = b.emit(I32, `call ${signature.convention} i32 ${signature.names[0]}(${args.join(", ")})`);
  const call = block(b, "b1", "br label %b2");
  b.checksum = b.emit(I32, `phi i32 [ ${before.text}, %b0 ], [ ${result.text}, %b1 ]`);
  b.observe(kept);
  return [entry, call, block(b, "b2", leave())].join("\n");
}
