// Finds the operation that a mnemonic in assembly means.
import { type ChipRange, inRange } from "../chips.ts";
import { type Opcode, OpcodeFlag } from "../opcode.ts";
import { opcodeBySpelling, opcodeNamed, operationsSpelled } from "../table.ts";
import type { Target } from "../target.ts";
import type { Scanner } from "./scanner.ts";

/** Other names that chips take, beyond those of earlier chips: a pattern, its canonical name, and the chips. */
const ALIASES: [RegExp, string, ChipRange][] = [
  [/^v_(add|sub|subrev)_co_u32$/, "$&", "6-7"],
  [/^v_mul_lo_i32$/, "v_mul_lo_u32", "8-9"],
  [/^v_mfma_f32_32x32x4bf16$/, "v_mfma_f32_32x32x4_2b_bf16", "94"],
  [/^v_accvgpr_(read|write)$/, "$&_b32", "908-94"],
  [/^(v_(?:mfma|smfmac)_[fi]32_\d+x\d+x\d+)([bf][fp]8)([bf][fp]8)$/, "$1_$2_$3", "94"],
  [/^(v_(?:mfma|smfmac)_[fi]32_\d+x\d+x\d+)(b?f16|i8|xf32)$/, "$1_$2", "94"],
  [/^v_add3_nc_u32$/, "v_add3_u32", "11-"],
  [/^v_xor_add_u32$/, "v_xad_u32", "11-"],
  [/^(v_cmpx?)_tru_/, "$1_t_", "11"],
  [/^v_interp_p2_new_f32$/, "v_interp_p2_f32", "11-"],
  [/^ds_subrev_/, "ds_rsub_", "12"],
  [/^flat_atomic_csub_u32$/, "flat_atomic_sub_clamp_u32", "12"],
  [/^(image_atomic_(min|max))_num_flt$/, "$1_flt", "12"],
  [/^s_(add|sub)_u64$/, "s_$1_nc_u64", "12"],
  [/^ds_load_tr_b64$/, "ds_load_tr8_b64", "1250"],
  [/^ds_load_tr_b128$/, "ds_load_tr16_b128", "1250"],
  [/^v_dot([48])_i32_i([48])$/, "v_dot$1_i32_iu$2", "11-"],
];

function byAlias(name: string, target: Target): Opcode | undefined {
  const alias = ALIASES.find(([pattern, , chips]) => pattern.test(name) && inRange(target.chip, chips));
  return alias === undefined ? undefined : opcodeNamed(target, name.replace(alias[0], alias[1]));
}

/** `name` has no encoding suffix, and starts at `start`. */
export function findOpcode(scanner: Scanner, name: string, start: number, target: Target): Opcode {
  const own = opcodeBySpelling(target, name) ?? byAlias(name, target);
  if (own !== undefined) return own;
  if (name === "") scanner.fail("expected an instruction", start);
  const others = operationsSpelled(name);
  if (others.length === 0) scanner.fail(`unknown instruction ${name}`, start);

  const matches = others.filter(({ id }) => target.opcode(id) !== undefined);
  const earlier = matches.find(({ chip }) => chip.index < target.chip.index && chip.generation >= 9);
  const opcode = matches.length === 0 ? undefined : target.opcode((earlier ?? matches[0]).id)!;
  // The chips that renamed many instructions still take the names before.
  if (earlier !== undefined && (target.generation >= 11 || opcode!.flags & OpcodeFlag.Matrix)) return opcode!;
  const hint = opcode === undefined ? undefined : `${target.chip.name} calls it ${opcode.name}`;
  return scanner.fail(`${name} does not exist on ${target.chip.name}`, start, hint);
}
