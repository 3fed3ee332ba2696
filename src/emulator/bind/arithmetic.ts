// Binds the operations that have a row in the table of meanings.
import { Family, Feature } from "../../isa/chips.ts";
import { SDWA, SdwaSelect } from "../../isa/controls.ts";
import { Encoding, Instruction, Modifier } from "../../isa/instruction.ts";
import { MODE } from "../../isa/mode.ts";
import { canonicalName, DataType, Format, mnemonic, type Opcode, OpcodeFlag } from "../../isa/opcode.ts";
import { codeOf, dwordsOf, isVgpr, NONE, type Operand } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { HEAP } from "../core/heap.ts";
import { Field } from "../core/records.ts";
import { meaningOf } from "../meanings/index.ts";
import type { Meaning, ValueType } from "../meanings/table.ts";
import { FLOAT_MODE } from "../mode.ts";
import { ROW, Slot } from "../registers.ts";
import { type Routine, routineOf } from "../routines.ts";
import { isHalf, operandTypes, type Shape } from "../shape.ts";
import { constantSource, registerSource, type Source } from "../step.ts";
import { BitRule } from "./bitwise.ts";
import { permuteSource } from "./dpp.ts";
import { indexOperands } from "./indexed.ts";
import { type Site, setSource } from "./site.ts";

/** What differs between the instructions of one operation. */
type Variant = Pick<Shape, "modifiers" | "sdwa" | "mode">;

/** An operation on one target, with the routines of the shapes that it has come in. */
class Operation {
  readonly meaning: Meaning;
  readonly types: readonly ValueType[];
  readonly writesExec: boolean;
  readonly bitRule: BitRule | null;
  private readonly routines: (Variant & { routine: Routine })[] = [];

  constructor(opcode: Opcode, meaning: Meaning) {
    this.meaning = meaning;
    this.types = operandTypes(meaning);
    this.writesExec = (opcode.flags & OpcodeFlag.WritesExec) !== 0;
    this.bitRule = meaning.traits.includes("bitwise") ? new BitRule(meaning) : null;
  }

  routineFor({ target, mode }: Site, instruction: Instruction): Routine {
    const modifiers = instruction.modifiers & ~ignoredSelections(instruction, target);
    const sdwa = instruction.encoding === Encoding.Sdwa ? instruction.control : -1;
    for (const known of this.routines) {
      if (known.modifiers === modifiers && known.sdwa === sdwa && known.mode === mode) return known.routine;
    }
    const routine = routineOf(shapeOf(instruction.opcode, this.meaning, { modifiers, sdwa, mode }, target));
    this.routines.push({ modifiers, sdwa, mode, routine });
    return routine;
  }
}

const operations = new Map<Opcode, Operation | null>();

function operationOf(opcode: Opcode, target: Target): Operation | null {
  let operation = operations.get(opcode);
  if (operation === undefined) {
    const name = canonicalName(opcode.id);
    const meaning = meaningOf(target.family === Family.Gfx942 && /_(fp|bf)8/.test(name) ? `${name}_fnuz` : name);
    operation = meaning === undefined ? null : new Operation(opcode, meaning);
    operations.set(opcode, operation);
  }
  return operation;
}

export function bindArithmetic(site: Site): boolean {
  const { instruction, name } = site;
  const operation = operationOf(instruction.opcode, site.target);
  if (operation === null) return bindPackedMove(site);
  if (instruction.paired !== null) return bindPair(site, operation, instruction.paired);
  const result = site.place(instruction.dst);
  if (operation.bitRule !== null) {
    const { types } = operation;
    const first = sourceOf(site, instruction, 0, types[0]);
    operation.bitRule.emit(site, result, first, types.length > 1 ? sourceOf(site, instruction, 1, types[1]) : first);
    return true;
  }
  const record = emitOperation(site, instruction, operation, result);
  if (MODE.indexesVgprs.get(site.mode) && name.startsWith("v_")) indexOperands(site, record, operation.types.length);
  return true;
}

/** Reading a source can add a step, so all are read before the record is made. */
const sourcesRead: Source[] = [];

function emitOperation(site: Site, instruction: Instruction, operation: Operation, dst: number): number {
  const { types } = operation;
  for (let index = 0; index < types.length; index++)
    sourcesRead[index] = sourceOf(site, instruction, index, types[index]);
  const sdst = operation.writesExec ? Slot.Exec : site.place(instruction.sdst);
  const permutes = instruction.encoding >= Encoding.Dpp16;
  if (permutes) sourcesRead[0] = permuteSource(site, sourcesRead[0]);
  const record = site.emitRoutine(
    operation.routineFor(site, instruction),
    dst,
    sdst,
    permutes ? Slot.Enabled : Slot.Exec,
  );
  for (let index = 0; index < types.length; index++) setSource(record, index, sourcesRead[index]);
  HEAP[record + Field.Immediate] = instruction.immediate;
  return record;
}

const IGNORES_RESULT_SELECT = /^v_cvt_f32_(fp|bf)8/;
const ALL_UPPER_HALVES = Modifier.OpSelHi * 7;
/** gfx9 added `op_sel` to these, and with it they keep the other half. */
const KEEPS_HALF_ON_GFX9 = /^v_(mac|madak|madmk|fmac)_f16/;

/** gfx1250 reads one dword of a scalar source of packed f32 math, for both results. */
function ignoredSelections({ opcode, sources }: Instruction, target: Target): number {
  if (target.family !== Family.Gfx125 || opcode.format !== Format.Vop3p) return 0;
  const isIgnored = (index: number): boolean =>
    opcode.sources[index]?.type === DataType.PackedF32 && !isVgpr(sources[index]);
  return sources.reduce(
    (bits, _, index) => bits | (isIgnored(index) ? (Modifier.OpSel | Modifier.OpSelHi) << index : 0),
    0,
  );
}

function shapeOf(
  { format, flags }: Opcode,
  meaning: Meaning,
  { modifiers, sdwa, mode }: Variant,
  target: Target,
): Shape {
  const { traits } = meaning;
  const scalar = meaning.name.startsWith("s_") || meaning.name.startsWith("v_s_");
  const keepsHalf = format === Format.Vop3 || format === Format.Vop3p || KEEPS_HALF_ON_GFX9.test(meaning.name);
  const chipClearsHalf = target.generation <= 8 || (target.has(Feature.Zeroes16BitHigh) && !keepsHalf);
  const usesPairs = traits.includes("packed") || meaning.parameters[0].endsWith("x2");
  const tiesUpperHalf = isHalf(meaning.result) && flags & OpcodeFlag.TiedDestination && modifiers & Modifier.OpSelDst;
  const impliedHalves =
    (usesPairs && format !== Format.Vop3p ? ALL_UPPER_HALVES : 0) | (tiesUpperHalf ? Modifier.OpSel << 2 : 0);
  const usesFloats = /f(16|32|64)/.test(meaning.name);
  const scales = (modifiers & (Modifier.OutputScale * 3)) !== 0;
  // gfx12 has no such bits: it always clamps a NaN to zero, and has no IEEE mode. Shapes that ignore them are alike.
  const heedsIeee = target.has(Feature.IeeeMode) && (scales || meaning.parameters.includes("signals"));
  const floatMode = target.has(Feature.IeeeMode) ? mode : MODE.dx10Clamp.set(mode, 1);
  return {
    meaning,
    scalar,
    modifiers: modifiers | impliedHalves,
    sdwa: sdwa >= 0 && IGNORES_RESULT_SELECT.test(meaning.name) ? SDWA.dstSelect.set(sdwa, SdwaSelect.Dword) : sdwa,
    mode: usesFloats ? floatMode & FLOAT_MODE & (heedsIeee ? -1 : ~MODE.ieee.of(1)) : 0,
    clearsHalf:
      isHalf(meaning.result) &&
      !traits.includes("preserves") &&
      (scalar || traits.includes("zeroes") || chipClearsHalf),
    obeysDenormalMode: !traits.includes("selects") || target.has(Feature.MinMaxFlushes),
    alwaysScales: scales && !target.has(Feature.IeeeMode),
  };
}

function sourceOf(site: Site, instruction: Instruction, index: number, type: ValueType): Source {
  const { opcode, sources, modifiers, immediate, dst } = instruction;
  if (opcode.format === Format.Sopk) {
    const constant = constantSource(opcode.name.endsWith("u32") ? immediate & 0xffff : (immediate << 16) >> 16);
    // A compare has its register first. For the others the constant is first, and then the old result.
    if (dst === NONE) return index === 0 ? site.source(sources[0]) : constant;
    return index === 0 ? constant : site.source(dst);
  }
  let dataType = opcode.sources[index]?.type ?? DataType.B32;
  if (type === "mix" || type === "mixbf") {
    const half = type === "mix" ? DataType.F16 : DataType.BF16;
    dataType = modifiers & (Modifier.OpSelHi << index) ? half : DataType.F32;
  }
  // gfx1250 gives bf16 the constants of f32, and an operation that has `op_sel` must pick their upper half itself.
  const isBrain = dataType === DataType.BF16 || dataType === DataType.PackedBF16;
  const hasOpSel = opcode.format >= Format.Vop3 || instruction.encoding === Encoding.Vop3;
  if (isBrain && hasOpSel && site.target.family === Family.Gfx125) dataType = DataType.F32;
  return site.source(sources[index], dataType, instruction);
}

const overlap = (a: Operand, b: Operand): boolean =>
  codeOf(a) < codeOf(b) + dwordsOf(b) && codeOf(b) < codeOf(a) + dwordsOf(a);

const V_MOV_B32 = mnemonic("v_mov_b32");

function emitMove(site: Site, to: number, from: Source): void {
  const move = new Instruction(site.target.opcode(V_MOV_B32)!, NONE, []);
  setSource(site.emitRoutine(operationOf(move.opcode, site.target)!.routineFor(site, move), to), 0, from);
}

/** Both operations read their sources before either writes. */
function bindPair(site: Site, operation: Operation, paired: Instruction): boolean {
  const { instruction } = site;
  const pairedOperation = operationOf(paired.opcode, site.target);
  if (pairedOperation === null) {
    site.refuse(paired.opcode.name);
    return true;
  }
  const result = site.place(instruction.dst);
  const mustHold = paired.sources.some((source) => overlap(source, instruction.dst));
  emitOperation(site, instruction, operation, mustHold ? Slot.Held : result);
  emitOperation(site, paired, pairedOperation, site.place(paired.dst));
  for (let dword = 0; mustHold && dword < dwordsOf(instruction.dst); dword++) {
    emitMove(site, result + dword * ROW, registerSource(Slot.Held + dword * ROW));
  }
  return true;
}

/** `v_pk_mov_b32` takes one dword from each source, as their `op_sel` bits say. */
function bindPackedMove(site: Site): boolean {
  if (site.name !== "v_pk_mov_b32") return false;
  const { sources, modifiers, dst } = site.instruction;
  const [lower, upper] = sources.map((value, index) => {
    const source = site.source(value, DataType.PackedF32);
    if ((modifiers & (Modifier.OpSel << index)) === 0) return source;
    return source.at < 0 ? constantSource(source.high) : registerSource(source.at + (source.spread ? ROW : 1));
  });
  const result = site.place(dst);
  emitMove(site, Slot.Held, upper);
  emitMove(site, result, lower);
  emitMove(site, result + ROW, registerSource(Slot.Held));
  return true;
}
