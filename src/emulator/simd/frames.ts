// How the SIMD code of an operation reaches its operands: in a loop over a wave's lanes, or once for a scalar.

import { At, Quad } from "../core/heap.ts";
import { Parameter } from "../core/index.ts";
import { Field } from "../core/records.ts";
import { type Code, get, I32, I64, i32, i64, leave, repeat, set, v128, when } from "../core/wasm.ts";
import type { ValueType } from "../meanings/table.ts";
import { ROW, Slot } from "../registers.ts";
import { type Value, type Vector, type Vectors, vector } from "./vectors.ts";

export interface Frame {
  /** A source's dwords, or its `bool`. */
  load(type: ValueType, source: number): Vector[];
  /** The destination's first dword, as it was. */
  old(): Vector;
  store(dwords: Value[]): void;
  /** A comparison's result, or else a second one. */
  setFlag(flag: Code, isResult: boolean): void;
  giveUpIf(condition: Code): void;
  /** The whole function. */
  finish(): Code;
}

const ROW_BYTES = ROW * 4;

/** Starts each function, which from then on has byte addresses. */
export const TO_BYTES = [Parameter.Record, Parameter.Base]
  .map((at) => set(at, i32.shiftLeft(get(at), i32.constant(2))))
  .join("");

const field = (index: number): Code => i32.load(get(Parameter.Record), index * 4);
const addressOf = (place: Code): Code => i32.add(get(Parameter.Base), place);
const dwordsOf = (type: ValueType): number[] => (type.endsWith("64") ? [0, 1] : [0]);

/** From a lane mask to its upper dword, which in wave32 is the lower one again. */
const upperOf = (mask: Code): Code =>
  i32.add(mask, i32.shiftLeft(i32.add(get(Parameter.Halves), i32.constant(-1)), i32.constant(2)));

/** Reads a source's field once: into `code` goes what must come first. */
function locate(vectors: Vectors, source: number, code: Code[]): { place: Code; address: Code } {
  const [place, address] = [vectors.local(I32), vectors.local(I32)];
  const constant = i32.add(get(Parameter.Record), i32.constant((Field.Constants + 2 * source) * 4));
  code.push(
    set(place, field(Field.Sources + source)),
    set(address, i32.select(constant, addressOf(get(place)), i32.less(get(place), i32.constant(0)))),
  );
  return { place: get(place), address: get(address) };
}

export const loadScc = (): Vector => vector("int", v128.loadSplat(get(Parameter.Base), Slot.Scc * 4));

/** Computes four copies of the result, and stores one. */
export class ScalarFrame implements Frame {
  private readonly vectors: Vectors;
  private readonly dst = addressOf(field(Field.Dst));

  constructor(vectors: Vectors) {
    this.vectors = vectors;
  }

  load(type: ValueType, source: number): Vector[] {
    const { address } = locate(this.vectors, source, this.vectors.body);
    return dwordsOf(type).map((dword) => vector("int", this.vectors.hold(v128.loadSplat(address, dword * 4))));
  }

  old(): Vector {
    return vector("int", v128.loadSplat(this.dst, 0));
  }

  store(dwords: Value[]): void {
    for (const [dword, value] of dwords.entries()) {
      this.vectors.body.push(i32.store(this.dst, dword * 4, v128.lane(this.vectors.bits(value), 0)));
    }
  }

  setFlag(flag: Code): void {
    this.vectors.body.push(i32.store(get(Parameter.Base), Slot.Scc * 4, i32.and(v128.lane(flag, 0), i32.constant(1))));
  }

  giveUpIf(condition: Code): void {
    this.vectors.body.push(when(v128.anyTrue(condition), leave(i32.constant(1))));
  }

  finish(): Code {
    return this.vectors.setup.join("") + this.vectors.body.join("") + i32.constant(0);
  }
}

/** Takes four lanes at a time: those that the core's `listQuads` has listed. */
export class VectorFrame implements Frame {
  private readonly vectors: Vectors;
  /** The byte address of the `Quad`, and its offset. */
  private readonly quad: number;
  private readonly offset: number;
  private readonly flags: number;
  private readonly dst: number;
  private readonly active: Code;
  /** Where the flags go, after the loop, since a mask may also be a source. */
  private masks: Field[] = [];

  constructor(vectors: Vectors) {
    this.vectors = vectors;
    this.quad = vectors.local(I32);
    this.offset = vectors.local(I32);
    this.flags = vectors.local(I64);
    this.dst = vectors.local(I32);
    this.active = vectors.hold(v128.load(get(this.quad), Quad.Mask * 4));
  }

  /** A scalar is copied four times into a slot, from which the loop never moves on. A branch would cost more. */
  load(type: ValueType, source: number): Vector[] {
    const { vectors } = this;
    const { place, address: given } = locate(vectors, source, vectors.setup);
    if (type === "bit") {
      const mask = vectors.local(I64);
      // By dwords, as it was stored: a wider load would wait for the store to finish.
      vectors.setup.push(set(mask, i64.join(i32.load(given, 0), i32.load(given, 4))));
      const bits = i32.and(i32.wrap(i64.shiftRight(get(mask), this.lane)), i32.constant(15));
      return [vector("bool", vectors.hold(v128.load(i32.shiftLeft(bits, i32.constant(4)), At.Masks * 4)))];
    }
    const [start, spread] = [vectors.local(I32), vectors.local(I32)];
    const slot = i32.constant((At.Splats + 4 * source) * 4);
    const isScalar = i32.less(place, i32.constant(Slot.Permuted * 4));
    vectors.setup.push(
      ...dwordsOf(type).map((dword) => v128.store(slot, dword * ROW_BYTES, v128.loadSplat(given, dword * 4))),
      set(start, i32.select(slot, given, isScalar)),
      set(spread, i32.add(isScalar, i32.constant(-1))),
    );
    const address = i32.add(get(start), i32.and(get(this.offset), get(spread)));
    return dwordsOf(type).map((dword) => vector("int", vectors.hold(v128.load(address, dword * ROW_BYTES))));
  }

  old(dword = 0): Vector {
    return vector("int", v128.load(this.target, dword * ROW_BYTES));
  }

  store(dwords: Value[]): void {
    for (const [dword, value] of dwords.entries()) {
      const merged = v128.select(this.vectors.bits(value), this.old(dword).parts[0], this.active);
      this.vectors.body.push(v128.store(this.target, dword * ROW_BYTES, merged));
    }
  }

  setFlag(flag: Code, isResult: boolean): void {
    const bits = i64.extend(v128.signBits(v128.and(flag, this.active)));
    this.vectors.body.push(set(this.flags, i64.or(get(this.flags), i64.shiftLeft(bits, this.lane))));
    this.masks = isResult ? [Field.Dst, Field.Sdst] : [Field.Sdst];
  }

  giveUpIf(condition: Code): void {
    const undone = i64.shiftLeft(i64.shiftRight(i64.load(i32.constant(0), At.QuadsOf * 4), this.lane), this.lane);
    const unfinished = i64.store(get(Parameter.Base), Slot.Unfinished * 4, undone);
    this.vectors.body.push(when(v128.anyTrue(v128.and(condition, this.active)), unfinished + leave(i32.constant(1))));
  }

  finish(): Code {
    const { setup, body } = this.vectors;
    const quad = get(this.quad);
    const hasMore = i32.less(quad, i32.load(i32.constant(At.QuadsEnd * 4), 0));
    const turn =
      set(this.offset, i32.load(quad, Quad.Offset * 4)) +
      body.join("") +
      set(this.quad, i32.add(quad, i32.constant(Quad.Size * 4)));
    return [
      set(this.quad, i32.constant(At.Quads * 4)),
      set(this.dst, addressOf(field(Field.Dst))),
      when(hasMore, setup.join("") + repeat(turn, hasMore)),
      ...this.masks.map((mask) => this.storeFlags(addressOf(field(mask)))),
      i32.constant(0),
    ].join("");
  }

  private storeFlags(mask: Code): Code {
    const upper = i64.shiftRight(get(this.flags), i64.constant(32));
    return i32.store(upperOf(mask), 0, i32.wrap(upper)) + i32.store(mask, 0, i32.wrap(get(this.flags)));
  }

  private get lane(): Code {
    return i64.extend(i32.load(get(this.quad), Quad.FirstLane * 4));
  }

  private get target(): Code {
    return i32.add(get(this.dst), get(this.offset));
  }
}
