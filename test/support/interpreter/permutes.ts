// What lanes get from each other. An inactive lane gives nothing, except in whole-wave code.
import type { Value } from "../../../src/ir/body.ts";
import { Op } from "../../../src/ir/ops.ts";
import { intrinsicName } from "./convergence.ts";
import { integerOperation } from "./integers.ts";
import { evaluate } from "./operations.ts";
import { type Datum, defined } from "./values.ts";
import type { Agenda, Attendee } from "./waves.ts";

const operandIn = (party: Attendee[], lane: number, slot: number): Datum | undefined =>
  party.find((other) => other.lane === lane)?.operands[slot];

const inQuad = (lane: number, pattern: number): number => (lane & ~3) | ((pattern >> (2 * (lane & 3))) & 3);

/** The place in its row that a lane reads. It may lie outside the row. */
function dppSource(control: number, place: number): number {
  const amount = control & 15;
  if (control <= 0xff) return inQuad(place, control);
  const byKind: Record<number, number> = {
    256: place + amount,
    272: place - amount,
    288: (place - amount) & 15,
    320: place ^ (amount ? 7 : 15),
    336: amount,
    352: place ^ amount,
  };
  if (control === 0x142 || control === 0x143 || !(control - amount in byKind))
    throw new Error("the interpreter lacks DPP across rows");
  return byKind[control - amount];
}

function updateDpp(lane: number, [old, , ...controls]: Datum[], read: (lane: number) => Datum | undefined): Datum {
  const [control, rows, banks, readsZero] = controls.map(Number);
  if (!((rows >> (lane >> 4)) & (banks >> ((lane >> 2) & 3)) & 1)) return old;
  const place = dppSource(control, lane & 15);
  const found = place >= 0 && place < 16 ? read((lane & ~15) + place) : undefined;
  if (found !== undefined) return found;
  return readsZero ? 0n : old;
}

const rowPermute =
  (otherRow: number): Agenda =>
  (party, { lane, operands: [old, , low, high, , readsZero] }) => {
    const place = (Number(lane & 8 ? high : low) >> (4 * (lane & 7))) & 15;
    return operandIn(party, ((lane & ~15) ^ otherRow) + place, 1) ?? (readsZero ? 0n : old);
  };

const swizzle: Agenda = (party, { lane, operands }) => {
  const pattern = Number(operands[1]);
  const [and, or, xor] = [0, 5, 10].map((shift) => (pattern >> shift) & 31);
  return (
    operandIn(party, pattern & 0x8000 ? inQuad(lane, pattern) : (lane & 32) | (((lane & and) | or) ^ xor), 0) ?? 0n
  );
};

const reduction =
  (op: Op): Agenda =>
  (party, _, { type }) =>
    party
      .map(({ operands }) => defined(operands[0], "a reduced value"))
      .reduce((a, b) => integerOperation(op, type, [a, b], 0)!);

const REDUCTIONS = {
  ...{ add: Op.Add, and: Op.And, or: Op.Or, xor: Op.Xor },
  ...{ min: Op.SMin, max: Op.SMax, umin: Op.UMin, umax: Op.UMax },
};

export const PERMUTES: Record<string, Agenda> = {
  "amdgcn.update.dpp": (party, { lane, operands }) => updateDpp(lane, operands, (from) => operandIn(party, from, 1)),
  "amdgcn.permlane16": rowPermute(0),
  "amdgcn.permlanex16": rowPermute(16),
  "amdgcn.ds.bpermute": (party, { operands }) => operandIn(party, Number(operands[0]) >> 2, 1) ?? 0n,
  "amdgcn.ds.swizzle": swizzle,
  "amdgcn.writelane": (_, { lane, operands: [value, chosen, old] }) => (BigInt(lane) === chosen ? value : old),
  ...Object.fromEntries(Object.entries(REDUCTIONS).map(([name, op]) => [`amdgcn.wave.reduce.${name}`, reduction(op)])),
};

const isSetInactive = (value: Value): boolean => intrinsicName(value) === "amdgcn.set.inactive";

/** What the active lanes bring to whole-wave code: the first operand of each `set.inactive`. */
export const wholeWaveInputs = (value: Value): Value[] =>
  isSetInactive(value) ? [value.args[0]] : [...new Set(value.args.flatMap(wholeWaveInputs))];

/** Works out the operand of `strict.wwm` again, with all lanes active. It must be made of those inputs and constants. */
export const wholeWave: Agenda = (party, self, call) => {
  const inputs = wholeWaveInputs(call);
  const at = (value: Value, lane: number): Datum => {
    const { args } = value;
    const name = intrinsicName(value);
    if (isSetInactive(value)) return operandIn(party, lane, inputs.indexOf(args[0])) ?? at(args[1], lane);
    if (name === "amdgcn.readlane") return at(args[0], Number(at(args[1], lane)));
    const operands = args.map((arg) => at(arg, lane));
    if (name === "amdgcn.update.dpp") return updateDpp(lane, operands, (from) => at(args[1], from));
    if (name || (args.length === 0 && value.op !== Op.Constant))
      throw new Error("the interpreter lacks this in whole-wave code");
    return evaluate(value, operands, () => {});
  };
  return at(call.args[0], self.lane);
};
