// Finds rows of the instruction table by canonical name, by a chip's spelling and by opcode.
import { CHIPS, type Chip, inRange } from "./chips.ts";
import { Feature } from "./features.ts";
import { canonicalName, Format, type Mnemonic, mnemonic, type Opcode } from "./opcode.ts";
import { buildOpcode, type Placement } from "./rows.ts";
import { VOPC } from "./tables/compare.ts";
import { IMAGE } from "./tables/image.ts";
import { DS, EXPORT, LDSDIR } from "./tables/lds.ts";
import { FLAT, GLOBAL, MTBUF, MUBUF, SCRATCH, SMEM } from "./tables/memory.ts";
import { VOP3P } from "./tables/packed.ts";
import { SOP1, SOP2, SOPC, SOPK, SOPP } from "./tables/scalar.ts";
import { DUAL, VINTERP, VINTRP, VOP1, VOP2, VOP3 } from "./tables/vector.ts";
import type { Target } from "./target.ts";

/** Each section's rows and format, by the name that placements use. */
const SECTIONS: Record<string, [rows: string, format: Format]> = {
  sop1: [SOP1, Format.Sop1],
  sop2: [SOP2, Format.Sop2],
  sopk: [SOPK, Format.Sopk],
  sopc: [SOPC, Format.Sopc],
  sopp: [SOPP, Format.Sopp],
  smem: [SMEM, Format.Smem],
  vop1: [VOP1, Format.Vop1],
  vop2: [VOP2, Format.Vop2],
  vopc: [VOPC, Format.Vopc],
  vop3: [VOP3, Format.Vop3],
  vop3p: [VOP3P, Format.Vop3p],
  dual: [DUAL, Format.Vop2],
  vintrp: [VINTRP, Format.Vintrp],
  vinterp: [VINTERP, Format.Vinterp],
  ldsdir: [LDSDIR, Format.LdsDirect],
  ds: [DS, Format.Ds],
  flat: [FLAT, Format.Flat],
  global: [GLOBAL, Format.Global],
  scratch: [SCRATCH, Format.Scratch],
  mubuf: [MUBUF, Format.Mubuf],
  mtbuf: [MTBUF, Format.Mtbuf],
  image: [IMAGE, Format.Image],
  export: [EXPORT, Format.Export],
};

interface Row {
  name: string;
  text: string;
  section: string;
  /** The same operation, on chips where its operands differ. */
  next: Row | undefined;
}

let rowsByName: Map<string, Row> | undefined;

function rows(): Map<string, Row> {
  if (rowsByName !== undefined) return rowsByName;
  rowsByName = new Map();
  for (const section in SECTIONS) {
    for (const text of SECTIONS[section][0].trim().split("\n")) {
      const name = text.slice(0, text.indexOf(" "));
      rowsByName.set(name, { name, text, section, next: rowsByName.get(name) });
    }
  }
  return rowsByName;
}

/** Where an operation lies on a chip. */
function place(first: Row | undefined, chip: Chip): Placement | undefined {
  for (let row = first; row !== undefined; row = row.next) {
    for (const word of row.text.slice(row.text.lastIndexOf("|") + 2).split(" ")) {
      const equals = word.indexOf("=");
      if (!inRange(chip, word.slice(0, equals))) continue;
      const dot = word.indexOf(".");
      const colon = word.indexOf(":");
      const section = dot < 0 ? row.section : word.slice(equals + 1, dot);
      return {
        row: row.text,
        format: SECTIONS[section][1],
        code: Number.parseInt(word.slice(Math.max(equals, dot) + 1), 16),
        spelling: colon < 0 ? row.name : word.slice(colon + 1),
        onlyDual: section === "dual",
      };
    }
  }
  return undefined;
}

/** What `Target.opcode` caches. */
export function loadOpcode(target: Target, id: Mnemonic): Opcode | null {
  const placement = place(rows().get(canonicalName(id)), target.chip);
  const opcode = placement === undefined ? null : buildOpcode(id, placement, target);
  return opcode?.traits.has("halfnames") && !target.has(Feature.HalfRegisterNames) ? null : opcode;
}

/** Every operation's canonical name. */
export const canonicalNames = (): string[] => [...rows().keys()];

let respellings: Map<string, string[]> | undefined;

/** The operations that some chip may spell so. */
function candidatesFor(spelling: string): string[] {
  if (respellings === undefined) {
    respellings = new Map();
    let name = "";
    for (const section in SECTIONS) {
      for (const word of SECTIONS[section][0].match(/\n\w+|:\w+/g)!) {
        const text = word.slice(1);
        if (word[0] === "\n") name = text;
        else if (respellings.get(text)?.push(name) === undefined) respellings.set(text, [name]);
      }
    }
  }
  return [...new Set([spelling, ...(respellings.get(spelling) ?? [])])];
}

const isSpelled = (name: string, chip: Chip, spelling: string): boolean =>
  place(rows().get(name), chip)?.spelling === spelling;

/** By its canonical name. Unlike `mnemonic`, it takes any text without giving it an id. */
export const opcodeNamed = (target: Target, name: string | undefined): Opcode | undefined =>
  name !== undefined && rows().has(name) ? target.opcode(mnemonic(name)) : undefined;

/** The key of a scaled matrix operation, which is two VOP3P instructions in a row. */
export const prefixedCode = (prefix: number, code: number): number => (prefix << 8) | code;

const namesByCode = new Map<string, Map<string, string[]>>();

/** The rows of a section that mention a code for any chip, by how it is written: `2a`, `vop3.2a1` or `dual=4`. */
function indexOf(section: string): Map<string, string[]> {
  let index = namesByCode.get(section);
  if (index !== undefined) return index;
  index = new Map();
  namesByCode.set(section, index);
  let name = "";
  for (const word of SECTIONS[section][0].match(/\n\w+|dual=\w+|=[\w.]+/g)!) {
    const code = word[0] === "=" ? word.slice(1) : word;
    if (word[0] === "\n") name = word.slice(1);
    else if (index.get(code)?.push(name) === undefined) index.set(code, [name]);
  }
  return index;
}

/** The operation of the first row with a code that passes a test. */
function search(
  target: Target,
  sections: string[],
  code: string,
  test: (placement: Placement) => boolean,
): Opcode | undefined {
  for (const section of sections) {
    for (const name of indexOf(section).get(code) ?? []) {
      const placement = place(rows().get(name), target.chip);
      if (placement !== undefined && test(placement)) return opcodeNamed(target, name);
    }
  }
  return undefined;
}

const VECTOR_SECTIONS = ["vop1", "vop2", "vop3", "dual"];

function codeOfPlacement({ row, code }: Placement): number {
  const prefix = / prefix=(\w+)/.exec(row);
  return prefix === null ? code : prefixedCode(Number.parseInt(prefix[1], 16), code);
}

export function opcodeByCode(target: Target, format: Format, code: number): Opcode | undefined {
  const section = Object.keys(SECTIONS).find((name) => SECTIONS[name][1] === format)!;
  const digits = (format === Format.Vop3p ? code & 255 : code).toString(16);
  const isIt = (placement: Placement): boolean =>
    placement.format === format && !placement.onlyDual && codeOfPlacement(placement) === code;
  return search(target, [section], digits, isIt) ?? search(target, VECTOR_SECTIONS, `${section}.${digits}`, isIt);
}

export function opcodeByDualCode(target: Target, code: number): Opcode | undefined {
  const digits = code.toString(16);
  const pairs = ({ row }: Placement): boolean => {
    const dual = / dual=(\w+)(?:@(\S+))?/.exec(row);
    return dual?.[1] === digits && inRange(target.chip, dual[2] ?? "11-");
  };
  return (
    search(target, ["dual"], digits, (placement) => placement.code === code) ??
    search(target, VECTOR_SECTIONS, `dual=${digits}`, pairs)
  );
}

/** By chip: the canonical name of each spelling that has been met. */
const spellings: Map<string, string>[] = [];

export function opcodeBySpelling(target: Target, spelling: string): Opcode | undefined {
  const { chip } = target;
  spellings[chip.index] ??= new Map();
  let name = spellings[chip.index].get(spelling);
  if (name === undefined) {
    name = candidatesFor(spelling).findLast((each) => isSpelled(each, chip, spelling));
    if (name !== undefined) spellings[chip.index].set(spelling, name);
  }
  return opcodeNamed(target, name);
}

const bySpelling = new Map<string, { id: Mnemonic; chip: Chip }[]>();

/** The operations that some chip spells so, those of newer chips first. */
export function operationsSpelled(spelling: string): { id: Mnemonic; chip: Chip }[] {
  const found = bySpelling.get(spelling) ?? [];
  if (found.length > 0) return found;
  for (const name of candidatesFor(spelling)) {
    for (const chip of CHIPS) if (isSpelled(name, chip, spelling)) found.push({ id: mnemonic(name), chip });
  }
  if (found.length > 0) bySpelling.set(spelling, found);
  return found.sort((a, b) => b.chip.index - a.chip.index);
}
