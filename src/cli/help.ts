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

export function helpText({ name, summary, operands, example, flags }: Command): string {
  const program = `wavec ${name}`.trim();
  const sections = [
    `${summary}\n`,
    `Usage: ${`${program} ${operands ?? "FILE"}`.trim()} [flags]\n`,
    `Example:\n  ${program} ${example}\n`,
    `Flags:\n${columns(flags.filter(({ help }) => help !== "").map((flag) => [spelling(flag), flag.help]))}`,
  ];
  const accepted = flags.flatMap((flag) => (flag.help === "" ? [flag.name] : [])).join(" ");
  if (accepted !== "")
    sections.push(
      `Flags of llc that are accepted, and have no effect:\n${accepted.replace(/(.{1,96})(?: |$)/g, "  $1\n")}`,
    );
  if (name === "") {
    const others = COMMANDS.slice(1).map((command): [string, string] => [`wavec ${command.name}`, command.summary]);
    sections.push(`Other commands, each with its own --help:\n${columns(others)}`);
  }
  return sections.join("\n");
}
