// What the rows of several families ask of a chip or an instruction.
import { inRange } from "../../chips.ts";
import type { Feature } from "../../features.ts";
import { canonicalName, OpcodeFlag } from "../../opcode.ts";
import { codeOf, dwordsOf, NONE, Reg } from "../../operand.ts";
import type { Target } from "../../target.ts";
import { side, type Test } from "../hazard-rule.ts";
import { Kind } from "../kinds.ts";

export const chips = (range: string) => (target: Target) => inRange(target.chip, range);
export const having = (feature: Feature) => (target: Target) => target.has(feature);
export const inWave64 = (range: string) => (target: Target) => target.waveSize === 64 && inRange(target.chip, range);
export function named(pattern: RegExp): Test {
  const answers = new Map<number, boolean>();
  return ({ instruction: { opcode } }) => {
    if (!answers.has(opcode.id)) answers.set(opcode.id, pattern.test(canonicalName(opcode.id)));
    return answers.get(opcode.id)!;
  };
}

export const isNot = (kinds: number): Test => {
  return (footprint) => (footprint.kinds & kinds) === 0;
};
export const stores: Test = ({ instruction }) => (instruction.opcode.flags & OpcodeFlag.Store) !== 0;
/** More than 64 bits of data are read a cycle late, unless a buffer's scalar offset has delayed the store. */
export const storesWideData: Test = (footprint) => {
  const { sources } = footprint.instruction;
  if (!stores(footprint)) return false;
  if ((footprint.kinds & Kind.Buffer) === 0) return dwordsOf(sources[2] ?? NONE) > 2;
  return dwordsOf(sources[3] ?? NONE) > 2 && (sources[2] === NONE || codeOf(sources[2]) > Reg.ExecHi);
};

export const valuWrites = (roles: number) => side(Kind.Valu, roles);
export const VECTOR_MEMORY_OR_EXPORT = Kind.Vmem | Kind.Ds | Kind.Export;
