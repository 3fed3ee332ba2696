// Works out from a shader's IR, as Mesa's Vulkan driver writes it, what each argument and each loaded dword is used as.

/** An argument, or what is loaded from one place. */
export class Node {
  /** "table", "global", "buffer", "typed", "sampler", "image", "primitives", "float" or "integer". */
  uses = new Set();
  /** For an image, the intrinsic's name after `image.`. */
  operations = [];
  /** By byte offset, what is loaded through it. */
  children = new Map();
  /** If it was loaded at an offset that varies, the step of that offset. */
  step = 0;

  child(offset, step) {
    if (!this.children.has(offset)) this.children.set(offset, new Node());
    const child = this.children.get(offset);
    child.step ||= step;
    return child;
  }
}

const DEFAULT_STEP = 64;
const NAME = /%[\w.]+/g;

function dwordsIn(type) {
  const [, count = 1, scalar] = /^(?:<(\d+) x )?(ptr addrspace\(6\)|\w+)/.exec(type);
  return count * (/^(i64|double|ptr)$/.test(scalar) ? 2 : 1);
}

class Tracer {
  /** By name, for each dword: the node that it comes from and the constant added to it, or undefined. */
  values = new Map();
  /** By name, a value's constant addend and the step in which the rest of it varies. */
  offsets = new Map();
  rings = new Node();

  at = (name, dword = 0) => this.values.get(name)?.[dword];

  mark(name, use) {
    for (const origin of this.values.get(name) ?? []) origin?.node.uses.add(use);
  }

  offsetOf(operand) {
    return operand.startsWith("%")
      ? (this.offsets.get(operand) ?? { offset: 0, step: DEFAULT_STEP })
      : { offset: Number(operand), step: 0 };
  }

  load(origin, type, { offset, step } = { offset: 0, step: 0 }) {
    if (origin === undefined) return [];
    const start = origin.offset + offset;
    return Array.from({ length: dwordsIn(type) }, (_, dword) => ({
      node: origin.node.child(start + 4 * dword, origin.step || step),
      offset: 0,
      step: 0,
    }));
  }

  moved(name, operand, scale = 1) {
    const { offset, step } = this.offsetOf(operand);
    const origin = this.at(name);
    return origin ? [{ node: origin.node, offset: origin.offset + offset * scale, step: origin.step || step }] : [];
  }

  /** Returns the dwords of the result. */
  follow(result, text) {
    const [operation] = text.split(" ");
    const [first, second] = text.match(NAME) ?? [];
    const last = text
      .replace(/, (align|!).*/, "")
      .split(" ")
      .at(-1);
    const source = this.values.get(first) ?? [];
    if (operation === "call") return this.call(text);
    if (operation === "load" || operation === "store" || operation === "atomicrmw") {
      const [, space, pointer] = /ptr addrspace\((\d)\) (%[\w.]+)[^%]*$/.exec(text) ?? [];
      this.at(pointer)?.node.uses.add(space === "1" ? "global" : "table");
      return operation === "load" ? this.load(this.at(pointer), text.replace(/^load (volatile |atomic )?/, "")) : [];
    }
    if (operation === "getelementptr") return this.moved(first, last, text.includes("<4 x i32>") ? 16 : 1);
    if (operation === "bitcast" && /float>?$/.test(text)) this.mark(first, "float");
    if (/^(bitcast|inttoptr|ptrtoint|zext|sext|freeze)$/.test(operation)) {
      if (this.offsets.has(first)) this.offsets.set(result, this.offsets.get(first));
      return source;
    }
    const width = text.includes("x i64>") ? 2 : 1;
    if (operation === "extractelement") return source.slice(width * last, width * last + width);
    if (operation === "insertelement") {
      const isFresh = !/^insertelement <[^>]*> %/.test(text);
      return Object.assign(isFresh ? [] : [...source], { [last]: this.at(isFresh ? first : second) });
    }
    if (operation === "phi")
      return (
        text
          .match(NAME)
          .map((name) => this.values.get(name))
          .find(Boolean) ?? []
      );
    if (/^(icmp|[su]itofp|shl|[la]shr|mul|add|sub|or|and|switch)$/.test(operation))
      return this.integer(result, operation, first, second ?? last);
    return [];
  }

  integer(result, operation, first, second) {
    this.mark(first, "integer");
    this.mark(second, "integer");
    const constant = Number(second);
    if (operation === "shl" && constant) this.offsets.set(result, { offset: 0, step: 2 ** constant });
    if (operation === "mul" && constant) this.offsets.set(result, { offset: 0, step: constant });
    if (operation === "and") return this.values.get(first) ?? [];
    if (operation !== "add" && operation !== "or") return [];
    if (constant) this.offsets.set(result, { ...this.offsetOf(first), offset: this.offsetOf(first).offset + constant });
    return this.at(second)?.node.uses.has("table") || !this.at(first)
      ? this.moved(second, first)
      : this.moved(first, second);
  }

  call(text) {
    const [, type, name, list] = /^call (.*?) (?:@llvm\.(?:amdgcn\.)?|asm .*")([\w.]*)\((.*)\)/.exec(text);
    const operands = list.split(", ").map((operand) => operand.split(" ").at(-1));
    const ofType = (wanted) =>
      list
        .split(", ")
        .findLast((operand) => operand.startsWith(wanted))
        ?.split(" ")
        .at(-1);
    if (name === "implicit.buffer.ptr") return [{ node: this.rings, offset: 0, step: 0 }];
    if (name === "" || name.startsWith("readfirstlane")) return this.values.get(operands[0]) ?? [];
    if (/^(interp\.(p1|p2|mov)|lds\.param)/.test(name)) this.mark(operands.at(-1), "primitives");
    if (name.startsWith("image.")) {
      const image = this.at(ofType("<8 x i32>"))?.node;
      image?.uses.add("image");
      image?.operations.push(name.slice("image.".length));
      this.at(ofType("<4 x i32>"))?.node.uses.add("sampler");
    } else if (name.includes("buffer.")) {
      const resource = ofType("<4 x i32>");
      this.at(resource)?.node.uses.add(name.startsWith("struct") && name.includes("load") ? "typed" : "buffer");
      const offset = this.offsetOf(operands[operands.indexOf(resource) + 1]);
      if (/^(s|raw)\.buffer\.load/.test(name) && this.at(resource))
        return this.load({ ...this.at(resource), offset: 0, step: 0 }, type, offset);
    }
    return [];
  }
}

export function traceUses(source) {
  const tracer = new Tracer();
  const [, stage, list] = /^define amdgpu_(\w+) void @main\((.*)\) #/m.exec(source);
  const parameters = list.split(", ").map((text) => {
    const nodes = Array.from({ length: dwordsIn(text) }, () => new Node());
    tracer.values.set(
      text.split(" ").at(-1),
      nodes.map((node) => ({ node, offset: 0, step: 0 })),
    );
    if (text.startsWith("ptr")) nodes[0].uses.add("table");
    return { isScalar: text.includes("inreg"), nodes };
  });
  for (const [, result, text] of source.matchAll(/^ {2}(?:(%[\w.]+) = )?(.*)$/gm))
    tracer.values.set(result, tracer.follow(result, text));
  tracer.values.delete(undefined);
  const nodesOf = (isScalar) => parameters.filter((each) => each.isScalar === isScalar).flatMap(({ nodes }) => nodes);
  return { stage, sgprs: nodesOf(true), vgprs: nodesOf(false), rings: tracer.rings };
}
