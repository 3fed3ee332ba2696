import type { Value } from "../../ir/body.ts";
import type { Global, Module, VariableSymbol } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { isOnChip, type Type, TypeKind } from "../../ir/types.ts";
import type { ProgramAlias, ProgramVariable } from "../../object/program.ts";
import { evaluateConstant } from "./constants.ts";
import { constructorPointers } from "./constructors.ts";
import { isEmitted, programSymbol } from "./symbols.ts";

/** The largest variable that may hold anything but zeros. */
const MAX_INITIALIZED_BYTES = 2 ** 30;

const isInMemory = ({ space }: Global): boolean => !isOnChip(space);

/** The variables that the output defines, with their initializers as bytes and relocations. */
export function emitVariables(module: Module): ProgramVariable[] {
  const variables: ProgramVariable[] = [];
  for (const global of module.globals) {
    if (global.kind !== "variable" || !isEmitted(global) || !isInMemory(global)) continue;
    if (global.linkage === "appending" || global.section === "llvm.metadata") continue;
    variables.push(emitVariable(module, global));
  }
  return variables.concat(constructorPointers(module));
}

export function emitVariable(module: Module, symbol: VariableSymbol): ProgramVariable {
  const { size, align } = symbol.valueType;
  const initializer = module.readInitializer(symbol);
  const isZero = initializer.op === Op.Zero || initializer.op === Op.Undef;
  if (size > MAX_INITIALIZED_BYTES && (!isZero || symbol.isConstant || symbol.section)) {
    throw module.error(symbol.position, `@${symbol.name} has ${size} bytes; the limit is ${MAX_INITIALIZED_BYTES}`);
  }
  const writer = new InitializerWriter(module, symbol, isZero ? 0 : size);
  writer.write(initializer, 0);
  const { relocations } = writer;
  const isBlank = relocations.length === 0 && !writer.bytes.some((byte) => byte !== 0);
  const constantSection = relocations.length > 0 ? ".data.rel.ro" : ".rodata";
  const { name, binding, visibility } = programSymbol(symbol);
  return {
    name,
    binding,
    visibility,
    section: symbol.section ?? (symbol.isConstant ? constantSection : isBlank ? ".bss" : ".data"),
    readOnly: symbol.isConstant && relocations.length === 0,
    align: Math.max(symbol.align, symbol.section && symbol.align ? 1 : align, !symbol.align && size > 16 ? 16 : 1),
    size,
    bytes: isBlank ? null : writer.bytes,
    relocations,
  };
}

class InitializerWriter {
  readonly bytes: Uint8Array;
  readonly relocations: ProgramVariable["relocations"] = [];
  private readonly module: Module;
  private readonly symbol: VariableSymbol;

  constructor(module: Module, symbol: VariableSymbol, size: number) {
    this.module = module;
    this.symbol = symbol;
    this.bytes = new Uint8Array(size);
  }

  write(value: Value, at: number): void {
    const { type, op } = value;
    if (op === Op.Zero || op === Op.Undef) return;
    if (op === Op.Constant && type.bits <= 64 && type.kind !== TypeKind.Vector) this.writeSmall(value, at);
    else if (op === Op.Bytes) this.bytes.set(value.data as Uint8Array, at);
    else if (op === Op.Aggregate && !hasPackedElements(type)) this.writeElements(value, at);
    else if (op === Op.BitCast && type.kind === TypeKind.Vector) this.write(value.args[0], at);
    else this.writeExpression(value, at);
  }

  private writeSmall({ type, imm, imm2 }: Value, at: number): void {
    const { bytes } = this;
    const size = type.storeSize;
    for (let index = 0; index < size; index++) bytes[at + index] = (index < 4 ? imm : imm2) >> (index * 8);
  }

  private writeElements({ type, args }: Value, at: number): void {
    const isStruct = type.kind === TypeKind.Struct;
    const stride = type.kind === TypeKind.Vector ? type.element.bits / 8 : type.element.size;
    for (let index = 0; index < args.length; index++) {
      this.write(args[index], at + (isStruct ? type.offsets[index] : index * stride));
    }
  }

  private writeExpression(value: Value, at: number): void {
    const { module, symbol } = this;
    const size = value.type.storeSize;
    const { base, bits } = evaluateConstant(module, symbol, value);
    if (!base) {
      for (let index = 0; index < size; index++) this.bytes[at + index] = Number((bits >> BigInt(index * 8)) & 0xffn);
      return;
    }
    if (size !== 8 || !isInMemory(base)) {
      const what = isInMemory(base) ? `${size} bytes of the address` : "the LDS address";
      throw module.error(symbol.position, `the initializer of @${symbol.name} cannot hold ${what} of @${base.name}`);
    }
    this.relocations.push({ offset: at, symbol: base.name, kind: "abs64", addend: Number(BigInt.asIntN(64, bits)) });
  }
}

const hasPackedElements = (type: Type): boolean => type.kind === TypeKind.Vector && type.element.bits % 8 !== 0;

export function emitAliases(module: Module): ProgramAlias[] {
  const aliases: ProgramAlias[] = [];
  for (const global of module.globals) {
    if (global.kind !== "alias" || !isInMemory(global)) continue;
    let aliasee: Global | null = global;
    let offset = 0;
    while (aliasee?.kind === "alias") {
      const { base, bits } = evaluateConstant(module, global, module.readInitializer(aliasee));
      aliasee = base;
      offset += Number(BigInt.asIntN(64, bits));
    }
    if (!aliasee || !isEmitted(aliasee)) {
      throw module.error(global.position, `the alias @${global.name} must point to a definition`);
    }
    aliases.push({ ...programSymbol(global), aliasee: aliasee.name, offset });
  }
  return aliases;
}
