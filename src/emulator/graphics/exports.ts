// Takes what shaders export or return, and judges it.
import { EXPORT, ExportTarget } from "../../isa/controls.ts";
import type { Site } from "../bind/site.ts";
import { ELEMENT_SIZES, matches, readElement, showElement } from "../elements.ts";
import { halt } from "../findings.ts";
import type { Mismatch } from "../judge.ts";
import { hasLane, REGISTERS, ROW, Slot } from "../registers.ts";
import type { Step } from "../step.ts";
import { LANES, listLanes } from "../transfer.ts";
import type { Wave } from "../wave.ts";
import { EXPORT_TARGETS, type ExpectedExport, itemsOf, RETURNED_REGISTER, type ShaderLaunch } from "./launch.ts";
import type { Rasterizer } from "./pixels.ts";

/** By pixel or vertex: null if it exported nothing, or else the unsigned dword of each channel that is on. */
export type Exported = ((number | null)[] | null)[];

/** What a wave of a pixel shader has exported so far. */
interface Progress {
  isDone: boolean;
  /** By lane, once an export has said which pixels are alive. */
  valid: boolean[] | null;
}

export class ExportBuffer {
  readonly targets: Record<string, Exported> = {};
  private readonly launch: ShaderLaunch;
  private readonly items: number;
  private readonly rasterizer: Rasterizer | null;
  private readonly progress = new Map<Wave, Progress>();

  constructor(launch: ShaderLaunch, rasterizer: Rasterizer | null) {
    this.launch = launch;
    this.items = itemsOf(launch);
    this.rasterizer = rasterizer;
    for (const name of Object.keys(launch.exports ?? {})) this.target(name);
  }

  /** Work-items count through one group after another. */
  itemOf({ group, index, halves }: Wave, lane: number): number {
    const { grid = [this.items], workgroup = [32 * halves] } = this.launch;
    const number = group.id.reduceRight((sum, id, axis) => sum * Math.ceil(grid[axis] / workgroup[axis]) + id, 0);
    return number * workgroup.reduce((a, b) => a * b) + 32 * halves * index + lane;
  }

  /** `rows` has the place of each channel, or -1. */
  take(wave: Wave, step: Step, rows: readonly number[]): void {
    const { control } = step.instruction;
    if (this.rasterizer !== null) this.follow(wave, step);
    const name = EXPORT_TARGETS.get(EXPORT.target.get(control));
    if (name === undefined || rows.every((row) => row < 0)) return;
    this.record(wave, name, (lane) => rows.map((row) => (row < 0 ? null : REGISTERS[wave.base + row + lane] >>> 0)));
  }

  finish(wave: Wave): void {
    const { kernel, findings } = wave.dispatch;
    const last = wave.path.block.last;
    const progress = this.progress.get(wave);
    this.progress.delete(wave);
    const names = Object.keys(this.launch.exports ?? {});
    if (last.address === kernel.epilog) {
      for (const name of names) this.takeReturned(wave, name);
    } else if (this.rasterizer !== null && !progress?.isDone) {
      const owesExport = progress !== undefined || names.some((name) => !RETURNED_REGISTER.test(name));
      const text = `${kernel.describe(last)}: the wave ends without an export that has \`done\``;
      if (owesExport) findings.add("export", wave, last.address, text);
    }
    for (const [lane, isValid] of progress?.valid?.entries() ?? []) {
      const item = this.itemOf(wave, lane);
      if (!isValid && item < this.items) for (const target of Object.values(this.targets)) target[item] = null;
    }
  }

  private target(name: string): Exported {
    this.targets[name] ??= new Array(this.items).fill(null);
    return this.targets[name];
  }

  private record(wave: Wave, name: string, channelsOf: (lane: number) => (number | null)[]): void {
    const target = this.target(name);
    const first = this.itemOf(wave, 0);
    // Dual-source blending trades values between neighbours, and an epilog may still need helpers.
    const needsCoverage = name.startsWith("mrt");
    for (const lane of LANES.subarray(0, listLanes(wave))) {
      const item = first + lane;
      if (item < this.items && (!needsCoverage || this.rasterizer?.isCovered(item))) target[item] = channelsOf(lane);
    }
  }

  private takeReturned(wave: Wave, name: string): void {
    const [, bank, number] = RETURNED_REGISTER.exec(name) ?? [];
    if (bank === undefined) return;
    const place = (lane: number): number =>
      bank === "v" ? Slot.Vectors + Number(number) * ROW + lane : Number(number);
    this.record(wave, name, (lane) => [REGISTERS[wave.base + place(lane)] >>> 0]);
  }

  /** Exec says which pixels live: at the last export with `vm` or, from gfx11 on, at the one with `done`. */
  private follow(wave: Wave, step: Step): void {
    const { control } = step.instruction;
    const progress = this.progress.get(wave) ?? { isDone: false, valid: null };
    this.progress.set(wave, progress);
    if (progress.isDone) halt("export", wave, step, "an earlier export had `done`");
    progress.isDone = EXPORT.done.get(control) === 1;
    const flag = wave.dispatch.kernel.target.generation >= 11 ? EXPORT.done : EXPORT.validMask;
    if (flag.get(control) && EXPORT.target.get(control) < ExportTarget.DualSourceBlend0)
      progress.valid = Array.from({ length: 32 * wave.halves }, (_, lane) => hasLane(wave.base + Slot.Exec, lane));
  }
}

export function bindExport(site: Site): boolean {
  const { sources, control } = site.instruction;
  if (EXPORT.rowEnable.get(control)) return false;
  let rows = sources.map((source) => site.optionalPlace(source));
  // As from gfx11 on, pairs of halves are the first two channels.
  if (EXPORT.compressed.get(control)) rows = [Math.max(rows[0], rows[1]), Math.max(rows[2], rows[3]), -1, -1];
  site.emit((wave, step) => {
    const { pipeline } = wave.dispatch;
    if (pipeline === null) halt("export", wave, step, "a kernel has nowhere to export to");
    pipeline.exports.take(wave, step, rows);
  });
  return true;
}

/** The elements in the channels of one pixel, with null for those of a channel that is off. */
export function exportedElements(channels: readonly (number | null)[], { type = "f32" }: ExpectedExport = {}) {
  const view = new DataView(Uint32Array.from(channels, (dword) => dword ?? 0).buffer);
  const inDword = 4 / ELEMENT_SIZES[type];
  return Array.from({ length: channels.length * inDword }, (_, index) =>
    channels[Math.floor(index / inDword)] === null ? null : readElement(view, index, type),
  );
}

export function judgeExport(name: string, found: Exported, expected: ExpectedExport): Mismatch[] {
  const mismatches: Mismatch[] = [];
  const { type = "f32", expect = [] } = expected;
  for (const [item, wanted] of expect.entries()) {
    const channels = found[item];
    if (wanted === null || (wanted === "none" && channels === null)) continue;
    const elements = channels && exportedElements(channels, expected);
    const isRight = (element: (typeof wanted)[number], index: number): boolean => {
      const value = elements?.[index] ?? null;
      return element === null || (value !== null && matches(type, value, element, expected));
    };
    if (elements !== null && wanted !== "none" && wanted.every(isRight)) continue;
    const shown = elements?.map((value) => (value === null ? "off" : showElement(value, type))).join(" ") ?? "none";
    const owed = wanted === "none" ? wanted : wanted.map((element) => element ?? "any").join(" ");
    mismatches.push({ argument: -1, index: item, message: `exports.${name}[${item}] is ${shown}, expected ${owed}` });
  }
  return mismatches;
}
