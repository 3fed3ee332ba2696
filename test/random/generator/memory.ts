import { typeName } from "../../../src/ir/type-name.ts";
import { AddressSpace, I1, I8, I32, I64, intType, pointerType, type Type, TypeKind } from "../../../src/ir/types.ts";
import { type Builder, type Context, INPUT_WORDS, Operand, SLOT_ALIGN, SLOT_BYTES, type Statement } from "./builder.ts";

const INTEGER_ATOMICS = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"];
const WRAPPING_ATOMICS = ["uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"];
/** Of the shared counters. Their order does not change the final value. */
const COUNTER_OPS = ["add", "sub", "xor", "and", "or", "max", "min", "umax", "umin"];
/** A counter takes two words. Each operation has a plain one, and one of each width whose old values are read. */
export const COUNTER_WORDS = 2 * 3 * COUNTER_OPS.length;
const SCOPES = ["", 'syncscope("agent") ', 'syncscope("workgroup") ', 'syncscope("wavefront") '];
const ORDERINGS = ["monotonic", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

export const TABLE = new Operand(pointerType(AddressSpace.Constant), "@table", true);

export const isPointer = (type: Type): boolean => type.kind === TypeKind.Pointer;

export const somePointer = (b: Builder): Operand => b.find(isPointer)!;

export function advance(b: Builder, pointer: Operand, stride: number, index: Operand): Operand {
  const flags = b.random.pick(["", "inbounds ", "inbounds nuw "]);
  return b.emit(
    pointer.type,
    `getelementptr ${flags}${stride === 1 ? "i8" : `[${stride} x i8]`}, ${pointer}, ${index}`,
  );
}

/** Somewhere in the `room` bytes at `base` that leaves space for `size`, by a variable and a constant offset. */
function within(b: Builder, base: Operand, room: number, size: number, align: number): Operand {
  const { random } = b;
  let steps = Math.floor((room - size) / align);
  let pointer = base;
  if (steps > 0 && random.chance(0.5)) {
    const mask = 2 ** random.between(1, Math.floor(Math.log2(steps + 1))) - 1;
    let index = b.binary("and", b.pick(I32), mask);
    steps -= mask;
    if (random.chance(0.25)) {
      // Steps outside the object and back, so that offsets are negative or too large for an immediate.
      const detour = random.pick([1, -1]) * random.pick([1, 64, 1024, 1 << 14]);
      index = b.binary("add", index, detour);
      const outside = b.emit(base.type, `getelementptr [${align} x i8], ${base}, ${index}`);
      pointer = b.emit(base.type, `getelementptr i8, ${outside}, i32 ${-detour * align}`);
    } else pointer = advance(b, base, align, random.chance(0.3) ? b.resize(index, I64) : index);
  }
  return random.chance(0.8) ? advance(b, pointer, 1, b.constant(I32, random.between(0, steps) * align)) : pointer;
}

/** Whole bytes only: memory gives no meaning to the spare bits of other widths. */
const storableType = ({ random, context }: Builder): Type =>
  random.pick(context.palette.all.filter(({ element }) => element.bits % 8 === 0));

function someAlignment(b: Builder, type: Type): number {
  if (b.context.features.has("unaligned") && b.random.chance(0.4)) return b.random.pick([1, 2, 4, 8, 16]);
  return Math.min(b.random.pick([type, type.element]).align, SLOT_ALIGN);
}

const volatility = (b: Builder): string => (b.random.chance(0.05) ? "volatile " : "");

function loadFrom(b: Builder, base: Operand, room: number, type = storableType(b)): Operand {
  const align = someAlignment(b, type);
  const pointer = within(b, base, room, type.storeSize, align);
  return b.emit(type, `load ${volatility(b)}${typeName(type)}, ${pointer}, align ${align}`);
}

export const loadInput = (b: Builder, type?: Type): Operand =>
  loadFrom(b, b.random.chance(0.7) ? b.input : TABLE, INPUT_WORDS * 4, type);

function store(b: Builder): undefined {
  const type = storableType(b);
  const isUpperPart = type.kind === TypeKind.Int && type.bits < 32 && b.random.chance(0.3);
  const value = isUpperPart ? b.resize(b.binary("lshr", b.pick(I32), 16), type) : b.withoutNaN(b.pickOrConstant(type));
  const align = someAlignment(b, type);
  const pointer = within(b, somePointer(b), SLOT_BYTES, type.storeSize, align);
  b.lines.push(`store ${volatility(b)}${value}, ${pointer}, align ${align}`);
}

/** Neighbouring accesses in any order, which a compiler may merge if nothing between them aliases. */
function neighbours(b: Builder): undefined {
  const type = b.random.pick([
    I32,
    I32,
    ...b.context.palette.integers.filter(({ bits }) => bits === 16 || bits === 64),
  ]);
  const base = within(b, somePointer(b), SLOT_BYTES, 4 * type.size, b.random.pick([type.size, SLOT_ALIGN]));
  const storeShare = b.random.pick([0, 0.5, 1]);
  const first = b.random.below(4);
  for (let step = b.random.between(2, 5); step > 0; step--) {
    const pointer = advance(b, base, type.size, b.constant(I32, (first + 8 - step) % 4));
    if (b.random.chance(storeShare)) b.lines.push(`store ${b.pickOrConstant(type)}, ${pointer}, align ${type.size}`);
    else b.keep(b.emit(type, `load ${typeName(type)}, ${pointer}, align ${type.size}`));
    if (b.random.chance(0.2)) store(b);
  }
}

/** Stores a whole struct, and reads a field back by its address or with the whole. */
function throughMemory(b: Builder): Operand | undefined {
  const [first, second] = [storableType(b), storableType(b)];
  // Packed, so that no padding leaves poison in the slot.
  if (first.size + second.size > SLOT_BYTES || [first, second].some(({ size, storeSize }) => size !== storeSize))
    return;
  const struct = `<{ ${typeName(first)}, ${typeName(second)} }>`;
  const pointer = within(b, somePointer(b), SLOT_BYTES, first.size + second.size, 4);
  const half = b.define(`insertvalue ${struct} zeroinitializer, ${b.withoutNaN(b.pick(second))}, 1`);
  b.lines.push(`store ${struct} ${half}, ${pointer}, align 4`);
  if (b.random.chance(0.5))
    return b.emit(second, `extractvalue ${struct} ${b.define(`load ${struct}, ${pointer}, align 4`)}, 1`);
  const field = b.emit(pointer.type, `getelementptr inbounds ${struct}, ${pointer}, i32 0, i32 1`);
  return b.emit(second, `load ${typeName(second)}, ${field}, align 1`);
}

function transfer(b: Builder): undefined {
  const most = b.random.between(1, SLOT_BYTES - 8);
  const length = b.random.chance(0.7) ? b.constant(I32, most) : b.binary("and", b.pick(I32), most);
  const place = (base: Operand): Operand => within(b, base, SLOT_BYTES, most, b.random.pick([1, 4]));
  const name = b.random.pick(["memcpy", "memmove", "memset"]);
  const target = place(somePointer(b));
  const source = name === "memset" ? b.pickOrConstant(I8) : place(name === "memcpy" ? b.input : somePointer(b));
  const overloads = [target.type, source.type, I32].filter((type) => type !== I8);
  b.lines.push(b.intrinsicCall("void", name, overloads, [target, source, length, b.constant(I1, 0)]));
}

function derivePointer(b: Builder): Operand {
  const pointer = somePointer(b);
  const isPlain = pointer.type.space !== AddressSpace.BufferFat;
  if (isPlain && b.context.features.has("flat") && b.random.chance(0.6)) {
    const flat = b.cast("addrspacecast", pointer, pointerType(AddressSpace.Flat));
    return b.random.chance(0.2) ? b.cast("addrspacecast", flat, pointer.type) : flat;
  }
  if (isPlain && b.random.chance(0.2))
    return b.cast("inttoptr", b.cast("ptrtoint", pointer, intType(pointer.type.bits)), pointer.type);
  return b.select(b.pick(I1), pointer, b.find((type) => type === pointer.type)!);
}

function atomicPlace(b: Builder, type: Type): Operand {
  return within(b, somePointer(b), SLOT_BYTES, type.size, type.size);
}

function atomic(b: Builder): Operand | undefined {
  const { random } = b;
  const type = random.pick(b.context.palette.integers.filter(({ bits }) => [8, 16, 32, 64].includes(bits)));
  const pointer = atomicPlace(b, type);
  const how = (orderings: string[]): string => `${random.pick(SCOPES)}${random.pick(orderings)}`;
  const align = `align ${type.size}`;
  const kind = random.pick(["rmw", "rmw", "rmw", "cmpxchg", "load", "store", "fence"]);
  if (kind === "rmw") {
    const op = random.pick(random.chance(0.8) ? INTEGER_ATOMICS : WRAPPING_ATOMICS);
    const old = b.emit(type, `atomicrmw ${op} ${pointer}, ${b.pickOrConstant(type)} ${how(ORDERINGS)}, ${align}`);
    return random.chance(0.7) ? old : undefined;
  }
  if (kind === "cmpxchg") {
    const expected = b.select(b.pick(I1), b.emit(type, `load ${typeName(type)}, ${pointer}, ${align}`), b.pick(type));
    const pair = b.define(`cmpxchg ${pointer}, ${expected}, ${b.pick(type)} ${how(ORDERINGS)} monotonic, ${align}`);
    b.keep(b.emit(I1, `extractvalue { ${typeName(type)}, i1 } ${pair}, 1`));
    return b.emit(type, `extractvalue { ${typeName(type)}, i1 } ${pair}, 0`);
  }
  if (kind === "load") {
    return b.emit(
      type,
      `load atomic ${typeName(type)}, ${pointer} ${how(["monotonic", "acquire", "seq_cst"])}, ${align}`,
    );
  }
  if (kind === "fence") b.lines.push(`fence ${how(ORDERINGS.slice(2))}`);
  else b.lines.push(`store atomic ${b.pick(type)}, ${pointer} ${how(["monotonic", "release", "seq_cst"])}, ${align}`);
}

/** On small whole numbers, where neither NaNs nor denormal modes matter. */
function floatAtomic(b: Builder): Operand {
  const type = b.random.pick(b.context.palette.floats);
  const pointer = atomicPlace(b, type);
  const small = (): Operand => b.cast("sitofp", b.binary("ashr", b.pick(I32), 25), type);
  const op = b.random.pick(["fadd", "fadd", "fsub", "fmax", "fmin"]);
  b.lines.push(`store ${small()}, ${pointer}, align ${type.size}`);
  return b.emit(type, `atomicrmw ${op} ${pointer}, ${small()} ${b.random.pick(SCOPES)}monotonic, align ${type.size}`);
}

/** The counters follow the input in its buffer. */
function updateCounter(b: Builder, bank: number, op: string, operand: Operand): Operand {
  const counter = INPUT_WORDS / 2 + bank * COUNTER_OPS.length + COUNTER_OPS.indexOf(op);
  const pointer = advance(b, b.input, 8, b.constant(I32, counter));
  return b.emit(operand.type, `atomicrmw ${op} ${pointer}, ${operand} syncscope("agent") monotonic, align 8`);
}

function count(b: Builder): undefined {
  updateCounter(b, 0, b.random.pick(COUNTER_OPS), b.pickOrConstant(I32));
}

/** Sums `f(new) - f(old)`. In whatever order the updates come, each one's new value is the next one's old value. */
function countAndRead(b: Builder): undefined {
  const op = b.random.pick(COUNTER_OPS);
  const operand = b.pickOrConstant(b.random.pick([I32, I32, I64]));
  const old = updateCounter(b, operand.type.bits / 32, op, operand);
  const updated = /m(in|ax)/.test(op)
    ? b.intrinsic(old.type, op.padStart(4, "s"), [old, operand])
    : b.binary(op, old, operand);
  const [before, after] = [old, updated].map((value) => b.binary("mul", value, b.binary("lshr", value, 7)));
  updateCounter(b, 0, "add", b.resize(b.binary("sub", after, before), I32));
}

/** As a front end declares one. It goes in a function's entry. */
export function declareArray(b: Builder): void {
  const [element, count] = [storableType(b), b.random.pick([1, 2, 4, 8, 16])];
  const type = `[${count} x ${typeName(element)}]`;
  const pointer = b.emit(pointerType(AddressSpace.Private), `alloca ${type}, addrspace(5)`);
  const clearing = [pointer, b.constant(I8, b.random.pick([0, 0, 1])), b.constant(I32, count * element.size)];
  b.lines.push(b.intrinsicCall("void", "memset", [pointer.type, I32], [...clearing, b.constant(I1, 0)]));
  b.arrays.push({ pointer, element, count });
}

function useArray(b: Builder): Operand | undefined {
  const { pointer, element, count } = b.random.pick(b.arrays);
  const index = b.random.chance(0.4) ? b.constant(I32, b.random.below(count)) : b.binary("and", b.pick(I32), count - 1);
  const place = b.emit(pointer.type, `getelementptr inbounds ${typeName(element)}, ${pointer}, ${index}`);
  if (b.random.chance(0.5)) return b.emit(element, `load ${typeName(element)}, ${place}`);
  b.lines.push(`store ${b.withoutNaN(b.pickOrConstant(element))}, ${place}`);
}

const hasSlots = ({ features }: Context): boolean =>
  (["global", "lds", "private"] as const).some((f) => features.has(f));
const hasAtomics = (context: Context): boolean => hasSlots(context) && context.features.has("atomics");

const onSlots = (weight: number, write: Statement["write"], needs = hasSlots): Statement => ({
  weight,
  needs,
  divergent: true,
  write,
});

export const MEMORY_STATEMENTS: Statement[] = [
  { weight: 6, write: loadInput },
  { weight: 1, needs: ({ features }) => features.has("atomics"), write: count },
  { weight: 2, needs: ({ features }) => features.has("atomics"), write: countAndRead },
  { weight: 8, needs: ({ features }) => features.has("front-end"), divergent: true, write: useArray },
  onSlots(8, (b) => loadFrom(b, somePointer(b), SLOT_BYTES)),
  onSlots(8, store),
  onSlots(2, neighbours),
  onSlots(4, derivePointer),
  onSlots(1, throughMemory, (context) => hasSlots(context) && context.features.has("aggregates")),
  onSlots(1, transfer, (context) => hasSlots(context) && context.features.has("transfers")),
  onSlots(4, atomic, hasAtomics),
  onSlots(1, floatAtomic, (context) => hasAtomics(context) && context.palette.floats.length > 0),
];
