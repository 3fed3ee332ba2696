import { type Type, TypeKind } from "../../src/ir/types.ts";
import type { Case } from "./generator/index.ts";
import {
  hasEffect,
  operandsOf,
  parseListing,
  printListing,
  repair,
  resultOf,
  substitute,
  type TextFunction,
  type Types,
  targetsOf,
  tidy,
  typesByFunction,
} from "./listing.ts";

/** A way to shrink a function: the places where it applies, and the edit at a run of them. */
interface Shrinker {
  places(code: TextFunction): string[];
  apply(code: TextFunction, places: string[], types: Types): void;
  /** Tried in halves, quarters and so on, rather than one by one. */
  inRuns: boolean;
}

const instructions = (code: TextFunction): string[] => code.blocks.flatMap(({ lines }) => lines.slice(0, -1));

function zeroOf(type: Type): string {
  return type.kind === TypeKind.Int ? "0" : type.isFloat ? "0.0" : "zeroinitializer";
}

/** Deletes lines. Their users get the `nth` operand of the same type, or else zero. */
const bypassing = (nth: number) => (code: TextFunction, doomed: string[], types: Types) => {
  const replacements = new Map<string, string>();
  for (const line of doomed) {
    const name = resultOf(line);
    const type = name && types.get(name);
    if (type) replacements.set(name, operandsOf(line).filter((each) => types.get(each) === type)[nth] ?? zeroOf(type));
  }
  const set = new Set(doomed);
  for (const block of code.blocks) block.lines = block.lines.filter((line) => !set.has(line));
  substitute(code, replacements);
};

/** Turns branches into jumps to their `nth` target. */
const straightening = (nth: number): Shrinker => ({
  inRuns: nth === -1,
  places: ({ blocks }) =>
    blocks.filter((block) => targetsOf(block).length > Math.max(nth, 1)).map(({ label }) => label),
  apply({ blocks }, labels) {
    for (const block of blocks.filter(({ label }) => labels.includes(label))) {
      block.lines.splice(-1, 1, `br label ${targetsOf(block).at(nth)}`);
    }
  },
});

/** Steps of the checksum, and side effects. Whatever only they use goes with them, and no guard is lost. */
function sinks(code: TextFunction): string[] {
  const lines = instructions(code);
  const isStep = (line?: string): boolean => line?.endsWith(", 16777619") ?? false;
  return lines.filter((line, index) => hasEffect(line) || isStep(line) || isStep(lines[index - 1]));
}

const SHRINKERS: Shrinker[] = [
  { inRuns: true, places: sinks, apply: bypassing(0) },
  ...[-1, 0, 1, 2].map(straightening),
  { inRuns: true, places: instructions, apply: bypassing(0) },
  { inRuns: false, places: instructions, apply: bypassing(1) },
];

class Reducer {
  best: Case;
  private readonly stillFails: (candidate: Case) => boolean;
  private readonly deadline: number;
  /** Edits never change the type of a name. */
  private readonly types: Map<string, Types>;
  /** Not while the failure needs dead code or an empty block. */
  private tidies = false;

  constructor(start: Case, stillFails: (candidate: Case) => boolean, seconds: number) {
    this.best = start;
    this.stillFails = stillFails;
    this.deadline = Date.now() + seconds * 1000;
    this.types = typesByFunction(start.source);
  }

  reduce(): void {
    for (let before = Number.POSITIVE_INFINITY; this.best.source.length < before; ) {
      before = this.best.source.length;
      this.tidies ||= this.adoptTidied();
      this.shrinkLaunch();
      for (const shrinker of SHRINKERS)
        for (const name of [...this.types.keys()].reverse()) this.shrink(name, shrinker);
    }
  }

  private adopt(candidate: Case): boolean {
    if (Date.now() > this.deadline || !this.stillFails(candidate)) return false;
    this.best = candidate;
    return true;
  }

  private adoptTidied(): boolean {
    const listing = parseListing(this.best.source);
    for (const code of listing.functions) tidy(code);
    return this.adopt({ ...this.best, source: printListing(listing) });
  }

  private shrinkLaunch(): void {
    const { launch, features } = this.best;
    if (features?.has("matrices") || launch.workgroup.length > 1) return;
    const sizes = [1, 2, 4, 8, 33, launch.workgroup[0]].filter(
      (size) => size < launch.grid[0] && size <= launch.workgroup[0],
    );
    sizes.some((size) => this.adopt({ ...this.best, launch: { ...launch, grid: [size], workgroup: [size] } }));
  }

  private shrink(name: string, { places, apply, inRuns }: Shrinker): void {
    const open = () => {
      const listing = parseListing(this.best.source);
      const code = listing.functions.find(({ header }) => header.includes(`@${name}(`));
      return { listing, code, all: code ? places(code) : [] };
    };
    for (let length = inRuns ? open().all.length : 1; length > 0; length >>= 1) {
      // From the end, so that a success leaves the places before it where they were.
      for (let end = open().all.length; end > 0 && Date.now() < this.deadline; end -= length) {
        const { listing, code, all } = open();
        const chosen = all.slice(Math.max(end - length, 0), end);
        if (!code || !chosen.length) continue;
        apply(code, chosen, this.types.get(name)!);
        repair(code);
        if (this.tidies) tidy(code);
        const source = printListing(listing);
        if (isValid(source)) this.adopt({ ...this.best, source });
      }
    }
  }
}

function isValid(source: string): boolean {
  try {
    typesByFunction(source);
    return true;
  } catch {
    return false;
  }
}

/** The smallest case found within `seconds` that still fails. It reads IR as the generator lays it out. */
export function reduce(start: Case, stillFails: (candidate: Case) => boolean, seconds: number): Case {
  const reducer = new Reducer(start, stillFails, seconds);
  reducer.reduce();
  return reducer.best;
}
