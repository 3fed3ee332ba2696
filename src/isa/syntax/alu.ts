// The text of scalar and vector ALU instructions.

import { hex } from "../../numbers.ts";
import { constantBits, inlineConstant } from "../constants.ts";
import { INTERP, MFMA, WMMA } from "../controls.ts";
import { type Form, hasShortForm } from "../forms.ts";
import { Encoding, Modifier } from "../instruction.ts";
import { DualForm, isWide, Slot } from "../layouts.ts";
import { DataType, Format, type Opcode } from "../opcode.ts";
import { operand, Reg } from "../operand.ts";
import { isMfma } from "../rows.ts";
import type { Target } from "../target.ts";
import { IMMEDIATES } from "./immediates.ts";
import { dpp8Options, dpp16Options, sdwaOptions } from "./lanes.ts";
import { printNumber } from "./numbers.ts";
import { result, source } from "./operands.ts";
import {
  bitList,
  choice,
  flag,
  inControl,
  inImmediate,
  inModifiers,
  numbered,
  type Option,
  type Positional,
  type Syntax,
  valued,
} from "./parts.ts";

function immediate(kind: string, form: Form, target: Target): Positional {
  const syntax = IMMEDIATES[kind];
  const max = form.held[Slot.Immediate];
  return {
    print: (inst) => syntax.print(inst.immediate & max, target),
    parse(scanner, inst) {
      const start = scanner.position;
      if (kind !== "branch") {
        inst.immediate = syntax.parse?.(scanner, target) ?? scanner.integer(-(max + 1) / 2, max) & max;
        return;
      }
      const { value = 0n } = scanner.expression("branch");
      if (value < -0x8000 || value > 0xffff) scanner.fail("a branch's offset has 16 bits", start);
      inst.immediate = Number(value) & max;
    },
    omit: kind === "optional" ? () => {} : undefined,
  };
}

/** The value of `s_setreg_imm32_b32`: always a literal, but written as any constant is. */
function registerValue(opcode: Opcode, target: Target): Positional {
  return {
    ...source(opcode, 0, Encoding.Short, target),
    print(inst) {
      const code = inlineConstant(DataType.B32, inst.literal, 0, target);
      const isInteger = code >= 0 && code < Reg.Half;
      return isInteger
        ? `${constantBits(code, DataType.B32)}`
        : printNumber(inst, Reg.Literal, opcode.sources[0]!, target);
    },
  };
}

const isWritten = (opcode: Opcode, index: number): boolean =>
  opcode.sources[index]!.implied === null || opcode.sources[index]!.implied === "literal";

export function scalarSyntax(opcode: Opcode, form: Form, target: Target): Syntax {
  const operands = opcode.dst === null ? [] : [result(opcode, "dst", target)];
  const kind = opcode.traits.get("imm");
  opcode.sources.forEach((info, index) => {
    if (kind === "hwreg" && info!.implied === "literal") operands.push(registerValue(opcode, target));
    else if (isWritten(opcode, index)) operands.push(source(opcode, index, Encoding.Short, target));
  });
  if (kind === "hwreg" && opcode.dst === null) operands.unshift(immediate(kind, form, target));
  else if (kind !== undefined) operands.push(immediate(kind, form, target));
  return { mnemonic: opcode.name, operands, options: [] };
}

const LAST_ATTRIBUTE = 32;

/** Such as `attr3.x`. */
export const attribute: Positional = {
  print: (inst) => `attr${INTERP.attribute.get(inst.control)}.${"xyzw"[INTERP.channel.get(inst.control)]}`,
  parse(scanner, inst) {
    const match = scanner.peek(/attr(\d+)\.([xyzw])\b/y);
    if (match === null || Number(match[1]) > LAST_ATTRIBUTE)
      scanner.fail(`expected attr0.x to attr${LAST_ATTRIBUTE}.w`);
    scanner.word();
    inst.control |= INTERP.attribute.of(Number(match![1])) | INTERP.channel.of("xyzw".indexOf(match![2]));
  },
};

const PARAMETERS = ["p10", "p20", "p0"];

const parameter: Positional = {
  print: (inst) => PARAMETERS[INTERP.parameter.get(inst.control)],
  parse(scanner, inst) {
    inst.control |= INTERP.parameter.of(scanner.oneOf(PARAMETERS));
  },
};

function vectorOperands(opcode: Opcode, encoding: number, form: Form, target: Target): Positional[] {
  const vcc = operand(Reg.VccLo, target.maskDwords);
  const operands: Positional[] = [];
  for (const key of ["dst", "sdst"] as const) {
    if (opcode[key] === null || form.impliesExec) continue;
    const part = result(opcode, key, target);
    if (
      opcode[key].type === DataType.LaneMask &&
      hasShortForm(opcode) &&
      (key === "dst" || opcode.sources.length > 2)
    ) {
      part.omit = (inst) => {
        inst[key] = vcc;
      };
    }
    operands.push(part);
  }
  opcode.sources.forEach((info, index) => {
    const isMask = info!.type === DataType.LaneMask;
    if (!isWritten(opcode, index) || (isMask && (encoding === DualForm.X || encoding === DualForm.Y))) return;
    const part = source(opcode, index, encoding, target);
    if (isMask) {
      part.omit = (inst) => {
        inst.sources[index] = vcc;
      };
    }
    operands.push(part);
  });
  if (opcode.traits.has("parameter")) operands.push(parameter);
  if (opcode.traits.has("attribute")) operands.splice(2, 0, attribute);
  return operands;
}

function mnemonicOf(opcode: Opcode, encoding: number, target: Target): string {
  const { name, traits, format } = opcode;
  if (encoding >= DualForm.X) return traits.has("onlydual") ? name : `v_dual_${name.slice(2)}`;
  if (opcode.dst === null) return name;
  const isCompare = format === Format.Vopc;
  if (encoding > Encoding.Sdwa) return name + (isWide(encoding) ? "_e64_dpp" : isCompare ? "" : "_dpp");
  if (encoding === Encoding.Sdwa) return isCompare && target.generation === 8 ? name : `${name}_sdwa`;
  const isShort = hasShortForm(opcode) && !isWide(encoding);
  const hasBoth = hasShortForm(opcode) && !traits.has("novop3") && !traits.has("unsuffixed");
  return hasBoth ? name + (isShort ? "_e32" : "_e64") : name;
}

const outputScale: Option = {
  names: ["mul", "div"],
  print: (inst) => ["", " mul:2", " mul:4", " div:2"][(inst.modifiers / Modifier.OutputScale) & 3],
  parse(scanner, inst, name) {
    scanner.expect(":");
    const start = scanner.position;
    const factor = scanner.integer(1, name === "mul" ? 4 : 2);
    if (factor === 3) scanner.fail("expected 1, 2 or 4", start);
    inst.modifiers |= (name === "div" && factor === 2 ? 3 : factor >> 1) * Modifier.OutputScale;
  },
};

const clamp = flag("clamp", inModifiers(Modifier.Clamp));
const bitop3 = numbered("bitop3", inImmediate(0, 8), { format: (table) => (table <= 10 ? `${table}` : hex(table)) });

/** The bits of `op_sel`, one for each entry of its list. */
function selectBits(opcode: Opcode, encoding: number, form: Form): number[] {
  const { traits, sources } = opcode;
  const taken = traits.has("byte_sel") ? 3 : traits.has("dst_byte_sel") ? 12 : 0;
  const allowed = (form.modifiers / Modifier.OpSel) & 15 & ~taken;
  if (allowed === 0 || traits.has("scale_sel") || traits.has("fi") || sources[2]?.type === DataType.LaneMask) return [];
  if (traits.has("lane_sel")) return [Modifier.OpSel, Modifier.OpSel << 1];

  const count = allowed & 4 ? 3 : sources.filter((info) => info!.implied === null).length;
  const bits = Array.from({ length: count }, (_, index) => (allowed & (1 << index)) * Modifier.OpSel);
  // A tied half goes with the result.
  if (opcode.format === Format.Vop2 && sources[2]?.implied === "tied") bits.push(Modifier.OpSelDst);
  const listsResult = opcode.format !== Format.Vopc || (!form.impliesExec && encoding === Encoding.Vop3);
  return listsResult ? [...bits, (allowed & 8) * Modifier.OpSel] : bits;
}

function vop3Options(opcode: Opcode, encoding: number, form: Form): Option[] {
  const { traits } = opcode;
  const selects = form.held[Slot.Modifiers] & Modifier.OpSel ? selectBits(opcode, encoding, form) : [];
  const options = selects.length > 0 ? [bitList("op_sel", "modifiers", selects)] : [];
  if (traits.has("bitop3")) options.unshift(bitop3);
  if (form.held[Slot.Modifiers] & Modifier.OpSel) {
    // The two bits of a source's byte_sel lie the other way round.
    const swap = (value: number): number => [0, 2, 1, 3][value];
    const format = (value: number): string => `${swap(value)}`;
    const lowest = inModifiers(Modifier.OpSel, 2);
    if (traits.has("byte_sel"))
      options.push(valued("byte_sel", lowest, (scanner) => swap(scanner.integer(0, 3)), { format }));
    if (traits.has("dst_byte_sel")) options.push(numbered("byte_sel", inModifiers(Modifier.OpSel << 2, 2)));
    if (traits.has("scale_sel")) options.push(numbered("scale_sel", inModifiers(Modifier.OpSel, 4)));
    if (traits.has("fi"))
      options.push(
        numbered("bound_ctrl", inModifiers(Modifier.OpSel << 1)),
        numbered("fi", inModifiers(Modifier.OpSel)),
      );
  }
  const output: Option[] = traits.has("high") ? [flag("high", inControl(INTERP.high))] : [];
  if (form.modifiers & Modifier.Clamp) output.push(clamp);
  if (form.modifiers & Modifier.OutputScale) output.push(outputScale);
  if (opcode.format === Format.Vinterp)
    return [...output, ...options, numbered("wait_exp", inControl(INTERP.waitExp), { always: true })];
  return traits.has("attribute") ? [...output, ...options] : [...options, ...output];
}

const prefixed = (prefix: string, names: string): string[] => names.split(" ").map((name) => prefix + name);
const MATRIX_FORMATS = prefixed("MATRIX_FMT_", "FP8 BF8 FP6 BF6 FP4");
const SCALE_ROWS = prefixed("MATRIX_SCALE_", "ROW0 ROW1");
const SCALE_FORMATS = prefixed("MATRIX_SCALE_FMT_", "E8 E5M3 E4M3");

function wmmaOptions({ traits }: Opcode): Option[] {
  const options = traits.has("index_key") ? [numbered("index_key", inControl(WMMA.indexKey))] : [];
  if (traits.has("formats")) {
    options.push(choice("matrix_a_fmt", inControl(WMMA.formatA), MATRIX_FORMATS));
    options.push(choice("matrix_b_fmt", inControl(WMMA.formatB), MATRIX_FORMATS));
  }
  if (traits.has("scales")) {
    options.push(choice("matrix_a_scale", inControl(WMMA.scaleRowA), SCALE_ROWS));
    options.push(choice("matrix_b_scale", inControl(WMMA.scaleRowB), SCALE_ROWS));
    options.push(choice("matrix_a_scale_fmt", inControl(WMMA.scaleFormatA), SCALE_FORMATS));
    options.push(choice("matrix_b_scale_fmt", inControl(WMMA.scaleFormatB), SCALE_FORMATS));
  }
  if (traits.has("scales") || traits.has("reuse")) {
    options.push(flag("matrix_a_reuse", inControl(WMMA.reuseA)), flag("matrix_b_reuse", inControl(WMMA.reuseB)));
  }
  return options;
}

function packedOptions(opcode: Opcode, target: Target): Option[] {
  const { traits, modifiers } = opcode;
  const options: Option[] = [];
  const count = Math.min(3, opcode.sources.length);
  const addList = (name: string, first: Modifier, usuallySet = false, always = false): void => {
    const bits = Array.from({ length: count }, (_, index) => modifiers & (first << index));
    if (bits.some(Boolean)) options.push(bitList(name, "modifiers", bits, usuallySet, always));
  };
  const mfma = isMfma(opcode, target);
  addList("op_sel", Modifier.OpSel);
  addList("op_sel_hi", Modifier.OpSelHi, opcode.defaultModifiers !== 0, traits.has("selectsbytes"));
  if (mfma) {
    options.push(numbered("cbsz", inControl(MFMA.cbsz)));
    if (!traits.has("formats")) options.push(numbered("abid", inControl(MFMA.abid)));
    if (traits.has("blgp")) options.push(numbered("blgp", inControl(MFMA.blgp)));
    if (traits.has("negate"))
      options.push(
        bitList(
          "neg",
          "control",
          [1, 2, 4].map((bit) => MFMA.blgp.of(bit)),
        ),
      );
    return options;
  }
  options.push(...wmmaOptions(opcode));
  if (!traits.has("mix")) {
    addList("neg_lo", Modifier.Neg);
    addList("neg_hi", Modifier.Abs);
  }
  return modifiers & Modifier.Clamp ? [...options, clamp] : options;
}

export function vectorSyntax(opcode: Opcode, encoding: number, form: Form, target: Target): Syntax {
  const options = opcode.format === Format.Vop3p ? packedOptions(opcode, target) : vop3Options(opcode, encoding, form);
  if (encoding === Encoding.Sdwa) options.push(...sdwaOptions(opcode));
  if (encoding === Encoding.Dpp16 || encoding === Encoding.Vop3Dpp16) options.push(...dpp16Options(target));
  if (encoding === Encoding.Dpp8 || encoding === Encoding.Vop3Dpp8) options.push(...dpp8Options());
  return {
    mnemonic: mnemonicOf(opcode, encoding, target),
    operands: vectorOperands(opcode, encoding, form, target),
    options,
  };
}
