import { writeFileSync } from "node:fs";
import { WavecError } from "../../src/error.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { SectionFlag } from "../../src/object/elf.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { assembleInline } from "../../src/object/index.ts";
import { KernelInput, type Program, type ProgramFunction } from "../../src/object/program.ts";
import { llvm, scratchPath } from "../support/environment.ts";

export const HSA = "amdgcn-amd-amdhsa";

export const llvmMc = (text: string, cpu: string, triple = HSA, features = ""): Buffer =>
  llvm("llvm-mc", [`-triple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`, "-filetype=obj", "-o", "-"], text);

export const llc = (source: string, cpu: string, ...flags: string[]): Buffer =>
  llvm("llc", [`-mcpu=${cpu}`, ...flags, "-o", "-"], source);

export const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

/** What a linker takes from an object, whatever the order of its tables. */
export function summary(bytes: Uint8Array) {
  const file = readElf(bytes);
  const sections = file.sections.filter(({ flags, size }) => flags & SectionFlag.Alloc && size > 0);
  const symbols = file.symbols.filter(({ name, absolute }) => name !== "" && !absolute);
  return {
    header: [file.osAbi, file.abiVersion, file.flags],
    sections: Object.fromEntries(sections.map(({ name, size, bytes }) => [name, `${size}: ${hex(bytes)}`])),
    relocations: sections
      .flatMap(({ name, relocations }) =>
        relocations.map(({ offset, type, symbol, addend }) =>
          [name, offset, type, symbol.name || symbol.section.name, addend].join(" "),
        ),
      )
      .sort(),
    symbols: symbols
      .map(({ name, binding, visibility, type, section, value, size }) =>
        [name, binding, visibility, type, section?.name, value, size].join(" "),
      )
      .sort(),
  };
}

/** What `llvm-readelf` says of all that a loader reads, and the loaded bytes after the ELF header. */
export function loaderView(codeObject: Uint8Array): string {
  const path = scratchPath("loaded.hsaco");
  writeFileSync(path, codeObject);
  const flags = ["-l", "--section-mapping=false", "-d", "-n", "--dyn-relocations", "--dyn-syms", "--hash-table"];
  const loaded = readElf(codeObject).sections.filter(({ flags }) => flags & SectionFlag.Alloc);
  const contents = loaded.map(({ name, bytes }) => `${name} ${hex(bytes)}`);
  return `${llvm("llvm-readelf", [...flags, "--gnu-hash-table", path])}${contents.join("\n")}`;
}

export function makeFunction(name: string, cpu: string, text: string, rest = {}): ProgramFunction {
  const target = resolveTarget(cpu);
  const registers = { sgprs: 8, vgprs: 5, agprs: 0, spilledSgprs: 0, spilledVgprs: 0 };
  return {
    name,
    binding: "global",
    visibility: "default",
    target,
    blocks: assembleInline(text, target),
    spareSgprs: 20,
    error: (message) => new WavecError(message),
    resources: {
      ...registers,
      usesVcc: true,
      usesFlatScratch: false,
      scratch: 0,
      dynamicStack: false,
      lds: 64,
      namedBarriers: 0,
    },
    kernel: null,
    ...rest,
  };
}

export function makeKernel(name: string, cpu: string, text: string): ProgramFunction {
  const kernel = {
    inputs: KernelInput.KernargSegmentPtr | KernelInput.WorkgroupIdX | KernelInput.WorkitemIdY,
    floatMode: { denormals32: 0, denormals16And64: 3, ieee: true, dx10Clamp: true },
    preloaded: 0,
    kernargSize: 8,
    metadata: {
      ".name": name,
      ".symbol": `${name}.kd`,
      ".args": [{ ".name": "true", ".offset": 0, ".size": 8, ".value_kind": "by_value" }],
      ".kernarg_segment_align": 8,
      ".kernarg_segment_size": 8,
      ".max_flat_workgroup_size": 256,
    },
  };
  return makeFunction(name, cpu, text, { kernel });
}

export function makeProgram(functions: ProgramFunction[], rest = {}): Program {
  return { target: functions[0].target, triple: HSA, codeObjectVersion: 6, functions, variables: [], ...rest };
}

/** A module with a call, a GOT, pointers in data and symbols of each binding and visibility. */
export const LINKED_MODULE = `
target triple = "${HSA}"
@table = addrspace(4) constant [2 x i32] [i32 1, i32 2]
@hidden = hidden addrspace(1) global i32 5
@shown = protected addrspace(1) global i32 6, section "mine"
@missing = extern_weak addrspace(1) global i32
@zeros = internal addrspace(1) global [5000 x i32] zeroinitializer, align 8192
@pointers = addrspace(4) constant [3 x ptr addrspace(1)]
  [ptr addrspace(1) @hidden, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @shown, i64 2), ptr addrspace(1) @missing]
@indirect = addrspace(1) global ptr addrspace(4) @table
@shared = internal addrspace(3) global [10 x i32] poison

define internal i32 @helper(i32 %x) noinline {
  %a = load volatile i32, ptr addrspace(1) @zeros
  %b = load volatile i32, ptr addrspace(3) @shared
  %sum = add i32 %a, %x
  ret i32 %sum
}

define amdgpu_kernel void @main(ptr addrspace(1) %out, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = call i32 @helper(i32 %i)
  store volatile i32 %next, ptr addrspace(1) @hidden
  %p = load volatile ptr addrspace(4), ptr addrspace(1) @indirect
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
`;
