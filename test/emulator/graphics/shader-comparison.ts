// Runs two compilers' code for one shader on made-up launches, and compares all that they export and store.
import { loadShader } from "../../../src/emulator/graphics/shader.ts";
import { run, WavecError } from "../../../src/index.ts";
import { makeLaunch } from "./shader-launches.ts";
import { range } from "./support.ts";

const STEP_LIMIT = 300_000;

/** Compilers may give an undefined channel or variable any value, so both get zeros. */
export const withoutUndefined = (source) =>
  source.replace(/(float|half|i32|i16|>|\[) (undef|poison)\b/g, "$1 zeroinitializer");

/** Every dword that a run left, by name. */
function outputsOf({ buffers, tables, exports }) {
  const dwords = (bytes) => new Uint32Array(bytes.buffer);
  return new Map([
    ...buffers.flatMap((bytes, index) => (bytes ? [[`args[${index}]`, dwords(bytes)]] : [])),
    ...tables.map(({ path, bytes }) => [path, dwords(bytes)]),
    ...Object.entries(exports).map(([name, pixels]) => [
      name,
      pixels.flatMap((channels) => channels ?? new Array(4).fill("none")),
    ]),
  ]);
}

function attempt(object, launch, options) {
  try {
    const result = run(object, launch, { stepLimit: STEP_LIMIT, ...options });
    return result.passed ? { outputs: outputsOf(result) } : { fault: result.findings[0].message };
  } catch (error) {
    if (!(error instanceof WavecError)) throw error;
    return { fault: error.message.split("\n")[0] };
  }
}

const isSingleNan = (bits) => (bits & 0x7fffffff) > 0x7f800000;
const isSameHalf = (a, b) => a === b || ((a & 0x7fff) > 0x7c00 && (b & 0x7fff) > 0x7c00);

/** A NaN's payload and sign are not defined. */
function isSame(a, b) {
  if (typeof a !== "number" || typeof b !== "number" || a === b) return a === b;
  return (isSingleNan(a) && isSingleNan(b)) || (isSameHalf(a & 0xffff, b & 0xffff) && isSameHalf(a >>> 16, b >>> 16));
}

const show = (value) => (typeof value === "number" ? `0x${value.toString(16)}` : String(value));

/**
 * A launch counts if the reference runs without a fault, and a dword if it doesn't vary with the noise.
 * `executed` is the share of the candidate's code that ran in those launches.
 */
export function compareShader(source, reference, candidate, seeds) {
  const report = { launches: 0, skipped: [], differences: [], executed: 0 };
  const launches = seeds.map((seed) => ({ seed, launch: makeLaunch(source, seed) }));
  for (const each of launches) {
    each.first = attempt(reference, each.launch, { seed: 0 });
    if (each.first.outputs) each.second = attempt(reference, each.launch, { seed: 1 });
  }
  for (const { seed, launch, first, second } of launches) {
    if (!second?.outputs) {
      report.skipped.push(first.fault ?? second.fault);
      continue;
    }
    report.launches++;
    const { outputs, fault } = attempt(candidate, launch, { seed: 0 });
    if (fault) report.differences.push(`seed ${seed}: ${fault}`);
    for (const name of outputs ? new Set([...first.outputs.keys(), ...outputs.keys()]) : []) {
      const [wanted, again, found] = [first.outputs, second.outputs, outputs].map((each) => each.get(name) ?? []);
      const differs = (index) => wanted[index] === again[index] && !isSame(wanted[index], found[index]);
      const wrong = [...(wanted.length > 0 ? wanted : found).keys()].filter(differs);
      if (wrong.length === 0) continue;
      const [at] = wrong;
      report.differences.push(
        `seed ${seed}: ${name} has ${show(found[at])} for ${show(wanted[at])} in dword ${at}, and ${wrong.length - 1} more`,
      );
    }
  }
  // The emulator decodes code as it reaches it, and still holds the candidate.
  const { kernel } = loadShader(candidate, launches[0].launch);
  const blocks = [...kernel.paths.blocks.values()].flat();
  const reached = new Set(
    blocks.flatMap(({ address, end }) => range((end - address) / 4, (dword) => address + 4 * dword)),
  );
  report.executed = (4 * reached.size) / (kernel.epilog - kernel.entry);
  return report;
}
