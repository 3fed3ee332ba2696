// A code object as the loader leaves it.
import { WavecError } from "../error.ts";
import type { Target } from "../isa/target.ts";
import { alignUp, hex } from "../numbers.ts";
import { Binding, FileType, RelocationType, SegmentFlag, SegmentType, SymbolType, setInt64 } from "../object/elf.ts";
import { type ElfFile, readElf } from "../object/elf-reader.ts";
import { type FoundKernel, findKernels } from "../object/kernels.ts";
import { MAX_BUFFER_BYTES } from "./launch.ts";
import { IMAGE_BASE, type Memory, Region } from "./memory.ts";
import { Noise } from "./noise.ts";
import { linkForLoading } from "./relocatable.ts";
import { Survey } from "./survey.ts";

/** A segment, widened at its start to a boundary that no load straddles. */
interface Loaded {
  start: number;
  end: number;
  flags: number;
  words: Int32Array;
}

const RELOCATION_SIZES: Partial<Record<RelocationType, number>> = {
  [RelocationType.Abs32]: 4,
  [RelocationType.Abs32Lo]: 4,
  [RelocationType.Abs32Hi]: 4,
  [RelocationType.Abs64]: 8,
  [RelocationType.Relative64]: 8,
};

export class Image {
  /** Bytes of LDS that an unlinked object's symbols take. */
  readonly symbolLds: number;
  readonly bytes: Uint8Array;
  readonly kernels: FoundKernel[];
  readonly file: ElfFile;
  private readonly segments: Loaded[];
  private readonly surveys = new Map<Target, Survey>();
  /** From the last. */
  private functions: ElfFile["symbols"] | undefined;

  constructor(codeObject: Uint8Array) {
    this.bytes = new Uint8Array(codeObject);
    const given = readElf(this.bytes);
    const { file, lds } = given.type === FileType.Relocatable ? linkForLoading(given) : { file: given, lds: 0 };
    if (file.type !== FileType.Shared) throw new WavecError("this ELF file is neither an object nor a code object");
    this.file = file;
    this.symbolLds = lds;
    const loads = this.file.segments
      .filter(({ type }) => type === SegmentType.Load)
      .sort((a, b) => a.address - b.address);
    const size = Math.max(0, ...loads.map(({ address, memorySize }) => address + memorySize));
    if (size > MAX_BUFFER_BYTES || loads[0]?.address < 0) {
      throw new WavecError(`the code object takes ${size} bytes of memory; the limit is ${MAX_BUFFER_BYTES}`);
    }
    this.segments = loads.map(({ address, memorySize, flags, bytes }) => {
      const start = address & -64;
      const words = new Int32Array(alignUp(address + memorySize - start, 4) / 4);
      new Uint8Array(words.buffer).set(bytes, address - start);
      return { start, end: (address + memorySize) | 0, flags, words };
    });
    this.relocate();
    this.kernels = findKernels(this.file);
  }

  mapInto(memory: Memory): void {
    for (const { start, end, flags, words } of this.segments) {
      const name = `the code object's segment at ${hex(start)}`;
      const writable = (flags & SegmentFlag.Write) !== 0;
      const region = new Region(name, IMAGE_BASE + start, end - start, writable, new Noise(start));
      region.words.set(words);
      memory.map(region);
    }
  }

  codeAt(address: number): Loaded | undefined {
    const segment = this.segmentAt(address, 4);
    return segment && segment.flags & SegmentFlag.Execute && address % 4 === 0 ? segment : undefined;
  }

  survey(target: Target): Survey {
    let survey = this.surveys.get(target);
    if (survey !== undefined) return survey;
    survey = new Survey();
    for (const { flags, words, start } of this.segments)
      if (flags & SegmentFlag.Execute) survey.add(words, start, target);
    this.surveys.set(target, survey);
    return survey;
  }

  /** Whether any dword of its code has these bits. */
  hasCode(dword: number): boolean {
    return this.segments.some(({ flags, words }) => flags & SegmentFlag.Execute && words.includes(dword));
  }

  /** The last function that starts at or before an address. */
  functionAt(address: number): { name: string; value: number } | undefined {
    this.functions ??= this.file.symbols
      .filter(({ type }) => type === SymbolType.Function)
      .sort((a, b) => b.value - a.value);
    return this.functions.find(({ value }) => value <= address);
  }

  private segmentAt(address: number, size: number): Loaded | undefined {
    return this.segments.find(({ start, end }) => address >= start && address + size <= end);
  }

  private relocate(): void {
    for (const { offset, type, symbol, addend } of this.file.dynamicRelocations) {
      const size = RELOCATION_SIZES[type as RelocationType];
      const segment = this.segmentAt(offset, size ?? 0);
      if (!segment || size === undefined) {
        throw new WavecError(
          `the code object has a relocation that no loader applies (type ${type} at ${hex(offset)})`,
        );
      }
      let value = IMAGE_BASE;
      if (symbol?.section) value += symbol.value;
      else if (symbol?.absolute) value = symbol.value;
      else if (symbol?.binding === Binding.Weak) value = 0;
      else if (symbol) throw new WavecError(`the code object needs ${symbol.name}, which it doesn't define`);
      const view = new DataView(segment.words.buffer, offset - segment.start);
      if (size === 8) setInt64(view, 0, value + addend);
      else view.setInt32(0, Math.floor((value + addend) / (type === RelocationType.Abs32Hi ? 2 ** 32 : 1)), true);
    }
  }
}
