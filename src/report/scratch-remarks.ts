// Says why an alloca stays in scratch memory.
import type { Body, Value } from "../ir/body.ts";
import { Flag, Op } from "../ir/ops.ts";
import { TypeKind } from "../ir/types.ts";
import { findStackObjects, intrinsicName, type StackObject } from "../lower/optimize/stack-objects.ts";
import type { Unit } from "../pipeline.ts";
import { counted } from "../words.ts";
import type { Draft } from "./remarks.ts";

const valuesOf = ({ blocks }: Body): Value[] => blocks.flatMap((block) => block.phis.concat(block.values));
const allocasOf = (body: Body): Value[] => valuesOf(body).filter(({ op }) => op === Op.Alloca);

export class AllocaWatcher {
  /** By the position of their allocas. */
  private drafts = new Map<number, Draft>();

  /** Finds the reasons while the IR still looks like its source. */
  study({ body, context }: Unit): void {
    this.drafts = new Map();
    const allocas = allocasOf(body);
    if (allocas.length === 0) return;
    const { objects, addresses } = findStackObjects(body, true);
    const understood = new Set(objects.flatMap(({ accesses }) => accesses.map(({ user }) => user)));
    const culprits = new Map<StackObject, Value>();
    for (const user of valuesOf(body)) {
      if (addresses[user.id] !== undefined || intrinsicName(user).startsWith("lifetime.")) continue;
      for (const [slot, { id }] of user.args.entries()) {
        const object = addresses[id]?.object;
        const isStored = user.op === Op.Store && slot === 0;
        if (object && !culprits.has(object) && (isStored || !understood.has(user))) culprits.set(object, user);
      }
    }
    for (const alloca of allocas) {
      const object = addresses[alloca.id]?.object;
      const [reason, user] = context.optimize === 0 ? ["-O0 promotes nothing"] : reasonOf(object, culprits);
      const size = object ? ` of ${counted(object.size, "byte")}` : "";
      this.drafts.set(alloca.position, {
        kind: "scratch",
        position: alloca.position,
        message: `this alloca${size} stays in scratch: ${reason}`,
        notes: user ? [{ position: user.position, message: "by this instruction" }] : [],
      });
    }
  }

  /** For the allocas that lowering has not dropped since. */
  remarks({ body }: Unit): Draft[] {
    return allocasOf(body).flatMap(({ position }) => this.drafts.get(position) ?? []);
  }
}

function reasonOf(object: StackObject | undefined, culprits: Map<StackObject, Value>): [string, Value?] {
  if (object === undefined) return ["its size is not a constant, or it is not in the entry block"];
  const culprit = culprits.get(object);
  if (culprit !== undefined) return [misuse(culprit), culprit];
  const indexed = object.accesses.find(({ offset }) => Number.isNaN(offset));
  if (indexed === undefined) return ["it is too large for registers"];
  return ["it is too large or too uneven to index in registers, and is accessed at a variable offset", indexed.user];
}

function misuse(user: Value): string {
  switch (user.op) {
    case Op.Call:
      return "its address is passed to a function";
    case Op.Phi:
    case Op.Select:
      return "its address is merged with another";
    case Op.AtomicRmw:
    case Op.CmpXchg:
      return "it is accessed atomically";
    case Op.Load:
    case Op.Store:
      if (user.flags & Flag.Volatile) return "a volatile access is made to it";
      if (user.op === Op.Store && user.args[0].type.kind === TypeKind.Pointer) return "its address is stored in memory";
      return "it is accessed out of bounds, in too large a piece, or as an aggregate at a variable offset";
    case Op.Intrinsic:
      return `its address is passed to llvm.${intrinsicName(user)}`;
    default:
      return "its address is used for more than loads and stores";
  }
}
