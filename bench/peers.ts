// LLVM's tools at the same jobs as wavec's interfaces.
import { writeFileSync } from "node:fs";
import { hasLlvm, llvm, scratchPath } from "../test/support/environment.ts";
import { fastest, type Job, type Settings } from "./support.ts";

export interface Peer {
  name: string;
  /** For its input at `path`, which was made from the job. */
  args(path: string, job: Job): string[];
}

const OUTPUT = ["-o", scratchPath("peer.out")];
const tripleOf = ({ source }: Job): string =>
  /^target triple = "(.*)"/m.exec(String(source))?.[1] ?? "amdgcn-amd-amdhsa";
const irTarget = (job: Job): string[] => [`-mtriple=${tripleOf(job)}`, `-mcpu=${job.cpu}`];

/** Machine code doesn't say its wave size. */
export const featuresOf = ({ source }: Job): string => (source.includes("+wavefrontsize64") ? "+wavefrontsize64" : "");
const codeTarget = (job: Job): string[] => [
  `--triple=${tripleOf(job)}`,
  `--mcpu=${job.cpu}`,
  `--mattr=${featuresOf(job)}`,
];

export const LLC: Peer = {
  name: "llc",
  args: (path, job) => ["-O2", "-filetype=obj", ...irTarget(job), path, ...OUTPUT],
};
export const MC: Peer = {
  name: "llvm-mc",
  args: (path, job) => ["-filetype=obj", ...codeTarget(job), path, ...OUTPUT],
};
export const OBJDUMP: Peer = { name: "llvm-objdump", args: (path, job) => ["-d", ...codeTarget(job), path] };
export const OPT: Peer = {
  name: "opt",
  args: (path, job) => ["-passes=print<uniformity>", "-disable-output", ...irTarget(job), path],
};

/** Once past this, a time is steady enough without a repeat. */
const STEADY_MS = 500;
const known = new Map<string, number>();

/** The time of a whole process. NaN where there is no LLVM, or the tool fails. */
export async function timePeer(peer: Peer, path: string, job: Job, { runs }: Pick<Settings, "runs">): Promise<number> {
  const args = peer.args(path, job);
  const key = [peer.name, ...args].join(" ");
  if (!hasLlvm || known.has(key)) return known.get(key) ?? Number.NaN;
  let ms = Number.NaN;
  try {
    ms = await fastest(1, () => llvm(peer.name, args));
    if (ms < STEADY_MS) ms = Math.min(ms, await fastest(runs - 1, () => llvm(peer.name, args)));
  } catch (error) {
    console.log(`${peer.name} fails on ${job.name}: ${(error as Error).message.split("\n")[0]}`);
  }
  known.set(key, ms);
  return ms;
}

const EMPTY_SOURCE = Buffer.from("define void @f() { ret void }");
export const EMPTY: Job = { name: "empty.ll", path: scratchPath("empty.ll"), source: EMPTY_SOURCE, cpu: "gfx1100" };
writeFileSync(EMPTY.path, EMPTY.source);

/** What is left of a process's time without that of a process with next to nothing to do. */
export const lessStartUp = (ms: number, startUp: number): number => Math.max(ms - startUp, 0.1);
