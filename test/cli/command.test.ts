import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { test } from "node:test";
import { COMMANDS } from "../../src/cli/table.ts";
import { compile } from "../../src/index.ts";
import { COMMAND, workspace } from "../support/command.ts";

const COMPILE = "collatz.ll -mcpu=gfx1100";
const LAUNCH = "--launch collatz.launch.json";
const BAD_IR = "define amdgpu_kernel void @k() {\n  %x = frobnicate i32 1\n  ret void\n}\n";

test("each file type goes to llc's default name, with the library's bytes", () => {
  const { wavec, path } = workspace();
  for (const [filetype, extension] of Object.entries({ asm: "s", obj: "o", hsaco: "hsaco" })) {
    const { status, stdout, stderr } = wavec(`${COMPILE} -filetype=${filetype}`);
    assert.deepEqual([status, stdout, stderr], [0, "", ""]);
    const { output } = compile(readFileSync(path("collatz.ll")), { cpu: "gfx1100", filetype });
    assert.deepEqual(readFileSync(path(`collatz.${extension}`)), Buffer.from(output));
  }
});

test("without -filetype, the output's name decides it", () => {
  const { wavec, path } = workspace();
  const source = readFileSync(path("collatz.ll"));
  for (const [words, filetype] of [
    ["k.hsaco", "hsaco"],
    ["k.o", "obj"],
    ["k.txt", "asm"],
    ["k.o -filetype=asm", "asm"],
  ]) {
    assert.equal(wavec(`${COMPILE} -o ${words}`).status, 0);
    const { output } = compile(source, { cpu: "gfx1100", filetype });
    assert.deepEqual(readFileSync(path(words.split(" ")[0])), Buffer.from(output), words);
  }
  assert.match(wavec(`run k.hsaco -mcpu=gfx900 ${LAUNCH}`).stderr, /code for gfx1100, not for gfx900/);
});

test("standard input goes to standard output", () => {
  const { wavec, path } = workspace();
  assert.match(wavec("-mcpu=gfx900 -", readFileSync(path("collatz.ll"))).stdout, /amdhsa--gfx900.*s_endpgm/s);
});

test("bad input is located, and leaves the old output as it was", () => {
  const { wavec, path, folder } = workspace();
  writeFileSync(path("bad.ll"), BAD_IR);
  writeFileSync(path("bad.s"), "old");
  const before = readdirSync(folder);
  const { status, stdout, stderr } = wavec("bad.ll -mcpu=gfx900 --json");
  assert.equal(status, 1);
  assert.match(stderr, /^bad\.ll:2:8: error: .*\n {2}%x = frobnicate i32 1\n {7}\^\n/);
  assert.equal(JSON.parse(stdout).error.line, 2);
  assert.equal(readFileSync(path("bad.s"), "utf8"), "old");
  assert.deepEqual(readdirSync(folder), before);
});

test("failures have their status and no stack trace", () => {
  const { wavec } = workspace();
  for (const [words, status, message] of [
    ["", 2, /Usage: wavec/],
    ["collatz.ll -mcpu=gfx9999", 2, /gfx1100/],
    ["collatz.ll", 1, /-mcpu/],
    [`${COMPILE} -print-after=nothing`, 2, /it takes .*select/],
    ["disasm one.o other.o", 2, /more than one input/],
    [`${COMPILE} -o - --json`, 2, /share standard output/],
    [`${COMPILE} -o collatz.ll`, 2, /would replace the input/],
    [`${COMPILE} -o missing/out.s`, 1, /^missing\/out\.s: error: can't write it: no such.*\n.* missing first/],
    ["missing.ll -mcpu=gfx900", 1, /^missing\.ll: error: can't read it: no such file/],
    ["asm /dev/zero", 1, /^\/dev\/zero: error: it is larger than 500 MiB/],
    ["check .", 1, /^\.: error: this is a folder/],
    ["compile collatz.ll", 2, /needs no command/],
    ["disasm collatz.ll -mcpu=gfx900", 1, /this is LLVM IR/],
    [`${COMPILE} -mattr=+wave64`, 2, /did you mean \+wavefrontsize64/],
    [
      `run ${COMPILE} --grid 8`,
      1,
      /takes 2 arguments, but gets 0\n {2}args\[0\] \(steps\): a buffer\n.* a value of 4 bytes/,
    ],
    [`run ${COMPILE} ${LAUNCH} --tries 4`, 2, /goes with --against/],
    ["disam collatz.o", 2, /did you mean disasm/],
    [`run ${COMPILE}`, 2, /--launch/],
    [`run ${COMPILE} --launch collatz.ll`, 1, /^collatz\.ll: error: this is LLVM IR, where a launch file/],
  ]) {
    const result = wavec(words);
    assert.equal(result.status, status, words);
    assert.match(result.stderr, message);
    assert.doesNotMatch(result.stderr, /\n +at /);
  }
});

test("an output keeps its link and its mode", () => {
  const { wavec, path } = workspace();
  writeFileSync(path("real.s"), "old");
  chmodSync(path("real.s"), 0o640);
  symlinkSync("real.s", path("link.s"));
  assert.equal(wavec(`${COMPILE} -o link.s`).status, 0);
  assert.ok(lstatSync(path("link.s")).isSymbolicLink());
  assert.equal(statSync(path("real.s")).mode & 0o777, 0o640);
  assert.match(readFileSync(path("real.s"), "utf8"), /s_endpgm/);
});

test("a closed pipe ends it quietly", async () => {
  const child = spawn(process.execPath, [COMMAND, ...COMPILE.split(" "), "-o", "-"], { cwd: workspace().folder });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  assert.deepEqual([status, stderr], [0, []]);
});

test("passes can be printed and timed, and resources reported", () => {
  const { wavec, path } = workspace();
  const { stdout, stderr } = wavec(`${COMPILE} -filetype=null --json -print-after=select -time-passes`);
  assert.equal(JSON.parse(stdout).functions[0].name, "collatz");
  assert.match(stderr, /global_store.* ms .*% {2}select\n.*100\.0% {2}total\n$/s);
  assert.ok(wavec(`${COMPILE} -o - -print-after-all -verify-machineinstrs`).stderr.length > 2 * stderr.length);
  assert.ok(!existsSync(path("collatz.s")));
});

test("IR, assembly and a disassembled code object all run", () => {
  const { wavec } = workspace();
  wavec(COMPILE);
  wavec("asm collatz.s -filetype=hsaco");
  wavec("disasm collatz.hsaco -o again.s");
  for (const input of [COMPILE, "collatz.s", "collatz.hsaco", "again.s"]) {
    const { status, stdout, stderr } = wavec(`run ${input} ${LAUNCH}`);
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^ok {2}steps of 1 to 128: \d+ instructions.*\n {2}args\[0\] = 0 1 7 2 5 8 16 3 19 /);
  }
});

test("a wrong result fails the run", () => {
  const { wavec, path } = workspace();
  const launches = JSON.parse(readFileSync(path("collatz.launch.json"), "utf8"));
  launches[0].args[0].expect[26] = 5;
  const { status, stdout } = wavec(`run ${COMPILE} --launch - --json`, JSON.stringify(launches));
  const [{ mismatches, buffers }] = JSON.parse(stdout).launches;
  assert.deepEqual([status, mismatches.length, mismatches[0].index, buffers[0][26]], [1, 1, 26, 111]);
});

test("uniformity needs no chip", () => {
  const { stdout } = workspace().wavec("uniformity collatz.ll");
  assert.match(stdout, /DIVERGENT: +%item = /);
  assert.doesNotMatch(stdout, /DIVERGENT: +%group = /);
});

test("intrinsics are listed by a pattern", () => {
  const { wavec } = workspace();
  assert.match(wavec("intrinsics amdgcn.kill$").stdout, /^llvm\.amdgcn\.kill: <- i1; .*may-not-return.*\n$/);
  const [ballot] = JSON.parse(wavec("intrinsics amdgcn.ballot --json").stdout).intrinsics;
  assert.deepEqual([ballot.convergent, ballot.uniformity, ballot.writes], [true, "uniform", []]);
  assert.deepEqual([wavec("intrinsics frobnicate").status, wavec("intrinsics (").status], [1, 2]);
});

test("bare code assembles and disassembles through pipes", () => {
  const { wavec } = workspace();
  const { bytes } = wavec("asm -mcpu=gfx900 -filetype=raw", "s_endpgm\n");
  assert.equal(bytes.toString("hex"), "000081bf");
  assert.equal(wavec("disasm -mcpu=gfx900", bytes).stdout, "s_endpgm\n");
});

test("check names the line that lacks a wait", () => {
  const { wavec } = workspace();
  const code = (wait) => `s_load_dword s0, s[4:5], 0\n${wait}\nv_mov_b32 v0, s0\ns_endpgm\n`;
  assert.equal(wavec("check -mcpu=gfx900", code("s_waitcnt lgkmcnt(0)")).status, 0);
  const { status, stdout } = wavec("check -mcpu=gfx900", code(""));
  assert.equal(status, 1);
  assert.match(stdout, /^<stdin>:3: .*lgkmcnt\(0\)/s);
});

test("each command's help has an example, and the manual has its flags", () => {
  const manual = ["command", "running"]
    .map((page) => readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8"))
    .join("");
  const mainHelp = workspace().wavec("help").stdout;
  for (const { name, flags } of COMMANDS) {
    const { status, stdout } = workspace().wavec(`${name} --help`);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`Example:\n  wavec ${name}`));
    // Flags without effect are listed by the help alone.
    for (const flag of flags)
      assert.ok(flag.help === "" ? mainHelp.includes(` ${flag.name}`) : manual.includes(`\`${flag.name}`), flag.name);
  }
});

test("a full disk leaves the old output as it was", () => {
  const { path, folder } = workspace();
  writeFileSync(path("collatz.s"), "old");
  const before = readdirSync(folder);
  // A limit on the size of files fails a write halfway, as a full disk does.
  const args = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, COMMAND, ...COMPILE.split(" ")];
  const { status, stderr } = spawnSync("sh", args, { cwd: folder, encoding: "utf8" });
  assert.deepEqual([status, stderr], [1, "collatz.s: error: can't write it: file too large\n"]);
  assert.deepEqual([readFileSync(path("collatz.s"), "utf8"), readdirSync(folder)], ["old", before]);
});

test("Ctrl-C in the middle of a write leaves no temporary file", () => {
  const { path, folder } = workspace();
  const interrupt = `const fs = require("node:fs"), { renameSync } = fs;
    fs.renameSync = (...paths) => { process.kill(process.pid, "SIGINT"); renameSync(...paths); };`;
  writeFileSync(path("interrupt.cjs"), interrupt);
  const expected = [...readdirSync(folder), "collatz.s"].sort();
  const args = ["--require", "./interrupt.cjs", COMMAND, ...COMPILE.split(" ")];
  assert.equal(spawnSync(process.execPath, args, { cwd: folder }).signal, "SIGINT");
  assert.deepEqual(readdirSync(folder).sort(), expected);
});
