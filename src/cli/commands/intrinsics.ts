import { allIntrinsics, Effect, type Intrinsic, Uniformity } from "../../ir/intrinsics.ts";
import { print, printError, printJson } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { JSON_REPORT } from "../table.ts";

const UNIFORMITIES = {
  [Uniformity.Operands]: "as its operands",
  [Uniformity.AlwaysUniform]: "uniform",
  [Uniformity.AlwaysDivergent]: "divergent",
};

const MEMORIES = [
  { name: "arguments", reads: Effect.ReadsArguments, writes: Effect.WritesArguments },
  { name: "hidden", reads: Effect.ReadsHidden, writes: Effect.WritesHidden },
  { name: "other", reads: Effect.ReadsOther, writes: Effect.WritesOther },
];

function factsOf(row: Intrinsic) {
  const memories = (access: "reads" | "writes"): string[] =>
    MEMORIES.filter((memory) => row.effects & memory[access]).map(({ name }) => name);
  return {
    name: `llvm.${row.name}`,
    signature: row.signature,
    reads: memories("reads"),
    writes: memories("writes"),
    willReturn: row.willReturn,
    convergent: row.convergent,
    speculatable: row.speculatable,
    uniformity: UNIFORMITIES[row.uniformity],
    generations: row.generations,
  };
}

function describe(facts: ReturnType<typeof factsOf>): string {
  const [first, last] = facts.generations;
  const properties = [
    first === last ? `gfx${first}` : `gfx${first}-${last}`,
    facts.reads.length > 0 && `reads(${facts.reads})`,
    facts.writes.length > 0 && `writes(${facts.writes})`,
    facts.willReturn ? "willreturn" : "may-not-return",
    facts.convergent && "convergent",
    facts.speculatable && "speculatable",
    facts.uniformity !== UNIFORMITIES[Uniformity.Operands] && facts.uniformity,
  ];
  return `${facts.name}: ${facts.signature}; ${properties.filter(Boolean).join(" ")}\n`;
}

function patternOf({ inputs }: CommandLine): RegExp {
  if (inputs.length > 1) throw new UsageError("there is more than one pattern", "join them with |");
  try {
    return new RegExp(inputs[0] ?? "");
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

export function execute(line: CommandLine): boolean {
  const pattern = patternOf(line);
  const rows = allIntrinsics()
    .filter(({ name }) => pattern.test(`llvm.${name}`))
    .map(factsOf);
  if (line.has(JSON_REPORT)) printJson({ intrinsics: rows });
  else if (rows.length > 0) print(rows.map(describe).join(""));
  else printError(`no intrinsic matches ${pattern}\n`);
  return rows.length > 0;
}
