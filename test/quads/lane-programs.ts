// Random structured programs with cross-lane code, and what each lane must get from them. A statement is both its IR
// and its meaning for a whole wave, so the expected values owe nothing to the compiler.
const VARIABLES = 6;
export const LEVELS = 4;
export const IMAGE_SIZE = 1 << (LEVELS - 1);

export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 3) % count;
  };
}

const range = (count) => Array.from({ length: count }, (_, index) => index);

/** One wave. A value is an array by lane, with undefined where a lane has not computed it. */
class Wave {
  constructor(size, covered) {
    this.lanes = range(size);
    this.live = new Set(this.lanes.filter(covered));
    this.running = new Set(this.lanes.filter((lane) => this.quadLives(lane)));
    this.variables = range(VARIABLES).map((index) => this.lanes.map((lane) => lane * 7 + index));
    this.values = new Map();
    /** By slot and lane: what was stored, or null where that can be anything. */
    this.stored = [];
  }

  quadLives(lane) {
    return range(4).some((pixel) => this.live.has((lane & ~3) + pixel));
  }

  define(name, active, compute) {
    const value = [];
    for (const lane of active) value[lane] = compute(lane);
    this.values.set(name, value);
  }

  read(name, lane) {
    return this.running.has(lane) ? this.values.get(name)[lane] : undefined;
  }

  store(slot, active, compute) {
    this.stored[slot] ??= [];
    for (const lane of active) if (this.live.has(lane)) this.stored[slot][lane] = compute(lane) ?? null;
  }

  /** `exit` collects the lanes that leave the innermost loop. */
  run(statements, lanes, exit) {
    for (const statement of statements) {
      const active = lanes.filter((lane) => this.running.has(lane) && !exit?.has(lane));
      if (active.length > 0) statement(this, active, exit);
    }
  }
}

class Generator {
  constructor(seed, { waveSize, generation, isPixel, usesBuffer, splitsQuads, matrix }) {
    Object.assign(this, { waveSize, generation, isPixel, usesBuffer, splitsQuads, matrix });
    /** What control flow depends on. */
    [this.key, this.keyShift] = splitsQuads ? ["%lane", 0] : ["%quad", 2];
    this.random = randomSource(seed);
    this.lines = [];
    this.names = 0;
    this.slots = VARIABLES;
    /** The values in scope, and the counters of the loops around. */
    this.scope = ["%lane"];
    this.counters = [];
    this.kinds = ["value", "value", "update", "update", "store", "branch", "branch", "loop", "leave", "sum"];
    if (isPixel) this.kinds.push("derivative", "sample", "sample", "lose", "count", "interpolate");
    else this.kinds.push("readLane", "readLane", "writeLane", "permute", "multiply");
  }

  pick(list) {
    return list[this.random(list.length)];
  }

  emit(text) {
    const name = `%t${this.names++}`;
    this.lines.push(`${name} = ${text}`);
    return name;
  }

  labels(count) {
    return range(count).map(() => `b${this.names++}`);
  }

  call(type, name, ...args) {
    return this.emit(`call ${type} @llvm.amdgcn.${name}(${args.join(", ")})`);
  }

  addressOf(slot) {
    const row = this.emit(`getelementptr i32, ptr addrspace(1) %out, i32 ${slot * this.waveSize}`);
    return this.emit(`getelementptr i32, ptr addrspace(1) ${row}, i32 %lane`);
  }

  placeInBuffer(slot) {
    const offset = this.emit(`add i32 ${this.emit("shl i32 %lane, 2")}, ${4 * slot * this.waveSize}`);
    return `<4 x i32> %out, i32 ${offset}, i32 0, i32 0`;
  }

  output(value, compute, slot = this.slots++) {
    if (!this.usesBuffer) this.lines.push(`store i32 ${value}, ptr addrspace(1) ${this.addressOf(slot)}`);
    else this.lines.push(`call void @llvm.amdgcn.raw.buffer.store.i32(i32 ${value}, ${this.placeInBuffer(slot)})`);
    return (wave, active) => wave.store(slot, active, (lane) => compute(wave, lane, active));
  }

  /** True in about one lane of `odds`, or with a factor of 0 in all lanes or none. */
  condition(odds) {
    const [factor, offset, counter] = [this.pick([0, 3, 5, 11, 19]), this.random(64), this.counters.at(-1)];
    const base = this.emit(
      `add i32 ${factor === 0 ? "%seven" : this.emit(`mul i32 ${this.key}, ${factor}`)}, ${offset}`,
    );
    const sum = counter === undefined ? base : this.emit(`add i32 ${base}, ${this.emit(`shl i32 ${counter}, 2`)}`);
    const name = this.emit(`icmp eq i32 ${this.emit(`and i32 ${sum}, ${(odds - 1) << 2}`)}, 0`);
    const holds = (wave, lane) => {
      const trip = counter === undefined ? 0 : wave.values.get(counter)[lane];
      return (((factor === 0 ? 7 : (lane >> this.keyShift) * factor) + offset + 4 * trip) & ((odds - 1) << 2)) === 0;
    };
    return [name, holds];
  }

  block(depth, length = 2 + this.random(5)) {
    const outer = this.scope.length;
    const statements = range(length).flatMap(() => this[this.pick(this.kinds)](depth) ?? []);
    this.scope.length = outer;
    return statements;
  }

  value() {
    const [variable, factor] = [this.random(VARIABLES), 3 + 2 * this.random(99)];
    const product = this.emit(`mul i32 ${this.emit(`load i32, ptr addrspace(5) %v${variable}`)}, ${factor}`);
    const name = this.emit(`xor i32 ${product}, %lane`);
    this.scope.push(name);
    return (wave, active) =>
      wave.define(name, active, (lane) => Math.imul(wave.variables[variable][lane], factor) ^ lane);
  }

  update() {
    const [variable, value] = [this.random(VARIABLES), this.pick(this.scope)];
    const sum = this.emit(`add i32 ${this.emit(`load i32, ptr addrspace(5) %v${variable}`)}, ${value}`);
    this.lines.push(`store i32 ${sum}, ptr addrspace(5) %v${variable}`);
    return (wave, active) => {
      for (const lane of active)
        wave.variables[variable][lane] = (wave.variables[variable][lane] + wave.read(value, lane)) | 0;
    };
  }

  store() {
    const value = this.pick(this.scope);
    return this.output(value, (wave, lane) => wave.read(value, lane));
  }

  branch(depth) {
    if (depth === 0) return null;
    const [name, holds] = this.condition(2);
    const [first, second, join] = this.labels(3);
    this.lines.push(`br i1 ${name}, label %${first}, label %${second}`, `${first}:`);
    const taken = this.block(depth - 1);
    this.lines.push(`br label %${join}`, `${second}:`);
    const other = this.random(2) ? this.block(depth - 1) : [];
    this.lines.push(`br label %${join}`, `${join}:`);
    return (wave, active, exit) => {
      const arms = [true, false].map((side) => active.filter((lane) => holds(wave, lane) === side));
      wave.run(taken, arms[0], exit);
      wave.run(other, arms[1], exit);
    };
  }

  loop(depth) {
    if (depth === 0) return null;
    const [before, header, latch, end] = this.labels(4);
    const [counter, outer, mask] = [`%${header}.trip`, this.exit, this.pick([0, 3])];
    const last = this.emit(`and i32 ${mask ? this.key : "%seven"}, ${mask || 2}`);
    this.lines.push(`br label %${before}`, `${before}:`, `br label %${header}`, `${header}:`);
    this.lines.push(`${counter} = phi i32 [0, %${before}], [${counter}.next, %${latch}]`);
    this.counters.push(counter);
    this.exit = end;
    const body = this.block(depth - 1);
    this.exit = outer;
    this.counters.pop();
    this.lines.push(`br label %${latch}`, `${latch}:`, `${counter}.next = add i32 ${counter}, 1`);
    this.lines.push(
      `br i1 ${this.emit(`icmp ult i32 ${counter}, ${last}`)}, label %${header}, label %${end}`,
      `${end}:`,
    );
    return (wave, active) => {
      const left = new Set();
      for (let trip = 0; trip < 4; trip++) {
        const lanes = active.filter((lane) => trip <= (mask ? (lane >> this.keyShift) & mask : 2));
        wave.define(counter, lanes, () => trip);
        wave.run(body, lanes, left);
      }
    };
  }

  leave() {
    if (this.exit === undefined) return null;
    const [name, holds] = this.condition(4);
    const [rest] = this.labels(1);
    this.lines.push(`br i1 ${name}, label %${this.exit}, label %${rest}`, `${rest}:`);
    return (wave, active, exit) => {
      for (const lane of active) if (holds(wave, lane)) exit.add(lane);
    };
  }

  /** A whole-wave sum over each row of 16 lanes, of the active lanes that are not helpers. */
  sum() {
    if (this.generation < 8) return null;
    const value = this.pick(this.scope);
    const own = this.isPixel ? this.emit(`select i1 ${this.call("i1", "live.mask")}, i32 ${value}, i32 0`) : value;
    let total = this.call("i32", "set.inactive.i32", `i32 ${own}`, "i32 0");
    for (const step of [1, 2, 4, 8]) {
      const controls = `i32 ${0x120 + step}, i32 15, i32 15, i1 false`;
      const old = this.pick(["poison", "0", "5", total]);
      total = this.emit(
        `add i32 ${total}, ${this.call("i32", "update.dpp.i32", `i32 ${old}, i32 ${total}`, controls)}`,
      );
    }
    if (this.random(2)) total = this.emit(`call i32 asm sideeffect "; keep", "=v,0"(i32 ${total})`);
    return this.output(this.call("i32", "strict.wwm.i32", `i32 ${total}`), (wave, lane, active) =>
      active
        .filter((other) => other >> 4 === lane >> 4 && wave.live.has(other))
        .reduce((sum, other) => (sum + wave.read(value, other)) | 0, 0),
    );
  }

  readLane() {
    const [value, from] = [this.pick(this.scope), this.random(this.waveSize)];
    return this.output(this.call("i32", "readlane.i32", `i32 ${value}, i32 ${from}`), (wave) => wave.read(value, from));
  }

  writeLane() {
    const [value, to, from] = [this.pick(this.scope), this.random(this.waveSize), this.random(this.waveSize)];
    const written = this.call("i32", "writelane.i32", `i32 %seven, i32 ${to}, i32 ${value}`);
    const at = (wave, lane) => (lane === to ? 7 : wave.read(value, lane));
    const other = this.call("i32", "readlane.i32", `i32 ${written}, i32 ${from}`);
    return [this.output(written, at), this.output(other, (wave) => at(wave, from))];
  }

  /** Each lane fetches from the same place in the other row of its 32, active or not. */
  permute() {
    if (this.generation < 10) return null;
    const value = this.pick(this.scope);
    const controls = `i32 ${0x76543210}, i32 ${0xfedcba98 | 0}, i1 true, i1 false`;
    const moved = this.call("i32", "permlanex16.i32", `i32 poison, i32 ${value}`, controls);
    return this.output(moved, (wave, lane) => wave.read(value, lane ^ 16));
  }

  /** With factors of zero, each lane gets its accumulator back. */
  multiply() {
    if (this.matrix === undefined) return null;
    const { name, factor, elements, operands } = this.matrix;
    const [type, place, value] = [`<${elements} x i32>`, this.random(elements), this.pick(this.scope)];
    let sums = this.emit(`insertelement ${type} zeroinitializer, i32 ${value}, i32 ${place}`);
    for (let count = this.random(3); count >= 0; count--)
      sums = this.call(type, name, operands(factor, `${type} ${sums}`));
    return this.output(this.emit(`extractelement ${type} ${sums}, i32 ${place}`), (wave, lane) =>
      wave.read(value, lane),
    );
  }

  derivative() {
    const value = this.pick(this.scope);
    const beside =
      this.generation < 8
        ? this.call("i32", "ds.swizzle", `i32 ${value}, i32 ${0x80b1}`)
        : this.call("i32", "mov.dpp.i32", `i32 ${value}, i32 ${0xb1}, i32 15, i32 15, i1 true`);
    const isStrict = this.splitsQuads && this.random(2) === 0;
    const difference = this.call(
      "i32",
      isStrict ? "strict.wqm.i32" : "wqm.i32",
      `i32 ${this.emit(`sub i32 ${beside}, ${value}`)}`,
    );
    return this.output(difference, (wave, lane, active) => {
      const other = isStrict || active.includes(lane ^ 1) ? wave.read(value, lane ^ 1) : undefined;
      return other === undefined ? null : (other - wave.read(value, lane)) | 0;
    });
  }

  /** Every texel holds its level. The coordinate is made here, and sampled after a few more statements. */
  sample(depth) {
    const step = this.emit(`shl i32 ${this.emit("and i32 %lane, 1")}, ${this.emit(`and i32 %quad, ${LEVELS - 1}`)}`);
    const start = this.emit(`add i32 ${step}, ${this.names % 256}`);
    const [type, suffix] = this.generation >= 9 && this.random(3) === 0 ? ["half", "f16"] : ["float", "f32"];
    const u = this.emit(`fmul ${type} ${this.emit(`uitofp i32 ${start} to ${type}`)}, ${(1 / IMAGE_SIZE).toFixed(3)}`);
    const take = () => {
      // A sampler that differs within quads puts the sample in a waterfall loop.
      const odd = this.splitsQuads && this.random(3) === 0 && this.emit("trunc i32 %lane to i1");
      const sampler = odd ? this.emit(`select i1 ${odd}, <4 x i32> %sampler, <4 x i32> %other`) : "%sampler";
      const resources = `<8 x i32> %image, <4 x i32> ${sampler}, i1 false, i32 0, i32 0`;
      const texel = this.call("float", `image.sample.2d.f32.${suffix}`, `i32 1, ${type} ${u}, ${type} 0.5`, resources);
      return this.output(this.emit(`fptoui float ${texel} to i32`), (wave, lane) =>
        range(4).every((pixel) => wave.values.get(u)[(lane & ~3) + pixel]) ? (lane >> 2) % LEVELS : null,
      );
    };
    return [(wave, active) => wave.define(u, active, () => true), ...this.later(take, depth)];
  }

  /** A few statements, among which `make` is likely, at any depth. */
  later(make, depth) {
    if (depth === 0) return [make()];
    const { kinds } = this;
    const kind = `later${this.names}`;
    this[kind] = make;
    this.kinds = [...kinds, kind, kind, kind, kind];
    const statements = this.block(depth, 2);
    this.kinds = kinds;
    return statements;
  }

  interpolate(depth) {
    const channel = this.random(4);
    const where = `i32 ${channel}, i32 0, i32 %primitives`;
    const output = (result) =>
      this.output(
        this.emit(`fptoui float ${result} to i32`),
        (_, lane) => channel + 10 * (lane & 3) + 100 * (lane >> 2),
      );
    if (this.generation < 11) {
      const first = this.call("float", "interp.p1", "float %i", where);
      return output(this.call("float", "interp.p2", `float ${first}, float %j`, where));
    }
    const parameters = `float ${this.call("float", "lds.param.load", where)}`;
    const take = () => {
      const first = this.call("float", "interp.inreg.p10", parameters, "float %i", parameters);
      return output(this.call("float", "interp.inreg.p2", parameters, `float %j, float ${first}`));
    };
    return this.later(take, this.random(2) * depth);
  }

  lose() {
    const [name, holds] = this.condition(this.pick([2, 8, 16]));
    const kind = this.pick(["kill", "wqm.demote"]);
    this.lines.push(`call void @llvm.amdgcn.${kind}(i1 ${this.emit(`xor i1 ${name}, true`)})`);
    return (wave, active) => {
      for (const lane of active.filter((each) => holds(wave, each))) {
        wave.live.delete(lane);
        if (kind === "kill") wave.running.delete(lane);
      }
    };
  }

  /** An atomic that becomes a loop, which helper lanes must not be caught in. */
  invert(slot) {
    this.emit(`atomicrmw nand ptr addrspace(1) ${this.addressOf(slot)}, i32 -1 syncscope("agent") monotonic`);
    return (wave, active) => wave.store(slot, active, (lane) => ~(wave.stored[slot][lane] ?? 0));
  }

  /** An atomic, which helper lanes must not add to. */
  count() {
    const slot = this.slots++;
    if (this.usesBuffer) this.call("i32", "raw.buffer.atomic.add.i32", "i32 1", this.placeInBuffer(slot));
    else if (this.random(2)) return this.invert(slot);
    else this.emit(`atomicrmw add ptr addrspace(1) ${this.addressOf(slot)}, i32 1 syncscope("agent") monotonic`);
    return (wave, active) => wave.store(slot, active, (lane) => (wave.stored[slot][lane] ?? 0) + 1);
  }
}

const PIXEL_PARAMETERS =
  "<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %other, i32 inreg %primitives, <2 x float> %ij";

/** `expect` has `slots` rows of a dword for each lane, and `live` the pixels that reach the export. */
export function laneProgram(seed, options) {
  const { waveSize, isPixel, covered = () => true } = options;
  const generator = new Generator(seed, options);
  const statements = generator.block(3, 8);
  for (const index of range(VARIABLES)) {
    const value = generator.emit(`load i32, ptr addrspace(5) %v${index}`);
    statements.push(generator.output(value, (wave, lane) => wave.variables[index][lane], index));
  }
  const header = isPixel
    ? `amdgpu_ps void @main(i32 inreg %table, ${options.usesBuffer ? "<4 x i32>" : "ptr addrspace(1)"} inreg %out, i32 inreg %seven, ${PIXEL_PARAMETERS})`
    : "amdgpu_kernel void @main(ptr addrspace(1) %out, i32 %seven)";
  const source = `target datalayout = "A5"
define ${header} {
%low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
%lane = ${waveSize === 64 ? "call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)" : "add i32 %low, 0"}
%quad = lshr i32 %lane, 2
%first = mul i32 %lane, 7
${isPixel ? "%i = extractelement <2 x float> %ij, i32 0\n%j = extractelement <2 x float> %ij, i32 1" : ""}
${range(VARIABLES)
  .map(
    (index) =>
      `%v${index} = alloca i32, addrspace(5)\n%s${index} = add i32 %first, ${index}\nstore i32 %s${index}, ptr addrspace(5) %v${index}`,
  )
  .join("\n")}
${generator.lines.join("\n")}
${isPixel ? "call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float 1.0, float poison, float poison, float poison, i1 true, i1 true)" : ""}
ret void
}`;
  const wave = new Wave(waveSize, covered);
  wave.define("%lane", wave.lanes, (lane) => lane);
  wave.run(statements, wave.lanes);
  const stored = (slot, lane) => (wave.stored[slot]?.[lane] === undefined ? 0 : wave.stored[slot][lane]);
  const expect = range(generator.slots).flatMap((slot) => wave.lanes.map((lane) => stored(slot, lane)));
  return { source, expect, live: wave.live };
}
