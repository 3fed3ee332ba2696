// Builds the wave graph, and the code that parks lanes at divergent branches and takes them up again.

import { LaneLoss } from "../ir/body.ts";
import { Feature } from "../isa/features.ts";
import { appended, listOf, mapped, sortShort, truncate } from "../lists.ts";
import { Builder } from "./builder.ts";
import {
  Bank,
  type Block,
  Inst,
  isConstant,
  Kind,
  type MachineFunction,
  Role,
  type Station,
  type Temp,
  Trait,
} from "./mir.ts";
import { type MaskOps, S } from "./mnemonics.ts";
import { boundsPass, branchesDivergently, nearSide } from "./stations.ts";

/** The lanes that wait at a block. */
interface Parking {
  at: Station;
  /** The mask of the lanes, and then their values of each of the block's mask phis. */
  masks: Temp[];
}

/** Sorted by block. */
type Parked = readonly Parking[];

enum Lanes {
  /** exec holds lanes that are meant for the block. */
  Arriving,
  None,
  /** exec holds lanes that have been parked elsewhere. */
  Stale,
}

interface Arrival {
  from: Block;
  parked: Parked;
  lanes: Lanes;
}

export function insertExecMasks(fn: MachineFunction): void {
  new ExecMasks(fn).run();
  for (const block of fn.blocks) {
    for (const inst of block.tail) block.insts.push(inst);
    truncate(block.tail, 0);
    if (block.phis.some(isMaskPhi)) block.phis = block.phis.filter((phi) => !isMaskPhi(phi));
  }
}

class ExecMasks {
  private readonly fn: MachineFunction;
  private readonly b: Builder;
  private readonly ops: MaskOps;
  private readonly none: Temp;
  private readonly arrivals: Arrival[][];
  /** By station: the exec that its twin or its other side starts from. */
  private readonly saved: (Temp | undefined)[];
  /** By station: for a header, what its phis stand for. */
  private readonly looping: (Parked | undefined)[];
  /** A stack: for each waterfall loop around the station, all its lanes, and those left when a pass begins. */
  private readonly waterfalls: { all: Temp | null; left: Temp }[] = [];

  /** By station: how many irreducible cycles start before it. */
  private readonly irreduciblesBefore: number[] = [0];

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.b = new Builder(fn);
    this.ops = fn.maskOps;
    this.none = fn.mask(false);
    this.arrivals = mapped(fn.stations, () => []);
    this.saved = new Array(fn.stations.length);
    this.looping = new Array(fn.stations.length);
    for (const { source } of fn.stations) {
      const starts = source.cycle?.header === source && source.cycle.irreducible;
      this.irreduciblesBefore.push(this.irreduciblesBefore[source.index] + Number(starts));
    }
  }

  run(): void {
    for (const station of this.fn.stations) {
      const parked = station.flow === null ? this.enter(station) : this.takeUp(station, station.flow);
      if (branchesDivergently(station.source)) this.diverge(station, parked);
      else if (!boundsPass(station.source)) this.goOn(station, parked);
      else if (station.source.cycle!.header === station.source) this.beginPass(station, parked);
      else this.endPass(station, parked);
    }
  }

  private enter(station: Station): Parked {
    const { body, source } = station;
    const arrivals = this.arrivals[source.index];
    // The wave comes to a waterfall loop's latch only from the end of a pass.
    const isPassLatch = source.cycle?.isWaterfall && source.cycle.last === source;
    body.wavePreds = isPassLatch ? [arrivals[0].from] : body.lanePreds;
    if (station.waiting.length === 0) return [];
    sortShort(arrivals, (a, b) => body.lanePreds.indexOf(a.from) - body.lanePreds.indexOf(b.from));
    const parked = this.merge(station, body, arrivals);
    if (source.cycle?.header === source) this.looping[source.index] = parked;
    return parked;
  }

  /** What is parked once the wave's paths have met in `block`. */
  private merge(station: Station, block: Block, arrivals: Arrival[]): Parked {
    const cycle = station.source.cycle?.header === station.source ? station.source.cycle : null;
    if (cycle === null && arrivals.length === 1 && arrivals[0].parked.length === station.waiting.length) {
      if (block.role === Role.Body) return arrivals[0].parked;
    }
    return mapped(station.waiting, (index) => {
      const at = this.fn.stations[index];
      const incoming = mapped(arrivals, ({ parked }) => this.parkingAt(parked, at));
      // A side entry brings masks of its own around to the header.
      const changesInCycle =
        cycle !== null && (cycle.irreducible || at.source.preds.some((pred) => cycle.contains(pred)));
      const maskPhis = at === station ? maskPhisOf(at) : [];
      const masks = mapped(incoming[0].masks, (first, slot) => {
        if (slot === 0 && !this.needsMask(at)) return first;
        const result = maskPhis[slot - 1]?.dst ?? null;
        if (result === null && !changesInCycle && incoming.every((each) => each.masks[slot] === first)) return first;
        const inputs = mapped(incoming, (each) => each.masks[slot]);
        return this.phi(block, result, inputs, arrivals);
      });
      return { at, masks };
    });
  }

  private phi(block: Block, result: Temp | null, inputs: Temp[], arrivals: Arrival[]): Temp {
    const dst = result ?? this.fn.temp(Bank.Scalar, this.fn.target.maskDwords);
    const held = mapped(inputs, (input, index) => this.inRegister(input, arrivals[index].from));
    dst.parts.forEach((part, index) => {
      const args = mapped(held, (input) => this.fn.part(input, index));
      block.phis = appended(block.phis, new Inst(Kind.Phi, this.b.pseudo, part, args, block));
    });
    return dst;
  }

  private inRegister(mask: Temp, block: Block): Temp {
    if (mask.bank !== Bank.Constant) return mask;
    this.b.moveTo(block);
    return this.b.emit(this.ops.mov, [mask]).dst!;
  }

  private parkingAt(parked: Parked, at: Station): Parking {
    for (const parking of parked) if (parking.at === at) return parking;
    return { at, masks: listOf(this.none, ...mapped(maskPhisOf(at), () => this.fn.undefined)) };
  }

  /** A kernel's lanes need not be taken up again only to end. */
  private onlyEnds(station: Station): boolean {
    const { insts } = station.body;
    return insts.length === 1 && insts[0].opcode.id === S.endpgm;
  }

  private needsMask(station: Station): boolean {
    return station.twin === null && !this.onlyEnds(station);
  }

  /** Its mask is the exec before the one branch that leads here, which the condition then divides. */
  private isOtherSide(station: Station): boolean {
    const { preds, cycle } = station.source;
    if (preds.length !== 1 || preds[0].cycle !== cycle || !branchesDivergently(preds[0])) return false;
    // A side entry would bring the wave around a cycle, and on to here, without the condition.
    if (this.irreduciblesBefore[station.source.index] > this.irreduciblesBefore[preds[0].index]) return false;
    return preds[0].succs[nearSide(preds[0])] !== station.source && this.needsMask(station);
  }

  private takeUp(station: Station, flow: Block): Parked {
    const { b, ops } = this;
    const { body } = station;
    const arrivals = this.arrivals[station.source.index];
    flow.wavePreds = mapped(arrivals, (arrival) => arrival.from);
    body.wavePreds = listOf(flow);
    const [own, ...parked] = this.merge(station, flow, arrivals);

    const joins = this.needsMask(station) && arrivals.some((arrival) => arrival.lanes === Lanes.Arriving);
    for (const { from, lanes } of arrivals) {
      if (joins && lanes === Lanes.Stale) this.inTail(from).write(ops.mov, b.exec, [this.none]);
    }
    b.moveTo(flow);
    if (joins) {
      b.write(ops.or, b.exec, [b.exec, own.masks[0]]);
    } else if (this.isOtherSide(station)) {
      const branch = body.lanePreds[0];
      b.write(branch.conditionIsFar ? ops.and : ops.andNot, b.exec, [own.masks[0], conditionOf(branch)]);
    } else if (!this.onlyEnds(station)) {
      b.write(ops.mov, b.exec, [station.twin === null ? own.masks[0] : this.saved[station.twin.source.index]!]);
    }
    if (station.twin === null && parked.length > 0) this.skipIfEmpty(flow, parked);
    flow.waveSuccs = appended(flow.waveSuccs, body);
    return parked;
  }

  private skipIfEmpty(block: Block, parked: Parked): void {
    this.b.moveTo(block, block.tail);
    this.b.append(Kind.Branch, this.b.opcode(S.cbranch_execz), null, listOf());
    this.arrive(block, parked[0].at, parked, Lanes.None);
  }

  private arrive(from: Block, at: Station, parked: Parked, lanes: Lanes): void {
    from.waveSuccs = appended(from.waveSuccs, at.flow ?? at.body);
    this.arrivals[at.source.index].push({ from, parked, lanes });
  }

  private inTail(block: Block): Builder {
    this.b.moveTo(block, block.tail);
    if (block.tail.length === 0) this.b.append(Kind.LaneEnd, this.b.pseudo, null, listOf());
    return this.b;
  }

  private mustSave(station: Station): boolean {
    const last = this.fn.stations[this.fn.stations.length - 1];
    return station.savesExec && !(last.twin === station && this.onlyEnds(last));
  }

  private goOn(station: Station, parked: Parked): void {
    const { body, source, exits } = station;
    if (this.mustSave(station)) {
      this.b.moveTo(body);
      this.saved[source.index] = this.b.emit(this.ops.mov, [this.b.exec]).dst!;
    }
    if (source.loss !== LaneLoss.None && parked.length > 0) {
      this.inTail(body);
      this.skipIfEmpty(body, parked);
    }
    exits.forEach((exit, side) => {
      this.follow(body, exit, this.fn.stations[source.succs[side].index], parked);
    });
  }

  /** The lanes that don't match take the lane graph's edge to the latch, which has no code and no moves. */
  private beginPass({ body, source, exits }: Station, parked: Parked): void {
    const { fn, ops } = this;
    const [preheader] = body.lanePreds;
    const exit = fn.stations[source.cycle!.last.preds[1].succs[0].index];
    const copyExec = (): Temp => this.inTail(preheader).emit(ops.mov, [this.b.exec]).dst!;
    const all = this.onlyEnds(exit) ? null : copyExec();
    const left = fn.temp(Bank.Scalar, fn.target.maskDwords);
    if (fn.target.has(Feature.CmpxWritesOnlyExec)) this.phi(body, left, [copyExec()], this.arrivals[source.index]);
    else this.inTail(body).write(ops.andSaveExec, left, [conditionOf(body)]);
    this.waterfalls.push({ all, left });
    this.follow(body, exits[0], fn.stations[source.succs[0].index], parked);
  }

  /** No lane takes the lane graph's edge to the latch, so the wave goes around that edge's moves. */
  private endPass({ body, source, exits }: Station, parked: Parked): void {
    const { fn, ops } = this;
    const { all, left } = this.waterfalls.pop()!;
    const b = this.inTail(body);
    if (fn.target.has(Feature.CmpxWritesOnlyExec)) {
      const rest = fn.temp(Bank.Scalar, fn.target.maskDwords);
      b.write(ops.andNotWriteExec, rest, [left]);
      for (const [index, part] of left.parts.entries()) part.def!.args.push(fn.part(rest, index));
    } else {
      b.write(ops.xor, b.exec, [b.exec, left]);
    }
    b.append(Kind.Branch, b.opcode(S.cbranch_execz), null, listOf());
    b.moveTo(exits[0]);
    if (all !== null) b.write(ops.mov, b.exec, [all]);
    this.follow(body, exits[0], fn.stations[source.succs[0].index], parked);
    this.arrive(body, fn.stations[source.succs[1].index], parked, Lanes.Arriving);
  }

  /** Takes the active lanes from a block's body to `to`, through the edge's own block if it has one. */
  private follow(body: Block, exit: Block, to: Station, parked: Parked): void {
    if (exit !== body) {
      body.waveSuccs = appended(body.waveSuccs, exit);
      exit.wavePreds = exit.lanePreds;
    }
    if (to.source.index <= body.source.index) {
      this.repeat(exit, to, parked);
    } else if (parked.length > 0 && parked[0].at.source.index < to.source.index) {
      const parking = this.carryPhis(exit, this.parkingAt(parked, to));
      if (this.needsMask(to)) parking.masks[0] = this.addLanes(exit, parking.masks[0], this.b.exec);
      this.arrive(exit, parked[0].at, withParking(parked, parking), Lanes.Stale);
    } else if (to.flow !== null && to.body.phis.some(isMaskPhi)) {
      this.arrive(exit, to, withParking(parked, this.carryPhis(exit, this.parkingAt(parked, to))), Lanes.Arriving);
    } else {
      this.arrive(exit, to, parked, Lanes.Arriving);
    }
  }

  /** Completes the phis that `merge` made in a header. */
  private repeat(latch: Block, header: Station, parked: Parked): void {
    latch.waveSuccs = appended(latch.waveSuccs, header.body);
    for (const { at, masks } of this.looping[header.source.index] ?? []) {
      masks.forEach((mask, slot) => {
        const phi = mask.parts[0]?.def;
        if (phi?.kind !== Kind.Phi || phi.block !== header.body || phi.args.length !== 1) return;
        const input = this.inRegister(this.parkingAt(parked, at).masks[slot], latch);
        for (const [index, part] of mask.parts.entries()) part.def!.args.push(this.fn.part(input, index));
      });
    }
  }

  private diverge(station: Station, before: Parked): void {
    const { ops } = this;
    const { body, source } = station;
    const near = nearSide(source);
    const far = this.fn.stations[source.succs[1 - near].index];
    const condition = conditionOf(body);
    const parking = this.carryPhis(body, this.parkingAt(before, far));
    const isOtherSide = this.isOtherSide(far);
    const b = this.inTail(body);
    if (this.needsMask(far) && !isOtherSide) {
      const isExact = body.conditionIsFar && (body.tail[0].traits & Trait.Exact) !== 0;
      const lanes = isExact ? condition : b.emit(body.conditionIsFar ? ops.and : ops.andNot, [b.exec, condition]).dst!;
      parking.masks[0] = this.addLanes(body, parking.masks[0], lanes);
    }

    const saves = isOtherSide || this.mustSave(station);
    let saved: Temp | null = null;
    const saveExec = body.conditionIsFar ? ops.andNotSaveExec : ops.andSaveExec;
    if (saves && b.has(saveExec)) {
      saved = this.fn.temp(Bank.Scalar, this.fn.target.maskDwords);
      b.write(saveExec, saved, [condition]);
    } else {
      if (saves) saved = b.emit(ops.mov, [b.exec]).dst!;
      b.write(body.conditionIsFar ? ops.andNot : ops.and, b.exec, [b.exec, condition]);
    }
    if (saved !== null) this.saved[source.index] = saved;
    if (isOtherSide) parking.masks[0] = saved!;

    const parked = withParking(before, parking);
    this.skipIfEmpty(body, parked);
    this.follow(body, station.exits[near], this.fn.stations[source.succs[near].index], parked);
  }

  private addLanes(block: Block, mask: Temp, lanes: Temp): Temp {
    const b = this.inTail(block);
    if (mask !== this.none && mask.bank !== Bank.Constant) return b.emit(this.ops.or, [mask, lanes]).dst!;
    return lanes === b.exec ? b.emit(this.ops.mov, [lanes]).dst! : lanes;
  }

  /** A copy of `parking` in which the active lanes have the values that its block's mask phis take from `block`. */
  private carryPhis(block: Block, parking: Parking): Parking {
    const { at } = parking;
    const masks = [parking.masks[0]];
    for (const phi of maskPhisOf(at)) {
      const input = phi.args[at.body.lanePreds.indexOf(block)];
      masks.push(this.blend(block, parking.masks[masks.length], input));
    }
    return { at, masks };
  }

  /** `active` in the active lanes, and `others` in the rest. */
  private blend(block: Block, others: Temp, active: Temp): Temp {
    if (others.bank === Bank.Undefined || others === active) return active;
    if (active.bank === Bank.Undefined) return others;
    const { ops } = this;
    const b = this.inTail(block);
    const op = (id: number, first: Temp, second: Temp): Temp => b.emit(id, [first, second]).dst!;
    if (isConstant(active, -1)) return op(ops.or, others, b.exec);
    if (isConstant(active, 0)) return op(ops.andNot, others, b.exec);
    if (isConstant(others, -1)) return op(ops.orNot, active, b.exec);
    if (isConstant(others, 0)) return op(ops.and, active, b.exec);
    return op(ops.or, op(ops.andNot, others, b.exec), op(ops.and, active, b.exec));
  }
}

const isMaskPhi = (phi: Inst): boolean => phi.kind === Kind.MaskPhi;
const maskPhisOf = (station: Station): Inst[] => station.body.phis.filter(isMaskPhi);
const conditionOf = (block: Block): Temp => block.tail[0].args[0];

function withParking(parked: Parked, parking: Parking): Parked {
  const { index } = parking.at.source;
  const result = parked.filter((each) => each.at.source.index < index);
  result.push(parking);
  for (const each of parked) if (each.at.source.index > index) result.push(each);
  return result;
}
