import type { WavecError } from "../error.ts";
import type { Block, Body, Value } from "./body.ts";
import type { AddressSpace, Type } from "./types.ts";

/** Attributes by name, without quotes. One with no argument maps to ""; `memory(none)` maps "memory" to "none". */
export type Attributes = ReadonlyMap<string, string>;

export const NO_ATTRIBUTES: Attributes = new Map();

export interface ParamInfo {
  attributes: Attributes;
  /** The type in `byval`, `byref`, `sret` or `elementtype`. */
  pointee: Type | null;
}

export const PLAIN_PARAM: ParamInfo = { attributes: NO_ATTRIBUTES, pointee: null };

/** A tuple, a string, a constant, or null for a node that no code depends on. */
export type Metadata = readonly Metadata[] | string | Uint8Array | Value | null;

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** A string that doesn't even start as text, such as a MessagePack map, stays bytes. */
export function metadataString(bytes: Uint8Array): string | Uint8Array {
  const text = utf8.decode(bytes);
  return text.startsWith("\uFFFD") ? bytes : text;
}

export interface SourceLine {
  file: string;
  line: number;
  column: number;
}

/** The path of a `DIFile`. */
export function sourcePath(directory: string, name: string): string {
  const path = directory === "" || /^([/\\]|\w:)/.test(name) ? name : `${directory}/${name}`;
  return path.replaceAll("\0", "") || "<unknown>";
}

interface GlobalBase {
  /** Unquoted and unescaped. An unnamed global gets `__unnamed_N`. */
  name: string;
  position: number;
  /** As in the text; "external" where it is left out. */
  linkage: string;
  visibility: "default" | "hidden" | "protected";
  dsoLocal: boolean;
  space: AddressSpace;
  /** 0 where none is stated. */
  align: number;
  section: string | null;
  isDefinition: boolean;
  /** The globals that its body or initializer names, known before that is read. */
  references: Global[];
  /** Named somewhere other than as the callee of a call. */
  addressTaken: boolean;
}

export interface VariableSymbol extends GlobalBase {
  kind: "variable";
  valueType: Type;
  isConstant: boolean;
  /** The host may replace its initializer before a launch. */
  isExternallyInitialized: boolean;
}

export interface AliasSymbol extends GlobalBase {
  kind: "alias";
  valueType: Type;
}

export interface FunctionSymbol extends GlobalBase {
  kind: "function";
  /** A function type. */
  valueType: Type;
  /** As in the text: "amdgpu_kernel", "fastcc" and so on; "ccc" where it is left out. */
  convention: string;
  attributes: Attributes;
  result: ParamInfo;
  params: ParamInfo[];
  /** Empty for an unnamed parameter. */
  paramNames: string[];
  /** Its body has a call whose callee is neither a global nor inline assembly. */
  callsIndirectly: boolean;
  /** Its body has an `addrspacecast`. */
  castsAddressSpace: boolean;
}

export type Global = VariableSymbol | AliasSymbol | FunctionSymbol;

export interface CallSite {
  /** A function type. */
  type: Type;
  convention: string;
  attributes: Attributes;
  result: ParamInfo;
  params: ParamInfo[];
  tail: "" | "tail" | "musttail" | "notail";
}

export interface InlineAsm {
  text: string;
  constraints: string;
  hasSideEffects: boolean;
  params: readonly ParamInfo[];
}

/** How the source spells each argument, instruction and label. */
export type Spellings = Map<Value | Block, string>;

/** An indexed module. Bodies, initializers and metadata are read when asked for, and not kept. */
export interface Module {
  readonly triple: string | null;
  readonly sourceName: string;
  /** In the order of the source. */
  readonly globals: readonly Global[];
  readonly moduleAsm: string;
  /** Reads and verifies a definition. Its blocks are ordered, without unreachable ones, and have their dominators. */
  readBody(symbol: FunctionSymbol, spellings?: Spellings): Body;
  /** The initializer of a variable, or the target of an alias. */
  readInitializer(symbol: VariableSymbol | AliasSymbol): Value;
  /** An attachment of a function, such as "reqd_work_group_size". */
  attachment(symbol: FunctionSymbol, name: string): Metadata | undefined;
  namedMetadata(name: string): readonly Metadata[];
  /** The line of a `position`; 0 in bitcode. */
  lineOf(position: number): number;
  /** Says where in the front end's source each position of a function lies; null without debug information. */
  sourceLines(symbol: FunctionSymbol): ((position: number) => SourceLine | null) | null;
  /** An error located at a `position`. */
  error(position: number, message: string, hint?: string): WavecError;
}
