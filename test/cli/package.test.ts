// The package as a user gets it: packed, and installed in a folder of its own.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { compile } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { PROJECT_ROOT, scratchPath } from "../support/environment.ts";

const MAX_UNPACKED_BYTES = 3_000_000;
const { folder, path } = workspace();
const source = readFileSync(path("collatz.ll"), "utf8");
const assembly = compile(source, { cpu: "gfx1100" }).output;

function execute(program, ...args) {
  const env = { ...process.env, XDG_CACHE_HOME: path("cache"), npm_config_cache: path("npm-cache") };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** Packs a copy without scripts, since `prepare` would rebuild what other tests are running. */
function install() {
  const copy = scratchPath("package");
  for (const name of ["dist", "examples", "README.md", "LICENSE"]) {
    cpSync(join(PROJECT_ROOT, name), join(copy, name), { recursive: true });
  }
  const manifest = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ filename, files }] = JSON.parse(execute("npm", "pack", "--json", copy));
  writeFileSync(path("package.json"), '{ "type": "module" }');
  execute("npm", "install", "--offline", "--no-audit", path(filename));
  return files;
}

const files = install();

test("it is under 3 MB without the playground", () => {
  const counted = files.filter((file) => !file.path.startsWith("dist/playground/"));
  const bytes = counted.reduce((sum, { size }) => sum + size, 0);
  assert.ok(bytes < MAX_UNPACKED_BYTES, `${bytes} bytes`);
});

test("its command and its library work", () => {
  assert.equal(execute(path("node_modules/.bin/wavec"), "collatz.ll", "-mcpu=gfx1100", "-o", "-"), assembly);
  assert.match(execute(process.execPath, "node/jit.mjs"), /0\.5 -0\.5 2\.5 9\.5/);
});

test("its types stand alone, and catch mistakes", () => {
  const program = `import { compile, WavecError } from "wavec";
    export const bytes: Uint8Array = compile("", { filetype: "obj" }).output;
    export const line = (error: WavecError): number | undefined => error.line;
    // @ts-expect-error
    compile("", { filetype: "exe" });`;
  writeFileSync(path("user.ts"), program);
  execute(join(PROJECT_ROOT, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "user.ts");
});

test("its library bundles for a browser, and needs nothing of Node", () => {
  const contents = `import { assemble, compile, WavecError } from "wavec";
    const text = compile(source, { cpu: "gfx1100" }).output;
    report(text, assemble(text, { filetype: "hsaco" }).length, WavecError.name);`;
  const { outputFiles } = buildSync({ stdin: { contents, resolveDir: folder }, bundle: true, write: false });
  const reported = [];
  const report = (...values) => reported.push(...values);
  runInNewContext(outputFiles[0].text, { source, report, TextEncoder, TextDecoder });
  const { length } = compile(source, { cpu: "gfx1100", filetype: "hsaco" }).output;
  assert.deepEqual(reported, [assembly, length, "WavecError"]);
});
