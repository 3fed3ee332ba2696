// Buffer resources: the fat pointers that they make, and their intrinsics.
import { AddressSpace, I16, I32, I64, intType, pointerType, vectorType } from "../../../src/ir/types.ts";
import { Feature as ChipFeature } from "../../../src/isa/features.ts";
import { type Builder, INPUT_WORDS, type Operand, SLOT_BYTES, type Statement } from "./builder.ts";
import { GLOBAL } from "./types.ts";

export const FAT = pointerType(AddressSpace.BufferFat);
const RESOURCE = pointerType(AddressSpace.BufferResource);

/** The last dword of a raw buffer's descriptor: a format, and from gfx10 how its bounds are checked. */
const rawFlags = (generation: number): number => (generation >= 10 ? 0x31016000 : 0x27000);

function resource(b: Builder, base: Operand, bytes: number): Operand {
  const flags = b.constant(I32, rawFlags(b.context.target!.generation));
  const operands = [base, b.constant(I16, 0), b.constant(I64, bytes), flags];
  return b.intrinsic(RESOURCE, "amdgcn.make.buffer.rsrc", operands, [RESOURCE, GLOBAL]);
}

export const fatPointer = (b: Builder, base: Operand, bytes: number): Operand =>
  b.cast("addrspacecast", resource(b, base, bytes), FAT);

/** A divergent resource needs a waterfall loop. Half of the loads of input are past the end, and give zeros. */
function rawAccess(b: Builder): Operand | undefined {
  const { random } = b;
  const type = random.pick([I32, I32, vectorType(I32, 2), vectorType(I32, 4)]);
  const slot = random.chance(0.5) ? b.find((each) => each === GLOBAL) : undefined;
  const room = slot ? SLOT_BYTES : INPUT_WORDS * 4;
  const variable = b.binary("and", b.pick(I32), room / 2 - type.size);
  const offset = b.binary("add", variable, random.below(room / 2 / type.size) * type.size);
  const zero = b.constant(I32, 0);
  const address = [resource(b, slot ?? b.input, slot ? room : room / 2), offset, zero, zero];
  // Chips differ in whether the scalar offset counts against the bounds, so it is only used well within them.
  if (slot && random.chance(0.3)) address.splice(1, 2, zero, offset);
  if (!slot || random.chance(0.5)) return b.intrinsic(type, "amdgcn.raw.ptr.buffer.load", address);
  b.lines.push(b.intrinsicCall("void", "amdgcn.raw.ptr.buffer.store", [type], [b.pick(type), ...address]));
}

/** As a shader reads its constants, by a descriptor that is plain dwords. */
function scalarLoad(b: Builder): Operand {
  const { random } = b;
  const type = random.pick([I32, I32, vectorType(I32, 2), vectorType(I32, 4), vectorType(I32, 8)]);
  const address = b.cast("zext", b.cast("ptrtoint", b.input, I64), intType(128));
  const rest = (BigInt(rawFlags(b.context.target!.generation)) << 96n) | (BigInt(INPUT_WORDS * 4) << 64n);
  const descriptor = b.cast("bitcast", b.binary("or", address, rest), vectorType(I32, 4));
  const variable = random.chance(0.5) ? b.binary("and", b.pick(I32), 60) : b.constant(I32, 0);
  const offset = b.binary(random.pick(["add", "add nuw"]), variable, 4 * random.below(random.pick([4, 40])));
  return b.intrinsic(type, "amdgcn.s.buffer.load", [descriptor, offset, b.constant(I32, 0)]);
}

export const BUFFER_STATEMENTS: Statement[] = [
  { weight: 4, needs: ({ features }) => features.has("buffers"), divergent: true, write: rawAccess },
  {
    weight: 3,
    needs: ({ features, target }) => features.has("buffers") && !target!.has(ChipFeature.WideBufferRecords),
    write: scalarLoad,
  },
];
