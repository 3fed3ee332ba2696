// Times the emulator on llc's code: first in a fresh process, and then once Node has compiled it.
// Usage: node --import tsx bench/emulator.ts [--cpu gfx900,...] FOLDER
// FOLDER holds NAME.ll and NAME.launch.json.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { llcCodeObject } from "../test/support/reference.ts";
import { sum, wavec } from "./support.ts";

const PASSES = 4;

const {
  values: { cpu: cpus },
  positionals: [folder],
} = parseArgs({
  allowPositionals: true,
  options: { cpu: { type: "string", default: "gfx900,gfx942,gfx1030,gfx1100,gfx1201" } },
});
if (!folder) throw new Error("give a folder of kernels and their launch files");

const launchFiles = readdirSync(folder).filter((name) => name.endsWith(".launch.json"));
const jobs = launchFiles.flatMap((name) => {
  const launches = wavec.parseLaunches(readFileSync(join(folder, name)));
  const source = readFileSync(join(folder, name.replace(".launch.json", ".ll")), "utf8");
  return cpus.split(",").flatMap((cpu) => {
    const code = llcCodeObject(source, ["-O2", `-mcpu=${cpu}`]);
    return launches.map((launch) => ({ code, launch }));
  });
});

for (let pass = 1; pass <= PASSES; pass++) {
  const start = performance.now();
  const millions = sum(jobs.map(({ code, launch }) => wavec.run(code, launch).instructions)) / 1e6;
  const seconds = (performance.now() - start) / 1000;
  console.log(`pass ${pass}: ${millions.toFixed(1)} M instructions, ${(millions / seconds).toFixed(1)} M a second`);
}
