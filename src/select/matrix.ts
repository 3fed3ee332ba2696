// Dot products and matrix multiplies. machine/registers/accumulators.ts moves accumulators to AGPRs.

import type { Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { MFMA, WMMA } from "../isa/controls.ts";
import { Modifier } from "../isa/instruction.ts";
import { mnemonic, type Opcode, OpcodeFlag, Kind as OperandKind } from "../isa/opcode.ts";
import { operand, Reg } from "../isa/operand.ts";
import { matrixDwords } from "../isa/widths.ts";
import { mapped } from "../lists.ts";
import { isZero } from "../lower/values.ts";
import { isConstant, type Temp, Trait, tiedSlot } from "../machine/mir.ts";
import { V } from "../machine/mnemonics.ts";
import { convergent } from "./lanes.ts";
import type { Rule, Selector } from "./selector.ts";

/** An instruction's fields, as an intrinsic's operands fill them. */
interface Fields {
  sources: Temp[];
  modifiers: number;
  control: number;
}

type Role = (fields: Fields, bits: number, opcode: Opcode) => void;

const modifier =
  (set: number): Role =>
  (fields, bits) => {
    if (bits !== 0) fields.modifiers |= set;
  };

const control =
  (field: { of(value: number): number }): Role =>
  (fields, bits) => {
    fields.control |= field.of(bits);
  };

/** Both halves of a packed operand change their sign. */
const negation =
  (slot: number): Role =>
  (fields, bits, opcode) => {
    if (bits !== 0) fields.modifiers |= ((Modifier.Neg | Modifier.Abs) << slot) & opcode.modifiers;
  };

/** Which byte of a scale operand counts. */
const scaleByte =
  (slot: number): Role =>
  (fields, bits) => {
    fields.modifiers |= ((bits & 1 ? Modifier.OpSel : 0) | (bits & 2 ? Modifier.OpSelHi : 0)) << slot;
  };

/** What each constant operand stands for. Operands named by a digit are the instruction's source of that slot. */
const ROLES: Record<string, Role> = {
  signedA: modifier(Modifier.Neg),
  signedB: modifier(Modifier.Neg << 1),
  negA: negation(0),
  negB: negation(1),
  modC: (fields, bits) => {
    fields.modifiers |= ((bits & 1 ? Modifier.Neg : 0) | (bits & 2 ? Modifier.Abs : 0)) << 2;
  },
  high: modifier(Modifier.OpSel << 2),
  clamp: modifier(Modifier.Clamp),
  cbsz: control(MFMA.cbsz),
  abid: control(MFMA.abid),
  blgp: control(MFMA.blgp),
  reuseA: control(WMMA.reuseA),
  reuseB: control(WMMA.reuseB),
  byteA: scaleByte(0),
  byteB: scaleByte(1),
  formatA: control(WMMA.formatA),
  formatB: control(WMMA.formatB),
  rowA: control(WMMA.scaleRowA),
  rowB: control(WMMA.scaleRowB),
  scaleFormatA: control(WMMA.scaleFormatA),
  scaleFormatB: control(WMMA.scaleFormatB),
};

const WMMA_SCALES = "rowA scaleFormatA 3 rowB scaleFormatB 4 reuseA reuseB";

/** The operands of each matrix intrinsic. The first row that matches holds. */
const MATRIX_OPERANDS: [name: RegExp, roles: string][] = [
  [/^mfma\.scale/, "0 1 2 cbsz blgp byteA 3 byteB 4"],
  [/^wmma.*f8f6f4$/, `formatA 0 formatB 1 modC 2 ${WMMA_SCALES}`],
  [/^wmma.*\.f4$/, `0 1 modC 2 ${WMMA_SCALES}`],
  [/^mfma/, "0 1 2 cbsz abid blgp"],
  [/^smfmac/, "0 1 3 2 cbsz abid"],
  [/^wmma\.i32\.16x16x64/, "signedA 0 signedB 1 2 reuseA reuseB clamp"],
  [/^wmma\.i32/, "signedA 0 signedB 1 2 clamp"],
  [/^wmma\.f32\.16x16x16\./, "0 1 2"],
  [/^wmma\.b?f16\.16x16x16\./, "0 1 2 high"],
  [/^wmma.*8$/, "0 1 modC 2 reuseA reuseB"],
  [/^wmma/, "negA 0 negB 1 modC 2 reuseA reuseB"],
  [/^swmmac\.i32\.16x16x128/, "signedA 0 signedB 1 3 2 reuseA reuseB clamp"],
  [/^swmmac\.i32/, "signedA 0 signedB 1 3 2 clamp"],
  [/^swmmac.*16x16x64/, "negA 0 negB 1 3 2 reuseA reuseB"],
  [/^swmmac/, "0 1 3 2 reuseA reuseB"],
];

function fieldsOf(s: Selector, { args, data }: Value, opcode: Opcode, roles: string[]): Fields {
  const fields: Fields = { sources: [], modifiers: opcode.defaultModifiers, control: 0 };
  args.slice(0, roles.length).forEach((arg, index) => {
    const role = ROLES[roles[index]];
    if (role === undefined) fields.sources[Number(roles[index])] = s.get(arg);
    else role(fields, arg.imm, opcode);
  });
  if (fields.modifiers & ~(opcode.modifiers | opcode.defaultModifiers)) {
    throw s.refuse(`llvm.${(data as Intrinsic).name} has a modifier set that ${opcode.name} lacks`);
  }
  return fields;
}

/** Most MFMA instructions are named today by their number of blocks, which follows from the size of the result. */
function matrixOpcode(s: Selector, name: string, resultBits: number): Opcode | undefined {
  const asSpelled = s.target.opcode(mnemonic(`v_${name.replace(/\.tied$/, "").replaceAll(".", "_")}`));
  const [, result, rows, columns, depth, source] = /^mfma\.(\w+)\.(\d+)x(\d+)x(\d+)\.?(\w+)/.exec(name) ?? [];
  if (asSpelled !== undefined || result === undefined) return asSpelled;
  const blocks = (resultBits * 64) / (Number(result.slice(1)) * Number(rows) * Number(columns));
  const shape = `${rows}x${columns}x${depth}${blocks > 1 ? `_${blocks}b` : ""}`;
  return s.target.opcode(mnemonic(`v_mfma_${result}_${shape}_${source}`));
}

/** A factor of 4- or 6-bit floats may come in a longer vector than it fills. Says whether both are long enough. */
function trimFactors(s: Selector, opcode: Opcode, { sources, control }: Fields): boolean {
  return [0, 1].every((slot) => {
    const dwords = matrixDwords({ opcode, control }, slot, s.target);
    if (!(dwords <= sources[slot].dwords)) return false;
    sources[slot] = s.slice(sources[slot], 0, dwords);
    return true;
  });
}

function selectMatrix(s: Selector, value: Value, name: string, roles: string[]): Temp {
  const { target, fn } = s;
  // To LLVM, two scales that are the constant 0 mean no scaling.
  if (name.startsWith("mfma.scale") && isZero(value.args[6]) && isZero(value.args[8])) {
    const unscaled = name.replace(".scale", "");
    return selectMatrix(s, value, unscaled, roles.slice(0, 5));
  }
  const opcode = matrixOpcode(s, name, value.type.bits);
  if (opcode === undefined)
    throw s.refuse(`llvm.${(value.data as Intrinsic).name} does not exist on ${target.chip.name}`);
  const fields = fieldsOf(s, value, opcode, roles);
  const { sources, modifiers, control } = fields;
  if (opcode.traits.has("formats") && !trimFactors(s, opcode, fields))
    throw s.refuse(`a factor of llvm.${(value.data as Intrinsic).name} does not suit its format`);
  const fits = opcode.sources.every((info, slot) => info!.dwords === 0 || info!.dwords === sources[slot].dwords);
  if (!fits || value.type.bits !== 32 * opcode.dst!.dwords) {
    throw s.refuse(`the types of llvm.amdgcn.${name} are not those of wave${target.waveSize} on ${target.chip.name}`);
  }

  // The result may overlap its accumulator exactly, and nothing else.
  const sum = tiedSlot({ opcode, args: sources });
  const accumulator = s.partsOf(sources[sum]);
  const mustTie = name.endsWith(".tied") || (opcode.flags & OpcodeFlag.TiedDestination) !== 0;
  const takesConstant = (opcode.sources[sum]!.kinds & OperandKind.Constant) !== 0;
  const startsAtZero = !mustTie && takesConstant && accumulator.every((part) => isConstant(part, 0));
  const ties = !startsAtZero && accumulator.length === opcode.dst!.dwords;
  if (startsAtZero) {
    sources[sum] = fn.physical(operand(Reg.Zero, accumulator.length), accumulator.length);
  } else {
    const factors = sources.toSpliced(sum, 1).flatMap((source) => s.partsOf(source));
    const own = (part: Temp): Temp => (factors.includes(part) ? s.emit(V.mov_b32, [part]).dst! : part);
    sources[sum] = fn.tuple(mapped(accumulator, own));
  }
  const outside = Trait.ReadsOutsideExec | Trait.WritesOutsideExec;
  const inst = convergent(s, opcode.id, sources, outside | (ties ? Trait.Tied : Trait.EarlyClobber));
  inst.modifiers = modifiers;
  inst.control = control;
  return inst.dst!;
}

/** The rule of a matrix intrinsic, by its name without "llvm.". */
export function matrixRule(fullName: string): Rule | undefined {
  const name = fullName.replace(/^amdgcn\./, "");
  if (!/^(mfma|smfmac|wmma|swmmac)\./.test(name)) return undefined;
  const roles = MATRIX_OPERANDS.find(([pattern]) => pattern.test(name))![1].split(" ");
  return (s, value) => selectMatrix(s, value, name, roles);
}

/** Where a chip lacks `name`, `mixed` with both operands signed does the same. */
function dot(name: string, operands = "0 1 2 clamp", mixed = name): Rule {
  const [id, mixedId] = [mnemonic(name), mnemonic(mixed)];
  const roles = operands.split(" ");
  return (s, value) => {
    const opcode = s.opcode(s.has(id) || !s.has(mixedId) ? id : mixedId);
    const { sources, modifiers } = fieldsOf(s, value, opcode, roles);
    return s.op(opcode.id, sources, modifiers | (opcode.id === id ? 0 : Modifier.Neg * 3));
  };
}

export const DOT_INTRINSICS: Record<string, Rule> = {
  fdot2: dot("v_dot2_f32_f16"),
  "fdot2.f16.f16": dot("v_dot2_f16_f16"),
  "fdot2.bf16.bf16": dot("v_dot2_bf16_bf16"),
  "fdot2.f32.bf16": dot("v_dot2_f32_bf16"),
  "fdot2c.f32.bf16": dot("v_dot2c_f32_bf16"),
  sdot2: dot("v_dot2_i32_i16"),
  udot2: dot("v_dot2_u32_u16"),
  sdot4: dot("v_dot4_i32_i8", "0 1 2 clamp", "v_dot4_i32_iu8"),
  udot4: dot("v_dot4_u32_u8"),
  sdot8: dot("v_dot8_i32_i4", "0 1 2 clamp", "v_dot8_i32_iu4"),
  udot8: dot("v_dot8_u32_u4"),
  sudot4: dot("v_dot4_i32_iu8", "signedA 0 signedB 1 2 clamp"),
  sudot8: dot("v_dot8_i32_iu4", "signedA 0 signedB 1 2 clamp"),
  "dot4.f32.fp8.fp8": dot("v_dot4_f32_fp8_fp8"),
  "dot4.f32.fp8.bf8": dot("v_dot4_f32_fp8_bf8"),
  "dot4.f32.bf8.fp8": dot("v_dot4_f32_bf8_fp8"),
  "dot4.f32.bf8.bf8": dot("v_dot4_f32_bf8_bf8"),
};
