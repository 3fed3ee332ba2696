// Gives a phi of flat pointers the address space that all of them come from. Legalization follows the other operations.

import type { Block, Body, Value } from "../../ir/body.ts";
import { Flag, Op } from "../../ir/ops.ts";
import { AddressSpace, pointerType, type Type } from "../../ir/types.ts";
import { mapped } from "../../lists.ts";
import { isKernel } from "../module/attributes.ts";
import { applyReplacements } from "./allocas.ts";

const FLAT = pointerType(AddressSpace.Flat);
const GLOBAL = pointerType(AddressSpace.Global);
const OWN_SPACES = [GLOBAL, pointerType(AddressSpace.Local), pointerType(AddressSpace.Private)];

/** How many steps of arithmetic an input is followed through. */
const MAX_STEPS = 6;

/** Phis that take each other's values, which must all get one type. */
class Web {
  parent: Web = this;
  /** Null until an input says. */
  type: Type | null = null;
  /** An offset may leave its object, and then wrap differently in 32 bits. */
  mayStray = false;

  get root(): Web {
    let web: Web = this;
    while (web.parent !== web) {
      web.parent = web.parent.parent;
      web = web.parent;
    }
    return web;
  }

  meet(type: Type | null): void {
    if (type !== null) this.type = this.type === null || this.type === type ? type : FLAT;
  }
}

function originOf(body: Body, { op, args }: Value): Type | null {
  if (op === Op.Undef) return null;
  if (op === Op.Argument && isKernel(body.symbol)) return GLOBAL;
  return op === Op.AddrSpaceCast && OWN_SPACES.includes(args[0].type) ? args[0].type : FLAT;
}

function addInput(body: Body, web: Web, input: Value, webs: Map<Value, Web>): void {
  let pointer = input;
  for (let step = 0; step < MAX_STEPS && pointer.op === Op.GetElementPtr; step++, pointer = pointer.args[0]) {
    web.mayStray ||= (pointer.flags & Flag.InBounds) === 0;
  }
  const other = webs.get(pointer)?.root;
  web.meet(other === undefined ? originOf(body, pointer) : other.type);
  if (other === undefined) return;
  web.mayStray ||= other.mayStray;
  other.parent = web;
}

function addCast(body: Body, block: Block, at: number, type: Type, pointer: Value): Value {
  const cast = body.create(Op.AddrSpaceCast, type, [pointer], block.position);
  cast.block = block;
  block.values.splice(at, 0, cast);
  return cast;
}

function retype(body: Body, phi: Value, type: Type): Value {
  const block = phi.block!;
  const inputs = mapped(phi.args, (input, i) => addCast(body, block.preds[i], -1, type, input));
  const own = body.create(Op.Phi, type, inputs, phi.position);
  own.block = block;
  phi.replacement = addCast(body, block, 0, FLAT, own);
  return own;
}

export function resolveFlatPhis(body: Body): void {
  let webs: Map<Value, Web> | null = null;
  for (const { phis } of body.blocks) {
    for (const phi of phis) {
      if (phi.type !== FLAT) continue;
      webs ??= new Map();
      webs.set(phi, new Web());
    }
  }
  if (webs === null) return;
  for (const [phi, web] of webs) for (const input of phi.args) addInput(body, web.root, input, webs);
  for (const { phis } of body.blocks) {
    for (const [i, phi] of phis.entries()) {
      const { type = null, mayStray } = webs.get(phi)?.root ?? {};
      if (type !== null && type !== FLAT && (type === GLOBAL || !mayStray)) phis[i] = retype(body, phi, type);
    }
  }
  applyReplacements(body);
}
