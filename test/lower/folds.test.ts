import { test } from "node:test";
import { Random } from "../random/generator/random.ts";
import { checkOperation } from "./operations.ts";

const SEEDS = Number(process.env.WAVEC_FOLD_SEEDS ?? 60);
const WIDTHS = [8, 16, 32, 32, 64, 64];
const PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split(" ");

/** Writes short chains of the casts, masks and shifts that lowering has identities for. */
class Chain {
  lines = [];
  values = [
    ["%a", 64],
    ["%b", 32],
    ["%c", 16],
  ];

  constructor(seed) {
    this.random = new Random(seed);
  }

  emit(bits, text) {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${text}`);
    if (bits > 1) this.values.push([name, bits]);
    return name;
  }

  /** Mostly a recent value, cast if need be. */
  value(bits) {
    const { random, values } = this;
    const [name, own] = random.pick(random.chance(0.7) ? values.slice(-2) : values);
    if (own === bits) return name;
    return this.emit(bits, `${own > bits ? "trunc" : random.pick(["zext", "sext"])} i${own} ${name} to i${bits}`);
  }

  operand(bits) {
    const { random } = this;
    if (random.chance(0.5)) return this.value(bits);
    const power = 1n << BigInt(random.pick([0, 1, 2, 8, 16, 31, 32, 33, random.below(bits)]));
    return BigInt.asIntN(bits, random.pick([power, power - 1n, -power, 3n * power, BigInt(random.between(-9, 9))]));
  }

  step() {
    const { random } = this;
    const bits = random.pick(WIDTHS);
    const type = `i${bits}`;
    const x = this.value(bits);
    const y = this.operand(bits);
    const wraps = random.pick(["", "", "", "", "", "nuw", "nsw"]);
    const amount = random.pick([1, 2, 8, 16, 24, 30, 32, 40, bits - 1]) % bits;
    const choices = [
      () => `${random.pick(["add", "add", "sub", "mul"])} ${wraps} ${type} ${x}, ${y}`,
      () => `${random.pick(["and", "and", "or", "xor"])} ${type} ${x}, ${y}`,
      () => `${random.pick([`shl ${wraps}`, "lshr", "lshr", "ashr"])} ${type} ${x}, ${amount}`,
      () => `call ${type} @llvm.${random.pick(["smin", "smax", "umin", "umax"])}(${type} ${x}, ${type} ${y})`,
      () => `${random.pick(["udiv", "sdiv", "urem", "srem"])} ${type} ${x}, ${random.pick([3, 4, 7, 10, 100, -6])}`,
      () => {
        const condition = this.emit(1, `icmp ${random.pick(PREDICATES)} ${type} ${x}, ${y}`);
        return `select i1 ${condition}, ${type} ${this.operand(bits)}, ${type} ${this.operand(bits)}`;
      },
      () => {
        const pointer = `ptr addrspace(${random.pick([1, 3])})`;
        const base = this.emit(0, `inttoptr ${type} ${y} to ${pointer}`);
        const indices = `i32 ${this.operand(32)}, i64 ${this.value(64)}`;
        const address = this.emit(0, `getelementptr [3 x i${random.pick(WIDTHS)}], ${pointer} ${base}, ${indices}`);
        return `ptrtoint ${pointer} ${address} to ${type}`;
      },
    ];
    this.emit(bits, random.pick([...choices, ...choices.slice(0, 3)])());
  }
}

/** Each chain gives one element of the result. */
const CHAINS = 8;

test("folded chains of integer and address arithmetic keep their values", () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const chain = new Chain(seed);
    const type = `<${CHAINS} x i64>`;
    let result = chain.emit(0, `insertelement ${type} poison, i64 %a, i32 0`);
    for (let i = 1; i < CHAINS; i++) {
      chain.values.length = 3;
      for (let steps = chain.random.between(2, 6); steps > 0; steps--) chain.step();
      const [last, bits] = chain.values.at(-1);
      const wide = bits === 64 ? last : chain.emit(0, `zext i${bits} ${last} to i64`);
      result = chain.emit(0, `insertelement ${type} ${result}, i64 ${wide}, i32 ${i}`);
    }
    const code = `${chain.lines.join("\n")}\n%r = bitcast ${type} ${result} to ${type}`;
    checkOperation(["i64", "i32", "i16"], type, code, { cpus: [seed % 2 ? "gfx900" : "gfx1100"] });
  }
});
