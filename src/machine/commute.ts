// Swaps the first two operands of a vector instruction, so that the second can be a VGPR as short encodings need.
import { Modifier } from "../isa/instruction.ts";
import { canonicalName, type Mnemonic, mnemonic } from "../isa/opcode.ts";
import type { Target } from "../isa/target.ts";
import type { Inst } from "./mir.ts";

const SYMMETRIC = /^v_(add|mul|min|max|and|or|xor|xnor|cmp_(eq|ne|lg|o|u|nlg|neq))_/;
const MIRRORED: [string, string][] = [
  ["v_sub_", "v_subrev_"],
  ["v_cmp_lt_", "v_cmp_gt_"],
  ["v_cmp_le_", "v_cmp_ge_"],
  ["v_cmp_nlt_", "v_cmp_ngt_"],
  ["v_cmp_nle_", "v_cmp_nge_"],
];
const NO_MIRROR = -1;

const mirrors = new Map<Mnemonic, Mnemonic>();

function findMirror(id: Mnemonic): Mnemonic {
  const name = canonicalName(id);
  if (SYMMETRIC.test(name)) return id;
  for (const [one, other] of MIRRORED) {
    if (name.startsWith(one)) return mnemonic(name.replace(one, other));
    if (name.startsWith(other)) return mnemonic(name.replace(other, one));
  }
  return NO_MIRROR;
}

const OF_FIRST_SOURCE = Modifier.Neg | Modifier.Abs | Modifier.OpSel;

export function commute(inst: Inst, target: Target): void {
  const { id } = inst.opcode;
  let mirror = mirrors.get(id);
  if (mirror === undefined) {
    mirror = findMirror(id);
    mirrors.set(id, mirror);
  }
  const opcode = mirror === NO_MIRROR ? undefined : target.opcode(mirror);
  if (opcode === undefined) return;
  const { args, modifiers } = inst;
  const first = args[0];
  args[0] = args[1];
  args[1] = first;
  inst.opcode = opcode;
  const differing = (modifiers ^ (modifiers >> 1)) & OF_FIRST_SOURCE;
  inst.modifiers ^= differing | (differing << 1);
}
