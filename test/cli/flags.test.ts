import assert from "node:assert/strict";
import { test } from "node:test";
import { CommandLine } from "../../src/cli/flags.ts";
import { formatError } from "../../src/cli/messages.ts";
import { COMMANDS, CPU, FEATURES, MAX_VGPRS, OPTIMIZE, OUTPUT, VERIFY } from "../../src/cli/table.ts";

const parse = (text) => new CommandLine(text.split(" "), COMMANDS[0].flags);

test("a flag takes one or two dashes, and = or a space", () => {
  for (const text of ["-mcpu=gfx900", "--mcpu=gfx900", "-mcpu gfx900", "--mcpu gfx900", "-mcpu=tahiti -mcpu=gfx900"]) {
    assert.equal(parse(text).get(CPU), "gfx900");
  }
  for (const text of ["-O0", "-O=0", "-O 0", "--O0"]) assert.equal(parse(text).integer(OPTIMIZE), 0);
  assert.equal(parse("-o=a=b").get(OUTPUT), "a=b");
});

test("a value may start with a dash, and lists add up", () => {
  const line = parse("-mattr -xnack -mattr=+cumode -o - - -- -odd.ll");
  assert.equal(line.get(FEATURES), "-xnack,+cumode");
  assert.equal(line.get(OUTPUT), "-");
  assert.deepEqual(line.inputs, ["-", "-odd.ll"]);
});

test("a switch can be set and cleared as in llc", () => {
  assert.equal(parse("-verify-machineinstrs=1").has(VERIFY), true);
  assert.equal(parse("-verify-machineinstrs -verify-machineinstrs=false").has(VERIFY), false);
});

test("bad flags say what would work", () => {
  assert.throws(() => parse("-mcup=gfx900"), { message: "unknown flag -mcup", hint: "did you mean -mcpu?" });
  assert.throws(() => parse("--file-type=obj"), { hint: "did you mean -filetype?" });
  assert.throws(() => parse("-regalloc"), { hint: "--help lists the flags" });
  assert.throws(() => parse("-S"), { hint: "did you mean -filetype?" });
  assert.throws(() => parse("-q"), { hint: "--help lists the flags" });
  assert.throws(() => parse("-o -filetype=obj"), { message: "-o needs a value" });
  assert.throws(() => parse("-O4"), { message: '-O can\'t be "4"', hint: "it takes 0, 1, 2, 3" });
  assert.throws(() => parse("-mcpu"), { message: "-mcpu needs a value" });
  assert.throws(() => parse("-max-vgprs=1e3").integer(MAX_VGPRS), /whole number/);
});

test("the caret stays under its column past tabs and in long lines", () => {
  const error = { file: "a.ll", line: 4, message: "bad" };
  assert.equal(
    formatError({ ...error, column: 4, excerpt: "\ta ?", hint: "fix it" }),
    "a.ll:4:4: error: bad\n\ta ?\n\t  ^\n  fix it\n",
  );
  const [, excerpt, caret] = formatError({ ...error, column: 5001, excerpt: `${"x".repeat(5000)}?yy` }).split("\n");
  assert.ok(excerpt.length < 200);
  assert.equal(excerpt[caret.indexOf("^")], "?");
});

test("an input's control characters are not passed to the terminal", () => {
  assert.equal(formatError({ message: "no \x1b[2J" }), "wavec: error: no ?[2J\n");
});
