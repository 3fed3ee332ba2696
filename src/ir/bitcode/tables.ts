import { ValuePool } from "../body.ts";
import type { SourceLine } from "../module.ts";
import { AddressSpace } from "../types.ts";
import { AttributeTable } from "./attribute-table.ts";
import { MetadataTable } from "./metadata-table.ts";
import { TypeTable } from "./type-table.ts";
import { ValueTable } from "./value-table.ts";

/** What the records of a module refer to by number. */
export class Tables {
  readonly types = new TypeTable();
  readonly attributes = new AttributeTable(this.types);
  readonly values = new ValueTable(this.types, new ValuePool());
  readonly metadata = new MetadataTable(this.values);
  /** By the position of an instruction. */
  readonly sourceLines = new Map<number, SourceLine>();
  readonly scopes: string[] = [];
  readonly bundleTags: string[] = [];
  /** Of an alloca that names none. The data layout sets it. */
  stackSpace = AddressSpace.Flat;
}
