// Inlines `alwaysinline` functions, and internal ones that are small or called once.

import { orderBlocks } from "../../analysis/cycles.ts";
import { findDominators } from "../../analysis/dominators.ts";
import { fixClosers } from "../../analysis/regions/closers.ts";
import { Block, Body, NO_ARGS, type Value } from "../../ir/body.ts";
import { intrinsic } from "../../ir/intrinsics.ts";
import type { CallSite, FunctionSymbol, Global, Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { overridden } from "../../ir/override.ts";
import { I1, I32, type Type, VOID } from "../../ir/types.ts";
import { boundWorkItemIds } from "../../ir/work-group.ts";
import { listOf } from "../../lists.ts";
import { reorder } from "../control-flow.ts";
import { handOver } from "../flow.ts";
import { isEntry } from "../module/attributes.ts";
import { isConstant } from "../values.ts";
import { applyReplacements } from "./allocas.ts";
import { EXACT_LINKAGES } from "./constant-memory.ts";
import { Copier } from "./copier.ts";
import { simplifyFrontEndCode } from "./front-end.ts";

/** In instructions. A call costs about this many in arguments, saved registers and lost context. */
const SMALL = 200;
/** A function stops taking in others at this size, which bounds the growth of a deep call tree. */
const LARGEST = 100_000;
/** The instructions copied in a module, beyond twice `LARGEST`, as a multiple of those that it has. */
const MOST_GROWTH = 50;

/** In bytes. A smaller alloca may go to registers in some copies of its function, if each has its own. */
const LARGEST_UNSHARED = 256;

const MODE_ATTRIBUTES = ["denormal-fp-math", "denormal-fp-math-f32", "amdgpu-ieee", "amdgpu-dx10-clamp"];

function isCandidate(symbol: Global): symbol is FunctionSymbol {
  if (symbol.kind !== "function" || !symbol.isDefinition || isEntry(symbol) || symbol.valueType.special) return false;
  const { attributes, linkage } = symbol;
  if (attributes.has("noinline") || attributes.has("optnone") || !EXACT_LINKAGES.includes(linkage)) return false;
  return attributes.has("alwaysinline") || linkage !== "external" || symbol.visibility === "hidden";
}

const calleeOf = (value: Value): FunctionSymbol | null => {
  const callee = value.op === Op.Call ? value.args[value.args.length - 1] : null;
  return callee?.op === Op.Global && isCandidate(callee.data as Global) ? (callee.data as FunctionSymbol) : null;
};

const sizeOf = (body: Body): number =>
  body.blocks.reduce((sum, block) => sum + block.phis.length + block.values.length, 0);

function countCalls({ blocks }: Body, counts: Map<FunctionSymbol, number>): void {
  for (const { values } of blocks) {
    for (const value of values) {
      const callee = calleeOf(value);
      if (callee !== null) counts.set(callee, (counts.get(callee) ?? 0) + 1);
    }
  }
}

/** Inlined, a dynamic alloca would grow the stack on each trip of a caller's loop. */
const hasFixedFrame = (body: Body): boolean =>
  body.blocks.every(({ index, values }) =>
    values.every(({ op, args }) => op !== Op.Alloca || (index === 0 && isConstant(args[0]))),
  );

function agree(caller: FunctionSymbol, callee: FunctionSymbol, site: CallSite): boolean {
  const hasSameMode = (name: string) => {
    const mode = callee.attributes.get(name);
    return mode === undefined || mode === caller.attributes.get(name) || mode.startsWith("dynamic");
  };
  return site.type === callee.valueType && !site.attributes.has("noinline") && MODE_ATTRIBUTES.every(hasSameMode);
}

/** OpenCL's `fma`. A library that is built for every chip does it in integers, at hundreds of times the cost. */
const isLibraryFma = ({ name, valueType }: FunctionSymbol, { type, attributes }: CallSite): boolean =>
  /^_Z3fma(fff|ddd|Dv\d+_[fd]S_S_)$/.test(name) &&
  type === valueType &&
  type.element.element.isFloat &&
  type.members.filter((member) => member === type.element).length === 3 &&
  !attributes.has("nobuiltin");

/** Copies functions into one body. */
class Splicer {
  private readonly body: Body;
  /** They go to the top of the entry block at the end. */
  readonly allocas: Value[] = listOf();
  /** The first copy of each large alloca of a callee. */
  private readonly shared = new Map<Value, Value>();

  constructor(body: Body) {
    this.body = body;
  }

  private add(block: Block, op: Op, args: Value[], position: number): Value {
    const value = this.body.create(op, VOID, args, position);
    value.block = block;
    block.values.push(value);
    return value;
  }

  /** Two calls of one function never overlap, so they share what is likely to stay in scratch. */
  private adopt(original: Value, copy: Value): void {
    copy.replacement = this.shared.get(original) ?? null;
    if (copy.replacement !== null) return;
    this.allocas.push(copy);
    if ((copy.data as Type).size * copy.args[0].imm > LARGEST_UNSHARED) this.shared.set(original, copy);
  }

  /** What a parameter stands for. A `byval` one points to a copy. */
  private argumentFor(block: Block, call: Value, callee: FunctionSymbol, index: number): Value {
    const { body } = this;
    const { attributes, pointee } = callee.params[index];
    const argument = call.args[index];
    if (!attributes.has("byval")) return argument;
    const copy = body.create(Op.Alloca, argument.type, [body.constant(I32, 1)], call.position);
    copy.data = pointee;
    copy.imm = Math.max(pointee!.align, Number(attributes.get("align") ?? 1)) | 0;
    this.allocas.push(copy);
    const operands = [copy, argument, body.constant(I32, pointee!.size), body.constant(I1, 0)];
    Object.assign(this.add(block, Op.Intrinsic, operands, call.position), { data: intrinsic("memcpy"), imm: copy.imm });
    return copy;
  }

  /** Ends `block` with a copy of `callee` in place of `call`, and gives the block where the caller goes on. */
  splice(block: Block, call: Value, callee: Body): Block {
    const { body } = this;
    body.isUnoptimized ||= callee.isUnoptimized;
    const copier = new Copier(body, true);
    for (const [i, param] of callee.params.entries())
      copier.substitute(param, this.argumentFor(block, call, callee.symbol, i));
    const blocks = copier.copy(callee.blocks);
    for (const value of callee.blocks[0].values) if (value.op === Op.Alloca) this.adopt(value, copier.valueFor(value));
    copier.release();
    blocks[0].values = blocks[0].values.filter((value) => value.op !== Op.Alloca);
    const rest = new Block(0, call.position);
    const results: Value[] = listOf();
    for (const copy of blocks) {
      // A call may now be passed the caller's allocas.
      for (const value of copy.values) if (value.op === Op.Call) value.data = { ...(value.data as CallSite), tail: "" };
      const { terminator } = copy;
      if (terminator.op !== Op.Return) continue;
      results.push(terminator.args[0]);
      Object.assign(terminator, { op: Op.Jump, args: NO_ARGS });
      copy.succs = listOf(rest);
      rest.preds.push(copy);
    }
    if (call.type !== VOID && results.length === 1) call.replacement = results[0];
    else if (call.type !== VOID) {
      call.replacement = Object.assign(body.create(Op.Phi, call.type, results, call.position), { block: rest });
      rest.phis.push(call.replacement);
    }
    rest.succs = block.succs;
    this.add(block, Op.Jump, NO_ARGS, call.position);
    block.succs = listOf(blocks[0]);
    blocks[0].preds = [block];
    body.blocks.push(rest);
    return rest;
  }
}

/** Inlines each call for which `choose` gives a body. */
function inlineInto(body: Body, choose: (call: Value) => Body | null): void {
  const splicer = new Splicer(body);
  const count = body.blocks.length;
  for (const block of body.blocks.slice()) {
    const { values } = block;
    let tail = block;
    block.values = listOf();
    for (const value of values) {
      const callee = value.op === Op.Call ? choose(value) : null;
      if (callee !== null) tail = splicer.splice(tail, value, callee);
      else {
        value.block = tail;
        tail.values.push(value);
      }
    }
    if (tail !== block) handOver(block, tail);
  }
  if (body.blocks.length === count) return;
  const entry = body.blocks[0];
  for (const alloca of splicer.allocas) alloca.block = entry;
  entry.values = splicer.allocas.concat(entry.values);
  orderBlocks(body);
  applyReplacements(body);
  findDominators(body);
}

function duplicate(source: Body): Body {
  const body = new Body(source.symbol, source.source);
  body.isUnoptimized = source.isUnoptimized;
  const copier = new Copier(body, true);
  body.params = source.params.map((param) => copier.valueFor(param));
  copier.copy(source.blocks);
  copier.release();
  reorder(body);
  return body;
}

/** Callees before their callers, but for calls that close a cycle. */
function calleesFirst(roots: FunctionSymbol[]): FunctionSymbol[] {
  const order: FunctionSymbol[] = [];
  const seen = new Set<FunctionSymbol>();
  const work = roots.map((symbol): [FunctionSymbol, boolean] => [symbol, false]);
  while (work.length > 0) {
    const [symbol, isDone] = work.pop()!;
    if (isDone) order.push(symbol);
    if (seen.has(symbol)) continue;
    seen.add(symbol);
    work.push([symbol, true]);
    for (const callee of symbol.references) if (isCandidate(callee) && !seen.has(callee)) work.push([callee, false]);
  }
  return order;
}

/** The module with calls inlined, and without the internal functions that only those calls used. It changes the symbols. */
export function inlineCalls(module: Module): Module {
  const callers = module.globals.filter(
    (symbol): symbol is FunctionSymbol => symbol.kind === "function" && symbol.references.some(isCandidate),
  );
  if (callers.length === 0) return module;
  const bodies = new Map(calleesFirst(callers).map((symbol) => [symbol, module.readBody(symbol)]));
  for (const body of bodies.values()) fixClosers(body, module);
  const callCounts = new Map<FunctionSymbol, number>();
  for (const body of bodies.values()) countCalls(body, callCounts);

  /** The size of each function that is finished and can be inlined. */
  const sizes = new Map<FunctionSymbol, number>();
  const inlined = new Set<Global>();
  const changed = new Set<Global>();
  let budget = 2 * LARGEST;
  for (const body of bodies.values()) budget += MOST_GROWTH * sizeOf(body);
  for (const [symbol, body] of bodies) {
    let size = sizeOf(body);
    const taken = new Set<Global>();
    const replaced = new Set<Global>();
    const kept = new Set<Global>();
    inlineInto(body, (call) => {
      const callee = calleeOf(call);
      if (callee === null) return null;
      if (isLibraryFma(callee, call.data as CallSite)) {
        Object.assign(call, { op: Op.Fma, args: call.args.slice(0, -1), data: null });
        replaced.add(callee);
        return null;
      }
      const cost = sizes.get(callee) ?? Infinity;
      const isWanted = cost <= SMALL || callCounts.get(callee) === 1 || callee.attributes.has("alwaysinline");
      const fits = isWanted && cost <= Math.min(LARGEST - size, budget) && agree(symbol, callee, call.data as CallSite);
      (fits ? taken : kept).add(callee);
      if (!fits) return null;
      size += cost;
      budget -= cost;
      return bodies.get(callee)!;
    });
    const isGone = (used: Global) => (taken.has(used) || replaced.has(used)) && !kept.has(used) && !used.addressTaken;
    const references = symbol.references.filter((used) => !isGone(used));
    for (const callee of replaced) inlined.add(callee);
    for (const callee of taken as Set<FunctionSymbol>) {
      references.push(...callee.references);
      symbol.castsAddressSpace ||= callee.castsAddressSpace;
      symbol.callsIndirectly ||= callee.callsIndirectly;
      inlined.add(callee);
    }
    symbol.references = [...new Set(references)];
    if (taken.size + replaced.size > 0) changed.add(symbol);
    if (taken.size > 0) boundWorkItemIds(body, module);
    if (!isCandidate(symbol)) continue;
    simplifyFrontEndCode(body, module);
    if (hasFixedFrame(body)) sizes.set(symbol, sizeOf(body));
  }

  const mayGo = (symbol: Global) =>
    inlined.has(symbol) && !["external", "weak_odr"].includes(symbol.linkage) && !symbol.addressTaken;
  const needed = new Set(module.globals.filter((symbol) => !mayGo(symbol)));
  for (const symbol of needed) for (const used of symbol.references) needed.add(used);
  const readBody = (symbol: FunctionSymbol): Body => {
    const body = bodies.get(symbol) ?? module.readBody(symbol);
    // Its reader may change it, and the source no longer says the same.
    if (changed.has(symbol)) return duplicate(body);
    bodies.delete(symbol);
    return body;
  };
  const globals = module.globals.filter((symbol) => needed.has(symbol));
  return overridden(module, { globals, readBody });
}
