// Every command and flag. The parser and the help both read this.
import type { Status } from "./failure.ts";
import type { CommandLine, Flag } from "./flags.ts";
import { ACCEPTED_FLAGS } from "./llc-flags.ts";

export const HELP: Flag = { name: "--help", help: "show this text" };
export const VERSION: Flag = { name: "--version", help: "show wavec's version" };
export const JSON_REPORT: Flag = { name: "--json", help: "report in JSON on standard output" };
export const OUTPUT: Flag = { name: "-o", value: "FILE", help: "where to write; - is standard output" };
export const THREADS: Flag = { name: "-j", value: "N", help: "threads to compile many inputs on" };
export const FLAG_FILE: Flag = { name: "--flagfile", value: "FILE", help: "more words of the command, one a line" };
export const PERSISTENT_WORKER: Flag = { name: "--persistent_worker", help: "serve Bazel's JSON worker protocol" };

export const CPU: Flag = {
  name: "-mcpu",
  value: "CHIP",
  help: "a chip or target ID, such as gfx1100 or gfx942:xnack-",
};
export const FEATURES: Flag = {
  name: "-mattr",
  value: "+A,-B",
  list: true,
  help: "features, such as +wavefrontsize64",
};
export const TRIPLE: Flag = { name: "-mtriple", value: "TRIPLE", help: "the IR's by default, or amdgcn-amd-amdhsa" };

export const OPTIMIZE: Flag = { name: "-O", value: ["0", "1", "2", "3"], help: "how hard to optimize; 2 by default" };
export const FP_CONTRACT: Flag = { name: "-fp-contract", value: ["fast", "on", "off"], help: "when to fuse a*b+c" };
const DENORMAL_MODES = ["ieee", "preserve-sign", "positive-zero", "dynamic"];
export const DENORMALS: Flag = {
  name: "-denormal-fp-math",
  value: DENORMAL_MODES,
  help: "ieee or preserve-sign (flush), unless a function says",
};
export const DENORMALS_32: Flag = {
  name: "-denormal-fp-math-f32",
  value: DENORMAL_MODES,
  help: "the same, for f32 alone",
};
export const CODE_OBJECT_VERSION: Flag = {
  name: "-amdhsa-code-object-version",
  value: ["4", "5", "6"],
  help: "the ABI's version, unless the module names one",
};
export const MAX_VGPRS: Flag = { name: "-max-vgprs", value: "N", help: "spill rather than use more VGPRs" };
export const MAX_SGPRS: Flag = { name: "-max-sgprs", value: "N", help: "spill rather than use more SGPRs" };
export const VERIFY: Flag = { name: "-verify-machineinstrs", help: "check the code between passes" };
export const PRINT_AFTER: Flag = {
  name: "-print-after",
  value: "PASS",
  list: true,
  help: "print the code after a pass",
};
export const PRINT_AFTER_ALL: Flag = { name: "-print-after-all", help: "print the code after every pass" };
export const TIME_PASSES: Flag = { name: "-time-passes", help: "print the time that each pass took" };

export const REMARKS: Flag = {
  name: "-Rpass",
  value: "REGEX",
  isValueOptional: true,
  help: "explain each waterfall, spill and scratch alloca",
};

export const EXPLAIN: Flag = {
  name: "--explain",
  value: "VALUE",
  help: "say why a value, as %name or line:N, is divergent",
};
export const FUNCTION: Flag = { name: "--function", value: "NAME", help: "look for that value only in this function" };
export const PORT: Flag = { name: "--port", value: "N", help: "8464 by default; 0 picks a free one" };

export const COMPILED_TYPE: Flag = {
  name: "-filetype",
  value: ["asm", "obj", "hsaco", "null"],
  help: "assembly, object, code object or nothing; as -o ends, or asm",
};
export const ASSEMBLED_TYPE: Flag = {
  name: "-filetype",
  value: ["obj", "hsaco", "raw"],
  help: "object, code object or bare code bytes; as -o ends, or obj",
};

export const LAUNCH: Flag = { name: "--launch", value: "FILE", help: "a launch file, in place of --grid and --arg" };
export const GRID: Flag = { name: "--grid", value: "X,Y,Z", help: "work-items along one to three axes" };
export const WORKGROUP: Flag = {
  name: "--workgroup",
  value: "X,Y,Z",
  help: "work-items in a group; as the kernel requires, or up to 64",
};
export const KERNEL: Flag = { name: "--kernel", value: "NAME", help: "which kernel, if there are several" };
export const LDS: Flag = { name: "--lds", value: "BYTES", help: "dynamic LDS" };
export const ARGUMENT: Flag = {
  name: "--arg",
  value: "ARG",
  help: "the next argument: i32=7, f32:1024, f32:=1,2,3, in.npy, local:256 or null",
};
export const EXPECT: Flag = { name: "--expect", value: "N=VALUES", help: "what buffer N must hold: 1,2,3 or want.npy" };
export const ULP: Flag = { name: "--ulp", value: "N", help: "units in the last place that --expect allows" };
export const ABS: Flag = { name: "--abs", value: "X", help: "the distance that --expect allows" };
export const SAVE: Flag = { name: "--save", value: "N=FILE", help: "write buffer N as .npy, or mrt0 as .png" };
export const SHOW: Flag = { name: "--show", value: "N", help: "elements to print of each buffer; 16 by default" };
export const AGAINST: Flag = {
  name: "--against",
  value: "FILE",
  help: "other code for the same kernels or shaders, to compare with",
};
export const TRIES: Flag = {
  name: "--tries",
  value: "N",
  help: "the most launches that --against makes up for a kernel",
};
export const SEED: Flag = { name: "--seed", value: "N", help: "decides the order of waves and the noise in registers" };
export const STEP_LIMIT: Flag = {
  name: "--step-limit",
  value: "N",
  help: "instructions after which a launch is a hang",
};
export const STACK_BYTES: Flag = {
  name: "--stack-bytes",
  value: "N",
  help: "stack of each lane, if its size is dynamic",
};
export const TRACE: Flag = { name: "--trace", help: "print what one wave runs and writes, on standard error" };
export const TRACE_WAVE: Flag = { name: "--trace-wave", value: "N", help: "trace this wave rather than 0, or all" };
export const PROFILE: Flag = { name: "--profile", help: "print each instruction's count and active lanes" };
export const ALLOW_RACES: Flag = { name: "--allow-races", help: "let waves race on LDS" };

const TARGET = [CPU, FEATURES];
const COMPILER = [
  ...TARGET,
  TRIPLE,
  OPTIMIZE,
  FP_CONTRACT,
  DENORMALS,
  DENORMALS_32,
  CODE_OBJECT_VERSION,
  MAX_VGPRS,
  MAX_SGPRS,
];
const DEBUGGING = [REMARKS, VERIFY, PRINT_AFTER, PRINT_AFTER_ALL, TIME_PASSES];

export interface Command {
  /** Empty for compiling, which is what wavec does without one. */
  name: string;
  summary: string;
  /** What it takes beside flags, if not one input file. */
  operands?: string;
  example: string;
  flags: readonly Flag[];
  /** Its code is initialised only on demand. `execute` returns whether all checks passed, or a status. */
  load(): Promise<{ execute(line: CommandLine): boolean | Promise<boolean | Status> }>;
}

export const COMMANDS: readonly Command[] = [
  {
    name: "",
    summary: "Compile LLVM IR for an AMD GPU.",
    operands: "FILE...",
    example: "kernel.ll -mcpu=gfx1100 -filetype=hsaco -o kernel.hsaco",
    flags: [
      OUTPUT,
      COMPILED_TYPE,
      THREADS,
      ...COMPILER,
      ...DEBUGGING,
      ...ACCEPTED_FLAGS,
      JSON_REPORT,
      FLAG_FILE,
      PERSISTENT_WORKER,
      VERSION,
      HELP,
    ],
    load: () => import("./commands/compile.ts"),
  },
  {
    name: "run",
    summary: "Run IR, assembly (.s) or a code object in the emulator, and check the results.",
    example: "kernel.ll -mcpu=gfx1100 --grid 1024 --arg f32:1024 --arg in.npy --arg f32=2.5 --save 0=out.npy",
    flags: [
      LAUNCH,
      GRID,
      WORKGROUP,
      KERNEL,
      LDS,
      ARGUMENT,
      EXPECT,
      ULP,
      ABS,
      SAVE,
      SHOW,
      AGAINST,
      TRIES,
      SEED,
      STEP_LIMIT,
      STACK_BYTES,
      ALLOW_RACES,
      TRACE,
      TRACE_WAVE,
      PROFILE,
      ...COMPILER,
      ...DEBUGGING,
      ...ACCEPTED_FLAGS,
      JSON_REPORT,
      HELP,
    ],
    load: () => import("./commands/run.ts"),
  },
  {
    name: "uniformity",
    summary: "List the values and branches of LLVM IR that can differ between lanes.",
    example: "kernel.ll --explain %x",
    flags: [EXPLAIN, FUNCTION, ...TARGET, JSON_REPORT, HELP],
    load: () => import("./commands/uniformity.ts"),
  },
  {
    name: "stats",
    summary: "Report registers, size and occupancy of IR, assembly, objects or a folder; or compare two.",
    operands: "FILE|FOLDER [FILE|FOLDER]",
    example: "llc.o kernel.ll -mcpu=gfx1100",
    flags: [...COMPILER, JSON_REPORT, HELP],
    load: () => import("./commands/stats.ts"),
  },
  {
    name: "playground",
    summary: "Serve a page that compiles, explains and runs IR as you type, to this machine only.",
    operands: "",
    example: "--port 8000",
    flags: [PORT, JSON_REPORT, HELP],
    load: () => import("./commands/playground.ts"),
  },
  {
    name: "asm",
    summary: "Assemble llvm-mc's syntax into an object, a code object or bare code bytes.",
    example: "kernel.s -mcpu=gfx1100 -filetype=hsaco",
    flags: [OUTPUT, ASSEMBLED_TYPE, ...TARGET, HELP],
    load: () => import("./commands/asm.ts"),
  },
  {
    name: "disasm",
    summary: "Disassemble an object, a code object or bare code bytes.",
    example: "kernel.hsaco",
    flags: [OUTPUT, ...TARGET, HELP],
    load: () => import("./commands/disasm.ts"),
  },
  {
    name: "check",
    summary: "Find missing waits and hazards on every path of assembly, an object or a code object.",
    example: "kernel.s -mcpu=gfx1100",
    flags: [...TARGET, JSON_REPORT, HELP],
    load: () => import("./commands/check.ts"),
  },
  {
    name: "intrinsics",
    summary: "List the intrinsics whose name matches a regular expression, with their properties.",
    operands: "[PATTERN]",
    example: "'readlane|ballot'",
    flags: [JSON_REPORT, HELP],
    load: () => import("./commands/intrinsics.ts"),
  },
  {
    name: "worker",
    summary: "Keep a compiler warm, and answer each line of JSON on standard input with one on standard output.",
    operands: "",
    example: `<<< '{"source": "define void @f() { ret void }", "cpu": "gfx1100"}'`,
    flags: [HELP],
    load: () => import("./commands/worker.ts"),
  },
];
