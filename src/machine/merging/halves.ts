// Two 16-bit accesses as one of a dword. The peepholes then fold most of the code that parts or joins the halves.
import { Feature } from "../../isa/features.ts";
import { Format, type Mnemonic } from "../../isa/opcode.ts";
import { accessOf } from "../aliasing.ts";
import type { Builder } from "../builder.ts";
import { dataSlot, memoryOp, Transfer } from "../memory-ops.ts";
import { Bank, type Inst, Kind, type MachineFunction, type Temp } from "../mir.ts";
import { V } from "../mnemonics.ts";
import { setResult } from "./accesses.ts";

export function isHalfAccess({ target }: MachineFunction, inst: Inst): boolean {
  const { plain, bytes, scattered } = accessOf(inst);
  const { format } = inst.opcode;
  return (
    bytes === 2 &&
    plain &&
    !scattered &&
    (format === Format.Ds || format === Format.Global) &&
    target.has(Feature.D16Loads)
  );
}

/** `builder` puts code before a store, and after a load. */
export function mergeHalves(fn: MachineFunction, kept: Inst, gone: Inst, builder: () => Builder): boolean {
  const [lower, upper] = kept.immediate < gone.immediate ? [kept, gone] : [gone, kept];
  const { align, isStore } = accessOf(lower);
  if (!isHalfAccess(fn, kept) || !isHalfAccess(fn, gone) || lower.immediate + 2 !== upper.immediate || align < 4)
    return false;
  const { format } = kept.opcode;
  const slot = dataSlot(format);
  if (isStore) {
    const [low, high] = [lower.args[slot], upper.args[slot]];
    if (low.bank !== Bank.Vector || high.bank !== Bank.Vector) return false;
    kept.args[slot] = joined(builder(), low, high);
  } else {
    const [low, high] = [lower.dst!, upper.dst!];
    const whole = fn.temp(Bank.Vector);
    whole.uses = 2;
    setResult(fn, kept, [whole]);
    extract(builder(), low, whole, 0);
    extract(builder(), high, whole, 16);
  }
  kept.opcode = fn.target.opcode(memoryOp(format, isStore ? Transfer.Store : Transfer.Load, 4))!;
  kept.immediate = lower.immediate;
  const access = accessOf(kept);
  access.bytes = 4;
  access.align = align;
  access.invariant &&= accessOf(gone).invariant;
  return true;
}

function joined(b: Builder, low: Temp, high: Temp): Temp {
  const [sixteen, mask] = [b.fn.constant(16), b.fn.constant(0xffff)];
  if (high.def?.opcode.id === V.lshrrev_b32 && high.def.args[0] === sixteen && high.def.args[1] === low) return low;
  const masked = low.width <= 16 ? low : b.emit(V.and_b32, [low, mask]).dst!;
  masked.width = Math.min(masked.width, 16);
  return b.emit(V.or_b32, [masked, b.emit(V.lshlrev_b32, [sixteen, high]).dst!]).dst!;
}

/** Gives the result of a 16-bit load a definition that extends it as the load did. */
function extract(b: Builder, half: Temp, whole: Temp, offset: number): void {
  const make = (id: Mnemonic, args: Temp[]): Inst => b.append(Kind.Op, b.opcode(id), half, args);
  const isSigned = half.width > 16;
  const sixteen = b.fn.constant(16);
  if (offset === 16) make(isSigned ? V.ashrrev_i32 : V.lshrrev_b32, [sixteen, whole]);
  else if (isSigned) make(V.bfe_i32, [whole, b.fn.constant(0), sixteen]);
  else make(V.and_b32, [whole, b.fn.constant(0xffff)]);
}
