// The JSON Schema of launch files takes what wavec takes, and names the same fields and choices.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ajv } from "ajv";
import { parseLaunches } from "../../src/emulator/index.ts";
import { corpusPath, needsCorpus, PROJECT_ROOT } from "../support/environment.ts";

const read = (...parts) => readFileSync(join(...parts), "utf8");
const schema = JSON.parse(read(PROJECT_ROOT, "schema/launch.schema.json"));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);

function assertValid(text, name) {
  parseLaunches(text, name);
  assert.ok(validate(JSON.parse(text)), `${name}: ${JSON.stringify(validate.errors)}`);
}

function assertFolderValid(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".launch.json"));
  assert.ok(names.length > 0, folder);
  for (const name of names) assertValid(read(folder, name), name);
}

test("the examples' and the manual's launch files are valid", () => {
  assertFolderValid(join(PROJECT_ROOT, "examples"));
  for (const page of ["launch-files.md", "pixel-launches.md"])
    assertValid(/```json\n(\[.*?)```/s.exec(read(PROJECT_ROOT, "docs", page))[1], page);
});

test("the corpus's launch files are valid", needsCorpus, () => {
  for (const folder of ["kernels", "features", "piglit"]) assertFolderValid(corpusPath(folder));
});

const BUFFER = { buffer: "f32", data: [1, "inf"], expect: [null, "-0"] };

/** One of each kind of object. */
const everything = () => [
  { kernel: "k", grid: [1], workgroup: [1], args: [{ ...BUFFER }, { local: 4 }, { value: "i64", data: ["-1"] }] },
  {
    shader: "s",
    args: [
      { system: "primitives" },
      { table: [{ buffer: null }, { ...BUFFER, descriptor: { stride: 4, interleave: 8 } }] },
      { ...BUFFER, image: { format: "32_FLOAT", size: [2], type: "1d" } },
      { sampler: { filter: "linear", mipFilter: "none", border: "black", compare: "<", address: "wrap" } },
    ],
    primitives: [{ attributes: [{ p0: [1] }] }],
    quads: [{ inputs: { face: [0, 0, 0, 0] } }],
    exports: { mrt0: { expect: ["none", null, [1, null]] } },
  },
  { shader: "s", args: [], rectangle: [2, 2] },
  { shader: "s", args: [], grid: [1], workgroup: [1], vgprs: [{ value: "u32", data: [1] }] },
];

function* objectsIn(value) {
  if (typeof value !== "object" || value === null) return;
  if (!Array.isArray(value)) yield value;
  for (const each of Object.values(value)) yield* objectsIn(each);
}

function complaintAbout(launches) {
  try {
    parseLaunches(JSON.stringify(launches));
    return null;
  } catch (error) {
    return error.message;
  }
}

test("both refuse an unknown field anywhere, and the schema has each field that wavec names", () => {
  const launches = everything();
  assertValid(JSON.stringify(launches), "everything");
  const known = [...objectsIn(schema)].filter((each) => each.properties).map((each) => Object.keys(each.properties));
  for (const object of [...objectsIn(launches)]) {
    object.misspelt = {};
    const complaint = complaintAbout(launches);
    assert.deepEqual([complaint !== null, validate(launches)], [true, false], JSON.stringify(object));
    const fields = /its fields are (.*)/.exec(complaint)?.[1].split(", ") ?? [];
    assert.ok(
      known.some((names) => fields.every((field) => names.includes(field))),
      complaint,
    );
    delete object.misspelt;
  }
});

test("both refuse a wrong or missing value, and have the same choices", () => {
  const launches = everything();
  const choices = [...objectsIn(schema)].filter((each) => each.enum).map((each) => each.enum.join(" "));
  let compared = 0;
  for (const object of [...objectsIn(launches)]) {
    for (const [field, value] of Object.entries(object)) {
      for (const wrong of ["wrong", -1, undefined]) {
        object[field] = wrong;
        const complaint = complaintAbout(launches);
        assert.equal(
          validate(JSON.parse(JSON.stringify(launches))),
          complaint === null,
          `${field}: ${wrong}; ${complaint}`,
        );
        const listed = /must be one of (.*), but/.exec(complaint)?.[1];
        if (listed !== undefined) assert.ok(choices.includes(listed) && ++compared, complaint);
      }
      object[field] = value;
    }
  }
  assert.ok(compared > 10);
});
