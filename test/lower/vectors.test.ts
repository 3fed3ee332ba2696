import { test } from "node:test";
import { binary, call, cast, checkOperation } from "./operations.ts";

const cpus = ["gfx803", "gfx900", "gfx1100"];

test("bitcasts keep every bit in place", () => {
  const groups = [
    ["<3 x i8>", "i24", "<24 x i1>", "<2 x i12>"],
    ["<3 x i16>", "<6 x i8>", "i48", "<2 x i24>"],
    ["<2 x i32>", "i64", "<8 x i8>", "<4 x i16>", "<16 x i4>"],
    ["<2 x i48>", "i96", "<3 x i32>", "<4 x i24>"],
    ["<2 x i64>", "i128", "<16 x i8>"],
  ];
  for (const group of groups) for (const from of group) for (const to of group) cast("bitcast", from, to);
});

test("elements are repacked after arithmetic and shuffles", () => {
  for (const type of ["<3 x i8>", "<8 x i8>", "<3 x i16>", "<4 x i16>", "<5 x i7>", "<2 x i48>", "<3 x i64>"]) {
    for (const op of ["add", "mul", "xor", "lshr"]) binary(op, type, { cpus });
    call("smax", [type, type], type, { cpus });
    call("ssub.sat", [type, type], type, { cpus });
    const result = type.replace(/\d+/, "4");
    for (const mask of [
      [0, 3, 2, 1],
      [1, 2, "poison", 3],
      ["poison", 1, 0, 0],
    ]) {
      const lanes = mask.map((lane) => `i32 ${lane}`).join(", ");
      checkOperation([type, type], result, `%r = shufflevector ${type} %a, ${type} %b, <4 x i32> <${lanes}>`);
    }
  }
  for (const op of ["fadd", "fsub", "fmul"]) binary(op, "<3 x half>", { cpus });
  call("fma", ["<4 x half>", "<4 x half>", "<4 x half>"], "<4 x half>", { cpus });
});

test("dynamic indices", () => {
  for (const [count, element] of [
    [3, "i1"],
    [7, "i8"],
    [16, "i16"],
    [4, "half"],
    [5, "i32"],
    [13, "float"],
    [3, "i64"],
  ]) {
    const type = `<${count} x ${element}>`;
    checkOperation([type, "i4"], element, `%r = extractelement ${type} %a, i4 %b`);
    checkOperation([type, "i4", element], type, `%r = insertelement ${type} %a, ${element} %c, i4 %b`);
  }
});

test("selects and reductions", () => {
  for (const type of ["<3 x i16>", "<4 x i8>", "<2 x double>"]) {
    for (const condition of ["i1", type.replace(/x \w+/, "x i1")]) {
      checkOperation([condition, type, type], type, `%r = select ${condition} %a, ${type} %b, ${type} %c`, { cpus });
    }
  }
  for (const name of ["add", "mul", "xor", "smin", "umax"]) call(`vector.reduce.${name}`, ["<5 x i16>"], "i16");
  call("vector.reduce.fadd", ["float", "<4 x float>"], "float");
});

test("values of every kind cross a loop and a branch", () => {
  for (const type of ["i24", "i128", "<3 x i8>", "<3 x i16>", "<2 x i1>", "<2 x i100>"]) {
    const code = `br label %loop
    loop:
      %left = phi i3 [ %c, %entry ], [ %fewer, %loop ]
      %x = phi ${type} [ %a, %entry ], [ %y, %loop ]
      %y = phi ${type} [ %b, %entry ], [ %sum, %loop ]
      %sum = add ${type} %x, %y
      %fewer = add i3 %left, -1
      %more = icmp sgt i3 %fewer, 0
      br i1 %more, label %loop, label %after
    after:
      %odd = trunc i3 %c to i1
      br i1 %odd, label %other, label %join
    other:
      br label %join
    join:
      %r = phi ${type} [ %sum, %after ], [ %x, %other ]`;
    checkOperation([type, type, "i3"], type, code);
  }
});

test("switches with ranges, gaps and shared targets", () => {
  for (const type of ["i5", "i8", "i32", "i64", "i128"]) {
    const numbers = [-16, -15, -3, -2, -1, 0, 1, 2, 4, 5, 7, 8, 9, 15];
    const cases = numbers.map((number, i) => `${type} ${number}, label %${["x", "x", "y", "join", "other"][i % 5]}`);
    const code = `switch ${type} %a, label %other [ ${cases.join(" ")} ]
    x:
      br label %join
    y:
      br label %other
    other:
      %first = phi i32 [ 5, %entry ], [ 5, %entry ], [ 5, %entry ], [ 6, %y ]
      br label %join
    join:
      %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 2, %x ], [ %first, %other ]`;
    checkOperation([type], "i32", code);
  }
});
