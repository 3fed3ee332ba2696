// Runs fuzz.ts as one bundle, which is much faster than its modules are under tsx.
import { renameSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const bundle = new URL("../../.cache/fuzz/main.mjs", import.meta.url);
// Another run may be reading the bundle.
const draft = `${fileURLToPath(bundle)}.${process.pid}`;
await build({
  entryPoints: [fileURLToPath(new URL("fuzz.ts", import.meta.url))],
  outfile: draft,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
renameSync(draft, bundle);
await import(bundle);
