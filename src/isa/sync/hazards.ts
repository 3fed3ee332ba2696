// Runs the hazard table over a path of instructions.
import type { Instruction } from "../instruction.ts";
import { mnemonic, OpcodeFlag } from "../opcode.ts";
import { codeOf, isVgpr, NONE, type Operand, Reg } from "../operand.ts";
import type { Target } from "../target.ts";
import { ALL_HALVES, type Footprint, Role } from "./footprint.ts";
import { type Distance, Fix, type HazardRow, Link, type Primer, type Side, side } from "./hazard-rule.ts";
import { HAZARDS, PRIMERS } from "./hazard-table/index.ts";
import { Kind } from "./kinds.ts";

const S_NOP = mnemonic("s_nop");
const NEVER = side(0);
const UNBOUNDED = 1 << 20;

/** A row with every field filled in. */
export class HazardRule {
  readonly index: number;
  readonly name: string;
  readonly reason: string;
  readonly first: Side;
  readonly second: Side;
  readonly distance: number;
  readonly needs: Distance | null;
  readonly counts: number;
  readonly transcendentals: number;
  readonly endedBy: readonly Side[];
  /** No instruction outside these kinds ends it early. */
  readonly enderKinds: number;
  readonly endedByScalarUse: number;
  readonly endedByOverwrite: boolean;
  readonly fix: Fix;
  readonly depctr: number;
  readonly link: Link;
  readonly primed: boolean;
  readonly endsAtCalls: boolean;

  constructor(row: HazardRow, index: number) {
    this.index = index;
    this.name = row.name;
    this.reason = row.reason ?? "";
    this.first = row.first;
    this.second = row.second ?? NEVER;
    this.distance = row.distance ?? UNBOUNDED;
    this.needs = row.needs ?? null;
    this.counts = row.counts ?? (row.distance === undefined ? 0 : Kind.Any);
    this.transcendentals = row.transcendentals ?? 0;
    this.endedBy = row.endedBy ?? [];
    this.endedByScalarUse = row.endedByScalarUse ?? 0;
    this.endedByOverwrite = row.endedByOverwrite ?? false;
    this.depctr = row.depctr ?? 0;
    this.enderKinds = this.endedBy.reduce((kinds, ender) => kinds | ender.kinds, Kind.AluWait | Kind.Transfer);
    if (this.endedByOverwrite) this.enderKinds |= Kind.Valu;
    this.fix = row.fix ?? (this.depctr !== 0 ? Fix.AluWait : Fix.Nops);
    this.link = row.link ?? Link.None;
    this.primed = row.primed ?? false;
    this.endsAtCalls = row.endsAtCalls ?? false;
  }
}

/** Stands for a model's rule in a set. The last bit serves for all that have none of their own. */
export const ruleBit = (number: number): number => 1 << Math.min(number, 29);
const ALL_RULES = 2 ** 30 - 1;

function namesSgpr(sources: readonly Operand[]): boolean {
  for (let i = 0; i < sources.length; i++) if (codeOf(sources[i]) < Reg.M0 && sources[i] !== NONE) return true;
  return false;
}

/** The rules of one target. */
export class HazardModel {
  readonly rules: readonly HazardRule[];
  readonly primer: Primer | null;
  /** Some instruction of these kinds can start a hazard. */
  readonly firstKinds: number;
  /** The `ruleBit`s of those that can start where no hazard is open. */
  readonly unlinked: number;
  /** The `ruleBit`s of those of them that an instruction with no scalar result can start. */
  private readonly withoutScalarResult: number;

  constructor(rules: readonly HazardRule[], primer: Primer | null) {
    this.rules = rules;
    this.primer = primer;
    this.firstKinds = this.unlinked = this.withoutScalarResult = 0;
    for (let number = 0; number < rules.length; number++) {
      const { kinds, roles } = rules[number].first;
      this.firstKinds |= kinds;
      if (rules[number].link !== Link.None) continue;
      this.unlinked |= ruleBit(number);
      if (roles === 0 || roles & ~Role.WriteScalar) this.withoutScalarResult |= ruleBit(number);
    }
  }

  /**
   * False if the instruction surely changes nothing where no hazard is open, and only those of `ruleBits` may start.
   * Far cheaper than its footprint.
   */
  mayStart({ opcode, dst, sdst, sources, paired }: Instruction, ruleBits: number): boolean {
    const hasOnlyVectorResult = isVgpr(dst) && sdst === NONE && (opcode.flags & OpcodeFlag.WritesExec) === 0;
    if (!hasOnlyVectorResult) return (ruleBits & this.unlinked) !== 0 || this.primer !== null;
    if (ruleBits & this.withoutScalarResult) return true;
    return this.primer !== null && (namesSgpr(sources) || (paired !== null && namesSgpr(paired.sources)));
  }

  static of(target: Target, cautious: boolean): HazardModel {
    const rules = HAZARDS.flatMap((row, index) =>
      row.on(target) && !(cautious ? row.checkerOnly : row.cautious) ? [new HazardRule(row, index)] : [],
    );
    return new HazardModel(rules, PRIMERS.find((primer) => primer.on(target)) ?? null);
  }

  /** Without the rules that code made only of these kinds can't break. */
  narrowedTo(kinds: number): HazardModel {
    const kept: HazardRule[] = [];
    let leadsOn = false;
    for (let i = this.rules.length - 1; i >= 0; i--) {
      const rule = this.rules[i];
      const matters: boolean = (rule.first.kinds & kinds) !== 0 && (leadsOn || (rule.second.kinds & kinds) !== 0);
      if (matters) kept.push(rule);
      leadsOn = matters && rule.link !== Link.None;
    }
    return new HazardModel(kept.reverse(), this.primer);
  }
}

/** A hazard whose first instruction has run. */
export class OpenHazard {
  readonly rule: HazardRule;
  readonly from: number;
  readonly to: number;
  readonly instruction: Instruction;
  readonly site: number;
  /** The least distance since then on any path. */
  elapsed = 0;
  transcendentals = 0;
  /** For `Link.AlsoUses`, the earlier hazard's registers. */
  otherFrom = 0;
  otherTo = 0;

  constructor(rule: HazardRule, from: number, to: number, instruction: Instruction, site: number) {
    this.rule = rule;
    this.from = from;
    this.to = to;
    this.instruction = instruction;
    this.site = site;
  }

  clone(): OpenHazard {
    const copy = new OpenHazard(this.rule, this.from, this.to, this.instruction, this.site);
    copy.elapsed = this.elapsed;
    copy.transcendentals = this.transcendentals;
    copy.otherFrom = this.otherFrom;
    copy.otherTo = this.otherTo;
    return copy;
  }

  /** How much distance is missing if this instruction comes next: 1 where no distance will do, 0 if it is safe. */
  shortfall(footprint: Footprint): number {
    const { rule } = this;
    const { second } = rule;
    if ((second.kinds & footprint.kinds) === 0) return 0;
    let needed = second.roles === 0 ? this.distanceFor(footprint, -1) : 0;
    for (let i = 0; i < footprint.count && second.roles & footprint.roles; i++) {
      if (footprint.from[i] >= this.to || footprint.to[i] <= this.from || !isAtStake(second, footprint.role[i]))
        continue;
      needed = Math.max(needed, this.distanceFor(footprint, i));
    }
    if (needed <= this.elapsed || (second.test !== null && !second.test(footprint))) return 0;
    if (rule.link === Link.AlsoUses) {
      const other = footprint.find(second.roles, this.otherFrom, this.otherTo);
      if (other < 0) return 0;
      if (!footprint.cautious && (footprint.from[other] < this.otherFrom || footprint.to[other] > this.otherTo))
        return 0;
    }
    return needed === UNBOUNDED ? 1 : needed - this.elapsed;
  }

  isEndedBy(footprint: Footprint): boolean {
    const { rule } = this;
    const { kinds } = footprint;
    if (kinds & Kind.AluWait && rule.depctr !== 0 && (footprint.instruction.immediate & rule.depctr) === 0) return true;
    for (let i = 0; i < rule.endedBy.length; i++) if (matches(rule.endedBy[i], footprint)) return true;
    if (!rule.endedByOverwrite || (kinds & Kind.Valu) === 0) return false;
    const written = Role.WriteVgpr;
    return (
      footprint.find(written, this.from, this.to) >= 0 || footprint.find(written, this.otherFrom, this.otherTo) >= 0
    );
  }

  /** Whether only the distance so far tells them apart. */
  isLike(other: OpenHazard): boolean {
    if (this.rule !== other.rule || this.from !== other.from || this.to !== other.to) return false;
    if (this.otherFrom !== other.otherFrom || this.transcendentals !== other.transcendentals) return false;
    return this.rule.needs === null || this.instruction === other.instruction;
  }

  private distanceFor(footprint: Footprint, access: number): number {
    const { needs, distance } = this.rule;
    return needs === null ? distance : needs(this.instruction, footprint, access, this.elapsed);
  }
}

const isAtStake = ({ roles, places }: Side, role: number): boolean => (role & roles) !== 0 && (role & places) !== 0;

function matches({ kinds, roles, test }: Side, footprint: Footprint): boolean {
  if ((kinds & footprint.kinds) === 0 || (roles !== 0 && (roles & footprint.roles) === 0)) return false;
  return test === null || test(footprint);
}

const SGPR_HALVES = 256;
const started: OpenHazard[] = [];

/** The hazards that may be open at some point of a program. */
export class OpenHazards {
  readonly model: HazardModel;
  readonly open: OpenHazard[] = [];
  /** A bit for each SGPR that the target's `Primer` has seen. */
  private readonly primed = [0, 0, 0, 0];

  constructor(model: HazardModel) {
    this.model = model;
  }

  clone(): OpenHazards {
    const copy = new OpenHazards(this.model);
    for (const hazard of this.open) copy.open.push(hazard.clone());
    for (let word = 0; word < 4; word++) copy.primed[word] = this.primed[word];
    return copy;
  }

  /** Adds another path's hazards. Says whether anything changed. */
  join(other: OpenHazards): boolean {
    let changed = false;
    for (let word = 0; word < 4; word++) {
      changed ||= (other.primed[word] & ~this.primed[word]) !== 0;
      this.primed[word] |= other.primed[word];
    }
    for (const hazard of other.open) changed = this.add(hazard.clone()) || changed;
    return changed;
  }

  /** Equal for states that will give the same findings. */
  key(): string {
    let key = this.primed.join();
    for (const { rule, from, otherFrom, elapsed, transcendentals, site } of this.open) {
      key += ` ${rule.index}r${from},${otherFrom}+${elapsed},${transcendentals}@${site}`;
    }
    return key;
  }

  /** Code that can't be seen has run: a caller's, or a callee's. */
  afterUnknownCode(): void {
    if (this.model.primer?.lasting) this.primed.fill(-1);
  }

  /** Takes a hazard as dealt with. */
  close(hazard: OpenHazard): void {
    const at = this.open.indexOf(hazard);
    if (at >= 0) this.open.splice(at, 1);
  }

  /** Moves past an instruction. `site` is how the caller knows it, such as by its address. */
  advance(footprint: Footprint, site: number, ruleBits = ALL_RULES): void {
    const { rules, primer, firstKinds, unlinked } = this.model;
    const { kinds, roles } = footprint;
    if (primer?.lasting) this.prime(primer, footprint);
    const candidates = this.open.length > 0 ? ruleBits : ruleBits & unlinked;
    if (kinds & firstKinds && candidates !== 0) {
      const lowest = 31 - Math.clz32(candidates & -candidates);
      for (let i = lowest; i < rules.length && ruleBit(i) <= candidates; i++) {
        if ((candidates & ruleBit(i)) === 0) continue;
        const { first } = rules[i];
        if (first.kinds & kinds && (first.roles === 0 || first.roles & roles)) this.start(rules[i], footprint, site);
      }
    }
    if (this.open.length > 0) this.age(footprint);
    for (let i = 0; i < started.length; i++) this.add(started[i]);
    while (started.length > 0) started.pop();
    if (primer === null || primer.lasting) return;
    if (kinds & Kind.Transfer) this.primed.fill(0);
    if (roles & Role.WriteScalar) this.unprime(footprint);
    this.prime(primer, footprint);
  }

  private age(footprint: Footprint): void {
    const { open } = this;
    const { kinds, instruction } = footprint;
    const steps = instruction.opcode.id === S_NOP ? (instruction.immediate & 15) + 1 : 1;
    let kept = 0;
    for (let i = 0; i < open.length; i++) {
      const hazard = open[i];
      const { rule } = hazard;
      // A jump through a register takes longer than any hazard lasts.
      if (kinds & rule.enderKinds && (kinds & Kind.Transfer || hazard.isEndedBy(footprint))) continue;
      if (kinds & Kind.Scalar && this.usesPrimed(footprint, rule.endedByScalarUse)) continue;
      if (kinds & rule.counts) hazard.elapsed += steps;
      if (kinds & Kind.Transcendental && rule.transcendentals > 0 && ++hazard.transcendentals >= rule.transcendentals) {
        continue;
      }
      if (hazard.elapsed < rule.distance) open[kept++] = hazard;
    }
    while (open.length > kept) open.pop();
  }

  private start(rule: HazardRule, footprint: Footprint, site: number): void {
    if (rule.first.test !== null && !rule.first.test(footprint)) return;
    if (rule.link === Link.None) {
      this.startAfter(null, rule, footprint, site);
      return;
    }
    for (const earlier of this.open) {
      if (earlier.rule.index !== rule.index - 1) continue;
      if (rule.link !== Link.Continues) {
        if (rule.link === Link.During || !earlier.isEndedBy(footprint)) this.startAfter(earlier, rule, footprint, site);
        continue;
      }
      const hazard = new OpenHazard(rule, earlier.from, earlier.to, earlier.instruction, earlier.site);
      hazard.elapsed = earlier.elapsed;
      started.push(hazard);
    }
  }

  private startAfter(earlier: OpenHazard | null, rule: HazardRule, footprint: Footprint, site: number): void {
    const { first, second } = rule;
    const { instruction } = footprint;
    if (first.roles === 0) started.push(new OpenHazard(rule, 0, ALL_HALVES, instruction, site));
    for (let i = 0; i < footprint.count && first.roles !== 0; i++) {
      if (!isAtStake(first, footprint.role[i])) continue;
      const from = footprint.from[i];
      const to = footprint.to[i];
      if (rule.primed && !this.isPrimed(from, to)) continue;
      const hazard = new OpenHazard(rule, from, to, instruction, site);
      if (earlier !== null && second.roles !== 0) {
        hazard.otherFrom = earlier.from;
        hazard.otherTo = earlier.to;
      }
      started.push(hazard);
    }
  }

  private add(hazard: OpenHazard): boolean {
    const { open } = this;
    let at = 0;
    while (at < open.length && !open[at].isLike(hazard)) at++;
    if (at < open.length && open[at].elapsed <= hazard.elapsed) return false;
    open[at] = hazard;
    return true;
  }

  private usesPrimed(footprint: Footprint, roles: number): boolean {
    for (let i = 0; i < footprint.count && roles & footprint.roles; i++) {
      if (footprint.role[i] & roles && (!footprint.cautious || this.isPrimed(footprint.from[i], footprint.to[i])))
        return true;
    }
    return false;
  }

  private isPrimed(from: number, to: number): boolean {
    for (let code = from >> 1; code < Math.min(to, SGPR_HALVES) >> 1; code++) {
      if (this.primed[code >> 5] & (1 << code)) return true;
    }
    return false;
  }

  private prime({ by, lasting }: Primer, footprint: Footprint): void {
    if ((footprint.kinds & by.kinds) === 0 || (footprint.roles & by.roles) === 0) return;
    for (let i = 0; i < footprint.count; i++) {
      if (!isAtStake(by, footprint.role[i])) continue;
      for (let code = footprint.from[i] >> 1; code < Math.min(footprint.to[i], SGPR_HALVES) >> 1; code++) {
        this.primed[code >> 5] |= lasting ? 3 << (code & 30) : 1 << code;
      }
    }
  }

  private unprime(footprint: Footprint): void {
    for (let i = 0; i < footprint.count; i++) {
      if ((footprint.role[i] & Role.WriteScalar) === 0) continue;
      for (let code = footprint.from[i] >> 1; code < Math.min(footprint.to[i], SGPR_HALVES) >> 1; code++) {
        this.primed[code >> 5] &= ~(1 << code);
      }
    }
  }
}
