// Narrow operations over their whole range, and wide ones on edge values. A seed is one operation on 65,536 rows.
import type { Launch } from "../../src/emulator/index.ts";
import { readModule } from "../../src/ir/read.ts";
import { typeName } from "../../src/ir/type-name.ts";
import { BF16, F16, F32, F64, I1, I8, I16, I32, I64, intType, type Type } from "../../src/ir/types.ts";
import { fromNumber, isNaNBits, toNumber } from "../support/interpreter/floats.ts";
import { evaluateStraightLine } from "../support/interpreter/straight-line.ts";
import { wrap } from "../support/interpreter/values.ts";
import { Random, times } from "./generator/random.ts";
import type { Attempt } from "./trial.ts";

const ROWS = 65536;
/** Each expands narrow operations in its own way. */
const FAMILIES = ["gfx700", "gfx803", "gfx950", "gfx1100", "gfx1250"];

/** The operands of a row, in a pass. Null if an earlier pass has done all rows. */
type Sweep = (row: number, pass: number) => bigint[] | null;

interface Operation {
  operands: Type[];
  result: Type;
  /** Makes `%r` from `%a` and `%b`. */
  code: string;
  sweep: Sweep;
}

const once =
  (make: (row: number) => number[]): Sweep =>
  (row, pass) =>
    pass > 0 ? null : make(row).map(BigInt);

const everyValue = once((row) => [row]);
const everyPairOfBytes = once((row) => [row & 255, row >> 8]);

/** Zero, and the neighbours of each power of two with either sign. */
const edgesOf = (bits: number): bigint[] =>
  times(6 * bits, (n) =>
    BigInt.asUintN(bits, ((1n << BigInt(Math.floor(n / 6))) + BigInt((n % 3) - 1)) * (n & 1 ? -1n : 1n)),
  );

const HALF_EDGES = edgesOf(16);

/** Every 16-bit value meets another edge in each pass, on alternate sides. */
const everyValueWithEdge: Sweep = (row, pass) => {
  if (pass >= 2 * HALF_EDGES.length) return null;
  const pair = [BigInt(row), HALF_EDGES[(row + (pass >> 1)) % HALF_EDGES.length]];
  return pass & 1 ? pair.reverse() : pair;
};

/** Spreads any sample of the rows over all the pairs. */
const SCRAMBLING_PRIME = 100_003;

function everyPairOfEdges(bits: number): Sweep {
  const edges = edgesOf(bits);
  return (row, pass) => {
    if (pass * ROWS >= edges.length ** 2) return null;
    const index = (pass * ROWS + row) * SCRAMBLING_PRIME;
    return [edges[index % edges.length], edges[Math.floor(index / edges.length) % edges.length]];
  };
}

/** An estimate of a quotient errs first at the largest multiple of the divisor, or just under it. */
function divisionBoundaries(bits: number, isSigned: boolean): Sweep {
  const most = 2 ** (isSigned ? bits - 1 : bits) - 1;
  return (row, pass) => {
    const index = pass * ROWS + row;
    if (pass * ROWS > 2 * most) return null;
    const divisor = ((index >> 1) % most) + 1;
    const signs = isSigned ? new Random(index).word() : 0;
    const pair = [most - (most % divisor) - (index & 1), divisor];
    return pair.map((size, side) => BigInt((signs >> side) & 1 ? -size : size));
  };
}

/** The middle between each two neighbours of a 16-bit type; then one step of `from` below it, and one above. */
const everyTie =
  (from: Type, to: Type): Sweep =>
  (row, pass) => {
    const [low, high] = [row, row + 1].map((bits) => toNumber(to, BigInt(bits & 0xffff)));
    const below = toNumber(to, BigInt((row - 1) & 0xffff));
    const middle = Number.isFinite(high) ? (low + high) / 2 : low + (low - below) / 2;
    return pass > 2 ? null : [fromNumber(from, middle) + [0n, -1n, 1n][pass]];
  };

function cast(op: string, from: Type, result: Type, sweep: Sweep): Operation {
  return { operands: [from], result, code: `%r = ${op} ${typeName(from)} %a to ${typeName(result)}`, sweep };
}

const INSTRUCTION = /^(f?(add|sub|mul)|[fsu](div|rem)|shl|[al]shr)$/;

/** An instruction or an intrinsic, whose result has the type of its operands. */
function apply(name: string, type: Type, arity: number, sweep: Sweep): Operation {
  const t = typeName(type);
  const [callee, ...constants] = name.split(", ");
  const args = [`${t} %a`, `${t} %b`].slice(0, arity);
  const code = INSTRUCTION.test(name)
    ? `%r = ${name} ${t} %a, %b`
    : `%r = call ${t} @llvm.${callee}(${[...args, ...constants].join(", ").replace("TYPE", t)})`;
  return { operands: times(arity, () => type), result: type, code, sweep };
}

function overflows(name: string, type: Type, sweep: Sweep): Operation {
  const t = typeName(type);
  const code = `%both = call { ${t}, i1 } @llvm.${name}.with.overflow(${t} %a, ${t} %b)
    %r = extractvalue { ${t}, i1 } %both, 1`;
  return { operands: [type, type], result: I1, code, sweep };
}

const DIVISIONS = ["udiv", "urem", "sdiv", "srem"];
const INTEGER_UNARY = ["abs, i1 false", "ctlz, i1 false", "cttz, i1 false", "ctpop", "bitreverse"];
const INTEGER_BINARY = [
  ...[...DIVISIONS, "add", "sub", "mul", "shl", "lshr", "ashr", "smin", "smax", "umin", "umax"],
  ...["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ushl.sat", "sshl.sat", "fshl, TYPE 3", "fshr, TYPE 13"],
];
const OVERFLOWS = ["uadd", "sadd", "usub", "ssub", "umul", "smul"];
const FLOAT_UNARY = ["floor", "ceil", "trunc", "rint", "round"];
const FLOAT_BINARY = ["fadd", "fsub", "fmul", "fdiv", "frem", "minimum", "maximum"];

const onIntegers = (type: Type, sweep: Sweep): Operation[] => [
  ...INTEGER_BINARY.map((name) => apply(name, type, 2, sweep)),
  ...OVERFLOWS.map((name) => overflows(name, type, sweep)),
];

const onFloats = (type: Type): Operation[] => [
  ...FLOAT_UNARY.map((name) => apply(name, type, 1, everyValue)),
  ...FLOAT_BINARY.map((name) => apply(name, type, 2, everyValueWithEdge)),
  ...[F32, F64].flatMap((wide) => [
    cast("fpext", type, wide, everyValue),
    cast("fptrunc", wide, type, everyTie(wide, type)),
  ]),
  ...["fptosi", "fptoui"].flatMap((op) => [I8, I16, I32, I64].map((to) => cast(op, type, to, everyValue))),
  ...["sitofp", "uitofp"].flatMap((op) => [
    cast(op, I16, type, everyValue),
    ...[I32, I64].map((from) => cast(op, from, type, everyPairOfEdges(from.bits))),
  ]),
];

const OPERATIONS: Operation[] = [
  ...onIntegers(I8, everyPairOfBytes),
  ...onIntegers(I16, everyValueWithEdge),
  ...[I32, I64].flatMap((type) => onIntegers(type, everyPairOfEdges(type.bits))),
  ...[I8, I16].flatMap((type) => INTEGER_UNARY.map((name) => apply(name, type, 1, everyValue))),
  ...[16, 23, 24, 25].flatMap((bits) =>
    DIVISIONS.map((name) => apply(name, intType(bits), 2, divisionBoundaries(bits, name[0] === "s"))),
  ),
  ...[F16, BF16].flatMap(onFloats),
];

export const OPERATION_COUNT = OPERATIONS.length;

/** The IR leaves a NaN's bits open, so the kernel stores this in its place. */
const FOR_NAN = -3;

function kernelOf({ operands, result, code }: Operation): string {
  const r = typeName(result);
  const loads = operands.map(
    (type, slot) => `%at${slot} = getelementptr [2 x i64], ptr addrspace(1) %in, i32 %row, i32 ${slot}
    %${"ab"[slot]} = load ${typeName(type)}, ptr addrspace(1) %at${slot}, align 8`,
  );
  const bits = result.isFloat
    ? `%isNumber = fcmp ord ${r} %r, %r
    %number = select i1 %isNumber, ${r} %r, ${r} ${FOR_NAN}.0
    %bits = bitcast ${r} %number to i${result.bits}`
    : `%bits = or ${r} %r, 0`;
  return `define amdgpu_kernel void @main(ptr addrspace(1) %in, ptr addrspace(1) %out) {
    %group = call i32 @llvm.amdgcn.workgroup.id.x()
    %lane = call i32 @llvm.amdgcn.workitem.id.x()
    %start = shl i32 %group, 6
    %row = add i32 %start, %lane
    ${loads.join("\n    ")}
    ${code}
    ${bits}
    %word = ${result.bits < 64 ? "zext" : "bitcast"} i${result.bits} %bits to i64
    %place = getelementptr i64, ptr addrspace(1) %out, i32 %row
    store i64 %word, ptr addrspace(1) %place
    ret void
  }`;
}

function meaningOf({ operands, result, code }: Operation): (row: bigint[]) => bigint | null {
  const params = operands.map((type, slot) => `${typeName(type)} %${"ab"[slot]}`);
  const module = readModule(`define ${typeName(result)} @f(${params}) {\n${code}\nret ${typeName(result)} %r\n}`);
  const body = module.readBody(module.globals[0]);
  return (row) => {
    const bits = evaluateStraightLine(body, row) as bigint | null;
    return bits !== null && result.isFloat && isNaNBits(result, bits) ? fromNumber(result, FOR_NAN) : bits;
  };
}

const wordsOf = (bits: bigint): number[] => [Number(bits & 0xffffffffn), Number(bits >> 32n)];

/** With a `stride` over 1, only a sample of the rows. */
export function rangeAttempts(seed: number, chips: readonly string[], stride = 1): Attempt[] {
  const operation = OPERATIONS[seed % OPERATION_COUNT];
  const pass = Math.floor(seed / OPERATION_COUNT);
  if (operation.sweep(0, pass) === null) return [];
  const meaning = meaningOf(operation);
  const data: number[] = [];
  const expect: (number | null)[] = [];
  const count = 64 * Math.floor(ROWS / stride / 64);
  for (let row = 0; row < count; row++) {
    const swept = operation.sweep(row * stride, pass)!;
    const operands = operation.operands.map((type, slot) => wrap(type, swept[slot]));
    const result = meaning(operands);
    data.push(...wordsOf(operands[0]), ...wordsOf(operands[1] ?? 0n));
    expect.push(...(result === null ? [null, null] : wordsOf(result)));
  }
  const args = [
    { buffer: "u32", data },
    { buffer: "u32", count: expect.length, expect },
  ];
  const launch = { name: operation.code, kernel: "main", grid: [count], workgroup: [64], args } as Launch;
  const subject: Attempt["subject"] = { source: kernelOf(operation), launch, oracle: "launch" };
  const cpus = chips.length > FAMILIES.length ? FAMILIES : chips;
  return cpus.map((cpu) => ({ subject, settings: { cpu, optimize: 2 } }));
}
