import { type AtomicOp, atomicInfo, type Ordering, Scope } from "./ops.ts";

const SCOPES = new Map([
  ["", Scope.System],
  ["agent", Scope.Agent],
  ["cluster", Scope.Cluster],
  ["workgroup", Scope.Workgroup],
  ["wavefront", Scope.Wavefront],
  ["singlethread", Scope.SingleThread],
]);

/** The `atomicInfo` of an ordering in a named scope; null if AMD GPUs have no such scope. */
export function scopedInfo(name: string, ordering: Ordering, operation: AtomicOp, failure: Ordering): number | null {
  const base = name.replace(/(^|-)one-as$/, "");
  const scope = SCOPES.get(base);
  return scope === undefined ? null : atomicInfo(ordering, scope, base !== name, operation, failure);
}
