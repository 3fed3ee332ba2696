import { checkArgument, TEXT_OR_BYTES } from "../arguments.ts";
import { WavecError } from "../error.ts";
import { FileKind, refuseOtherKinds, textOf } from "../file-kinds.ts";
import { resolveTarget, type Target } from "../isa/target.ts";
import { keepingShapes } from "../shapes.ts";
import { FULL_TARGET_ID } from "./assembler/amdgpu-directives.ts";
import { type Assembler, assembleLines } from "./assembler/assembler.ts";
import type { Scanner } from "./assembler/scanner.ts";
import { firstWord, readLines } from "./assembler/source.ts";
import { type ObjectFile, OsAbi, type Section, SectionFlag } from "./elf.ts";
import { fill, writeRelocatable } from "./elf-writer.ts";
import { fullTargetId, identityOf } from "./identity.ts";
import { link, resolveWithin } from "./linker.ts";
import { isaNote, noteSection } from "./program-object.ts";

export interface AssembleOptions {
  /** A chip or a target ID. Without it, the text's `.amdgcn_target` decides. */
  cpu?: string;
  /** As in `-mattr`. */
  features?: string;
  /** "obj" by default; "raw" is the bytes of the code alone. */
  filetype?: "obj" | "hsaco" | "raw";
  /** The text's name, for errors. */
  file?: string;
  /** Told where each instruction went, as an offset in its section of the object. */
  onInstruction?: (section: string, offset: number, line: number) => void;
}

export function assemble(source: string | Uint8Array, options: AssembleOptions = {}): Uint8Array {
  checkArgument("the source", source, TEXT_OR_BYTES);
  return keepingShapes(
    source.length,
    () => assembleFile(source, options),
    (output) => output.length,
  );
}

function assembleFile(source: string | Uint8Array, options: AssembleOptions): Uint8Array {
  const { filetype = "obj", onInstruction } = options;
  try {
    if (!["obj", "hsaco", "raw"].includes(filetype)) {
      throw new WavecError(`unknown file type "${filetype}"`, {}, "the types are obj, hsaco and raw");
    }
    const assembler = refuseOtherKinds(source, FileKind.Assembly, () => {
      const lines = readLines(textOf(source));
      return assembleLines(lines, chooseTarget(lines, options));
    });
    for (const { section, offset, line } of onInstruction ? assembler.instructions : []) {
      onInstruction!(section.name, offset, line);
    }
    if (filetype === "raw") return rawCode([...assembler.sections.values()]);
    return filetype === "hsaco" ? link(objectOf(assembler)) : writeRelocatable(objectOf(assembler));
  } catch (error) {
    if (error instanceof WavecError) error.file ??= options.file;
    throw error;
  }
}

/** The text's own target and wave size fill in what the options leave open. */
function chooseTarget(lines: readonly Scanner[], { cpu, features = "" }: AssembleOptions): Target {
  let stated: string | undefined;
  const waves = new Set<string | undefined>();
  for (const line of lines) {
    if (!line.text.includes(".amd")) continue;
    const word = firstWord(line);
    if (word === ".amdhsa_wavefront_size32") waves.add(line.text.trim().split(/\s+/)[1]);
    if (word !== ".amdgcn_target" && word !== ".amd_amdgpu_isa") continue;
    stated ??= FULL_TARGET_ID.exec(line.text.split('"')[1] ?? "")?.[2];
  }
  const chip = cpu ?? stated;
  if (chip === undefined) throw new WavecError("no chip is named", {}, "give -mcpu, or put .amdgcn_target in the text");
  const implied = (stated?.split(":").slice(1) ?? []).map((setting) => setting.slice(-1) + setting.slice(0, -1));
  if (waves.size === 1 && waves.has("0")) implied.push("+wavefrontsize64");
  return resolveTarget(chip, implied.length > 0 ? `${implied},${features}` : features);
}

function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

function rawCode(sections: readonly Section[]): Uint8Array {
  const code = sections.filter(({ flags }) => flags & SectionFlag.Execute);
  for (const section of code) if (section.relocations.length > 0) resolveWithin(section);
  return concatenate(code.map(({ bytes }) => bytes));
}

function objectOf({ target, triple, codeObjectVersion, sections, notes, finalSymbols }: Assembler): ObjectFile {
  const identity = identityOf(target, triple, codeObjectVersion);
  const allNotes = identity.osAbi === OsAbi.Hsa ? notes : [isaNote(fullTargetId(triple, target)), ...notes];
  const note = allNotes.length > 0 ? [fill(noteSection(identity.osAbi), concatenate(allNotes))] : [];
  return { ...identity, sections: [...sections.values(), ...note], symbols: finalSymbols };
}

/** The object of a text for a target that is already chosen. */
export const assembleObject = (text: string, target: Target): ObjectFile =>
  objectOf(assembleLines(readLines(text), target));
