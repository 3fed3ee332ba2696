// Deletes one wait or hazard nop at a time from llc's code, and counts how often the static checker notices.
// Usage: node --import tsx bench/deleted-waits.ts [--cpu gfx900,...] [--every N] [--list] FOLDER...
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type DecodedFunction, readFunctions } from "../src/check/functions.ts";
import { findViolations } from "../src/check/violations.ts";
import type { CodeBlock, Instruction } from "../src/isa/instruction.ts";
import { printInstruction } from "../src/isa/printer.ts";
import { Kind, kindsOf } from "../src/isa/sync/kinds.ts";
import { readElf } from "../src/object/elf-reader.ts";
import { llvm } from "../test/support/environment.ts";

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: "string", default: "gfx900,gfx942,gfx1030,gfx1100,gfx1201" },
    every: { type: "string", default: "1" },
    list: { type: "boolean", default: false },
  },
});

const isWait = ({ opcode }: Instruction): boolean => (kindsOf(opcode) & Kind.Wait) !== 0;
const isSeparator = ({ opcode }: Instruction): boolean =>
  /^[sv]_nop/.test(opcode.name) || (kindsOf(opcode) & Kind.AluWait) !== 0;

/** From gfx10 on, llc aligns loops with nops that separate nothing. */
function isPadding(code: DecodedFunction, block: CodeBlock, at: number): boolean {
  const rest = block.instructions.slice(at);
  const end = code.offsets.get(rest[0])! + 4 * rest.length;
  return code.target.generation >= 10 && end % 64 === 0 && rest.every(({ opcode }) => opcode.name === "s_nop");
}

function kindOfMiss(block: CodeBlock, at: number): string {
  const deleted = block.instructions[at];
  const later = block.instructions.slice(at + 1);
  const next = later.find((instruction) => !isWait(instruction) && !isSeparator(instruction));
  const nextKinds = next === undefined ? 0 : kindsOf(next.opcode);
  if (!isWait(deleted)) return nextKinds & Kind.Message ? "nop before a message" : "hazard nop or ALU wait";
  if (nextKinds & Kind.Barrier) return "wait before a barrier";
  if (nextKinds & Kind.CacheControl) return "wait before a cache operation";
  return "other wait";
}

function isNoticed(code: DecodedFunction, block: CodeBlock, at: number, before: number): boolean {
  const { instructions } = block;
  block.instructions = instructions.toSpliced(at, 1);
  const after = findViolations(code).length;
  block.instructions = instructions;
  return after > before;
}

function* objectsOf(cpu: string): Generator<[string, Uint8Array, string]> {
  for (const folder of folders) {
    for (const name of readdirSync(folder).sort()) {
      // A module named NAME.CPU.ll suits only that chip.
      if (!name.endsWith(".ll") || (/\.(gfx\w+)\.ll$/.exec(name)?.[1] ?? cpu) !== cpu) continue;
      const source = readFileSync(join(folder, name), "latin1");
      const features = /"target-features"="[^"]*\+wavefrontsize64/.test(source) ? "+wavefrontsize64" : "";
      yield [name, llvm("llc", ["-O2", `-mcpu=${cpu}`, "-filetype=obj", join(folder, name), "-o", "-"]), features];
    }
  }
}

for (const cpu of options.cpu.split(",")) {
  const misses = new Map<string, number>();
  let [seen, deleted, found, untouched] = [0, 0, 0, 0];
  for (const [name, object, features] of objectsOf(cpu)) {
    for (const code of readFunctions(readElf(object), features)) {
      const before = findViolations(code).length;
      untouched += before;
      for (const block of code.blocks) {
        for (const [at, instruction] of block.instructions.entries()) {
          if (!(isWait(instruction) || isSeparator(instruction)) || isPadding(code, block, at)) continue;
          if (seen++ % Number(options.every) !== 0) continue;
          deleted++;
          if (isNoticed(code, block, at, before)) {
            found++;
            continue;
          }
          const kind = kindOfMiss(block, at);
          misses.set(kind, (misses.get(kind) ?? 0) + 1);
          if (!options.list) continue;
          const place = `${name} ${code.name} 0x${code.offsets.get(instruction)!.toString(16)}`;
          const context = block.instructions.slice(Math.max(0, at - 1), at + 3);
          console.log(
            `  ${kind}: ${place}: ${context.map((each) => printInstruction(each, code.target, () => "...")).join("; ")}`,
          );
        }
      }
    }
  }
  const share = ((100 * found) / deleted).toFixed(1);
  console.log(`${cpu}: found ${found} of ${deleted} (${share}%); ${untouched} findings with nothing deleted`);
  for (const [kind, count] of misses) console.log(`  missed ${count}: ${kind}`);
}
