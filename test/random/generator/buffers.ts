// Buffer resources: the fat pointers that they make, and their intrinsics.
import { AddressSpace, I16, I32, I64, pointerType, vectorType } from "../../../src/ir/types.ts";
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
  if (!slot || random.chance(0.5)) return b.intrinsic(type, "amdgcn.raw.ptr.buffer.load", address);
  b.lines.push(b.intrinsicCall("void", "amdgcn.raw.ptr.buffer.store", [type], [b.pick(type), ...address]));
}

export const BUFFER_STATEMENT: Statement = {
  weight: 4,
  needs: ({ features }) => features.has("buffers"),
  divergent: true,
  write: rawAccess,
};
