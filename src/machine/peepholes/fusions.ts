// Two vector operations that make one of three operands.
import { Modifier } from "../../isa/instruction.ts";
import { type Mnemonic, mnemonic } from "../../isa/opcode.ts";
import { S, V } from "../mnemonics.ts";
import {
  feeder,
  fitsBus,
  fuse,
  noBarrierBetween,
  type Peephole,
  type Row,
  rewrite,
  SIGN,
  soleFeeder,
} from "./rewriting.ts";

/**
 * `outer(inner(a, b), c)` is `fused` of those three, with the first two swapped if `isReversed`. `outer` is symmetric,
 * unless `slot` says where the inner result must be.
 */
type Fusion = [outer: Mnemonic, inner: Mnemonic, fused: Mnemonic, isReversed?: boolean, slot?: number];

const extremes = (type: string): Fusion[] =>
  [
    ["min", "min", "min3"],
    ["max", "max", "max3"],
    ["max", "min", "minmax"],
    ["min", "max", "maxmin"],
  ].map((names) => names.map((name) => mnemonic(`v_${name}_${type}`)) as Fusion);

const INTEGER_FUSIONS: Fusion[] = [
  [V.add_nc_u32, V.mul_u32_u24, V.mad_u32_u24],
  [V.add_nc_u32, V.mul_i32_i24, V.mad_i32_i24],
  [V.add_nc_u32, V.lshlrev_b32, V.lshl_add_u32, true],
  [V.add_nc_u32, V.add_nc_u32, V.add3_u32],
  [V.add_nc_u32, V.xor_b32, V.xad_u32],
  [V.lshlrev_b32, V.add_nc_u32, V.add_lshl_u32, false, 1],
  [V.or_b32, V.lshlrev_b32, V.lshl_or_b32, true],
  [V.or_b32, V.and_b32, V.and_or_b32],
  [V.or_b32, V.or_b32, V.or3_b32],
  [V.xor_b32, V.xor_b32, V.xor3_b32],
  ...["i32", "u32", "i16", "u16"].flatMap(extremes),
];

/** An inner operation may be on the scalar unit too, where no shift is reversed. */
const SCALAR_FORMS = new Map([
  [V.lshlrev_b32, S.lshl_b32],
  [V.add_nc_u32, S.add_i32],
  [V.and_b32, S.and_b32],
  [V.or_b32, S.or_b32],
  [V.xor_b32, S.xor_b32],
]);

function integerFusion([, inner, fused, isReversed, onlySlot]: Fusion): Peephole {
  const first = isReversed ? 1 : 0;
  const scalarInner = SCALAR_FORMS.get(inner);
  return (fn, inst) => {
    for (let slot = onlySlot ?? 0; slot <= (onlySlot ?? 1); slot++) {
      const scalar = scalarInner === undefined ? null : feeder(inst, slot, scalarInner);
      if (scalar !== null && fuse(fn, inst, fused, [scalar.args[0], scalar.args[1], inst.args[1 - slot]])) return true;
      const def = feeder(inst, slot, inner);
      if (def !== null && fuse(fn, inst, fused, [def.args[first], def.args[1 - first], inst.args[1 - slot]]))
        return true;
    }
    return false;
  };
}

/** The three operands keep their sign modifiers. The inner result can have none. */
function floatFusion([, inner, fused]: Fusion): Peephole {
  return (fn, inst) => {
    const { args, modifiers } = inst;
    for (let slot = 0; slot < 2; slot++) {
      const def = args[slot].def?.opcode.id === inner ? soleFeeder(inst, slot) : null;
      if (def === null || modifiers & (SIGN << slot) || def.modifiers & ~(3 * SIGN)) continue;
      const all = def.modifiers | (((modifiers >> (1 - slot)) & SIGN) << 2) | (modifiers & Modifier.Clamp);
      if (noBarrierBetween(def, inst) && fuse(fn, inst, fused, [def.args[0], def.args[1], args[1 - slot]], all))
        return true;
    }
    return false;
  };
}

/** `op(op3(a, b, op(c, d)), e)` is `op3(op3(a, b, c), d, e)`, for an operation that is associative. */
function regrouping([id, , fused]: Fusion): Peephole {
  return (fn, inst) => {
    for (let slot = 0; slot < 2; slot++) {
      const middle = feeder(inst, slot, fused);
      const inner = middle && feeder(middle, 2, id);
      if (middle === null || inner === null || !noBarrierBetween(inner, inst)) continue;
      const [c, d] = inner.args;
      const first = [middle.args[0], middle.args[1], c];
      if (!fitsBus(fn, middle.opcode, first) || !fuse(fn, inst, fused, [middle.dst!, d, inst.args[1 - slot]])) continue;
      return rewrite(middle, middle.opcode, first);
    }
    return false;
  };
}

const FLOAT_FUSIONS = ["f32", "f16"].flatMap(extremes);

export const FUSIONS: Row[] = [
  ...INTEGER_FUSIONS.map((row): Row => [row[0], integerFusion(row)]),
  ...FLOAT_FUSIONS.map((row): Row => [row[0], floatFusion(row), true]),
  ...[...INTEGER_FUSIONS, ...FLOAT_FUSIONS]
    .filter(([outer, inner]) => outer === inner)
    .map((row): Row => [row[0], regrouping(row)]),
];
