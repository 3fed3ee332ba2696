// Bundles the library and the command into dist/. `tsc` adds the types.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Script } from "node:vm";
import { build } from "esbuild";

const COMMON = { bundle: true, target: "es2023" };
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

/** A script whose value is a function from `require` to the exports of src/cli/main.ts. */
async function bundleCommand() {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: ["src/cli/main.ts"],
    platform: "node",
    format: "iife",
    globalName: "command",
    banner: { js: '(function (require) { "use strict";' },
    footer: { js: "return command; })" },
    define: { WAVEC_VERSION: JSON.stringify(version) },
    minifyWhitespace: true,
    lineLimit: 500,
    legalComments: "inline",
    write: false,
  });
  return outputFiles[0].text;
}

/** V8 caches the functions that have run, so this compiles the examples first. */
async function makeCodeCache(source) {
  const script = new Script(source);
  const { main } = script.runInThisContext()(createRequire(import.meta.url));
  const folder = mkdtempSync(join(tmpdir(), "wavec-"));
  for (const name of readdirSync("examples").filter((each) => each.endsWith(".ll"))) {
    for (const cpu of ["gfx900", "gfx1100", "gfx1201"]) {
      for (const filetype of ["asm", "obj", "hsaco"]) {
        await main([join("examples", name), `-mcpu=${cpu}`, `-filetype=${filetype}`, "-o", join(folder, "output")]);
      }
    }
  }
  rmSync(folder, { recursive: true });
  return script.createCachedData();
}

await build({ ...COMMON, entryPoints: ["src/index.ts"], outfile: "dist/index.js", format: "esm" });

const source = await bundleCommand();
const stem = `command/${createHash("sha256").update(source).digest("hex").slice(0, 16)}`;
const cache = await makeCodeCache(source);
rmSync("dist/command", { recursive: true, force: true });
mkdirSync("dist/command", { recursive: true });
writeFileSync(`dist/${stem}.js`, source);
writeFileSync(`dist/${stem}.cache`, cache);

await build({
  ...COMMON,
  entryPoints: ["src/cli/launcher.ts"],
  outfile: "dist/wavec.js",
  platform: "node",
  format: "esm",
  banner: { js: "#!/usr/bin/env node" },
  define: { COMMAND_STEM: JSON.stringify(stem) },
});
