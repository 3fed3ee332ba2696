import { WavecError } from "../../error.ts";
import { appended, slotsFor } from "../../lists.ts";
import { ATTACHED_FLAGS, ATTACHMENT_RULES, applyResultRange, BAD_RANGE } from "../attachments.ts";
import { type Block, type Body, NO_ARGS, type Value } from "../body.ts";
import { bindCall, type IntrinsicCallee, intrinsicCallee } from "../callee.ts";
import type { CallSite, Global, Metadata, SourceLine } from "../module.ts";
import { Op } from "../ops.ts";
import { NUMBERED_CONVENTIONS } from "../symbols.ts";
import { METADATA, type Type, TypeKind, VOID } from "../types.ts";
import { upgradeBody } from "../upgrade.ts";
import type { AttributeList } from "./attribute-table.ts";
import { type BitRecord, type Bitstream, type BlockSpan, malformed } from "./bitstream.ts";
import { BlockId, flagsOf } from "./codes.ts";
import { Code, readInstruction } from "./instructions.ts";
import { Operands } from "./operands.ts";
import type { Tables } from "./tables.ts";

/** Bits of a call's second operand. The calling convention is between the first two. */
enum Marker {
  Tail = 1,
  MustTail = 1 << 14,
  NoTail = 1 << 16,
  HasFlags = 1 << 17,
}

const VALUE_NAME = 1;

export function conventionOf(number: number): string {
  const convention = NUMBERED_CONVENTIONS.get(number);
  if (!convention) throw new WavecError(`calling convention ${number} does not exist on AMD GPUs`);
  return convention;
}

/** Reads one definition as it is written, and fills in what its symbol says about its body. */
export class FunctionReader {
  readonly body: Body;
  /** Of the function itself, but for its debug information. */
  readonly attachments = new Map<string, Metadata>();
  private readonly stream: Bitstream;
  private readonly tables: Tables;
  private readonly operands: Operands;
  private readonly references = new Set<Global>();
  private readonly intrinsics = new Map<Global, IntrinsicCallee>();
  /** By the numbers that attachments use; null for one that was dropped. */
  private readonly instructions: (Value | null)[] = [];
  private blocksRead = 0;
  private sourceLine: SourceLine | null = null;
  /** The tag of a bundle that the next call has, if it is one that matters. */
  private bundle: string | null = null;

  constructor(stream: Bitstream, tables: Tables, body: Body) {
    this.stream = stream;
    this.tables = tables;
    this.body = body;
    this.operands = new Operands(tables, this.body);
  }

  read(span: BlockSpan): void {
    const { body, operands } = this;
    const { values, metadata } = this.tables;
    const firstValue = values.entries.length;
    const firstNode = metadata.entries.length;
    values.pool = body;
    values.onAddress = (symbol) => {
      symbol.addressTaken = true;
      this.references.add(symbol);
    };
    try {
      for (const [i, type] of body.symbol.valueType.members.entries()) {
        const param = operands.define(body.create(Op.Argument, type, NO_ARGS, span.start >>> 3));
        param.imm = i;
        param.imm2 = body.symbol.params[i].attributes.has("inreg") ? 1 : 0;
        body.params.push(param);
      }
      this.stream.read(
        span,
        (record) => this.readRecord(record, span),
        (inner) => this.readBlock(inner, firstValue),
      );
    } finally {
      values.entries.length = firstValue;
      metadata.entries.length = firstNode;
      values.onAddress = null;
    }
    if (this.blocksRead === 0 || this.blocksRead < body.blocks.length) malformed("a function is not complete");
    if (operands.forward.size > 0) malformed("a value is not defined");
    body.symbol.references = [...this.references];
    if (operands.needsUpgrade) upgradeBody(body);
  }

  private readBlock(inner: BlockSpan, firstValue: number): void {
    const { stream, tables } = this;
    if (inner.id === BlockId.Constants) tables.values.readConstants(stream, inner);
    if (inner.id === BlockId.Metadata) tables.metadata.read(stream, inner);
    if (inner.id === BlockId.Attachments) stream.read(inner, (record) => this.attach(record));
    if (inner.id !== BlockId.Names) return;
    const names = this.body.symbol.paramNames;
    stream.read(inner, (record) => {
      const index = record.take() - firstValue;
      if (record.code === VALUE_NAME && index >= 0 && index < names.length) names[index] = record.takeText();
    });
  }

  /** Pairs of a kind and a node, after the number of an instruction unless they are the function's. */
  private attach(record: BitRecord): void {
    const metadata = this.tables.metadata;
    const ofFunction = record.length % 2 === 0;
    const value = ofFunction ? null : this.instructions[record.take()];
    while (record.left > 0) {
      const name = metadata.kinds.get(record.take()) ?? "";
      const id = record.take();
      if (ofFunction) this.attachments.set(name, metadata.get(id));
      const start = ofFunction && name === "dbg" ? metadata.startOf(id) : null;
      if (start !== null) this.tables.sourceLines.set(this.body.symbol.position, start);
      if (!value) continue;
      if (ATTACHMENT_RULES.get(name)?.(value, metadata.get(id)) === false) malformed(BAD_RANGE);
      value.flags |= ATTACHED_FLAGS.get(name) ?? 0;
    }
  }

  /** The record follows its instruction: a line, a column and a scope, or nothing to repeat the last. */
  private locate(record: BitRecord): void {
    if (record.code === Code.Location) {
      const [line, column] = [record.take(), record.take()];
      const file = this.tables.metadata.fileOf(record.take() - 1);
      this.sourceLine = file === null ? null : { file, line, column };
    }
    const value = this.instructions.at(-1);
    if (value && this.sourceLine) this.tables.sourceLines.set(value.position, this.sourceLine);
  }

  private readRecord(record: BitRecord, span: BlockSpan): void {
    const { body, operands } = this;
    const code = record.code;
    operands.record = record;
    if (code === Code.Location || code === Code.SameLocation) {
      this.locate(record);
      return;
    }
    if (code >= Code.FirstDebugRecord && code <= Code.LastDebugRecord) return;
    if (code === Code.DeclareBlocks) {
      const count = record.take();
      if (body.blocks.length > 0 || count > (span.end - span.start) / span.width) malformed("a bad count of blocks");
      operands.declareBlocks(count);
    } else if (code === Code.Bundle) {
      const tag = this.tables.bundleTags[record.take()] ?? malformed("a bundle's tag is not defined");
      if (tag !== "convergencectrl") this.bundle = tag;
    } else {
      const block = body.blocks[this.blocksRead] ?? malformed("an instruction is in no block");
      const value = code === Code.Call ? this.readCall() : readInstruction(operands, block);
      this.instructions.push(value && this.append(value.type === VOID ? value : operands.define(value), block));
    }
  }

  private append(value: Value, block: Block): Value {
    value.block = block;
    if (value.op === Op.Phi && block.values.length > 0) malformed("a phi is not at the start of its block");
    (value.op === Op.Phi ? block.phis : block.values).push(value);
    if (value.op >= Op.Jump) {
      for (const succ of block.succs) succ.preds = appended(succ.preds, block);
      this.blocksRead++;
    }
    if (castsAddressSpace(value)) this.body.symbol.castsAddressSpace = true;
    return value;
  }

  /** Null for a call that only describes the source program. */
  private readCall(): Value | null {
    const { operands, tables } = this;
    const record = operands.record;
    const list = tables.attributes.get(record.take());
    const markers = record.take();
    const flags = markers & Marker.HasFlags ? flagsOf(Op.Call, record.take()) : 0;
    const type = tables.types.get(record.take());
    if (type.kind !== TypeKind.Function) malformed("a call has no function type");
    const id = operands.id();
    const symbol = tables.values.globalAt(id);
    const assembly = tables.values.assemblyAt(id);
    const intrinsic = symbol && (this.intrinsics.get(symbol) ?? this.noteCallee(symbol));
    let call: Value | null;
    if (intrinsic) {
      call = this.readIntrinsicCall(intrinsic, type, list);
    } else if (assembly) {
      call = operands.create(Op.InlineAsm, type.element, this.readArguments(type));
      const { text, constraints, hasSideEffects } = assembly;
      call.data = { text, constraints, hasSideEffects, params: call.args.map((_, i) => list.param(i)) };
    } else {
      const callee = symbol ? tables.values.addressOf(symbol, record.position) : operands.any(id);
      if (callee.type.kind !== TypeKind.Pointer) malformed("a callee is not a pointer");
      const args = this.readArguments(type);
      call = operands.create(Op.Call, type.element, [...args, callee]);
      call.data = callSite(type, list, markers, args);
      if (!symbol) this.body.symbol.callsIndirectly = true;
    }
    if (!call) return null;
    if (this.bundle !== null && (call.op !== Op.Intrinsic || call.type !== VOID)) {
      throw new WavecError(`the operand bundle "${this.bundle}" is not supported`);
    }
    this.bundle = null;
    call.flags = flags;
    if (!applyResultRange(call, list.result)) malformed(BAD_RANGE);
    return call;
  }

  /** Returns the intrinsic that it is, if any. */
  private noteCallee(symbol: Global): IntrinsicCallee | null {
    const { name } = symbol;
    this.references.add(symbol);
    if (!name.startsWith("llvm.")) return null;
    const callee = intrinsicCallee(name);
    if (!callee) throw new WavecError(`${name} is not an intrinsic that wavec knows`);
    if (name.includes("addrspacecast")) this.body.symbol.castsAddressSpace = true;
    this.intrinsics.set(symbol, callee);
    return callee;
  }

  private readIntrinsicCall(callee: IntrinsicCallee, type: Type, list: AttributeList): Value | null {
    if (callee.current?.isDebug) return null;
    const call = this.operands.create(Op.Intrinsic, type.element, this.readArguments(type));
    call.imm = list.firstAlign;
    call.imm2 = list.secondAlign;
    const fault = bindCall(call, callee);
    if (fault !== null) throw new WavecError(fault);
    this.operands.needsUpgrade ||= call.data === callee.old;
    return call;
  }

  private readMetadata(): Value {
    const node = this.body.compound(Op.Metadata, METADATA, NO_ARGS, this.operands.record.position);
    node.data = this.tables.metadata.get(this.operands.id());
    return node;
  }

  private readArguments(type: Type): Value[] {
    const operands = this.operands;
    const { members } = type;
    const args = slotsFor<Value>(members.length, null!);
    for (let i = 0; i < members.length; i++)
      args[i] = members[i] === METADATA ? this.readMetadata() : operands.typed(members[i]);
    while (type.special && operands.record.left > 0) args.push(operands.any());
    return args;
  }
}

function callSite(type: Type, list: AttributeList, markers: number, args: Value[]): CallSite {
  const tail =
    markers & Marker.MustTail ? "musttail" : markers & Marker.NoTail ? "notail" : markers & Marker.Tail ? "tail" : "";
  const convention = conventionOf((markers >> 1) & 1023);
  return {
    type,
    convention,
    attributes: list.attributes,
    result: list.result,
    params: args.map((_, i) => list.param(i)),
    tail,
  };
}

/** In itself, or in a constant that it uses. */
function castsAddressSpace(value: Value): boolean {
  if (value.op === Op.AddrSpaceCast) return true;
  const { args } = value;
  for (let i = 0; i < args.length; i++) if (!args[i].divergent && castsAddressSpace(args[i])) return true;
  return false;
}
