import type { Flag } from "./flags.ts";
import { COMMANDS, type Command, OPTIMIZE } from "./table.ts";

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join("");
}

function spelling(flag: Flag): string {
  if (flag.value === undefined) return flag.name;
  const value = [flag.value].flat().join("|");
  if (flag === OPTIMIZE) return `${flag.name}${value}`;
  return `${flag.name}${flag.name.startsWith("--") || flag.name.length === 2 ? " " : "="}${value}`;
}

export function helpText({ name, summary, operands, example, flags }: Command): string {
  const program = `wavec ${name}`.trim();
  const sections = [
    `${summary}\n`,
    `Usage: ${program} ${operands ?? "FILE"} [flags]\n`,
    `Example:\n  ${program} ${example}\n`,
    `Flags:\n${columns(flags.map((flag) => [spelling(flag), flag.help]))}`,
  ];
  if (name === "") {
    const others = COMMANDS.slice(1).map((command): [string, string] => [`wavec ${command.name}`, command.summary]);
    sections.push(`Other commands, each with its own --help:\n${columns(others)}`);
  }
  return sections.join("\n");
}
