import type { Value } from "../../ir/body.ts";
import type { Global, Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, type Type, TypeKind } from "../../ir/types.ts";

/** The address of `base`, if any, plus `bits`. */
export interface ConstantValue {
  base: Global | null;
  bits: bigint;
}

/** Pointers into these spaces are offsets, and cast to flat ones only through an aperture. */
const isSegment = ({ space }: Type): boolean =>
  space === AddressSpace.Local || space === AddressSpace.Private || space === AddressSpace.Region;

/** Folds a scalar or vector constant in the initializer of `owner`, as far as a relocation can express it. */
export function evaluateConstant(module: Module, owner: Global, root: Value): ConstantValue {
  const unsupported = (value: Value): Error =>
    module.error(
      owner.position,
      `the initializer of @${owner.name} has a ${Op[value.op]} that no relocation can express`,
    );

  const number = (value: Value): bigint => {
    const { base, bits } = evaluate(value);
    if (base) throw unsupported(root);
    return bits;
  };

  const evaluate = (value: Value): ConstantValue => {
    const { base, bits } = unwrapped(value);
    return { base, bits: BigInt.asUintN(value.type.bits, bits) };
  };

  const unwrapped = (value: Value): ConstantValue => {
    const { type, args } = value;
    const plain = (bits: bigint): ConstantValue => ({ base: null, bits });
    if (value.op === Op.Zero || value.op === Op.Undef) return plain(0n);
    if (value.op === Op.Aggregate) {
      return plain(args.reduceRight((bits, element) => (bits << BigInt(type.element.bits)) | number(element), 0n));
    }
    if (type.kind === TypeKind.Vector && value.op !== Op.BitCast) throw unsupported(value);
    switch (value.op) {
      case Op.Constant:
        if (typeof value.data === "bigint") return plain(value.data);
        return plain((BigInt(value.imm2 >>> 0) << 32n) | BigInt(value.imm >>> 0));
      case Op.Global:
        return { base: value.data as Global, bits: 0n };
      case Op.BitCast:
      case Op.PtrToInt:
      case Op.IntToPtr:
      case Op.Trunc:
        return type.bits === args[0].type.bits ? evaluate(args[0]) : plain(number(args[0]));
      case Op.AddrSpaceCast:
        if (!isSegment(type) && !isSegment(args[0].type) && type.bits === args[0].type.bits) return evaluate(args[0]);
        // Null in a segment is all ones.
        if (isSegment(type) && !isSegment(args[0].type) && number(args[0]) === 0n) return plain(-1n);
        throw unsupported(value);
      case Op.GetElementPtr: {
        const { base, bits } = evaluate(args[0]);
        const indices = args.slice(1).map((index) => BigInt.asIntN(index.type.bits, number(index)));
        return { base, bits: bits + elementOffset(value.data as Type, indices) };
      }
      case Op.Add: {
        const [left, right] = args.map(evaluate);
        if (left.base && right.base) throw unsupported(value);
        return { base: left.base ?? right.base, bits: left.bits + right.bits };
      }
      case Op.Sub: {
        const [left, right] = args.map(evaluate);
        if (right.base && right.base !== left.base) throw unsupported(value);
        return { base: right.base ? null : left.base, bits: left.bits - right.bits };
      }
      case Op.Mul:
        return plain(number(args[0]) * number(args[1]));
      case Op.Xor:
        return plain(number(args[0]) ^ number(args[1]));
      default:
        throw unsupported(value);
    }
  };
  return evaluate(root);
}

function elementOffset(source: Type, [first = 0n, ...path]: bigint[]): bigint {
  let type = source;
  let offset = first * BigInt(type.size);
  for (const index of path) {
    const isStruct = type.kind === TypeKind.Struct;
    offset += isStruct ? BigInt(type.offsets[Number(index)]) : index * BigInt(type.element.size);
    type = isStruct ? type.members[Number(index)] : type.element;
  }
  return offset;
}
