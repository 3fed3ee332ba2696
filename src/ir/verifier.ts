import { IntTable } from "../analysis/int-table.ts";
import type { Block, Body, Value } from "./body.ts";
import type { Module } from "./module.ts";
import { Op } from "./ops.ts";
import { typeName } from "./type-name.ts";
import { typeFault } from "./type-rules.ts";
import { isSized, TypeKind, VOID } from "./types.ts";

const seenTable = new IntTable();

/** Checks types, phis and dominance. The body needs its dominators. The reader has checked the intrinsic calls. */
export function verifyBody(body: Body, module: Module): void {
  for (const { type, position } of body.params) {
    if (!isSized(type)) throw module.error(position, `a parameter cannot have type ${typeName(type)}`);
  }
  const seen = seenTable.filled(body.valueCount, 0);
  for (const block of body.blocks) {
    for (const phi of block.phis) {
      verifyPhi(phi, block, module);
      seen[phi.id] = 1;
    }
    for (const value of block.values) {
      const { args } = value;
      for (let i = 0; i < args.length; i++) {
        const arg = args[i];
        const home = arg.block;
        if (home !== null && (home === block ? seen[arg.id] === 0 : !home.dominates(block))) {
          throw dominanceError(value, arg, module);
        }
      }
      const fault = value.op === Op.Return ? returnFault(value, body) : typeFault(value);
      if (fault !== null) throw module.error(value.position, fault);
      seen[value.id] = 1;
    }
  }
}

function dominanceError(user: Value, operand: Value, module: Module): Error {
  const line = module.lineOf(operand.position);
  return module.error(user.position, `the value from line ${line} is not defined on every path to this use`);
}

function verifyPhi(phi: Value, block: Block, module: Module): void {
  if (phi.type.kind === TypeKind.Token) throw module.error(phi.position, "a token cannot pass through a phi");
  for (let i = 0; i < phi.args.length; i++) {
    const home = phi.args[i].block;
    if (home !== null && !home.dominates(block.preds[i])) throw dominanceError(phi, phi.args[i], module);
  }
}

function returnFault(value: Value, body: Body): string | null {
  const expected = body.symbol.valueType.element;
  const given = value.args.length > 0 ? value.args[0].type : VOID;
  return given === expected ? null : `this function returns ${typeName(expected)}, not ${typeName(given)}`;
}
