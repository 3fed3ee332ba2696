import { decode } from "@msgpack/msgpack";
import { WavecError } from "../error.ts";
import type { Target } from "../isa/target.ts";
import { DESCRIPTOR_SIZE, entryOffsetOf, type KernelDescriptor, unpackDescriptor } from "./descriptor.ts";
import { type ElfSymbol, NOTE_AMDGPU_METADATA, OsAbi, SymbolType } from "./elf.ts";
import type { ElfFile } from "./elf-reader.ts";
import { targetOfElf } from "./identity.ts";
import { readPalDocument } from "./pal-document.ts";

export type MetadataMap = Record<string, unknown>;

export interface FoundKernel {
  name: string;
  /** The `.kd` symbol. */
  symbol: ElfSymbol;
  descriptor: KernelDescriptor;
  /** With the descriptor's wave size and CU mode. */
  target: Target;
  /** The address of its first instruction; only a code object knows it. */
  entry: number;
  /** Its entry of `amdhsa.kernels`. */
  metadata: MetadataMap | undefined;
}

/** The document of the metadata, if there is any. A linker keeps the note of each object, so their lists are joined. */
export function readMetadata(file: ElfFile): MetadataMap | undefined {
  const notes = file.notes.filter(({ owner, type }) => owner === "AMDGPU" && type === NOTE_AMDGPU_METADATA);
  if (notes.length === 0) return undefined;
  if (file.osAbi === OsAbi.Pal) return readPalDocument(notes[0].bytes);
  const documents = notes.map(({ bytes }) => decodeNote(bytes));
  const [first] = documents;
  for (const list of documents.length > 1 ? ["amdhsa.kernels", "amdhsa.printf"] : []) {
    if (documents.some((each) => list in each)) first[list] = documents.flatMap((each) => each[list] ?? []);
  }
  return first;
}

function decodeNote(bytes: Uint8Array): MetadataMap {
  let document: unknown;
  try {
    document = decode(bytes);
  } catch (error) {
    throw new WavecError(`the metadata note is damaged: ${(error as Error).message}`);
  }
  if (typeof document !== "object" || document === null) throw new WavecError("the metadata note holds no map");
  return document as MetadataMap;
}

/** Every kernel that has a descriptor. */
export function findKernels(file: ElfFile): FoundKernel[] {
  const listed = readMetadata(file)?.["amdhsa.kernels"];
  const entries = new Map<unknown, MetadataMap>();
  for (const entry of Array.isArray(listed) ? listed : []) entries.set(entry?.[".symbol"], entry);

  const kernels: FoundKernel[] = [];
  for (const symbol of file.symbols) {
    if (!symbol.section || symbol.type !== SymbolType.Object || !symbol.name.endsWith(".kd")) continue;
    const start = symbol.value - symbol.section.address;
    const bytes = symbol.section.bytes.subarray(start, start + DESCRIPTOR_SIZE);
    if (symbol.size !== DESCRIPTOR_SIZE || bytes.length !== DESCRIPTOR_SIZE) continue;
    const chipOnly = targetOfElf(file);
    const descriptor = unpackDescriptor(bytes, chipOnly);
    const wave = descriptor.wavefront_size32 ? "+wavefrontsize32" : "+wavefrontsize64";
    const mode = descriptor.workgroup_processor_mode ? "" : ",+cumode";
    kernels.push({
      name: symbol.name.slice(0, -".kd".length),
      symbol,
      descriptor,
      target: chipOnly.generation >= 10 ? targetOfElf(file, wave + mode) : chipOnly,
      entry: symbol.value + entryOffsetOf(bytes),
      metadata: entries.get(symbol.name),
    });
  }
  return kernels;
}
