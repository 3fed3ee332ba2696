// Addresses whose indices are sums and products near the limits of their types, with every flag that happens to hold.
import { AddressSpace, I8, I16, I32, I64, type Type } from "../../../src/ir/types.ts";
import { type Builder, INPUT_WORDS, type Operand, SLOT_BYTES, type Statement } from "./builder.ts";
import { isPointer, TABLE } from "./memory.ts";
import { times } from "./random.ts";

/** An integer that depends on two bits, and its signed value for each of their four settings. */
interface Term {
  operand: Operand;
  values: bigint[];
}

const SMALL = [1, 1, 2, 3, 4, 4, 5, 8, 16, -1, -1, -2, -4];
const LARGE = [255, 256, 1023, 4095, 4096, 65535, 65536, 2 ** 23, 2 ** 24, 2 ** 30, 2 ** 31 - 2, 2 ** 31, 2 ** 32 - 2];
const EXACT: Record<string, (a: bigint, b: bigint) => bigint> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  shl: (a, b) => a << b,
  or: (a, b) => a | b,
};

class Indexer {
  private readonly b: Builder;
  private readonly bits: Operand[];

  /** Often one bit is uniform and the other is not. */
  constructor(b: Builder) {
    const { uniform } = b;
    this.b = b;
    this.bits = times(2, (index) => {
      b.uniform = uniform || (index === 0 && b.random.chance(0.6));
      return b.binary("and", b.pick(I32), 1);
    });
    b.uniform = uniform;
  }

  constant(type: Type, value: bigint | number): Term {
    const operand = this.b.constant(type, value);
    return { operand, values: times(4, () => operand.number!) };
  }

  private someConstant(type: Type): Term {
    const { random } = this.b;
    return this.constant(type, random.chance(0.75) ? random.pick(SMALL) : random.pick(LARGE) * random.pick([1, 1, -1]));
  }

  apply(op: string, x: Term, y: Term): Term {
    const { b } = this;
    const { bits } = x.operand.type;
    const pairs = x.values.map((value, index) => [value, y.values[index]]);
    const neverWraps = (read: typeof BigInt.asIntN): boolean =>
      pairs.map(([p, q]) => EXACT[op](read(bits, p), read(bits, q))).every((exact) => read(bits, exact) === exact);
    const holds =
      op === "or"
        ? { disjoint: pairs.every(([p, q]) => (p & q) === 0n) }
        : { nuw: neverWraps(BigInt.asUintN), nsw: neverWraps(BigInt.asIntN) };
    const flags = Object.entries(holds).flatMap(([flag, isTrue]) => (isTrue && b.random.chance(0.7) ? flag : []));
    const operand = b.binary([op, ...flags].join(" "), x.operand, y.operand);
    return { operand, values: pairs.map(([p, q]) => BigInt.asIntN(bits, EXACT[op](p, q))) };
  }

  resize(x: Term, type: Type): Term {
    const isPositive = x.values.every((value) => value >= 0n);
    const extension = this.b.random.pick(["sext", "zext", isPositive ? "zext nneg" : "sext"]);
    const read = extension === "sext" ? BigInt.asIntN : BigInt.asUintN;
    const values = x.values.map((value) => BigInt.asIntN(type.bits, read(x.operand.type.bits, value)));
    return { operand: this.b.resize(x.operand, type, extension), values };
  }

  term(type: Type, depth: number): Term {
    const { random } = this.b;
    if (depth === 0) {
      const which = random.below(2);
      return this.resize({ operand: this.bits[which], values: times(4, (n) => BigInt((n >> which) & 1)) }, type);
    }
    if (random.chance(type === I64 ? 0.4 : 0.08))
      return this.resize(this.term(random.pick([I32, I32, I32, I32, I64, I16]), depth - 1), type);
    const op = random.pick(["add", "add", "add", "or", "sub", "mul", "shl", "shl"]);
    const x = this.term(type, depth - 1);
    if (op === "shl") return this.apply(op, x, this.constant(type, random.pick([1, 1, 2, 2, 3, type.bits - 1])));
    return this.apply(op, x, random.chance(0.65) ? this.someConstant(type) : this.term(type, random.below(depth)));
  }

  /** As an unrolled loop has them: `base + (counter + k) * stride` for a few `k` in a row. */
  strided(): Term[] {
    const { random } = this.b;
    const [base, stride] = times(2, () => this.term(I32, random.below(3)));
    const counter = this.apply("shl", this.term(I32, random.below(2)), this.constant(I32, random.below(3)));
    const [op, first] = [random.pick(["add", "or"]), random.below(3)];
    return times(random.between(2, 4), (k) => {
      const step = this.constant(I32, first + k);
      const sum = this.apply("add", base, this.apply("mul", this.apply(op, counter, step), stride));
      return this.resize(sum, random.pick([I32, I64, I64]));
    });
  }

  /** `base` plus each index times its stride. Where that is misaligned or leaves `room`, the base moves first. */
  address(base: Operand, room: number, align: number, steps: [index: Term, stride: number][]): Operand {
    const { b } = this;
    const offsets = times(4, (n) => steps.reduce((sum, [{ values }, stride]) => sum + values[n] * BigInt(stride), 0n));
    const [least] = offsets.toSorted((p, q) => Number(p - q));
    const rises = steps.every(([{ values }]) => values.every((value) => value >= 0n));
    const fitFrom = (start: bigint): boolean =>
      offsets.every((offset) => offset >= start && offset - start < room && (offset - start) % BigInt(align) === 0n);
    const isInside = fitFrom(0n);
    let pointer = base;
    if (!isInside) {
      const [none, first, second, both] = offsets.map((offset) => b.constant(I64, -offset));
      const [low, high] = this.bits.map((bit) => b.compare("ne", bit, 0));
      const back = fitFrom(least)
        ? b.constant(I64, -least)
        : b.select(high, b.select(low, both, second), b.select(low, first, none));
      pointer = b.emit(base.type, `getelementptr i8, ${base}, ${back}`);
    }
    const flags = isInside && rises ? b.random.pick(["", "nuw ", "inbounds ", "inbounds nuw "]) : "";
    const [[outer, rowSize], [inner, size] = []] = steps;
    if (steps.length === 2 && rowSize % size! === 0 && b.random.chance(0.5)) {
      const row = `[${rowSize / size!} x [${size} x i8]]`;
      return b.emit(base.type, `getelementptr ${flags}${row}, ${pointer}, ${outer.operand}, ${inner!.operand}`);
    }
    for (const [{ operand }, stride] of steps)
      pointer = b.emit(base.type, `getelementptr ${flags}[${stride} x i8], ${pointer}, ${operand}`);
    return pointer;
  }
}

function accessByIndices(b: Builder, mayStore: boolean): undefined {
  const { random } = b;
  // The interpreter gives a fat pointer more than 32 bits of offset.
  const slot = mayStore ? b.find((type) => isPointer(type) && type.space !== AddressSpace.BufferFat) : undefined;
  const [base, room] = slot ? [slot, SLOT_BYTES] : [random.pick([b.input, TABLE]), 4 * INPUT_WORDS];
  const type = random.pick([I32, I32, I32, I64, I16, I8]);
  const indexer = new Indexer(b);
  const someIndex = (): Term => indexer.term(random.pick([I32, I64, I64]), random.between(1, 4));
  const someStride = (): number => (random.chance(0.15) ? 1 : type.size * random.pick([1, 1, 1, 2, 3, 4]));
  const shared = times(random.pick([0, 0, 1, 1, 2]), (): [Term, number] => [someIndex(), someStride()]);
  for (const index of random.chance(0.25) ? indexer.strided() : times(random.between(1, 2), someIndex)) {
    const place = `${indexer.address(base, room, type.size, [...shared, [index, someStride()]])}, align ${type.size}`;
    if (slot && random.chance(0.4)) b.lines.push(`store ${b.pick(type)}, ${place}`);
    else b.keep(b.emit(type, `load i${type.bits}, ${place}`));
  }
}

export const INDEX_STATEMENTS: Statement[] = [
  { weight: 4, needs: ({ features }) => features.has("indices"), write: (b) => accessByIndices(b, false) },
  {
    weight: 6,
    needs: ({ features }) => features.has("indices"),
    divergent: true,
    write: (b) => accessByIndices(b, true),
  },
];
