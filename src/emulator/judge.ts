// Compares what a launch left with what it expects.
import { viewOf } from "../object/elf.ts";
import { matches, readElement, showElement } from "./elements.ts";
import type { ShaderArgument } from "./graphics/launch.ts";
import type { LaunchArgument } from "./launch.ts";

/** An element that is not what `expect` says. */
export interface Mismatch {
  /** -1 for an export or a ring. */
  argument: number;
  index: number;
  message: string;
}

/** Of each buffer and export. */
const MAX_MISMATCHES = 100;

export class Judge {
  readonly mismatches: Mismatch[] = [];
  /** With those that are not listed. */
  count = 0;

  buffer(
    argument: LaunchArgument | ShaderArgument,
    position: number,
    bytes: Uint8Array | null,
    path = `args[${position}]`,
  ): void {
    if (bytes === null || !("expect" in argument) || argument.expect === undefined) return;
    const { buffer: type, expect } = argument;
    const view = viewOf(bytes);
    const typed = Array.isArray(expect) ? null : new DataView(expect.buffer, expect.byteOffset, expect.byteLength);
    const firstUnlisted = this.count + MAX_MISMATCHES;
    for (let index = 0; index < expect.length; index++) {
      const expected = typed === null ? expect[index] : readElement(typed, index, type);
      if (expected === null) continue;
      const found = readElement(view, index, type);
      if (matches(type, found, expected, argument) || this.count++ >= firstUnlisted) continue;
      const owed = typed === null ? expected : showElement(expected as number | bigint, type);
      const message = `${path}[${index}] is ${showElement(found, type)}, expected ${owed}`;
      this.mismatches.push({ argument: position, index, message });
    }
  }

  add(mismatches: readonly Mismatch[]): void {
    this.mismatches.push(...mismatches.slice(0, MAX_MISMATCHES));
    this.count += mismatches.length;
  }
}
