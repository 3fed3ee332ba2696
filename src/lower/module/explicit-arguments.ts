// The entries of `.args` for a kernel's own parameters.
import type { Attributes, FunctionSymbol, Metadata, Module } from "../../ir/module.ts";
import { AddressSpace, type Type, TypeKind } from "../../ir/types.ts";
import { tabulate } from "../../lists.ts";
import type { MetadataMap } from "../../object/kernels.ts";
import { tupleOf } from "./attributes.ts";

/** A `byref` argument lies in the segment itself. */
export function argumentType(symbol: FunctionSymbol, index: number): Type {
  const { attributes, pointee } = symbol.params[index];
  return pointee && attributes.has("byref") ? pointee : symbol.valueType.members[index];
}

const SPACE_NAMES = ["generic", "global", "region", "local", "constant", "private"];
const ACCESSES = ["read_only", "write_only", "read_write"];
const QUALIFIERS = ["const", "pipe", "restrict", "volatile"].map((word) => ({
  pattern: new RegExp(`(^| )${word}( |$)`),
  key: `.is_${word}`,
}));
const IMAGE = /^image[123]d\w*_t$/;

function valueKind(type: Type, baseType: string, qualifiers: string): string {
  if (qualifiers.includes("pipe")) return "pipe";
  if (baseType.startsWith("image") && IMAGE.test(baseType)) return "image";
  if (baseType === "sampler_t") return "sampler";
  if (baseType === "queue_t") return "queue";
  if (type.kind !== TypeKind.Pointer) return "by_value";
  return type.space === AddressSpace.Local ? "dynamic_shared_pointer" : "global_buffer";
}

function actualAccess(attributes: Attributes): string {
  if (!attributes.has("noalias")) return "";
  if (attributes.has("readonly") || attributes.has("readnone")) return "read_only";
  return attributes.has("writeonly") ? "write_only" : "";
}

const textAt = (list: readonly Metadata[], index: number): string =>
  index < list.length && typeof list[index] === "string" ? list[index] : "";

/** Of the first `count` parameters. The keys of each are sorted. */
export function describeArguments(
  module: Module,
  symbol: FunctionSymbol,
  offsets: readonly number[],
  count: number,
): MetadataMap[] {
  const names = tupleOf(module.attachment(symbol, "kernel_arg_name"));
  const typeNames = tupleOf(module.attachment(symbol, "kernel_arg_type"));
  const baseTypes = tupleOf(module.attachment(symbol, "kernel_arg_base_type"));
  const accesses = tupleOf(module.attachment(symbol, "kernel_arg_access_qual"));
  const qualifierLists = tupleOf(module.attachment(symbol, "kernel_arg_type_qual"));

  return tabulate(count, (index) => {
    const { attributes } = symbol.params[index];
    const type = argumentType(symbol, index);
    const qualifiers = textAt(qualifierLists, index);
    const kind = valueKind(type, textAt(baseTypes, index), qualifiers);
    const isBuffer = kind === "global_buffer" || kind === "dynamic_shared_pointer";
    const isLocal = type.kind === TypeKind.Pointer && type.space === AddressSpace.Local;
    const access = textAt(accesses, index);
    const actual = symbol.valueType.members[index].kind === TypeKind.Pointer ? actualAccess(attributes) : "";
    const name = index < names.length ? textAt(names, index) : symbol.paramNames[index];
    const typeName = textAt(typeNames, index);

    const entry: MetadataMap = {};
    if (ACCESSES.includes(access)) entry[".access"] = access;
    if (actual) entry[".actual_access"] = actual;
    if (isBuffer && type.space < SPACE_NAMES.length) entry[".address_space"] = SPACE_NAMES[type.space];
    if (qualifiers) for (const { pattern, key } of QUALIFIERS) if (pattern.test(qualifiers)) entry[key] = true;
    if (name) entry[".name"] = name;
    entry[".offset"] = offsets[index];
    if (isLocal) entry[".pointee_align"] = Number(attributes.get("align") ?? 1);
    entry[".size"] = type.size;
    if (typeName) entry[".type_name"] = typeName;
    entry[".value_kind"] = kind;
    return entry;
  });
}
