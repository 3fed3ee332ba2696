// The contract between lowering and selection, as a check. A failure is a bug in wavec.
import type { Block, Body, Value } from "../ir/body.ts";
import type { Global } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { typeName } from "../ir/type-name.ts";
import { AddressSpace, F16, F32, F64, I1, I16, I32, I64, type Type, TypeKind } from "../ir/types.ts";
import { hasSideEffects } from "./dead-code.ts";
import { PACKED_FLOAT_OPS, PACKED_INTEGER_OPS } from "./expand/packed.ts";
import { isSame, isWhole } from "./values.ts";

const isTuple = (type: Type): boolean => type.kind === TypeKind.Vector && type.element === I32 && type.count > 1;
const isPair = (type: Type): boolean => type.count === 2 && (type.element === I16 || type.element === F16);
const isInteger = (type: Type): boolean => type.kind === TypeKind.Int;
const isNumber = (type: Type): boolean => isInteger(type) && type !== I1;
const isPointer = (type: Type): boolean => type.kind === TypeKind.Pointer;
const isStorable = (type: Type): boolean => type !== I1 && type.bits > 0;
const isLongFloat = (type: Type): boolean => type === F32 || type === F64;

type Check = (type: Type, operands: Type[], value: Value) => boolean;

const uniform =
  (accepts: (type: Type) => boolean): Check =>
  (type, operands) =>
    accepts(type) && operands.every((operand) => operand === type);

const anything: Check = () => true;

const CHECKS: [Op[], Check][] = [
  [[Op.Add, Op.Sub, Op.Mul, Op.Shl, Op.LShr, Op.AShr, Op.SMin, Op.SMax, Op.UMin, Op.UMax], uniform(isNumber)],
  [[Op.And, Op.Or, Op.Xor], uniform(isInteger)],
  [[Op.UMulHigh, Op.SMulHigh, Op.FShr, Op.Ctpop, Op.BitReverse, Op.BSwap], uniform((type) => type === I32)],
  [[Op.UAddSat, Op.USubSat, Op.SAddSat, Op.SSubSat], uniform((type) => type === I32)],
  [[Op.Abs], (type, [x]) => isNumber(type) && x === type],
  [[Op.Ctlz, Op.Cttz], (type, [x, flag]) => type === I32 && x === I32 && flag === I1],
  [[Op.ICmp], (type, [x, y]) => type === I1 && x === y && (isNumber(x) || isPointer(x))],
  [[Op.Trunc], (type, [x]) => isInteger(type) && isInteger(x) && type.bits < x.bits],
  [[Op.ZExt, Op.SExt], (type, [x]) => isInteger(type) && isInteger(x) && type.bits > x.bits],
  [[Op.Select], (type, [condition, x, y]) => condition === I1 && x === type && y === type && isWhole(type)],
  [[Op.Phi], uniform(isWhole)],
  [[Op.FAdd, Op.FSub, Op.FMul, Op.Fma, Op.FMulAdd, Op.FNeg, Op.FAbs, Op.CopySign], uniform((type) => type.isFloat)],
  [
    [Op.MinNum, Op.MaxNum, Op.Floor, Op.Ceil, Op.FTrunc, Op.RoundEven, Op.Canonicalize],
    uniform((type) => type.isFloat),
  ],
  [[Op.Ldexp], (type, [x, exponent]) => type.isFloat && x === type && exponent === I32],
  [[Op.FCmp], (type, [x, y]) => type === I1 && x === y && x.isFloat],
  [[Op.FPExt], (type, [x]) => (x === F16 && type === F32) || (x === F32 && type === F64)],
  [[Op.FPTrunc], (type, [x]) => (x === F32 && type === F16) || (x === F64 && type === F32)],
  [[Op.FPToSI, Op.FPToUI], (type, [x]) => type === I32 && isLongFloat(x)],
  [[Op.SIToFP, Op.UIToFP], (type, [x]) => isLongFloat(type) && x === I32],
  [[Op.BitCast], (type, [x]) => type.bits === x.bits && type !== x && type.bits <= 64],
  [[Op.PtrAdd], (type, [x, offset]) => isPointer(type) && x === type && offset === (type.bits === 64 ? I64 : I32)],
  [[Op.PtrToInt], (type, [x]) => isPointer(x) && isInteger(type) && type.bits === x.bits],
  [[Op.IntToPtr], (type, [x]) => isPointer(type) && isInteger(x) && type.bits === x.bits],
  [[Op.AddrSpaceCast], (type, [x]) => isPointer(type) && isPointer(x) && type !== x],
  [
    [Op.Aggregate],
    (type, parts) => isTuple(type) && parts.length === type.count && parts.every((part) => part === I32),
  ],
  [
    [Op.ExtractElement],
    (type, [x], { args }) => (type === I32 || type === I1) && args[1].op === Op.Constant && args[1].imm < x.count,
  ],
  [[Op.Alloca], (type) => type.space === AddressSpace.Private],
  [[Op.Load], (type, [pointer]) => isStorable(type) && isPointer(pointer)],
  [[Op.Store], (_, [x, pointer]) => isStorable(x) && isPointer(pointer)],
  [
    [Op.AtomicRmw, Op.CmpXchg],
    (type, [pointer, x]) => type === x && type.bits >= 32 && pointer.space !== AddressSpace.Private,
  ],
  [
    [Op.Call],
    (_, pieces) => pieces.slice(0, -1).every((piece) => piece === I32 || piece.space === AddressSpace.Private),
  ],
  [[Op.Return], (_, pieces) => pieces.every((piece) => piece === I32)],
  [[Op.Branch], (_, [condition], { block }) => condition === I1 && block!.succs[0] !== block!.succs[1]],
  [[Op.Fence, Op.Intrinsic, Op.InlineAsm, Op.Jump], anything],
];

function fail(body: Body, block: Block, what: string): never {
  throw new Error(`illegal IR in block ${block.index} of @${body.symbol.name}: ${what}`);
}

const describe = (value: Value): string =>
  `%${value.id} = ${Op[value.op]} ${typeName(value.type)} (${value.args.map((arg) => typeName(arg.type)).join(", ")})`;

function isLegalLeaf(body: Body, leaf: Value): boolean {
  // Of LDS variables, only an external one can be left for the driver to place.
  const global = leaf.op === Op.Global ? (leaf.data as Global) : null;
  if (global !== null) return global.space !== AddressSpace.Local || global.linkage === "external";
  if (leaf.op === Op.Argument) return body.params[leaf.imm] === leaf;
  if (leaf.op === Op.Constant) return leaf.type.bits >= 64 || (leaf.imm2 === 0 && leaf.imm >>> 0 < 2 ** leaf.type.bits);
  return leaf.op === Op.Undef || leaf.op === Op.Metadata;
}

let checks: Map<Op, (typeof CHECKS)[number][1]> | undefined;

function verifyValues(body: Body): void {
  checks ??= new Map(CHECKS.flatMap(([ops, check]) => ops.map((op) => [op, check] as const)));
  /** By id. A value that is in no block has the place 0. */
  const places = new Int32Array(body.valueCount);
  const used = new Uint8Array(body.valueCount);
  let count = 0;
  for (const block of body.blocks) {
    for (const value of [...block.phis, ...block.values]) {
      places[value.id] = ++count;
      for (const arg of value.args) used[arg.id] = 1;
    }
  }
  for (const block of body.blocks) {
    for (const value of [...block.phis, ...block.values]) {
      const require = (holds: boolean, what: string) => holds || fail(body, block, `${describe(value)} ${what}`);
      const types = value.args.map((arg) => arg.type);
      require(value.block === block, "names another block");
      require(value.op >= Op.Jump === (value === block.terminator), "is out of place");
      require(isWhole(value.type) || isTuple(value.type) || isPair(value.type), "has an illegal type");
      const packedOps = value.type.element === F16 ? PACKED_FLOAT_OPS : PACKED_INTEGER_OPS;
      const check = isPair(value.type) && packedOps.includes(value.op) ? uniform(isPair) : checks.get(value.op);
      require(check?.(value.type, types, value) === true, "is not a legal operation");
      require(used[value.id] === 1 || hasSideEffects(value), "is dead");
      for (const [i, arg] of value.args.entries()) {
        require(arg.replacement === null, "uses a replaced value");
        if (arg.block === null)
          require((isWhole(arg.type) || isPair(arg.type)) && isLegalLeaf(body, arg), "has an illegal operand");
        else if (value.op === Op.Phi)
          require(places[arg.id] > 0 && arg.block.dominates(block.preds[i]), "has an input out of reach");
        else
          require(places[arg.id] > 0 &&
            places[arg.id] < places[value.id] &&
            arg.block.dominates(block), "has an operand out of reach");
      }
      if (value.op !== Op.Phi) continue;
      const inputs = value.args.filter((arg) => arg !== value);
      require(value.args.length === block.preds.length, "does not match its edges");
      require(!inputs.every((input) => isSame(input, inputs[0])), "has one input");
    }
  }
}

function verifyGraph(body: Body): void {
  const { blocks } = body;
  for (const [index, block] of blocks.entries()) {
    const require = (holds: boolean, what: string) => holds || fail(body, block, what);
    const { preds, succs, cycle, terminator } = block;
    require(block.index === index, "its index is stale");
    require((terminator.op === Op.Return) === (index === blocks.length - 1), "only the last block returns");
    require(succs.length === [Op.Return, Op.Jump, Op.Branch].indexOf(terminator.op), "it has the wrong successors");
    require(index === 0 ? preds.length === 0 : preds.length > 0 || terminator.op === Op.Return, "it is unreachable");
    require(preds.every(
      (pred) => blocks[pred.index] === pred && pred.succs.includes(block),
    ), "a predecessor disowns it");
    require(succs.every((succ) => blocks[succ.index] === succ && succ.preds.includes(block)), "a successor disowns it");
    require(cycle === null || cycle.contains(block), "it lies outside its cycle");
    if (cycle?.header !== block) {
      require(preds.every((pred) => pred.index < index), "an edge goes back to it");
      continue;
    }
    require(preds.length === 2 && preds.every((pred) => pred.succs.length === 1), "a header needs two jumps to it");
    require(preds[0].index === index - 1 && preds[0].cycle === cycle.parent, "its preheader is misplaced");
    require(preds[1] === cycle.last && preds[1].cycle === cycle, "its latch is misplaced");
  }
}

export function verifyLegal(body: Body): void {
  verifyGraph(body);
  verifyValues(body);
}
