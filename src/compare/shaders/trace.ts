// A shader's object says nothing of its arguments, so this works out from the IR what each input is used as.
import { IMAGE_BASE } from "../../emulator/memory.ts";
import type { Body, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, scalarOf, TypeKind, VOID } from "../../ir/types.ts";
import { combine, dwordsIn, fill, moved, scaled, shiftedRight } from "./dwords.ts";
import { constant, constantIn, copyOf, type Dword, Input, mark, UNKNOWN, Use } from "./input.ts";

/** The bytes in a record of an indexed buffer, and in a texel or an attribute. */
export const RECORD_BYTES = 256;
export const TEXEL_BYTES = 16;
export const CODE_ADDRESS_HIGH = Math.floor(IMAGE_BASE / 2 ** 32);

const MAX_CONSTANTS = 32;
/** In a buffer intrinsic's last operand, before gfx12 and from then on. */
const SWIZZLED = { old: 1 << 3, new: 1 << 6 };
/** The masks and the fields that take a wave's place out of its group's SGPR. */
const WAVE_ID_MASKS = [0xfc0, 0x1f00000];
const WAVE_ID_FIELDS = ["6,6", "20,5"];

/** Intrinsics that give back an operand, by that operand. */
const COPIES: readonly [RegExp, number][] = [
  [/^(readfirstlane|readlane|(soft|strict\.)?w[qw]m$|mov\.dpp|set\.inactive|make\.buffer\.rsrc)/, 0],
  [/^(update\.dpp|waterfall\.(readfirstlane|end|last))/, 1],
];
/** Those that read an attribute, by the operand that names its channel. The attribute's number follows. */
const CHANNEL_OPERANDS: Record<string, number | undefined> = {
  "lds.param.load": 0,
  "interp.mov": 1,
  "interp.p1": 1,
  "interp.p1.f16": 1,
  "interp.p2": 2,
  "interp.p2.f16": 2,
};

export const intrinsicName = ({ op, data }: Value): string =>
  op === Op.Intrinsic ? (data as Intrinsic).name.replace(/^amdgcn\./, "") : "";

export const isExport = (value: Value): boolean => value.type === VOID && /^exp(\.compr)?$/.test(intrinsicName(value));

export class Trace {
  readonly sgprs = new Input();
  readonly vgprs = new Input();
  readonly attributes = new Input();
  /** What `implicit.buffer.ptr` points to. */
  readonly rings = new Input();
  readonly sgprCount: number = 0;
  readonly vgprCount: number = 0;
  /** The values that decide addresses. */
  readonly addresses: Value[] = [];
  private readonly known = new Map<Value, Dword[]>();
  private readonly shortPointerHigh: number;
  private readonly swizzled: number;

  constructor(body: Body, generation: number) {
    const { symbol, params, blocks } = body;
    this.shortPointerHigh = Number(symbol.attributes.get("amdgpu-32bit-address-high-bits") ?? 0) >>> 0;
    this.swizzled = generation >= 12 ? SWIZZLED.new : SWIZZLED.old;
    for (const [index, param] of params.entries()) {
      const isScalar = symbol.params[index].attributes.has("inreg");
      const [file, first] = isScalar ? [this.sgprs, this.sgprCount] : [this.vgprs, this.vgprCount];
      const dwords = fill(param.type, (dword) => [copyOf(file.child(4 * (first + dword)))]);
      if (param.type.kind === TypeKind.Pointer) mark(dwords[0], Use.Address);
      this.known.set(param, dwords);
      if (isScalar) this.sgprCount += dwords.length;
      else this.vgprCount += dwords.length;
    }
    // The second pass sees what comes around a cycle, such as the next link of a list.
    for (const { phis, values } of [...blocks, ...blocks.filter(({ cycle }) => cycle !== null)]) {
      for (const phi of phis) this.known.set(phi, this.followPhi(phi));
      for (const value of values) this.known.set(value, this.follow(value));
    }
  }

  dwordsOf(value: Value): Dword[] {
    // Constants belong to no block. What else is unknown comes around a cycle.
    return this.known.get(value) ?? (value.block === null ? this.follow(value) : fill(value.type, () => []));
  }

  isSwizzled({ args }: Value): boolean {
    return (args.at(-1)!.imm & this.swizzled) !== 0;
  }

  private followPhi(phi: Value): Dword[] {
    const isStep = ({ op, block }: Value): boolean =>
      (op === Op.Add || op === Op.GetElementPtr) && block !== null && block.index >= phi.block!.index;
    const step = phi.args.find(isStep);
    const starts = phi.args.filter((arg) => !isStep(arg)).map((arg) => this.dwordsOf(arg));
    const dwords = combine(phi, starts)!;
    if (step === undefined) return dwords;
    const stride = step.op === Op.Add && step.args[1].op === Op.Constant ? Math.abs(step.args[1].imm) : 1;
    return dwords.with(0, moved(dwords[0], { ...UNKNOWN, stride }));
  }

  private follow(value: Value): Dword[] {
    const operands = value.args.map((arg) => this.dwordsOf(arg));
    this.noteUses(value, operands);
    const dwords = value.op === Op.Intrinsic ? this.followIntrinsic(value, operands) : this.followOp(value, operands);
    return fill(value.type, (index) => dwords?.[index]);
  }

  private followOp(value: Value, operands: Dword[][]): Dword[] | null {
    const { op, type, args } = value;
    if (op === Op.InlineAsm) return operands[0] ?? null;
    if (op === Op.AddrSpaceCast && args[0].type.space === AddressSpace.Constant32)
      return [operands[0][0], [constant(this.shortPointerHigh)]];
    if (op < Op.Load || op > Op.CmpXchg) return combine(value, operands);
    const pointer = args[op === Op.Store ? 1 : 0];
    this.addresses.push(pointer);
    return loadFrom(this.dereference(pointer), dwordsIn(type));
  }

  private noteUses({ op, args, type }: Value, operands: Dword[][]): void {
    const isMove = op < Op.Add || op === Op.BitCast || (op >= Op.Select && op <= Op.InsertValue);
    const isData = op >= Op.Load && op <= Op.InlineAsm;
    if (isMove || (isData && !(op === Op.Intrinsic && scalarOf(type).isFloat))) return;
    for (const [index, arg] of args.entries()) {
      const { isFloat, bits } = scalarOf(arg.type);
      if (isData && !isFloat) continue;
      for (const dword of operands[index]) mark(dword, !isFloat ? Use.Integer : bits === 16 ? Use.Half : Use.Float);
    }
    if (op !== Op.ICmp && op !== Op.FCmp && op !== Op.Switch && op !== Op.And) return;
    for (const [dword] of operands.slice(1)) {
      const number = constantIn(dword);
      for (const { input, shift, offset } of number === undefined ? [] : operands[0][0]) {
        if (input === null || input.constants.length === MAX_CONSTANTS) continue;
        const tested = (number! - offset) << shift;
        if (!input.constants.includes(tested)) input.constants.push(tested);
        if (op === Op.And && WAVE_ID_MASKS.includes(number! << shift)) input.uses |= Use.GroupInfo;
      }
    }
  }

  /** The places that a pointer may point to. */
  private dereference(pointer: Value): Dword {
    const { space } = scalarOf(pointer.type);
    const dwords = this.dwordsOf(pointer);
    const [low, high] = dwords;
    if (space === AddressSpace.Local || space === AddressSpace.Private || space === AddressSpace.Region) return [];
    if (space >= AddressSpace.BufferFat) {
      mark(dwords[4], Use.Index);
      return moved(markResource(dwords.slice(0, 4), Use.Buffer), low[0] ?? UNKNOWN);
    }
    // Mesa reaches an inline uniform block through a pointer that has the set's address in both halves.
    if (high?.some(({ input }) => input === low[0]?.input)) mark(low, Use.Doubled);
    return markPointer(low, space === AddressSpace.Constant32 ? this.shortPointerHigh : constantIn(high));
  }

  private followIntrinsic(call: Value, operands: Dword[][]): Dword[] | null {
    const name = intrinsicName(call);
    const { args } = call;
    const copied = COPIES.find(([pattern]) => pattern.test(name));
    const channel = CHANNEL_OPERANDS[name];
    if (copied) return operands[copied[1]];
    if (name === "implicit.buffer.ptr") return [[copyOf(this.rings)]];
    if (name === "s.getpc") return [[UNKNOWN], [constant(CODE_ADDRESS_HIGH)]];
    if (name === "ubfe" || name === "sbfe") {
      const isWaveId = WAVE_ID_FIELDS.includes(`${args[1].imm},${args[2].imm}`);
      mark(operands[0][0], isWaveId ? Use.Integer | Use.GroupInfo : Use.Integer);
      return [shiftedRight(operands[0][0], args[1].imm)];
    }
    if (channel !== undefined) {
      mark(operands.at(-1)![0], Use.Primitives);
      const input = this.attributes.child(TEXEL_BYTES * args[channel + 1].imm + 4 * args[channel].imm);
      if (name.startsWith("interp.p")) input.uses |= name.endsWith("f16") ? Use.Half : Use.Float;
      return [[copyOf(input)]];
    }
    const { scalarOperands } = call.data as Intrinsic;
    if (scalarOperands.length === 0 || name.includes("bvh")) return null;
    return name.startsWith("image.") ? this.followImage(call, operands) : this.followBuffer(call, operands);
  }

  private followImage(call: Value, operands: Dword[][]): Dword[] {
    const row = call.data as Intrinsic;
    const [resource, sampler] = row.scalarOperands;
    if (sampler !== undefined) markResource(operands[sampler], Use.Sampler);
    const images = markResource(operands[resource], Use.Image);
    for (const { input } of images) {
      input!.operations.add(row);
      input!.hasWideAtomics ||= row.name.includes("atomic") && call.type.bits === 64;
    }
    return loadFrom(moved(images, { ...UNKNOWN, stride: TEXEL_BYTES }), Math.min(dwordsIn(call.type), 4));
  }

  private followBuffer(call: Value, operands: Dword[][]): Dword[] {
    const name = intrinsicName(call);
    const { args, type } = call;
    const [resource, last = resource + 1] = (call.data as Intrinsic).scalarOperands;
    const isIndexed = name.startsWith("struct.");
    let places = markResource(operands[resource], Use.Buffer);
    if (isIndexed) mark(places, Use.Indexed);
    if (this.isSwizzled(call)) mark(places, Use.Interleaved);
    for (let index = resource + 1; index <= last; index++) {
      const factor = isIndexed && index === resource + 1 ? RECORD_BYTES : 1;
      if (places.length > 0) places = moved(places, scaled(operands[index][0], factor));
      this.addresses.push(args[index]);
    }
    return loadFrom(places, dwordsIn(type));
  }
}

function loadFrom(places: Dword, count: number): Dword[] {
  const known = places.filter(({ input, offset }) => input !== null && offset >= 0);
  return Array.from({ length: count }, (_, dword) =>
    known.length === 0
      ? [UNKNOWN]
      : known.map(({ input, offset, stride }) => {
          // Elements don't overlap.
          const step = stride === 0 ? 0 : stride % 4 === 0 && stride >= 4 * count ? stride : 4 * count;
          return copyOf(input!.child((offset & ~3) + 4 * dword, step));
        }),
  );
}

function markPointer(low: Dword, addressHigh: number | undefined): Dword {
  mark(low, Use.Pointer);
  for (const { input } of low) if (input !== null && addressHigh !== undefined) input.addressHigh = addressHigh >>> 0;
  return low;
}

/** Drivers patch single dwords of a descriptor, and build some descriptors around a pointer. */
function markResource(dwords: Dword[], use: Use): Dword {
  const isCopy = ({ input, isExact }: Dword[number]): boolean => isExact && input?.parent != null;
  const index = dwords.findIndex((dword, at) => at >= 2 && dword.some(isCopy));
  if (index < 0) {
    const high = constantIn(dwords[1]);
    return use === Use.Buffer ? markPointer(dwords[0], high === undefined ? high : high & 0xffff) : [];
  }
  const starts = dwords[index].filter(isCopy).map(({ input }) => {
    const { parent, offset, stride } = input!;
    return copyOf(parent!.child(offset - 4 * index, stride));
  });
  mark(starts, use);
  return starts;
}
