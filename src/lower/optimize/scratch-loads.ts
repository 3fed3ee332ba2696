// Legalization can show that two addresses are equal where an optimizer could not. Scratch is slow enough to look.
import { type Block, standingFor, type Value } from "../../ir/body.ts";
import { Op } from "../../ir/ops.ts";
import { AddressSpace, I64 } from "../../ir/types.ts";
import { isPlainAccess } from "../effects.ts";
import { reaches } from "../value-table.ts";

/** Sees each access and call in block order, with lowered operands. It must forget at the header of a cycle. */
export class LastScratchLoad {
  private load: Value | null = null;
  private pointer: Value | null = null;
  private block: Block | null = null;

  forget(): void {
    this.pointer = null;
  }

  /** What stands for a load that repeats the last one; else null. */
  visit(value: Value): Value | null {
    if (value.op !== Op.Load || !isPlainAccess(value)) {
      this.forget();
      return null;
    }
    const pointer = value.args[0];
    // Of an i64, only the half that is read may have been loaded.
    if (pointer.type.space !== AddressSpace.Private || value.type === I64) return null;
    if (pointer === this.pointer && value.type === this.load!.type && reaches(this.block!, value.block!)) {
      return this.load!.replacement ?? standingFor(this.load!, value);
    }
    this.load = value;
    this.pointer = pointer;
    this.block = value.block;
    return null;
  }
}
