// Values that are poison in some work-items, which never look at them or else freeze them first.
import { I1, I8, I32, I64, type Type } from "../../../src/ir/types.ts";
import { type Builder, Operand, type Statement } from "./builder.ts";
import { isPointer, TABLE } from "./memory.ts";

/** None wraps where the first operand is under 8 and the second under 4, even in an i8. */
const FLAGGED = ["add nsw", "add nuw", "mul nsw", "mul nuw", "shl nsw", "shl nuw", "sub nsw"];

/** Operations that a compiler shortens where it knows the upper bits. None makes a random choice. */
const CONSUMERS: ((b: Builder, x: Operand) => Operand)[] = [
  (_, x) => x,
  (b, x) => b.resize(x, I64, "sext"),
  (b, x) => b.binary("and", x, (1n << BigInt(x.type.bits - 1)) - 1n),
  (b, x) => b.binary("and", x, 127),
  (b, x) => b.binary("ashr", x, 1),
  (b, x) => b.binary("lshr", x, 2),
  (b, x) => b.binary("mul", x, x),
  (b, x) => b.binary("sdiv", x, 4),
  (b, x) => b.binary("urem", x, 10),
  (b, x) => b.compare("slt", x, 0),
  (b, x) => b.binary("mul", b.resize(x, I64, "sext"), 0x12345),
];

const RANGE = 99;

const rangedLoad = (b: Builder, type: Type, source: Operand): Operand =>
  b.emit(type, `load i${type.bits}, ${source}, align 8, !range !{${b.constant(type, 0)}, ${b.constant(type, RANGE)}}`);

/** As an optimizer leaves it, having moved a promise out of the branch that kept it. */
function promised(b: Builder, type: Type, isKept: Operand): [flagged: Operand, plain: () => Operand] {
  const { random } = b;
  const operation = random.pick(FLAGGED);
  const [op] = operation.split(" ");
  const bounded = (mask: number, otherwise: Operand): Operand =>
    b.select(isKept, b.binary("and", otherwise, mask), otherwise);
  const x = bounded(7, random.chance(0.5) ? b.pick(type) : b.binary("lshr", b.pick(type), 1));
  const large = b.binary(op === "shl" ? "and" : "lshr", b.pick(type), op === "shl" ? 7 : 1);
  const y = random.chance(0.4) ? b.constant(type, 2) : bounded(3, large);
  const isSwapped = (op === "add" || op === "mul") && random.chance(0.3);
  return [b.binary(operation, x, y), () => (isSwapped ? b.binary(op, y, x) : b.binary(op, x, y))];
}

/** The same operation without its flags must not inherit them. */
function speculate(b: Builder): Operand {
  const { random } = b;
  const isKept = b.pick(I1);
  const [flagged, plain] = promised(b, random.pick([I32, I32, I64, I8]), isKept);
  const consume = random.pick(CONSUMERS);
  b.observe(b.select(isKept, consume(b, flagged), 0));
  return consume(b, plain());
}

/** Of two equal loads, the first has a range that it may not keep. */
function reloadWithoutRange(b: Builder): Operand {
  const source = b.random.pick([TABLE, b.input, b.find(isPointer) ?? TABLE]);
  const ranged = rangedLoad(b, I32, source);
  const plain = b.emit(I32, `load i32, ${source}, align 8`);
  b.observe(b.select(b.compare("ult", plain, RANGE), ranged, 0));
  return b.random.pick(CONSUMERS)(b, plain);
}

/** Whatever a frozen value is, all its users agree on it. One of them sees it through assembly that hides it. */
export function checkFrozen(b: Builder, value: Operand): void {
  const frozen = b.emit(value.type, `freeze ${value}`);
  const hidden = b.emit(value.type, `call i${value.type.bits} asm "; identity", "=v,0"(${frozen})`);
  const consume = b.random.pick(CONSUMERS);
  b.observe(b.compare("eq", consume(b, frozen), consume(b, hidden)));
}

function freezePoison(b: Builder): undefined {
  const { random } = b;
  const type = random.pick([I32, I32, I64]);
  const sources = [
    () => promised(b, type, b.pick(I1))[0],
    () => b.binary(random.pick(["shl", "lshr", "ashr"]), b.binary("and", b.pick(type), 255), b.pick(type)),
    () => b.binary(random.pick(["or disjoint", "sub nuw"]), b.binary("and", b.pick(type), 63), b.pick(type)),
    () => b.cast("zext nneg", b.pick(I8), type),
    () => b.intrinsic(type, random.pick(["ctlz", "cttz"]), [b.binary("and", b.pick(type), 1), b.constant(I1, 1)]),
    () => rangedLoad(b, type, b.input),
    () => b.select(b.pick(I1), b.binary("and", b.pick(type), 63), poisonOf(b, type)),
  ];
  const value = random.pick(sources)();
  const isRead = b.context.features.has("cross-lane") && random.chance(0.3);
  checkFrozen(b, isRead ? b.intrinsic(type, "amdgcn.readfirstlane", [value]) : value);
}

export const poisonOf = ({ random }: Builder, type: Type): Operand =>
  new Operand(type, random.pick(["poison", "undef"]), true);

export const POISON_STATEMENTS: Statement[] = [
  { weight: 3, needs: ({ features }) => features.has("poison"), write: speculate },
  { weight: 1, needs: ({ features }) => features.has("poison"), divergent: true, write: reloadWithoutRange },
  { weight: 2, needs: ({ features }) => features.has("poison") && features.has("asm"), write: freezePoison },
];
