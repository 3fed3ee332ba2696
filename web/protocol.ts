// What the page asks of its workers, and what they answer. Lines count from 1, and 0 is none.
import type { Explanation, FunctionStats, Picture, Remark } from "../src/index.ts";

export interface Input {
  /** Bytes are bitcode or ELF. */
  source: string | Uint8Array;
  options: { cpu: string; features?: string; optimize: number; maxVgprs?: number };
}

export interface Problem {
  message: string;
  hint?: string;
  line?: number;
  column?: number;
  /** It is in the launch file, and not in the IR. */
  inLaunch?: boolean;
}

/** The tables are indexed by the listing's lines. */
export interface Listing {
  text: string;
  irLines: Int32Array;
  /** For the second operation of a VOPD pair. */
  pairedLines: Int32Array;
  /** -1 where there is no instruction. Empty where the listing has no pressure at all. */
  vgprs: Int16Array;
  sgprs: Int16Array;
}

export interface Compiled {
  listing: Listing;
  stats: FunctionStats[];
  remarks: Remark[];
  milliseconds: number;
}

export interface FunctionShading {
  name: string;
  line: number;
  /** With their `%`, as the source spells them. */
  divergentNames: Set<string>;
  divergentBranchLines: Set<number>;
}

export interface Point {
  x: number;
  y: number;
}

export interface GraphNode extends Point {
  width: number;
  height: number;
  name: string;
  details: string;
  line: number;
  lastLine: number;
  branch: "divergent" | "uniform" | null;
}

export interface GraphEdge {
  points: Point[];
  label: (Point & { text: string }) | null;
  divergent: boolean;
}

export interface Graph {
  width: number;
  height: number;
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export interface ShownBuffer {
  name: string;
  type: string;
  count: number;
  /** The first ones. */
  elements: string[];
  /** The indices that are not as expected. */
  wrong: number[];
}

export interface ShownPicture extends Picture {
  name: string;
}

export interface LaunchOutcome {
  name: string;
  passed: boolean;
  instructions: number;
  cycles: number;
  problems: Problem[];
  buffers: ShownBuffer[];
  pictures: ShownPicture[];
  printed: string;
}

export interface Services {
  passes(request: null): readonly string[];
  /** `pass` is empty for the final assembly. */
  compile(request: Input & { pass: string; directives: boolean }): Compiled;
  shade(request: Input): FunctionShading[];
  explain(request: Input & { subject: string | number; function?: string }): Explanation[];
  graph(request: Input & { function: string }): Graph;
  run(request: Input & { launch: string }): LaunchOutcome[];
}

export type ServiceName = keyof Services;
export type RequestOf<Name extends ServiceName> = Parameters<Services[Name]>[0];
export type Reply<Value> = { value: Value; problem?: undefined } | { value?: undefined; problem: Problem };
export type ReplyOf<Name extends ServiceName> = Reply<ReturnType<Services[Name]>>;
