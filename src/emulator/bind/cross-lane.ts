// Operations that move values between lanes or registers.
import { Family } from "../../isa/chips.ts";
import { Modifier } from "../../isa/instruction.ts";
import { Entry } from "../core/index.ts";
import { countOnes, reverseBits, trailingZeros64 } from "../meanings/bits.ts";
import { hasLane, REGISTERS, Slot } from "../registers.ts";
import type { Source } from "../step.ts";
import type { Wave } from "../wave.ts";
import { isExec, read, type Site } from "./site.ts";

/** What a lane gets when its source lane is off. */
enum Inactive {
  Fetch,
  Zero,
  Keep,
}

const sourcesOf = (site: Site): Source[] => site.instruction.sources.map((value) => site.source(value));

/** Each active lane takes `data` of the lane that `pick` names. */
function gather(site: Site, data: Source, inactive: Inactive, pick: (lane: number, wave: Wave) => number): void {
  const result = site.place(site.instruction.dst);
  const { waveSize } = site.target;
  site.emit((wave) => {
    const { base } = wave;
    const exec = base + Slot.Exec;
    for (let lane = 0; lane < waveSize; lane++) {
      const from = pick(lane, wave) & (waveSize - 1);
      const fallback = inactive === Inactive.Zero ? 0 : REGISTERS[base + result + lane];
      const isRead = inactive === Inactive.Fetch || hasLane(exec, from);
      REGISTERS[base + Slot.Permuted + lane] = isRead ? read(wave, data, from) : fallback;
    }
    deliverPermuted(wave, result, waveSize);
  });
}

function deliverPermuted({ base }: Wave, result: number, waveSize: number): void {
  for (let lane = 0; lane < waveSize; lane++) {
    if (hasLane(base + Slot.Exec, lane)) REGISTERS[base + result + lane] = REGISTERS[base + Slot.Permuted + lane];
  }
}

function bindPermlane16(site: Site): void {
  const [data, lower, upper] = sourcesOf(site);
  const { modifiers } = site.instruction;
  // `op_sel` holds the bits that DPP calls fi and bound_ctrl.
  const inactive =
    modifiers & Modifier.OpSel ? Inactive.Fetch : modifiers & (Modifier.OpSel << 1) ? Inactive.Zero : Inactive.Keep;
  const otherRow = site.name.includes("x16") ? 16 : 0;
  const isVariable = site.name.includes("_var_");
  gather(site, data, inactive, (lane, wave) => {
    const selector = isVariable ? read(wave, lower, lane) : read(wave, lane & 8 ? upper : lower) >>> ((lane & 7) * 4);
    return ((lane & ~15) ^ otherRow) | (selector & 15);
  });
}

/** `pick` moves within a group of `width` lanes; a lane that it takes past the group's end keeps its own value. */
const groupPermute = (pick: (lane: number, amount: number, width: number) => number) => (site: Site) => {
  const [data, amount, width] = sourcesOf(site);
  gather(site, data, Inactive.Fetch, (lane, wave) => pick(lane, read(wave, amount) >>> 0, read(wave, width)));
};

/** The lanes that an LDS permute reaches: in RDNA's wave64 before gfx12, only its own half. */
const permuteSpan = ({ target }: Site): number =>
  target.generation < 10 || target.family >= Family.Gfx12 ? target.waveSize : 32;

function addressedLane(site: Site, address: Source): (lane: number, wave: Wave) => number {
  const within = permuteSpan(site) - 1;
  const { immediate } = site.instruction;
  return (lane, wave) => (lane & ~within) | (((read(wave, address, lane) + immediate) >> 2) & within);
}

function bindBackwardPermute(site: Site): void {
  const [address, data] = sourcesOf(site);
  gather(site, data, site.name.includes("_fi_") ? Inactive.Fetch : Inactive.Zero, addressedLane(site, address));
}

function bindForwardPermute(site: Site): void {
  const [address, data] = sourcesOf(site);
  const result = site.place(site.instruction.dst);
  const pick = addressedLane(site, address);
  const { waveSize } = site.target;
  site.emit((wave) => {
    const permuted = wave.base + Slot.Permuted;
    REGISTERS.fill(0, permuted, permuted + waveSize);
    for (let lane = 0; lane < waveSize; lane++) {
      if (hasLane(wave.base + Slot.Exec, lane)) REGISTERS[permuted + pick(lane, wave)] = read(wave, data, lane);
    }
    deliverPermuted(wave, result, waveSize);
  });
}

/** For a lane from 0 to 31. */
function swizzledLane(pattern: number, lane: number, generation: number): number {
  const mask = pattern & 31;
  if (generation >= 9 && pattern >= 0xe000) return ((reverseBits(lane) >>> 27) >> countOnes(mask)) | (lane & mask);
  if (generation >= 9 && pattern >= 0xc000) {
    const rotation = ((pattern >> 5) & 31) * (pattern & 0x400 ? -1 : 1);
    return (lane & mask) | ((lane + rotation) & ~mask & 31);
  }
  if (pattern >= 0x8000) return (lane & ~3) | ((pattern >> ((lane & 3) * 2)) & 3);
  return ((lane & mask) | ((pattern >> 5) & 31)) ^ ((pattern >> 10) & 31);
}

/** Trades the upper lanes of each group of `2 * distance` in the destination with the lower ones of the source. */
const laneSwap = (distance: number) => (site: Site) => {
  const upper = site.place(site.instruction.dst);
  const lower = site.place(site.instruction.sources[0]);
  site.emit(({ base }) => {
    for (let lane = 0; lane < site.target.waveSize; lane++) {
      if (lane & distance) continue;
      const [fromLower, fromUpper] = [REGISTERS[base + lower + lane], REGISTERS[base + upper + lane + distance]];
      if (hasLane(base + Slot.Exec, lane)) REGISTERS[base + lower + lane] = fromUpper;
      if (hasLane(base + Slot.Exec, lane + distance)) REGISTERS[base + upper + lane + distance] = fromLower;
    }
  });
};

function bindHalfSwap(site: Site): void {
  const { dst, sources, modifiers } = site.instruction;
  const [first, second] = [site.place(dst), site.place(sources[0])];
  const [firstShift, secondShift] = [modifiers & Modifier.OpSelDst ? 16 : 0, modifiers & Modifier.OpSel ? 16 : 0];
  site.emit(({ base }) => {
    for (let lane = 0; lane < site.target.waveSize; lane++) {
      if (!hasLane(base + Slot.Exec, lane)) continue;
      const [a, b] = [base + first + lane, base + second + lane];
      const difference = ((REGISTERS[a] >> firstShift) ^ (REGISTERS[b] >> secondShift)) & 0xffff;
      REGISTERS[a] ^= difference << firstShift;
      REGISTERS[b] ^= difference << secondShift;
    }
  });
}

/** `spread` is the result's. The core does it unless it writes exec or a constant. */
function bindLaneMove(site: Site, spread: number): void {
  const [data, lane] = sourcesOf(site);
  const result = site.place(site.instruction.dst);
  const operands = [result, spread, data.at, data.spread, lane.at < 0 ? Slot.Zero : lane.at, lane.low];
  site.tryInCore(Entry.moveLane, data.at < 0 || isExec(result) ? null : operands, (wave) => {
    const index = read(wave, lane) & (wave.halves * 32 - 1);
    REGISTERS[wave.base + result + (index & spread)] = read(wave, data, index);
  });
}

const OPERATIONS: Record<string, (site: Site) => void> = {
  v_readfirstlane_b32: (site) => {
    const [data] = sourcesOf(site);
    const result = site.place(site.instruction.dst);
    site.emit((wave) => {
      const exec = wave.base + Slot.Exec;
      const first = trailingZeros64(REGISTERS[exec], wave.halves === 2 ? REGISTERS[exec + 1] : 0);
      REGISTERS[wave.base + result] = read(wave, data, Math.max(first, 0));
    });
  },
  v_readlane_b32: (site) => bindLaneMove(site, 0),
  v_writelane_b32: (site) => bindLaneMove(site, -1),
  v_permlane16_b32: bindPermlane16,
  v_permlanex16_b32: bindPermlane16,
  v_permlane16_var_b32: bindPermlane16,
  v_permlanex16_var_b32: bindPermlane16,
  v_permlane64_b32: (site) => {
    if (site.target.waveSize === 64) gather(site, sourcesOf(site)[0], Inactive.Fetch, (lane) => lane ^ 32);
  },
  v_permlane_bcast_b32: groupPermute((lane, from, width) => (lane & -width) | (from & (width - 1))),
  v_permlane_up_b32: groupPermute((lane, by, width) => ((lane & (width - 1)) >= by ? lane - by : lane)),
  v_permlane_down_b32: groupPermute((lane, by, width) => ((lane & (width - 1)) + by < width ? lane + by : lane)),
  v_permlane_xor_b32: groupPermute((lane, mask, width) =>
    mask < 32 && (lane ^ mask) < (lane & -width) + width ? lane ^ mask : lane,
  ),
  v_permlane16_swap_b32: laneSwap(16),
  v_permlane32_swap_b32: laneSwap(32),
  v_swap_b32: laneSwap(0),
  v_swap_b16: bindHalfSwap,
  ds_bpermute_b32: bindBackwardPermute,
  ds_bpermute_fi_b32: bindBackwardPermute,
  ds_permute_b32: bindForwardPermute,
  ds_swizzle_b32: (site) => {
    const pattern = site.instruction.immediate & 0xffff;
    const { generation } = site.target;
    gather(
      site,
      sourcesOf(site)[0],
      Inactive.Zero,
      (lane) => (lane & 32) | swizzledLane(pattern, lane & 31, generation),
    );
  },
};

export function bindCrossLane(site: Site): boolean {
  if (!Object.hasOwn(OPERATIONS, site.name)) return false;
  OPERATIONS[site.name](site);
  return true;
}
