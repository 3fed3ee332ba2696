// Finds the functions of an ELF file, and the blocks of each, by following its branches.

import { WavecError } from "../error.ts";
import { decode } from "../isa/decoder.ts";
import { CodeBlock, type Instruction } from "../isa/instruction.ts";
import { MODE } from "../isa/mode.ts";
import { mnemonic, OpcodeFlag } from "../isa/opcode.ts";
import { codeOf, NONE, Reg } from "../isa/operand.ts";
import { Kind, kindsOf } from "../isa/sync/kinds.ts";
import type { Target } from "../isa/target.ts";
import { applyVgprBanks } from "../isa/vgpr-banks.ts";
import { KERNEL_HEADER_SIZE } from "../object/descriptor.ts";
import { type Section, SectionFlag, SymbolType } from "../object/elf.ts";
import type { ElfFile } from "../object/elf-reader.ts";
import { targetOfElf } from "../object/identity.ts";
import { findKernels } from "../object/kernels.ts";

const S_GETPC = mnemonic("s_getpc_b64");
const S_ADD_PC = mnemonic("s_add_pc_i64");
const S_SET_VGPR_MSB = mnemonic("s_set_vgpr_msb");
const S_CALL = mnemonic("s_call_b64");
const ADDITIONS = ["s_add_u32", "s_add_nc_u64"].map(mnemonic);
const S_SUB_U32 = mnemonic("s_sub_u32");
const RETURN_ADDRESS = 30;

export interface DecodedFunction {
  name: string;
  section: string;
  /** Of its entry, in bytes from the start of the section. */
  offset: number;
  /** Where its symbol ends, or else the next one starts. */
  end: number;
  target: Target;
  /** In the order of memory. Jumps that are computed from `s_getpc` have a `target` too. */
  blocks: CodeBlock[];
  entry: CodeBlock;
  /** Where each instruction is in the section. */
  offsets: Map<Instruction, number>;
  /** It returns through s[30:31], so the call ABI applies. */
  isCallable: boolean;
}

interface Entry {
  name: string;
  start: number;
  end: number;
  target: Target;
}

export function readFunctions(file: ElfFile, features = ""): DecodedFunction[] {
  const waveOf = ({ waveSize }: Target): string => `+wavefrontsize${waveSize}`;
  const kernelWaves = new Map(findKernels(file).map((kernel) => [kernel.name, waveOf(kernel.target)]));
  // Only a descriptor states a wave size, and a function has that of the kernels that call it.
  const [inherited = ""] = kernelWaves.values();
  // Binary code may name register halves, whatever its assembler's default was.
  const targetOf = (name: string): Target =>
    targetOfElf(file, [inherited, features, kernelWaves.get(name) ?? "", "+real-true16"].join());

  const functions: DecodedFunction[] = [];
  for (const section of file.sections) {
    if ((section.flags & SectionFlag.Execute) === 0 || section.bytes.length < 4) continue;
    const words = new Int32Array(section.bytes.length >> 2);
    new Uint8Array(words.buffer).set(section.bytes.subarray(0, words.byteLength));
    const entries = entriesOf(file, section, targetOf);
    const known = new Set(entries.map((entry) => entry.start));
    for (const entry of entries) {
      const reader = new FunctionReader(words, section.name, entry);
      functions.push(reader.read());
      for (const start of reader.subroutines) {
        if (known.has(start)) continue;
        known.add(start);
        entries.push({ ...entry, name: `${section.name}+0x${start.toString(16)}`, start, end: words.byteLength });
      }
    }
  }
  return functions;
}

/** Function symbols; or in a file without them, the section's start and its global labels. */
function entriesOf(file: ElfFile, section: Section, targetOf: (name: string) => Target): Entry[] {
  const size = section.bytes.length & ~3;
  const isInside = (address: number): boolean => address >= section.address && address - section.address < size;
  const symbols = file.symbols.filter((symbol) => symbol.section === section && isInside(symbol.value));
  const named = new Map<number, { name: string; size: number }>();
  for (const symbol of symbols) {
    const isEntry = symbol.type === SymbolType.Function || (symbol.type === SymbolType.None && symbol.binding !== 0);
    if (isEntry && symbol.value % 4 === 0) named.set(symbol.value - section.address, symbol);
    if (symbol.type !== SymbolType.HeadedKernel || symbol.value % 4 !== 0) continue;
    const code = { name: symbol.name, size: symbol.size - KERNEL_HEADER_SIZE };
    named.set(symbol.value - section.address + KERNEL_HEADER_SIZE, code);
  }
  if (named.size === 0) {
    const label = symbols.find((symbol) => symbol.value === section.address && symbol.name !== "");
    named.set(0, { name: label?.name ?? section.name, size: 0 });
  }
  const starts = [...named.keys()].sort((a, b) => a - b);
  return starts.map((start, index) => {
    const symbol = named.get(start)!;
    const end = symbol.size > 0 ? Math.min(start + symbol.size, size) : (starts[index + 1] ?? size);
    return { name: symbol.name, start, end, target: targetOf(symbol.name) };
  });
}

interface Placed {
  instruction: Instruction;
  next: number;
  /** Where it branches to, or -1. */
  destination: number;
}

class FunctionReader {
  /** What `s_call` leads to. */
  readonly subroutines: number[] = [];
  private readonly words: Int32Array;
  private readonly section: string;
  private readonly entry: Entry;
  private readonly placed = new Map<number, Placed>();
  /** Where blocks start, and gfx1250's VGPR banks there, as mode bits, on the first path found. */
  private readonly leaders = new Map<number, number>();

  constructor(words: Int32Array, section: string, entry: Entry) {
    this.words = words;
    this.section = section;
    this.entry = entry;
  }

  read(): DecodedFunction {
    const { name, start, target } = this.entry;
    this.leaders.set(start, 0);
    for (const [leader, mode] of this.leaders) this.readRun(leader, mode);

    const blockAt = new Map<number, CodeBlock>();
    const blocks = [...this.leaders.keys()]
      .sort((a, b) => a - b)
      .map((leader, index) => {
        const block = new CodeBlock(index);
        blockAt.set(leader, block);
        return block;
      });
    const offsets = new Map<Instruction, number>();
    for (const [leader, block] of blockAt) {
      for (let offset = leader; ; ) {
        const { instruction, next, destination } = this.placed.get(offset)!;
        block.instructions.push(instruction);
        offsets.set(instruction, offset);
        instruction.target = blockAt.get(destination) ?? null;
        if (!this.goesOn(instruction, next)) break;
        // A block's only successor here is the one it falls into; branches name theirs.
        if (blockAt.has(next)) {
          block.succs.push(blockAt.get(next)!);
          break;
        }
        offset = next;
      }
    }
    const isCallable = [...offsets.keys()].some(isReturn);
    return {
      name,
      section: this.section,
      offset: start,
      end: this.entry.end,
      target,
      blocks,
      entry: blockAt.get(start)!,
      offsets,
      isCallable,
    };
  }

  private goesOn({ opcode }: Instruction, next: number): boolean {
    return (opcode.flags & OpcodeFlag.NoFallThrough) === 0 && next !== this.entry.end && next < this.words.byteLength;
  }

  private readRun(start: number, startMode: number): void {
    let mode = startMode;
    // A long jump adds a distance to `s_getpc`'s result, and jumps there.
    let pcRegister = -1;
    let pc = 0;
    let distance = 0;
    for (let offset = start; !this.placed.has(offset); ) {
      const decoded = decode(this.words, offset >> 2, this.entry.target);
      if (decoded === null)
        throw this.error(offset, `no instruction of ${this.entry.target.chip.name} starts with these bytes`);
      const { instruction } = decoded;
      applyVgprBanks(instruction, mode, this.entry.target);
      const { opcode, dst, sources, immediate } = instruction;
      const next = offset + 4 * decoded.dwords;
      const shortJump = next + 4 * ((immediate << 16) >> 16);
      let destination = -1;
      if (opcode.id === S_SET_VGPR_MSB) {
        mode = MODE.vgprBanks.of((immediate << 2) | ((immediate >> 6) & 3));
      } else if (opcode.id === S_CALL) {
        if (shortJump >= 0 && shortJump < this.words.byteLength) this.subroutines.push(shortJump);
      } else if (opcode.flags & OpcodeFlag.Branch) {
        if (shortJump < 0 || shortJump > this.words.byteLength)
          throw this.error(offset, "this branch leaves the section");
        if (shortJump < this.words.byteLength) destination = shortJump;
      } else if (opcode.id === S_GETPC) {
        [pcRegister, pc, distance] = [codeOf(dst), next, 0];
      } else if (dst !== NONE && codeOf(dst) === pcRegister && sources.some(isLiteral)) {
        if (ADDITIONS.includes(opcode.id)) distance += instruction.literal;
        else if (opcode.id === S_SUB_U32) distance -= instruction.literal;
      } else if (opcode.id === S_ADD_PC && isLiteral(sources[0])) {
        destination = this.inside(next + instruction.literal);
      } else if (
        kindsOf(opcode) & Kind.Transfer &&
        dst === NONE &&
        codeOf(sources[0]) === pcRegister &&
        distance !== 0
      ) {
        destination = this.inside(pc + distance);
      }
      this.placed.set(offset, { instruction, next, destination });
      if (destination >= 0 && !this.leaders.has(destination)) this.leaders.set(destination, mode);
      if (!this.goesOn(instruction, next)) return;
      offset = next;
    }
  }

  /** A computed jump to anywhere else is a tail call. */
  private inside(offset: number): number {
    return offset > this.entry.start && offset < this.entry.end && offset % 4 === 0 ? offset : -1;
  }

  private error(offset: number, message: string): WavecError {
    return new WavecError(`${this.entry.name}, at ${this.section}+0x${offset.toString(16)}: ${message}`);
  }
}

const isLiteral = (source: number): boolean => codeOf(source) === Reg.Literal;

export const isReturn = ({ opcode, dst, sources, target }: Instruction): boolean =>
  (kindsOf(opcode) & Kind.Transfer) !== 0 && dst === NONE && target === null && codeOf(sources[0]) === RETURN_ADDRESS;
