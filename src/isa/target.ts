import { WavecError } from "../error.ts";
import { wrapped } from "../words.ts";
import { CHIPS, type Chip, Family, findChip, inRange } from "./chips.ts";
import { FEATURES, Feature } from "./features.ts";
import type { Mnemonic, Opcode } from "./opcode.ts";
import { loadOpcode } from "./table.ts";

/** A target ID's feature. Code for "any" must be right both with it on and with it off. */
export type Setting = "unsupported" | "any" | "on" | "off";

/** Byte offsets that an instruction can hold, both ends included. */
export interface OffsetRange {
  readonly min: number;
  readonly max: number;
}

const unsigned = (bits: number): OffsetRange => ({ min: 0, max: (1 << bits) - 1 });
const signed = (bits: number): OffsetRange => ({ min: -1 << (bits - 1), max: (1 << (bits - 1)) - 1 });

/** A chip, with the choices that `-mattr` and a target ID leave open. Get one from `resolveTarget`. */
export class Target {
  readonly chip: Chip;
  readonly generation: number;
  readonly family: Family;
  readonly waveSize: 32 | 64;
  /** Registers in a lane mask. */
  readonly maskDwords: 1 | 2;
  readonly xnack: Setting;
  readonly sramecc: Setting;
  /** A workgroup stays on one compute unit. False only in the WGP mode of gfx10 and later. */
  readonly cumode: boolean;

  /** How many different SGPRs and literals one vector instruction may read. 64-bit shifts read one at most. */
  readonly constantBusWidth: number;
  /** Numbered SGPRs that a wave can address. Before gfx10, see `extraSgprs` too. */
  readonly maxSgprs: number;
  /** VGPRs that an instruction can name; as many AGPRs where the chip has them. */
  readonly maxVgprs = 256;
  /** A SIMD's VGPRs, which its waves share. */
  readonly totalVgprs: number;
  /** A wave's VGPRs are allocated in multiples of this. */
  readonly vgprGranule: number;
  readonly maxUserSgprs: number;
  readonly maxWavesPerSimd: number;
  /** SIMDs over which a workgroup spreads. */
  readonly simdsPerUnit: number;
  /** Bytes of LDS that one workgroup can have. */
  readonly maxLds: number;
  /** Bytes of LDS that the workgroups on those SIMDs share. */
  readonly totalLds: number;
  readonly ldsGranule: number;

  readonly flatOffsets: OffsetRange;
  readonly globalOffsets: OffsetRange;
  readonly scratchOffsets: OffsetRange;
  readonly bufferOffsets: OffsetRange;
  /** In bytes on every chip, as is `Instruction.immediate`; before gfx8 it must be a multiple of 4. */
  readonly smemOffsets: OffsetRange;

  private readonly features: Uint8Array;
  /** By mnemonic: null where the chip lacks it, undefined until asked for. */
  private readonly opcodes: (Opcode | null | undefined)[] = [];

  constructor(chip: Chip, switches: ReadonlyMap<string, boolean>) {
    const { generation, family } = chip;
    this.chip = chip;
    this.generation = generation;
    this.family = family;
    this.features = Uint8Array.from(Object.values(FEATURES), ([chips, attribute = ""]) => {
      const switched = switches.get(attribute);
      const canTurnOn = chips === "" || this.canSwitchOn(attribute);
      return Number(switched === undefined || (switched && !canTurnOn) ? inRange(chip, chips) : switched);
    });
    if (this.has(Feature.ArchitectedFlatScratch)) this.features[Feature.FlatScratch] = 1;
    this.waveSize = this.chooseWaveSize(switches);
    this.maskDwords = this.waveSize === 32 ? 1 : 2;
    this.xnack = setting(this.has(Feature.XnackSupport), switches.get("xnack"));
    this.sramecc = setting(this.has(Feature.SrameccSupport), switches.get("sramecc"));
    this.cumode = generation < 10 || (switches.get("cumode") ?? family === Family.Gfx125);

    const unified = this.has(Feature.UnifiedRegisterFile);
    const vgprScale = (this.has(Feature.LargeVgprFile) ? 1.5 : 1) * (64 / this.waveSize);
    this.constantBusWidth = generation >= 10 ? 2 : 1;
    this.maxSgprs = generation >= 10 ? 106 : generation < 8 ? 104 : this.has(Feature.SgprInitBug) ? 96 : 102;
    this.totalVgprs = ((generation >= 10 || unified ? 512 : 256) * vgprScale) | 0;
    this.vgprGranule = ((family >= Family.Gfx103 || unified ? 8 : 4) * vgprScale) | 0;
    this.maxUserSgprs = family === Family.Gfx125 ? 32 : 16;
    this.maxWavesPerSimd = unified ? 8 : generation < 10 ? 10 : family === Family.Gfx101 ? 20 : 16;
    this.simdsPerUnit = generation >= 10 && this.cumode && family !== Family.Gfx125 ? 2 : 4;
    [this.maxLds, this.ldsGranule] = LDS_SIZES[family] ?? [65536, 512];
    this.totalLds = this.cumode ? this.maxLds : 2 * this.maxLds;

    const flatBits = generation >= 12 ? 24 : generation === 10 ? 12 : 13;
    this.globalOffsets = generation >= 9 ? signed(flatBits) : unsigned(0);
    this.scratchOffsets = this.globalOffsets;
    this.flatOffsets = generation >= 12 ? this.globalOffsets : { min: 0, max: this.globalOffsets.max };
    if (this.has(Feature.FlatSegmentOffsetBug)) this.flatOffsets = unsigned(0);
    this.bufferOffsets = unsigned(generation >= 12 ? 23 : 12);
    this.smemOffsets = generation >= 9 ? signed(generation >= 12 ? 24 : 21) : unsigned(generation === 8 ? 20 : 10);
  }

  has(feature: Feature): boolean {
    return this.features[feature] !== 0;
  }

  /** The operation on this chip, or undefined where the chip lacks it. */
  opcode(id: Mnemonic): Opcode | undefined {
    const known = this.opcodes[id];
    return (known === undefined ? this.load(id) : known) ?? undefined;
  }

  /** Such as `gfx942:sramecc+:xnack-`. */
  get id(): string {
    const suffix = (name: string, value: Setting): string =>
      value === "on" ? `:${name}+` : value === "off" ? `:${name}-` : "";
    return this.chip.name + suffix("sramecc", this.sramecc) + suffix("xnack", this.xnack);
  }

  /** Equal for targets that are the same in every way. */
  get key(): string {
    return `${this.id} ${this.waveSize} ${this.cumode} ${this.features.join("")}`;
  }

  private load(id: Mnemonic): Opcode | null {
    while (this.opcodes.length <= id) this.opcodes.push(undefined);
    this.opcodes[id] = loadOpcode(this, id);
    return this.opcodes[id];
  }

  /** A switch can take any feature away, but can't give a chip hardware that it lacks. */
  private canSwitchOn(attribute: string): boolean {
    if (attribute === "real-true16") return this.generation >= 11;
    return attribute === "enable-flat-scratch" && this.generation >= 9;
  }

  private chooseWaveSize(switches: ReadonlyMap<string, boolean>): 32 | 64 {
    const wants32 = switches.get("wavefrontsize32");
    const wants64 = switches.get("wavefrontsize64");
    const size = wants64 || (!wants32 && !this.has(Feature.Wave32)) || wants32 === false ? 64 : 32;
    if (!this.has(size === 32 ? Feature.Wave32 : Feature.Wave64)) {
      throw new WavecError(`${this.chip.name} has no wave${size} mode`);
    }
    return size;
  }
}

/** Bytes a workgroup, and the allocation granule, where they aren't 64 KiB and 512. */
const LDS_SIZES: Partial<Record<Family, [number, number]>> = {
  [Family.Gfx6]: [32768, 256],
  [Family.Gfx950]: [163840, 1280],
  [Family.Gfx125]: [327680, 2048],
};

function setting(supported: boolean, switched: boolean | undefined): Setting {
  if (!supported) return "unsupported";
  return switched === undefined ? "any" : switched ? "on" : "off";
}

const targets = new Map<string, Target>();
const distinctTargets = new Map<string, Target>();

/**
 * `cpu` is a chip's name or a target ID such as `gfx942:xnack-`, which outranks `features`. Those are as in `-mattr`:
 * the last mention of each counts, and names that mean nothing to wavec are passed over.
 */
export function resolveTarget(cpu: string, features = ""): Target {
  const key = features === "" ? cpu : `${cpu} ${features}`;
  let target = targets.get(key);
  if (target === undefined) {
    target = createTarget(cpu, features);
    targets.set(key, target);
  }
  return target;
}

function unknownChip(name: string): WavecError {
  const meant = findChip(name.toLowerCase()) ?? findChip(`gfx${name}`);
  const list = wrapped(`the chips are ${CHIPS.map((each) => each.name).join(", ")}`, 96);
  return new WavecError(`unknown chip "${name}"`, {}, meant ? `did you mean ${meant.name}?` : list);
}

function createTarget(cpu: string, features: string): Target {
  const [name, ...settings] = cpu.split(":");
  const chip = findChip(name);
  if (chip === undefined) throw unknownChip(name);
  const switches = new Map<string, boolean>();
  for (const word of features.split(",").map((each) => each.trim())) {
    const on = !word.startsWith("-");
    const attribute = word.replace(/^[+-]/, "");
    // The later choice of a wave size replaces the earlier.
    if (on && attribute.startsWith("wavefrontsize")) {
      switches.delete("wavefrontsize32");
      switches.delete("wavefrontsize64");
    }
    if (attribute !== "") switches.set(attribute, on);
  }
  for (const word of settings) {
    const match = /^(xnack|sramecc)([+-])$/.exec(word);
    if (match === null) {
      throw new WavecError(`bad target ID "${cpu}"`, {}, "after the chip come :sramecc+ or -, and :xnack+ or -");
    }
    const [support] = FEATURES[match[1] === "xnack" ? Feature.XnackSupport : Feature.SrameccSupport];
    if (!inRange(chip, support)) throw new WavecError(`bad target ID "${cpu}": ${chip.name} has no ${match[1]}`);
    switches.set(match[1], match[2] === "+");
  }

  // Spellings that mean the same share one target, and so its opcodes.
  const target = new Target(chip, switches);
  const shared = distinctTargets.get(target.key) ?? target;
  distinctTargets.set(target.key, shared);
  return shared;
}

export { extraSgprs, maxSgprsForOccupancy, maxVgprsForOccupancy, occupancy } from "./occupancy.ts";
