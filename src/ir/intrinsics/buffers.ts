import { addRow, type Table } from "./table.ts";

/** `raw.*` and `struct.*`, without "llvm.amdgcn.". Each takes a descriptor or, as `.ptr`, a resource pointer. */
export function bufferTable(): Table {
  const table: Table = {};
  for (const kind of ["raw", "struct", "raw.ptr", "struct.ptr"]) {
    const byPointer = kind.endsWith(".ptr");
    const reads = byPointer ? "reads-args" : "reads";
    const writes = byPointer ? "writes-args" : "writes";
    const resource = byPointer ? "p8" : "v4i32";
    const offsets = kind.startsWith("struct") ? "i32 i32 i32" : "i32 i32";
    const address = `${resource} ${offsets} i32#`;
    const add = (properties: string, name: string, signature: string): void =>
      addRow(table, properties, `${kind}.${name}`, signature);
    const atomic = `${reads} ${writes} divergent`;

    add(reads, "buffer.load", `any <- ${address}`);
    add(reads, "buffer.load.format", `${kind === "raw.ptr" ? "fp" : "any"} <- ${address}`);
    add(reads, "tbuffer.load", `any <- ${address} i32#`);
    add(writes, "buffer.store", `<- any ${address}`);
    add(writes, "buffer.store.format", `<- ${kind.startsWith("raw") ? "fp" : "any"} ${address}`);
    add(writes, "tbuffer.store", `<- any ${address} i32#`);
    add(`${reads} ${writes}`, "atomic.buffer.load", `any <- ${address}`);
    add(`${reads} ${writes}`, "buffer.load.lds", `<- ${resource} p3 i32# ${offsets} i32# i32#`);
    add(atomic, "buffer.atomic.{swap,add,sub,smin,umin,smax,umax,and,or,xor,inc,dec}", `any <- $0 ${address}`);
    add(atomic, "buffer.atomic.{cond.sub,sub.clamp}.u32", `any <- $0 ${address}`);
    add(atomic, "buffer.atomic.{fadd,fmin,fmax}", `fp <- $0 ${address}`);
    add(atomic, "buffer.atomic.cmpswap", `int <- $0 $0 ${address}`);
  }
  return table;
}
