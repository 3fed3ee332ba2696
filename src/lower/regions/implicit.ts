// Puts a marked cycle around each instruction that needs an operand in SGPRs, where that operand is divergent.

import { copyWith, LoopWriter } from "../../analysis/regions/loop-writer.ts";
import { variesAt } from "../../analysis/uniformity.ts";
import type { Body, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import { Op } from "../../ir/ops.ts";
import { listOf, mapped } from "../../lists.ts";
import { Builder } from "../builder.ts";
import type { LowerContext } from "../context.ts";
import { elementsOf, fromDwords } from "../dwords.ts";
import { applyRule } from "../rules.ts";
import { isWhole } from "../values.ts";
import { chooseKey, type KeyChoice } from "./choose-key.ts";
import { keyDwords } from "./rules.ts";

interface Site extends KeyChoice {
  /** Its divergent scalar operands. */
  slots: number[];
}

const scalarSlots = ({ op, args, data }: Value): readonly number[] =>
  op === Op.Call ? [args.length - 1] : (data as Intrinsic).scalarOperands;

function needsLoop(user: Value): boolean {
  const slots = scalarSlots(user);
  for (let i = 0; i < slots.length; i++) if (variesAt(user.args[slots[i]], user.block!)) return true;
  return false;
}

function findSites(body: Body): Map<Value, Site> | null {
  const users: Value[] = listOf();
  for (const { values } of body.blocks) {
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if ((value.op === Op.Intrinsic || value.op === Op.Call) && needsLoop(value)) users.push(value);
    }
  }
  if (users.length === 0) return null;
  const order = new Int32Array(body.valueCount);
  for (const [place, value] of body.blocks.flatMap((block) => block.values).entries()) order[value.id] = place;
  const siteOf = (user: Value): Site => {
    const slots = scalarSlots(user).filter((slot) => variesAt(user.args[slot], user.block!));
    const operands = slots.map((slot) => user.args[slot]);
    return { slots, ...chooseKey(operands, user.block!, order) };
  };
  return new Map(users.map((user) => [user, siteOf(user)]));
}

/** Says whether it added any. The new blocks are in no order. */
export function addImplicitLoops(body: Body, context: LowerContext): boolean {
  const sites = findSites(body);
  if (sites === null) return false;
  const b = new Builder(body, context, applyRule);
  const writer = new LoopWriter(body);
  for (const block of new Set([...sites.keys()].map((user) => user.block!))) {
    writer.rewrite(block, (value) => {
      const site = sites.get(value);
      if (site === undefined) writer.append(value);
      else writeLoop(b, writer, value, site);
    });
  }
  return true;
}

function writeLoop(b: Builder, writer: LoopWriter, user: Value, { slots, sources, steps }: Site): void {
  writer.position = b.position = user.position;
  b.block = writer.block;
  const dwords = mapped(sources, (source) => (isWhole(source.type) ? keyDwords(b, source) : elementsOf(b, source)));
  const indices = [...new Set(dwords.flat())];
  const loop = writer.open(indices);

  b.block = writer.block;
  const standIns = new Map<Value, Value>();
  for (const [i, source] of sources.entries()) {
    const keys = dwords[i].map((dword) => loop.keys[indices.indexOf(dword)]);
    standIns.set(source, isWhole(source.type) ? fromDwords(b, source.type, keys) : b.tuple(keys));
  }
  for (const step of steps) {
    const args = mapped(step.args, (arg) => standIns.get(arg) ?? arg);
    standIns.set(step, writer.append(copyWith(b.body, step, args)));
  }
  for (const slot of slots) user.args[slot] = standIns.get(user.args[slot])!;
  writer.append(user);
  writer.close(loop);
}
