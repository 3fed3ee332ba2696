// Where each format keeps its fields. A layout is a list of words:
//   name@bit, name:width@bit, name>>shift:width@bit   a field; `name` is a `Slot` or one of `FIELDS`
//   =value@bit                                        constant bits, in hex
// Bits count on through the dwords. `forms.ts` drops the fields of operands that an operation lacks.
import { Family } from "./chips.ts";
import { type BitField, DPP, EXPORT, IMAGE, INTERP, MFMA, SDWA, SMEM, WMMA } from "./controls.ts";
import { Feature } from "./features.ts";
import { Encoding, MemoryModifier, Modifier } from "./instruction.ts";
import { Format, type Opcode, OpcodeFlag } from "./opcode.ts";
import { isMfma } from "./rows.ts";
import type { Target } from "./target.ts";

/** The values that a layout's fields take their bits from. */
export enum Slot {
  Op,
  Immediate,
  Modifiers,
  Control,
  /** Bits that follow from the operands; see `fields.ts`. */
  Extra,
  Dst,
  Sdst,
  Source0,
}

/** Forms beyond `Encoding`: the halves of VOPD and VOPD3 pairs. */
export enum DualForm {
  X = 7,
  Y,
  WideX,
  WideY,
}

type Field = readonly [Slot, shift: number, width: number];

const modifier = (bit: number, width = 1): Field => [Slot.Modifiers, Math.log2(bit), width];
const controls = (fields: Record<string, BitField>): [string, Field][] =>
  Object.entries(fields).map(([name, field]) => [name, [Slot.Control, field.shift, Math.log2(field.max + 1)]]);

export const FIELDS: Record<string, Field> = {
  op: [Slot.Op, 0, 8],
  imm: [Slot.Immediate, 0, 16],
  control: [Slot.Control, 0, 1],
  extra: [Slot.Extra, 0, 1],
  dst: [Slot.Dst, 0, 8],
  sdst: [Slot.Sdst, 0, 7],
  ...Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`src${index}`, [Slot.Source0 + index, 0, 8]])),
  neg: modifier(Modifier.Neg, 3),
  abs: modifier(Modifier.Abs, 3),
  opsel: modifier(Modifier.OpSel, 4),
  opselhi: modifier(Modifier.OpSelHi, 2),
  clamp: modifier(Modifier.Clamp),
  omod: modifier(Modifier.OutputScale, 2),
  glc: modifier(MemoryModifier.Glc),
  slc: modifier(MemoryModifier.Slc),
  dlc: modifier(MemoryModifier.Dlc),
  sc1: modifier(MemoryModifier.Sc1),
  th: modifier(MemoryModifier.TemporalHint, 3),
  scope: modifier(MemoryModifier.Scope, 2),
  offen: modifier(MemoryModifier.Offen),
  idxen: modifier(MemoryModifier.Idxen),
  addr64: modifier(MemoryModifier.Addr64),
  gds: modifier(MemoryModifier.Gds),
  lds: modifier(MemoryModifier.Lds),
  tfe: modifier(MemoryModifier.Tfe),
  nv: modifier(MemoryModifier.NonVolatile),
  scale: modifier(MemoryModifier.ScaleOffset),
  ...Object.fromEntries([DPP, SDWA, IMAGE, EXPORT, INTERP, MFMA, WMMA, SMEM].flatMap(controls)),
};

/** Format, first and last generation, the first dword's fixed bits and their mask, the opcode field, and dwords. */
export type Space = readonly [Format, from: number, to: number, bits: number, mask: number, op: string, dwords: number];

/** A dword belongs to the first space that matches it. */
export const SPACES: readonly Space[] = [
  [Format.Vop1, 6, 12, 0x7e000000, 0xfe000000, "op@9", 1],
  [Format.Vopc, 6, 12, 0x7c000000, 0xfe000000, "op@17", 1],
  [Format.Vop2, 6, 12, 0x00000000, 0x80000000, "op:6@25", 1],
  [Format.Sop1, 6, 12, 0xbe800000, 0xff800000, "op@8", 1],
  [Format.Sopc, 6, 12, 0xbf000000, 0xff800000, "op:7@16", 1],
  [Format.Sopp, 6, 12, 0xbf800000, 0xff800000, "op:7@16", 1],
  [Format.Sopk, 6, 12, 0xb0000000, 0xf0000000, "op:5@23", 1],
  [Format.Sop2, 6, 12, 0x80000000, 0xc0000000, "op:7@23", 1],
  [Format.Smem, 6, 7, 0xc0000000, 0xf8000000, "op:5@22", 1],
  [Format.Smem, 8, 9, 0xc0000000, 0xfc000000, "op@18", 2],
  [Format.Smem, 10, 11, 0xf4000000, 0xfc000000, "op@18", 2],
  [Format.Smem, 12, 12, 0xf4000000, 0xfc000000, "op:6@13", 2],
  [Format.Vop3p, 9, 9, 0xd3800000, 0xff800000, "op:7@16", 2],
  [Format.Vop3p, 10, 12, 0xcc000000, 0xff000000, "op@16", 2],
  [Format.Vop3, 6, 7, 0xd0000000, 0xfc000000, "op:9@17", 2],
  [Format.Vop3, 8, 9, 0xd0000000, 0xfc000000, "op:10@16", 2],
  [Format.Vop3, 10, 12, 0xd4000000, 0xfc000000, "op:10@16", 2],
  [Format.Vintrp, 8, 9, 0xd4000000, 0xfc000000, "op:2@16", 1],
  [Format.Vintrp, 6, 10, 0xc8000000, 0xfc000000, "op:2@16", 1],
  [Format.Vinterp, 11, 12, 0xcd000000, 0xff800000, "op:7@16", 2],
  [Format.LdsDirect, 11, 12, 0xce000000, 0xff000000, "op:2@20", 1],
  [Format.Ds, 8, 9, 0xd8000000, 0xfc000000, "op@17", 2],
  [Format.Ds, 6, 12, 0xd8000000, 0xfc000000, "op@18", 2],
  [Format.Flat, 7, 10, 0xdc000000, 0xfc00c000, "op:7@18", 2],
  [Format.Scratch, 9, 10, 0xdc004000, 0xfc00c000, "op:7@18", 2],
  [Format.Global, 9, 10, 0xdc008000, 0xfc00c000, "op:7@18", 2],
  [Format.Flat, 11, 11, 0xdc000000, 0xfc030000, "op:7@18", 2],
  [Format.Scratch, 11, 11, 0xdc010000, 0xfc030000, "op:7@18", 2],
  [Format.Global, 11, 11, 0xdc020000, 0xfc030000, "op:7@18", 2],
  [Format.Flat, 12, 12, 0xec000000, 0xff000000, "op@14", 3],
  [Format.Scratch, 12, 12, 0xed000000, 0xff000000, "op@14", 3],
  [Format.Global, 12, 12, 0xee000000, 0xff000000, "op@14", 3],
  [Format.Mubuf, 6, 11, 0xe0000000, 0xfc000000, "op@18", 2],
  [Format.Mubuf, 12, 12, 0xc4000000, 0xfc200000, "op:7@14", 3],
  [Format.Mtbuf, 6, 7, 0xe8000000, 0xfc000000, "op:3@16", 2],
  [Format.Mtbuf, 10, 10, 0xe8000000, 0xfc000000, "op:3@16 op>>3:1@53", 2],
  [Format.Mtbuf, 8, 11, 0xe8000000, 0xfc000000, "op:4@15", 2],
  [Format.Mtbuf, 12, 12, 0xc4200000, 0xfc200000, "op:7@14", 3],
  [Format.Image, 6, 10, 0xf0000000, 0xfc000000, "op:7@18 op>>7:1@0", 2],
  [Format.Image, 11, 11, 0xf0000000, 0xfc000000, "op@18", 2],
  [Format.Image, 12, 12, 0xd0000000, 0xfc000000, "op@14", 3],
  [Format.Image, 12, 12, 0xe4000000, 0xfc000000, "op@14", 3],
  [Format.Export, 8, 9, 0xc4000000, 0xfc000000, "", 2],
  [Format.Export, 6, 12, 0xf8000000, 0xfc000000, "", 2],
];

/** What a short format's opcodes are raised by in VOP3. */
export function vop3Base(format: Format, generation: number): number {
  const isGcn3 = generation === 8 || generation === 9;
  if (format === Format.Vop1) return isGcn3 ? 0x140 : 0x180;
  if (format === Format.Vintrp) return isGcn3 ? 0x270 : 0x200;
  return format === Format.Vop2 ? 0x100 : 0;
}

export const isWide = (encoding: number): boolean =>
  encoding === Encoding.Vop3 || encoding === Encoding.Vop3Dpp16 || encoding === Encoding.Vop3Dpp8;

export const usesSampleEncoding = (opcode: Opcode): boolean =>
  !opcode.traits.has("tensor") && (opcode.sources[1] !== null || opcode.traits.has("vsample"));

const when = (condition: boolean, fields: string): string => (condition ? fields : "");

/** The fields of an operation in one encoding, but for the opcode. */
export function layoutOf(opcode: Opcode, encoding: number, target: Target): string {
  if (encoding >= DualForm.X) return dualLayout(opcode, encoding);
  const immediate = opcode.traits.has("imm");
  switch (opcode.format) {
    case Format.Sop1:
      return `src0@0 dst:7@16 ${when(immediate, "imm:8@0")}`;
    case Format.Sop2:
      return "src0@0 src1@8 dst:7@16";
    case Format.Sopk:
      return "imm@0 dst:7@16 src0:7@16";
    case Format.Sopc:
      return `src0@0 src1@8 ${when(immediate, "imm:8@8")}`;
    case Format.Sopp:
      return when(immediate, "imm@0");
    case Format.Smem:
      return smemLayout(opcode, target);
    case Format.Vop1:
    case Format.Vop2:
    case Format.Vopc:
      return isWide(encoding) ? vop3Layout(opcode, encoding, target) : shortLayout(opcode, encoding, target);
    case Format.Vop3:
      return vop3Layout(opcode, encoding, target);
    case Format.Vop3p:
      return isMfma(opcode, target) ? mfmaLayout(opcode, target) : packedLayout(opcode, encoding);
    case Format.Vintrp:
      if (isWide(encoding)) return vop3Layout(opcode, encoding, target);
      return `src0@0 ${when(opcode.traits.has("parameter"), "parameter@0")} channel@8 attribute@10 dst@18`;
    case Format.Vinterp:
      return "dst@0 waitExp@8 opsel@11 clamp@15 src0:9@32 src1:9@41 src2:9@50 neg@61";
    case Format.LdsDirect: {
      const attribute = when(opcode.traits.has("attribute"), "channel@8 attribute@10");
      return `dst@0 ${attribute} waitVaVdst@16 ${when(target.generation >= 12, "waitVmVsrc@23")}`;
    }
    case Format.Ds:
      return dsLayout(opcode, target);
    case Format.Flat:
    case Format.Global:
    case Format.Scratch:
      return flatLayout(opcode, target);
    case Format.Mubuf:
    case Format.Mtbuf:
      return bufferLayout(opcode, target);
    case Format.Image:
      return imageLayout(opcode, target);
    case Format.Export: {
      const bits = target.generation >= 11 ? "rowEnable@13" : "compressed@10 validMask@12";
      return `extra:4@0 target@4 done@11 ${bits} src0@32 src1@40 src2@48 src3@56`;
    }
  }
}

/** The dword that DPP adds at bit `at`, and the first source's field, at bit `source`. */
function firstSource(encoding: number, source: number, at: number): string {
  if (encoding === Encoding.Dpp8 || encoding === Encoding.Vop3Dpp8) {
    return `extra:8@${source} src0@${at} control:24@${at + 8}`;
  }
  if (encoding !== Encoding.Dpp16 && encoding !== Encoding.Vop3Dpp16) return `src0:9@${source}`;
  const flags = `fetchInactive@${at + 18} boundControl@${at + 19}`;
  return `=fa@${source} src0@${at} pattern@${at + 8} ${flags} bankMask@${at + 24} rowMask@${at + 28}`;
}

function shortLayout(opcode: Opcode, encoding: number, target: Target): string {
  const isCompare = opcode.format === Format.Vopc;
  const isBinary = opcode.format !== Format.Vop1;
  const common = `${when(isBinary, "src1@9")} ${when(!isCompare, "dst@17")}`;
  if (encoding !== Encoding.Sdwa) {
    const modifiers = when(encoding === Encoding.Dpp16, "neg:1@52 abs:1@53 neg>>1:1@54 abs>>1:1@55");
    return `${firstSource(encoding, 0, 32)} ${common} ${modifiers}`;
  }
  const scalars = target.has(Feature.SdwaScalar);
  const first = `src0@32 src0Select@48 src0SignExtend@51 neg:1@52 abs:1@53 ${when(scalars, "src0>>10:1@55")}`;
  const second = `src1Select@56 src1SignExtend@59 neg>>1:1@60 abs>>1:1@61 ${when(scalars, "src1>>10:1@63")}`;
  let result = `dstSelect@40 dstUnused@43 clamp@45 ${when(scalars, "omod@46")}`;
  if (opcode.traits.has("nodstsel")) result = "=6@40 clamp@45 omod@46";
  if (isCompare) result = scalars ? "extra:8@40" : "clamp@45";
  return `=f9@0 ${common} ${first} ${when(isBinary, second)} ${result}`;
}

function vop3Layout(opcode: Opcode, encoding: number, target: Target): string {
  const { traits } = opcode;
  const { generation } = target;
  const dst = opcode.format === Format.Vopc && writesOnlyExec(opcode, target) ? "=7e@0" : "dst@0";
  const selects = when(generation >= 9, "opsel@11");
  if (traits.has("attribute")) {
    const first = `attribute@32 channel@38 ${when(traits.has("high"), "high@40")}`;
    const second = traits.has("parameter") ? "parameter@41" : "src0:9@41";
    return `${dst} abs:2@9 ${selects} clamp@15 ${first} ${second} src1:9@50 omod@59 neg:2@62`;
  }
  const sources = `${firstSource(encoding, 32, 64)} src1:9@41 src2:9@50`;
  if (traits.has("bitop3")) return `${dst} imm>>3:3@8 ${selects} ${sources} imm>>6:2@59 imm:3@61`;
  if (opcode.sdst !== null) return `${dst} sdst@8 ${when(generation >= 8, "clamp@15")} ${sources} omod@59 neg@61`;
  return `${dst} abs@8 ${selects} clamp@${generation >= 8 ? 15 : 11} ${sources} omod@59 neg@61`;
}

export const writesOnlyExec = (opcode: Opcode, target: Target): boolean =>
  opcode.traits.has("writesexec") && target.has(Feature.CmpxWritesOnlyExec);

/** Moves a layout to the second half of a four-dword instruction. */
const secondHalf = (layout: string): string => layout.replace(/@(\d+)/g, (_, bit) => `@${Number(bit) + 64}`);

const scaleFields = (a: string, b: string): string =>
  `scaleFormatB@8 scaleRowA@11 reuseA@13 reuseB@14 ${a}:9@32 ${b}:9@41 =100@50 scaleRowB@59 scaleFormatA@61`;

function packedLayout(opcode: Opcode, encoding: number): string {
  const { traits } = opcode;
  if (traits.has("scales") && !traits.has("prefix")) return scaleFields("src0", "src1");
  // The `op_sel_hi` of a source that has none is 1, unless the bit has another job.
  const high = (slot: number, bit: number): string =>
    opcode.modifiers & (Modifier.OpSelHi << slot) ? `opselhi>>${slot}:1@${bit}` : `=1@${bit}`;
  let selects = `${traits.has("index_key") ? "indexKey@11" : "opsel:3@11"} ${high(0, 59)} ${high(1, 60)} ${high(2, 14)}`;
  if (traits.has("reuse")) selects = `${when(traits.has("index_key"), "indexKey@11")} reuseA@13 reuseB@14 =3@59`;
  if (traits.has("formats")) selects = "formatA@11 formatB:2@59 formatB>>2:1@14";
  const layout = `dst@0 abs@8 ${selects} clamp@15 ${firstSource(encoding, 32, 64)} src1:9@41 src2:9@50 neg@61`;
  if (!traits.has("prefix")) return layout;
  return `=${traits.get("prefix")}@16 ${scaleFields("src3", "src4")} ${secondHalf(`op@16 =cc@24 ${layout}`)}`;
}

function mfmaLayout(opcode: Opcode, target: Target): string {
  const { traits } = opcode;
  const isSparse = opcode.sources[3]?.implied === "tied";
  const bank = when(target.has(Feature.UnifiedRegisterFile), `dst>>9:1@15 ${when(!isSparse, "src2>>9:1@15")}`);
  const sources = "src0:9@32 src1:9@41 src2:9@50 src0>>9:1@59 src1>>9:1@60";
  const layout = `dst@0 cbsz@8 ${when(!traits.has("formats"), "abid@11")} ${bank} ${sources} ${when(!isSparse, "blgp@61")}`;
  if (!traits.has("prefix")) return layout;
  const prefix = `opsel:2@11 =${traits.get("prefix")}@16 src3:9@32 src4:9@41 opselhi@59`;
  return `${prefix} ${secondHalf(`=1@11 op:7@16 =1a7@23 ${layout}`)}`;
}

function dualLayout(opcode: Opcode, form: DualForm): string {
  if (form === DualForm.X) return "src0:9@0 src1@9 op:4@22 =32@26 dst@56";
  if (form === DualForm.Y) return "op:5@17 src0:9@32 src1@41 dst>>1:7@49";
  if (form === DualForm.WideX) return "src0:9@0 op:6@18 =cf@24 neg@41 src1@48 src2@56 dst@64";
  return `op:6@12 src0:9@32 neg@44 src1@72 ${opcode.traits.has("bitop3") ? "imm:8@80" : "src2@80"} dst@88`;
}

function smemLayout(opcode: Opcode, target: Target): string {
  const { generation } = target;
  const addressed = opcode.sources[1] !== null;
  if (generation < 8) return `${when(addressed, "imm:8@0 extra@8")} src0>>1:6@9 dst:7@15`;
  const hasArgument = opcode.traits.has("probe") || opcode.traits.has("prefetch");
  const registers = `src0>>1:6@0 dst:7@6 src2:7@6 ${when(hasArgument, generation >= 12 ? "argument:5@6" : "argument@6")}`;
  if (!addressed) return registers;
  const cache = (fields: string): string => when((opcode.flags & (OpcodeFlag.Load | OpcodeFlag.Store)) !== 0, fields);
  if (generation === 8) return `${registers} ${cache("glc@16")} extra@17 imm:20@32`;
  if (generation === 9) return `${registers} extra>>1@14 ${cache("glc@16")} extra@17 imm:21@32 src1:7@57`;
  if (generation < 12)
    return `${registers} ${cache(generation === 10 ? "dlc@14 glc@16" : "dlc@13 glc@14")} imm:21@32 src1:7@57`;
  const newest = when(target.family === Family.Gfx125, "nv@20 scale@56");
  return `${registers} ${cache(`scope@21 th:2@23 ${newest}`)} imm:24@32 src1:7@57`;
}

/** The bit that moves a memory operation's data to the AGPRs. */
const bankBit = (target: Target, data: string, bit: number): string =>
  when(target.has(Feature.UnifiedRegisterFile), `dst>>9:1@${bit} ${data}>>9:1@${bit}`);

function dsLayout(opcode: Opcode, target: Target): string {
  const { generation } = target;
  const gds = when(generation < 12, generation === 8 || generation === 9 ? "gds@16" : "gds@17");
  const bank = `${bankBit(target, "src1", 25)} ${bankBit(target, "src2", 25)}`;
  // Wave sync keeps its data where others have their address.
  const data = opcode.traits.has("gws") ? "src1@32" : "src1@40";
  return `imm@0 ${gds} ${bank} src0@32 ${data} src2@48 dst@56`;
}

function flatLayout(opcode: Opcode, target: Target): string {
  const { generation, family } = target;
  const isScratch = opcode.format === Format.Scratch;
  if (generation >= 12) {
    const data = opcode.traits.has("ldsaddress") ? "src2@32" : "src2@55";
    const newest = when(family === Family.Gfx125, "nv@7 scale@48");
    return `extra:7@0 dst@32 ${when(isScratch, "extra>>7@49")} scope@50 th@52 ${data} src0@64 imm:24@72 ${newest}`;
  }
  const registers = "src0@32 src2@40 dst@56";
  if (generation < 9) return `glc@16 slc@17 ${registers}`;
  if (generation === 11)
    return `imm:13@0 dlc@13 glc@14 slc@15 ${registers} extra:7@48 ${when(isScratch, "extra>>7@55")}`;
  const lds = when(opcode.traits.has("maylds"), "lds@13");
  if (generation === 10) return `imm:12@0 dlc@12 ${lds} glc@16 slc@17 ${registers} extra:7@48`;
  const hasBoth = when(isScratch && target.has(Feature.ScratchWithBothAddresses), "extra>>7@13");
  const unified = when(target.has(Feature.UnifiedRegisterFile), `sc1@25 ${bankBit(target, "src2", 55)}`);
  return `imm:13@0 ${lds} ${hasBoth} glc@16 slc@17 ${registers} extra:7@48 ${unified}`;
}

function bufferLayout(opcode: Opcode, target: Target): string {
  const { generation } = target;
  const isTyped = opcode.format === Format.Mtbuf;
  if (generation >= 12) {
    const format = isTyped ? "control:7@55" : "=1@55";
    const nonVolatile = when(target.family === Family.Gfx125, "nv@7");
    const registers = "src2:7@0 dst@32 src3@32 src1:7@41 src0@64";
    return `${registers} ${nonVolatile} tfe@22 scope@50 th@52 ${format} offen@62 idxen@63 imm:24@72`;
  }
  const common = `imm:12@0 glc@14 src0@32 dst@40 src3@40 src1>>2:5@48 src2@56 ${when(isTyped, "control:7@19")}`;
  if (generation === 11) return `${common} slc@12 dlc@13 tfe@53 offen@54 idxen@55`;
  const older = `${common} offen@12 idxen@13 ${when(!isTyped, "lds@16")}`;
  if (generation < 8) return `${older} addr64@15 slc@54 tfe@55`;
  if (generation === 10) return `${older} ${when(!opcode.traits.has("atomic"), "dlc@15")} slc@54 tfe@55`;
  const unified = `${isTyped ? "sc1@53" : "sc1@15"} ${bankBit(target, "src3", 55)}`;
  return `${older} ${isTyped ? "slc@54" : "slc@17"} ${target.has(Feature.UnifiedRegisterFile) ? unified : "tfe@55"}`;
}

/** Address operands after the first, a byte each from bit 64 on. */
const moreAddresses = (count: number): string =>
  Array.from({ length: count }, (_, index) => `src${4 + index}@${64 + 8 * index}`).join(" ");

function imageLayout(opcode: Opcode, target: Target): string {
  const { generation } = target;
  if (opcode.traits.has("tensor")) return "=1@0 nv@7 =1@22 scope@50 th@52 =7c@56 src0@64 src1@72 src2@80 src3@88";
  const isRay = opcode.traits.has("ray");
  if (generation >= 12) {
    const shape = isRay ? "=1@4 =f@22" : "dim@0 r128@4 d16@5 dmask@22";
    const common = `${shape} a16@6 dst@32 src2@32 src0:7@41 scope@50 th@52 src3@64 src4@72 src5@80 src6@88`;
    return `${common} ${usesSampleEncoding(opcode) ? "tfe@3 unorm@13 lwe@40 src1:7@55" : "tfe@55 src7@56"}`;
  }
  const registers = "src3@32 dst@40 src2@40 src0>>2:5@48";
  if (generation === 11) {
    const shape = isRay ? "=1@7 =f@8 =1@15" : "dim@2 unorm@7 dmask@8 r128@15 d16@17 tfe@53 lwe@54";
    return `extra@0 ${shape} slc@12 dlc@13 glc@14 a16@16 ${registers} src1>>2:5@58 ${moreAddresses(4)}`;
  }
  const common = `glc@13 slc@25 ${registers} src1>>2:5@53`;
  if (generation === 10) {
    const shape = isRay ? "=f@8 =1@12 =1@15" : "dim@3 dmask@8 unorm@12 r128@15 tfe@16 lwe@17 d16@63";
    return `extra:2@1 ${shape} dlc@7 ${common} a16@62 ${moreAddresses(12)}`;
  }
  const sixteen = target.has(Feature.UnifiedRegisterFile) ? `sc1@7 ${bankBit(target, "src2", 16)}` : "tfe@16";
  const shape = `dmask@8 unorm@12 da@14 ${generation === 9 ? "a16@15" : "r128@15"} ${sixteen} lwe@17`;
  return `${shape} ${common} ${when(generation >= 8, "d16@63")}`;
}
