// Pointers as values: in vectors, in memory and in comparisons. Also the masked accesses that vectorizers write.
import { typeName } from "../../../src/ir/type-name.ts";
import { AddressSpace, I1, I8, I16, I32, I64, intType, type Type, vectorType } from "../../../src/ir/types.ts";
import { type Builder, type Context, Operand, SLOT_ALIGN, SLOT_BYTES, type Statement } from "./builder.ts";
import { advance, hasSlots, isPointer, onSlots, within } from "./memory.ts";
import { FLAT } from "./types.ts";

const isPlainPointer = (type: Type): boolean => isPointer(type) && type.space !== AddressSpace.BufferFat;

const aligned = ({ type, text }: Operand, align: number): Operand => new Operand(type, `align ${align} ${text}`, false);

/** The lanes of a scatter may meet, and then the last one wins. */
function maskedAccess(b: Builder, slot: Operand): Operand | undefined {
  const { random } = b;
  const element = random.pick([I32, I32, I64, I16, I8]);
  const type = vectorType(element, random.between(2, 5));
  const mask = b.pickOrConstant(vectorType(I1, type.count));
  const isScattered = random.chance(0.5);
  let place: Operand;
  if (isScattered) {
    const indices = b.binary("and", b.pickOrConstant(vectorType(I32, type.count)), 7);
    place = b.emit(vectorType(slot.type, type.count), `getelementptr i${element.bits}, ${slot}, ${indices}`);
  } else place = within(b, slot, SLOT_BYTES, type.storeSize, element.size);
  const [data, at, overloads] = [b.pickOrConstant(type), aligned(place, element.size), [type, place.type]];
  if (random.chance(0.5))
    return b.intrinsic(type, isScattered ? "masked.gather" : "masked.load", [at, mask, data], overloads);
  b.lines.push(b.intrinsicCall("void", isScattered ? "masked.scatter" : "masked.store", overloads, [data, at, mask]));
}

/** Its bits differ between the interpreter and the emulator, so they are wiped from the slot again. */
function throughMemory(b: Builder, pointer: Operand): Operand {
  const place = `${within(b, b.find(isPointer)!, SLOT_BYTES, 8, 8)}, align 8`;
  const [kind, ordering] = b.random.pick([
    ["", ""],
    ["volatile ", ""],
    ["atomic ", " monotonic"],
  ]);
  const at = place.replace(", align", `${ordering}, align`);
  b.lines.push(`store ${kind}${pointer}, ${at}`);
  const loaded = b.emit(pointer.type, `load ${kind}${typeName(pointer.type)}, ${at}`);
  b.lines.push(`store ${b.pick(I64)}, ${place}`);
  return loaded;
}

function throughVector(b: Builder, pointer: Operand): Operand {
  const type = vectorType(pointer.type, 2);
  const half = b.emit(type, `insertelement ${typeName(type)} poison, ${pointer}, i32 0`);
  const both = b.emit(type, `insertelement ${half}, ${b.find((each) => each === pointer.type)}, i32 1`);
  const pair = b.context.features.has("flat") ? b.cast("addrspacecast", both, vectorType(FLAT, 2)) : both;
  return b.emit(pair.type.element, `extractelement ${pair}, ${b.binary("and", b.pick(I32), 1)}`);
}

function compare(b: Builder, slot: Operand): Operand {
  const [first, second] = [1, 4].map((align) => within(b, slot, SLOT_BYTES, 4, align));
  if (b.random.chance(0.6)) return b.compare(b.random.pick(["eq", "ne", "ult", "uge", "ugt"]), first, second);
  const integer = intType(slot.type.bits);
  return b.resize(b.binary("sub", b.cast("ptrtoint", first, integer), b.cast("ptrtoint", second, integer)), I32);
}

/** A null pointer has other bits in LDS and scratch, and a cast must follow it there and back. */
function aroundNull(b: Builder, slot: Operand): Operand {
  const flatNull = new Operand(FLAT, "null", true);
  const maybe = b.select(b.pick(I1), b.cast("addrspacecast", slot, FLAT), flatNull);
  const own = b.cast("addrspacecast", maybe, slot.type);
  const again = b.cast("addrspacecast", b.select(b.pick(I1), own, slot), FLAT);
  if (b.random.chance(0.5)) return b.compare("eq", again, flatNull);
  return b.intrinsic(I1, b.random.pick(["amdgcn.is.shared", "amdgcn.is.private"]), [again], []);
}

function roundDown(b: Builder, slot: Operand): Operand {
  const inside = advance(b, slot, 1, b.binary("and", b.pick(I32), SLOT_ALIGN - 1));
  const mask = b.constant(intType(slot.type.bits), -SLOT_ALIGN);
  return b.intrinsic(slot.type, "ptrmask", [inside, mask], [slot.type, mask.type]);
}

function fillWithPattern(b: Builder, slot: Operand): undefined {
  const pattern = b.pickOrConstant(b.random.pick([I16, I32, I64, intType(128)]));
  const count = b.resize(b.binary("and", b.pickOrConstant(I32), 3), b.random.pick([I32, I64]));
  const target = aligned(within(b, slot, SLOT_BYTES, 3 * pattern.type.size, 4), 4);
  const operands = [target, pattern, count, b.constant(I1, 0)];
  b.lines.push(b.intrinsicCall("void", "experimental.memset.pattern", [slot.type, pattern.type, count.type], operands));
}

function onPointer(weight: number, write: (b: Builder, slot: Operand) => Operand | undefined, flat = false): Statement {
  const needs = (context: Context): boolean =>
    hasSlots(context) && context.features.has("pointers") && (!flat || context.features.has("flat"));
  const writeIfAny = (b: Builder): Operand | undefined => {
    const slot = b.find(isPlainPointer);
    return slot && write(b, slot);
  };
  return onSlots(weight, writeIfAny, needs);
}

export const POINTER_STATEMENTS: Statement[] = [
  onPointer(3, maskedAccess),
  onPointer(1, throughMemory),
  onPointer(1, throughVector),
  onPointer(1, compare),
  onPointer(1, roundDown),
  onPointer(1, fillWithPattern),
  onPointer(2, aroundNull, true),
];
