// All that a launch must know of a shader, from its IR.
import { analyzeUniformity, variesAt } from "../../analysis/uniformity.ts";
import type { Body, Value } from "../../ir/body.ts";
import type { FunctionSymbol, Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { memberType, scalarOf, type Type } from "../../ir/types.ts";
import { maxWorkGroupSize, requiredWorkGroupSize } from "../../ir/work-group.ts";
import type { Target } from "../../isa/target.ts";
import { isReturnedInVgprs } from "../../lower/calls.ts";
import { floatModeOf, integerAttribute } from "../../lower/module/attributes.ts";
import { OsAbi } from "../../object/elf.ts";
import type { UndefinedBits } from "../outcome.ts";
import { dwordsIn } from "./dwords.ts";
import { type Input, UNDEFINED, Use } from "./input.ts";
import { CODE_ADDRESS_HIGH, intrinsicName, isExport, Trace } from "./trace.ts";
import { findUndefinedBits } from "./undefined.ts";

/** The hardware puts this many SGPRs before the driver's where two stages are merged. */
const MERGED_SYSTEM_SGPRS = 8;
/** How many values are searched for what decides one branch. */
const MAX_SLICE = 400;
const TAKES_DERIVATIVES = /^(image\.(sample|gather4|getlod)(?!.*\.(lz?|c?d)\.)|(update|mov)\.dpp|ds\.swizzle)/;

export class ShaderInterface {
  readonly name: string;
  readonly stage: string;
  readonly target: Target;
  readonly trace: Trace;
  readonly flushesDenormals: boolean;
  /** The SGPR that the first argument takes. */
  readonly firstSgpr: number;
  readonly isMerged: boolean;
  readonly items: number | undefined;
  readonly requiredWorkgroup: number[] | null;
  /** The inputs that decide addresses, those that decide exports, and those that decide each branch. */
  readonly steering: Input[][];
  /** The pixels of a quad may differ, since all four are sure to reach each derivative. */
  readonly hasSoundDerivatives: boolean;
  /** The registers in which it returns a value, such as `v0`. */
  readonly returned: string[];
  readonly undefinedBits: UndefinedBits;

  constructor(module: Module, symbol: FunctionSymbol, target: Target, system: OsAbi) {
    const body = module.readBody(symbol);
    this.name = symbol.name;
    this.stage = symbol.convention.slice("amdgpu_".length);
    this.target = target;
    this.trace = new Trace(body, target.generation);
    this.flushesDenormals = floatModeOf(symbol).denormals32 === 0;
    this.firstSgpr = system === OsAbi.Mesa3d ? 2 : 0;
    this.isMerged = target.generation >= 9 && (this.stage === "gs" || this.stage === "hs");
    this.items = symbol.attributes.has("amdgpu-flat-work-group-size") ? maxWorkGroupSize(symbol) : undefined;
    this.requiredWorkgroup = requiredWorkGroupSize(module, symbol);
    this.steering = findSteering(body, this.trace);
    this.hasSoundDerivatives = hasSoundDerivatives(body);
    this.returned = returnedRegisters(body, this.trace, this.target);
    this.undefinedBits = findUndefinedBits(body, this.trace);
    if (system === OsAbi.Pal) this.addGlobalTable(integerAttribute(module, symbol, "amdgpu-git-ptr-high")[0]);
  }

  /** The compiler, not the IR, loads the scratch resource from it. */
  private addGlobalTable(addressHigh = -1): void {
    const table = this.trace.sgprs.child(this.isMerged ? 4 * MERGED_SYSTEM_SGPRS : 0);
    if (table.uses !== 0 && table.addressHigh === undefined) return;
    table.uses |= Use.Pointer;
    table.addressHigh ??= addressHigh >>> 0 === 0xffffffff ? CODE_ADDRESS_HIGH : addressHigh >>> 0;
    const entry = table.child(this.stage === "cs" ? 16 : 0);
    if (entry.uses === 0) entry.uses = Use.Scratch;
  }
}

const isKill = (value: Value): boolean => /^(kill|wqm\.demote)$/.test(intrinsicName(value));

/** The inputs that some values are computed from, nearest first, through the operands that `follows` allows. */
function sourcesOf(roots: Value[], trace: Trace, follows: (operand: Value) => boolean): Input[] {
  const found = new Set<Input>();
  const seen = new Set(roots);
  for (const value of seen) {
    for (const { input } of trace.dwordsOf(value).flat()) if (input !== null) found.add(input);
    if (seen.size > roots.length * MAX_SLICE) continue;
    // The other elements of a vector have no part in it.
    const isPart = value.op === Op.ExtractElement && trace.dwordsOf(value)[0]?.some(({ input }) => input !== null);
    for (const arg of isPart ? [] : value.args) if (follows(arg)) seen.add(arg);
  }
  return [...found].filter((input) => !input.has(Use.Resource | Use.Primitives));
}

function findSteering({ blocks }: Body, trace: Trace): Input[][] {
  const indices = sourcesOf(trace.addresses, trace, ({ type }) => type.bits > 1 && !scalarOf(type).isFloat);
  for (const input of indices) input.uses |= Use.Index;
  const tests = blocks.flatMap(({ values }) =>
    values.filter((value) => value.op === Op.Branch || value.op === Op.Switch || isKill(value)),
  );
  const conditions = tests.map((test) => sourcesOf([test], trace, () => true));
  const exports = blocks.flatMap(({ values }) => values.filter(isExport));
  const exported = sourcesOf(exports, trace, () => true);
  return [indices, exported, ...conditions].filter((inputs) => inputs.length > 0);
}

function hasSoundDerivatives(body: Body): boolean {
  analyzeUniformity(body);
  let hasKilled = false;
  let isRepeated = false;
  /** The block at which all lanes are together again. */
  let join = 0;
  for (const block of body.blocks) {
    const { index, values, succs, terminator } = block;
    let isCertain = join <= index;
    for (let cycle = block.cycle; cycle !== null; cycle = cycle.parent) isCertain &&= !cycle.divergentExit;
    for (const value of values) {
      if (TAKES_DERIVATIVES.test(intrinsicName(value))) {
        if (hasKilled || !isCertain) return false;
        isRepeated ||= block.cycle !== null;
      }
      // A later trip of a cycle takes its derivatives after the kill.
      if (isKill(value) && isRepeated && block.cycle !== null) return false;
      hasKilled ||= isKill(value);
    }
    const diverges = succs.length > 1 && variesAt(terminator.args[0], block);
    if (diverges || !isCertain) for (const succ of succs) join = Math.max(join, succ.index);
  }
  return true;
}

/** For each dword of a result, whether it goes in a VGPR. */
function vectorDwords(type: Type, target: Target): boolean[] {
  if (type.bits > 0) return new Array<boolean>(dwordsIn(type)).fill(isReturnedInVgprs(target, type));
  const length = type.members.length || type.count;
  return Array.from({ length }, (_, index) => vectorDwords(memberType(type, index)!, target)).flat();
}

function returnedRegisters({ blocks, symbol }: Body, trace: Trace, target: Target): string[] {
  const type = symbol.valueType.element;
  const inVgprs = vectorDwords(type, target);
  // Narrow members and padding take registers in other ways than they take memory.
  if (4 * inVgprs.length !== type.storeSize) return [];
  const exits = blocks.map(({ terminator }) => terminator).filter(({ op }) => op === Op.Return);
  const results = exits.flatMap(({ args }) => args.map((arg) => trace.dwordsOf(arg)));
  const next = { s: 0, v: 0 };
  const registers = inVgprs.map((inVgpr) => (inVgpr ? `v${next.v++}` : `s${next.s++}`));
  return registers.filter((_, index) => results.every((dwords) => dwords[index] !== UNDEFINED));
}
