// Bundles the library and the command into dist/. `tsc` adds the types.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { build } from "esbuild";
import { bundleKeepingShapes } from "./keep-shapes.mjs";

const COMMON = { bundle: true, target: "es2023", legalComments: "inline" };
const COMPACT = { minifyWhitespace: true, lineLimit: 500 };
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

const BUNDLED_PACKAGES = ["@msgpack/msgpack", "fast-png", "fflate", "iobuffer", "yaml"];
const noticeOf = (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`;

/** The command learns its code cache from its first runs, so these are made here. */
const TRAINING_RUNS = [
  ["scripts/training/kernels.ll", "-mcpu=gfx900", "-filetype=asm"],
  ["scripts/training/kernels.ll", "-mcpu=gfx942", "-filetype=hsaco"],
  ["scripts/training/kernels.ll", "-mcpu=gfx1100", "-filetype=obj"],
  ["scripts/training/kernels.ll", "-mcpu=gfx1201", "-filetype=obj"],
];

/** Leaves out what the table of commands and main.ts load on demand. */
const WITHOUT_OTHER_COMMANDS = {
  name: "without-other-commands",
  setup(build) {
    build.onResolve({ filter: /^\.\/(commands|worker)\// }, ({ kind }) =>
      kind === "dynamic-import" ? { external: true } : null,
    );
  },
};

/**
 * V8 assumes that any name at the top of a module may change, and so checks it at each use. Inside a function it
 * knows better, and compiles functions, classes and tables in as constants.
 */
async function buildLibrary() {
  const options = { ...COMMON, entryPoints: ["src/index.ts"], outfile: "dist/index.mjs" };
  const { metafile } = await build({ ...options, format: "esm", metafile: true, write: false });
  const { exports } = metafile.outputs[options.outfile];
  const footer = { js: `export const { ${exports.join(", ")} } = library;` };
  // Short names keep the package under 3 MB. The command keeps its own, for stack traces and profiles.
  const minifying = { ...COMPACT, minifyIdentifiers: true };
  const { code } = await bundleKeepingShapes({ ...options, globalName: "library", footer }, minifying);
  writeFileSync(options.outfile, code);
}

/** A script whose value is a function that returns the exports of `entry`. */
function commandOptions(entry, plugins) {
  return {
    ...COMMON,
    entryPoints: [entry],
    plugins,
    platform: "node",
    globalName: "command",
    mainFields: ["module", "main"],
    supported: { "dynamic-import": false },
    banner: { js: '(function (require, __dirname) { "use strict";' },
    footer: { js: "return command; })" },
    define: { WAVEC_VERSION: JSON.stringify(version) },
  };
}

/** The launcher reads a bundle as Latin-1, which is fastest. esbuild leaves other letters in regular expressions. */
function asAscii(code) {
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return code.replace(/[\u0080-\uffff]/g, escaped);
}

async function buildCommand() {
  // A process that only compiles its arguments is never idle, so it needn't keep shapes.
  const brief = commandOptions("src/cli/start/compiler-bundle.ts", [WITHOUT_OTHER_COMMANDS]);
  const compiler = asAscii((await build({ ...brief, ...COMPACT, format: "iife", write: false })).outputFiles[0].text);
  const commands = asAscii((await bundleKeepingShapes(commandOptions("src/cli/main.ts", []), COMPACT)).code);
  // One stream, since the second bundle holds most of the first.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 7, [constants.BROTLI_PARAM_LGWIN]: 23 };
  writeFileSync("dist/bundles.br", brotliCompressSync(compiler + commands, { params }));
  const bundles = {
    "compiler.js": { start: 0, length: compiler.length },
    "commands.js": { start: compiler.length, length: commands.length },
  };
  await build({
    ...COMMON,
    ...COMPACT,
    entryPoints: { wavec: "src/cli/start/launcher.ts", thread: "src/cli/start/thread.ts" },
    outdir: "dist",
    platform: "node",
    format: "cjs",
    banner: { js: "#!/usr/bin/env node" },
    define: {
      BUNDLE_HASH: JSON.stringify(
        createHash("sha256")
          .update(compiler + commands)
          .digest("hex")
          .slice(0, 16),
      ),
      BUNDLES: JSON.stringify(bundles),
      COMMAND_NAMES: JSON.stringify(readdirSync("src/cli/commands").map((file) => basename(file, ".ts"))),
      LEARNING_RUNS: String(TRAINING_RUNS.length),
    },
  });
  chmodSync("dist/wavec.js", 0o755);
}

function trainCodeCache() {
  mkdirSync("dist/cache");
  // A cache of the user's that has done learning must not stand in for this one.
  const env = { ...process.env, XDG_CACHE_HOME: "none" };
  for (const words of TRAINING_RUNS) {
    execFileSync(process.execPath, ["dist/wavec.js", ...words, "-o", "dist/cache/output"], { env });
  }
  rmSync("dist/cache/output");
}

mkdirSync("dist/types", { recursive: true });
for (const name of readdirSync("dist")) if (name !== "types") rmSync(`dist/${name}`, { recursive: true });
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeFileSync("dist/types/package.json", '{ "type": "module" }\n');
writeFileSync("dist/LICENSES.txt", BUNDLED_PACKAGES.map(noticeOf).join("\n"));
await buildLibrary();
await buildCommand();
trainCodeCache();
await import("./build-playground.mjs");
