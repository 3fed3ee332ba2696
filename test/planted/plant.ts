import { parseArgs } from "node:util";
import { BUGS, type Bug } from "./bugs.ts";
import { Copy, CRASH } from "./copy.ts";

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
/** Each as "file: test". */
const passWithoutBug = new Set<string>();
const failWithoutBug = new Map(copy.testFiles.map((file): [string, string[]] => [file, []]));

/** The first test of a file that fails with the planted bug, and passes without it. */
async function catcherIn(file: string, bug: Bug, needsBuild: boolean): Promise<string | null> {
  const excused = failWithoutBug.get(file)!;
  for (;;) {
    if (needsBuild) copy.build();
    const test = await copy.firstFailure(file, excused);
    if (test === null) return null;
    const label = `${file}: ${test}`;
    if (passWithoutBug.has(label)) return label;
    copy.restore();
    if (needsBuild) copy.build();
    if ((await copy.firstFailure(file, excused, test === CRASH ? undefined : test)) === null) {
      passWithoutBug.add(label);
      return label;
    }
    console.log(`fails with no bug: ${label}`);
    excused.push(test);
    copy.plant(bug);
  }
}

async function findCatcher(bug: Bug): Promise<string | null> {
  const likely = bug.likely.flatMap((start) => copy.testFiles.filter((file) => file.startsWith(start)));
  for (const file of new Set(options.likely ? likely : [...likely, ...copy.testFiles])) {
    const catcher = await catcherIn(file, bug, !likely.includes(file));
    if (catcher !== null) return catcher;
  }
  return null;
}

const bugs = BUGS.filter(({ name }) => names.length === 0 || names.includes(name));
let caught = 0;
for (const bug of bugs) {
  const applies = copy.plant(bug);
  const catcher = applies ? await findCatcher(bug) : null;
  copy.restore();
  if (catcher !== null) caught++;
  console.log(`${bug.name}: ${catcher ? `caught by ${catcher}` : applies ? "SURVIVED" : "NO LONGER APPLIES"}`);
}
console.log(`${caught} of ${bugs.length} caught`);
process.exitCode = caught === bugs.length ? 0 : 1;
