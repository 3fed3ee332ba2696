// Reads the waterfall regions of a source function from its markers, and refuses malformed ones.
import type { WavecError } from "../../error.ts";
import type { Block, Body, Value } from "../../ir/body.ts";
import type { Intrinsic } from "../../ir/intrinsics.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { I32, TOKEN } from "../../ir/types.ts";
import { Marker, markerOf } from "./markers.ts";

export interface Region {
  /** In order. The region starts after the last. */
  begins: Value[];
  /** Its other markers, and the users of its `last.use`s, in order. */
  members: Value[];
  /** Its last closer. */
  last: Value;
}

export const startOf = ({ begins }: Pick<Region, "begins">): Value => begins[begins.length - 1];

/** The oldest spelling of `begin` has no token. */
export const indexOf = ({ args }: Value): Value => args[args.length - 1];

/** The regions that need a loop, outer ones first. Blocks must be ordered, and their dominators known. */
export function findRegions(body: Body, module: Module): Region[] {
  return new RegionFinder(body, module).run();
}

interface Chain {
  begins: Value[];
  members: Value[];
  last: Value | null;
  usesFirstLane: boolean;
}

const BEGIN = "llvm.amdgcn.waterfall.begin";
const WORKGROUP_BARRIER = /^amdgcn\.s\.(barrier(\.(signal.*|wait|leave))?|cluster\.barrier)$/;

const nameOf = (call: Value): string => `llvm.${(call.data as Intrinsic).name}`;

const isStartValue = ({ op, imm }: Value): boolean =>
  op === Op.Undef || op === Op.Zero || (op === Op.Constant && imm === 0);

class RegionFinder {
  private readonly body: Body;
  private readonly module: Module;
  /** By id: the place of each instruction in the function. */
  private readonly order: Int32Array;
  private readonly sequence: Value[];
  private readonly chains: Chain[] = [];
  /** The chain of each marker that has one. */
  private readonly chainOf = new Map<Value, Chain>();
  private returning: Set<Block> | null = null;

  constructor(body: Body, module: Module) {
    this.body = body;
    this.module = module;
    this.sequence = body.blocks.flatMap((block) => block.phis.concat(block.values));
    this.order = new Int32Array(body.valueCount);
    for (const [place, value] of this.sequence.entries()) this.order[value.id] = place;
  }

  run(): Region[] {
    for (const value of this.sequence) this.checkTokenUses(value);
    for (const value of this.sequence) if (markerOf(value) !== Marker.None) this.addMarker(value);
    for (const value of this.sequence) this.addUser(value);
    const regions = this.chains.filter((chain) => this.isClosed(chain));
    regions.sort((a, b) => this.order[startOf(a).id] - this.order[startOf(b).id]);
    const ending = new Map<Value, Region[]>();
    for (const region of regions) {
      for (const edge of [startOf(region), region.last]) ending.set(edge, [...(ending.get(edge) ?? []), region]);
    }
    for (const region of regions) this.checkRegion(region, ending);
    return regions;
  }

  private error(at: Value, message: string, hint?: string): WavecError {
    return this.module.error(at.position, message, hint);
  }

  private checkTokenUses(user: Value): void {
    const takesToken = markerOf(user) !== Marker.None && (markerOf(user) !== Marker.Begin || user.args.length > 1);
    for (let slot = takesToken ? 1 : 0; slot < user.args.length; slot++) {
      if (markerOf(user.args[slot]) !== Marker.Begin) continue;
      const hint = "it can't pass through a phi, a select, a call or memory";
      throw this.error(user, `the token of ${BEGIN} must go straight to its markers`, hint);
    }
  }

  private addMarker(marker: Value): void {
    const isBegin = markerOf(marker) === Marker.Begin;
    const token = isBegin && marker.args.length === 1 ? null : marker.args[0];
    const { type } = token ?? marker;
    if ((type !== I32 && type !== TOKEN) || (isBegin && (marker.type !== type || marker.args.length > 2))) {
      throw this.error(
        marker,
        `${nameOf(marker)} takes one token, of type token or i32${isBegin ? ", and an index" : ""}`,
      );
    }
    let chain = token === null ? undefined : this.chainOf.get(token);
    if (token !== null && !isStartValue(token) && markerOf(token) !== Marker.Begin) {
      const hint = "a token comes straight from a begin, or is a start value: poison, undef, none or 0";
      throw this.error(token.block === null ? marker : token, `${nameOf(marker)} is given no token of a region`, hint);
    }
    if (isBegin && chain === undefined) {
      chain = { begins: [], members: [], last: null, usesFirstLane: false };
      this.chains.push(chain);
    }
    if (chain === undefined) return;
    this.chainOf.set(marker, chain);
    (isBegin ? chain.begins : chain.members).push(marker);
    if (markerOf(marker) > Marker.ReadFirstLane) chain.last = marker;
  }

  private addUser(user: Value): void {
    for (const arg of user.args) {
      const kind = markerOf(arg);
      const chain = kind === Marker.None ? undefined : this.chainOf.get(arg);
      if (chain === undefined) continue;
      if (kind === Marker.ReadFirstLane) chain.usesFirstLane = true;
      if (kind !== Marker.LastUse) continue;
      chain.members.push(user);
      if (this.order[user.id] > this.order[chain.last!.id]) chain.last = user;
    }
  }

  private isClosed(chain: Chain): chain is Chain & Region {
    if (chain.last !== null || !chain.usesFirstLane) return chain.last !== null;
    const hint = "close it with a waterfall.end, last.use or loop.end";
    throw this.error(startOf(chain), `nothing closes the region that this ${BEGIN} opens`, hint);
  }

  private precedes(first: Value, second: Value): boolean {
    return this.order[first.id] < this.order[second.id] && first.block!.dominates(second.block!);
  }

  private checkRegion(region: Region, ending: Map<Value, Region[]>): void {
    const { order } = this;
    const start = startOf(region);
    for (const marker of [...region.begins, ...region.members]) {
      const isBegin = markerOf(marker) === Marker.Begin;
      if (marker === start || (isBegin ? this.precedes(marker, start) : this.precedes(start, marker))) continue;
      throw this.error(start, `this ${BEGIN} must come after the chain's other begins, and before its other markers`);
    }
    const blocks = this.blocksOf(region);
    const contains = (value: Value): boolean =>
      blocks.has(value.block!) && order[start.id] < order[value.id] && order[value.id] <= order[region.last.id];
    for (const member of region.members) {
      if (contains(member)) continue;
      if (markerOf(member) !== Marker.ReadFirstLane) throw this.unclosed(region);
      throw this.error(member, `this ${nameOf(member)} comes after its region has been closed`);
    }
    for (let place = order[start.id] + 1; place <= order[region.last.id]; place++) {
      const value = this.sequence[place];
      if (value.op < Op.Intrinsic && !ending.has(value)) continue;
      if (!contains(value)) continue;
      if (value.op === Op.Intrinsic && WORKGROUP_BARRIER.test((value.data as Intrinsic).name)) {
        const hint = "each wave runs a region a different number of times";
        throw this.error(value, `${nameOf(value)} can't be inside a waterfall region`, hint);
      }
      for (const other of ending.get(value) ?? []) {
        if (value !== startOf(other) || contains(other.last)) continue;
        throw this.error(value, `the region of this ${BEGIN} starts inside another and ends outside it`);
      }
    }
  }

  private unclosed(region: Region): WavecError {
    const hint = "every path from it must reach one last closer, in the same loop and after all its other markers";
    return this.error(startOf(region), `no closer ends the region of this ${BEGIN} on all paths`, hint);
  }

  /** The blocks on the way from a region's start to its last closer. Any other way out must never return. */
  private blocksOf(region: Region): Set<Block> {
    const first = startOf(region).block!;
    const last = region.last.block!;
    if (first.cycle !== last.cycle) throw this.unclosed(region);
    const blocks = new Set([last]);
    for (const block of blocks) if (block !== first) for (const pred of block.preds) blocks.add(pred);
    let outermost = first.cycle;
    while (outermost?.parent) outermost = outermost.parent;
    for (const block of blocks) {
      for (const succ of block === last ? [] : block.succs) {
        if (succ !== first && blocks.has(succ)) continue;
        if (outermost?.contains(succ) || this.canReturn(succ)) throw this.unclosed(region);
      }
    }
    return blocks;
  }

  private canReturn(from: Block): boolean {
    if (this.returning === null) {
      this.returning = new Set(this.body.blocks.filter((block) => block.terminator.op === Op.Return));
      for (const block of this.returning) for (const pred of block.preds) this.returning.add(pred);
    }
    return this.returning.has(from);
  }
}
