import { typeName } from "../../../src/ir/type-name.ts";
import {
  AddressSpace,
  I1,
  I8,
  I16,
  I32,
  I64,
  intType,
  pointerType,
  type Type,
  TypeKind,
} from "../../../src/ir/types.ts";
import { type Builder, type Context, INPUT_WORDS, Operand, SLOT_ALIGN, SLOT_BYTES, type Statement } from "./builder.ts";
import { flatItemId } from "./ids.ts";
import { times } from "./random.ts";
import { FLAT, LOCAL, PRIVATE } from "./types.ts";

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

/** `offset` bytes past `base`, by way of offsets at the limits of 32 bits, signed or unsigned. */
function fromAfar(b: Builder, base: Operand, offset: Operand): Operand {
  const { random } = b;
  const step = (pointer: Operand, bytes: Operand | bigint): Operand =>
    b.emit(base.type, `getelementptr i8, ${pointer}, ${bytes instanceof Operand ? bytes : b.constant(I64, bytes)}`);
  if (random.chance(0.5)) {
    const isSigned = random.chance(0.5);
    const bias = random.pick([0x7fff0000n, 0x80000000n, 0xffff0000n]);
    const biased = b.resize(b.binary(random.pick(["add", "xor"]), offset, bias), I64, isSigned ? "sext" : "zext");
    return step(step(base, -(isSigned ? BigInt.asIntN(32, bias) : bias)), biased);
  }
  const far = BigInt(random.pick([1, -1]) * (random.pick([2 ** 31, 2 ** 32, 3 * 2 ** 32]) + random.pick([0, 16, -16])));
  // The select keeps the two steps from being folded.
  return step(b.select(b.pick(I1), step(step(base, offset), far), step(base, far)), -far);
}

/** Somewhere in the `room` bytes at `base` that leaves space for `size`, by a variable and a constant offset. */
export function within(b: Builder, base: Operand, room: number, size: number, align: number): Operand {
  const { random } = b;
  let steps = Math.floor((room - size) / align);
  let pointer = base;
  if (steps > 0 && random.chance(0.5)) {
    const mask = 2 ** random.between(1, Math.floor(Math.log2(steps + 1))) - 1;
    let index = b.binary("and", b.pick(I32), mask);
    steps -= mask;
    if (random.chance(0.25)) {
      // Steps outside the object and back, so that offsets are negative or too large for an immediate.
      const detour = random.pick([1, -1]) * random.pick([1, 64, 1024, 1 << 14, 1 << 22]);
      index = b.binary("add", index, detour);
      const outside = b.emit(base.type, `getelementptr [${align} x i8], ${base}, ${index}`);
      pointer = b.emit(base.type, `getelementptr i8, ${outside}, i32 ${-detour * align}`);
    } else if (base.type.bits === 64 && random.chance(0.15)) pointer = fromAfar(b, base, b.binary("mul", index, align));
    else pointer = advance(b, base, align, random.chance(0.3) ? b.resize(index, I64) : index);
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

/** The same bytes by a flat pointer, where there can be one. */
const anotherView = (b: Builder, slot: Operand): Operand =>
  b.context.features.has("flat") && slot.type.space !== AddressSpace.BufferFat
    ? b.select(
        b.pick(I1),
        b.cast("addrspacecast", slot, FLAT),
        b.find((type) => type === FLAT) ?? b.cast("addrspacecast", slot, FLAT),
      )
    : slot;

function store(b: Builder, slot = somePointer(b)): undefined {
  const type = storableType(b);
  const isUpperPart = type.kind === TypeKind.Int && type.bits < 32 && b.random.chance(0.3);
  const value = isUpperPart ? b.resize(b.binary("lshr", b.pick(I32), 16), type) : b.withoutNaN(b.pickOrConstant(type));
  const align = someAlignment(b, type);
  const pointer = within(b, slot, SLOT_BYTES, type.storeSize, align);
  b.lines.push(`store ${volatility(b)}${value}, ${pointer}, align ${align}`);
}

/** Neighbouring accesses in any order, which a compiler may merge if nothing between them aliases. */
function neighbours(b: Builder, mayStore: boolean): undefined {
  const { random } = b;
  const type = random.pick([I32, I32, I16, ...b.context.palette.integers.filter(({ bits }) => [8, 64].includes(bits))]);
  const baseAlign = random.pick([type.size, SLOT_ALIGN]);
  const slot = mayStore ? somePointer(b) : b.input;
  const base = within(b, slot, SLOT_BYTES, 4 * type.size, baseAlign);
  const storeShare = mayStore ? random.pick([0, 0.5, 1]) : 0;
  const [first, direction] = [random.below(4), random.pick([1, 3])];
  const loaded: Operand[] = [];
  for (let step = random.between(2, 5); step > 0; step--) {
    const index = (first + direction * step) % 4;
    const offset = (index * type.size) | baseAlign;
    const place = `${advance(b, base, type.size, b.constant(I32, index))}, align ${offset & -offset}`;
    if (random.chance(storeShare)) b.lines.push(`store ${b.pickOrConstant(type)}, ${place}`);
    else loaded.push(b.emit(type, `load ${typeName(type)}, ${place}`));
    if (mayStore && random.chance(0.2)) store(b, random.chance(0.5) ? anotherView(b, slot) : somePointer(b));
  }
  if (type === I16 && loaded.length > 1 && random.chance(0.5)) {
    const [low, high] = loaded.splice(0, 2).map((half) => b.resize(half, I32));
    b.keep(b.binary("or", low, b.binary("shl", high, 16)));
  }
  for (const value of loaded)
    b.keep(type.bits < 32 && random.chance(0.5) ? b.resize(value, I32, random.pick(["zext", "sext"])) : value);
}

/** Variables whose rows hold one word or two for each work-item of a group of up to 128. */
export const ROW_NAMES = ["@rows0", "@rows1"];
export const ROW_BYTES = 1024;
export const ROWS = 5;

/** Accesses to LDS that are as far apart as one instruction can reach, or just further. */
function acrossRows(b: Builder): undefined {
  if (!b.hasInputs) return;
  const { random } = b;
  const type = random.pick([I32, I32, I64]);
  const own = advance(b, new Operand(LOCAL, random.pick(ROW_NAMES), true), 8, flatItemId(b));
  const offsets = times(2 * ROWS, (index) => (index >> 1) * ROW_BYTES + 4 * (index & 1));
  const chosen = random.shuffled(offsets.filter((offset) => offset % type.size === 0)).slice(0, random.between(2, 4));
  const places = chosen.map((offset) => `${advance(b, own, 1, b.constant(I32, offset))}, align ${type.size}`);
  const values = places.map(() => b.pickOrConstant(type));
  for (const [index, place] of places.entries()) b.lines.push(`store ${values[index]}, ${place}`);
  for (const place of random.shuffled(places)) b.keep(b.emit(type, `load ${typeName(type)}, ${place}`));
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
    const flat = b.cast("addrspacecast", pointer, FLAT);
    return b.random.chance(0.2) ? b.cast("addrspacecast", flat, pointer.type) : flat;
  }
  if (isPlain && b.random.chance(0.2))
    return b.cast("inttoptr", b.cast("ptrtoint", pointer, intType(pointer.type.bits)), pointer.type);
  return b.select(b.pick(I1), pointer, b.find((type) => type === pointer.type)!);
}

/** As a front end declares one. It goes in a function's entry. */
export function declareArray(b: Builder): void {
  const [element, count] = [storableType(b), b.random.pick([1, 2, 4, 8, 16])];
  const type = `[${count} x ${typeName(element)}]`;
  const pointer = b.emit(PRIVATE, `alloca ${type}, addrspace(5)`);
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

export const hasSlots = ({ features }: Context): boolean =>
  (["global", "lds", "private"] as const).some((f) => features.has(f));

export const onSlots = (weight: number, write: Statement["write"], needs = hasSlots): Statement => ({
  weight,
  needs,
  divergent: true,
  write,
});

export const MEMORY_STATEMENTS: Statement[] = [
  { weight: 6, write: loadInput },
  { weight: 8, needs: ({ features }) => features.has("front-end"), divergent: true, write: useArray },
  onSlots(8, (b) => loadFrom(b, somePointer(b), SLOT_BYTES)),
  onSlots(8, store),
  onSlots(4, (b) => neighbours(b, true)),
  { weight: 2, write: (b) => neighbours(b, false) },
  onSlots(4, derivePointer),
  onSlots(1, acrossRows, ({ features }) => features.has("lds")),
  onSlots(1, throughMemory, (context) => hasSlots(context) && context.features.has("aggregates")),
  onSlots(1, transfer, (context) => hasSlots(context) && context.features.has("transfers")),
];
