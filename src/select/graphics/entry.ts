// A shader's two ends: the registers that the hardware starts it with, and those it leaves for the driver's epilogue.

import type { Body, Value } from "../../ir/body.ts";
import type { Metadata } from "../../ir/module.ts";
import { IntPredicate, Op } from "../../ir/ops.ts";
import type { Type } from "../../ir/types.ts";
import { Feature } from "../../isa/features.ts";
import { mnemonic } from "../../isa/opcode.ts";
import { Reg } from "../../isa/operand.ts";
import { listOf, mapped, tabulate } from "../../lists.ts";
import { isReturnedInVgprs, pieceCount } from "../../lower/calls.ts";
import { tupleOf } from "../../lower/module/attributes.ts";
import { FIRST_CHAINED_VGPR } from "../../lower/module/shader.ts";
import { isComposite, partCount, partType } from "../../lower/values.ts";
import { CHAINED_RESOURCE } from "../../machine/frame.ts";
import { Bank, isVector, Kind, type Temp, Trait } from "../../machine/mir.ts";
import { S, V } from "../../machine/mnemonics.ts";
import { OsAbi } from "../../object/elf.ts";
import type { Shader } from "../../object/program.ts";
import { highBitsOfShortPointers } from "../addresses.ts";
import { chooseByCompare } from "../conditions.ts";
import { constraintsOf } from "../inputs.ts";
import { relocatedDword } from "../pointers.ts";
import { bitField } from "../scalar-or-vector.ts";
import type { Rule, Selector } from "../selector.ts";
import { nameOf } from "./operands.ts";

/** The registers that the convention has for arguments, and as many for results. */
const MOST_SGPRS = 44;
const MOST_VGPRS = 136;
const MOST_CHAINED_VGPRS = 255;

/** Leaves a run of callee-saved VGPRs for whole-wave values. */
const ROOM_FOR_CALLS = 24;

const CHAINED = "values to pass on";

const INPUT_SLOTS = 16;
const BARYCENTRIC_SLOTS = 0x7f;
const PERSPECTIVE_SLOTS = 0xf;
const POSITION_W_SLOT = 1 << 11;

/** With these slots the hardware would hang. */
const lacksBarycentrics = (slots: number): boolean =>
  (slots & BARYCENTRIC_SLOTS) === 0 || ((slots & POSITION_W_SLOT) !== 0 && (slots & PERSPECTIVE_SLOTS) === 0);

/** The dwords of each parameter that comes in VGPRs. */
function vectorParameters(s: Selector, { symbol, params }: Body): Value[][] {
  let next = 0;
  const groups = symbol.valueType.members.map((type, index) => {
    if (symbol.params[index].attributes.has("byval")) throw s.refuse("a shader can't have a byval parameter");
    const first = next;
    next += pieceCount(s.target, type);
    return params.slice(first, next);
  });
  return groups.filter((pieces) => pieces[0]?.imm2 === 0);
}

/** Chooses a pixel shader's inputs, and returns those that arrive. */
function enableInputs(s: Selector, shader: Shader, inputs: Value[][]): Value[][] {
  inputs.slice(0, INPUT_SLOTS).forEach((pieces, slot) => {
    if (pieces.some(({ id }) => s.uses[id] > 0)) shader.enabledInputs |= 1 << slot;
  });
  shader.placedInputs |= shader.enabledInputs;
  const arriving = inputs.filter((_, slot) => slot >= INPUT_SLOTS || (shader.placedInputs >> slot) & 1);
  if (lacksBarycentrics(shader.placedInputs)) {
    shader.placedInputs |= 1;
    shader.enabledInputs |= 1;
    shader.vgprs = 2;
  }
  if (shader.system === OsAbi.Pal && lacksBarycentrics(shader.enabledInputs)) {
    shader.enabledInputs |= shader.placedInputs & -shader.placedInputs;
  }
  return arriving;
}

function requireRegister(s: Selector, code: number, what: string): number {
  const { frame } = s.fn;
  const isChain = frame.shader!.isChained || what === CHAINED;
  const isVgpr = code >= Reg.V0;
  if (isVgpr && isChain) frame.makeRoomFor(code - Reg.V0 + 1);
  const chainedSgprs = frame.usesBuffer ? CHAINED_RESOURCE : Reg.VccLo;
  const room = frame.hasCalls ? ROOM_FOR_CALLS : 0;
  const [sgprs, vgprs] = isChain
    ? [chainedSgprs, MOST_CHAINED_VGPRS - room]
    : [MOST_SGPRS, Math.min(MOST_VGPRS, frame.maxVgprs - room)];
  const most = isVgpr ? Reg.V0 + vgprs : sgprs;
  if (isVgpr) frame.passesIn(code - Reg.V0);
  if (code < most && frame.isAllocatable(code)) return code;
  throw s.refuse(`this shader has too many ${what} in ${isVgpr ? "VGPRs" : "SGPRs"}`);
}

export function receiveShaderInputs(s: Selector, body: Body): void {
  const shader = s.fn.frame.shader!;
  if (shader.isChained) requireChains(s);
  const receive = (piece: Value, code: number): void => {
    if (s.uses[piece.id] > 0) s.temps[piece.id] = s.inputs.arrivesIn(requireRegister(s, code, "arguments"));
  };
  for (const piece of body.params) if (piece.imm2 === 1) receive(piece, shader.sgprs++);
  const inputs = vectorParameters(s, body);
  const arriving = shader.stage === "ps" ? enableInputs(s, shader, inputs) : inputs;
  for (const piece of arriving.flat()) receive(piece, Reg.V0 + shader.vgprs++);
}

/** For each dword of a result, whether it goes in a VGPR. */
function vectorPieces(s: Selector, type: Type): boolean[] {
  if (!isComposite(type)) return new Array<boolean>(pieceCount(s.target, type)).fill(isReturnedInVgprs(s.target, type));
  return tabulate(partCount(type), (index) => vectorPieces(s, partType(type, index))).flat();
}

const asScalar = (s: Selector, temp: Temp): Temp => (isVector(temp) ? s.emit(V.readfirstlane_b32, [temp]).dst! : temp);

/** Results are left in SGPRs and VGPRs, for code that the driver appends. */
export function returnFromShader(s: Selector, { args }: Value): null {
  const next = { sgpr: 0, vgpr: Reg.V0 };
  const inVgpr = vectorPieces(s, s.context.node.symbol.valueType.element);
  const registers = args.map((_, index) => requireRegister(s, inVgpr[index] ? next.vgpr++ : next.sgpr++, "results"));
  const values = mapped(args, (arg, index) => {
    if (arg.op === Op.Undef) return s.fn.undefined;
    return inVgpr[index] ? s.get(arg) : asScalar(s, s.get(arg));
  });
  const inst = s.append(Kind.Return, s.pseudo, null, values, Trait.Effect | Trait.Barrier);
  inst.data = constraintsOf(registers, []);
  return null;
}

function requireChains(s: Selector): void {
  if (s.target.generation < 10) throw s.refuse(`chained shaders are not supported on ${s.target.chip.name}`);
}

/** Operands: the shader to jump to, its exec, its SGPR and VGPR arguments, and flags. */
function selectChain(s: Selector, call: Value): null {
  const [address, mask, scalars, vectors] = mapped(call.args.slice(0, 4), (arg) => s.partsOf(s.get(arg)));
  requireChains(s);
  if (s.fn.frame.shader?.stage !== "cs") throw s.refuse(`${nameOf(call)} is for compute shaders`);
  if (call.args[4].imm !== 0) throw s.refuse(`${nameOf(call)} with dynamic VGPRs is not supported`);
  if (mask.length !== s.target.maskDwords)
    throw s.refuse(`the mask of ${nameOf(call)} must have ${s.target.waveSize} bits`);
  if (scalars.length % 2 === 1) scalars.push(s.fn.undefined);
  const values = [...scalars, address[0], address[1] ?? s.constant(highBitsOfShortPointers(s)), ...mask];
  const registers = [...values.keys(), ...vectors.map((_, index) => Reg.V0 + FIRST_CHAINED_VGPR + index)];
  const args = [...values.map((value) => asScalar(s, value)), ...vectors];
  for (const code of registers) requireRegister(s, code, CHAINED);
  const { frame } = s.fn;
  frame.chainsOn = true;
  for (let index = 0; frame.usesBuffer && index < 4; index++) {
    args.push(s.inputs.read(frame.scratchResource + index));
    registers.push(CHAINED_RESOURCE + index);
  }
  const inst = s.append(Kind.Return, s.opcode(S.setpc_b64), null, args, Trait.Effect | Trait.Barrier);
  inst.data = constraintsOf(registers, []);
  inst.immediate = scalars.length;
  return null;
}

const BIT_MASKS = [mnemonic("s_bfm_b32"), mnemonic("s_bfm_b64")];
const LANE_COUNT_BITS = 7;

/** Sets exec before all else that the function does. */
function initializeExec(s: Selector, call: Value, mask: () => Temp): null {
  const { block, out } = s;
  if (block !== s.fn.blocks[0]) throw s.refuse(`${nameOf(call)} must be in the entry block`);
  s.fn.frame.initializesExec = true;
  s.forget();
  s.moveTo(block, listOf());
  s.write(s.fn.maskOps.mov, s.exec, [mask()]);
  out.splice(1, 0, ...s.out);
  s.moveTo(block, out);
  return null;
}

/** Gives the lanes that were active. */
function selectWholeWave(s: Selector, call: Value): Temp {
  if (s.fn.frame.shader === null) throw s.refuse(`${nameOf(call)} is for shaders`);
  const active = s.fn.temp(Bank.Scalar, s.target.maskDwords);
  initializeExec(s, call, () => {
    s.write(s.fn.maskOps.mov, active, [s.exec]);
    return s.fn.mask(true);
  });
  return active;
}

function maskOfCount(s: Selector, call: Value): Temp {
  const input = s.get(call.args[0]);
  if (input.def?.kind !== Kind.Entry || isVector(input)) throw s.refuse(`${nameOf(call)} takes an inreg argument`);
  const { waveSize, maskDwords } = s.target;
  const count = bitField(s, input, call.args[1].imm & 31, LANE_COUNT_BITS, false);
  const some = s.op(BIT_MASKS[maskDwords - 1], [count, s.zero]);
  return chooseByCompare(s, IntPredicate.Eq, count, s.constant(waveSize), s.fn.mask(true), some);
}

export const ENTRY_INTRINSICS: Record<string, Rule> = {
  "init.exec": (s, call) => initializeExec(s, call, () => s.slice(s.get(call.args[0]), 0, s.target.maskDwords)),
  "init.exec.from.input": (s, call) => initializeExec(s, call, () => maskOfCount(s, call)),
  "init.whole.wave": selectWholeWave,
  "cs.chain": selectChain,
  "implicit.buffer.ptr": (s, call) => {
    if (s.fn.frame.shader?.system !== OsAbi.Mesa3d) throw s.refuse(`${nameOf(call)} is for shaders under mesa3d`);
    return s.inputs.implicitBuffer();
  },
  "reloc.constant": (s, call) => {
    const [name] = tupleOf(call.args[0].data as Metadata);
    if (typeof name !== "string" || name === "") throw s.refuse(`${nameOf(call)} takes a node that holds a name`);
    return relocatedDword(s, name, "abs32@lo");
  },
  "s.getpc": (s) => {
    const counter = s.emit(S.getpc_b64, listOf()).dst!;
    return !s.target.has(Feature.ShortProgramCounter)
      ? counter
      : s.fn.pair(s.low(counter), bitField(s, s.high(counter), 0, 16, true));
  },
};
