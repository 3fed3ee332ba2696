// What a function is entered with: ids, pointers, parameters and its stack. Each is defined when it is first needed.

import type { Value } from "../ir/body.ts";
import { Feature } from "../isa/features.ts";
import { operand, Reg, sgpr } from "../isa/operand.ts";
import { listOf } from "../lists.ts";
import { RETURN_ADDRESS, WORKITEM_IDS } from "../machine/frame.ts";
import { Bank, type Constraints, type Inst, Kind, type Temp, Trait } from "../machine/mir.ts";
import { S } from "../machine/mnemonics.ts";
import { type KernelRegisterLayout, layoutOf } from "../object/kernel-inputs.ts";
import { KernelInput } from "../object/program.ts";
import * as word from "./scalar-or-vector.ts";
import type { Selector } from "./selector.ts";
import { addOffset64 } from "./wide.ts";

export interface ScalarInput {
  input: KernelInput;
  dwords: number;
  inKernel: keyof KernelRegisterLayout;
  /** Where a call passes it. In place of the kernel's arguments, a callee gets the hidden ones. */
  inFunction: number;
}

const scalarInput = (
  input: KernelInput,
  dwords: number,
  inKernel: keyof KernelRegisterLayout,
  inFunction: number,
): ScalarInput => ({
  input,
  dwords,
  inKernel,
  inFunction,
});

export const DISPATCH = scalarInput(KernelInput.DispatchPtr, 2, "dispatchPtr", 4);
export const QUEUE = scalarInput(KernelInput.QueuePtr, 2, "queuePtr", 6);
export const ARGUMENTS = scalarInput(KernelInput.KernargSegmentPtr, 2, "kernargSegmentPtr", 8);
export const DISPATCH_ID = scalarInput(KernelInput.DispatchId, 2, "dispatchId", 10);
export const WORKGROUP_IDS = [
  scalarInput(KernelInput.WorkgroupIdX, 1, "workgroupIdX", 12),
  scalarInput(KernelInput.WorkgroupIdY, 1, "workgroupIdY", 13),
  scalarInput(KernelInput.WorkgroupIdZ, 1, "workgroupIdZ", 14),
];
const WORKITEM_INPUTS = [0, KernelInput.WorkitemIdY, KernelInput.WorkitemIdZ];
const ID_BITS = 10;

export const constraintsOf = (registers: number[], results: Temp[]): Constraints => ({
  registers,
  results,
  ties: [],
  placed: [],
  loans: [],
  text: "",
  position: 0,
});

export class Inputs {
  /** The frame offset of each alloca and `byval` parameter. */
  readonly frameOffsets = new Map<Value, number>();
  private readonly s: Selector;
  private readonly entry: Inst;
  private readonly results: Temp[] = listOf();
  private readonly scalars = new Map<ScalarInput, Temp>();
  private readonly idRegisters: (Temp | undefined)[] = [];
  private readonly preloadedDwords: (Temp | undefined)[] = [];
  private implicitBufferPair: Temp | undefined;
  private returnAddressParts: Temp[] | undefined;

  constructor(s: Selector) {
    this.s = s;
    this.entry = s.append(Kind.Entry, s.pseudo, null, listOf(), Trait.Effect | Trait.Barrier);
    this.entry.data = constraintsOf([], this.results);
  }

  /** The value that a register has on entry. */
  arrivesIn(code: number): Temp {
    const temp = this.s.fn.temp(code >= Reg.V0 ? Bank.Vector : Bank.Scalar);
    temp.def = this.entry;
    temp.fixed = code;
    this.results.push(temp);
    return temp;
  }

  /** A shader, and a function of the graphics convention, has only its arguments. */
  get isGraphics(): boolean {
    return this.s.fn.frame.shader !== null || this.s.context.node.symbol.convention === "amdgpu_gfx";
  }

  private requireCompute(): void {
    if (this.isGraphics) throw this.s.refuse("a shader has no such input: pass it as an argument");
  }

  /** Mesa's pointer in s[0:1]. */
  implicitBuffer(): Temp {
    this.implicitBufferPair ??= this.s.fn.pair(this.arrivesIn(0), this.arrivesIn(1));
    return this.implicitBufferPair;
  }

  scalar(row: ScalarInput): Temp {
    this.requireCompute();
    let temp = this.scalars.get(row);
    if (temp === undefined) {
      const first = this.arrivesIn(row.inFunction);
      temp = row.dwords === 1 ? first : this.s.fn.pair(first, this.arrivesIn(row.inFunction + 1));
      this.scalars.set(row, temp);
      this.s.fn.frame.inputs |= row.input;
    }
    return temp;
  }

  /** The dword at an offset in a kernel's arguments, or null if it must be loaded. */
  preloaded(offset: number): Temp | null {
    const { fn, context } = this.s;
    const index = offset / 4;
    if (!Number.isInteger(index) || index < 0 || index >= context.preload!.most) return null;
    fn.frame.preloaded = Math.max(fn.frame.preloaded, index + 1) | 0;
    this.preloadedDwords[index] ??= this.arrivesIn(0);
    return this.preloadedDwords[index];
  }

  implicitArguments(): Temp {
    return addOffset64(this.s, this.scalar(ARGUMENTS), this.s.context.implicitOffset);
  }

  returnAddress(): Temp[] {
    this.returnAddressParts ??= [this.arrivesIn(RETURN_ADDRESS), this.arrivesIn(RETURN_ADDRESS + 1)];
    return this.returnAddressParts;
  }

  /** A copy of a register that is not allocated. */
  read(code: number, dwords = 1): Temp {
    const { s } = this;
    return s.emit(dwords === 1 ? S.mov_b32 : S.mov_b64, [s.fn.physical(operand(code, dwords), dwords)]).dst!;
  }

  /** The private address that a stack register stands for. */
  stackAddress(register: number): Temp {
    const { s } = this;
    const { stackScale } = s.fn.frame;
    if (stackScale === 1) return this.read(register);
    return s.emit(S.lshr_b32, [s.fn.physical(sgpr(register), 1), s.constant(Math.log2(stackScale))]).dst!;
  }

  frameAddress(offset: number): Temp {
    const { s } = this;
    const { base } = s.fn.frame;
    return word.add(s, base < 0 ? s.zero : this.stackAddress(base), s.constant(offset));
  }

  /** The work-group's id or, in a launch with clusters, the cluster's. */
  launchedId(dimension: number): Temp {
    const { s } = this;
    if (!s.target.has(Feature.ArchitectedSgprs)) return this.scalar(WORKGROUP_IDS[dimension]);
    s.fn.frame.inputs |= WORKGROUP_IDS[dimension].input;
    if (dimension === 0) return this.read(Reg.Ttmp0 + 9);
    const both = s.fn.physical(operand(Reg.Ttmp0 + 7), 1);
    return dimension === 1 ? word.and(s, both, s.constant(0xffff)) : word.shiftRight(s, both, s.constant(16));
  }

  private idRegister(index: number): Temp {
    this.idRegisters[index] ??= this.arrivesIn(Reg.V0 + (this.s.fn.frame.isKernel ? index : WORKITEM_IDS));
    return this.idRegisters[index];
  }

  private get idsArePacked(): boolean {
    return !this.s.fn.frame.isKernel || this.s.target.has(Feature.PackedWorkitemIds);
  }

  private hasDimension(dimension: number): boolean {
    const { node, maxWorkgroupSize } = this.s.context;
    return dimension === 0 || ((node.inputs & WORKITEM_INPUTS[dimension]) !== 0 && maxWorkgroupSize[dimension] > 1);
  }

  workitemId(dimension: number): Temp {
    const { s } = this;
    this.requireCompute();
    if (!this.hasDimension(dimension)) return s.zero;
    s.fn.frame.inputs |= WORKITEM_INPUTS[dimension];
    const isAlone = s.fn.frame.isKernel && !this.hasDimension(1) && !this.hasDimension(2);
    let id: Temp;
    if (!this.idsArePacked || isAlone) id = this.idRegister(dimension);
    else if (dimension === 0) id = word.and(s, this.idRegister(0), s.constant(2 ** ID_BITS - 1));
    else id = word.bitField(s, this.idRegister(0), dimension * ID_BITS, ID_BITS, false);
    return word.narrow(id, 32 - Math.clz32(s.context.maxWorkgroupSize[dimension] - 1));
  }

  /** All the ids that a callee with these `KernelInput` bits needs, in one dword. */
  packedWorkitemIds(inputs: number): Temp {
    const { s } = this;
    let ids = this.idRegister(0);
    for (const dimension of [1, 2]) {
      if (!(inputs & WORKITEM_INPUTS[dimension]) || !this.hasDimension(dimension)) continue;
      s.fn.frame.inputs |= WORKITEM_INPUTS[dimension];
      if (this.idsArePacked) continue;
      ids = word.or(s, ids, word.shiftLeft(s, this.idRegister(dimension), s.constant(dimension * ID_BITS)));
    }
    return ids;
  }

  /** Once all inputs are known, so are their registers. */
  finish(): void {
    const { fn, target } = this.s;
    const { frame } = fn;
    if (this.results.length > 0) this.entry.dst = fn.tuple([...this.results]);
    if (!frame.isKernel || frame.shader !== null) return;
    frame.preloaded = Math.max(frame.preloaded, this.s.context.preload?.asked ?? 0) | 0;
    frame.inputs |= KernelInput.WorkgroupIdX | (frame.preloaded > 0 ? KernelInput.KernargSegmentPtr : 0);
    if (frame.inputs & KernelInput.WorkitemIdZ) frame.inputs |= KernelInput.WorkitemIdY;
    if (!target.has(Feature.ArchitectedFlatScratch)) {
      frame.usesFlatScratch &&= target.has(Feature.FlatInstructions);
      if (frame.usesBuffer) frame.inputs |= KernelInput.PrivateSegmentBuffer;
      if (frame.usesFlatScratch || !frame.usesBuffer) frame.inputs |= KernelInput.FlatScratchInit;
    }
    const layout = layoutOf(frame, target);
    for (const [index, temp] of this.preloadedDwords.entries())
      if (temp) temp.fixed = layout.preloadedArguments + index;
    for (const [row, temp] of this.scalars) {
      for (const [index, part] of temp.parts.entries()) part.fixed = (layout[row.inKernel] + index) | 0;
    }
  }
}
