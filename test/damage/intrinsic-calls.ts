// Calls that fit an intrinsic's signature, with types and constants that no front end would choose.
import { allIntrinsics } from "../../src/ir/intrinsics.ts";
import { SAMPLE_TYPES, spellSignature } from "../ir/signatures.ts";
import type { Random } from "../random/generator/random.ts";

const INTEGERS = ["i1", "i8", "i16", "i24", "i32", "i32", "i64", "i65", "i128"];
const FLOATS = ["half", "bfloat", "float", "float", "double"];
const POINTERS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((space) => `ptr addrspace(${space})`);
const ALL = [...INTEGERS, ...FLOATS, ...POINTERS];
const SCALARS = { int: INTEGERS, fp: FLOATS, ptr: POINTERS, any: ALL, vec: ALL };
const COMPOSITES = ["{}", "{ i32, float }", "{ <4 x float>, i32 }", "[3 x i16]", "token"];
const NUMBERS = [0, 0, 0, 1, 1, 2, 3, 4, 7, 15, 16, 31, 64, 255, 4096, 65536, -1];

const ROWS = allIntrinsics();
/** Most rows are forms of the image operations, which would crowd out the rest. */
const GROUPS = [/^amdgcn\.image/, /^amdgcn\.(?!image)/, /^amdgcn\.(?!image)/, /^(?!amdgcn)/].map((pattern) =>
  ROWS.filter(({ name }) => pattern.test(name)),
);

function oddType(word: keyof typeof SCALARS, random: Random): string {
  if (random.chance(0.3)) return SAMPLE_TYPES[word];
  if (word === "any" && random.chance(0.15)) return random.pick(COMPOSITES);
  const scalar = random.pick(SCALARS[word]);
  return word === "vec" || random.chance(0.4) ? `<${random.pick([1, 2, 2, 3, 4, 4, 5, 8, 16])} x ${scalar}>` : scalar;
}

export function oddIntrinsicCall(random: Random): string {
  const { name, signature } = random.pick(random.pick(GROUPS));
  const { result, params } = spellSignature(signature, (word) => oddType(word, random));
  const loads: string[] = [];
  const operands = params.map(({ type, isFree }, index) => {
    if (type === "metadata") return 'metadata !{!"exec"}';
    if (type === "token") return "token none";
    if (!isFree || random.chance(0.2)) return `${type} ${/^i\d/.test(type) ? random.pick(NUMBERS) : "zeroinitializer"}`;
    loads.push(`%a${index} = load ${type}, ptr addrspace(4) ${random.pick(["%uniform", "%divergent"])}`);
    return `${type} %a${index}`;
  });
  const call = `call ${result} @llvm.${name}(${operands.join(", ")})`;
  const isStored = result !== "void" && result !== "token";
  const convention = random.pick(["amdgpu_kernel", "amdgpu_ps", ""]);
  return `target triple = "amdgcn-amd-${convention === "amdgpu_ps" ? "amdpal" : "amdhsa"}"
define ${convention} void @f(ptr addrspace(4) inreg %uniform, ptr addrspace(4) %divergent, ptr addrspace(1) %out) {
${loads.join("\n")}
${isStored ? `%x = ${call}\nstore ${result} %x, ptr addrspace(1) %out` : call}
ret void
}`;
}
