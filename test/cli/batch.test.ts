import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { COMMAND, workspace } from "../support/command.ts";
import { needsProgram } from "../support/environment.ts";

/** A folder with `count` different kernels. */
function batch(count) {
  const space = workspace();
  const source = readFileSync(space.path("collatz.ll"), "utf8");
  const names = Array.from({ length: count }, (_, index) => `k${index}`);
  for (const name of names) writeFileSync(space.path(`${name}.ll`), source.replace("@collatz", `@${name}`));
  const codeOf = (name) => compile(readFileSync(space.path(`${name}.ll`)), { cpu: "gfx1100", filetype: "obj" }).output;
  return { ...space, names, codeOf, words: `${names.join(".ll ")}.ll -mcpu=gfx1100 -filetype=obj` };
}

test("any number of threads gives the library's bytes and the same messages", () => {
  const { wavec, path, names, codeOf, words } = batch(150);
  const [one, three] = ["-j 1 -o one/", "-j3 -o three/"].map((flags) => wavec(`${words} ${flags} -print-after=emit`));
  assert.deepEqual([one.status, three.status], [0, 0]);
  assert.match(one.stderr, /k0.*k149/s);
  assert.equal(three.stderr, one.stderr);
  for (const name of names) {
    const code = Buffer.from(codeOf(name));
    for (const folder of ["one", "three"]) assert.deepEqual(readFileSync(path(`${folder}/${name}.o`)), code);
  }
});

test("a bad input fails the batch, but not the other inputs", () => {
  const { wavec, path, words } = batch(3);
  writeFileSync(path("k1.ll"), "nonsense");
  writeFileSync(path("k1.o"), "old");
  const { status, stdout, stderr } = wavec(`${words} missing.ll -j 2 --json`);
  assert.equal(status, 1);
  assert.match(stderr, /^k1\.ll:1:1: error: .*\nmissing\.ll: error: can't read/s);
  assert.deepEqual(
    JSON.parse(stdout).files.map(({ output, error }) => output ?? error.file),
    ["k0.o", "k1.ll", "k2.o", "missing.ll"],
  );
  assert.deepEqual([readFileSync(path("k1.o"), "utf8"), existsSync(path("k2.o"))], ["old", true]);
});

test("a batch that would lose a file is refused before it starts", () => {
  const { wavec, path, words } = batch(2);
  mkdirSync(path("more"));
  symlinkSync(".", path("here"));
  for (const [more, message] of [
    ["k0.bc", /k0\.o, the output of k0\.bc, would replace that of k0\.ll/],
    ["here/k0.bc", /would replace that of k0\.ll/],
    ["more/k1.ll -o more", /would replace that of k1\.ll/],
    ["k1.o", /would replace the input k1\.o/],
    ["-o all.o", /name a folder/],
    ["-", /standard input/],
    ["-j 0", /-j takes 1 to/],
  ]) {
    const { status, stderr } = wavec(`${words} ${more}`);
    assert.equal(status, 2, more);
    assert.match(stderr, message);
  }
  assert.ok(!existsSync(path("k0.o")));
});

test("Ctrl-C leaves only whole files", async () => {
  const { path, folder, codeOf, words } = batch(100);
  // No one writes to the last input, so the batch can't end by itself.
  execFileSync("mkfifo", [path("endless.ll")]);
  const args = [COMMAND, ...`${words} endless.ll -o out/ -time-passes`.split(" ")];
  const child = spawn(process.execPath, args, { cwd: folder });
  await once(child.stderr, "data");
  const pressing = setInterval(() => child.kill("SIGINT"), 20);
  assert.deepEqual(await once(child, "close").finally(() => clearInterval(pressing)), [null, "SIGINT"]);
  const written = readdirSync(path("out"));
  assert.ok(written.length > 0);
  for (const file of written) {
    assert.deepEqual(readFileSync(path(`out/${file}`)), Buffer.from(codeOf(file.replace(".o", ""))));
  }
});

test("a terminal gets a progress line, and colour unless NO_COLOR is set", needsProgram("script"), () => {
  const { inTerminal, wavec, words } = batch(2);
  const shown = inTerminal(`${words} missing.ll`);
  assert.ok(shown.includes("\r\x1b[K[2/3] k1.ll\r\x1b[K"));
  assert.ok(shown.includes("\x1b[1;31merror:\x1b[0m"));
  assert.match(inTerminal("missing.ll", { NO_COLOR: "1" }), /^missing\.ll: error: can't read/);
  assert.match(wavec(`${words} missing.ll`).stderr, /^missing\.ll: error: can't read/);
});
