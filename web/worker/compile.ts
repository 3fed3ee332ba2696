// Compiles, and makes the listing that the page shows.
import { compile, disassemble, type FunctionMap, stats } from "../../src/index.ts";
import { isElf } from "../../src/object/elf-reader.ts";
import type { Compiled, Input, Listing, RequestOf } from "../protocol.ts";

export const isObject = (source: Input["source"]): source is Uint8Array => typeof source !== "string" && isElf(source);

export function compileInput(request: RequestOf<"compile">): Compiled {
  const start = performance.now();
  const { source, options, pass, directives } = request;
  if (isObject(source)) {
    const listing = plainListing(disassemble(source, { features: options.features }));
    return { listing, stats: stats(source, options), remarks: [], milliseconds: performance.now() - start };
  }
  const dumps: string[] = [];
  const observer = { printAfter: (name: string) => name === pass, print: (text: string) => void dumps.push(text) };
  const result = compile(source, { ...options, map: true, remarks: true, stats: true, observer });
  const milliseconds = performance.now() - start;
  const listing =
    pass === ""
      ? mappedListing(result.output, result.map!, directives)
      : plainListing(dumps.join("\n") || `; ${pass} did not run`);
  return { listing, stats: result.stats!, remarks: result.remarks!, milliseconds };
}

function plainListing(text: string, lines = 0): Listing {
  return {
    text,
    irLines: new Int32Array(lines),
    pairedLines: new Int32Array(lines),
    vgprs: new Int16Array(lines).fill(-1),
    sgprs: new Int16Array(lines).fill(-1),
  };
}

function mappedListing(assembly: string, map: FunctionMap[], directives: boolean): Listing {
  const lines = assembly.split("\n");
  const mapped = new Map(map.flatMap(({ instructions }) => instructions.map((each) => [each.assemblyLine - 1, each])));
  const kept = directives ? [...lines.keys()] : essentialLines(lines, map);
  const listing = plainListing(kept.map((index) => lines[index] ?? "").join("\n"), kept.length + 1);
  for (const [place, index] of kept.entries()) {
    const instruction = mapped.get(index);
    if (instruction === undefined) continue;
    listing.irLines[place + 1] = instruction.line;
    listing.pairedLines[place + 1] = instruction.pairedLine;
    listing.vgprs[place + 1] = instruction.vgprs;
    listing.sgprs[place + 1] = instruction.sgprs;
  }
  return listing;
}

/** The indices of each function's name, its instructions and the labels that they name; -1 is an empty line. */
function essentialLines(lines: string[], map: FunctionMap[]): number[] {
  const kept: number[] = [];
  for (const { instructions } of map) {
    if (instructions.length === 0) continue;
    const code = new Set(instructions.map(({ assemblyLine }) => assemblyLine - 1));
    const named = new Set([...code].map((index) => `${lines[index].slice(lines[index].lastIndexOf(" ") + 1)}:`));
    let first = instructions[0].assemblyLine - 1;
    while (first > 0 && /^(\t|\.L)/.test(lines[first])) first--;
    if (kept.length > 0) kept.push(-1);
    kept.push(first);
    for (let index = first + 1; index < instructions.at(-1)!.assemblyLine; index++) {
      if (code.has(index) || named.has(lines[index])) kept.push(index);
    }
  }
  return kept;
}
