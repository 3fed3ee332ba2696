// Work-items run alone until they need others. Then they wait at a meeting, and the earliest meeting is held.
import { isDeepStrictEqual } from "node:util";
import type { Value } from "../../../src/ir/body.ts";
import { comparePaths, type Path } from "./convergence.ts";
import { PERMUTES } from "./permutes.ts";
import { type Datum, defined, UndefinedBehaviour } from "./values.ts";

export interface Attendee {
  lane: number;
  operands: Datum[];
}

/** Gives one lane its result. `party` holds the active lanes, lowest first. */
export type Agenda = (party: Attendee[], self: Attendee, call: Value) => Datum;

export interface Meeting {
  value: Value;
  path: Path;
  operands: Datum[];
  /** Null for a barrier, which waits for the whole work-group. */
  agenda: Agenda | null;
}

export type Execution = Generator<Meeting, Datum, Datum>;

const readFirstLane: Agenda = ([first]) => first.operands.at(-1)!;

export const CROSS_LANE: Record<string, Agenda | undefined> = {
  ...PERMUTES,
  "amdgcn.readfirstlane": readFirstLane,
  "amdgcn.waterfall.readfirstlane": readFirstLane,
  "amdgcn.readlane": (party, { operands }) =>
    party.find(({ lane }) => BigInt(lane) === operands[1])?.operands[0] ?? null,
  "amdgcn.ballot": (party) =>
    party.reduce((mask, { lane, operands }) => mask | (defined(operands[0], "a vote") << BigInt(lane)), 0n),
};

/** A pass of a waterfall region is known by its first lane. */
export const findPass: Agenda = (party, { operands }) =>
  BigInt(party.find((other) => isDeepStrictEqual(other.operands, operands))!.lane);

/** Poison may be any value, so it differs from none. */
export function differ(a: Datum, b: Datum): boolean {
  if (Array.isArray(a)) return a.some((part, index) => differ(part, (b as Datum[])[index]));
  return a !== null && b !== null && a !== b;
}

interface Runner {
  lane: number;
  execution: Execution;
  /** Null once it has ended. */
  meeting: Meeting | null;
}

function resume(runner: Runner, result: Datum): void {
  const { done, value } = runner.execution.next(result);
  runner.meeting = done ? null : value;
}

/** Runs a wave until each lane has ended or is at a barrier. */
function runWave(runners: Runner[]): void {
  for (const runner of runners) resume(runner, null);
  for (;;) {
    const waiting = runners.filter(({ meeting }) => meeting?.agenda);
    if (waiting.length === 0) return;
    const { path, agenda, value } = waiting
      .map(({ meeting }) => meeting!)
      .reduce((a, b) => (comparePaths(a.path, b.path) <= 0 ? a : b));
    const present = waiting.filter(({ meeting }) => comparePaths(meeting!.path, path) === 0);
    const attendees = present.map(({ lane, meeting }) => ({ lane, operands: meeting!.operands }));
    const party = attendees.toSorted((a, b) => a.lane - b.lane);
    for (const [index, runner] of present.entries()) resume(runner, agenda!(party, attendees[index], value));
  }
}

/** Takes the work-items of a group from barrier to barrier. */
export function runGroup(executions: Execution[], waveSize: number, backwards: boolean): void {
  const waves: Runner[][] = [];
  executions.forEach((execution, item) => {
    if (item % waveSize === 0) waves.push([]);
    waves.at(-1)!.push({ lane: item % waveSize, execution, meeting: null });
  });
  if (backwards) for (const wave of waves.reverse()) wave.reverse();
  for (;;) {
    for (const wave of waves) runWave(wave);
    const barriers = new Set(waves.flat().map(({ meeting }) => meeting?.value));
    if (barriers.size > 1) throw new UndefinedBehaviour("the work-items of a group do not meet at one barrier");
    if (barriers.has(undefined)) return;
  }
}
