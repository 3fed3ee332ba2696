import type { FunctionSymbol, Module } from "../ir/module.ts";
import { requiredWorkGroupSize } from "../ir/work-group.ts";
import { Feature } from "../isa/features.ts";
import type { Target } from "../isa/target.ts";

/** What is known of the waves that run a function. */
export interface WaveShape {
  /** 64 is safe where it is not known. */
  waveSize: number;
  workGroupSize: readonly number[] | null;
  /** A private pointer made flat has the lane's number in it. */
  flatScratchHasLane: boolean;
}

export function waveShapeOf(module: Module, symbol: FunctionSymbol, target: Target | null): WaveShape {
  return {
    waveSize: target?.waveSize ?? (symbol.attributes.get("target-features")?.includes("+wavefrontsize32") ? 32 : 64),
    workGroupSize: requiredWorkGroupSize(module, symbol),
    flatScratchHasLane: target?.has(Feature.GloballyAddressableScratch) ?? false,
  };
}
