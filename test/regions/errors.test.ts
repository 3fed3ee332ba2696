import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, uniformity } from "../../src/index.ts";
import { kernel } from "./support.ts";

const OPEN = "%t = call i32 @W.begin(i32 0, i32 %row)";
const READ = "%r = call i32 @W.readfirstlane(i32 %t, i32 %row)";
const END = "%result = call i32 @W.end(i32 %t, i32 %r)";
const ODD = "%odd = trunc i32 %id to i1";

/** The lines of a kernel, with "!" before the one to blame, and the message. */
const MALFORMED = {
  "no closer": [[`!${OPEN}`, READ, "%result = add i32 %r, 1"], /nothing closes .*waterfall\.begin/],
  "a closer in one arm": [
    [
      ODD,
      `!${OPEN}`,
      READ,
      "br i1 %odd, label %a, label %b",
      "a:",
      "call void @W.loop.end(i32 %t)",
      "br label %b",
      "b:",
      "%result = add i32 %r, 1",
    ],
    /no closer ends .*waterfall\.begin on all paths/,
  ],
  "a closer in each arm": [
    [
      ODD,
      `!${OPEN}`,
      "br i1 %odd, label %a, label %b",
      "a:",
      "call void @W.loop.end(i32 %t)",
      "br label %c",
      "b:",
      "call void @W.loop.end(i32 %t)",
      "br label %c",
      "c:",
      "%result = add i32 %id, 1",
    ],
    /on all paths/,
  ],
  "a closer in a loop": [
    [ODD, `!${OPEN}`, READ, "br label %a", "a:", END, "br i1 %odd, label %a, label %b", "b:"],
    /on all paths/,
  ],
  "a closer after the loop": [
    [ODD, "br label %a", "a:", `!${OPEN}`, READ, "br i1 %odd, label %a, label %b", "b:", END],
    /on all paths/,
  ],
  "a way back to the begin": [
    [
      ODD,
      "br label %a",
      "a:",
      `!${OPEN}`,
      READ,
      "br i1 %odd, label %a, label %b",
      "b:",
      END,
      "br i1 %odd, label %a, label %c",
      "c:",
    ],
    /on all paths/,
  ],
  overlap: [
    [OPEN, "!%u = call i32 @W.begin(i32 0, i32 %id)", READ, END, "call void @W.loop.end(i32 %u)"],
    /starts inside another/,
  ],
  "a begin after a closer": [[OPEN, READ, END, "!%u = call i32 @W.begin(i32 %t, i32 %id)"], /before its other markers/],
  "a marker after the region": [
    [OPEN, "call void @W.loop.end(i32 %t)", `!${READ}`, "%result = add i32 %r, 1"],
    /readfirstlane comes after/,
  ],
  "a token in a select": [
    [ODD, OPEN, "!%u = select i1 %odd, i32 %t, i32 0", "%result = call i32 @W.end(i32 %u, i32 %id)"],
    /must go straight/,
  ],
  "a token in a phi": [
    [OPEN, "br label %a", "a:", "!%u = phi i32 [ %t, %entry ]", "%result = call i32 @W.end(i32 %u, i32 %id)"],
    /must go straight/,
  ],
  "a token in memory": [
    ["%slot = alloca i32, addrspace(5)", OPEN, READ, "!store i32 %t, ptr addrspace(5) %slot", END],
    /must go straight/,
  ],
  "a token from memory": [["!%t = load i32, ptr addrspace(4) %table", READ, END], /readfirstlane is given no token/],
  "a float for a token": [["!%result = call i32 @W.end(float 0.0, i32 %id)"], /token or i32/],
  "a barrier": [[OPEN, READ, "!call void @R.s.barrier()", END], /s\.barrier can't be inside/],
};

for (const [name, [lines, message]] of Object.entries(MALFORMED)) {
  test(`a region with ${name} is refused at its line`, () => {
    const marked = kernel(lines.join("\n"));
    const line = marked.split("\n").findIndex((text) => text.startsWith("!")) + 1;
    const source = marked.replace("\n!", "\n");
    const expected = { name: "WavecError", line, message };
    for (const optimize of [0, 2]) assert.throws(() => compile(source, { cpu: "gfx1100", optimize }), expected);
    assert.throws(() => uniformity(source), expected);
  });
}
