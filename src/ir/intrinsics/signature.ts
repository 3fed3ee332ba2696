import type { Value } from "../body.ts";
import { Op } from "../ops.ts";
import { typeName } from "../type-name.ts";
import {
  BF16,
  F16,
  F32,
  F64,
  I1,
  intType,
  METADATA,
  pointerType,
  scalarOf,
  shapedLike,
  TOKEN,
  type Type,
  TypeKind,
  VOID,
  vectorType,
} from "../types.ts";

enum Rule {
  Fixed,
  Repeat,
  Mask,
  Element,
  // Those from here on are overloaded.
  Any,
  Int,
  Float,
  Pointer,
  Vector,
}

const RULES: Record<string, Rule | undefined> = {
  mask: Rule.Mask,
  element: Rule.Element,
  any: Rule.Any,
  int: Rule.Int,
  fp: Rule.Float,
  ptr: Rule.Pointer,
  vec: Rule.Vector,
};
const NAMED_TYPES: Record<string, Type | undefined> = {
  f16: F16,
  bf16: BF16,
  f32: F32,
  f64: F64,
  md: METADATA,
  token: TOKEN,
};
const OVERLOAD_NAMES = ["a value", "an integer", "a floating-point number", "a pointer", "a vector"];

/** A result or a parameter. */
interface Slot {
  rule: Rule;
  type: Type;
  /** The slot whose type this one follows. */
  leader: number;
  isConstant: boolean;
}

function fixedType(word: string): Type {
  const vector = /^v(\d+)(.*)/.exec(word);
  if (vector) return vectorType(fixedType(vector[2]), Number(vector[1]));
  return NAMED_TYPES[word] ?? (word[0] === "p" ? pointerType : intType)(Number(word.slice(1)));
}

/** A signature in the notation of `Table`, ready to check calls. */
export class Signature {
  private readonly slots: Slot[];
  private readonly results: number;
  private readonly variadic: boolean;

  constructor(text: string) {
    const all = text.split(" ");
    const words = all.filter((word) => word !== "<-" && word !== "...").map((word) => word.replace("#", ""));
    const overloads = [...words.keys()].filter((i) => (RULES[words[i]] ?? Rule.Fixed) >= Rule.Any);
    this.results = all.indexOf("<-");
    this.variadic = all.includes("...");
    this.slots = words.map((word, i) => {
      const rule = RULES[word] ?? (word[0] === "$" ? Rule.Repeat : Rule.Fixed);
      return {
        rule,
        type: rule === Rule.Fixed ? fixedType(word) : VOID,
        leader: overloads[rule === Rule.Repeat ? Number(word.slice(1)) : 0] ?? 0,
        isConstant: i >= this.results && all[i + 1].endsWith("#"),
      };
    });
  }

  /** What is wrong with a call, as the rest of a sentence that starts with the intrinsic's name; or null. */
  faultOf(call: Value): string | null {
    const { slots, results } = this;
    const { args, type } = call;
    const params = slots.length - results;
    if (this.variadic ? args.length < params : args.length !== params) {
      return `takes ${this.variadic ? "at least " : ""}${params} operand${params === 1 ? "" : "s"}, not ${args.length}`;
    }
    const hasResults =
      results > 1
        ? type.kind === TypeKind.Struct && type.members.length === results
        : (type === VOID) === (results === 0);
    if (!hasResults) return `does not return ${typeName(type)}`;
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      const actual = this.typeAt(call, i);
      const expected = this.expectedType(call, slot);
      if (expected === null ? !isOfKind(actual, slot.rule) : expected !== actual) {
        const wanted = expected ? typeName(expected) : OVERLOAD_NAMES[slot.rule - Rule.Any];
        return `${i < results ? `returns ${wanted}` : `takes ${wanted} as operand ${i - results + 1}`}, not ${typeName(actual)}`;
      }
      if (slot.isConstant && args[i - results].op !== Op.Constant)
        return `takes a constant as operand ${i - results + 1}`;
    }
    return null;
  }

  private typeAt(call: Value, slot: number): Type {
    if (slot >= this.results) return call.args[slot - this.results].type;
    return this.results === 1 ? call.type : call.type.members[slot];
  }

  private expectedType(call: Value, slot: Slot): Type | null {
    if (slot.rule === Rule.Fixed) return slot.type;
    if (slot.rule >= Rule.Any) return null;
    const leader = this.typeAt(call, slot.leader);
    return slot.rule === Rule.Repeat ? leader : slot.rule === Rule.Mask ? shapedLike(leader, I1) : scalarOf(leader);
  }
}

function isOfKind(type: Type, rule: Rule): boolean {
  switch (rule) {
    case Rule.Int:
      return scalarOf(type).kind === TypeKind.Int;
    case Rule.Float:
      return scalarOf(type).isFloat;
    case Rule.Pointer:
      return scalarOf(type).kind === TypeKind.Pointer;
    case Rule.Vector:
      return type.kind === TypeKind.Vector;
    default:
      return (type.kind >= TypeKind.Int && type.kind <= TypeKind.Struct) || type.kind === TypeKind.Token;
  }
}
