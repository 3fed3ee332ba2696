// Variable arguments lie in a buffer on the caller's stack. A flat pointer to it is one more parameter, and a `va_list`.

import type { Value } from "../../ir/body.ts";
import type { ParamInfo } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, I8, pointerType } from "../../ir/types.ts";
import { mapped } from "../../lists.ts";
import type { Builder, Rule } from "../builder.ts";
import { fromDwords } from "../dwords.ts";
import { offsetBy } from "./addresses.ts";
import { addStackObject, load, store } from "./memory.ts";

export const VA_LIST = pointerType(AddressSpace.Flat);

const SLOT_ALIGN = 4;

const slotSize = (bytes: number): number => Math.ceil(bytes / SLOT_ALIGN) * SLOT_ALIGN;

export function packVariadics(b: Builder, args: Value[], infos: ParamInfo[]): Value {
  const values = mapped(args, (arg, i) =>
    infos[i].attributes.has("byval") ? load(b, infos[i].pointee!, arg, 1) : arg,
  );
  const bytes = values.reduce((sum, { type }) => sum + slotSize(type.size), 0);
  const buffer = addStackObject(b, I8, Math.max(bytes, SLOT_ALIGN), SLOT_ALIGN);
  let offset = 0;
  for (const value of values) {
    store(b, value, offsetBy(b, buffer, offset), SLOT_ALIGN);
    offset += slotSize(value.type.size);
  }
  return b.cast(Op.AddrSpaceCast, VA_LIST, buffer);
}

export const startVariadics: Rule = (b, call) => {
  const { symbol, params } = b.body;
  if (!symbol.valueType.special || b.context.kernel !== null) throw b.error("llvm.va_start needs a variadic function");
  return store(b, fromDwords(b, VA_LIST, params.slice(-2)), call.args[0], SLOT_ALIGN);
};

export const copyVariadics: Rule = (b, { args }) =>
  store(b, load(b, VA_LIST, args[1], SLOT_ALIGN), args[0], SLOT_ALIGN);

export const nextVariadic: Rule = (b, { type, args: [list] }) => {
  const pointer = load(b, VA_LIST, list, SLOT_ALIGN);
  store(b, offsetBy(b, pointer, slotSize(type.size)), list, SLOT_ALIGN);
  return load(b, type, pointer, SLOT_ALIGN);
};
