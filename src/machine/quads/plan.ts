// Decides which lanes each instruction runs in. docs/cross-lane.md explains the modes.

import type { FunctionSymbol } from "../../ir/module.ts";
import { ExportTarget } from "../../isa/controls.ts";
import { Feature } from "../../isa/features.ts";
import { Format } from "../../isa/opcode.ts";
import { listOf } from "../../lists.ts";
import { Bank, type Block, define, type Inst, Kind, type LanePlan, type MachineFunction, Trait } from "../mir.ts";
import { Departures } from "./departures.ts";
import { foldDppMoves, untieQuadMoves } from "./dpp.ts";
import { OutsideExec } from "./outside-exec.ts";
import { STRICT_MODES, spreadStrictModes } from "./strict-modes.ts";

const OF_INTEREST = STRICT_MODES | Trait.Derivatives | Trait.HelpersIfAny | Trait.ReadsOutsideExec | Trait.LosesLanes;

export function planLanes(fn: MachineFunction, symbol: FunctionSymbol): void {
  if (!fn.crossesLanes) return;
  const { frame, target } = fn;
  const isPixelShader = frame.shader?.stage === "ps";
  const departures = new Departures(fn);
  if (isPixelShader) untieQuadMoves(fn, departures);
  foldDppMoves(fn);
  const insts = instsWith(fn, OF_INTEREST);
  const markers = insts.filter((inst) => inst.kind === Kind.Code && inst.traits & STRICT_MODES);
  if (markers.length > 0) spreadStrictModes(fn, markers);
  if (markers.length > 0 && !isPixelShader) for (const block of fn.blocks) dropNeedlessMasking(fn, block);
  for (const inst of insts) {
    if (inst.kind === Kind.Code) inst.args = listOf();
    else if (inst.traits & Trait.LosesLanes) moveToEnd(inst);
    else if (isPixelShader) preferWholeQuadMode(inst, departures);
  }
  new OutsideExec(fn, departures).run();

  const exactFrom = isPixelShader ? findEndOfWholeQuads(fn) : null;
  const nestedLoss = insts.some((inst) => inst.traits & Trait.LosesLanes && departures.othersWait(inst.block.source));
  const plan: LanePlan = {
    exactFrom,
    tracksLiveLanes: exactFrom !== null || nestedLoss,
    lossesNeedLiveLanes: nestedLoss,
    endsEarly: frame.shader?.stage !== "gs",
    finalExport: isPixelShader && target.has(Feature.Exports) ? finalExportOf(symbol, target.generation) : null,
  };
  fn.lanePlan = plan;
  if (!plan.tracksLiveLanes) return;
  if (frame.movesStack) {
    throw fn.error("derivatives and divergent kills are not supported in a shader with calls or dynamic allocas");
  }
  frame.liveMaskSgprs = 2;
  // A compare from before the switch has bits for helper lanes.
  for (const inst of exactFrom?.tail ?? []) inst.traits &= ~Trait.Exact;
}

/** Selection masks each ballot if any code may run in more lanes. A compare that turns out not to needs none of that. */
function dropNeedlessMasking({ maskOps }: MachineFunction, block: Block): void {
  block.insts = block.insts.filter((inst) => {
    const { opcode, traits, args, sdst } = inst;
    if (opcode.id !== maskOps.and || traits !== Trait.Convergent || sdst !== null) return true;
    const compare = args[0].def;
    const isPlain = compare?.opcode.format === Format.Vopc && compare.traits === 0 && compare.block === block;
    if (!isPlain || compare.dst !== args[0] || args[0].parts.some(({ uses }) => uses > 1)) return true;
    compare.dst = inst.dst!;
    compare.traits = Trait.Convergent;
    define(compare.dst, compare);
    return false;
  });
}

function instsWith(fn: MachineFunction, traits: number): Inst[] {
  const found: Inst[] = listOf();
  for (const block of fn.blocks) for (const inst of block.insts) if (inst.traits & traits) found.push(inst);
  return found;
}

/** What later blocks have added to a kill's block is meant for all its lanes. */
function moveToEnd(kill: Inst): void {
  const { insts } = kill.block;
  insts.push(...insts.splice(insts.lastIndexOf(kill), 1));
}

/** Where the quads are still whole, one switch for the shader serves all its parameter loads and their readers. */
function preferWholeQuadMode(inst: Inst, departures: Departures): void {
  const { source } = inst.block;
  if (inst.opcode.format === Format.Vinterp) inst.traits |= Trait.Derivatives;
  if (inst.opcode.format !== Format.LdsDirect || inst.traits & Trait.WholeWave) return;
  if (departures.othersWait(source) || departures.followsKill(source)) return;
  inst.traits = (inst.traits & ~Trait.StrictQuads) | Trait.Derivatives;
}

/** The first block that the whole wave runs once, with nothing after it that needs helper lanes. */
function findEndOfWholeQuads(fn: MachineFunction): Block | null {
  let last = -1;
  const insts = instsWith(fn, Trait.Derivatives | Trait.StrictQuads | Trait.HelpersIfAny);
  for (const inst of insts) {
    // Strict code may read what ordinary code has left in VGPRs or in scratch.
    const readsOthersWork = inst.traits & Trait.Memory || inst.args.some((arg) => arg.bank === Bank.Vector);
    if (inst.traits & Trait.StrictQuads && readsOthersWork) inst.traits |= Trait.Derivatives;
    // An interpolation looks across lanes only in its parameters.
    if (inst.opcode.format === Format.Vinterp && inst.args[0].bank === Bank.Physical) {
      if (!inst.opcode.name.includes("p10") || inst.args[2].bank === Bank.Physical) inst.traits &= ~Trait.Derivatives;
    }
    if (inst.traits & Trait.Derivatives) last = inst.block.source.index;
  }
  if (last < 0) return null;
  for (const inst of insts) {
    if (!(inst.traits & Trait.HelpersIfAny)) continue;
    inst.traits |= Trait.Derivatives;
    last = Math.max(last, inst.block.source.index);
  }
  let reach = 0;
  for (const { source, body } of fn.stations) {
    if (source.index >= Math.max(last, reach) && source.cycle === null) return body;
    for (const succ of source.succs) reach = Math.max(reach, succ.index);
  }
  throw new Error("a function's last block is in no cycle");
}

/** The hardware waits for an export from each wave, unless it is new enough to be told that there is none. */
function finalExportOf({ attributes }: FunctionSymbol, generation: number): ExportTarget | null {
  const hasColor = attributes.get("amdgpu-color-export") !== "0";
  const hasDepth = (attributes.get("amdgpu-depth-export") ?? "0") !== "0";
  if (generation >= 10 && !hasColor && !hasDepth) return null;
  if (generation < 11) return ExportTarget.Null;
  return hasColor ? ExportTarget.Mrt0 : ExportTarget.MrtZ;
}
