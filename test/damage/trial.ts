// Gives one damaged file to wavec, which must answer with a result or a `WavecError`.
import { createContext, runInContext } from "node:vm";
import { WavecError } from "../../src/error.ts";
import { Random } from "../random/generator/random.ts";
import type { Reader, Sample } from "./readers.ts";

const HANG_MS = 60_000;
const MOST_MEMORY = 2 ** 30;
/** Only code that is started in a context can be stopped when it hangs. */
const watched = createContext();

export interface Outcome {
  bytes: Uint8Array;
  isAccepted: boolean;
  /** What went wrong, and where. */
  fault: string | null;
}

function describe({ message, stack }: Error): string {
  const frames = stack?.match(/^ +at .*/gm) ?? [];
  return [message.split("\n")[0].slice(0, 200), ...frames.slice(0, 4)].join("\n");
}

export function tryDamaged(reader: Reader, samples: Sample[], seed: number): Outcome {
  const random = new Random(seed);
  const sample = random.pick(samples);
  let { bytes } = sample;
  for (let count = random.pick([1, 1, 1, 2, 4]); count > 0; count--) bytes = reader.damage(bytes, random);
  const use = random.pick(sample.uses);
  const memoryBefore = process.memoryUsage.rss();
  let isAccepted = false;
  try {
    watched.use = () => use(bytes);
    runInContext("use()", watched, { timeout: HANG_MS });
    isAccepted = true;
  } catch (error) {
    if (!(error instanceof WavecError)) return { bytes, isAccepted, fault: describe(error as Error) };
  }
  const isGreedy = process.memoryUsage.rss() - memoryBefore > MOST_MEMORY;
  return { bytes, isAccepted, fault: isGreedy ? "it took over 1 GiB" : null };
}
