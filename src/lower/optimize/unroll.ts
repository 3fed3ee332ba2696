// Unrolls loops whose trips constants decide, above all where that gives an array constant indices.

import { Block, type Body, type Cycle, NO_ARGS, type Value } from "../../ir/body.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, I32, pointerType, type Type, TypeKind, VOID } from "../../ir/types.ts";
import { mapped } from "../../lists.ts";
import { reorder } from "../control-flow.ts";
import { isConstant } from "../values.ts";
import { Propagation } from "./constants.ts";
import { Copier } from "./copier.ts";
import { costOf } from "./costs.ts";

const MAX_TRIPS = 512;

/** The most instructions that a loop may become, by what it indexes. */
const PLAIN_BUDGET = 300;
const LDS_BUDGET = 2000;
const ARRAY_BUDGET = 8000;

/** Nothing is unrolled into a body that has made this many values. */
const MAX_VALUES = 200_000;

const blocksOf = (body: Body, cycle: Cycle): Block[] => body.blocks.slice(cycle.header.index, cycle.last.index + 1);

const isVariable = (value: Value): boolean => !isConstant(value);

function budgetFor(blocks: Block[]): number {
  let budget = PLAIN_BUDGET;
  for (const { values } of blocks) {
    for (const { op, type, args } of values) {
      if (op === Op.Alloca || type.kind === TypeKind.Token) return 0;
      if (op !== Op.GetElementPtr || args.findLastIndex(isVariable) <= 0) continue;
      const root = args[0].op === Op.AddrSpaceCast ? args[0].args[0] : args[0];
      if (root.type.space === AddressSpace.Private) budget = ARRAY_BUDGET;
      else if (root.type.space === AddressSpace.Local) budget = Math.max(budget, LDS_BUDGET);
    }
  }
  return budget;
}

/** Runs a loop on its constants. Gives how often it can reach its header, or 0 if that is unknown or too costly. */
function countTrips(body: Body, module: Module, cycle: Cycle, blocks: Block[]): number {
  const { header } = cycle;
  const entry = header.preds.findIndex((pred) => !cycle.contains(pred));
  let inputs: (Value | null)[] = header.phis.map((phi) => phi.args[entry]);
  let budget = budgetFor(blocks);
  for (let trips = 1; trips <= MAX_TRIPS && budget > 0; trips++) {
    const constants = new Map<Value, Value>();
    const note = (value: Value, result: Value | null) => {
      if (result !== null && isConstant(result)) constants.set(value, result);
      else if (value.op < Op.Jump) budget -= costOf(value);
    };
    for (const [i, phi] of header.phis.entries()) note(phi, inputs[i]);
    const propagation = new Propagation(body, module, (value) => constants.get(value) ?? value);
    let decidesExit = false;
    for (const block of blocks) {
      if (block !== header && !propagation.reaches(block)) continue;
      const isDecided = propagation.visit(block, note) !== null;
      decidesExit ||= isDecided && block.succs.some((succ) => !cycle.contains(succ));
    }
    if (!header.preds.some((pred) => propagation.isLive(pred, header))) return trips;
    if (!decidesExit) return 0;
    inputs = header.phis.map((phi) => propagation.inputOf(phi));
  }
  return 0;
}

function insertAt(body: Body, block: Block, at: number, op: Op, type: Type, args: Value[]): Value {
  const value = body.create(op, type, args, block.position);
  value.block = block;
  value.imm = 1;
  block.values.splice(at, 0, value);
  return value;
}

/** Passes what is used after its loop through allocas, which promotion turns into the phis that the copies need. */
function storeEscapingValues(body: Body, loopOf: (Cycle | undefined)[]): void {
  const slots = new Map<Value, Value>();
  const escapes = ({ block }: Value, user: Block) => block !== null && loopOf[block.index]?.contains(user) === false;
  const reload = (value: Value, block: Block): Value => {
    const slot =
      slots.get(value) ?? body.create(Op.Alloca, pointerType(AddressSpace.Private), [body.constant(I32, 1)], 0);
    slots.set(value, slot);
    return Object.assign(body.create(Op.Load, value.type, [slot], value.position), { block, imm: 1 });
  };
  for (const block of body.blocks) {
    for (const user of block.values.splice(0)) {
      const { args } = user;
      for (let i = 0; i < args.length; i++) {
        if (!escapes(args[i], block)) continue;
        args[i] = reload(args[i], block);
        block.values.push(args[i]);
      }
      block.values.push(user);
    }
  }
  for (const block of body.blocks) {
    for (const { args } of block.phis) {
      for (const [i, pred] of block.preds.entries()) {
        if (!escapes(args[i], pred)) continue;
        args[i] = reload(args[i], pred);
        pred.values.splice(-1, 0, args[i]);
      }
    }
  }
  const [entry] = body.blocks;
  for (const [value, slot] of slots) {
    const block = value.block!;
    insertAt(body, block, block.values.indexOf(value) + 1, Op.Store, VOID, [value, slot]);
    Object.assign(slot, { block: entry, data: value.type, imm: 1 });
  }
  entry.values = [...slots.values(), ...entry.values];
}

/** Puts a chain of copies in place of a loop, which is left unreachable. */
function unroll(body: Body, cycle: Cycle, blocks: Block[], trips: number): void {
  const { header } = cycle;
  const isInside = new Set(blocks);
  const exitEdges = [...new Set(blocks.flatMap((block) => block.succs))]
    .filter((exit) => !isInside.has(exit))
    .flatMap((exit) => exit.preds.flatMap((pred, i): [Block, number][] => (isInside.has(pred) ? [[exit, i]] : [])));
  const edgesFrom = (inside: boolean) =>
    [...header.preds.keys()].filter((i) => isInside.has(header.preds[i]) === inside);
  let edges = edgesFrom(false);
  let previous = new Copier(body, false);
  const enter = (target: Block) => {
    target.preds = mapped(edges, (i) => previous.blockFor(header.preds[i]));
    for (const pred of target.preds) pred.succs[pred.succs.indexOf(previous.blockFor(header))] = target;
  };
  for (let trip = 0; trip < trips; trip++) {
    const inputs = header.phis.map(({ args }) => mapped(edges, (i) => previous.valueFor(args[i])));
    previous.release();
    const copier = new Copier(body, false);
    const [first] = copier.copy(blocks);
    enter(first);
    for (const [k, phi] of first.phis.entries()) phi.args = inputs[k];
    for (const [exit, i] of exitEdges) {
      exit.preds.push(copier.blockFor(exit.preds[i]));
      for (const phi of exit.phis) phi.args.push(copier.valueFor(phi.args[i]));
    }
    previous = copier;
    edges = edgesFrom(true);
  }
  previous.release();
  const end = new Block(-1, header.position);
  insertAt(body, end, 0, Op.Unreachable, VOID, NO_ARGS).imm = 0;
  enter(end);
  body.blocks.push(end);
}

/** Unrolls the innermost loops that can be. The copies still need their constants propagated and allocas promoted. */
export function unrollLoops(body: Body, module: Module): boolean {
  if (body.cycles.some((cycle) => cycle.irreducible)) return false;
  const chosen: [Cycle, Block[], number][] = [];
  const loopOf = new Array<Cycle | undefined>(body.blocks.length);
  let room = MAX_VALUES - body.valueCount;
  for (const cycle of body.cycles.toReversed()) {
    const { header } = cycle;
    if (header.preds.filter((pred) => !cycle.contains(pred)).length > 1 || room <= 0) continue;
    const blocks = blocksOf(body, cycle);
    const trips = blocks.some((block) => loopOf[block.index]) ? 0 : countTrips(body, module, cycle, blocks);
    const size = trips * blocks.reduce((sum, block) => sum + block.values.length, 0);
    if (trips === 0 || size > room) continue;
    room -= size;
    chosen.push([cycle, blocks, trips]);
    loopOf.fill(cycle, header.index, cycle.last.index + 1);
  }
  if (chosen.length === 0) return false;
  storeEscapingValues(body, loopOf);
  for (const [cycle, blocks, trips] of chosen) unroll(body, cycle, blocks, trips);
  reorder(body);
  return true;
}
