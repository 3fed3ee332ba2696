// Kernels that call a function, and the linking of the two.
import { Binding, type ObjectFile, SectionType } from "../../src/object/elf.ts";
import { readElf } from "../../src/object/elf-reader.ts";
import { link } from "../../src/object/linker.ts";
import { type Definition, FAT_POINTER, type Parameter, RESOURCE } from "./source.ts";

/** Each work-item has this many bytes for each argument, or for what it points to, and for the result. */
export const SLOT = 256;
/** An argument's buffer has room for this many slots before the first and after the last. */
export const MARGIN = 17;
export const MAX_GROUP = 63;
const STUB_SLOTS = 8;

/** A callee expects the float mode and the wave size of its own attributes. */
const SHARED_ATTRIBUTES = /"(?:denormal-fp-math(?:-f32)?|amdgpu-ieee|amdgpu-dx10-clamp|target-features)"="[^"]*"/g;

export const callerName = ({ name }: Definition): string => `call.${name.replaceAll('"', "")}`;

const spelled = ({ type, attributes }: Parameter): string => `${type} ${attributes}`;
const copy = (to: string, from: string): string => {
  const spaces = [to, from].map((pointer) => `.p${/\((\d)\)/.exec(pointer)![1]}`).join("");
  return `call void @llvm.memcpy${spaces}.i32(${to}, ${from}, i32 ${SLOT}, i1 false)`;
};

/** The lines before and after the call that make `%a<index>` of `%in<index>`. */
function passing({ type, attributes, isResource }: Parameter, index: number): [string[], string[]] {
  const [value, slot] = [`%a${index}`, `%slot${index}`];
  const offset = attributes.includes("inreg") ? "%first" : "%own";
  const address = (item: string): string =>
    `getelementptr [${SLOT} x i8], ptr addrspace(1) %in${index}, i32 ${item}, i32 ${MARGIN * SLOT}`;
  const global = `ptr addrspace(1) align 16 ${slot}`;
  const inAndOut = (near: string): [string, string] => [copy(near, global), copy(global, near)];
  if (type === FAT_POINTER) return [[`${value} = addrspacecast ${RESOURCE} %in${index} to ${type}`], []];
  if (isResource) return [[`${value} = freeze ${type} %in${index}`], []];
  switch (type) {
    case "ptr addrspace(1)":
      return [[`${value} = ${address(offset)}`], []];
    case "ptr":
    case "ptr addrspace(4)":
      return [[`${slot} = ${address(offset)}`, `${value} = addrspacecast ptr addrspace(1) ${slot} to ${type}`], []];
    case "ptr addrspace(5)": {
      const [before, after] = inAndOut(`${type} align 16 ${value}`);
      return [
        [`${slot} = ${address("%own")}`, `${value} = alloca [${SLOT} x i8], align 16, addrspace(5)`, before],
        [after],
      ];
    }
    case "ptr addrspace(3)": {
      const lds = (lane: string): string => `getelementptr [${SLOT} x i8], ${type} @lds.${index}, i32 ${lane}`;
      const [before, after] = inAndOut(`${type} align 16 %lds${index}`);
      const barrier = 'fence syncscope("workgroup") seq_cst\n  call void @llvm.amdgcn.s.barrier()';
      const pointers = [`%lds${index} = ${lds("%lane")}`, `${value} = ${lds(offset === "%own" ? "%lane" : "0")}`];
      return [
        [`${slot} = ${address("%own")}`, ...pointers, before, barrier],
        [barrier, after],
      ];
    }
    default:
      return [[`${slot} = ${address(offset)}`, `${value} = load ${type}, ptr addrspace(1) ${slot}, align 16`], []];
  }
}

function callerOf(callee: Definition): string {
  const { name, convention, result, parameters, attributes } = callee;
  const steps = parameters.map(passing);
  const target = `${convention} ${result.attributes} ${result.type} @${name}`;
  const call = `call ${target}(${parameters.map((each, index) => `${spelled(each)} %a${index}`).join(", ")})`;
  const keep = [
    `%result = ${call}`,
    `%place = getelementptr [${SLOT} x i8], ptr addrspace(1) %out, i32 %own`,
    `store ${result.type} %result, ptr addrspace(1) %place, align 16`,
  ];
  const lines = [
    "%lane = call i32 @llvm.amdgcn.workitem.id.x()",
    "%group = call i32 @llvm.amdgcn.workgroup.id.x()",
    "%first = mul i32 %group, %size",
    "%own = add i32 %first, %lane",
    ...steps.flatMap(([before]) => before),
    ...(result.type === "void" ? [call] : keep),
    ...steps.flatMap(([, after]) => after),
    "ret void",
  ];
  const inputs = parameters
    .map(
      ({ type, isResource }, index) =>
        `, ${isResource ? type.replace(FAT_POINTER, RESOURCE) : "ptr addrspace(1)"} %in${index}`,
    )
    .join("");
  const shared = attributes.match(SHARED_ATTRIBUTES)?.join(" ") ?? "";
  return `declare ${target}(${parameters.map(spelled).join(", ")}) ${shared}
define amdgpu_kernel void @"${callerName(callee)}"(ptr addrspace(1) %out, i32 %size${inputs}) "amdgpu-flat-work-group-size"="1,64" ${shared} {
  ${lines.join("\n  ")}
}
`;
}

/** Stands in for a function that the module only declares. It keeps its arguments, and makes its result of them. */
function stubOf({ name, convention, result, parameters }: Definition): string {
  const place = (index: number): string => `ptr addrspace(1) %at${index}, align 16`;
  const lines = [result, ...parameters].map(
    (_, index) => `%at${index} = getelementptr [${SLOT} x i8], ptr addrspace(1) %own, i32 ${index % STUB_SLOTS}`,
  );
  for (const [index, { type, attributes }] of parameters.entries()) {
    const copied = /byval\((.*)\)/.exec(attributes)?.[1];
    if (copied)
      lines.push(
        `%copy${index} = load ${copied}, ${type} %a${index}`,
        `store ${copied} %copy${index}, ${place(index)}`,
      );
    // Where a variable lies is each compiler's own choice.
    else if (!type.startsWith("ptr")) lines.push(`store ${type} %a${index}, ${place(index)}`);
  }
  if (result.type === "void") lines.push("ret void");
  else lines.push(`%result = load ${result.type}, ${place(0)}`, `ret ${result.type} %result`);
  const list = parameters.map((each, index) => `${spelled(each)} %a${index}`).join(", ");
  return `define ${convention} ${result.attributes} ${result.type} @${name}(${list}) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %own = getelementptr [${SLOT * STUB_SLOTS} x i8], ptr addrspace(1) @arguments., i32 %lane
  ${lines.join("\n  ")}
}
`;
}

const headOf = (source: string): string[] => source.match(/^(?:target |%.* = type ).*/gm)!;

export function stubsOf(source: string, declared: Definition[]): string {
  const variable = `@arguments. = protected addrspace(1) global [${33 * STUB_SLOTS * SLOT} x i8] zeroinitializer, align 16`;
  return [...headOf(source), variable, ...declared.map(stubOf)].join("\n");
}

/** A module with a kernel for each callee. `source` has their types. */
export function callersOf(source: string, callees: Definition[]): string {
  const kernels = callees.map(callerOf).join("\n");
  const variables = [...new Set(kernels.match(/@lds\.\d+/g))].map(
    (name) => `${name} = internal addrspace(3) global [${SLOT * MAX_GROUP} x i8] poison, align ${SLOT}`,
  );
  return [...headOf(source), ...variables, kernels].join("\n");
}

/** Links objects, with the kernels of the last. What none defines is null. */
export function linked(...objects: Uint8Array[]): Uint8Array {
  const files: ObjectFile[] = objects.map((bytes) => readElf(bytes));
  const last = files.at(-1)!;
  const sections = files.flatMap((file) =>
    file.sections.filter(({ type }) => file === last || type !== SectionType.Note),
  );
  const symbols = files.flatMap((file) => file.symbols);
  const defined = new Map(symbols.filter((each) => each.isDefined).map((each) => [each.name, each]));
  for (const relocation of sections.flatMap(({ relocations }) => relocations)) {
    const { symbol } = relocation;
    if (symbol === null || symbol.isDefined) continue;
    relocation.symbol = defined.get(symbol.name) ?? Object.assign(symbol, { binding: Binding.Weak });
  }
  return link({ ...last, sections, symbols: symbols.filter((each) => each.isDefined || !defined.has(each.name)) });
}
