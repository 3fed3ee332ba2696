const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i)).flat();

/** Graphs that grow along one axis each, as lists of [block, ...successors]. The block "end" returns. */
export const SHAPES = {
  diamonds: (n) =>
    repeat(n, (i) => [
      [`a${i}`, `t${i}`, i + 1 < n ? `a${i + 1}` : "end"],
      [`t${i}`, i + 1 < n ? `a${i + 1}` : "end"],
    ]),
  loops: (n) => repeat(n, (i) => [[`a${i}`, `a${i}`, i + 1 < n ? `a${i + 1}` : "end"]]),
  exits: (n) =>
    repeat(n, (i) => [
      [`a${i}`, i + 1 < n ? `a${i + 1}` : "end", `t${i}`],
      [`t${i}`, "end"],
    ]),
  breaks: (n) =>
    repeat(n, (i) => [
      [`a${i}`, `a${(i + 1) % n}`, `t${i}`],
      [`t${i}`, "end"],
    ]),
  continues: (n) => repeat(n, (i) => [[`a${i}`, i + 1 < n ? `a${i + 1}` : "end", "a0"]]),
  nestedIfs: (n) =>
    repeat(n, (i) => [
      [`a${i}`, i + 1 < n ? `a${i + 1}` : `j${i}`, `j${i}`],
      [`j${i}`, i ? `j${i - 1}` : "end"],
    ]),
  nestedLoops: (n) =>
    repeat(n, (i) => [
      [`a${i}`, i + 1 < n ? `a${i + 1}` : `j${i}`],
      [`j${i}`, `a${i}`, i ? `j${i - 1}` : "end"],
    ]),
  cases: (n) => [
    ["a0", ...repeat(n, (i) => `t${i}`)],
    ...repeat(n, (i) => [[`t${i}`, i % 3 || i + 1 === n ? "end" : `t${i + 1}`]]),
  ],
  tangles: (n) =>
    repeat(n, (i) => [
      [`a${i}`, `x${i}`, `y${i}`],
      [`x${i}`, `y${i}`],
      [`y${i}`, `x${i}`, i + 1 < n ? `a${i + 1}` : "end"],
    ]),
  cleanups: (n) =>
    repeat(n, (i) => [
      [`a${i}`, i + 1 < n ? `a${i + 1}` : `t${i}`, `t${i}`],
      [`t${i}`, i + 1 < n ? `t${i + 1}` : "end"],
    ]),
};

/** A kernel with that graph, in which every branch is divergent and "end" has a phi that tells its edges apart. */
export function kernelOfShape(blocks) {
  const branch = (succs) => {
    const labels = succs.map((succ) => `label %${succ}`);
    if (succs.length <= 2) return `br ${succs.length === 2 ? "i1 %c, " : ""}${labels.join(", ")}`;
    return `switch i32 %id, ${labels[0]} [ ${labels
      .slice(1)
      .map((label, i) => `i32 ${i}, ${label}`)
      .join(" ")} ]`;
  };
  const inputs = blocks.flatMap(([name, ...succs], i) =>
    succs.filter((succ) => succ === "end").map(() => `[ ${i}, %${name} ]`),
  );
  return `define amdgpu_kernel void @k() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c = trunc i32 %id to i1
  br label %a0
${blocks.map(([name, ...succs]) => `${name}:\n  ${branch(succs)}`).join("\n")}
end:
  %edge = phi i32 ${inputs.join(", ")}
  ret void
}`;
}
