// The fixed parts around a shader: they fill a wave's registers, and take what it exports.
import { Feature } from "../../isa/chips.ts";
import { hex } from "../../numbers.ts";
import { OsAbi } from "../../object/elf.ts";
import { Dispatch } from "../dispatch.ts";
import { launchError } from "../launch.ts";
import { IMAGE_BASE } from "../memory.ts";
import type { RunOptions } from "../options.ts";
import { REGISTERS, ROW, Slot } from "../registers.ts";
import { scratchResource } from "../scratch.ts";
import type { Wave } from "../wave.ts";
import { ExportBuffer } from "./exports.ts";
import { quadsOf, RETURNED_REGISTER, type ResourceArgument, type ShaderLaunch, type SystemValue } from "./launch.ts";
import { Rasterizer } from "./pixels.ts";
import { dwordsOf } from "./resources.ts";
import { loadShader, type Shader } from "./shader.ts";

/** Where two stages are merged, the hardware puts the wave's scratch offset here. */
const MERGED_SCRATCH_OFFSET = 5;
const PERSPECTIVE_INPUTS = 0xf;
const BARYCENTRIC_INPUTS = 0x7f;
const POSITION_W = 1 << 11;

export class Pipeline {
  readonly dispatch: Dispatch;
  readonly exports: ExportBuffer;
  readonly rasterizer: Rasterizer | null;
  private readonly launch: ShaderLaunch;
  private readonly shader: Shader;
  private readonly sgprs: (number | SystemValue)[] = [];
  private readonly vgprs: Int32Array[];

  constructor(object: Uint8Array, given: ShaderLaunch, options: RunOptions) {
    const launch = { ...given, quads: quadsOf(given) };
    this.launch = launch;
    this.shader = loadShader(object, launch);
    const { kernel, config } = this.shader;
    const { waveSize } = kernel.target;
    if ((config.stage === "ps") !== (launch.quads !== undefined)) {
      this.fail(
        `${kernel.name} is ${launch.quads ? "no pixel shader, and needs a grid" : "a pixel shader, and needs quads"}`,
      );
    }
    this.rasterizer = launch.quads ? new Rasterizer(launch, config, waveSize) : null;
    const { grid = [4 * launch.quads!.length], workgroup = [waveSize] } = launch;
    const lds = this.rasterizer ? this.rasterizer.ldsBytes - config.ldsBytes : launch.lds;
    this.dispatch = new Dispatch(
      kernel,
      { name: launch.name, kernel: kernel.name, grid, workgroup, lds, args: [] },
      options,
    );
    this.dispatch.pipeline = this;
    this.exports = new ExportBuffer(launch, this.rasterizer);
    this.vgprs = (launch.vgprs ?? []).map(({ value, data }) =>
      Int32Array.from(data, (each) => dwordsOf(value, [each])[0]),
    );
    this.layOutSgprs();
    this.checkRegisters();
  }

  /** Comes after the set-up that a kernel's wave gets. */
  setUp(wave: Wave): void {
    const { base, group } = wave;
    const { kernel, noise } = this.dispatch;
    const { stage } = this.shader.config;
    const vectors = base + Slot.Vectors;
    noise.fill(REGISTERS, base, base + Slot.Vcc);
    if (stage !== "cs") noise.fill(REGISTERS, vectors, vectors + kernel.vgprs * ROW);
    const { waveSize, generation } = kernel.target;
    const waves = Math.ceil((this.launch.workgroup ?? [1]).reduce((a, b) => a * b) / waveSize);
    const system = {
      primitives: this.rasterizer?.setUp(wave) ?? 0,
      groupX: group.id[0],
      groupY: group.id[1] ?? 0,
      groupZ: group.id[2] ?? 0,
      groupInfo:
        (wave.index === 0 ? 1 << 31 : 0) | (generation >= 10 ? wave.index << 20 : 0) | (wave.index << 6) | waves,
      globalTable: 0,
    };
    for (const [index, value] of this.sgprs.entries())
      REGISTERS[base + index] = typeof value === "number" ? value : system[value];
    if (wave.scratch !== null && !kernel.target.has(Feature.ArchitectedFlatScratch)) {
      const isMerged = generation >= 9 && (stage === "gs" || stage === "hs");
      REGISTERS[base + (isMerged ? MERGED_SCRATCH_OFFSET : this.sgprs.length)] = wave.scratchOffset;
    }
    for (const [index, values] of this.vgprs.entries()) {
      const row = vectors + ((this.rasterizer?.placedVgprs ?? 0) + index) * ROW;
      for (let lane = 0; lane < waveSize; lane++)
        REGISTERS[row + lane] = values[this.exports.itemOf(wave, lane) % values.length] ?? 0;
    }
  }

  private fail(message: string): never {
    throw launchError(this.launch, message);
  }

  private layOutSgprs(): void {
    const { kernel, config, osAbi } = this.shader;
    const { resources } = this.dispatch.launchMemory;
    const { args, rings = [] } = this.launch;
    const scratch = scratchResource(kernel.target.generation);
    const scratchEntry: ResourceArgument = { value: "i32", data: scratch };
    if (rings.length > 0 && (osAbi !== OsAbi.Mesa3d || config.stage === "cs"))
      this.fail(`${kernel.name} can't reach rings, which only graphics stages under mesa3d have`);
    if (osAbi === OsAbi.Mesa3d && config.stage === "cs") this.sgprs.push(scratch[0], scratch[1]);
    else if (osAbi === OsAbi.Mesa3d) {
      const pathOf = (index: number): string => `rings[${index - 1}]`;
      this.sgprs.push(...resources.table({ table: [scratchEntry, ...rings] }, "the table of rings", pathOf));
    }
    for (const [index, argument] of args.entries()) {
      const path = `args[${index}]`;
      if (!("system" in argument) || argument.system === undefined) {
        const dwords = resources.encode(argument as ResourceArgument, path);
        if (dwords.length <= kernel.target.maxSgprs) this.sgprs.push(...dwords);
        else this.fail(`${path} takes ${dwords.length} SGPRs`);
      } else if (argument.system === "globalTable") {
        // Graphics stages read the first entry, and compute shaders the second.
        const table = { table: [scratchEntry, scratchEntry], addressHigh: Math.floor(IMAGE_BASE / 2 ** 32) };
        this.sgprs.push(...resources.table(table, path));
      } else this.sgprs.push(argument.system);
    }
  }

  private checkRegisters(): void {
    const { kernel, config } = this.shader;
    const { name, target } = kernel;
    const { rasterizer } = this;
    if (this.sgprs.length >= target.maxSgprs)
      this.fail(`args take ${this.sgprs.length} SGPRs; ${target.chip.name} has ${target.maxSgprs}`);
    const given = this.vgprs.length > 0 ? (rasterizer?.placedVgprs ?? 0) + this.vgprs.length : 0;
    const vgprs = Math.max(given, rasterizer?.loadedVgprs ?? 0);
    if (vgprs > kernel.vgprs) this.fail(`the inputs take ${vgprs} VGPRs, but ${name} asks for ${kernel.vgprs}`);
    for (const key of Object.keys(this.launch.exports ?? {})) {
      const [, bank, number] = RETURNED_REGISTER.exec(key) ?? [];
      if (bank !== undefined && Number(number) >= (bank === "v" ? kernel.vgprs : kernel.sgprs))
        this.fail(`exports.${key} is a register that ${name} doesn't have`);
    }
    if (rasterizer === null) return;
    // The front end may enable more inputs than the code uses, but the compiler has to leave room for them.
    const { inputsEnabled, inputsPlaced } = config;
    const lacksPerspective = inputsPlaced & POSITION_W && !(inputsPlaced & PERSPECTIVE_INPUTS);
    if (inputsEnabled & ~inputsPlaced || !(inputsPlaced & BARYCENTRIC_INPUTS) || lacksPerspective) {
      const values = `SPI_PS_INPUT_ENA ${hex(inputsEnabled)} and SPI_PS_INPUT_ADDR ${hex(inputsPlaced)}`;
      this.fail(`${name} has ${values}, with which the hardware hangs`);
    }
  }
}
