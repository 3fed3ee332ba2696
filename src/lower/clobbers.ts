// Finds the global loads of a kernel or shader that no store of the launch can precede. Only those may be scalar loads.

import { type Body, Trait, type Value } from "../ir/body.ts";
import { Effect, type Intrinsic } from "../ir/intrinsics.ts";
import type { ParamInfo } from "../ir/module.ts";
import { Flag, Op, Ordering, orderingOf } from "../ir/ops.ts";
import { AddressSpace } from "../ir/types.ts";
import { listOf } from "../lists.ts";
import { isEntry } from "./module/attributes.ts";

const TRACE_DEPTH = 8;

/** The kernel argument or global that a pointer is derived from, or null. */
function objectOf(pointer: Value): Value | null {
  let at = pointer;
  for (let depth = 0; depth < TRACE_DEPTH; depth++) {
    // Only the load of an argument has its `ParamInfo`.
    if (at.op === Op.Global || (at.op === Op.Load && at.data !== null)) return at;
    if (at.op === Op.PtrAdd || at.op === Op.AddrSpaceCast || isSteppedPointer(at)) at = at.args[0];
    else break;
  }
  return null;
}

/** A header's phi that each trip only adds to. */
function isSteppedPointer(phi: Value): boolean {
  if (phi.op !== Op.Phi || phi.block!.cycle?.header !== phi.block) return false;
  let next = phi.args[1];
  for (let depth = 0; depth < TRACE_DEPTH && next.op === Op.PtrAdd; depth++) next = next.args[0];
  return next === phi;
}

const isExclusive = (object: Value | null): object is Value => object !== null && (object.flags & Flag.NoAlias) !== 0;

const mayBeGlobal = ({ type: { space } }: Value): boolean =>
  space !== AddressSpace.Local && space !== AddressSpace.Private && space !== AddressSpace.Region;

/** What has been written, by this wave or by those it has synchronized with. */
class Writes {
  unknown = false;
  /** Some object that is not a `noalias` argument. */
  shared = false;
  readonly exclusive: Value[] = listOf();
  synchronizes = false;

  add(value: Value): void {
    const { op } = value;
    if (op < Op.Load || op >= Op.Jump) return;
    if (op === Op.Fence) this.synchronizes = true;
    else if (op === Op.Intrinsic) {
      const { effects, convergent } = value.data as Intrinsic;
      // A barrier writes nothing itself.
      if (effects & Effect.Clobbers) {
        if (convergent && value.args.length === 0) this.synchronizes = true;
        else this.unknown = true;
      }
    } else if (op === Op.Call || op === Op.InlineAsm) this.unknown = true;
    else {
      if (orderingOf(value.imm2) > Ordering.Monotonic) this.synchronizes = true;
      if (op !== Op.Load) this.addThrough(value.args[op === Op.Store ? 1 : 0]);
    }
  }

  private addThrough(pointer: Value): void {
    if (!mayBeGlobal(pointer)) return;
    const object = objectOf(pointer);
    if (object === null) this.unknown = true;
    else if (!isExclusive(object)) this.shared = true;
    else if (!this.exclusive.includes(object)) this.exclusive.push(object);
  }

  reach(object: Value | null): boolean {
    if (this.unknown) return true;
    if (isExclusive(object)) return this.exclusive.includes(object);
    return this.shared || (object === null && this.exclusive.length > 0);
  }
}

const isCandidate = (value: Value): boolean =>
  value.op === Op.Load &&
  value.args[0].type.space === AddressSpace.Global &&
  value.imm2 === 0 &&
  (value.flags & (Flag.NoClobber | Flag.Volatile)) === 0;

const isReadOnly = (object: Value | null): boolean =>
  isExclusive(object) && (object.data as ParamInfo).attributes.has("readonly");

export function markUnclobberedLoads(body: Body): void {
  if (!(body.traits & Trait.GlobalLoads)) return;
  if (!isEntry(body.symbol) || body.symbol.convention.startsWith("amdgpu_cs_chain")) return;
  const { blocks } = body;
  const writes = new Writes();
  /** Loads after a synchronization, which stores anywhere in the kernel may precede. */
  const late: Value[] = listOf();
  for (const block of blocks) {
    if (block.cycle?.header === block && block.cycle.parent === null) {
      for (let i = block.index; i <= block.cycle.last.index; i++)
        for (const value of blocks[i].values) writes.add(value);
    }
    for (const value of block.values) {
      if (value.op < Op.Load) continue;
      if (block.cycle === null) writes.add(value);
      if (!isCandidate(value)) continue;
      const object = objectOf(value.args[0]);
      if (isReadOnly(object) || (!writes.synchronizes && !writes.reach(object))) value.flags |= Flag.NoClobber;
      else if (isExclusive(object)) late.push(value);
    }
  }
  for (const value of late) if (!writes.reach(objectOf(value.args[0]))) value.flags |= Flag.NoClobber;
}
