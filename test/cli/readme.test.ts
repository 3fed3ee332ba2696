// Runs the README's commands and its library example as they stand there, and follows the manual's links.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { compile } from "../../src/index.ts";
import { COMMAND, workspace } from "../support/command.ts";
import { PROJECT_ROOT } from "../support/environment.ts";

const read = (page) => readFileSync(join(PROJECT_ROOT, page), "utf8");
const readme = read("README.md");
const { folder, path } = workspace();
mkdirSync(path("node_modules/.bin"), { recursive: true });
symlinkSync(PROJECT_ROOT, path("node_modules/wavec"));
symlinkSync(COMMAND, path("node_modules/.bin/wavec"));
symlinkSync(".", path("examples"));

function shell(script) {
  const env = { ...process.env, PATH: `${path("node_modules/.bin")}:${process.env.PATH}` };
  const { status, stdout, stderr } = spawnSync("sh", ["-ec", script], { cwd: folder, env, encoding: "utf8" });
  assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
  return stdout + stderr;
}

test("the README's commands work", () => {
  // Any compiler's object will do, so this needs no llc.
  writeFileSync(path("llc.o"), compile(read("examples/collatz.ll"), { cpu: "gfx1100", filetype: "obj" }).output);
  const found = [...readme.matchAll(/^(wavec (?!is ).*)|\| `(.*\bwavec .*)` \|$/gm)].map(
    ([, line, cell]) => line ?? cell,
  );
  // The playground doesn't end, and has tests of its own.
  const commands = found.filter((command) => !command.startsWith("wavec playground"));
  const printed = shell(commands.join("\n").replaceAll("\\|", "|"));
  for (const expected of [
    /^ok {2}steps of 1 to 128/m,
    /divergent in @collatz: %total/,
    /remark: .* waterfall loop/,
    /occupancy {2}\d+ of 16/,
    /^ok {2}collatz.*\n.* = 0 1 7 2 5 8 16 3$/m,
    /^same {2}collatz/m,
    /"assembly":/,
  ]) {
    assert.match(printed, expected);
  }
  for (const name of ["set.png", "steps.npy", "out/barrier.o"]) assert.ok(existsSync(path(name)), name);
});

test("the README's library example prints what it says", () => {
  const [, program] = /```js\n(.*?)```/s.exec(readme);
  writeFileSync(path("example.mjs"), program);
  const [, promised] = /\/\/ (.*)\n$/.exec(program);
  assert.equal(shell("node example.mjs").trim(), promised);
});

test("every link of the manual leads somewhere, and the README links every page", () => {
  const pages = readdirSync(join(PROJECT_ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  for (const page of ["README.md", "CHANGELOG.md", ...pages]) {
    for (const [, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^#)]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(PROJECT_ROOT, target)), `${page} links to ${target}`);
      if (anchor)
        assert.ok(
          read(target)
            .match(/^#+ .*/gm)
            .map(anchorOf)
            .includes(anchor),
          `${page}: ${file}#${anchor}`,
        );
    }
  }
  for (const page of pages) assert.ok(readme.includes(`(${page})`), page);
});
