// llvm-stress's functions. As they come, nearly all have undefined behaviour, so they only have to compile.
// A tamed copy keeps their types, operations and graph, and runs.
import type { Launch } from "../../src/emulator/index.ts";
import { typeName } from "../../src/ir/type-name.ts";
import { F32, F64, I1, I8, I32, intType, shapedLike, type Type, TypeKind, vectorType } from "../../src/ir/types.ts";
import { Builder, type Context, Operand } from "../random/generator/builder.ts";
import { Random, times } from "../random/generator/random.ts";
import { resultOf, typesByFunction } from "../random/listing.ts";
import { type Attempt, hasFlat, settingsFor } from "../random/trial.ts";
import { llvm } from "../support/environment.ts";

const LANES = 3;
/** Any type may be stored through any pointer. This is the size and alignment of the largest. */
const OBJECT_BYTES = 128;
const MOST_TRIPS = 40;
const TYPE = /<\d+ x \w+>|\b(?:i\d+|float|double|ptr)\b/;
const VALUE = String.raw`(?:<[^>]*>|splat \(.*?\)|[^ ,]+)`;

function typeNamed(name: string): Type {
  const [, count, element] = /^<(\d+) x (\w+)>$/.exec(name) ?? [];
  if (count) return vectorType(typeNamed(element), Number(count));
  return { float: F32, double: F64 }[name] ?? intType(Number(name.slice(1)));
}

const withPrivateAllocas = (source: string): string =>
  source.replace(
    /(%\w+) = alloca .*/g,
    `$1_ = alloca [${OBJECT_BYTES} x i8], align ${OBJECT_BYTES}, addrspace(5)
  $1 = addrspacecast ptr addrspace(5) $1_ to ptr`,
  );

/** Rewrites the lines of a function one by one. */
class Tamer {
  readonly b: Builder;
  /** The bytes of `%out` that hold observed values. */
  observed = 0;
  private readonly types: Map<string, Type>;

  constructor(random: Random, types: Map<string, Type>) {
    this.b = new Builder({ random, declarations: new Set(), features: new Set() } as Context);
    this.types = types;
  }

  add(line: string): void {
    const { b } = this;
    b.lines.push(this.guarded(this.withInputs(line)));
    const name = resultOf(line);
    if (!name) return;
    const type = this.types.get(name)!;
    if (line.includes("addrspacecast"))
      b.lines.push(`call void @llvm.memcpy.p0.p0.i32(ptr ${name}, ptr %2, i32 ${OBJECT_BYTES}, i1 false)`);
    else if (type.kind !== TypeKind.Pointer && b.random.chance(0.6)) this.observe(new Operand(type, name, false));
  }

  private observe(value: Operand): void {
    const { b } = this;
    const plain = value.type.element === I1 ? b.resize(value, shapedLike(value.type, I8)) : b.withoutNaN(value);
    b.lines.push(`store ${plain}, ptr ${b.define(`getelementptr i8, ptr %out, i32 ${this.observed}`)}, align 4`);
    this.observed += Math.ceil(plain.type.size / 4) * 4;
  }

  private input(type: Type): Operand {
    const { b } = this;
    if (type.element === I1) return b.resize(this.input(shapedLike(type, I8)), type);
    const pointer = b.define(`getelementptr i32, ptr addrspace(1) %input, i32 ${b.random.below(OBJECT_BYTES / 4)}`);
    return b.emit(type, `load ${typeName(type)}, ptr addrspace(1) ${pointer}, align 4`);
  }

  /** Most vector operands are zero or poison, which would leave little to compute. */
  private withInputs(line: string): string {
    return line
      .replace(/(?<=(<\d+ x \w+>)[^<]*)zeroinitializer(?!$)/g, (zero, name) =>
        this.b.random.chance(0.8) ? this.input(typeNamed(name)).text : zero,
      )
      .replace(/i32 poison/g, (poison) => (this.b.random.chance(0.98) ? "i32 0" : poison));
  }

  private guarded(line: string): string {
    const { b } = this;
    const [, op] = /^(?:%\w+ = )?(\w*)/.exec(line)!;
    const first = TYPE.exec(line)?.[0];
    if (!first || first === "ptr") return line;
    const type = typeNamed(first);
    const guard = (pattern: string, make: (value: Operand) => Operand): string =>
      line.replace(new RegExp(pattern), (text) => make(new Operand(type, text, false)).text);
    const [firstOperand, lastOperand] = [`(?<=${op} ${first} )${VALUE}`, `${VALUE}$`];

    if (/^[su](div|rem)$/.test(op)) {
      if (type.element === I1) return line.replace(op, "xor");
      return guard(lastOperand, (by) => b.select(b.compare("ugt", b.binary("add", by, 1), 1), by, 3));
    }
    if (/^(shl|[al]shr)$/.test(op)) return guard(lastOperand, (by) => b.binary("and", by, by.type.element.bits - 1));
    if (/^(insert|extract)element$/.test(op) && b.random.chance(0.99)) {
      return line.replace(
        /(?<=i32 )\S+$/,
        (index) => b.binary("and", new Operand(I32, index, false), type.count - 1).text,
      );
    }
    if (op === "store" || op === "bitcast") return guard(firstOperand, (value) => b.withoutNaN(value));
    if (/^fpto[su]i$/.test(op)) {
      const limit = 2 ** (this.types.get(resultOf(line)!)!.element.bits - 1);
      const isInRange = (x: Operand): Operand => b.binary("and", b.compare("ogt", x, -1), b.compare("olt", x, limit));
      return guard(firstOperand, (value) => b.select(isInRange(value), value, 0));
    }
    // The first target of every conditional branch is backwards.
    if (op === "br" && first === "i1") return guard(firstOperand, (test) => b.select(this.hasFuel(), test, 0));
    return line;
  }

  private hasFuel(): Operand {
    const { b } = this;
    const trips = b.emit(I32, "load i32, ptr addrspace(5) %trips");
    b.lines.push(`store ${b.binary("add", trips, 1)}, ptr addrspace(5) %trips`);
    return b.binary("and", b.compare("ne", b.binary("and", trips, 3), 0), b.compare("ult", trips, MOST_TRIPS));
  }
}

function tame(source: string, random: Random): Attempt["subject"] {
  const [[name, types]] = typesByFunction(source);
  const tamer = new Tamer(random, types);
  for (const line of source.slice(source.indexOf("BB:") + 3, source.lastIndexOf("}")).split("\n"))
    tamer.add(line.replace(/;.*/, "").trim());
  const stride = OBJECT_BYTES * (3 + Math.ceil(tamer.observed / OBJECT_BYTES));
  const varying = random.pick(["%lane", "0"]);
  const text = `target triple = "amdgcn-amd-amdhsa"
define internal void @${name}(ptr %0, ptr %1, ptr %2, i32 %3, i64 %4, i8 %5, ptr %out, ptr addrspace(1) %input)
    ${random.pick(["noinline", "alwaysinline"])} {
BB:
  %trips = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %trips
  ${tamer.b.lines.join("\n  ")}
}
define amdgpu_kernel void @main(ptr addrspace(1) %memory, ptr addrspace(1) noalias %inputs) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %flat = addrspacecast ptr addrspace(1) %memory to ptr
  ${times(4, (n) => `%p${n} = getelementptr [${stride} x i8], ptr %flat, i32 %lane, i32 ${n * OBJECT_BYTES}`).join("\n  ")}
  %input = getelementptr i32, ptr addrspace(1) %inputs, i32 ${varying}
  ${[32, 64, 8].map((bits) => `%i${bits} = load i${bits}, ptr addrspace(1) %input, align 4`).join("\n  ")}
  call void @${name}(ptr %p0, ptr %p1, ptr %p2, i32 %i32, i64 %i64, i8 %i8, ptr %p3, ptr addrspace(1) %input)
  ret void
}
${[...tamer.b.context.declarations].join("\n")}
`;
  const words = (count: number): number[] => times(count, () => random.word());
  const args = [
    { buffer: "u32", count: (LANES * stride) / 4, data: words(101) },
    { buffer: "u32", data: words(OBJECT_BYTES / 2 + LANES) },
  ];
  const launch = { name, kernel: "main", grid: [LANES], workgroup: [LANES], args } as Launch;
  return { source: text, launch, oracle: "defined bytes" };
}

export function stressAttempts(seed: number, chips: readonly string[]): Attempt[] {
  const random = new Random(seed);
  const flags = [`-seed=${seed}`, `-size=${random.pick([30, 60, 100, 300])}`];
  const source = withPrivateAllocas(String(llvm("llvm-stress", flags)));
  const settings = settingsFor(seed, chips.filter(hasFlat));
  const tamed = tame(source, random);
  return [
    { subject: { source, launch: tamed.launch, oracle: "none" }, settings },
    { subject: tamed, settings },
  ];
}
