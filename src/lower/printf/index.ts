// OpenCL's printf: each call appends a record to a buffer, and its format goes in the metadata.

import type { Body, Value } from "../../ir/body.ts";
import type { CallSite, FunctionSymbol, Global, Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { overridden } from "../../ir/override.ts";
import { readAddedModule } from "../../ir/read.ts";
import { listOf } from "../../lists.ts";
import { withNamedMetadata } from "../defaults.ts";
import { codeObjectVersion, tupleOf } from "../module/attributes.ts";
import { RecordWriter } from "./records.ts";

const FORMATS = "llvm.printf.fmts";
const ALLOCATOR = "__printf_alloc";

/** The buffer starts with the bytes used and its size. The result is null if there is no room. */
const allocatorText = (hiddenOffset: number): string => `
  define internal ptr addrspace(1) @${ALLOCATOR}(i32 %bytes) {
  entry:
    %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
    %argument = getelementptr i8, ptr addrspace(4) %hidden, i64 ${hiddenOffset}
    %buffer = load ptr addrspace(1), ptr addrspace(4) %argument
    %size.at = getelementptr i8, ptr addrspace(1) %buffer, i64 4
    %size = load i32, ptr addrspace(1) %size.at
    %guess = load atomic i32, ptr addrspace(1) %buffer syncscope("agent") monotonic, align 4
    br label %measure
  measure:
    %used = phi i32 [ %guess, %entry ], [ %found, %claim ]
    %wanted = add i32 %used, %bytes
    %start = add i32 %used, 8
    %end = add i32 %start, %bytes
    %fits = icmp ule i32 %end, %size
    br i1 %fits, label %claim, label %done
  claim:
    %outcome = cmpxchg ptr addrspace(1) %buffer, i32 %used, i32 %wanted syncscope("agent") monotonic monotonic
    %found = extractvalue { i32, i1 } %outcome, 0
    %won = extractvalue { i32, i1 } %outcome, 1
    br i1 %won, label %done, label %measure
  done:
    %record = getelementptr i8, ptr addrspace(1) %buffer, i32 %start
    %result = select i1 %fits, ptr addrspace(1) %record, ptr addrspace(1) null
    ret ptr addrspace(1) %result
  }`;

const functionNamed = ({ globals }: Module, name: string): FunctionSymbol | undefined =>
  globals.find((global): global is FunctionSymbol => global.name === name && global.kind === "function");

const usersOf = ({ globals }: Module, used: Global): FunctionSymbol[] =>
  globals.filter((global): global is FunctionSymbol => global.kind === "function" && global.references.includes(used));

const calls = ({ op, args }: Value, callee: Global): boolean => op === Op.Call && args[args.length - 1].data === callee;

const isBuiltin = ({ attributes }: CallSite, callee: FunctionSymbol): boolean =>
  attributes.has("builtin") || !(attributes.has("nobuiltin") || callee.attributes.has("nobuiltin"));

/** Returns the body's formats, whose ids follow `lastId`. */
function rewriteCalls(
  module: Module,
  body: Body,
  printf: FunctionSymbol,
  allocator: FunctionSymbol,
  lastId: number,
): string[] {
  const formats: string[] = [];
  for (const block of body.blocks) {
    const { values } = block;
    block.values = listOf();
    for (const value of values) {
      if (calls(value, printf) && isBuiltin(value.data as CallSite, printf))
        formats.push(new RecordWriter(module, body, value).write(lastId + formats.length + 1, allocator));
      else block.values.push(value);
    }
  }
  return formats;
}

/** The module, with calls of the device library's allocator in place of those of a declared `printf`. */
export function bindPrintf(module: Module): Module {
  const printf = functionNamed(module, "printf");
  if (printf === undefined || printf.isDefinition) return module;
  // OpenMP's runtime has a printf of its own.
  if (module.namedMetadata("llvm.module.flags").some((flag) => tupleOf(flag)[1] === "openmp")) return module;
  const known = functionNamed(module, ALLOCATOR);
  const added = readAddedModule(`declare ptr addrspace(1) @${ALLOCATOR}(i32)`, printf.position);
  const declared = functionNamed(added, ALLOCATOR)!;
  if (known !== undefined && known.valueType !== declared.valueType)
    throw module.error(known.position, `@${ALLOCATOR} must take an i32 and return a global pointer`);
  const allocator = known ?? declared;
  const earlier = module.namedMetadata(FORMATS).length;
  const formats: string[] = [];
  const lastIds = new Map<FunctionSymbol, number>();
  for (const user of usersOf(module, printf)) {
    const body = module.readBody(user);
    const lastId = earlier + formats.length;
    const own = rewriteCalls(module, body, printf, allocator, lastId);
    if (own.length === 0) continue;
    lastIds.set(user, lastId);
    for (const format of own) formats.push(format);
    const isKept = printf.addressTaken || body.blocks.some(({ values }) => values.some((each) => calls(each, printf)));
    user.references = [...new Set([...user.references.filter((used) => isKept || used !== printf), allocator])];
  }
  if (formats.length === 0) return module;
  const readBody = (symbol: FunctionSymbol): Body => {
    const body = module.readBody(symbol);
    if (lastIds.has(symbol)) rewriteCalls(module, body, printf, allocator, lastIds.get(symbol)!);
    return body;
  };
  const isNeeded = (global: Global): boolean =>
    global !== printf || printf.addressTaken || usersOf(module, printf).length > 0;
  const globals = [...module.globals.filter(isNeeded), ...(known ? [] : [allocator])];
  const bound = overridden(module, { globals, readBody });
  return withNamedMetadata(
    bound,
    FORMATS,
    formats.map((format) => [format]),
  );
}

/** A code object is linked with nothing more, so it gets an allocator if the device library was left out. */
export function withPrintfAllocator(module: Module): Module {
  const declared = functionNamed(module, ALLOCATOR);
  if (declared === undefined || declared.isDefinition || module.namedMetadata(FORMATS).length === 0) return module;
  const added = readAddedModule(allocatorText(codeObjectVersion(module) >= 5 ? 72 : 24), declared.position);
  const own = functionNamed(added, ALLOCATOR)!;
  if (own.valueType !== declared.valueType) return module;
  const features = usersOf(module, declared)[0]?.attributes.get("target-features");
  if (features !== undefined) own.attributes = new Map([["target-features", features]]);
  // Bodies name the declaration, so that becomes the definition.
  Object.assign(declared, own, { addressTaken: declared.addressTaken });
  const ownerOf = (symbol: FunctionSymbol) => (symbol.name === ALLOCATOR ? added : module);
  const original = (symbol: FunctionSymbol) => (symbol === declared ? own : symbol);
  const readBody = (symbol: FunctionSymbol): Body => ownerOf(symbol).readBody(original(symbol));
  const attachment = (symbol: FunctionSymbol, name: string) => ownerOf(symbol).attachment(original(symbol), name);
  return overridden(module, { readBody, attachment });
}
