// Inline assembly. Each template ends in a comment that tells the interpreter what it gives.
import { typeName } from "../../../src/ir/type-name.ts";
import { I32 } from "../../../src/ir/types.ts";
import { Feature as ChipFeature } from "../../../src/isa/features.ts";
import type { Builder, Operand, Statement } from "./builder.ts";
import { groupId } from "./ids.ts";

/** Registers that a template may overwrite, and an instruction that does. */
const CLOBBERS = [
  ["v7", "v_mov_b32 v7, 7"],
  ["v8", "v_mov_b32 v8, 8"],
  ["v40", "v_mov_b32 v40, 40"],
  ["a3", "v_accvgpr_write_b32 a3, 3"],
  ["m0", "s_mov_b32 m0, 0"],
  ["s10", "s_mov_b32 s10, 10"],
  ["s13", "s_mov_b32 s13, 13"],
  ["vcc", "s_mov_b32 vcc_lo, 5"],
  ["scc", "s_cmp_eq_u32 0, 1"],
  ["memory", ""],
];

/** In the graphics convention, wavec keeps clear of the low SGPRs. */
function mayName({ context: { features, target } }: Builder, register: string): boolean {
  if (/^s\d/.test(register)) return !features.has("graphics-calls");
  return !register.startsWith("a") || target?.has(ChipFeature.Agprs) === true;
}

function call(b: Builder, result: string, lines: string[], constraints: string[], operands: Operand[]): string {
  const { random } = b;
  const clobbers = CLOBBERS.filter(([name]) => random.chance(0.15) && mayName(b, name));
  const text = [...clobbers.map(([, line]) => line).filter(Boolean), ...lines].join("\\0A");
  const all = [...constraints, ...clobbers.map(([name]) => `~{${name}}`)];
  return `call ${result} asm ${random.pick(["", "sideeffect "])}"${text}", "${all}"(${operands.join(", ")})`;
}

const someVgpr = ({ random }: Builder, first: number): string => random.pick(["v", "v", `{v${first}}`]);

function identity(b: Builder): Operand {
  const { random } = b;
  const type = random.pick(
    b.context.palette.all.filter(({ bits, element }) => (bits === 32 || bits === 64) && element.bits >= 32),
  );
  const first = random.below(3) * 2;
  const fixed = type.bits === 32 ? `{v${first}}` : `{v[${first}:${first + 1}]}`;
  const constraints = [`=${random.pick(["v", "v", fixed, "a"].filter((each) => mayName(b, each)))}`, "0"];
  return b.emit(type, call(b, typeName(type), ["; identity"], constraints, [b.pick(type)]));
}

/** With an early clobber, the result is written before the second operand is read. */
function vectorXor(b: Builder): Operand {
  const [x, y] = [b.pickOrConstant(I32), b.pickOrConstant(I32)];
  const isEarly = b.random.chance(0.5);
  const lines = isEarly ? ["v_mov_b32 $0, $1", "v_xor_b32 $0, $2, $0 ; xor"] : ["v_xor_b32 $0, $1, $2 ; xor"];
  const result = isEarly ? `=&${someVgpr(b, 3)}` : `=${someVgpr(b, b.random.below(3))}`;
  return b.emit(I32, call(b, "i32", lines, [result, someVgpr(b, 0), someVgpr(b, 1)], [x, y]));
}

function scalarXor(b: Builder): Operand {
  const { random } = b;
  const operands = [b.binary("add", groupId(b), random.below(100)), b.randomConstant(I32)];
  const someSgpr = (number: number): string => (mayName(b, `s${number}`) && random.chance(0.4) ? `{s${number}}` : "s");
  const constraints = [`=${random.pick(["", "&"])}${someSgpr(11)}`, someSgpr(12), random.pick(["s", "i"])];
  return b.emit(I32, call(b, "i32", ["s_xor_b32 $0, $1, $2 ; xor"], [...constraints, "~{scc}"], operands));
}

function swap(b: Builder): Operand {
  const lines = ["v_xor_b32 $0, $0, $1", "v_xor_b32 $1, $0, $1", "v_xor_b32 $0, $0, $1 ; swap"];
  const constraints = [`=${someVgpr(b, 2)}`, `=${someVgpr(b, 1)}`, "0", "1"];
  const pair = b.define(call(b, "{ i32, i32 }", lines, constraints, [b.pickOrConstant(I32), b.pick(I32)]));
  b.keep(b.emit(I32, `extractvalue { i32, i32 } ${pair}, 0`));
  return b.emit(I32, `extractvalue { i32, i32 } ${pair}, 1`);
}

export const ASSEMBLY_STATEMENTS: Statement[] = [identity, vectorXor, scalarXor, swap].map((write) => ({
  weight: 1,
  needs: ({ features }) => features.has("asm"),
  divergent: true,
  write,
}));
