// A run's result, in words and as a launch file would spell it.

import { hex } from "../numbers.ts";
import { viewOf } from "../object/elf.ts";
import { counted } from "../words.ts";
import { ELEMENT_SIZES, type Element, type ElementType, readElement, showElement } from "./elements.ts";
import { exportedElements } from "./graphics/exports.ts";
import { isShaderLaunch, type ShaderLaunch } from "./graphics/launch.ts";
import type { RunResult } from "./index.ts";
import type { Launch } from "./launch.ts";
import { type Place, plainName } from "./places.ts";
import type { ProfileRow } from "./profile.ts";

type AnyLaunch = Launch | ShaderLaunch;

const SHOWN_PROBLEMS = 10;
const SHOWN_ELEMENTS = 16;
const CHANNELS = 4;
const EXCERPT_WIDTH = 160;

function spell(value: number | bigint, type: ElementType = "f32"): Element {
  const text = showElement(value);
  return /^[iu]64$/.test(type) || String(Number(text)) !== text ? text : Number(text);
}

function valuesIn(type: ElementType, bytes: Uint8Array, limit: number): (number | bigint)[] {
  const view = viewOf(bytes);
  const length = Math.min(bytes.length / ELEMENT_SIZES[type], limit);
  return Array.from({ length }, (_, index) => readElement(view, index, type));
}

/** The first `limit` elements in a buffer's bytes, as a launch file would spell them. */
export const bufferElements = (type: ElementType, bytes: Uint8Array, limit = Infinity): Element[] =>
  valuesIn(type, bytes, limit).map((value) => spell(value, type));

/** The type of the buffer that an argument is, or null. */
function bufferTypeOf({ args }: AnyLaunch, position: number): ElementType | null {
  const argument = args[position] ?? {};
  return ("buffer" in argument && argument.buffer) || null;
}

/** By target and then by pixel, what the first `limit` exported. */
function exportedValues<Value>(
  launch: AnyLaunch,
  { exports }: RunResult,
  limit: number,
  convert: (value: number | bigint, type: ElementType) => Value,
): [string, ((Value | null)[] | "none")[]][] {
  return Object.entries(exports).map(([name, pixels]) => {
    const expected = isShaderLaunch(launch) ? launch.exports?.[name] : undefined;
    const values = (channels: (number | null)[]): (Value | null)[] =>
      exportedElements(channels, expected).map((value) =>
        value === null ? null : convert(value, expected?.type ?? "f32"),
      );
    return [name, pixels.slice(0, limit).map((channels) => (channels === null ? "none" : values(channels)))];
  });
}

/** The result with elements in place of bytes, for JSON. */
export function reportOf(launch: AnyLaunch, result: RunResult): object {
  const { name, kernel, shader } = launch as ShaderLaunch;
  const buffers = result.buffers.map((bytes, index) => bytes && bufferElements(bufferTypeOf(launch, index)!, bytes));
  const tables = result.tables.map(({ path, type, bytes }) => ({ path, elements: bufferElements(type, bytes) }));
  const exports = Object.fromEntries(exportedValues(launch, result, Infinity, spell));
  return { name, kernel, shader, ...result, buffers, tables, exports };
}

export interface DescribeOptions {
  /** How many elements of each buffer and export, where a pixel counts as four. 16 by default. */
  elements?: number;
  /** The IR that the run's `map` refers to. A finding then quotes its line. */
  source?: string;
}

function quote({ line, source }: Place, lines: readonly string[]): string[] {
  const quoted =
    line === null || line > lines.length ? [] : [`${line} | ${lines[line - 1].trim().slice(0, EXCERPT_WIDTH)}`];
  if (source !== null) quoted.push(`from ${source.file}:${source.line}:${source.column}`);
  return quoted.map((text) => `    ${plainName(text)}`);
}

function describeProblems({ findings, mismatches, mismatchCount }: RunResult, source: string | undefined): string[] {
  const sourceLines = findings.length === 0 ? [] : (source?.split("\n") ?? []);
  const rest = (count: number, noun: string): string[] =>
    count > SHOWN_PROBLEMS ? [`  and ${count - SHOWN_PROBLEMS} more ${noun}`] : [];
  return [
    ...findings.slice(0, SHOWN_PROBLEMS).flatMap((each) => [`  ${each.message}`, ...quote(each, sourceLines)]),
    ...rest(findings.length, "found; --json lists them"),
    ...mismatches.slice(0, SHOWN_PROBLEMS).map(({ message }) => `  ${message}`),
    ...rest(mismatchCount, "that differ"),
  ];
}

function describeOutputs(launch: AnyLaunch, result: RunResult, limit: number): string[] {
  const row = (name: string, shown: string[], count: number, unit: string): string =>
    `  ${name} = ${[...shown, ...(count > shown.length ? [`... (${count} ${unit})`] : [])].join(" ")}`;
  const buffer = (name: string, type: ElementType, bytes: Uint8Array): string => {
    const shown = valuesIn(type, bytes, limit).map((value) => showElement(value, type));
    return row(name, shown, bytes.length / ELEMENT_SIZES[type], type);
  };
  const pixel = (channels: (string | null)[] | "none"): string =>
    channels === "none" ? channels : `(${channels.map((value) => value ?? "off").join(" ")})`;
  return [
    ...result.buffers.flatMap((bytes, at) => (bytes ? [buffer(`args[${at}]`, bufferTypeOf(launch, at)!, bytes)] : [])),
    ...result.tables.map(({ path, type, bytes }) => buffer(path, type, bytes)),
    ...exportedValues(launch, result, Math.ceil(limit / CHANNELS), showElement).map(([name, pixels]) =>
      row(name, pixels.map(pixel), result.exports[name].length, "in all"),
    ),
  ];
}

function describeProfile(rows: readonly ProfileRow[]): string[] {
  const width = rows.reduce((most, { count }) => Math.max(most, String(count).length), "count".length);
  const hasLines = rows.some(({ line }) => line !== null);
  const columns = (count: string, lanes: string, line: string, address: string, text: string): string => {
    const lineCell = hasLines ? [line.padStart(7)] : [];
    return ["", count.padStart(width), lanes.padStart(5), ...lineCell, address.padStart(8), text].join("  ");
  };
  return [
    columns("count", "lanes", "IR line", "address", "instruction"),
    ...rows.flatMap(({ count, lanes, line, address, text, symbol }, index) => [
      ...(symbol === null || symbol === rows[index - 1]?.symbol ? [] : [`  ${plainName(symbol)}:`]),
      columns(String(count), (lanes / count).toFixed(1), String(line ?? ""), hex(address), text),
    ]),
  ];
}

/** What `wavec run` prints of a launch. */
export function describeRun(launch: AnyLaunch, result: RunResult, options: DescribeOptions = {}): string {
  const { passed, instructions, cycles, printed, profile } = result;
  const name = plainName(launch.name ?? launch.kernel ?? (launch as ShaderLaunch).shader);
  const lines = [
    `${passed ? "ok" : "FAILED"}  ${name}: ${counted(instructions, "instruction")}, ${counted(cycles, "cycle")}`,
    ...describeProblems(result, options.source),
    ...describeOutputs(launch, result, options.elements ?? SHOWN_ELEMENTS),
    ...(printed === "" ? [] : [printed.replace(/\n$/, "")]),
    ...(profile === null ? [] : describeProfile(profile)),
  ];
  return `${lines.join("\n")}\n`;
}
