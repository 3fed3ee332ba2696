import { BYTES, checkArgument } from "../arguments.ts";
import { WavecError } from "../error.ts";
import { FileKind, refuseKindsBut } from "../file-kinds.ts";
import { resolveTarget } from "../isa/target.ts";
import { decodeCode, printPiece } from "./decode-code.ts";
import { isElf, readElf } from "./elf-reader.ts";
import { printElf } from "./listing.ts";

export interface DisassembleOptions {
  /** Needed for raw bytes; an ELF file names its own. */
  cpu?: string;
  /** As in `-mattr`. */
  features?: string;
}

const isText = (byte: number): boolean => byte >= 9 && byte < 127;

/** Text that assembles to the same code: of an object or code object, or of raw bytes as one instruction a line. */
export function disassemble(bytes: Uint8Array, { cpu, features }: DisassembleOptions = {}): string {
  checkArgument("the code", bytes, BYTES);
  if (isElf(bytes)) return printElf(readElf(bytes), cpu, features);
  // Any bytes can be taken for code, but the start of real code is never all plain text.
  if (bytes.subarray(0, 256).every(isText)) refuseKindsBut(FileKind.Elf, bytes);
  if (cpu === undefined) throw new WavecError("these bytes are no ELF file, and no chip is named", {}, "give -mcpu");
  const target = resolveTarget(cpu, features);
  let text = "";
  for (const piece of decodeCode(bytes, 0, bytes.length, target)) text += `${printPiece(piece, bytes, target)}\n`;
  const rest = bytes.subarray(bytes.length - (bytes.length % 4));
  return rest.length > 0 ? `${text}.byte ${rest.join(", ")}\n` : text;
}
