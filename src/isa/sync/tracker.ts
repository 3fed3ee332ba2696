// The checker of waits and hazards along one path, for the emulator and for `wavec check`.
import type { Instruction } from "../instruction.ts";
import { Format } from "../opcode.ts";
import { printInstruction } from "../printer.ts";
import type { Target } from "../target.ts";
import { Wait } from "./counters.ts";
import { ALL_HALVES, describeRegisters, Footprint, Role } from "./footprint.ts";
import { fixInstructions } from "./hazard-fixes.ts";
import { HazardModel, type OpenHazard, OpenHazards } from "./hazards.ts";
import { CounterModel, InFlight, type Pending } from "./in-flight.ts";
import { Kind } from "./kinds.ts";

/** An instruction that comes too soon after another. */
export interface Violation {
  /** "wait", or the name of a row of the hazard table. */
  readonly rule: string;
  /** Null where the earlier instruction is in the caller, or isn't known. */
  readonly first: Instruction | null;
  readonly firstSite: number;
  readonly second: Instruction;
  readonly secondSite: number;
  readonly reason: string;
  /** What to put before the second instruction. */
  readonly fix: string;
}

/** One sentence that names both instructions and the fix. `place` words a site, as in "at 0x1c". */
export function describeViolation(violation: Violation, target: Target, place: (site: number) => string): string {
  const { first, second, reason, fix } = violation;
  const quote = (instruction: Instruction, site: number): string =>
    `\`${printInstruction(instruction, target)}\` ${place(site)}`;
  const earlier = first === null ? "" : ` after ${quote(first, violation.firstSite)}`;
  return `${quote(second, violation.secondSite)} comes too soon${earlier}: ${reason}; ${fix}`;
}

/** What all trackers of one target and kind of code share. */
class Rules {
  readonly counters: CounterModel;
  readonly hazards: HazardModel;
  readonly footprint: Footprint;
  readonly wait = new Wait();

  constructor(target: Target, kinds: number) {
    this.counters = new CounterModel(target, false);
    this.hazards = HazardModel.of(target, false).narrowedTo(kinds);
    this.footprint = new Footprint(target);
  }
}

const rulesByTarget = new Map<Target, Map<number, Rules>>();
const NO_VIOLATIONS: readonly Violation[] = [];

/** Is fed a wave's instructions in order, and says which come too soon. It then goes on as if they had been fixed. */
export class SyncTracker {
  private readonly rules: Rules;
  private readonly inFlight: InFlight;
  private readonly hazards: OpenHazards;

  private constructor(rules: Rules, inFlight: InFlight, hazards: OpenHazards) {
    this.rules = rules;
    this.inFlight = inFlight;
    this.hazards = hazards;
  }

  /** As a wave starts, in code that has only these `Kind`s. */
  static start(target: Target, kinds = -1): SyncTracker {
    const byKinds = rulesByTarget.get(target) ?? new Map<number, Rules>();
    const rules = byKinds.get(kinds) ?? new Rules(target, kinds);
    rulesByTarget.set(target, byKinds.set(kinds, rules));
    return new SyncTracker(rules, new InFlight(rules.counters), new OpenHazards(rules.hazards));
  }

  clone(): SyncTracker {
    return new SyncTracker(this.rules, this.inFlight.clone(), this.hazards.clone());
  }

  /** Equal for states that will give the same findings. Distances saturate, so a loop comes back to a known key. */
  key(): string {
    return `${this.inFlight.key()}|${this.hazards.key()}`;
  }

  /** Adds what another path leaves open. Says whether anything changed. */
  join(other: SyncTracker): boolean {
    const changed = this.inFlight.join(other.inFlight);
    return this.hazards.join(other.hazards) || changed;
  }

  /** `site` is how the caller knows the instruction, such as by its address. */
  step(instruction: Instruction, site: number): readonly Violation[] {
    const { inFlight, hazards } = this;
    const { wait } = this.rules;
    const footprint = this.rules.footprint.of(instruction);
    if (footprint.kinds & Kind.Wait || instruction.opcode.format === Format.Vinterp) {
      wait.clear().include(instruction, footprint.target);
      inFlight.retire(wait);
    }
    let violations = inFlight.busy === 0 ? NO_VIOLATIONS : this.checkWaits(footprint, site);
    for (let i = hazards.open.length - 1; i >= 0; i--) {
      const hazard = hazards.open[i];
      const shortfall = hazard.shortfall(footprint);
      if (shortfall === 0) continue;
      violations = [...violations, this.hazardViolation(hazard, shortfall, instruction, site)];
      hazards.close(hazard);
    }
    hazards.advance(footprint, site);
    inFlight.issue(footprint, site);
    return violations;
  }

  /** For a checker that sees one function at a time: the state that the call ABI promises on entry. */
  enterFunction(): void {
    this.inFlight.enterFunction();
    this.hazards.afterUnknownCode();
  }

  /** The same, after a call. */
  returnFromCall(): void {
    this.inFlight.returnFromCall();
    this.hazards.afterUnknownCode();
  }

  /** What the call ABI forbids to be open at this call or return. Comes before its `step`. */
  leaveFunction(instruction: Instruction, site: number, returns: boolean): Violation[] {
    const violations = this.hazards.open
      .filter((hazard) => hazard.rule.endsAtCalls)
      .map((hazard) => this.hazardViolation(hazard, 1, instruction, site));
    if (!returns) return violations;
    const wait = this.rules.wait.clear();
    this.inFlight.demandAtReturn(wait);
    if (wait.counters === 0) return violations;
    const reason = "a caller expects no memory operation but stores to be in flight";
    return [...violations, this.waitViolation(this.inFlight.pending[0] ?? null, reason, instruction, site)];
  }

  private checkWaits(footprint: Footprint, site: number): readonly Violation[] {
    const { inFlight } = this;
    const wait = this.rules.wait.clear();
    const culprits: Pending[] = [];
    inFlight.demand(footprint, wait, culprits);
    if (wait.counters === 0) return NO_VIOLATIONS;
    const culprit = culprits.at(-1) ?? null;
    const reason = culprit === null ? inFlight.demandQuiet(footprint, wait) : waitReason(culprit, footprint);
    const violation = this.waitViolation(
      culprit ?? inFlight.pending.at(-1) ?? null,
      reason,
      footprint.instruction,
      site,
    );
    inFlight.retire(wait);
    return [violation];
  }

  private waitViolation(culprit: Pending | null, reason: string, second: Instruction, secondSite: number): Violation {
    const waits: Instruction[] = [];
    this.rules.wait.emit(this.rules.footprint.target, waits);
    const first = culprit?.instruction ?? null;
    return { rule: "wait", first, firstSite: culprit?.site ?? -1, second, secondSite, reason, fix: this.advice(waits) };
  }

  private hazardViolation(hazard: OpenHazard, shortfall: number, second: Instruction, secondSite: number): Violation {
    const { rule, from, to } = hazard;
    const fixes: Instruction[] = [];
    fixInstructions(rule, shortfall, second, this.rules.footprint.target, fixes);
    return {
      rule: rule.name,
      first: hazard.instruction,
      firstSite: hazard.site,
      second,
      secondSite,
      reason: to === ALL_HALVES ? rule.reason : `${rule.reason} (${describeRegisters(from, to)})`,
      fix: this.advice(fixes),
    };
  }

  private advice(instructions: Instruction[]): string {
    const texts = instructions.map((each) => `\`${printInstruction(each, this.rules.footprint.target)}\``);
    return `put ${texts.join(" and ")} before it`;
  }
}

function waitReason({ from, to, isSource, instruction }: Pending, footprint: Footprint): string {
  const access = footprint.find(isSource ? Role.Write : Role.Read | Role.Write, from & ~1, (to + 1) & ~1);
  if (access < 0) return "scc hasn't been written yet";
  const registers = describeRegisters(Math.max(from, footprint.from[access]), Math.min(to, footprint.to[access]));
  if (instruction === null) return `a memory operation of the caller may still be using ${registers}`;
  if (isSource) return `${registers} may not have been read yet`;
  return footprint.role[access] & Role.Read
    ? `${registers} may not have arrived yet`
    : `the load may overwrite ${registers} later`;
}
