import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { compile } from "../../src/index.ts";
import { COMMAND, workspace } from "../support/command.ts";

/** The command as the package has it, without the build's cache. */
function install() {
  const { path } = workspace();
  for (const name of ["wavec.js", "bundles.br", "package.json"]) {
    cpSync(join(dirname(COMMAND), name), path(`dist/${name}`));
  }
  const expected = compile(readFileSync(path("collatz.ll")), { cpu: "gfx1100" }).output;
  return {
    path,
    async compiles(nodeFlags = []) {
      const args = [...nodeFlags, path("dist/wavec.js"), path("collatz.ll"), "-mcpu=gfx1100", "-o", "-"];
      const env = { ...process.env, XDG_CACHE_HOME: path("cache") };
      assert.deepEqual(await promisify(execFile)(process.execPath, args, { env }), { stdout: expected, stderr: "" });
    },
    files() {
      const folder = path(`cache/wavec/${readdirSync(path("cache/wavec"))[0]}`);
      return readdirSync(folder).map((name) => join(folder, name));
    },
  };
}

test("parallel first runs fill the user's cache, which then stays as it is", async () => {
  const { compiles, files, path } = install();
  mkdirSync(path("cache/wavec/0123456789abcdef"), { recursive: true });
  utimesSync(path("cache/wavec/0123456789abcdef"), 0, 0);
  await Promise.all([compiles(), compiles(), compiles()]);
  for (let run = 0; run < 3; run++) await compiles();
  const inodes = () => files().map((file) => statSync(file).ino);
  const before = inodes();
  await compiles();
  assert.deepEqual([inodes(), before.length], [before, 2]);
  assert.ok(!existsSync(path("dist/cache")) && !existsSync(path("cache/wavec/0123456789abcdef")));
});

test("a damaged cache is made again, and other engine flags get their own", async () => {
  const { compiles, files } = install();
  await compiles();
  for (const file of files()) writeFileSync(file, readFileSync(file).subarray(0, 5000));
  await compiles();
  await compiles(["--no-sparkplug"]);
  assert.deepEqual(
    files().map((file) => statSync(file).size > 5000),
    [true, true, true],
  );
});

test("it runs where no cache can be written", async () => {
  const { compiles, path } = install();
  writeFileSync(path("cache"), "not a folder");
  await compiles();
});
