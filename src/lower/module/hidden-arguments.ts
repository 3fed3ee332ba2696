import type { FunctionSymbol, Module } from "../../ir/module.ts";
import { OsAbi } from "../../object/elf.ts";
import type { MetadataMap } from "../../object/kernels.ts";
import { integerAttribute } from "./attributes.ts";

/** Reasons for a hidden argument that only some kernels have. */
export interface Reasons {
  printf: boolean;
  dynamicLds: boolean;
  apertures: boolean;
  queue: boolean;
}

/** The last column is the reason that it needs, or the attribute that rules it out. */
type Row = readonly [offset: number, size: number, kind: string, condition?: keyof Reasons | `amdgpu-no-${string}`];

const axes = (offset: number, size: number, kind: string): Row[] =>
  ["x", "y", "z"].map((axis, index) => [offset + index * size, size, `${kind}_${axis}`]);

const table = (rows: Row[]) => rows.map(([offset, size, kind, condition]) => ({ offset, size, kind, condition }));

const VERSION_4 = table([
  ...axes(0, 8, "hidden_global_offset"),
  [24, 8, "hidden_printf_buffer", "printf"],
  [24, 8, "hidden_hostcall_buffer", "amdgpu-no-hostcall-ptr"],
  [24, 8, "hidden_none"],
  [32, 8, "hidden_default_queue", "amdgpu-no-default-queue"],
  [32, 8, "hidden_none"],
  [40, 8, "hidden_completion_action", "amdgpu-no-completion-action"],
  [40, 8, "hidden_none"],
  [48, 8, "hidden_multigrid_sync_arg", "amdgpu-no-multigrid-sync-arg"],
  [48, 8, "hidden_none"],
]);

const VERSION_5 = table([
  ...axes(0, 4, "hidden_block_count"),
  ...axes(12, 2, "hidden_group_size"),
  ...axes(18, 2, "hidden_remainder"),
  ...axes(40, 8, "hidden_global_offset"),
  [64, 2, "hidden_grid_dims"],
  [72, 8, "hidden_printf_buffer", "printf"],
  [80, 8, "hidden_hostcall_buffer", "amdgpu-no-hostcall-ptr"],
  [88, 8, "hidden_multigrid_sync_arg", "amdgpu-no-multigrid-sync-arg"],
  [96, 8, "hidden_heap_v1", "amdgpu-no-heap-ptr"],
  [104, 8, "hidden_default_queue", "amdgpu-no-default-queue"],
  [112, 8, "hidden_completion_action", "amdgpu-no-completion-action"],
  [120, 4, "hidden_dynamic_lds_size", "dynamicLds"],
  [192, 4, "hidden_private_base", "apertures"],
  [196, 4, "hidden_shared_base", "apertures"],
  [200, 8, "hidden_queue_ptr", "queue"],
]);

/** The size of the hidden arguments of a kernel that uses them. */
export function hiddenBytes(module: Module, symbol: FunctionSymbol, osAbi: OsAbi, version: number): number {
  if (osAbi === OsAbi.Mesa3d) return 16;
  return integerAttribute(module, symbol, "amdgpu-implicitarg-num-bytes")[0] ?? (version >= 5 ? 256 : 56);
}

/** Their entries of `.args`. Of the rows for one offset, the first that applies counts. */
export function hiddenArguments(
  symbol: FunctionSymbol,
  version: number,
  start: number,
  bytes: number,
  reasons: Reasons,
): MetadataMap[] {
  const entries: MetadataMap[] = [];
  let end = 0;
  for (const { offset, size, kind, condition } of version >= 5 ? VERSION_5 : VERSION_4) {
    if (offset < end || offset + size > bytes) continue;
    if (condition && !(reasons[condition as keyof Reasons] ?? !symbol.attributes.has(condition))) continue;
    entries.push({ ".offset": start + offset, ".size": size, ".value_kind": kind });
    end = offset + size;
  }
  return entries;
}
