// A value that is read from a lane outside exec must have been completed where that lane computed it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileAndRun, kernel, perLane } from "../machine/support.ts";

const pair = (type, cast) => `
  %a = ${cast} i32 %id to ${type}
  %b = ${cast} i32 %triple to ${type}
  %first = insertelement <2 x ${type}> poison, ${type} %a, i32 0
  %x = insertelement <2 x ${type}> %first, ${type} %b, i32 1`;

const second = (type, cast) => `%e = extractelement <2 x ${type}> %y, i32 1\n%z = ${cast} ${type} %e to i32`;

/** The type of `%x`, its definition, how `%y` of that type becomes the dword `%z`, and that dword for a lane. */
const VALUES = [
  ["<2 x i16>", pair("i16", "trunc"), second("i16", "zext"), (lane) => 3 * lane],
  ["<2 x half>", pair("half", "uitofp"), second("half", "fptoui"), (lane) => 3 * lane],
  ["<2 x i64>", pair("i64", "sext").replace("%triple", "%minus"), second("i64", "trunc"), (lane) => -lane],
  ["i1", "%x = icmp ugt i32 %id, 7", "%z = zext i1 %y to i32", (lane) => Number(lane > 7)],
  ["i32", "%x = call i32 @llvm.amdgcn.wavefrontsize()", "%z = add i32 %y, 0", () => 32],
  ["i32", "%x = xor i32 %triple, 5", "%z = add i32 %y, 0", (lane) => (3 * lane) ^ 5],
];

/** Each reads lane 21 into the lanes below 4. */
const READS = {
  readlane: (type) => `@llvm.amdgcn.readlane(${type} %x, i32 21)`,
  permlanex16: (type) => `@llvm.amdgcn.permlanex16(${type} poison, ${type} %x, i32 21845, i32 0, i1 true, i1 false)`,
};

const PLACES = {
  branch: (read) => `
    br i1 %few, label %inside, label %done
  inside:
    ${read}
    br label %done
  done:
    %result = phi i32 [ 0, %entry ], [ %z, %inside ]`,
  region: (read) => `
    %key = zext i1 %few to i32
    %token = call i32 @llvm.amdgcn.waterfall.begin.i32(i32 0, i32 %key)
    ${read}
    %ended = call i32 @llvm.amdgcn.waterfall.end.i32(i32 %token, i32 %z)
    %result = select i1 %few, i32 %ended, i32 0`,
};

for (const [type, definition, toDword, expected] of VALUES) {
  for (const [name, call] of Object.entries(READS)) {
    test(`${name} finds ${type} from "${definition.trim().split("\n")[0]}" in a lane that branched away`, () => {
      for (const [place, around] of Object.entries(PLACES)) {
        const source = kernel(`
          %triple = mul i32 %id, 3
          %minus = sub i32 0, %id
          %few = icmp ult i32 %id, 4
          ${definition}
          ${around(`%y = call ${type} ${call(type)}\n${toDword}`)}`);
        const wanted = perLane((id) => (id < 4 ? expected(21) : 0));
        for (const optimize of [0, 2])
          assert.deepEqual(compileAndRun(source, { cpu: "gfx1100", optimize }), wanted, `${place}, -O${optimize}`);
      }
    });
  }
}

test("a swap that would fetch lanes that have branched away is refused", () => {
  const swap = `
    %both = call { i32, i32 } @llvm.amdgcn.permlane16.swap(i32 %id, i32 %triple, i1 true, i1 false)
    %z = extractvalue { i32, i32 } %both, 1`;
  const source = kernel(`%triple = mul i32 %id, 3\n%few = icmp ult i32 %id, 4\n${PLACES.branch(swap)}`);
  assert.throws(() => compileAndRun(source, { cpu: "gfx950" }), /fetches inactive lanes/);
});
