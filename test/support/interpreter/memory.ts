import { AddressSpace, type Type, TypeKind } from "../../../src/ir/types.ts";
import { type Datum, pack, partsOf, type Scalar, UndefinedBehaviour, unpack } from "./values.ts";

export class Allocation {
  readonly bytes: Uint8Array;
  /** For each byte, its poisoned bits. Memory starts with all of them set. */
  readonly poison: Uint8Array;

  constructor(content: number | Uint8Array) {
    const isEmpty = typeof content === "number";
    this.bytes = isEmpty ? new Uint8Array(content) : Uint8Array.from(content);
    this.poison = new Uint8Array(this.bytes.length).fill(isEmpty ? 0xff : 0);
  }
}

/** A byte of an allocation. */
export interface Place {
  allocation: Allocation;
  offset: number;
}

/** One address space. Allocations lie far apart, so that an access outside one hits no other. */
export class Segment {
  readonly allocations: Allocation[] = [];
  private readonly spacing: bigint;

  constructor(spacingBits: number) {
    this.spacing = 1n << BigInt(spacingBits);
  }

  add(allocation: Allocation): bigint {
    return BigInt(this.allocations.push(allocation)) * this.spacing;
  }

  locate(address: bigint, size: number): Place {
    const allocation = this.allocations[Number(address / this.spacing) - 1];
    const offset = Number(address % this.spacing);
    if (!allocation || offset + size > allocation.bytes.length) {
      throw new UndefinedBehaviour(`${size} bytes at 0x${address.toString(16)} are outside every allocation`);
    }
    return { allocation, offset };
  }
}

/** The upper halves of flat pointers to the 32-bit spaces. */
const APERTURES: Partial<Record<AddressSpace, bigint>> = {
  [AddressSpace.Local]: 0x10000n,
  [AddressSpace.Private]: 0x20000n,
};
const SEGMENT_NULL = 0xffffffffn;

/** A buffer resource is an address with a size above it. A fat pointer is only an address. */
export const makeResource = (base: bigint, bytes: bigint): bigint => base | (bytes << 64n);
export const baseOfResource = (resource: bigint): bigint => BigInt.asUintN(64, resource);

export function castPointer(from: AddressSpace, to: AddressSpace, address: bigint): Scalar {
  if (from === AddressSpace.BufferResource) return baseOfResource(address);
  const [source, target] = [APERTURES[from], APERTURES[to]];
  if (source) return address === SEGMENT_NULL ? 0n : (source << 32n) | address;
  if (!target) return address;
  if (address === 0n) return SEGMENT_NULL;
  return address >> 32n === target ? address & SEGMENT_NULL : null;
}

/** The space that a flat pointer points into. */
export const spaceOfFlat = (address: bigint): AddressSpace =>
  [AddressSpace.Local, AddressSpace.Private].find((space) => APERTURES[space] === address >> 32n) ??
  AddressSpace.Global;

/** Memory as one work-item sees it. */
export class Memory {
  readonly global: Segment;
  readonly local: Segment;
  readonly stack = new Segment(20);

  constructor(global: Segment, local: Segment) {
    this.global = global;
    this.local = local;
  }

  locate(space: AddressSpace, address: bigint, size: number, align = 1): Place {
    if (address % BigInt(align)) throw new UndefinedBehaviour(`an address is not aligned to ${align} bytes`);
    const target = space === AddressSpace.Flat ? spaceOfFlat(address) : space;
    if (target === AddressSpace.Local) return this.local.locate(address & SEGMENT_NULL, size);
    if (target === AddressSpace.Private) return this.stack.locate(address & SEGMENT_NULL, size);
    return this.global.locate(address, size);
  }
}

const isAggregate = (type: Type): boolean => type.kind === TypeKind.Struct || type.kind === TypeKind.Array;

function placeOfPart(type: Type, { allocation, offset }: Place, index: number): Place {
  return { allocation, offset: offset + (type.offsets[index] ?? index * type.element.size) };
}

export function load(type: Type, place: Place): Datum {
  if (isAggregate(type)) return partsOf(type)!.map((part, index) => load(part, placeOfPart(type, place, index)));
  const number = (bytes: Uint8Array): bigint =>
    bytes
      .subarray(place.offset, place.offset + type.storeSize)
      .reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return unpack(type, { bits: number(place.allocation.bytes), poison: number(place.allocation.poison) });
}

export function store(type: Type, place: Place, datum: Datum): void {
  if (isAggregate(type)) {
    for (const [index, part] of partsOf(type)!.entries()) {
      store(part, placeOfPart(type, place, index), (datum as Datum[])[index]);
    }
    return;
  }
  const { bits, poison } = pack(type, datum);
  for (let byte = 0; byte < type.storeSize; byte++) {
    place.allocation.bytes[place.offset + byte] = Number((bits >> BigInt(8 * byte)) & 0xffn);
    place.allocation.poison[place.offset + byte] = Number((poison >> BigInt(8 * byte)) & 0xffn);
  }
}

export function copy(to: Place, from: Place, size: number): void {
  for (const plane of ["bytes", "poison"] as const) {
    to.allocation[plane].set(from.allocation[plane].slice(from.offset, from.offset + size), to.offset);
  }
}
