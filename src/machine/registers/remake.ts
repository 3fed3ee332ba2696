// Where VGPRs run out, computes cheap values again in each block that uses them, in place of spilling them. That pays
// for offsets from a common base, such as the addresses that are hoisted out of a loop.
import { listOf, mapped } from "../../lists.ts";
import { refreshLiveness } from "../liveness.ts";
import { Bank, type Block, Inst, isVector, Kind, type MachineFunction, type Temp } from "../mir.ts";

const INTEGER_OPERATION = /^v_(and|x?or|add|sub|subrev|lshl|lshlrev|lshrrev|ashrrev|bfe)_(\w+_)?[biu]32$/;

/** The one VGPR that a single cheap instruction makes this value from, with constants; or null. */
function baseOf(temp: Temp): Temp | null {
  const { kind, opcode, traits, dst, sdst, args } = temp.def!;
  if (kind !== Kind.Op || dst !== temp || sdst !== null || traits !== 0) return null;
  // Floats are left alone, since their mode may differ where they are used.
  if (temp.bank !== Bank.Vector || !INTEGER_OPERATION.test(opcode.name)) return null;
  const [base, other] = args.filter(({ bank }) => bank !== Bank.Constant);
  return other === undefined && base?.bank === Bank.Vector && base.dwords === 1 ? base : null;
}

export function remakeCheapValues(fn: MachineFunction): void {
  const limit = fn.frame.maxVgprs - 2;
  // Helper lanes may have stopped by the time of a use that reads them.
  if (fn.vectorDemand <= limit || fn.lanePlan?.tracksLiveLanes) return;
  const bases = new Map<Temp, Temp>();
  const kept = new Set<Temp>();
  for (const { phis } of fn.blocks) for (const { args } of phis) for (const input of args) kept.add(input);
  for (const block of fn.blocks.toSorted((a, b) => b.vectorDemand - a.vectorDemand)) {
    if (block.vectorDemand > limit) choose(block, block.vectorDemand - limit, bases, kept);
  }
  if (bases.size === 0) return;
  for (const block of fn.blocks) remakeIn(fn, block, bases);
  refreshLiveness(fn, isVector);
}

/** Adds to `bases` values that enter a block, until it needs `excess` fewer. No base is itself remade. */
function choose({ liveIn }: Block, excess: number, bases: Map<Temp, Temp>, kept: Set<Temp>): void {
  const families = new Map<Temp, Temp[]>();
  let saved = 0;
  for (const temp of liveIn) {
    if (bases.has(temp)) saved++;
    const base = bases.has(temp) || kept.has(temp) ? null : baseOf(temp);
    if (base === null) continue;
    if (!families.has(base)) families.set(base, []);
    families.get(base)!.push(temp);
  }
  const entering = new Set(liveIn);
  for (const [base, family] of [...families].sort(([, a], [, b]) => b.length - a.length)) {
    const members = family.filter((temp) => !kept.has(temp));
    const gain = members.length - (entering.has(base) ? 0 : 1);
    if (saved >= excess || gain <= 0 || bases.has(base)) continue;
    for (const temp of members) bases.set(temp, base);
    kept.add(base);
    saved += gain;
  }
}

/** Each value is made just before its first use in the block, and that includes the block that first made it. */
function remakeIn(fn: MachineFunction, block: Block, bases: Map<Temp, Temp>): void {
  const out: Inst[] = listOf();
  const copies = new Map<Temp, Temp>();
  const localOf = (temp: Temp): Temp => {
    if (!bases.has(temp)) return temp;
    if (copies.has(temp)) return copies.get(temp)!;
    const original = temp.def!;
    const copy = fn.temp(Bank.Vector);
    const again = new Inst(Kind.Op, original.opcode, copy, [...original.args], block);
    again.modifiers = original.modifiers;
    again.control = original.control;
    again.encoding = original.encoding;
    again.position = original.position;
    copy.uses = temp.uses;
    bases.get(temp)!.uses++;
    out.push(again);
    copies.set(temp, copy);
    return copy;
  };
  const isRemade = (part: Temp): boolean => bases.has(part);
  for (const inst of block.insts) {
    if (inst.dst !== null && isRemade(inst.dst)) continue;
    inst.args.forEach(({ parts }, slot) => {
      if (parts.some(isRemade)) inst.args[slot] = fn.tuple(mapped(parts, localOf));
    });
    out.push(inst);
  }
  block.insts = out;
}
