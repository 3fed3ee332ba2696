import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I32, I64, shapedLike, type Type, vectorType } from "../../../src/ir/types.ts";
import { type Builder, type Context, INPUT_WORDS, type Operand, SLOT_BYTES, type Statement } from "./builder.ts";
import { advance, hasSlots, onSlots, somePointer, within } from "./memory.ts";

const INTEGER_ATOMICS = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"];
const WRAPPING_ATOMICS = ["uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"];
/** Of the shared counters. Their order does not change the final value. */
const COUNTER_OPS = ["add", "sub", "xor", "and", "or", "max", "min", "umax", "umin"];
/** A counter takes two words. Each operation has a plain one, and one of each width whose old values are read. */
export const COUNTER_WORDS = 2 * 3 * COUNTER_OPS.length;
const SCOPES = ["", 'syncscope("agent") ', 'syncscope("workgroup") ', 'syncscope("wavefront") '];
const ORDERINGS = ["monotonic", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

function atomicPlace(b: Builder, type: Type): Operand {
  return within(b, somePointer(b), SLOT_BYTES, type.size, type.size);
}

/** They let more atomics be single instructions. */
const promises = ({ random }: Builder): string =>
  ["no.fine.grained.memory", "no.remote.memory", "ignore.denormal.mode"]
    .map((name) => (random.chance(0.5) ? `, !amdgpu.${name} !{}` : ""))
    .join("");

function atomic(b: Builder): Operand | undefined {
  const { random } = b;
  const type = random.pick(b.context.palette.integers.filter(({ bits }) => [8, 16, 32, 64].includes(bits)));
  const pointer = atomicPlace(b, type);
  const how = (orderings: string[]): string => `${random.pick(SCOPES)}${random.pick(orderings)}`;
  const align = `align ${type.size}`;
  const kind = random.pick(["rmw", "rmw", "rmw", "cmpxchg", "load", "store", "fence"]);
  if (kind === "rmw") {
    const op = random.pick(random.chance(0.8) ? INTEGER_ATOMICS : WRAPPING_ATOMICS);
    const old = b.emit(
      type,
      `atomicrmw ${op} ${pointer}, ${b.pickOrConstant(type)} ${how(ORDERINGS)}, ${align}${promises(b)}`,
    );
    return random.chance(0.7) ? old : undefined;
  }
  if (kind === "cmpxchg") {
    const expected = b.select(b.pick(I1), b.emit(type, `load ${typeName(type)}, ${pointer}, ${align}`), b.pick(type));
    const pair = b.define(`cmpxchg ${pointer}, ${expected}, ${b.pick(type)} ${how(ORDERINGS)} monotonic, ${align}`);
    b.keep(b.emit(I1, `extractvalue { ${typeName(type)}, i1 } ${pair}, 1`));
    return b.emit(type, `extractvalue { ${typeName(type)}, i1 } ${pair}, 0`);
  }
  if (kind === "load") {
    return b.emit(
      type,
      `load atomic ${typeName(type)}, ${pointer} ${how(["monotonic", "acquire", "seq_cst"])}, ${align}`,
    );
  }
  if (kind === "fence") b.lines.push(`fence ${how(ORDERINGS.slice(2))}`);
  else b.lines.push(`store atomic ${b.pick(type)}, ${pointer} ${how(["monotonic", "release", "seq_cst"])}, ${align}`);
}

/** On small whole numbers, where neither NaNs nor denormal modes matter. */
function floatAtomic(b: Builder): Operand {
  const element = b.random.pick(b.context.palette.floats);
  const type = element.bits === 16 && b.random.chance(0.5) ? vectorType(element, 2) : element;
  const pointer = atomicPlace(b, type);
  const small = (): Operand => b.cast("sitofp", b.binary("ashr", b.pick(shapedLike(type, I32)), 25), type);
  const op = b.random.pick(["fadd", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"]);
  b.lines.push(`store ${small()}, ${pointer}, align ${type.size}`);
  return b.emit(
    type,
    `atomicrmw ${op} ${pointer}, ${small()} ${b.random.pick(SCOPES)}monotonic, align ${type.size}${promises(b)}`,
  );
}

/** The counters follow the input in its buffer. */
function updateCounter(b: Builder, bank: number, op: string, operand: Operand): Operand {
  const counter = INPUT_WORDS / 2 + bank * COUNTER_OPS.length + COUNTER_OPS.indexOf(op);
  const pointer = advance(b, b.input, 8, b.constant(I32, counter));
  return b.emit(operand.type, `atomicrmw ${op} ${pointer}, ${operand} syncscope("agent") monotonic, align 8`);
}

function count(b: Builder): undefined {
  updateCounter(b, 0, b.random.pick(COUNTER_OPS), b.pickOrConstant(I32));
}

/** Sums `f(new) - f(old)`. In whatever order the updates come, each one's new value is the next one's old value. */
function countAndRead(b: Builder): undefined {
  const op = b.random.pick(COUNTER_OPS);
  const operand = b.pickOrConstant(b.random.pick([I32, I32, I64]));
  const old = updateCounter(b, operand.type.bits / 32, op, operand);
  const updated = /m(in|ax)/.test(op)
    ? b.intrinsic(old.type, op.padStart(4, "s"), [old, operand])
    : b.binary(op, old, operand);
  const [before, after] = [old, updated].map((value) => b.binary("mul", value, b.binary("lshr", value, 7)));
  updateCounter(b, 0, "add", b.resize(b.binary("sub", after, before), I32));
}

const hasAtomics = (context: Context): boolean => hasSlots(context) && context.features.has("atomics");

export const ATOMIC_STATEMENTS: Statement[] = [
  { weight: 1, needs: ({ features }) => features.has("atomics"), write: count },
  { weight: 2, needs: ({ features }) => features.has("atomics"), write: countAndRead },
  onSlots(4, atomic, hasAtomics),
  onSlots(1, floatAtomic, (context) => hasAtomics(context) && context.palette.floats.length > 0),
];
