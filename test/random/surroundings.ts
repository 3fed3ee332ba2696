// One AMD intrinsic, between operands and users that peepholes like. The interpreter knows few of these, so the judge
// is the same code at -O0 with every operand and result hidden behind inline assembly.
import { type Launch, run } from "../../src/emulator/index.ts";
import { WavecError } from "../../src/error.ts";
import { allIntrinsics, Effect, type Intrinsic } from "../../src/ir/intrinsics.ts";
import { spellSignature } from "../ir/signatures.ts";
import { Random, times } from "./generator/random.ts";
import { type Attempt, settingsFor } from "./trial.ts";
import { wavec } from "./wavec.ts";

const LANES = 64;
const INPUT_DWORDS = 16;
const OUTPUT_DWORDS = 40;
const MOST_DRAWS = 20;
/** What the judge stores for a NaN, whose bits are open. */
const OPEN = 0x7fabcdef;

/** These have pointers, need a shader or whole-wave code, or leave part of their result open. */
const UNSUITED =
  /addrspacecast|rsrc|buffer|\.is\.|reloc|image|interp|param|wqm|wwm|inactive|waterfall|mov\.dpp$|s?mfma|s?wmma/;
const ROWS = allIntrinsics().filter(
  ({ name, effects, signature }) =>
    name.startsWith("amdgcn.") && effects === Effect.None && !signature.endsWith("<-") && !UNSUITED.test(name),
);
const INTEGER_ROWS = ROWS.filter(({ signature }) => /^(i|any)/.test(signature));

const OVERLOADS = {
  any: ["i32", "i32", "float", "i64", "i16", "half", "<2 x half>"],
  int: ["i32", "i32", "i64", "i16"],
  fp: ["float", "float", "half", "half", "double"],
};
/** Any other predicate gives poison. */
const PREDICATES = { "amdgcn.fcmp": times(16, (n) => n), "amdgcn.icmp": times(10, (n) => 32 + n) };
const NAMED_BITS = { half: 16, bfloat: 16, float: 32, double: 64 };
const CONSTANTS = [0, 0, 1, 2, 3, 64, -1, -16, 0x3c00, 0x3c003c00, 0x3f80, 0x3f800000, 0x40000000, 0xffff, 0x12345678];

/** What may be done to a dword `$` on its way in or out. */
const INTEGER_STEPS = [
  ...["lshr i32 $, 16", "lshr i32 $, 16", "ashr i32 $, 16", "lshr i32 $, 24", "lshr i32 $, 8", "shl i32 $, 16"],
  ...["and i32 $, 255", "and i32 $, 65535", "and i32 $, 16777215", "xor i32 $, -1", "add i32 $, %lane"],
  ...["or i32 $, %lane", "mul i32 $, $", "call i32 @llvm.umin(i32 $, i32 1000)"],
  "call i32 @llvm.amdgcn.update.dpp(i32 0, i32 $, i32 177, i32 15, i32 15, i1 true)",
];
const FLOAT_STEPS = ["fneg T $", "fneg T $", "call T @llvm.fabs(T $)", "fadd T $, $"];
const CLAMP_STEPS = ["call nnan T @llvm.maxnum(T $, T 0.0)", "call nnan T @llvm.minnum(T $, T 1.0)"];

function bitsOf(type: string): number {
  const [, count = 1, element = type] = /^<(\d+) x (.*)>$/.exec(type) ?? [];
  return Number(count) * (NAMED_BITS[element] ?? Number(element.slice(1)));
}

class Writer {
  readonly lines: string[] = [];
  private readonly random: Random;
  private readonly hides: boolean;
  private stored = 0;

  constructor(random: Random, hides: boolean) {
    this.random = random;
    this.hides = hides;
  }

  private define(instruction: string): string {
    return `%v${this.lines.push(`%v${this.lines.length + 1} = ${instruction}`)}`;
  }

  private apply(step: string, value: string, type = "i32"): string {
    return this.define(step.replaceAll("$", value).replaceAll("T", type));
  }

  private join(dwords: string[], type: string): string {
    const bits = bitsOf(type);
    if (bits < 32)
      return this.define(`bitcast i${bits} ${this.define(`trunc i32 ${dwords[0]} to i${bits}`)} to ${type}`);
    const tuple = `<${dwords.length} x i32>`;
    const insert = (whole: string, dword: string, at: number): string =>
      this.define(`insertelement ${tuple} ${whole}, i32 ${dword}, i32 ${at}`);
    return this.define(`bitcast ${tuple} ${dwords.reduce(insert, "poison")} to ${type}`);
  }

  private split(value: string, type: string): string[] {
    const bits = bitsOf(type);
    if (bits < 32) return [this.define(`zext i${bits} ${this.define(`bitcast ${type} ${value} to i${bits}`)} to i32`)];
    const tuple = `<${bits / 32} x i32>`;
    const whole = this.define(`bitcast ${type} ${value} to ${tuple}`);
    return times(bits / 32, (at) => this.define(`extractelement ${tuple} ${whole}, i32 ${at}`));
  }

  private hidden(value: string, type: string): string {
    if (!this.hides) return value;
    const dwords = this.split(value, type).map((dword) => this.apply('call i32 asm "", "=v,0"(i32 $)', dword));
    return this.join(dwords, type);
  }

  private withSteps(dword: string): string {
    const steps = times(this.random.pick([0, 0, 1, 1, 2]), () => this.random.pick(INTEGER_STEPS));
    return steps.reduce((value, step) => this.apply(step, value), dword);
  }

  private withSign(value: string, type: string): string {
    const steps = times(/half|float|double/.test(type) ? this.random.below(3) : 0, () => this.random.pick(FLOAT_STEPS));
    return steps.reduce((signed, step) => this.apply(step, signed, type), value);
  }

  private clamped(value: string, type: string): string {
    if (!/^(half|float)$/.test(type) || this.random.chance(0.7)) return value;
    return CLAMP_STEPS.reduce((bounded, step) => this.apply(step, bounded, type), value);
  }

  private operand(type: string): string {
    const { random } = this;
    const source = random.chance(0.08) ? "call" : random.pick(["%own", "%own", "%own", "%input", "constant"]);
    const dword = (): string => {
      if (source === "constant") return String(random.pick(CONSTANTS));
      if (source === "call") return this.nested();
      const place = this.define(`getelementptr i32, ptr addrspace(1) ${source}, i32 ${random.below(INPUT_DWORDS)}`);
      return this.withSteps(this.define(`load i32, ptr addrspace(1) ${place}`));
    };
    return this.hidden(this.withSign(this.join(times(Math.ceil(bitsOf(type) / 32), dword), type), type), type);
  }

  /** The first dword of another call's result, which is no result of float arithmetic. */
  private nested(): string {
    const [[value, type]] = this.call(INTEGER_ROWS);
    return this.split(this.hidden(value, type), type)[0];
  }

  private store(value: string, type: string): void {
    const isOpen = this.hides && type in NAMED_BITS && this.apply("fcmp uno T $, $", value, type);
    for (const dword of this.split(this.withSign(this.clamped(this.hidden(value, type), type), type), type)) {
      // A 16-bit result may be written straight into the upper half of another value.
      const joins = bitsOf(type) === 16 && this.random.chance(0.4);
      const low = joins ? this.apply("and i32 $, 65535", this.operand("i32")) : "";
      const final = joins ? this.define(`or i32 ${low}, ${this.apply("shl i32 $, 16", dword)}`) : this.withSteps(dword);
      const place = this.define(`getelementptr i32, ptr addrspace(1) %results, i32 ${this.stored++}`);
      const marked = isOpen && this.define(`select i1 ${isOpen}, i32 ${OPEN}, i32 ${final}`);
      this.lines.push(`store i32 ${marked || final}, ptr addrspace(1) ${place}`);
    }
  }

  /** Gives each result, with its type. */
  private call(rows: Intrinsic[]): string[][] {
    const { random } = this;
    const { name, signature } = random.pick(rows);
    const { result, params } = spellSignature(signature, (word) => random.pick(OVERLOADS[word]));
    const immediate = (type: string): number =>
      name in PREDICATES ? random.pick(PREDICATES[name]) : random.below(type === "i1" ? 2 : random.pick([4, 4, 48]));
    const operands = params.map(({ type, isFree }) => `${type} ${isFree ? this.operand(type) : immediate(type)}`);
    const value = this.define(`call ${result} @llvm.${name}(${operands.join(", ")})`);
    if (!result.startsWith("{")) return [[value, result]];
    const members = result.slice(2, -2).split(",");
    return members.map((type, at) => [this.define(`extractvalue ${result} ${value}, ${at}`), type]);
  }

  write(): void {
    for (const [value, type] of this.call(ROWS)) this.store(value, type);
  }
}

function program(seed: number, hides: boolean): string {
  const writer = new Writer(new Random(seed), hides);
  writer.write();
  return `define amdgpu_kernel void @main(ptr addrspace(1) noalias %output, ptr addrspace(1) noalias %input) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [${INPUT_DWORDS} x i32], ptr addrspace(1) %input, i32 %lane
  %results = getelementptr [${OUTPUT_DWORDS} x i32], ptr addrspace(1) %output, i32 %lane
  ${writer.lines.join("\n  ")}
  ret void
}
`;
}

/** Draws until the chip and the emulator have the intrinsic. */
export function surroundedAttempts(seed: number, chips: readonly string[]): Attempt[] {
  const random = new Random(seed);
  const settings = { ...settingsFor(seed, chips), optimize: 2, maxVgprs: undefined };
  const output = { buffer: "u32", count: LANES * OUTPUT_DWORDS };
  const input = { buffer: "u32", data: times(LANES * INPUT_DWORDS, () => random.word()) };
  const launchWith = (first: object): Launch =>
    ({ kernel: "main", grid: [LANES], workgroup: [LANES], args: [first, input] }) as Launch;
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const choice = random.word();
    try {
      const { buffers } = run(wavec(program(choice, true), { ...settings, optimize: 0 }), launchWith(output));
      const expect = Array.from(new Uint32Array(buffers[0]!.buffer), (word) => (word === OPEN ? null : word));
      const launch = launchWith({ ...output, expect });
      return [{ subject: { source: program(choice, false), launch, oracle: "launch" }, settings }];
    } catch (error) {
      if (!(error instanceof WavecError)) throw error;
    }
  }
  return [];
}
