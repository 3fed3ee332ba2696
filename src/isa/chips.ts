/** Chips that share encodings, hazards and a memory model. The order is by age within GCN/CDNA, then RDNA. */
export enum Family {
  Gfx6,
  Gfx7,
  Gfx8,
  Gfx9,
  Gfx908,
  Gfx90a,
  Gfx942,
  Gfx950,
  Gfx101,
  Gfx103,
  Gfx11,
  Gfx115,
  Gfx12,
  Gfx125,
}

export interface Chip {
  readonly name: string;
  /** Its place in `CHIPS`. */
  readonly index: number;
  /** 6 to 12. */
  readonly generation: number;
  readonly family: Family;
  /** The `EF_AMDGPU_MACH` bits of an ELF header's flags. */
  readonly elfMachine: number;
  /** Stands for a whole family, and needs code object v6. */
  readonly isGeneric: boolean;
  readonly oldNames: readonly string[];
}

/** Family, generation, the groups that `ChipRange`s may name, then each chip as `name=ELF machine,old names`. */
const FAMILIES: [Family, number, string, string][] = [
  [Family.Gfx6, 6, "", "600=20,tahiti 601=21,pitcairn,verde 602=3a,hainan,oland"],
  [Family.Gfx7, 7, "", "700=22,kaveri 701=23,hawaii 702=24 703=25,kabini,mullins 704=26,bonaire 705=3b"],
  [Family.Gfx8, 8, "", "801=28,carrizo 802=29,iceland,tonga 803=2a,fiji,polaris10,polaris11"],
  [Family.Gfx8, 8, "", "805=3c,tongapro 810=2b,stoney"],
  [Family.Gfx9, 9, "90", "9-generic=51 900=2c 902=2d 909=31 90c=32 904=2e 906=2f"],
  [Family.Gfx908, 9, "", "908=30"],
  [Family.Gfx90a, 9, "", "90a=3f"],
  [Family.Gfx942, 9, "94", "9-4-generic=5f 942=4c"],
  [Family.Gfx950, 9, "94", "950=4f"],
  [Family.Gfx101, 10, "101", "10-1-generic=52 1010=33 1011=34 1012=35 1013=42"],
  [Family.Gfx103, 10, "103", "10-3-generic=53 1030=36 1031=37 1032=38 1033=39 1034=3e 1035=3d 1036=45"],
  [Family.Gfx11, 11, "110", "11-generic=54 1100=41 1101=46 1102=47 1103=44"],
  [Family.Gfx115, 11, "115", "1150=43 1151=4a 1152=55 1153=58"],
  [Family.Gfx12, 12, "120", "12-generic=59 1200=48 1201=4e"],
  [Family.Gfx125, 12, "", "1250=49"],
];

const chips: Chip[] = [];
const chipsByName = new Map<string, Chip>();
/** The first and last chip that each word of a `ChipRange` names. */
const groups = new Map<string, { first: number; last: number }>();

for (const [family, generation, group, members] of FAMILIES) {
  for (const member of members.split(" ")) {
    const [number, machine, ...oldNames] = member.split(/[=,]/);
    const index = chips.length;
    const isGeneric = number.endsWith("generic");
    const elfMachine = Number.parseInt(machine, 16);
    const chip = { name: `gfx${number}`, index, generation, family, elfMachine, isGeneric, oldNames };
    chips.push(chip);
    for (const name of [chip.name, ...oldNames]) chipsByName.set(name, chip);
    for (const word of [number.replace(/-|eneric/g, ""), `${generation}`, group]) {
      groups.set(word, { first: groups.get(word)?.first ?? index, last: index });
    }
  }
}

export const CHIPS: readonly Chip[] = chips;

/** By its name or an old one. */
export const findChip = (name: string): Chip | undefined => chipsByName.get(name);

/**
 * A set of chips, as the tables write it: words and ranges of words in the order of `CHIPS`, joined by commas, such as
 * `7,90a-103,11-`. A word is a chip (`906`; `94g` for gfx9-4-generic), a generation (`9`), or a group: `90` (gfx9
 * before gfx908), `94` (gfx942 and gfx950), `101`, `103`, `110`, `115` or `120`.
 */
export type ChipRange = string;

const ranges = new Map<ChipRange, Uint8Array>();

export function inRange(chip: Chip, range: ChipRange): boolean {
  let members = ranges.get(range);
  if (members === undefined) {
    members = new Uint8Array(chips.length);
    for (const part of range === "" ? [] : range.split(",")) {
      const [from, to = from] = part.split("-");
      members.fill(1, groups.get(from)!.first, to === "" ? chips.length : groups.get(to)!.last + 1);
    }
    ranges.set(range, members);
  }
  return members[chip.index] === 1;
}

export { Feature } from "./features.ts";
