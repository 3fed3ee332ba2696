// Proves an allocation: follows the contents of every register and spill slot along both graphs to a fixed point,
// and checks that each operand finds its value. It takes from the allocator only where a skipped value would be.
import { codeOf, type Operand, Reg } from "../../isa/operand.ts";
import { isCalleeSaved } from "../frame.ts";
import {
  Bank,
  type Block,
  type Constraints,
  type Inst,
  Kind,
  type MachineFunction,
  type Move,
  type Temp,
} from "../mir.ts";
import { printInst } from "../printer.ts";

/** The values that each place is known to hold. Slot n is the place `SLOTS + n`. */
type Contents = Map<number, readonly Temp[]>;
const SLOTS = 4096;

export function checkAllocation(fn: MachineFunction): void {
  const hasCycles = fn.blocks.some(({ source }) => source.cycle !== null);
  for (const bank of [Bank.Scalar, Bank.Vector]) {
    const exits: (Contents | undefined)[] = [];
    // Without cycles, the walk that judges finds each exit in time.
    for (let changed = hasCycles; changed; ) {
      changed = false;
      for (const block of fn.blocks) {
        const exit = runBlock(fn, block, bank, entryOf(fn, block, bank, exits), false);
        changed ||= size(exit) !== size(exits[block.index]);
        exits[block.index] = exit;
      }
    }
    for (const block of fn.blocks)
      exits[block.index] = runBlock(fn, block, bank, entryOf(fn, block, bank, exits), true);
  }
}

const size = (contents: Contents | undefined): number =>
  contents === undefined ? -1 : [...contents.values()].reduce((sum, temps) => sum + temps.length, 0);

function entryOf(fn: MachineFunction, block: Block, bank: Bank, exits: (Contents | undefined)[]): Contents {
  const phis = block.phis.filter((phi) => phi.dst!.bank === bank);
  const edges = block.preds(bank).flatMap((pred, edge) => {
    const exit = exits[pred.index];
    if (exit === undefined) return [];
    const contents = new Map(exit);
    const carriesMoves = bank === Bank.Vector ? pred.laneSuccs.at(-1) === block : pred.waveSuccs[0] === block;
    if (carriesMoves) applyMoves(contents, bank === Bank.Vector ? pred.laneMoves : pred.waveMoves, bank);
    const isMissing = (temp: Temp): boolean => isUndefined(temp) || (temp.def?.block.index ?? 0) > pred.index;
    const arrived = phis.filter(({ args, dstOperand }) => {
      return isMissing(args[edge]) || contents.get(codeOf(dstOperand))?.includes(args[edge]);
    });
    for (const phi of phis) forget(contents, phi.dst!);
    for (const phi of arrived) add(contents, codeOf(phi.dstOperand), phi.dst!);
    // The wave skips a definition only with none of the lanes that use it.
    const skipped = (temp: Temp): boolean => isMissing(temp) && temp.def!.block.index < block.index;
    block.liveIn.forEach((temp, index) => {
      if (bank === Bank.Scalar && temp.bank === bank && skipped(temp))
        add(contents, fn.liveRegisters[block.firstEntry + index], temp);
    });
    return [{ contents, skipped }];
  });
  if (edges.length === 1) return edges[0].contents;
  const entry: Contents = new Map();
  for (const { contents } of edges) {
    for (const [place, temps] of contents) {
      for (const temp of temps) {
        const agrees = ({ contents, skipped }: (typeof edges)[number]): boolean =>
          contents.get(place)?.includes(temp) || (bank === Bank.Scalar && skipped(temp));
        if (!entry.get(place)?.includes(temp) && edges.every(agrees)) add(entry, place, temp);
      }
    }
  }
  return entry;
}

function add(contents: Contents, place: number, temp: Temp): void {
  contents.set(place, [...(contents.get(place) ?? []), temp]);
}

/** A value that is defined again leaves stale copies behind. */
function forget(contents: Contents, temp: Temp): void {
  for (const [place, temps] of contents) {
    if (!temps.includes(temp)) continue;
    contents.set(
      place,
      temps.filter((each) => each !== temp),
    );
  }
}

const bankOf = (code: number): Bank => (code >= Reg.V0 ? Bank.Vector : Bank.Scalar);

function applyMoves(contents: Contents, moves: Move[], bank: Bank): void {
  const own = moves.filter((move) => bankOf(move.to) === bank);
  const values = own.map(({ from, value }) =>
    from >= 0 && bankOf(from) === bank ? (contents.get(from) ?? []) : [value],
  );
  for (const [index, move] of own.entries()) contents.set(move.to, values[index]);
}

function runBlock(fn: MachineFunction, block: Block, bank: Bank, entry: Contents, judge: boolean): Contents {
  let contents = entry;
  // A tail call keeps its edge to the function's exit, but never takes it. So its arguments overwrite nothing there.
  let beforeArguments: Contents | null = null;
  for (const [position, inst] of block.insts.entries()) {
    const fail = (problem: string): void => {
      if (judge) throw new Error(`allocation of b${block.index}: ${problem} at ${printInst(inst)}`);
    };
    const expect = (place: number, temp: Temp): void => {
      if (temp.bank === bank && !contents.get(place)?.includes(temp)) fail(`%${temp.id} is not in its place`);
    };
    const write = (result: Temp | null, register: Operand): void => {
      if (result?.bank !== bank || codeOf(register) === Reg.Null) return;
      for (const [index, part] of result.parts.entries()) {
        const code = codeOf(register) + index;
        if (!fn.frame.isAllocatable(code) && result.fixed < 0) fail(`register ${code} is reserved`);
        if (part.inAgpr !== code >= Reg.A0) fail(`%${part.id} is in the wrong file`);
        if (part.def === inst && block.source.cycle !== null) forget(contents, part);
        contents.set(code, [part]);
      }
    };
    if (inst.kind === Kind.Copy) {
      for (const { from, value } of inst.data as Move[]) if (from >= 0) expect(from, value);
      if (block.insts[position + 1]?.kind === Kind.Return) beforeArguments = new Map(contents);
      applyMoves(contents, inst.data as Move[], bank);
      continue;
    }
    inst.args.forEach((arg, slot) => {
      const code = codeOf(inst.sources[slot]);
      if (bankOf(code) === bank) for (const [index, part] of arg.parts.entries()) expect(code + index, part);
    });
    if (inst.kind === Kind.Return) contents = beforeArguments ?? contents;
    transfer(inst, bank, contents, expect);
    const constraints = inst.kind === Kind.Entry || (inst.kind >= Kind.Call && inst.kind <= Kind.InlineAsm);
    if (constraints) {
      const { results, placed } = inst.data as Constraints;
      for (const [index, result] of results.entries()) write(result, placed[index] ?? result.fixed);
    } else {
      write(inst.dst, inst.dstOperand);
      write(inst.sdst, inst.sdstOperand);
    }
  }
  return contents;
}

const isUndefined = ({ bank }: Temp): boolean => bank === Bank.Undefined;

/** What an instruction does to slots, and a call to the registers that it may overwrite. */
function transfer(inst: Inst, bank: Bank, contents: Contents, expect: (place: number, temp: Temp) => void): void {
  if (inst.kind === Kind.Spill && inst.args[0].bank === bank) {
    contents.set(SLOTS + inst.immediate, [inst.data as Temp]);
  } else if (inst.kind === Kind.Reload && inst.data === inst.dst!.parts[0]) {
    for (const [index, part] of inst.dst!.parts.entries()) {
      if (!part.def!.args.some(isUndefined)) expect(SLOTS + inst.immediate + index, part);
    }
  } else if (inst.kind === Kind.Call) {
    for (const place of contents.keys()) if (place < SLOTS && !isCalleeSaved(place)) contents.delete(place);
  }
}
