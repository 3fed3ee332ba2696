// Runs a few lines of IR on edge values and random ones, compiled and interpreted, and compares the results.
import assert from "node:assert/strict";
import { run } from "../../src/emulator/index.ts";
import { readModule } from "../../src/ir/read.ts";
import { Random, times } from "../random/generator/random.ts";
import { wavec } from "../random/wavec.ts";
import { format, fromNumber, isNaNBits } from "../support/interpreter/floats.ts";
import { pack, UndefinedBehaviour, unpack } from "../support/interpreter/values.ts";
import { WorkItem } from "../support/interpreter/work-item.ts";

const LANES = Number(process.env.WAVEC_LANES ?? 256);
const SLOT = 64;
const NAMES = ["%a", "%b", "%c"];

function integerEdge(random, bits) {
  const power = 1n << BigInt(random.pick([0, 1, bits - 1, bits, random.below(bits), random.below(bits)]));
  const near = power + BigInt(random.between(-1, 1));
  return random.pick([near, near, -near, BigInt(random.below(bits + 1))]);
}

function floatEdge(random, type) {
  const { infinity, quiet, fraction } = format(type);
  const normal = 1n << BigInt(fraction);
  const special = random.pick([0n, 1n, normal - 1n, normal, infinity - 1n, infinity, infinity | quiet]);
  const tie = fromNumber(type, random.below(8) / 2);
  const power = fromNumber(type, 2 ** random.pick([8, 16, 23, 24, 31, 32, 52, 63, 64])) - BigInt(random.below(2));
  return random.pick([special, special, tie, power]);
}

function scalarInput(random, type) {
  const { bits } = type;
  if (!type.isFloat) {
    const sized = random.bits(random.between(1, bits));
    return BigInt.asUintN(bits, random.pick([integerEdge(random, bits), sized, -sized, random.bits(bits)]));
  }
  const moderate = fromNumber(type, (1 + Number(random.bits(52)) / 2 ** 52) * 2 ** random.between(-8, 8));
  const size = random.pick([floatEdge(random, type), moderate, moderate, random.bits(bits - 1)]);
  const quieted = isNaNBits(type, size) ? size | format(type).quiet : size;
  return quieted | (random.bits(1) << BigInt(bits - 1));
}

const input = (random, type) =>
  type.count > 0 ? times(type.count, () => scalarInput(random, type.element)) : scalarInput(random, type);

/** With one work-item a group, everything is uniform. */
export function kernelFor(operands, result, code, attributes = "", groupSize = 64) {
  const loads = operands.map(
    (type, i) => `  %at${i} = getelementptr i8, ptr addrspace(1) %row, i32 ${SLOT * i}
  ${NAMES[i]} = load ${type}, ptr addrspace(1) %at${i}, align 16`,
  );
  return `define amdgpu_kernel void @k(ptr addrspace(1) %io) ${attributes} {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %row = getelementptr [${groupSize} x [${4 * SLOT} x i8]], ptr addrspace(1) %io, i32 %group, i32 ${groupSize > 1 ? "%lane" : 0}
${loads.join("\n")}
  ${code}
  %out = getelementptr i8, ptr addrspace(1) %row, i32 ${3 * SLOT}
  store ${result} %r, ptr addrspace(1) %out, align 16
  ret void
}`;
}

/** The interpreter's result, or null where the IR gives none. */
function evaluate(body, args) {
  const program = { spend() {}, choose() {} };
  try {
    return new WorkItem(program, { stack: { allocations: [] } }, {}).call(body, args).next().value;
  } catch (error) {
    if (error instanceof UndefinedBehaviour) return null;
    throw error;
  }
}

function agrees(type, found, expected, ulp) {
  if (expected === null || found === expected) return true;
  if (!type.isFloat) return false;
  if (isNaNBits(type, expected) || isNaNBits(type, found)) return isNaNBits(type, expected) && isNaNBits(type, found);
  const { sign } = format(type);
  const rank = (bits) => (bits & sign ? sign - bits : bits);
  return ulp > 0 && Math.abs(Number(rank(found) - rank(expected))) <= ulp;
}

const toBytes = (bits) => Buffer.from(bits.toString(16).padStart(2 * SLOT, "0"), "hex").reverse();
const fromBytes = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);
const show = (datum) => [datum].flat().map((bits) => bits?.toString(16));

/**
 * `code` makes `%r` from `%a`, `%b` and `%c`. A float may be `ulp` off. `expected` is other code for the interpreter,
 * and `applies` says which operands and result to compare at.
 */
export function checkOperation(operands, result, code, options = {}) {
  const { cpus = ["gfx1100"], ulp = 0, attributes = "", trailer = "", applies = () => true, expected = code } = options;
  const { groupSize = 64 } = options;
  const params = operands.map((type, i) => `${type} ${NAMES[i]}`);
  const module = readModule(`define ${result} @f(${params}) {\nentry:\n${expected}\nret ${result} %r\n}\n${trailer}`);
  const body = module.readBody(module.globals.find(({ name }) => name === "f"));
  const resultType = body.symbol.valueType.element;
  const random = new Random(code.length);
  const rows = times(LANES, () => body.params.map(({ type }) => input(random, type)));
  const wanted = rows.map((row) => evaluate(body, row));
  assert.ok(
    wanted.some((datum) => [datum].flat().some((bits) => bits !== null)),
    `${code} is never defined`,
  );

  const bytes = Buffer.alloc(4 * SLOT * LANES);
  for (const [lane, row] of rows.entries()) {
    for (const [i, datum] of row.entries())
      bytes.set(toBytes(pack(body.params[i].type, datum).bits), SLOT * (4 * lane + i));
  }
  const data = Array.from(new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4));
  const launch = { kernel: "k", grid: [LANES], workgroup: [groupSize], args: [{ buffer: "u32", data }] };
  const source = `${kernelFor(operands, result, code, attributes, groupSize)}\n${trailer}`;
  for (const cpu of cpus) {
    const { buffers, findings } = run(wavec(source, { cpu, optimize: 2 }), launch);
    assert.deepEqual(findings, [], `${code} on ${cpu}`);
    for (const [lane, row] of rows.entries()) {
      const bits = fromBytes(buffers[0].subarray(SLOT * (4 * lane + 3), SLOT * (4 * lane + 4)));
      const found = [unpack(resultType, { bits, poison: 0n })].flat();
      if (wanted[lane] === null || !applies(row, wanted[lane])) continue;
      if ([wanted[lane]].flat().every((bits, i) => agrees(resultType.element, found[i], bits, ulp))) continue;
      assert.fail(`${code} on ${cpu}: ${row.map(show).join(" ")} gives ${show(found)}, not ${show(wanted[lane])}`);
    }
  }
}

export const binary = (op, type, options) => checkOperation([type, type], type, `%r = ${op} ${type} %a, %b`, options);

export const cast = (op, from, to, options) => checkOperation([from], to, `%r = ${op} ${from} %a to ${to}`, options);

/** `constants` follow the operands. */
export function call(name, operands, result, { flags = "", constants = [], metadata = "", ...options } = {}) {
  const args = [...operands.map((type, i) => `${type} ${NAMES[i]}`), ...constants].join(", ");
  checkOperation(operands, result, `%r = call ${flags} ${result} @llvm.${name}(${args})${metadata}`, options);
}
