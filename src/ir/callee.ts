import type { Value } from "./body.ts";
import { Signature } from "./intrinsics/signature.ts";
import { type TypeCheck, typeChecksOf } from "./intrinsics/type-checks.ts";
import { findIntrinsic, type Intrinsic } from "./intrinsics.ts";
import { Op } from "./ops.ts";
import { findOldIntrinsic } from "./upgrade.ts";

/** What a function whose name starts with "llvm." stands for. A name can have both meanings. */
export interface IntrinsicCallee {
  current: Intrinsic | undefined;
  /** What it meant to an older LLVM. `upgradeBody` rewrites its calls. */
  old: Intrinsic | undefined;
}

const MAX_REMEMBERED = 4096;
const callees = new Map<string, IntrinsicCallee>();

/** Null for a name that neither means anything nor used to. */
export function intrinsicCallee(symbol: string): IntrinsicCallee | null {
  let callee = callees.get(symbol);
  if (!callee) {
    callee = { current: findIntrinsic(symbol), old: findOldIntrinsic(symbol) };
    if (!callee.current && !callee.old) return null;
    if (callees.size === MAX_REMEMBERED) callees.clear();
    // A copy of the name, because a slice would keep the whole source alive.
    callees.set([...symbol].join(""), callee);
  }
  return callee;
}

/** By the row's id. */
const typeRules: ({ signature: Signature; checks: TypeCheck[] } | undefined)[] = [];

/** What is wrong with the types or the constant operands of a call, or null. */
function signatureFault(row: Intrinsic, call: Value): string | null {
  while (typeRules.length <= row.id) typeRules.push(undefined);
  typeRules[row.id] ??= { signature: new Signature(row.signature), checks: typeChecksOf(row) };
  const { signature, checks } = typeRules[row.id]!;
  let fault = signature.faultOf(call);
  for (let i = 0; fault === null && i < checks.length; i++) if (!checks[i].holds(call)) fault = checks[i].fault;
  return fault && `llvm.${row.name} ${fault}`;
}

/** Gives a call the op and the row of the meaning that its types fit. Returns what is wrong if they fit neither. */
export function bindCall(call: Value, { current, old }: IntrinsicCallee): string | null {
  let row = (current ?? old)!;
  const fault = signatureFault(row, call);
  if (fault !== null) {
    if (!old || signatureFault(old, call) !== null) return fault;
    row = old;
  }
  call.op = row.op;
  call.data = row.op === Op.Intrinsic ? row : null;
  return null;
}
