// What a load from a constant variable gives. Device libraries keep their options in such variables.

import type { Body, Value } from "../../ir/body.ts";
import type { Global, Module, VariableSymbol } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { I8, type Type, TypeKind } from "../../ir/types.ts";
import { mapped } from "../../lists.ts";
import { isPlainAccess } from "../effects.ts";
import { isComposite, isWhole, memberOffset } from "../values.ts";
import { constantOffset } from "./stack-objects.ts";

/** The linker can't choose a definition that means something else. */
export const EXACT_LINKAGES = ["internal", "private", "external", "linkonce_odr", "weak_odr", "available_externally"];

/** How many operations lie between a variable and a load from it, at most. */
const MAX_STEPS = 4;

const initializers = new WeakMap<VariableSymbol, Value>();

function fixedContents(module: Module, symbol: Global): Value | null {
  if (symbol.kind !== "variable" || !symbol.isConstant || !symbol.isDefinition) return null;
  if (symbol.isExternallyInitialized || !EXACT_LINKAGES.includes(symbol.linkage)) return null;
  if (!initializers.has(symbol)) initializers.set(symbol, module.readInitializer(symbol));
  return initializers.get(symbol)!;
}

/** The scalar of `type` that starts `offset` bytes into a constant, or null. */
function scalarAt(body: Body, constant: Value, offset: number, type: Type): Value | null {
  const { op, type: whole } = constant;
  if (!(offset >= 0 && offset + type.storeSize <= whole.storeSize)) return null;
  if (op === Op.Zero) return body.constant(type, 0);
  if (op === Op.Bytes) return type === I8 ? body.constant(type, (constant.data as Uint8Array)[offset]) : null;
  if (op === Op.Constant) return whole === type ? body.constant(type, constant.imm, constant.imm2) : null;
  if (op !== Op.Aggregate || !isComposite(whole)) return null;
  const index =
    whole.kind === TypeKind.Struct
      ? whole.offsets.findLastIndex((start) => start <= offset)
      : Math.floor(offset / whole.element.size);
  return scalarAt(body, constant.args[index], offset - memberOffset(whole, index), type);
}

/** `known` gives what is known to stand for a value. */
export function evaluateLoad(body: Body, module: Module, load: Value, known: (value: Value) => Value): Value | null {
  if (!isPlainAccess(load) || !isWhole(load.type)) return null;
  let pointer = known(load.args[0]);
  let offset = 0;
  for (let depth = 0; depth < MAX_STEPS && pointer.op !== Op.Global; depth++, pointer = known(pointer.args[0])) {
    if (pointer.op === Op.GetElementPtr) offset += constantOffset(pointer.data as Type, mapped(pointer.args, known));
    else if (pointer.op !== Op.AddrSpaceCast) return null;
  }
  const contents = pointer.op === Op.Global ? fixedContents(module, pointer.data as Global) : null;
  return contents === null ? null : scalarAt(body, contents, offset, load.type);
}
