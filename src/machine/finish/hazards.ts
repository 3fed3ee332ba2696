// Separates the instructions that the hazard table says can't be close.
import { INTERP } from "../../isa/controls.ts";
import type { CodeBlock, Instruction } from "../../isa/instruction.ts";
import { Footprint } from "../../isa/sync/footprint.ts";
import { aluWait, fixInstructions } from "../../isa/sync/hazard-fixes.ts";
import { Fix } from "../../isa/sync/hazard-rule.ts";
import { HazardModel, type OpenHazard, OpenHazards } from "../../isa/sync/hazards.ts";
import { Kind } from "../../isa/sync/kinds.ts";
import { fallsThrough, isCall, perTarget } from "./code.ts";
import { HazardReach } from "./hazard-reach.ts";
import type { FinishInput } from "./input.ts";
import { InsertingWalk } from "./inserting-walk.ts";

const toolsOf = perTarget((target) => ({
  model: HazardModel.of(target, true),
  footprint: new Footprint(target, true),
  fix: new Footprint(target, true),
}));

export function fixHazards(code: FinishInput): void {
  const reach = new HazardReach(code.blocks);
  const model = toolsOf(code.target).model.narrowedTo(reach.allKinds);
  if (model.rules.length === 0) return;
  const start = new OpenHazards(model);
  if (!code.isKernel) start.afterUnknownCode();
  const walk = new HazardFixer(code, reach, model);
  walk.walk(start);
  walk.commit();
}

class HazardFixer extends InsertingWalk<OpenHazards> {
  private readonly tools = toolsOf(this.target);
  private readonly survey: HazardReach;
  private readonly toStart: Int32Array;

  constructor(code: FinishInput, survey: HazardReach, model: HazardModel) {
    super(code);
    this.survey = survey;
    this.toStart = survey.rulesToStart(model.rules);
  }

  protected visit(block: CodeBlock, state: OpenHazards): void {
    const { instructions } = block;
    const { footprint } = this.tools;
    const start = this.survey.starts[block.index];
    // Most blocks need no fix, and keep their list.
    let out: Instruction[] | null = null;
    for (let i = 0; i < instructions.length; i++) {
      const instruction = instructions[i];
      const kinds = this.survey.kinds[start + i];
      const ruleBits = this.toStart[start + i];
      if (state.open.length > 0 || state.model.mayStart(instruction, ruleBits)) {
        footprint.of(instruction);
        for (let hazard = worstOf(state, footprint); hazard !== null; hazard = worstOf(state, footprint)) {
          out ??= instructions.slice(0, i);
          this.separate(hazard, state, out);
        }
        state.advance(footprint, 0, ruleBits);
      }
      out?.push(instruction);
      if (kinds & Kind.Transfer && isCall(instruction)) state.afterUnknownCode();
      else if (instruction.target !== null) this.reach(instruction.target, state);
    }
    const next = fallsThrough(block) ? this.blocks[block.index + 1] : undefined;
    if (next !== undefined) this.reach(next, state);
    this.results[block.index] = out ?? instructions;
  }

  private separate(hazard: OpenHazard, state: OpenHazards, out: Instruction[]): void {
    const { footprint, fix } = this.tools;
    const { instruction } = footprint;
    const { rule } = hazard;
    const start = out.length;
    if (rule.fix === Fix.OwnWait && (footprint.kinds & Kind.LdsDirect) !== 0) {
      instruction.control = INTERP.waitVaVdst.set(instruction.control, 0);
    } else if (rule.fix !== Fix.AluWait && rule.fix !== Fix.OwnWait) {
      fixInstructions(rule, shortfallOf(hazard, footprint), instruction, this.target, out);
    } else {
      // One wait serves for all fields.
      let fields = 0;
      for (const other of state.open) {
        if (other.rule.fix === Fix.AluWait && shortfallOf(other, footprint) > 0) fields |= other.rule.depctr;
      }
      out.push(aluWait(this.target, fields | rule.depctr));
    }
    state.close(hazard);
    for (let i = start; i < out.length; i++) state.advance(fix.of(out[i]), 0);
  }
}

/** A jump through a register is taken to outlast hazards of up to this many wait states. */
const JUMP_WAIT_STATES = 5;

/** As `OpenHazard.shortfall`, but the code on the other side of a call or a return can't know what to wait for. */
function shortfallOf(hazard: OpenHazard, footprint: Footprint): number {
  const { fix, second, distance, counts } = hazard.rule;
  if ((footprint.kinds & Kind.Transfer) === 0 || second.kinds === 0) return hazard.shortfall(footprint);
  if (fix === Fix.AluWait) return 1;
  if (fix === Fix.VectorNops) return distance - hazard.elapsed;
  return fix === Fix.Nops && counts !== 0 ? distance - hazard.elapsed - JUMP_WAIT_STATES : 0;
}

/** Fixes other than nops come first, since they count as wait states too. */
function worstOf({ open }: OpenHazards, footprint: Footprint): OpenHazard | null {
  let worst: OpenHazard | null = null;
  let most = 0;
  for (let i = 0; i < open.length; i++) {
    const hazard = open[i];
    const shortfall = shortfallOf(hazard, footprint);
    if (shortfall <= 0) continue;
    if (hazard.rule.fix !== Fix.Nops && hazard.rule.fix !== Fix.VectorNops) return hazard;
    if (shortfall > most) {
      worst = hazard;
      most = shortfall;
    }
  }
  return worst;
}
