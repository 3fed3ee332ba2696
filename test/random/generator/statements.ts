// The kinds of statement, and how often one program writes each.
import { ASSEMBLY_STATEMENTS } from "./assembly.ts";
import { ATOMIC_STATEMENTS } from "./atomics.ts";
import { BIT_FIELD_STATEMENTS } from "./bit-fields.ts";
import { BUFFER_STATEMENTS } from "./buffers.ts";
import type { Context, Statement } from "./builder.ts";
import { CALL_STATEMENT } from "./calls.ts";
import { COMPOSITE_STATEMENTS } from "./composites.ts";
import { FLOAT_STATEMENTS } from "./floats.ts";
import { FRAME_STATEMENTS } from "./frames.ts";
import { GLOBAL_STATEMENT } from "./globals.ts";
import { IDIOM_STATEMENTS } from "./idioms.ts";
import { INDEX_STATEMENTS } from "./indices.ts";
import { INTEGER_STATEMENTS } from "./integers.ts";
import { LANE_STATEMENTS } from "./lanes.ts";
import { MEMORY_STATEMENTS } from "./memory.ts";
import { PERMUTE_STATEMENTS } from "./permutes.ts";
import { POINTER_STATEMENTS } from "./pointers.ts";
import { POISON_STATEMENTS } from "./poison.ts";
import { times } from "./random.ts";

const FAMILIES: Statement[][] = [
  INTEGER_STATEMENTS,
  FLOAT_STATEMENTS,
  COMPOSITE_STATEMENTS,
  MEMORY_STATEMENTS,
  ATOMIC_STATEMENTS,
  LANE_STATEMENTS,
  FRAME_STATEMENTS,
  IDIOM_STATEMENTS,
  PERMUTE_STATEMENTS,
  POISON_STATEMENTS,
  BIT_FIELD_STATEMENTS,
  BUFFER_STATEMENTS,
  INDEX_STATEMENTS,
  POINTER_STATEMENTS,
  ASSEMBLY_STATEMENTS,
  [GLOBAL_STATEMENT],
  [CALL_STATEMENT],
];

const totalWeight = (statements: Statement[]): number => statements.reduce((sum, { weight }) => sum + weight, 0);

/** A function favours a few families and statements, so that rare ones meet each other even in short programs. */
export function chooseStatements(context: Context): Statement[] {
  const { random } = context;
  const families = FAMILIES.map((family) => family.filter(({ needs }) => needs?.(context) ?? true)).filter(
    (family) => family.length > 0,
  );
  const all = families.flat();
  const favourites = [
    ...times(random.below(3), () => random.pick(families)),
    ...times(random.below(3), () => [random.pick(all)]),
  ];
  const favoured = favourites.flatMap((group) => {
    const factor = Math.ceil(totalWeight(all) / totalWeight(group));
    return group.map((statement) => ({ ...statement, weight: statement.weight * factor }));
  });
  return [...all, ...favoured];
}
