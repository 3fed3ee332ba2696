// The `format:` of typed buffer instructions.
import { BUFFER_FORMAT } from "../controls.ts";
import type { Target } from "../target.ts";
import { inControl, type Option, valued } from "./parts.ts";
import type { Scanner } from "./scanner.ts";

const NUMERIC = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "", "FLOAT"];

/** Each data format, and the numeric formats that have a unified format with it on gfx10 and from gfx11 on. */
const DATA: [string, string, string][] = [
  ["INVALID", "", ""],
  ["8", "012345", "012345"],
  ["16", "0123457", "0123457"],
  ["8_8", "012345", "012345"],
  ["32", "457", "457"],
  ["16_16", "0123457", "0123457"],
  ["10_11_11", "0123457", "7"],
  ["11_11_10", "0123457", "7"],
  ["10_10_10_2", "012345", "0145"],
  ["2_10_10_10", "012345", "012345"],
  ["8_8_8_8", "012345", "012345"],
  ["32_32", "457", "457"],
  ["16_16_16_16", "0123457", "0123457"],
  ["32_32_32", "457", "457"],
  ["32_32_32_32", "457", "457"],
  ["RESERVED_15", "", ""],
];

const DEFAULT_FORMAT = 1;

export const DATA_FORMATS = DATA.map(([name]) => name);

/** By unified format, the pair that it stands for. */
export function unifiedFormats(generation: number): number[] {
  const pairs = [0];
  DATA.forEach((row, data) => {
    for (const numeric of row[generation === 10 ? 1 : 2]) pairs.push(data | BUFFER_FORMAT.numeric.of(Number(numeric)));
  });
  return pairs;
}

export function formatOption(target: Target): Option {
  const { generation } = target;
  const dataNames = DATA.map(([name]) => `BUF_DATA_FORMAT_${name}`);
  const numericNames = NUMERIC.map((name) => `BUF_NUM_FORMAT_${name || (generation < 8 ? "SNORM_OGL" : "RESERVED_6")}`);
  const pairs = unifiedFormats(generation);
  const unifiedNames = pairs.map(
    (pair) => `BUF_FMT_${DATA[pair & 15][0]}${pair === 0 ? "" : `_${NUMERIC[pair >> 4]}`}`,
  );

  function format(value: number): string {
    if (generation >= 10) return value < pairs.length ? `[${unifiedNames[value]}]` : `${value}`;
    const names = BUFFER_FORMAT.data.get(value) === DEFAULT_FORMAT ? [] : [dataNames[BUFFER_FORMAT.data.get(value)]];
    if (BUFFER_FORMAT.numeric.get(value) !== 0) names.push(numericNames[BUFFER_FORMAT.numeric.get(value)]);
    return `[${names.join(",")}]`;
  }

  function read(scanner: Scanner): number {
    const start = scanner.position;
    if (!scanner.eat("[")) return scanner.integer(0, BUFFER_FORMAT.unified.max);
    let value = generation >= 10 ? scanner.eatOneOf(unifiedNames) : -1;
    if (value < 0) {
      value = DEFAULT_FORMAT;
      do {
        const [data, numeric] = [dataNames, numericNames].map((names) => names.indexOf(scanner.peekWord()));
        if (data < 0 && numeric < 0) scanner.fail(`${target.chip.name} has no such format`);
        value = data >= 0 ? BUFFER_FORMAT.data.set(value, data) : BUFFER_FORMAT.numeric.set(value, numeric);
        scanner.word();
      } while (scanner.eat(","));
      if (generation >= 10) value = pairs.indexOf(value);
    }
    scanner.expect("]");
    return value >= 0 ? value : scanner.fail(`${target.chip.name} has no such format`, start);
  }

  return valued("format", inControl(BUFFER_FORMAT.unified), read, { usual: DEFAULT_FORMAT, format });
}
