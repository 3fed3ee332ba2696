import type { FunctionSymbol, Module } from "../ir/module.ts";
import type { CallNode, Preload } from "../lower/module/index.ts";
import type { FloatMode } from "../object/program.ts";

/** What the selection of one function knows besides its body. */
export interface SelectContext {
  module: Module;
  node: CallNode;
  /** The node of a function that the module defines. */
  nodeOf(symbol: FunctionSymbol): CallNode | undefined;
  floatMode: FloatMode;
  /** Any multiply may fuse with an add, whatever their flags. */
  contractsAll: boolean;
  /** Of a kernel: where the hidden arguments start. */
  implicitOffset: number;
  /** Null unless some of a kernel's arguments can arrive in SGPRs. */
  preload: Preload | null;
  maxWorkgroupSize: readonly [number, number, number];
  maxFlatWorkgroupSize: number;
  /** Bytes of LDS that a kernel has before any dynamic LDS. */
  staticLds: number;
  /** The bound of GDS accesses, which m0 holds. */
  gdsSize(): number;
  /** The driver allows unaligned accesses. */
  allowsUnaligned: boolean;
  /** The triple is amdpal or mesa3d. */
  isGraphicsDriver: boolean;
  /** The driver patches addresses into the code, and has no table of them. */
  absoluteAddresses: boolean;
  codeObjectVersion: number;
}
