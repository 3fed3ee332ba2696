// What a loader or a driver sees of two compilers' objects, without what follows from their use of registers and stack.
import { Binding, OsAbi } from "../../src/object/elf.ts";
import { type ElfFile, readElf } from "../../src/object/elf-reader.ts";
import { findKernels, readMetadata } from "../../src/object/kernels.ts";
import { RESOURCE_REGISTERS } from "../../src/object/stage-registers.ts";

export interface Difference {
  /** Such as `descriptor/NAME/ieee_mode`. */
  path: string;
  ours: unknown;
  theirs: unknown;
}

type Facts = Map<string, unknown>;

const FOLLOWS_FROM_CODE = new RegExp(
  `/\\.?(${[
    "next_free_[sv]gpr|accum_offset|[sva]gpr(_spill)?_count|inst_pref_size|user_sgpr_count",
    "private_segment_fixed_size|enable_private_segment|user_sgpr_flat_scratch_init|uses_dynamic_stack",
    "scratch_memory_size|scratch_en|backend_stack_size|stack_frame_size_in_bytes",
  ].join("|")})$`,
);

/** Without the `amdgpu-no-*` attributes llc asks for every input, used or not. */
const OPTIONAL_INPUT = /^descriptor\/.*\/(user|system)_[sv]gpr_(?!kernarg_preload)\w+$/;

const FIRST_RESOURCES = new Set(Object.values(RESOURCE_REGISTERS));
const REGISTER_COUNTS = 0x3ff;
// Fields of a stage's second resource register.
const SCRATCH = 1;
const INPUTS = 0x1fbe;
const LDS_BLOCKS = 0x1ff << 15;
/** The spill counts and the two scratch sizes. */
const CODE_REGISTERS = new Set([4, 8, 0xb860, 0x286e8]);

/** `ignored` has bits of a second resource register. */
function registerFact(address: number, value: number, ignored: number): number {
  if (FIRST_RESOURCES.has(address)) return (value & ~REGISTER_COUNTS) >>> 0;
  if (FIRST_RESOURCES.has(address - 4)) return (value & ~ignored) >>> 0;
  return CODE_REGISTERS.has(address) ? 0 : value;
}

function addTree(facts: Facts, path: string, node: unknown): void {
  if (typeof node !== "object" || node === null) facts.set(path, node);
  else for (const [key, value] of Object.entries(node)) addTree(facts, `${path}/${value?.[".symbol"] ?? key}`, value);
}

function addConfig(facts: Facts, file: ElfFile, ignored: number): void {
  const bytes = file.sections.find(({ name }) => name === ".AMDGPU.config")?.bytes ?? [];
  const words = new Uint32Array(Uint8Array.from(bytes).buffer);
  const seen = new Map<number, number>();
  for (let at = 0; at < words.length; at += 2) {
    const address = words[at];
    const value = registerFact(address, words[at + 1], ignored);
    // A function that is only called has zeros.
    if (value === 0) continue;
    seen.set(address, (seen.get(address) ?? 0) + 1);
    facts.set(`config/${seen.get(address)}/0x${address.toString(16)}`, value);
  }
}

function factsOf(object: Uint8Array, ignored: number): Facts {
  const file = readElf(object);
  const facts: Facts = new Map();
  addTree(facts, "header", { osAbi: file.osAbi, abiVersion: file.abiVersion, flags: file.flags });
  for (const { name, descriptor } of findKernels(file)) addTree(facts, `descriptor/${name}`, descriptor);
  addTree(facts, "metadata", readMetadata(file) ?? {});
  addConfig(facts, file, ignored);
  for (const { name, binding, visibility, type, section } of file.symbols) {
    if (binding !== Binding.Local && section) addTree(facts, `symbol/${name}`, { binding, visibility, type });
  }
  for (const [path, value] of file.osAbi === OsAbi.Pal ? facts : []) {
    const register = /\/\.registers\/(\d+)$/.exec(path)?.[1];
    if (register) facts.set(path, registerFact(4 * Number(register), Number(value), ignored));
  }
  return facts;
}

/** llc keeps some allocas in LDS. */
const LDS_SIZE = /group_segment_fixed_size$/;

/** Asking for fewer inputs than llc is no difference, and asking for more is. */
export function abiDifferences(source: string, ourObject: Uint8Array, theirObject: Uint8Array): Difference[] {
  const hasAllocas = source.includes(" alloca ");
  const ignored = source.includes("amdgpu_kernel") ? SCRATCH | INPUTS | (hasAllocas ? LDS_BLOCKS : 0) : SCRATCH;
  const [ours, theirs] = [factsOf(ourObject, ignored), factsOf(theirObject, ignored)];
  const mayBeLess = (path: string): boolean => OPTIONAL_INPUT.test(path) || (LDS_SIZE.test(path) && hasAllocas);
  return [...new Set([...ours.keys(), ...theirs.keys()])]
    .map((path) => ({ path, ours: ours.get(path), theirs: theirs.get(path) }))
    .filter(({ path, ours, theirs }) => ours !== theirs && !FOLLOWS_FROM_CODE.test(path))
    .filter(({ path, ours, theirs }) => !(mayBeLess(path) && Number(ours) < Number(theirs)));
}
