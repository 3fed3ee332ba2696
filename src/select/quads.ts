// Intrinsics that change which lanes run. They leave marks here, and machine/quads/ switches exec.
import { LaneLoss, type Value } from "../ir/body.ts";
import type { Intrinsic } from "../ir/intrinsics.ts";
import { mnemonic } from "../isa/opcode.ts";
import { isConstant, Kind, Trait } from "../machine/mir.ts";
import { V } from "../machine/mnemonics.ts";
import { activeLanesOf, byDword, convergent } from "./lanes.ts";
import type { Rule, Selector } from "./selector.ts";

const WHOLE_QUADS = { 32: mnemonic("s_wqm_b32"), 64: mnemonic("s_wqm_b64") };

/** The value stays what it is. An empty instruction says in which lanes it must have been computed. */
const computedIn =
  (lanes: Trait): Rule =>
  (s, { args, position }) => {
    const result = s.get(args[0]);
    const marker = s.append(Kind.Code, s.pseudo, null, s.partsOf(result), Trait.Effect | lanes);
    marker.data = [];
    marker.immediate = position;
    s.fn.crossesLanes = true;
    return result;
  };

function selectLoss(s: Selector, { args, data, block }: Value): null {
  const { name } = data as Intrinsic;
  const stage = s.fn.frame.shader?.stage;
  if (stage === undefined) throw s.refuse(`llvm.${name} is supported only in a shader's entry point`);
  if (stage !== "ps" && block!.loss === LaneLoss.Demote) throw s.refuse(`llvm.${name} needs a pixel shader`);
  // A geometry shader has messages to send even with no lanes, so it can't end early.
  if (stage === "gs" && s.fn.stations.some(({ source }) => source.cycle !== null))
    throw s.refuse(`llvm.${name} is not supported in a geometry shader with loops`);
  const staying = s.get(args[0]);
  if (isConstant(staying, -1)) return null;
  s.write(s.fn.maskOps.and, null, [staying]).traits |= Trait.LosesLanes;
  s.fn.crossesLanes = true;
  return null;
}

/** Where there are no helper lanes, it is a copy of exec. */
const liveLanes: Rule = (s) => convergent(s, s.fn.maskOps.mov, [s.exec], Trait.ReadsLiveLanes | Trait.Barrier).dst!;

export const QUAD_INTRINSICS: Record<string, Rule> = {
  kill: selectLoss,
  "wqm.demote": selectLoss,
  "ps.live": liveLanes,
  "live.mask": liveLanes,
  "wqm.vote": (s, { args }) => convergent(s, WHOLE_QUADS[s.target.waveSize], [activeLanesOf(s, args[0])]).dst!,
  wqm: computedIn(Trait.Derivatives),
  softwqm: computedIn(Trait.HelpersIfAny),
  "strict.wqm": computedIn(Trait.StrictQuads),
  wwm: computedIn(Trait.WholeWave),
  "strict.wwm": computedIn(Trait.WholeWave),
  // In whole-wave code, an operand of a vector instruction that names exec means the lanes that were active before.
  "set.inactive": (s, value) =>
    byDword(s, value, 0, (active, inactive) => convergent(s, V.cndmask_b32, [inactive, active, s.exec]).dst!, 1),
};
