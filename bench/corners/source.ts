// Reads and rewrites IR as `llvm-dis` prints it.
import { withExactFloats, withoutUndefined } from "../../test/compare/exact-ir.ts";

export interface Parameter {
  type: string;
  attributes: string;
  /** With its `%`. */
  name: string;
  /** It is a buffer's descriptor. */
  isResource: boolean;
}

export interface Definition {
  /** As the IR spells it, without the `@`. */
  name: string;
  convention: string;
  isLocal: boolean;
  /** With the attributes that the calling convention heeds. */
  result: Parameter;
  parameters: Parameter[];
  /** What its attribute group holds. */
  attributes: string;
  text: string;
}

const DEFINITION = /^define ([^@]*)@("[^"]*"|[\w.$-]+)\((.*)\n[\s\S]*?^}\n/gm;
const DECLARATION = /^declare ([^@]*)@(?!llvm\.)([\w.$-]+)\((.*)/gm;
const TYPE = /ptr(?: addrspace\(\d+\))?|[<[{].*[>\]}]|%[\w.$-]+|\b(?:i\d+|half|bfloat|float|double|void)\b/;
const PASSING = /\b(?:inreg|zeroext|signext|(?:byval|sret|byref)\(.*\)(?: align \d+)?)/g;
const SHADER = /^amdgpu_(?:[cehglpv]s|cs_chain\w*)$/;
const GRAPHICS =
  /@llvm\.amdgcn\.(?:exp\.|interp|kill|wqm|softwqm|ps\.|live|image|init|lds\.|cs\.|s\.sendmsg|ds\.)|addrspace\(6\)/;
const SINK_SLOT = 256;

export const FAT_POINTER = "ptr addrspace(7)";
export const RESOURCE = "ptr addrspace(8)";

export const isShader = ({ convention }: Definition): boolean => SHADER.test(convention);
export const isKernel = ({ convention }: Definition): boolean => /_kernel$/.test(convention);

/** Splits at the commas outside brackets, up to the bracket that closes the list. */
function splitList(text: string): string[] {
  const items: string[] = [];
  for (let at = 0, start = 0, depth = 0; depth >= 0 && at < text.length; at++) {
    depth += Number("([{<".includes(text[at])) - Number(")]}>".includes(text[at]));
    if (depth > 0 || (depth === 0 && text[at] !== ",")) continue;
    if (at > start) items.push(text.slice(start, at).trim());
    start = at + 1;
  }
  return items;
}

function parameterOf(text: string, body = ""): Parameter {
  const name = /%\S+$/.exec(text)?.[0] ?? "";
  const attributes =
    text
      .replace(/ %\S+$/, "")
      .match(PASSING)
      ?.join(" ") ?? "";
  const type = TYPE.exec(text.replace(/\brange\([^)]*\)/, ""))?.[0] ?? text;
  const resources = type === "<4 x i32>" ? [...body.matchAll(/buffer\..*<4 x i32> (%[^,]+),/g)] : [];
  const isResource = type === RESOURCE || type === FAT_POINTER || resources.some(([, operand]) => operand === name);
  return { type, attributes, name, isResource };
}

export function definitionsOf(source: string, pattern = DEFINITION): Definition[] {
  const groups = new Map([...source.matchAll(/^attributes (#\d+) = \{(.*)\}/gm)].map(([, id, text]) => [id, text]));
  return [...source.matchAll(pattern)].map(([text, prefix, name, rest]) => ({
    name,
    convention: /\b(?:amdgpu_\w+|spir_\w+|\w+cc)\b/.exec(prefix)?.[0] ?? "",
    isLocal: /\b(?:internal|private|available_externally)\b/.test(prefix),
    result: parameterOf(prefix),
    parameters: splitList(rest).map((each) => parameterOf(each, text)),
    attributes: groups.get(/#\d+/.exec(rest)?.[0] ?? "") ?? "",
    text,
  }));
}

/** The functions that it calls and doesn't define, but for intrinsics and those with variable arguments. */
export const declarationsOf = (source: string): Definition[] =>
  definitionsOf(source, DECLARATION).filter(({ text }) => !text.includes("..."));

export function rewritten(source: string, change: (definition: Definition) => string): string {
  const definitions = definitionsOf(source).values();
  return source.replace(DEFINITION, () => change(definitions.next().value!));
}

/** A function's text with its plain arguments in SGPRs. */
export function withUniformArguments({ text, name }: Definition): string {
  const start = text.indexOf(`@${name}(`) + name.length + 2;
  const parameters = splitList(text.slice(start));
  const marked = parameters.map((each) =>
    /\b(?:inreg|byval|sret|byref)\b|addrspace\(5\)/.test(each) ? each : each.replace(/ %\S+$/, " inreg$&"),
  );
  return text.slice(0, start) + marked.join(", ") + text.slice(start + parameters.join(", ").length);
}

/** Small cases often load from and store to no place at all. Each such access gets a place of its own. */
function withSink(source: string): string {
  let slots = 0;
  const changed = source.replace(
    /^( +(?:store|%\S+ = load) .*, ptr)( addrspace\(1\))? (?:undef|poison|null)\b/gm,
    (_, access, global) => {
      const place = `addrspace(1) getelementptr (i8, ptr addrspace(1) @sink., i64 ${SINK_SLOT * slots++})`;
      return global ? `${access} ${place}` : `${access} addrspacecast (ptr ${place} to ptr)`;
    },
  );
  const dwords = Array.from({ length: (slots * SINK_SLOT) / 4 }, (_, at) => Math.imul(at + 1, 0x9e3779b1));
  const contents = dwords.map((bits) => `i32 ${(bits & 0x83ff83ff) | 0x3c003c00}`).join(", ");
  const sink = `@sink. = protected addrspace(1) global [${dwords.length} x i32] [${contents}], align ${SINK_SLOT}\n`;
  return slots === 0 ? source : changed + sink;
}

export const runnable = (source: string): string => withoutUndefined(withSink(withExactFloats(source)));

/** PAL metadata describes only one shader of each stage. */
export const shaderPart = (source: string): string =>
  definitionsOf(source).length > 1 ? source.replace('"amdgcn-amd-amdpal"', '"amdgcn-mesa-mesa3d"') : source;

/**
 * The kernels and callable functions, for HSA. A kernel that takes LDS becomes callable, since a launch can't fill or
 * read that. So does a shader that needs nothing of its stage, to get edge values.
 */
export function computePart(source: string): string {
  const takesLds = ({ parameters }: Definition): boolean => parameters.some(({ type }) => type === "ptr addrspace(3)");
  // llc takes a function with the graphics convention for a shader.
  const hsa = source
    .replace(/^target triple = .*/m, 'target triple = "amdgcn-amd-amdhsa"')
    .replaceAll(" amdgpu_gfx ", " ");
  return rewritten(hsa, (each) => {
    if (isShader(each)) return GRAPHICS.test(each.text) ? "" : each.text.replace(` ${each.convention}`, "");
    return isKernel(each) && takesLds(each) ? withUniformArguments(each).replace(` ${each.convention}`, "") : each.text;
  });
}
