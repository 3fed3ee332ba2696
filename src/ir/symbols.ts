import { listOf } from "../lists.ts";
import { type Global, NO_ATTRIBUTES, type ParamInfo, PLAIN_PARAM } from "./module.ts";
import { AddressSpace, type Type } from "./types.ts";

export const NUMBERED_CONVENTIONS = new Map([
  [0, "ccc"],
  [8, "fastcc"],
  [9, "coldcc"],
  [75, "spir_func"],
  [76, "spir_kernel"],
  [87, "amdgpu_vs"],
  [88, "amdgpu_gs"],
  [89, "amdgpu_ps"],
  [90, "amdgpu_cs"],
  [91, "amdgpu_kernel"],
  [93, "amdgpu_hs"],
  [95, "amdgpu_ls"],
  [96, "amdgpu_es"],
  [100, "amdgpu_gfx"],
  [104, "amdgpu_cs_chain"],
  [105, "amdgpu_cs_chain_preserve"],
  [124, "amdgpu_gfx_whole_wave"],
]);

/** What the words before a global's type say. */
export interface Qualifiers {
  linkage: string;
  visibility: Global["visibility"];
  dsoLocal: boolean;
}

/** LLVM numbers the symbols of unnamed globals from 1. */
export const unnamedSymbol = (number: number): string => `__unnamed_${number + 1}`;

/** Symbols of all kinds have all the fields, so that code which handles them sees one shape. */
export class GlobalSymbol<Kind> {
  readonly kind: Kind;
  name: string;
  position: number;
  linkage: string;
  visibility: Global["visibility"];
  dsoLocal: boolean;
  valueType: Type;
  space = AddressSpace.Flat;
  align = 0;
  section: string | null = null;
  isDefinition = false;
  references: Global[] = listOf();
  addressTaken = false;
  isConstant = false;
  isExternallyInitialized = false;
  convention = "ccc";
  attributes = NO_ATTRIBUTES;
  result = PLAIN_PARAM;
  params: ParamInfo[] = listOf();
  paramNames: string[] = listOf();
  callsIndirectly = false;
  castsAddressSpace = false;

  constructor(kind: Kind, name: string, position: number, qualifiers: Qualifiers, valueType: Type) {
    const { linkage, visibility, dsoLocal } = qualifiers;
    const isLocal = linkage === "private" || linkage === "internal";
    this.kind = kind;
    this.name = name;
    this.position = position;
    this.linkage = linkage || "external";
    this.visibility = visibility;
    this.dsoLocal = dsoLocal || isLocal || (visibility !== "default" && linkage !== "extern_weak");
    this.valueType = valueType;
  }
}
