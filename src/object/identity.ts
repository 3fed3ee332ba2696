import { WavecError } from "../error.ts";
import { CHIPS } from "../isa/chips.ts";
import { resolveTarget, type Setting, type Target } from "../isa/target.ts";
import { type ElfIdentity, OsAbi } from "./elf.ts";

export const DEFAULT_TRIPLE = "amdgcn-amd-amdhsa";
export const DEFAULT_CODE_OBJECT_VERSION = 6;
export const CODE_OBJECT_VERSIONS = [4, 5, 6];

/** By their two bits in the header's flags. */
const SETTINGS: readonly Setting[] = ["unsupported", "any", "off", "on"];
const XNACK_SHIFT = 8;
const SRAMECC_SHIFT = 10;
const GENERIC_VERSION = 1 << 24;

const SYSTEMS: readonly [string, OsAbi][] = [
  ["amdhsa", OsAbi.Hsa],
  ["amdpal", OsAbi.Pal],
  ["mesa3d", OsAbi.Mesa3d],
];

export function osAbiOf(triple: string): OsAbi {
  for (const [name, osAbi] of SYSTEMS) if (triple.includes(name)) return osAbi;
  return OsAbi.None;
}

export function tripleOf(osAbi: OsAbi): string {
  const system = SYSTEMS.find((row) => row[1] === osAbi)?.[0];
  return system ? `amdgcn-${osAbi === OsAbi.Mesa3d ? "mesa" : "amd"}-${system}` : "amdgcn-unknown-unknown";
}

/** Such as `amdgcn-amd-amdhsa--gfx942:xnack-`. */
export function fullTargetId(triple: string, target: Target): string {
  const [architecture, vendor = "", system = "", environment = ""] = triple.split("-");
  // Only amdhsa names settings.
  const id = osAbiOf(triple) === OsAbi.Hsa ? target.id : target.chip.name;
  return `${architecture}-${vendor}-${system}-${environment}-${id}`;
}

export function identityOf(target: Target, triple: string, codeObjectVersion: number): ElfIdentity {
  const osAbi = osAbiOf(triple);
  const { chip } = target;
  if (osAbi !== OsAbi.Hsa) {
    // These systems keep the older flags, with one bit for "on or any".
    const bit = (setting: Setting): number => Number(setting === "on" || setting === "any");
    return { osAbi, abiVersion: 0, flags: chip.elfMachine | (bit(target.xnack) << 8) | (bit(target.sramecc) << 9) };
  }
  if (chip.isGeneric && codeObjectVersion < 6) {
    throw new WavecError(`${chip.name} needs code object version 6, not ${codeObjectVersion}`);
  }
  const settings =
    (SETTINGS.indexOf(target.xnack) << XNACK_SHIFT) | (SETTINGS.indexOf(target.sramecc) << SRAMECC_SHIFT);
  const flags = chip.elfMachine | settings | (chip.isGeneric ? GENERIC_VERSION : 0);
  return { osAbi, abiVersion: codeObjectVersion - 2, flags };
}

export const codeObjectVersionOf = (identity: ElfIdentity): number => identity.abiVersion + 2;

/** The target that an ELF header names. It doesn't state the wave size; a descriptor does, so pass it in `features`. */
export function targetOfElf(identity: ElfIdentity, features = ""): Target {
  const machine = identity.flags & 0xff;
  const chip = CHIPS.find((each) => each.elfMachine === machine);
  if (!chip) throw new WavecError(`the ELF file is for a chip that wavec doesn't know (0x${machine.toString(16)})`);
  if (identity.osAbi !== OsAbi.Hsa || codeObjectVersionOf(identity) < 4) return resolveTarget(chip.name, features);
  const feature = (name: string, shift: number): string => {
    const setting = SETTINGS[(identity.flags >> shift) & 3];
    return setting === "on" ? `+${name},` : setting === "off" ? `-${name},` : "";
  };
  return resolveTarget(chip.name, feature("xnack", XNACK_SHIFT) + feature("sramecc", SRAMECC_SHIFT) + features);
}

/** Refuses finished code for another chip than the `cpu` that the user names. */
export function requireChip({ chip }: Target, cpu: string | undefined): void {
  if (cpu !== undefined && resolveTarget(cpu).chip !== chip) {
    throw new WavecError(`this is code for ${chip.name}, not for ${cpu}`);
  }
}
