// Bundles the playground into dist/playground/: a page, a script and a style sheet that need no server.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleKeepingShapes } from "./keep-shapes.mjs";

const COMMON = { bundle: true, format: "iife", target: "es2023", metafile: true };

// A page that is opened as a file can start a worker only from text that it holds.
const worker = await bundleKeepingShapes({ ...COMMON, entryPoints: ["web/worker/main.ts"] }, { minify: true });
const examples = readdirSync("examples", { withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ name }) => [name, readFileSync(`examples/${name}`, "utf8")]);

const page = await build({
  ...COMMON,
  entryPoints: [
    { in: "web/main.ts", out: "playground" },
    { in: "web/styles/index.css", out: "playground" },
  ],
  minify: true,
  outdir: "dist/playground",
  define: {
    WORKER_SOURCE: JSON.stringify(worker.code),
    EXAMPLE_FILES: JSON.stringify(Object.fromEntries(examples)),
  },
});
copyFileSync("web/index.html", "dist/playground/index.html");

// The libraries in the bundle ask that their licences go with it.
const inputs = [worker, page].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const licences = [...libraries].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("dist/playground/licences.txt", licences.join("\n\n"));
