import { type Attributes, type ParamInfo, PLAIN_PARAM } from "../module.ts";
import { typeName } from "../type-name.ts";
import type { Type } from "../types.ts";
import { type BitRecord, malformed } from "./bitstream.ts";
import { ATTRIBUTE_NAMES } from "./codes.ts";
import type { TypeTable } from "./type-table.ts";

enum Form {
  Bare = 0,
  Number = 1,
  Key = 3,
  KeyAndValue = 4,
  BareType = 5,
  Type = 6,
  Range = 7,
  RangeList = 8,
}

const RESULT_SLOT = 0;
const FUNCTION_SLOT = 0xffffffff;

/** The attributes of a function or a call, spelled as the text reader would have them. */
export class AttributeList {
  readonly slots = new Map<number, ParamInfo>();
  /** Of the first two parameters; 0 where none is stated. */
  firstAlign = 0;
  secondAlign = 0;

  get attributes(): Attributes {
    return (this.slots.get(FUNCTION_SLOT) ?? PLAIN_PARAM).attributes;
  }

  get result(): ParamInfo {
    return this.slots.get(RESULT_SLOT) ?? PLAIN_PARAM;
  }

  param(index: number): ParamInfo {
    return this.slots.get(index + 1) ?? PLAIN_PARAM;
  }
}

const alignOf = ({ attributes }: ParamInfo): number => Number(attributes.get("align") ?? 0) | 0;

/** Groups name types, and old files have them before the types, so they are decoded on first use. */
export class AttributeTable {
  private readonly types: TypeTable;
  private readonly groups = new Map<number, BitRecord>();
  private readonly lists: (AttributeList | number[])[] = [new AttributeList()];

  constructor(types: TypeTable) {
    this.types = types;
  }

  addGroup(record: BitRecord): void {
    this.groups.set(record.take(), record.copy());
  }

  addList(record: BitRecord): void {
    this.lists.push(record.lows.slice(0, record.length));
  }

  get(id: number): AttributeList {
    const known = this.lists[id] ?? malformed("an attribute list is not defined");
    if (known instanceof AttributeList) return known;
    const list = new AttributeList();
    for (const groupId of known) {
      const group = (this.groups.get(groupId) ?? malformed("an attribute group is not defined")).rewind();
      group.skip(1);
      list.slots.set(group.take(), this.decode(group));
    }
    list.firstAlign = alignOf(list.param(0));
    list.secondAlign = alignOf(list.param(1));
    this.lists[id] = list;
    return list;
  }

  private decode(record: BitRecord): ParamInfo {
    const attributes = new Map<string, string>();
    let pointee: Type | null = null;
    while (record.left > 0) {
      const form: Form = record.take();
      if (form === Form.Key || form === Form.KeyAndValue) {
        attributes.set(takeTerminated(record), form === Form.Key ? "" : takeTerminated(record));
        continue;
      }
      const code = record.take();
      const name = ATTRIBUTE_NAMES[code - 1] ?? malformed(`attribute ${code} is not one that LLVM 22 has`);
      if (form === Form.Type) pointee = this.types.sized(record.take());
      attributes.set(name, form === Form.Type ? typeName(pointee!) : takeArgument(record, form, name));
    }
    return { attributes, pointee };
  }
}

function takeTerminated(record: BitRecord): string {
  const end = record.lows.indexOf(0, record.at);
  if (end < 0) malformed("a string does not end");
  const text = record.takeText(end - record.at);
  record.skip(1);
  return text;
}

function takeArgument(record: BitRecord, form: Form, name: string): string {
  switch (form) {
    case Form.Bare:
    case Form.BareType:
      return "";
    case Form.Number: {
      const number = record.takeBig();
      if (name === "captures") return number === 0n ? "none" : "address, provenance";
      return name === "memory" ? memoryEffects(number) : String(number);
    }
    case Form.Range: {
      const bits = record.take();
      return `i${bits} ${takeRange(record, bits)}`;
    }
    case Form.RangeList: {
      const count = record.take();
      const bits = record.take();
      const ranges: string[] = [];
      while (ranges.length < count) ranges.push(`(${takeRange(record, bits)})`);
      return ranges.join(", ");
    }
    default:
      return malformed("an unknown kind of attribute");
  }
}

/** The ends of a range of wide integers are skipped, since nothing uses them. */
export function takeRange(record: BitRecord, bits: number): string {
  if (bits <= 64) return `${record.takeSigned()}, ${record.takeSigned()}`;
  record.take();
  record.skip(record.lows[record.at - 1] + record.highs[record.at - 1]);
  return "0, 0";
}

const ACCESSES = ["none", "read", "write", "readwrite"];

/** Two bits for each kind of memory. A version in the top byte says that errno comes before the rest. */
function memoryEffects(coded: bigint): string {
  const access = (place: number): string => ACCESSES[Number((coded >> BigInt(2 * place)) & 3n)];
  const rest = access(coded >> 56n === 0n ? 2 : 3);
  const special = ["argmem", "inaccessiblemem"].flatMap((name, place) =>
    access(place) === rest ? [] : `${name}: ${access(place)}`,
  );
  return (rest === "none" && special.length > 0 ? special : [rest, ...special]).join(", ");
}
