import type { Launch } from "../../../src/emulator/index.ts";
import { typeName } from "../../../src/ir/type-name.ts";
import { I1, I8, I16, I32, type Type, vectorType } from "../../../src/ir/types.ts";
import { Feature as ChipFeature } from "../../../src/isa/features.ts";
import type { Target } from "../../../src/isa/target.ts";
import { COUNTER_WORDS } from "./atomics.ts";
import { FAT, fatPointer } from "./buffers.ts";
import { Builder, type Context, INPUT_WORDS, Operand, type Signature, SLOT_ALIGN, SLOT_BYTES } from "./builder.ts";
import { parameterList, readVariadics, resultText, tailCall } from "./calls.ts";
import { FEATURES, type Feature, type Features } from "./features.ts";
import { launchFact, padFrame } from "./frames.ts";
import { writeBlocks } from "./function.ts";
import { chooseGroup, flatItemId, groupId, itemId } from "./ids.ts";
import { advance, loadInput, ROW_BYTES, ROW_NAMES, ROWS, TABLE } from "./memory.ts";
import { accumulatorOf } from "./permutes.ts";
import { Random, times } from "./random.ts";
import { countedLoop, recursion } from "./routines.ts";
import { FLAT, GLOBAL, LOCAL, Palette, PRIVATE, suffix } from "./types.ts";

/** A kernel and a launch for it. */
export interface Case {
  source: string;
  launch: Launch;
  /**
   * By default it has one right result, the interpreter's. Otherwise the judge is the launch's expected values; or the
   * interpreter as far as the IR defines a result; or nothing, and the source only has to compile.
   */
  oracle?: "launch" | "defined bytes" | "none";
  features?: Features;
}

export interface GeneratorOptions {
  without?: readonly Feature[];
  /** Scales the program, and under 1 its launch too. 1 by default. */
  size?: number;
  /** Allows what only some chips can run. */
  target?: Target;
}

const QUAD = vectorType(I32, 4);

const MOST_ITEMS = 128;

const ldsPadding = (features: Features): number => (features.has("far-offsets") ? 12_800 : 0);

/** Shaders flush denormals and leave IEEE mode, which allows multiply-adds and output modifiers. */
function floatMode({ features }: Context): string {
  if (!features.has("flushing")) return "";
  return `"denormal-fp-math-f32"="preserve-sign,preserve-sign"${features.has("fast-math") ? ' "amdgpu-ieee"="false"' : ""}`;
}

function initialize(b: Builder, slot: Operand): Operand {
  if (b.random.chance(0.6)) {
    const [to, from] = [slot, TABLE].map(({ type, text }) => new Operand(type, `align ${SLOT_ALIGN} ${text}`, false));
    const operands = [to, from, b.constant(I32, SLOT_BYTES), b.constant(I1, 0)];
    b.lines.push(b.intrinsicCall("void", "memcpy", [to.type, from.type, I32], operands));
    return b.keep(slot);
  }
  for (let quad = 0; quad < SLOT_BYTES / QUAD.size; quad++) {
    const index = b.constant(I32, quad);
    const content = b.emit(QUAD, `load ${typeName(QUAD)}, ${advance(b, TABLE, QUAD.size, index)}, align ${SLOT_ALIGN}`);
    b.lines.push(`store ${content}, ${advance(b, slot, QUAD.size, index)}, align ${SLOT_ALIGN}`);
  }
  return b.keep(slot);
}

const allocate = (b: Builder): Operand =>
  initialize(b, b.emit(PRIVATE, `alloca [${SLOT_BYTES / 4} x i32], align ${SLOT_ALIGN}, addrspace(5)`));

function seedScope(b: Builder): void {
  b.uniform = true;
  b.keep(groupId(b));
  b.keep(loadInput(b, I32));
  if (b.hasInputs && b.random.chance(0.15)) b.keep(launchFact(b));
  b.uniform = false;
  if (b.context.features.has("far-offsets") && b.random.chance(0.5)) padFrame(b);
}

function slotTypes(features: Features): Type[] {
  const types = [features.has("global") && GLOBAL, features.has("lds") && LOCAL, features.has("private") && PRIVATE];
  types.push(features.has("global") && features.has("buffers") && FAT);
  return types.filter((type) => type !== false);
}

function someAttribute(random: Random, type: Type): string {
  if (random.chance(0.6)) return "";
  if (type === PRIVATE) return `byval([${SLOT_BYTES} x i8]) align ${SLOT_ALIGN}`;
  if (type === I32 && random.chance(0.3)) return "inreg";
  return [I1, I8, I16].includes(type) ? random.pick(["signext", "zeroext"]) : "";
}

function randomSignature({ random, features, palette, callees, few }: Context): Signature {
  const name = `@helper${callees.length}`;
  // Over 31 dwords of arguments go on the stack.
  const params = times(random.chance(few(20) / 100) ? 36 : few(random.pick([0, 2, 4, 8])), () =>
    random.pick(palette.all),
  );
  const slots = slotTypes(features);
  const shapes = [
    "graph",
    "graph",
    features.has("loops") && "counted",
    features.has("loops") && "counted",
    features.has("dynamic-stack") && "recursive",
  ] as const;
  const shape = random.pick(shapes) || "graph";
  const isRecursive = shape === "recursive";
  if (slots.length) params.splice(random.below(params.length + 1), 0, random.pick(slots));
  if (slots.length && features.has("flat") && random.chance(0.3)) params.push(FLAT);
  if (isRecursive) params.unshift(I32);
  const isVariadic = !isRecursive && features.has("variadics") && features.has("flat") && random.chance(0.3);
  const results = [random.pick(palette.all), ...callees.map(({ result }) => result)];
  // Over 32 dwords of results go through memory, which the graphics convention lacks.
  if (features.has("long-values") && !features.has("graphics-calls") && random.chance(0.2))
    results.fill(vectorType(I32, random.pick([31, 32])));
  const conventions = ["ccc", "fastcc", ...(features.has("graphics-calls") ? ["amdgpu_gfx", "amdgpu_gfx"] : [])];
  return {
    variadics: isVariadic ? times(random.below(5), () => random.pick(palette.all)) : null,
    names: !isRecursive && features.has("indirect") && random.chance(0.4) ? [`${name}a`, `${name}b`] : [name],
    convention: isVariadic ? "ccc" : random.pick(conventions),
    params,
    attributes: params.map((type) => (isRecursive ? "" : someAttribute(random, type))),
    shape,
    result: !isRecursive && random.chance(0.7) ? random.pick(results) : null,
  };
}

function writeHelper(context: Context, signature: Signature, name: string): string {
  const { random, features, few } = context;
  const b = new Builder(context);
  b.checksum = new Operand(I32, "%checksum", false);
  b.input = new Operand(GLOBAL, "%input", false);
  const params = signature.params.map((type, index) => b.keep(new Operand(type, `%p${index}`, false)));
  const list = `${parameterList(b, signature, params)}${signature.variadics ? ", ..." : ""}`;
  const header = `${signature.convention} ${resultText(signature)} ${name}(${list})`;
  const lane = b.keep(itemId(b, random.below(context.group.length)));
  seedScope(b);
  if (features.has("private") && random.chance(0.4)) allocate(b);
  if (signature.variadics) readVariadics(b, signature.variadics);
  const leave = (): string => {
    for (const param of params) if (random.chance(0.5)) b.observe(param);
    const jump = features.has("tail-calls") && random.chance(0.7) && tailCall(b, signature, name, params);
    if (jump) return jump;
    const result = signature.result && b.pick(signature.result);
    if (!result) return `ret ${b.checksum}`;
    const type = resultText(signature);
    const half = b.define(`insertvalue ${type} poison, ${b.checksum}, 0`);
    return `ret ${type} ${b.define(`insertvalue ${type} ${half}, ${result}, 1`)}`;
  };
  const pressure = features.has("pressure") ? few(random.pick([0, 0, 40])) : 0;
  const blocks = {
    graph: () =>
      writeBlocks(b, { blocks: random.below(few(5)), loops: 1, phases: 1, statements: few(3), pressure, lane, leave }),
    counted: () => countedLoop(b, leave),
    recursive: () => recursion(b, leave, signature, params),
  }[signature.shape]();
  const attributes = random.pick(["noinline", "noinline", "noinline", "alwaysinline", ""]);
  return `define ${random.pick(["internal", "hidden"])} ${header} ${attributes} ${floatMode(context)} {\n${blocks}\n}`;
}

/** Each work-item publishes a value, and reads another's between two barriers. */
function exchange(b: Builder, lane: Operand, groupSize: number, mailboxes: Operand[]): void {
  const barrier = (): void => {
    const call = b.intrinsicCall("void", "amdgcn.s.barrier", [], []);
    b.lines.push('fence syncscope("workgroup") release', call, 'fence syncscope("workgroup") acquire');
  };
  const boxes = b.random.pick(mailboxes);
  b.lines.push(`store ${b.checksum}, ${advance(b, boxes, 4, lane)}, align 4`);
  barrier();
  b.uniform = b.random.chance(0.5);
  const other = b.intrinsic(I32, "umin", [b.binary("and", b.pick(I32), 127), b.constant(I32, groupSize - 1)]);
  const received = b.keep(b.emit(I32, `load i32, ${advance(b, boxes, 4, other)}, align 4`));
  b.uniform = false;
  barrier();
  b.observe(received);
}

function writeKernel(context: Context, name: string, size: number, groupSize: number, scalars: Type[]): string {
  const { random, features } = context;
  const b = new Builder(context);
  const [output, input, slots] = ["%output", "%input", "%slots"].map((name) => new Operand(GLOBAL, name, true));
  const params = scalars.map((type, index) => b.keep(new Operand(type, `%p${index}`, true)));
  b.input = input;
  b.isKernel = true;
  seedScope(b);
  const ids = context.group.map((_, axis) => b.keep(itemId(b, axis)));
  const lane = flatItemId(b);
  const groupStart = b.binary("mul", groupId(b), groupSize);
  const item = b.binary("add", groupStart, lane);
  b.checksum = b.keep(b.binary("mul", b.binary("add", item, 1), 0x9e3779b1));
  b.keep(b.binary("xor", b.binary("lshr", b.checksum, 15), b.checksum));
  if (features.has("global")) b.keep(advance(b, slots, SLOT_BYTES, item));
  if (slotTypes(features).includes(FAT))
    b.keep(advance(b, fatPointer(b, slots, MOST_ITEMS * SLOT_BYTES), SLOT_BYTES, item));
  if (features.has("lds")) {
    const own = advance(b, new Operand(LOCAL, "@slots", true), SLOT_BYTES, lane);
    initialize(b, advance(b, own, 1, b.constant(I32, ldsPadding(features))));
  }
  if (features.has("private")) times(random.between(1, context.few(2)), () => allocate(b));
  const owned = b.scope.filter(({ type }) => type === LOCAL || type === PRIVATE);

  if (features.has("flat") && random.chance(0.5)) {
    // As in HIP and C, where every pointer is flat.
    b.scope = b.scope.map((value) =>
      [GLOBAL, LOCAL, PRIVATE].includes(value.type) ? b.cast("addrspacecast", value, FLAT) : value,
    );
  }

  const blocks = writeBlocks(b, {
    blocks: Math.ceil(random.pick([1, 4, 8, 14, 24]) * size),
    loops: random.between(1, 5),
    phases: features.has("barriers") ? random.between(1, 3) : 1,
    statements: Math.ceil(random.pick([1, 3, 6, 12]) * Math.sqrt(size)),
    pressure: features.has("pressure") ? Math.ceil(random.pick([0, 12, 40, 130]) * size) : 0,
    lane: random.pick(ids),
    exchange: () => {
      const mailboxes = [advance(b, output, 4, groupStart)];
      if (features.has("lds")) mailboxes.push(new Operand(LOCAL, "@mailboxes", true));
      exchange(b, lane, groupSize, mailboxes);
    },
    leave: () => {
      for (const slot of owned) {
        const quad = advance(b, slot, QUAD.size, b.constant(I32, random.below(SLOT_BYTES / QUAD.size)));
        b.observe(b.emit(QUAD, `load ${typeName(QUAD)}, ${quad}, align ${SLOT_ALIGN}`));
      }
      b.lines.push(`store ${b.checksum}, ${advance(b, output, 4, item)}, align 4`);
      return "ret void";
    },
  });
  const preloaded = features.has("preload") ? random.between(1, 9) : 0;
  const list = [output, input, slots, ...params].map(({ type, text }, index) => {
    const noalias = type === GLOBAL && random.chance(0.5);
    return `${typeName(type)} ${noalias ? "noalias " : ""}${index < preloaded ? "inreg " : ""}${text}`;
  });
  const attributes = [`"amdgpu-flat-work-group-size"="1,${random.pick([groupSize, 256, 1024])}"`, floatMode(context)];
  if (random.chance(0.3)) attributes.push('"uniform-work-group-size"="true"');
  const [x, y = 1, z = 1] = context.group;
  if (random.chance(groupSize > 32 ? 0.6 : 0.2))
    attributes.push(`!reqd_work_group_size !{i32 ${x}, i32 ${y}, i32 ${z}}`);
  return `define amdgpu_kernel void ${name}(${list.join(", ")}) ${attributes.join(" ")} {\n${blocks}\n}`;
}

function valueArgument(random: Random, { element, size }: Type): Launch["args"][number] {
  const data = times(size / element.size, () =>
    element.isFloat ? random.between(-800, 800) / 16 : String(random.bits(element.bits)),
  );
  return { value: element.isFloat ? suffix(element) : `u${element.size * 8}`, data };
}

function chooseFeatures(random: Random, { without = [], size = 1, target }: GeneratorOptions): Features {
  const share = random.pick(size < 0.2 ? [0.2, 0.35, 0.5] : [0.3, 0.6, 0.9]);
  const isLikely = (feature: Feature): boolean => ["branches", "loops", "idioms"].includes(feature);
  const chosen = FEATURES.filter((feature) => random.chance(isLikely(feature) ? 0.9 : share));
  const features = new Set(chosen.filter((feature) => !without.includes(feature)));
  // The IR does not say which lanes run together in an irreducible cycle.
  if (features.has("irreducible") && features.has("cross-lane"))
    features.delete(random.pick(["irreducible", "cross-lane"] as const));
  const crossesLanes = target !== undefined && features.has("cross-lane");
  // On older chips, a flat pointer to LDS or scratch takes an input.
  if (features.has("flat") && !target?.has(ChipFeature.ApertureRegisters)) features.delete("graphics-calls");
  if (!target) features.delete("buffers");
  if (!target) features.delete("bit-fields");
  // These narrow down a program, so fewer have them.
  for (const feature of ["flushing", "dimensions", "solo", "kernels", "graphics-calls"] as const)
    if (random.chance(0.55)) features.delete(feature);
  if (!crossesLanes) features.delete("permutes");
  if (!crossesLanes || !target.has(ChipFeature.Dpp)) features.delete("whole-wave");
  if (!crossesLanes || !accumulatorOf(target) || random.chance(0.5)) features.delete("matrices");
  if (features.has("matrices")) features.delete("solo");
  return features;
}

/** The same seed and options always give the same case. */
export function generate(seed: number, { without = [], size = 1, target }: GeneratorOptions = {}): Case {
  const random = new Random(seed);
  const few = (count: number): number => Math.ceil(count * Math.min(1, 3 * size));
  const features = chooseFeatures(random, { without, size, target });
  const palette = new Palette(random, features, features.has("matrices") ? accumulatorOf(target!) : null);
  const group = features.has("matrices") ? [target!.waveSize] : chooseGroup(random, features, size);
  const context: Context = {
    random,
    features,
    palette,
    declarations: new Set(),
    callees: [],
    tables: [],
    group,
    target,
    few,
  };

  const functions: string[] = [];
  for (
    let count = features.has("calls") ? Math.ceil(random.between(1, 3) * Math.min(size, 1)) : 0;
    count > 0;
    count--
  ) {
    const signature = randomSignature(context);
    functions.push(...signature.names.map((name) => writeHelper(context, signature, name)));
    context.callees.push(signature);
  }
  const groupSize = group.reduce((product, extent) => product * extent);
  const groups = Math.ceil(5 / groupSize);
  const items = groupSize * groups;
  const passable = [
    I1,
    ...palette.floats,
    ...palette.integers.filter((type) => [I8, I16, I32].includes(type) || type.bits === 64),
    ...(features.has("long-values") ? palette.vectors.filter(({ element }) => element !== I1) : []),
  ];
  const scalars = [I32, ...times(random.below(few(6)), () => random.pick(passable))];
  // A kernel that is never launched shares the helpers and their variables.
  const kernels = random.shuffled(features.has("kernels") ? ["@main", "@other"] : ["@main"]);
  for (const name of kernels)
    functions.push(writeKernel(context, name, name === "@main" ? size : size / 4, groupSize, scalars));

  const words = (count: number): number[] => times(count, () => random.word());
  const table = words(INPUT_WORDS).map((word) => `i32 ${word | 0}`);
  const source = [
    'target triple = "amdgcn-amd-amdhsa"',
    `@table = internal addrspace(4) constant [${INPUT_WORDS} x i32] [${table.join(", ")}], align ${SLOT_ALIGN}`,
    `@slots = internal addrspace(3) global [${groupSize * SLOT_BYTES + ldsPadding(features)} x i8] poison, align ${SLOT_ALIGN}`,
    `@mailboxes = internal addrspace(3) global [${groupSize} x i32] poison, align 4`,
    ...ROW_NAMES.map((name) => `${name} = internal addrspace(3) global [${ROWS * ROW_BYTES} x i8] poison, align 8`),
    ...functions,
    ...context.declarations,
    "",
  ].join("\n");
  const args = [
    { buffer: "u32", count: items },
    { buffer: "u32", data: words(INPUT_WORDS + COUNTER_WORDS) },
    { buffer: "u32", count: (items * SLOT_BYTES) / 4, data: words(37) },
    ...scalars.map((type) => valueArgument(random, type)),
  ];
  return {
    source,
    features,
    launch: {
      name: `seed ${seed}`,
      kernel: "main",
      grid: group.with(0, groups * group[0]),
      workgroup: group,
      args,
    } as Launch,
  };
}
