// Computes each value once, and loads it once. It runs on source IR, so that unrolling sees what a loop really costs.
import { type Block, type Body, type Cycle, standingFor, type Value } from "../../ir/body.ts";
import type { Global } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, type Type } from "../../ir/types.ts";
import { current, removeDeadCode } from "../dead-code.ts";
import { isMovable, isPlainAccess, mayShareMemory, mayWrite } from "../effects.ts";
import { reaches, ValueTable } from "../value-table.ts";
import { shortenIdiom } from "./idioms.ts";
import { constantOffset } from "./stack-objects.ts";

/** How many loads and stores are remembered, and how many steps an address is followed back. */
const REMEMBERED = 64;
const MAX_STEPS = 8;

/** A plain load or store: `offset` bytes past `base`, memory holds `value`. */
class Access {
  readonly value: Value;
  readonly block: Block;
  readonly base: Value;
  readonly offset: number;
  /** What the address was derived from, as far as can be seen. */
  readonly object: Value;

  constructor({ op, args, block }: Value, value: Value) {
    let pointer = args[op === Op.Store ? 1 : 0];
    this.value = value;
    this.block = block!;
    this.base = pointer;
    this.offset = 0;
    for (let step = 0; step < MAX_STEPS && pointer.op === Op.GetElementPtr; step++, pointer = pointer.args[0]) {
      const offset = constantOffset(pointer.data as Type, pointer.args);
      if (this.base !== pointer || !(Math.abs(offset) < 2 ** 24)) continue;
      this.base = pointer.args[0];
      this.offset += offset;
    }
    this.object = pointer;
  }
}

/** External LDS variables all start at one address. */
function isOwnObject(body: Body, { op, data, imm }: Value): boolean {
  if (op === Op.Global) return (data as Global).kind === "variable" && (data as Global).isDefinition;
  return op === Op.Alloca || (op === Op.Argument && body.symbol.params[imm].attributes.has("noalias"));
}

function mayOverlap(body: Body, first: Access, second: Access): boolean {
  if (first.base === second.base) {
    const distance = second.offset - first.offset;
    return distance < first.value.type.storeSize && -distance < second.value.type.storeSize;
  }
  if (first.object !== second.object && isOwnObject(body, first.object) && isOwnObject(body, second.object))
    return false;
  return mayShareMemory(first.base.type.space, second.base.type.space);
}

/**
 * What memory is known to hold. Every path between two blocks stays between them in block order, or inside a cycle
 * that starts there. So a walk in that order only has to look ahead at the header of a cycle.
 */
class KnownMemory {
  private readonly body: Body;
  private accesses: Access[] = [];

  constructor(body: Body) {
    this.body = body;
  }

  enter(cycle: Cycle): void {
    for (let index = cycle.header.index; index <= cycle.last.index && this.accesses.length > 0; index++) {
      for (const value of this.body.blocks[index].values) {
        if (!mayWrite(value)) continue;
        const space = isPlainAccess(value) ? value.args[1].type.space : AddressSpace.Flat;
        this.accesses = this.accesses.filter(({ base }) => !mayShareMemory(base.type.space, space));
      }
    }
  }

  /** Gives what stands for a load, if anything does. */
  visit(value: Value): Value | null {
    if (!isPlainAccess(value)) {
      if (mayWrite(value)) this.accesses = [];
      return null;
    }
    const access = new Access(value, value.op === Op.Load ? value : value.args[0]);
    if (value.op === Op.Store) this.accesses = this.accesses.filter((known) => !mayOverlap(this.body, known, access));
    else {
      const isSamePlace = ({ base, offset }: Access) => base === access.base && offset === access.offset;
      const known = this.accesses.findLast(
        (known) => isSamePlace(known) && known.value.type === value.type && reaches(known.block, access.block),
      );
      if (known !== undefined) return standingFor(known.value, value);
    }
    if (this.accesses.push(access) > REMEMBERED) this.accesses.shift();
    return null;
  }
}

export function removeRedundancy(body: Body): void {
  const table = new ValueTable(body.valueCount);
  const memory = new KnownMemory(body);
  const globals = new Map<unknown, Value>();
  for (const block of body.blocks) {
    if (block.cycle?.header === block) memory.enter(block.cycle);
    for (const value of block.values) {
      const { args } = value;
      for (let i = 0; i < args.length; i++) {
        args[i] = current(args[i]);
        if (args[i].op !== Op.Global) continue;
        if (!globals.has(args[i].data)) globals.set(args[i].data, args[i]);
        args[i] = globals.get(args[i].data)!;
      }
      if (!isMovable(value)) value.replacement = memory.visit(value);
      else if (args.length > 0 || value.op === Op.Intrinsic)
        value.replacement = shortenIdiom(body, value) ?? table.findOrAdd(value, block);
    }
  }
  removeDeadCode(body);
}
