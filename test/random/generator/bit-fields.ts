// The intrinsics on parts of a dword, whose results the compiler knows bits of.
import { I32 } from "../../../src/ir/types.ts";
import type { Builder, Operand, Statement } from "./builder.ts";

function extractField(b: Builder): Operand {
  const bound = (): Operand =>
    b.random.chance(0.7) ? b.constant(I32, b.random.below(32)) : b.binary("and", b.pick(I32), 31);
  return b.intrinsic(I32, b.random.pick(["amdgcn.ubfe", "amdgcn.sbfe"]), [b.pick(I32), bound(), bound()]);
}

const multiply24 = (b: Builder): Operand =>
  b.intrinsic(I32, b.random.pick(["amdgcn.mul.u24", "amdgcn.mul.i24"]), [b.pick(I32), b.pickOrConstant(I32)]);

function permuteBytes(b: Builder): Operand {
  const selector = b.constant(I32, b.random.word() & b.random.pick([0x07070707, 0x0f0f0f0f, 0x0c070c07]));
  return b.intrinsic(I32, "amdgcn.perm", [b.pickOrConstant(I32), b.pick(I32), selector], []);
}

export const BIT_FIELD_STATEMENTS: Statement[] = [
  { weight: 2, needs: ({ features }) => features.has("bit-fields"), write: extractField },
  { weight: 1, needs: ({ features }) => features.has("bit-fields"), write: multiply24 },
  {
    weight: 1,
    needs: ({ features, target }) => features.has("bit-fields") && target!.generation >= 8,
    write: permuteBytes,
  },
];
