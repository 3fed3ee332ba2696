// Runs fuzz.ts as one bundle, which is much faster than its modules are under tsx.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const bundle = new URL("../../.cache/fuzz/main.mjs", import.meta.url);
await build({
  entryPoints: [fileURLToPath(new URL("fuzz.ts", import.meta.url))],
  outfile: fileURLToPath(bundle),
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
await import(bundle);
