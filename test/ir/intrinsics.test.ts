import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { allIntrinsics, Effect, findIntrinsic, MAX_INTRINSICS, Uniformity } from "../../src/ir/intrinsics.ts";
import { readModule } from "../../src/ir/read.ts";
import { optListing } from "../analysis/opt.ts";
import { llvm, llvmPath, needsLlvm } from "../support/environment.ts";
import { SAMPLE_TYPES, spellSignature } from "./signatures.ts";

const isWaterfall = (row) => row.name.includes("waterfall");
const ROWS = allIntrinsics().filter((row) => row.name.startsWith("amdgcn.") && !isWaterfall(row));

const SPECIAL_TYPES = [
  [/reduce\.f/, { any: "float" }],
  [/make\.buffer\.rsrc/, { ptr: "ptr addrspace(8)" }],
  [/image\.atomic\.pk\.add/, { fp: "<2 x half>" }],
];

/** A function that calls the intrinsic twice: with uniform operands, and with divergent ones. */
function sample({ name, signature }) {
  const { result, params } = spellSignature(
    signature,
    (word) => SPECIAL_TYPES.find(([pattern]) => pattern.test(name))?.[1][word] ?? SAMPLE_TYPES[word],
  );
  const list = [...params.map(({ type }) => type), ...(signature.endsWith("...") ? ["..."] : [])];
  const operand = ({ type, isFree }, free) =>
    `${type} ${isFree ? free : type === "metadata" ? "!{}" : "zeroinitializer"}`;
  const call = (free) => `call ${result} (${list}) @llvm.${name}(${params.map((param, i) => operand(param, free(i)))})`;
  const declared = params.flatMap(({ type, isFree }, i) => (isFree ? `${type} %a${i}` : []));
  const text = `define void @${name}(${declared}) {\n${call(() => "poison")}\n${call((i) => `%a${i}`)}\nret void\n}\n`;
  return { text: `${text}declare ${result} @llvm.${name}(${list})\n`, params, hasOperands: declared.length > 0 };
}

const ALL_SAMPLES = ROWS.map((row) => sample(row).text).join("");

test("a function's name finds its row, whatever its type suffixes", () => {
  const nameOf = (symbol) => findIntrinsic(symbol)?.name;
  assert.equal(nameOf("llvm.amdgcn.rcp.f32"), "amdgcn.rcp");
  assert.equal(nameOf("llvm.amdgcn.interp.p1.f16"), "amdgcn.interp.p1.f16");
  assert.equal(nameOf("llvm.amdgcn.image.load.2d.sl_v4f32i32s.i32.v8i32"), "amdgcn.image.load.2d");
  assert.equal(nameOf("llvm.memcpy.inline.p0.p1.i64"), "memcpy.inline");
  assert.equal(nameOf("llvm.memcpy.element.unordered.atomic.p0.p0.i32"), undefined);
  assert.ok(allIntrinsics().length < MAX_INTRINSICS - 1000);
});

test("a call that follows a row's signature is read", () => {
  const module = readModule(ALL_SAMPLES);
  const bodies = module.globals.filter((symbol) => symbol.isDefinition).map((symbol) => module.readBody(symbol));
  assert.deepEqual(
    bodies.map((body) => body.blocks[0].values[1].data.name),
    ROWS.map((row) => row.name),
  );
});

const HEADER = llvmPath("../include/llvm/IR/IntrinsicsAMDGPU.h");

test("the table has all of LLVM's amdgcn intrinsics", {
  skip: !existsSync(HEADER) && "LLVM's headers are not installed",
}, () => {
  const names = [...readFileSync(HEADER, "utf8").matchAll(/\/\/ llvm\.(amdgcn\.\S+)/g)].map((match) => match[1]);
  assert.deepEqual(
    ROWS.map((row) => row.name),
    names.sort(),
  );
});

function effectsOf(attributes) {
  const PLACES = { argmem: Effect.ReadsArguments, inaccessiblemem: Effect.ReadsHidden, "": Effect.Reads };
  const list = /memory\((.*?)\)/.exec(attributes)?.[1] ?? "readwrite";
  let effects = Effect.None;
  for (const [, place, access] of list.matchAll(/(?:(\w+): )?(\w+)/g)) {
    if (access.includes("read")) effects |= PLACES[place ?? ""];
    if (access.includes("write")) effects |= PLACES[place ?? ""] << 1;
  }
  return effects;
}

/** Where the table differs from LLVM on purpose. */
const DIFFERENCES = [
  // LLVM leaves the attribute out of these, though nothing in them can end a lane.
  [/^amdgcn\.(cooperative\.atomic|cluster\.workgroup\.(max\.)?flat\.id)/, { willReturn: true }],
  // Each lane gets the old value of its own update.
  [/barrier\.arrive\.rtn|atomic\.sub\.clamp|ds\.bvh\.stack|gs\.reg\.rtn/, { uniformity: Uniformity.AlwaysDivergent }],
  // Lanes that are inactive, or that no lane writes to, get another value.
  [/^amdgcn\.(set\.inactive|ds\.permute)/, { uniformity: Uniformity.AlwaysDivergent }],
  // All lanes get the one result.
  [/^amdgcn\.wave\.reduce/, { uniformity: Uniformity.AlwaysUniform }],
];

test("properties, constant operands and divergence are LLVM's, but for the listed differences", needsLlvm, () => {
  const printed = String(llvm("opt", ["-disable-verify", "-S"], ALL_SAMPLES));
  const groups = new Map([...printed.matchAll(/^attributes #(\d+) = \{(.*)\}/gm)].map((match) => [match[1], match[2]]));
  const declarations = new Map(
    [...printed.matchAll(/^declare .*?@(llvm\.[\w.]+)\((.*)\) #(\d+)/gm)].map((match) => [
      findIntrinsic(match[1]),
      match,
    ]),
  );
  const listings = optListing("uniformity", ALL_SAMPLES, ["-disable-verify"])
    .split("UniformityInfo for function")
    .slice(1);
  for (const [i, row] of ROWS.entries()) {
    const { params, hasOperands } = sample(row);
    const [, , declared, group] = declarations.get(row);
    const has = (attribute) => groups.get(group).split(" ").includes(attribute);
    const [first, second] = listings[i]
      .split("\n")
      .filter((line) => line.includes(" call "))
      .map((line) => line.includes("DIVERGENT"));
    const expected = {
      effects: effectsOf(groups.get(group)),
      willReturn: has("willreturn"),
      convergent: has("convergent"),
      speculatable: has("speculatable"),
      uniformity: first
        ? Uniformity.AlwaysDivergent
        : hasOperands && !second
          ? Uniformity.AlwaysUniform
          : Uniformity.Operands,
      ...DIFFERENCES.find(([names]) => names.test(row.name))?.[1],
    };
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, row[key]])), expected, row.name);
    const constants = declared
      .replace(/range\(.*?\)|, \.\.\./g, "")
      .split(", ")
      .filter(Boolean)
      .map((param) => param.includes("immarg"));
    assert.deepEqual(
      params.map(({ type, isFree }) => !isFree && type !== "metadata"),
      constants,
      row.name,
    );
  }
});
