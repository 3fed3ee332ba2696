import type { Value } from "./body.ts";
import type { Intrinsic } from "./intrinsics.ts";

export const signatureFault = (_row: Intrinsic, _call: Value): string | null => null;
