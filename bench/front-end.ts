// Compiles OpenCL kernels as clang emits them before its optimizer, and compares the instructions that their launches
// execute with those of `opt -O2` followed by llc.
// Usage: node --import tsx bench/front-end.ts --libraries DIR [--cpu gfx900,...] [--only REGEX] [--keep DIR] FOLDER
// FOLDER holds src/NAME.cl and NAME.launch.json, and --libraries the bitcode of ROCm's device libraries.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { type Launch, parseLaunches } from "../src/emulator/launch.ts";
import { compile, run } from "../src/index.ts";
import { resolveTarget } from "../src/isa/target.ts";
import { llvm } from "../test/support/environment.ts";
import { llcCodeObject } from "../test/support/reference.ts";

const {
  values: { libraries, cpu: cpus, only, keep },
  positionals: [folder],
} = parseArgs({
  allowPositionals: true,
  options: {
    libraries: { type: "string" },
    cpu: { type: "string", default: "gfx900,gfx1100" },
    only: { type: "string", default: "" },
    keep: { type: "string" },
  },
});
if (!libraries || !folder) throw new Error("give --libraries DIR and a folder of kernels");

const LIBRARIES = ["opencl", "ocml", "ockl", "oclc_abi_version_600", "oclc_correctly_rounded_sqrt_on"];
const SWITCHED_OFF = ["daz_opt", "unsafe_math", "finite_only"];

function frontEndIr(path: string, cpu: string): string {
  const names = [
    ...LIBRARIES,
    ...SWITCHED_OFF.map((name) => `oclc_${name}_off`),
    `oclc_wavefrontsize64_${resolveTarget(cpu).waveSize === 64 ? "on" : "off"}`,
    `oclc_isa_version_${cpu.replace("gfx", "")}`,
  ];
  const links = names.flatMap((name) => ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", `${libraries}/${name}.bc`]);
  const flags = ["--target=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-nogpulib", "-O2", "-Xclang", "-disable-llvm-passes"];
  // The expected values of the kernels were made with exact division and square roots.
  flags.push("-cl-fp32-correctly-rounded-divide-sqrt");
  return String(llvm("clang", [...flags, ...links, "-S", "-emit-llvm", path, "-o", "-"]));
}

function executed(label: string, codeObject: Uint8Array, launches: Launch[]): number {
  let total = 0;
  for (const launch of launches) {
    const { passed, findings, instructions } = run(codeObject, launch);
    if (!passed || findings.length > 0) throw new Error(`${label}: ${findings[0]?.message ?? "wrong results"}`);
    total += instructions;
  }
  return total;
}

const names = readdirSync(join(folder, "src"))
  .filter((file) => file.endsWith(".cl") && new RegExp(only).test(file))
  .map((file) => basename(file, ".cl"))
  .sort();
if (keep) mkdirSync(keep, { recursive: true });

for (const cpu of cpus.split(",")) {
  const ratios = names.map((name) => {
    const source = frontEndIr(join(folder, "src", `${name}.cl`), cpu);
    const optimized = String(llvm("opt", ["-O2", `-mcpu=${cpu}`, "-S"], source));
    const launches = parseLaunches(readFileSync(join(folder, `${name}.launch.json`), "utf8"));
    const theirCode = llcCodeObject(optimized, ["-O2", `-mcpu=${cpu}`]);
    if (keep) {
      writeFileSync(join(keep, `${name}.${cpu}.ll`), source);
      writeFileSync(join(keep, `${name}.${cpu}.opt.ll`), optimized);
    }
    const ours = executed(`${name} by wavec`, compile(source, { cpu, filetype: "hsaco" }).output, launches);
    const theirs = executed(`${name} by LLVM`, theirCode, launches);
    console.log(`${cpu} ${name}: ${(ours / theirs).toFixed(2)} (wavec ${ours}, LLVM ${theirs})`);
    return ours / theirs;
  });
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  const worst = Math.max(...ratios);
  console.log(`${cpu}: geometric mean ${mean.toFixed(2)}, worst ${worst.toFixed(2)} (${names[ratios.indexOf(worst)]})`);
}
