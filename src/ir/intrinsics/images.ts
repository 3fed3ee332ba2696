import { addRow, type Table } from "./table.ts";

/** How many coordinates, and how many derivatives, each dimension has. */
export const DIMENSIONS: Record<string, [coordinates: number, derivatives: number]> = {
  "1d": [1, 2],
  "2d": [2, 4],
  "3d": [3, 6],
  cube: [3, 4],
  "1darray": [2, 2],
  "2darray": [3, 4],
  "2dmsaa": [3, 0],
  "2darraymsaa": [4, 0],
};

/** How a sample finds its level of detail. The first four take it from the neighbouring lanes. */
const IMPLICIT_LEVELS = ["", ".cl", ".b", ".b.cl"];
const EXPLICIT_LEVELS = [".l", ".lz"];
const DERIVATIVE_LEVELS = [".d", ".d.cl", ".cd", ".cd.cl"];
const GATHER_DIMENSIONS = ["2d", "cube", "2darray"];

/** Spells a run of operands that share the overloaded type numbered `overload`. */
const run = (kind: string, overload: number, count: number): string => kind + ` $${overload}`.repeat(count - 1);

/** `image.*` for one dimension, without "llvm.amdgcn.". */
export function imageTable(dimension: string): Table {
  const table: Table = {};
  addAccesses(table, dimension);
  if (dimension.endsWith("msaa")) return table;
  addRow(table, "convergent", `image.getlod.${dimension}`, `any <- ${sampleOperands(dimension, "", 1)}`);
  for (const level of [...IMPLICIT_LEVELS, ...EXPLICIT_LEVELS, ...DERIVATIVE_LEVELS]) {
    for (const variant of [level, `${level}.o`, `.c${level}`, `.c${level}.o`]) {
      const convergent = IMPLICIT_LEVELS.includes(level) ? " convergent" : "";
      const signature = `any <- ${sampleOperands(dimension, variant, 1)}`;
      const name = `image.sample${variant}.${dimension}`;
      addRow(table, `reads${convergent}`, name, signature);
      addRow(table, `reads writes${convergent}`, `${name}.nortn`, `<- ${sampleOperands(dimension, variant, 0)}`);
      if (GATHER_DIMENSIONS.includes(dimension) && !DERIVATIVE_LEVELS.includes(level)) {
        addRow(table, "reads", `image.gather4${variant}.${dimension}`, signature);
      }
    }
  }
  return table;
}

function addAccesses(table: Table, dimension: string): void {
  const address = (extra: number): string => `${run("int", 1, DIMENSIONS[dimension][0] + extra)} any i32# i32#`;
  const add = (properties: string, name: string, signature: string): void =>
    addRow(table, properties, `image.${name}.${dimension}`, signature);
  const atomic = "reads writes divergent";

  add("pure", "getresinfo", "fp <- i32# int any i32# i32#");
  add("reads", "load", `any <- i32# ${address(0)}`);
  add("writes", "store", `<- fp i32# ${address(0)}`);
  add(atomic, "atomic.swap", `any <- $0 ${address(0)}`);
  add(atomic, "atomic.{add,sub,smin,umin,smax,umax,and,or,xor,inc,dec}", `int <- $0 ${address(0)}`);
  add(atomic, "atomic.{fmin,fmax,add.flt,min.flt,max.flt,pk.add.f16,pk.add.bf16}", `fp <- $0 ${address(0)}`);
  add(atomic, "atomic.cmpswap", `int <- $0 $0 ${address(0)}`);
  if (dimension.endsWith("msaa")) {
    add("reads", "msaa.{load,load.x}", `any <- i32# ${address(0)}`);
  } else {
    add("reads", "load.mip", `any <- i32# ${address(1)}`);
    add("writes", "store.mip", `<- fp i32# ${address(1)}`);
  }
}

/** `firstOverload` is how many overloaded types the result takes. */
function sampleOperands(dimension: string, variant: string, firstOverload: number): string {
  const [coordinates, derivatives] = DIMENSIONS[dimension];
  const parts = variant.split(".");
  const has = (...names: string[]): boolean => names.some((name) => parts.includes(name));
  let overload = firstOverload;
  const operands = ["i32#"];
  if (has("o")) operands.push("i32");
  if (has("b")) operands.push(run("fp", overload++, 1));
  if (has("c")) operands.push("f32");
  if (has("d", "cd")) operands.push(run("fp", overload++, derivatives));
  operands.push(run("fp", overload, coordinates + (has("l", "cl") ? 1 : 0)));
  return `${operands.join(" ")} any any i1# i32# i32#`;
}
