// Random expressions of the shapes that peepholes look for, so that they meet each other, shared values and both units.
// WAVEC_EXPRESSIONS=A..B tries other seeds.
import { test } from "node:test";
import { checkOperation } from "../lower/operations.ts";
import { Random } from "../random/generator/random.ts";

const CPUS = ["gfx803", "gfx900", "gfx906", "gfx942", "gfx1030", "gfx1100", "gfx1201"];
const [FIRST, LAST] = (process.env.WAVEC_EXPRESSIONS ?? "1..45").split("..").map(Number);

class Expression {
  lines = [];
  values = new Map();

  constructor(random) {
    this.random = random;
  }

  /** An instruction whose result nothing else will pick. */
  emit(text) {
    const name = `%t${this.lines.length}`;
    this.lines.push(`${name} = ${text}`);
    return name;
  }

  keep(type, name) {
    this.values.set(type, [...(this.values.get(type) ?? []), name]);
    return name;
  }

  call(name, type, ...args) {
    return this.emit(`call ${type} @llvm.${name}(${args.map((arg) => `${type} ${arg}`).join(", ")})`);
  }

  /** Mostly a new value, which then has one use. */
  of(type, depth) {
    const { random } = this;
    if (depth <= 0 || random.below(6) === 0) return random.pick(this.values.get(type));
    const operand = (own = type) => this.of(own, depth - 1 - random.below(2));
    const name = random.pick(SHAPES[type])(this, operand, type);
    return random.below(4) === 0 ? this.keep(type, name) : name;
  }
}

const binary = (ops) => (e, x, type) => e.emit(`${e.random.pick(ops)} ${type} ${x()}, ${x()}`);
const withConstant = (ops, constants) => (e, x, type) =>
  e.emit(`${e.random.pick(ops)} ${type} ${x()}, ${e.random.pick(constants)}`);
const intrinsic = (names) => (e, x, type) => e.call(e.random.pick(names), type, x(), x());
const cast = (ops, from) => (e, x, type) => e.emit(`${e.random.pick(ops)} ${from} ${x(from)} to ${type}`);
const choice = (compare) => (e, x, type) =>
  e.emit(`select i1 ${e.emit(`${compare} ${type} ${x()}, ${x()}`)}, ${type} ${x()}, ${type} ${x()}`);

function carry(e, x, type) {
  const term = x();
  const sum = e.emit(`add ${type} ${term}, ${x()}`);
  const flag = e.emit(`icmp ult ${type} ${sum}, ${term}`);
  const step = e.emit(`${e.random.pick(["zext", "sext"])} i1 ${flag} to ${type}`);
  return e.emit(`${e.random.pick(["add", "sub"])} ${type} ${e.random.pick([sum, x()])}, ${step}`);
}

function zeroTest(e, x) {
  const tested = x();
  const flag = e.emit(`icmp ${e.random.pick(["eq", "ne"])} i32 ${tested}, 0`);
  return e.emit(`select i1 ${flag}, i32 ${e.random.pick([1, x()])}, i32 ${e.random.pick([tested, x()])}`);
}

/** Two parts that share no byte. */
function byteJoin(e, x) {
  const mask = e.random.pick([0xff, 0xff00, 0xffff, 0xff00ff, 0xffffff]);
  const shifted = () => withConstant(["shl", "lshr"], [8, 16, 24])(e, x, "i32");
  const part = (bits) => e.emit(`and i32 ${e.random.below(2) ? x() : shifted()}, ${bits}`);
  return e.emit(`or i32 ${part(mask)}, ${part(~mask)}`);
}

const pair = (element) => (e, x, type) => {
  const low = e.emit(`insertelement ${type} poison, ${element} ${x(element)}, i32 0`);
  return e.emit(`insertelement ${type} ${low}, ${element} ${x(element)}, i32 1`);
};
const halfOf = (vector) => (e, x) => e.emit(`extractelement ${vector} ${x(vector)}, i32 ${e.random.below(2)}`);

const EXTREMES = intrinsic(["smin", "smin", "smax", "umin", "umax"]);
const FLOAT_SHAPES = [
  binary(["fadd", "fsub", "fmul"]),
  binary(["fadd", "fsub", "fmul"]),
  withConstant(["fmul"], ["2.0", "0.5", "-4.0", "3.0"]),
  withConstant(["fadd"], ["1.0", "-0.5", "100.0"]),
  intrinsic(["minnum", "maxnum"]),
  (e, x, type) => e.call("fma", type, x(), x(), x()),
  (e, x, type) => e.call(e.random.pick(["fabs", "floor"]), type, x()),
  (e, x, type) => e.emit(`fneg ${type} ${x()}`),
  choice("fcmp olt"),
];

const SHAPES = {
  i32: [
    binary(["add", "add", "sub", "mul"]),
    binary(["and", "or", "xor"]),
    binary(["and", "or", "xor"]),
    withConstant(["and"], [255, 65280, 65535, 16777215, -65536, 4, 1023]),
    withConstant(["shl", "lshr", "ashr"], [3, 8, 8, 16, 16, 24]),
    withConstant(["xor", "add"], [-1, 1000]),
    ...[EXTREMES, carry, zeroTest, byteJoin],
    cast(["zext", "sext"], "i16"),
    cast(["trunc"], "i64"),
    cast(["bitcast"], "<2 x i16>"),
  ],
  i64: [binary(["add", "sub", "xor"]), cast(["zext", "sext"], "i32"), withConstant(["shl", "lshr"], [5, 32]), carry],
  i16: [binary(["add", "mul", "xor"]), EXTREMES, cast(["trunc"], "i32"), halfOf("<2 x i16>"), choice("icmp slt")],
  "<2 x i16>": [binary(["add", "mul"]), EXTREMES, cast(["bitcast"], "i32"), pair("i16"), pair("i16")],
  float: [...FLOAT_SHAPES, cast(["fpext"], "half"), cast(["fpext"], "half")],
  half: [...FLOAT_SHAPES, cast(["fptrunc"], "float"), cast(["fptrunc"], "float"), halfOf("<2 x half>")],
  "<2 x half>": [binary(["fadd", "fsub", "fmul"]), pair("half"), pair("half")],
};

const SCALAR = "add i32 0, 305419896";

function integers(e) {
  for (const name of ["%a", "%b", e.emit(SCALAR)]) {
    e.keep("i32", name);
    e.keep("i16", e.emit(`trunc i32 ${name} to i16`));
    e.keep("<2 x i16>", e.emit(`bitcast i32 ${name} to <2 x i16>`));
  }
  e.keep("i64", "%c");
  return { operands: ["i32", "i32", "i64"], result: "i32" };
}

function floats(e) {
  e.keep("float", "%a");
  for (const name of ["%b", "%c"]) {
    e.keep("<2 x half>", name);
    for (const index of [0, 1]) e.keep("half", e.emit(`extractelement <2 x half> ${name}, i32 ${index}`));
  }
  return { operands: ["float", "<2 x half>", "<2 x half>"], result: e.random.pick(["float", "<2 x half>"]) };
}

test("random expressions agree with the interpreter", () => {
  for (let seed = FIRST; seed <= LAST; seed++) {
    const e = new Expression(new Random(seed));
    const { operands, result } = e.random.pick([integers, floats])(e);
    const last = e.of(result, 7);
    const expected = [...e.lines, `%r = bitcast ${result} ${last} to ${result}`].join("\n");
    const code = expected.replace(SCALAR, 'call i32 asm "s_mov_b32 $0, 0x12345678", "=s"()');
    const groupSize = e.random.pick([64, 64, 64, 1]);
    checkOperation(operands, result, code, { cpus: [e.random.pick(CPUS), e.random.pick(CPUS)], groupSize, expected });
  }
});
