import { parseArgs } from "node:util";
import { BUGS, type Bug } from "./bugs.ts";
import { Copy } from "./copy.ts";

const HELP = `Usage: npm run plant -- [--likely] [NAME]...
Plants each bug of test/planted/bugs.ts, or those named, in a copy of the project, and says which test catches it.
  --likely   try only the tests that the table lists for each bug
`;

const { values: options, positionals: names } = parseArgs({
  options: { likely: { type: "boolean" }, help: { type: "boolean" } },
  allowPositionals: true,
});
const unknown = names.find((name) => !BUGS.some((bug) => bug.name === name));
if (options.help || unknown !== undefined) {
  console.log(options.help ? HELP : `No bug is named ${unknown}.`);
  process.exit(options.help ? 0 : 2);
}

const copy = new Copy();
const cleanFailures = new Map<string, string[]>();

function failuresOf(file: string, needsBuild: boolean): string[] {
  if (needsBuild) copy.build();
  return copy.failuresOf(file);
}

/** A test that fails without the bug too catches nothing. */
function failuresWithout(bug: Bug, file: string, needsBuild: boolean): string[] {
  if (!cleanFailures.has(file)) {
    copy.restore();
    cleanFailures.set(file, failuresOf(file, needsBuild));
    for (const test of cleanFailures.get(file)!) console.log(`fails with no bug: ${file}: ${test}`);
    copy.plant(bug);
  }
  return cleanFailures.get(file)!;
}

/** The first test that the planted bug makes fail. */
function findCatcher(bug: Bug): string | null {
  const likely = bug.likely.flatMap((start) => copy.testFiles.filter((file) => file.startsWith(start)));
  for (const file of new Set(options.likely ? likely : [...likely, ...copy.testFiles])) {
    const needsBuild = !likely.includes(file);
    const test = failuresOf(file, needsBuild).find((name) => !failuresWithout(bug, file, needsBuild).includes(name));
    if (test !== undefined) return `${file}: ${test}`;
  }
  return null;
}

const bugs = BUGS.filter(({ name }) => names.length === 0 || names.includes(name));
let caught = 0;
for (const bug of bugs) {
  const applies = copy.plant(bug);
  const catcher = applies ? findCatcher(bug) : null;
  copy.restore();
  if (catcher !== null) caught++;
  console.log(`${bug.name}: ${catcher ? `caught by ${catcher}` : applies ? "SURVIVED" : "NO LONGER APPLIES"}`);
}
console.log(`${caught} of ${bugs.length} caught`);
process.exitCode = caught === bugs.length ? 0 : 1;
