// The modules of a folder, each with its chip.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Job {
  path: string;
  cpu: string;
  features?: string;
}

/** A module's chip is in its name or in the folder's `index.tsv`; one with neither suits any. */
export function jobsIn(folder: string, options: { cpu: string; only: string; every: string }): Job[] {
  const index = join(folder, "index.tsv");
  const [header = "", ...rows] = existsSync(index) ? readFileSync(index, "utf8").split("\n") : [];
  const targets = header.startsWith("file\ttriple\tcpu\tmattr") ? rows.map((row) => row.split("\t")) : [];
  const listed = new Map(targets.map((row) => [row[0], row.slice(2)]));
  return readdirSync(folder)
    .filter((name) => name.endsWith(".ll") && new RegExp(options.only).test(name))
    .sort()
    .filter((_, at) => at % Number(options.every) === 0)
    .flatMap((name) => {
      const [cpus = /\.(gfx\w+)\.ll$/.exec(name)?.[1] ?? options.cpu, mattr = "-"] = listed.get(name) ?? [];
      const features = mattr === "-" ? undefined : mattr;
      return cpus.split(",").map((cpu) => ({ path: join(folder, name), cpu, features }));
    });
}
