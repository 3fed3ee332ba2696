// Says what a file of the wrong kind is: people hand a compiler the wrong step of their build.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: magic numbers are made of them
import { WavecError } from "./error.ts";

export enum FileKind {
  Ir = "LLVM IR",
  Assembly = "AMDGPU assembly",
  Elf = "an ELF file for an AMD GPU",
  Launches = "a launch file",
}

interface Sign {
  /** Tested on the file's start, read as one character a byte. */
  pattern: RegExp;
  what: string;
  hint: string;
}

const FROM_CLANG = "compile it with clang -target amdgcn-amd-amdhsa -emit-llvm";
const SNIFFED_BYTES = 1 << 16;

/** The first that matches counts. */
const SIGNS: readonly Sign[] = [
  { pattern: /^\x7fELF.{14}\xe0\0/s, what: FileKind.Elf, hint: "wavec disasm and wavec run read it" },
  { pattern: /^\x7fELF/, what: "an ELF file for another processor", hint: "device code is in a file of its own" },
  { pattern: /^(BC\xc0\xde|\xde\xc0\x17\v)/, what: FileKind.Ir, hint: "wavec FILE compiles it" },
  { pattern: /^(\xff\xfe|\xfe\xff)/, what: "text in UTF-16", hint: "save it as UTF-8" },
  { pattern: /^(.\x02#\x07|\x07#\x02.)/s, what: "SPIR-V", hint: "llvm-spirv -r turns its kernels into IR" },
  { pattern: /^(__CLANG_OFFLOAD_BUNDLE__|CCOB)/, what: "an offload bundle", hint: "clang-offload-bundler unpacks it" },
  { pattern: /^!<arch>\n/, what: "an archive", hint: "take its members out with ar x" },
  { pattern: /^(\x1f\x8b|PK\x03\x04|\x28\xb5\x2f\xfd|\xfd7zXZ)/, what: "a compressed file", hint: "unpack it first" },
  { pattern: /^target triple = "(?!amdgcn|")/m, what: "IR for another processor", hint: FROM_CLANG },
  {
    pattern: /^\s*(define|declare|target triple|source_filename) /m,
    what: FileKind.Ir,
    hint: "wavec FILE compiles it",
  },
  { pattern: /^\s*(\.amdgcn_target|s_endpgm|s_setpc_b64)\b/m, what: FileKind.Assembly, hint: "wavec asm reads it" },
  {
    pattern: /^\s*OpCapability /m,
    what: "SPIR-V assembly",
    hint: "spirv-as and llvm-spirv -r turn its kernels into IR",
  },
  { pattern: /^\.target sm_\d/m, what: "PTX, for NVIDIA's GPUs", hint: "compile its source for amdgcn" },
  { pattern: /^\s*(func|tt|llvm|gpu)\.func /m, what: "MLIR", hint: "mlir-translate --mlir-to-llvmir makes IR" },
  {
    pattern: /^\s*(#\s*include\b|(extern "C" |static |__kernel |kernel |__global__ )*(void|int|float) \w+\s*\()/m,
    what: "C source",
    hint: FROM_CLANG,
  },
  { pattern: /^[^\n;]{1,255}\.(ll|bc)$/, what: "a file's name", hint: "read the file, and pass what it holds" },
  { pattern: /^(\xef\xbb\xbf)?\s*\[\s*\{/, what: FileKind.Launches, hint: "give it to wavec run with --launch" },
];

export const textOf = (input: string | Uint8Array): string =>
  typeof input === "string" ? input : new TextDecoder().decode(input);

function signOf(input: string | Uint8Array): Sign | undefined {
  const start = input.slice(0, SNIFFED_BYTES);
  const text = typeof start === "string" ? start : Array.from(start, (byte) => String.fromCharCode(byte)).join("");
  return SIGNS.find(({ pattern }) => pattern.test(text));
}

/** Throws if the input is plainly a file of another kind. */
export function refuseKindsBut(expected: FileKind, input: string | Uint8Array, file?: string): void {
  const sign = signOf(input);
  if (sign === undefined || sign.what === expected) return;
  throw new WavecError(`this is ${sign.what}, where ${expected} is expected`, { file }, sign.hint);
}

/** The result of `read`. If that fails on a file of another kind, the error names the kind. */
export function refuseOtherKinds<Result>(input: string | Uint8Array, expected: FileKind, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof WavecError) refuseKindsBut(expected, input, error.file);
    throw error;
  }
}
