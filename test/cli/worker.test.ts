import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { COMMAND, workspace } from "../support/command.ts";
import { needsProgram } from "../support/environment.ts";

const { wavec, path, folder } = workspace();
const source = readFileSync(path("collatz.ll"), "utf8");
const cpu = "gfx1100";
const base64Of = (bytes) => Buffer.from(bytes).toString("base64");
const codeObject = compile(source, { cpu, filetype: "hsaco" });
const assembly = compile(source, { cpu }).output;

function ask(requests, command = "worker") {
  const lines = requests.map((request) => (typeof request === "string" ? request : JSON.stringify(request)));
  const { status, stdout, stderr } = wavec(command, lines.join("\n"));
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout.trimEnd().split("\n").map(JSON.parse);
}

test("one request gives the code object and the assembly of two compiles", () => {
  const [answer] = ask([{ id: "a", source, cpu, filetype: "hsaco", assembly: true, features: null }]);
  assert.deepEqual(answer, { id: "a", functions: codeObject.functions, assembly, base64: base64Of(codeObject.output) });
});

test("it takes bytes, and assembles and disassembles", () => {
  const answers = ask([
    { base64: base64Of(source), cpu },
    { command: "assemble", source: "s_endpgm", cpu: "gfx900", filetype: "raw" },
    { command: "disassemble", base64: "AACBvw==", cpu: "gfx900" },
  ]);
  assert.equal(answers[0].assembly, assembly);
  assert.deepEqual(answers.slice(1), [{ base64: "AACBvw==" }, { assembly: "s_endpgm\n" }]);
});

test("a request may span many reads, and have a BOM, CRLF and any letters", () => {
  const long = { source: `; ${"é\u2028".repeat(500_000)}\n${source}`, cpu };
  const answers = ask([`\ufeff${JSON.stringify({ source, cpu })}\r`, "\r", long]);
  assert.deepEqual(
    answers.map((answer) => answer.assembly),
    [assembly, assembly],
  );
});

test("a failed request gets its reason, and changes no later answer", () => {
  const failures = [
    ["{", /not one line of JSON/],
    ["[1]", /not a JSON object/],
    [{ cpu }, /either "source" or "base64"/],
    [{ base64: "?", cpu }, /not base64/],
    [{ source, cpu: 1100 }, /cpu must be a string/],
    [{ source, cpu, fileType: "obj" }, /unknown option "fileType".*did you mean filetype/s],
    [{ source, command: "constructor" }, /unknown command/],
    [{ source, cpu, filetype: "exe" }, /one of asm, obj, hsaco/],
    [{ id: 7, source: "\n  frobnicate", cpu, file: "a.ll" }, /^a\.ll:2:3: error: /],
  ];
  const answers = ask([...failures.map(([request]) => request), { source, cpu }]);
  assert.equal(answers.pop().assembly, assembly);
  for (const [index, [, pattern]] of failures.entries()) assert.match(answers[index].error.text, pattern);
  assert.deepEqual([answers.at(-1).id, answers.at(-1).error.line], [7, 2]);
});

test("it ends quietly when no one reads its answers", async () => {
  const child = spawn(process.execPath, [COMMAND, "worker"]);
  child.stdout.destroy();
  child.stdin.write("{}\n");
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  assert.deepEqual([status, stderr], [0, []]);
});

test("Bazel's requests are command lines, whose messages go in the answers", () => {
  const answers = ask(
    [
      { arguments: ["missing.ll"], requestId: 3 },
      { arguments: ["-"] },
      { arguments: ["collatz.ll", "-o", "-"] },
      { arguments: ["collatz.ll", "-filetype=hsaco", "-o", "a b.hsaco"], inputs: [{ path: "collatz.ll" }] },
    ],
    `-mcpu=${cpu} --persistent_worker`,
  );
  assert.deepEqual(
    answers.map(({ exitCode, requestId }) => `${requestId}: ${exitCode}`),
    ["3: 1", "0: 2", "0: 0", "0: 0"],
  );
  assert.match(answers[0].output, /^missing\.ll: error: can't read/);
  assert.equal(answers[2].output, assembly);
  assert.deepEqual(readFileSync(path("a b.hsaco")), Buffer.from(codeObject.output));
});

test("a flag file has one word a line", () => {
  writeFileSync(path("flags"), `\ufeffcollatz.ll\r\n-mcpu=${cpu}\r\n-o\r\nc d.s\r\n`);
  assert.equal(wavec("--flagfile=flags").status, 0);
  assert.equal(readFileSync(path("c d.s"), "utf8"), assembly);
  assert.equal(wavec("-flagfile flags -o -").stdout, assembly);
  writeFileSync(path("nested"), "--flagfile=flags");
  assert.match(wavec("--flagfile=nested").stderr, /must be a word of the command line itself/);
});

test("the Python client compiles, raises, and goes on", needsProgram("python3"), () => {
  const script = `
import sys
from wavec import WavecError, Worker
with Worker(sys.argv[1:]) as worker:
    try:
        worker.compile("\\nnonsense", cpu="${cpu}")
    except WavecError as error:
        print(error.details["line"])
    result = worker.compile(open("../collatz.ll", "rb").read(), cpu="${cpu}", filetype="hsaco", assembly=True)
    print(result["binary"].hex(), result["assembly"], sep="\\n", end="")`;
  const args = ["-c", script, process.execPath, COMMAND];
  const { stdout, stderr } = spawnSync("python3", args, { cwd: `${folder}/python`, encoding: "utf8" });
  assert.deepEqual([stderr, stdout], ["", `2\n${Buffer.from(codeObject.output).toString("hex")}\n${assembly}`]);
});
