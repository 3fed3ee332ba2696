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

export function createSymbol<Kind>(
  kind: Kind,
  name: string,
  position: number,
  qualifiers: Qualifiers,
  valueType: Type,
) {
  const { linkage, visibility, dsoLocal } = qualifiers;
  const isLocal = linkage === "private" || linkage === "internal";
  return {
    kind,
    name,
    position,
    linkage: linkage || "external",
    visibility,
    dsoLocal: dsoLocal || isLocal || (visibility !== "default" && linkage !== "extern_weak"),
    space: AddressSpace.Flat,
    align: 0,
    section: null as string | null,
    isDefinition: false,
    references: [] as Global[],
    addressTaken: false,
    valueType,
    // Symbols of all kinds have all the fields, so that code which handles them sees one shape.
    isConstant: false,
    isExternallyInitialized: false,
    convention: "ccc",
    attributes: NO_ATTRIBUTES,
    result: PLAIN_PARAM,
    params: [] as ParamInfo[],
    paramNames: [] as string[],
    callsIndirectly: false,
    castsAddressSpace: false,
  };
}
