// Makes launches up for a shader, and varies them.
import type { Finding } from "../../emulator/findings.ts";
import { bitsOfSingle } from "../../emulator/floats.ts";
import type { ShaderArgument, ShaderLaunch } from "../../emulator/graphics/launch.ts";
import { Noise } from "../../emulator/noise.ts";
import { tabulate } from "../../lists.ts";
import type { Maker } from "../search.ts";
import { drawDword, fraction, pick, type Style } from "../values.ts";
import { ArgumentWriter, type Contents, isTable } from "./arguments.ts";
import { type Input, Use } from "./input.ts";
import type { ShaderInterface } from "./interface.ts";
import { pixels, possibleWorkgroups, systemValue, vertices } from "./stages.ts";

/**
 * One value for all of an input's elements, or a style to draw each in. "tested" is the first value that the code tests
 * it against, such as the one that ends a list, and "oftenTested" mixes that with indices.
 */
type Choice = number | Style | "tested" | "oftenTested";

/** All that decides a launch. */
interface Recipe {
  seed: number;
  /** For the inputs that have no choice of their own. */
  integers: Choice;
  floats: Style;
  choices: ReadonlyMap<Input, Choice>;
  /** A compute shader's last SGPRs are its group's ids, and only the first group lies within the small images. */
  zeroedSgprs: number;
  workgroup: number[];
}

const FIRST_GUESSES: readonly [integers: Choice, floats: Style, zeroedSgprs: number][] = [
  ["indices", "fractions", 3],
  ["oftenTested", "floats", 3],
  [1, "fractions", 3],
  ["tested", "fractions", 3],
  [16, "fractions", 2],
  [0, "floats", 0],
  [3, "floats", 4],
  ["flags", "fractions", 1],
  [2, "floats", 2],
  [64, "fractions", 3],
];
/** For counts that share a dword. */
const PACKED_COUNTS = [0x04040404, 0x20202020];
const INTEGER_CHOICES: readonly Choice[] = [
  ...[0, 0, 1, 1, 2, 3, 4, 8, 16, 64, -1, ...PACKED_COUNTS],
  "indices",
  "flags",
  "small",
  "sizes",
];
const FLOAT_CHOICES: readonly Choice[] = [
  ...[0, 0, 1, 1, -1, 0.5, 2, 4, 16, 1000, 0.001].map(bitsOfSingle),
  "fractions",
  "floats",
];
const HALF_CHOICES: readonly Choice[] = [0, 0x3c003c00, 0x38003800, "anyFloats"];
const MAX_GROWTH = { table: 32, buffer: 256 };
/** Drivers add LDS that the IR doesn't declare. */
const EXTRA_LDS = 2 ** 14;

const isTested = (choice: Choice): choice is "tested" | "oftenTested" =>
  choice === "tested" || choice === "oftenTested";

const isInteger = (input: Input): boolean =>
  input.has(Use.Index) || (input.has(Use.Integer) && !input.has(Use.Float | Use.Half));

export class ShaderLaunchMaker implements Maker<ShaderLaunch> {
  readonly guesses = FIRST_GUESSES.length;
  private readonly shader: ShaderInterface;
  private readonly noise: Noise;
  private readonly lds: number;
  private readonly vgprs: number;
  private readonly workgroups: number[][];
  private readonly made = new WeakMap<ShaderLaunch, { recipe: Recipe; paths: Map<string, Input> }>();
  /** Each input has its own stream of numbers, so that changing one leaves the others alone. */
  private readonly streams = new Map<Input, number>();
  private readonly growths = new Map<Input, number>();
  /** The inputs whose change reached new code, and those that the latest launch changed. */
  private readonly fruitful: Input[] = [];
  private changed: Input[] = [];

  /** `fixedLds` is the most that either compiler's shader takes for itself, and `vgprs` the fewest that one has. */
  constructor(shader: ShaderInterface, fixedLds: number, vgprs: number, noise: Noise) {
    this.shader = shader;
    this.vgprs = vgprs;
    this.noise = noise;
    this.lds = Math.min(EXTRA_LDS, Math.max(Math.min(shader.target.maxLds, 2 ** 16) - fixedLds, 0));
    this.workgroups = possibleWorkgroups(shader);
  }

  guess(index: number): ShaderLaunch {
    const [integers, floats, zeroedSgprs] = FIRST_GUESSES[index];
    const workgroup = this.workgroups[index % Math.min(this.workgroups.length, 2)];
    return this.make({ seed: this.noise.next(), integers, floats, choices: new Map(), zeroedSgprs, workgroup });
  }

  vary(launch: ShaderLaunch): ShaderLaunch {
    const { noise } = this;
    const { steering } = this.shader;
    const { recipe } = this.made.get(launch)!;
    const choices = new Map(recipe.choices);
    const varied = { ...recipe, choices };
    if (steering.length === 0 || noise.below(8) === 0) varied.seed = noise.next();
    if (noise.below(8) === 0) varied.floats = pick(noise, ["fractions", "floats"]);
    if (noise.below(8) === 0) varied.workgroup = pick(noise, this.workgroups);
    this.changed = steering.length === 0 ? [] : tabulate(pick(noise, [1, 2, 4]), () => this.pickInputs()).flat();
    for (const input of this.changed) choices.set(input, this.choose(input));
    return this.make(varied);
  }

  reshape(launch: ShaderLaunch, shape: number): ShaderLaunch | null {
    const workgroup = this.workgroups[shape];
    return workgroup ? this.make({ ...this.made.get(launch)!.recipe, workgroup }) : null;
  }

  reward(): void {
    if (this.changed.length <= 3) this.fruitful.push(...this.changed);
  }

  repair(launch: ShaderLaunch, { kind, message }: Finding): ShaderLaunch | null {
    const overrun = kind === "access" && /at offset (\d+) of (\S+), which has (\d+)/.exec(message);
    const { recipe, paths } = this.made.get(launch)!;
    const input = overrun && paths.get(overrun[2]);
    if (!input) return null;
    const doublings = Math.ceil(Math.log2(Number(overrun[1]) / Number(overrun[3]) + 1));
    const growth = (this.growths.get(input) ?? 1) * 2 ** doublings;
    if (!(growth <= (isTable(input) ? MAX_GROWTH.table : MAX_GROWTH.buffer))) return null;
    this.growths.set(input, growth);
    return this.make(recipe);
  }

  /** Some of those that decide one branch. */
  private pickInputs(): Input[] {
    const { noise, fruitful } = this;
    if (fruitful.length > 0 && noise.below(6) === 0) return [pick(noise, fruitful)];
    const inputs = pick(noise, this.shader.steering);
    const nearby = (): Input => inputs[Math.floor(inputs.length * fraction(noise) ** 2)];
    return tabulate(pick(noise, [1, 2, 4, inputs.length]), nearby);
  }

  private choose(input: Input): Choice {
    const { noise } = this;
    if (input.constants.length > 0 && noise.below(2) === 0) {
      const [first, second] = tabulate(2, () => pick(noise, input.constants));
      // A float's neighbours here are half and twice as large.
      const unit = isInteger(input) ? 1 : 2 ** 23;
      return pick(noise, [
        first,
        first,
        isInteger(input) ? "oftenTested" : first,
        first + unit,
        first === 0 ? 0 : first - unit,
        first | second,
      ]);
    }
    return pick(noise, isInteger(input) ? INTEGER_CHOICES : input.has(Use.Half) ? HALF_CHOICES : FLOAT_CHOICES);
  }

  private contentsOf({ seed, integers, floats, choices }: Recipe): Contents {
    const usualChoice = (input: Input): Choice => {
      if (!isInteger(input)) return input.has(Use.Half) ? "anyFloats" : floats;
      if (isTested(integers) && input.constants.length > 0) return integers;
      const isArray = input.stride > 0 || input.parent !== this.shader.trace.sgprs;
      return input.has(Use.Index) && isArray && (typeof integers === "string" || integers > 3) ? "indices" : integers;
    };
    return {
      filters: seed % 4 === 0,
      growth: (input) => this.growths.get(input) ?? 1,
      drawer: (input, owner = input) => {
        const choice = choices.get(input) ?? usualChoice(input);
        if (typeof choice === "number") return () => choice >>> 0;
        if (!this.streams.has(owner)) this.streams.set(owner, this.noise.next());
        const noise = new Noise(seed ^ this.streams.get(owner)!);
        if (!isTested(choice)) return () => drawDword(choice, noise);
        const [tested = 1] = input.constants;
        return () => (choice === "tested" || noise.below(4) > 0 ? tested >>> 0 : drawDword("indices", noise));
      },
    };
  }

  private make(recipe: Recipe): ShaderLaunch {
    const { name, stage, target, trace, flushesDenormals, returned, firstSgpr } = this.shader;
    const contents = this.contentsOf(recipe);
    const writer = new ArgumentWriter(contents, target.generation);
    const launch: ShaderLaunch = {
      shader: name,
      wave: target.waveSize as 32 | 64,
      flushDenormals: flushesDenormals,
      args: writer.registers(trace.sgprs, trace.sgprCount, (input) => this.preset(input, recipe)),
      exports: Object.fromEntries(returned.map((register) => [register, {}])),
    };
    // The first entry is the emulator's.
    if (trace.rings.children.size > 0 && firstSgpr > 0 && stage !== "cs")
      launch.rings = writer.entries(trace.rings, (index) => `rings[${index}]`, 1, 4);
    const isFlat = (input: Input): boolean => isInteger(input) || typeof recipe.choices.get(input) === "number";
    if (stage === "ps") Object.assign(launch, pixels(this.shader, contents, new Noise(recipe.seed), isFlat));
    else Object.assign(launch, { grid: recipe.workgroup, workgroup: recipe.workgroup, lds: this.lds });
    if (stage !== "ps" && stage !== "cs") launch.vgprs = vertices(this.shader, contents, this.vgprs);
    this.made.set(launch, { recipe, paths: writer.paths });
    return launch;
  }

  private preset(input: Input, { seed, zeroedSgprs, choices }: Recipe): ShaderArgument | undefined {
    const { stage, trace } = this.shader;
    const isLate = input.offset / 4 >= trace.sgprCount - zeroedSgprs;
    const isGroupId = stage === "cs" && isLate && isInteger(input) && !choices.has(input);
    return systemValue(this.shader, input, (seed & 2) !== 0) ?? (isGroupId ? { value: "u32", data: [0] } : undefined);
  }
}
