// The one walk that rebuilds a body from legal operations.
import { type Block, type Body, NO_ARGS, type Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import type { Global } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { I8, I64, isOnChip, TypeKind } from "../ir/types.ts";
import { appended, listOf, mapped } from "../lists.ts";
import { Builder } from "./builder.ts";
import { lowerParameters } from "./calls.ts";
import type { LowerContext } from "./context.ts";
import { reorder } from "./control-flow.ts";
import { fromInteger, withRegisters } from "./dwords.ts";
import { addPhi, atEndOf, fromLeaves, handOver, leafTypes, leavesOf } from "./flow.ts";
import { findReadUpperHalves, lowerLowHalf } from "./optimize/narrow.ts";
import { LastScratchLoad } from "./optimize/scratch-loads.ts";
import { applyRule } from "./rules.ts";
import { lowerSwitch } from "./switches.ts";
import { bigOf, integerOf, isSame, isWhole } from "./values.ts";

/** What stands for an operand. Constant expressions are computed where they are used. */
function resolve(b: Builder, x: Value): Value {
  if (x.replacement !== null) return x.replacement;
  return x.block !== null || (x.op === Op.Constant && isWhole(x.type)) ? x : resolveConstant(b, x);
}

function resolveConstant(b: Builder, x: Value): Value {
  const { type } = x;
  switch (x.op) {
    case Op.Constant:
      b.requireCode(type);
      return fromInteger(b, b.big(integerOf(type.bits), bigOf(x)), type);
    case Op.Undef:
      return isWhole(type) ? x : b.undefined(type);
    case Op.Zero:
      return type.kind === TypeKind.Token ? b.undefined(type) : b.constant(type, 0);
    case Op.Bytes:
      return b.parts(
        type,
        Array.from(x.data as Uint8Array, (byte) => b.constant(I8, byte)),
      );
    case Op.Global:
      return resolveGlobal(b, x);
    case Op.Metadata:
      return x;
    default: {
      const args = mapped(x.args, (arg) => resolve(b, arg));
      return b.lower(b.copy(x, type, args));
    }
  }
}

function resolveGlobal(b: Builder, x: Value): Value {
  const symbol = x.data as Global;
  if (!isWhole(x.type)) throw b.error(`@${symbol.name} cannot be in address space ${symbol.space}`);
  if (!isOnChip(symbol.space)) return x;
  const address = symbol.kind === "variable" ? b.context.ldsAddress(symbol) : -1;
  if (address >= 0) return b.constant(x.type, address);
  if (symbol.kind === "alias") return resolve(b, b.context.module.readInitializer(symbol));
  return x;
}

/** Lanes that have branched away can be read, so an operand is packed where all of them were still active. */
function resolveForOtherLanes(b: Builder, x: Value, user: Block, tails: Block[]): Value {
  const resolved = resolve(b, x);
  const home = x.op === Op.Argument ? b.body.blocks[0] : x.block;
  const isFree = isWhole(x.type) || (x.type.kind === TypeKind.Vector && x.type.element.bits === 32);
  if (home === null || home === user || isFree) return resolved;
  return packAtEndOf(b, tails[home.index] ?? home, resolved);
}

// A function that holds a closure allocates on every call, so these are kept apart from their hot callers.
const packAtEndOf = (b: Builder, block: Block, x: Value): Value => atEndOf(b, block, () => withRegisters(b, x));
const resolveAtEndOf = (b: Builder, block: Block, x: Value): Value => atEndOf(b, block, () => resolve(b, x));

/** A source phi of a type that selection lacks, and the legal ones that wait for its inputs. */
interface SplitPhi {
  inputs: Value[];
  leaves: Value[];
}

function fillWholePhi(b: Builder, { args, block, position }: Value): void {
  b.position = position;
  for (let i = 0; i < args.length; i++) {
    const input = args[i];
    // Only a constant expression makes code.
    const isExpression = input.block === null && input.args.length > 0;
    args[i] = isExpression ? resolveAtEndOf(b, block!.preds[i], input) : resolve(b, input);
  }
}

function fillSplitPhi(b: Builder, { inputs, leaves }: SplitPhi): void {
  const { preds } = leaves[0].block!;
  b.position = leaves[0].position;
  for (const leaf of leaves) leaf.args = inputs.slice();
  for (let i = 0; i < inputs.length; i++) {
    const row = atEndOf(b, preds[i], () => leavesOf(b, resolve(b, inputs[i])));
    for (let k = 0; k < row.length; k++) leaves[k].args[i] = row[k];
  }
}

/** Its one input, if it has only that; else the phi. */
function unlessTrivial(phi: Value): Value {
  const { args } = phi;
  for (let i = 1; i < args.length; i++) if (!isSame(args[i], args[0])) return phi;
  return args[0];
}

/** The phis of a cycle's header stay open until the end of the walk. */
interface OpenPhis {
  whole: Value[];
  split: SplitPhi[];
}

function splitPhi(b: Builder, phi: Value, open: OpenPhis | null): Value {
  const leaves = mapped(leafTypes(b, phi.type), (type) => addPhi(b, type, NO_ARGS));
  if (leaves.length === 0) return fromLeaves(b, phi.type, leaves);
  const split = { inputs: phi.args, leaves };
  if (open !== null) open.split.push(split);
  else fillSplitPhi(b, split);
  return fromLeaves(b, phi.type, open !== null ? leaves : mapped(leaves, unlessTrivial));
}

function lowerPhis(b: Builder, block: Block, open: OpenPhis | null): void {
  const { phis } = block;
  block.phis = listOf();
  for (const phi of phis) {
    b.position = phi.position;
    if (!isWhole(phi.type)) {
      phi.replacement = splitPhi(b, phi, open);
      continue;
    }
    block.phis = appended(block.phis, phi);
    if (open !== null) open.whole.push(phi);
    else {
      fillWholePhi(b, phi);
      if (unlessTrivial(phi) !== phi) phi.replacement = phi.args[0];
    }
  }
}

export function legalize(body: Body, context: LowerContext): void {
  const b = new Builder(body, context, applyRule);
  const { blocks } = body;
  const sourceCount = blocks.length;
  const needsHigh = context.optimize > 0 ? findReadUpperHalves(body) : null;
  const open: OpenPhis = { whole: [], split: [] };
  const scratch = new LastScratchLoad();
  const switches: Block[] = listOf();
  // By source block, where its code ends if expansions have split it.
  const tails: Block[] = listOf();
  for (let index = 0; index < sourceCount; index++) {
    const block = blocks[index];
    const { values } = block;
    block.values = listOf();
    b.block = block;
    if (block.cycle?.header === block) scratch.forget();
    if (index === 0) lowerParameters(b);
    if (block.phis.length > 0) lowerPhis(b, block, block.cycle?.header === block ? open : null);
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      const { args } = value;
      b.position = value.position;
      if (value.op === Op.Intrinsic && (value.data as Intrinsic).readsInactiveLanes) {
        for (let k = 0; k < args.length; k++) args[k] = resolveForOtherLanes(b, args[k], block, tails);
      } else for (let k = 0; k < args.length; k++) args[k] = resolve(b, args[k]);
      const isHalfRead = value.type === I64 && needsHigh !== null && needsHigh[value.id] === 0;
      const known = value.op >= Op.Load && value.op < Op.Jump && needsHigh !== null ? scratch.visit(value) : null;
      const result = known ?? (isHalfRead ? lowerLowHalf(b, value) : null) ?? applyRule(b, value);
      if (result !== value) value.replacement = result;
    }
    const tail = b.block;
    if (tail !== block) {
      tails[index] = tail;
      handOver(block, tail);
    }
    if (tail.terminator.op === Op.Switch) switches.push(tail);
  }
  for (const phi of open.whole) fillWholePhi(b, phi);
  for (const phi of open.split) fillSplitPhi(b, phi);
  for (const block of switches) lowerSwitch(b, block);
  if (blocks.length !== sourceCount || switches.length > 0) reorder(body);
}
