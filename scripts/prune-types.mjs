// `tsc` declares every source file. The package keeps only those that the library's own types lead to.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = "dist/types";

const needed = new Set([join(ROOT, "index.d.ts"), join(ROOT, "package.json")]);
for (const file of needed) {
  for (const [, stem] of readFileSync(file, "utf8").matchAll(/(?:from |import\(?) ?"(\.[^"]*)\.ts"/g)) {
    needed.add(join(dirname(file), `${stem}.d.ts`));
  }
}
for (const name of readdirSync(ROOT, { recursive: true })) {
  if (/\.d\.c?ts$/.test(name) && !needed.has(join(ROOT, name))) rmSync(join(ROOT, name));
}
