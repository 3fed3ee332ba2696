import { wrapped } from "../words.ts";
import type { Flag } from "./flags.ts";
import { COMMANDS, type Command, OPTIMIZE } from "./table.ts";

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join("");
}

function spelling(flag: Flag): string {
  if (flag.value === undefined) return flag.name;
  const choices = [flag.value].flat().join("|");
  // A long list would push every flag's help to the right. A wrong value gets the list.
  const value = choices.length > 24 ? "MODE" : choices;
  if (flag.isValueOptional) return `${flag.name}[=${value}]`;
  if (flag === OPTIMIZE) return `${flag.name}${value}`;
  return `${flag.name}${flag.name.startsWith("--") || flag.name.length === 2 ? " " : "="}${value}`;
}

function otherCommands(): string {
  const rows = COMMANDS.slice(1).map(({ name, summary }): [string, string] => [`wavec ${name}`, summary]);
  return `Other commands, each with its own --help:\n${columns(rows)}`;
}

function acceptedFlags(flags: readonly Flag[]): string {
  const names = flags.filter(({ help }) => help === "").map(({ name }) => name);
  return `Flags of llc that are accepted, and have no effect:\n${wrapped(names.join(" "), 96).replace(/^/gm, "  ")}\n`;
}

export function helpText({ name, summary, operands, example, flags }: Command): string {
  const program = `wavec ${name}`.trim();
  const isMain = name === "";
  const sections = [
    `${summary}\n`,
    `Usage: ${`${program} ${operands ?? "FILE"}`.trim()} [flags]\n`,
    `Example:\n  ${program} ${example}\n`,
    isMain && otherCommands(),
    `Flags:\n${columns(flags.filter(({ help }) => help !== "").map((flag) => [spelling(flag), flag.help]))}`,
    isMain && acceptedFlags(flags),
  ];
  return sections.filter(Boolean).join("\n");
}
