// Says where an address of the code lies, in the code object and in the IR.
import type { SourceLine } from "../ir/module.ts";
import { hex } from "../numbers.ts";
import type { FunctionMap } from "../report/code-map.ts";
import type { Image } from "./image.ts";

export interface Place {
  /** In the code object. */
  address: number;
  /** The function that it is in, and the bytes from its start. */
  symbol: string | null;
  offset: number;
  /** Given the compiler's `map`: the line of the IR, and where debug information places that in the source. */
  line: number | null;
  source: SourceLine | null;
}

/** A name from the input, such that it can't drive a terminal or pass for another line. */
export const plainName = (name: string): string => name.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "?");

export class Places {
  private readonly image: Image;
  private readonly map: readonly FunctionMap[];
  private readonly byFunction = new Map<string, Map<number, FunctionMap["instructions"][number]>>();

  constructor(image: Image, map: readonly FunctionMap[] = []) {
    this.image = image;
    this.map = map;
  }

  at(address: number): Place {
    const start = this.image.functionAt(address);
    if (start === undefined) return { address, symbol: null, offset: address, line: null, source: null };
    const { name, value } = start;
    if (!this.byFunction.has(name)) {
      const instructions = this.map.find((each) => each.name === name)?.instructions ?? [];
      this.byFunction.set(name, new Map(instructions.map((each) => [each.offset, each])));
    }
    const offset = address - value;
    const mapped = this.byFunction.get(name)!.get(offset);
    return { address, symbol: name, offset, line: mapped?.line || null, source: mapped?.source ?? null };
  }

  /** Such as `scale+0x1c, IR line 7`. */
  describe(address: number): string {
    const { symbol, offset, line } = this.at(address);
    if (symbol === null) return "no function";
    return `${plainName(symbol)}+${hex(offset)}${line === null ? "" : `, IR line ${line}`}`;
  }
}
