// How many VGPRs a function of the graphics convention may return values in. It depends on how many llc would give it.
import type { FunctionSymbol, Module } from "../../ir/module.ts";
import { maxWorkGroupSize } from "../../ir/work-group.ts";
import { Feature } from "../../isa/features.ts";
import { maxVgprsForOccupancy, occupancy, type Target } from "../../isa/target.ts";
import { integerAttribute } from "./attributes.ts";

const MOST_RESULT_VGPRS = 136;
const ONE_WAVE_STAGE = /^amdgpu_[vlhegp]s$/;

/** The fewest and the most waves on a SIMD. A request that the work-group rules out counts for nothing. */
function wavesOf(module: Module, symbol: FunctionSymbol, target: Target): [number, number] {
  const [smallest] = integerAttribute(module, symbol, "amdgpu-flat-work-group-size");
  const isOneWave = smallest === undefined && ONE_WAVE_STAGE.test(symbol.convention);
  const size = isOneWave ? target.waveSize : maxWorkGroupSize(symbol);
  const most = occupancy(target, 0, 0, 0, smallest || 1);
  const fewest = Math.min(Math.ceil(size / target.waveSize / target.simdsPerUnit), most);
  const [first = 1, second = target.maxWavesPerSimd] = integerAttribute(module, symbol, "amdgpu-waves-per-eu");
  const isPossible = first >= fewest && first <= Math.min(most, second) && second <= target.maxWavesPerSimd;
  return isPossible ? [first, Math.min(second, most)] : [fewest, most];
}

export function resultVgprs(module: Module, symbol: FunctionSymbol, target: Target): number {
  const [fewestWaves, mostWaves] = wavesOf(module, symbol, target);
  const most = maxVgprsForOccupancy(target, fewestWaves);
  const least = mostWaves < target.maxWavesPerSimd ? maxVgprsForOccupancy(target, mostWaves + 1) + 1 : 0;
  const [asked = most] = integerAttribute(module, symbol, "amdgpu-num-vgpr");
  const wanted = target.has(Feature.UnifiedRegisterFile) ? 2 * asked : asked;
  return Math.min(Math.max(wanted, least), most, MOST_RESULT_VGPRS);
}
