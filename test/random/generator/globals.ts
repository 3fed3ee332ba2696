// Global variables with initializers of many shapes, some of which point to each other.
import { typeName } from "../../../src/ir/type-name.ts";
import { AddressSpace, I8, I32, pointerType, type Type } from "../../../src/ir/types.ts";
import { type Builder, Operand, type Statement } from "./builder.ts";
import { times } from "./random.ts";

/** An array of `ENTRIES` structs. */
export interface Table {
  pointer: Operand;
  entry: string;
  /** By field: a number's type, or the table whose entries it points to. */
  fields: (Type | Table)[];
}

const ENTRIES = 4;
const LINKAGES = ["internal", "private", "protected", "hidden", "linkonce_odr"];

const isTable = (field: Type | Table): field is Table => "fields" in field;
const typeOf = (field: Type | Table): Type => (isTable(field) ? field.pointer.type : field);

function initializer(b: Builder, field: Type | Table): string {
  if (!isTable(field)) return String(b.randomConstant(field));
  const { pointer, entry } = field;
  return `${typeName(pointer.type)} getelementptr (${entry}, ${pointer}, i32 ${b.random.below(ENTRIES)})`;
}

function define(b: Builder): Table {
  const { random, context } = b;
  const { tables, palette } = context;
  const numbers = [I8, ...palette.all.filter(({ element }) => element.bits % 8 === 0)];
  const fields = times(random.between(1, 4), () =>
    random.pick<Type | Table>(random.chance(0.3) ? [I32, ...tables] : numbers),
  );
  const isPacked = random.chance(0.3);
  const struct = (members: string[]): string =>
    isPacked ? `<{ ${members.join(", ")} }>` : `{ ${members.join(", ")} }`;
  const entry = struct(fields.map((field) => typeName(typeOf(field))));
  const entries = times(ENTRIES, () =>
    random.chance(0.15) && !fields.some(isTable)
      ? "zeroinitializer"
      : struct(fields.map((field) => initializer(b, field))),
  );
  const space = random.pick([AddressSpace.Global, AddressSpace.Constant]);
  const name = `@entries${tables.length}`;
  const kind = `${random.pick(LINKAGES)} addrspace(${space}) ${random.pick(["constant", "constant", "global"])}`;
  const contents = entries.map((each) => `${entry} ${each}`).join(", ");
  context.declarations.add(`${name} = ${kind} [${ENTRIES} x ${entry}] [${contents}]`);
  tables.push({ pointer: new Operand(pointerType(space), name, true), entry, fields });
  return tables.at(-1)!;
}

function readField(b: Builder, { entry, fields }: Table, start: Operand, index: Operand): Operand {
  const which = b.random.below(fields.length);
  const field = fields[which];
  const type = typeOf(field);
  const place = b.emit(start.type, `getelementptr inbounds ${entry}, ${start}, ${index}, i32 ${which}`);
  const align = entry.startsWith("<") ? 1 : type.align;
  const hint = b.random.pick(["", "", ", !invariant.load !{}", ", !nontemporal !{i32 1}"]);
  const loaded = b.emit(type, `load ${typeName(type)}, ${place}, align ${align}${hint}`);
  return isTable(field) ? readField(b, field, loaded, b.constant(I32, 0)) : loaded;
}

function lookUp(b: Builder): Operand {
  const { random, context } = b;
  const table = context.tables.length === 0 || random.chance(0.3) ? define(b) : random.pick(context.tables);
  const index = random.chance(0.5) ? b.constant(I32, random.below(ENTRIES)) : b.binary("and", b.pick(I32), ENTRIES - 1);
  return readField(b, table, table.pointer, index);
}

export const GLOBAL_STATEMENT: Statement = {
  weight: 3,
  needs: ({ features }) => features.has("tables"),
  write: lookUp,
};
