// How much of an object's code has run.
import { readFunctions } from "../check/functions.ts";
import type { Image } from "../emulator/image.ts";

export interface Coverage {
  /** The code's instructions, and how many of them ran in a launch that was compared. */
  instructions: number;
  executed: number;
}

export interface FunctionAddresses {
  name: string;
  /** Its entry comes first. */
  addresses: number[];
}

export function instructionAddresses({ file }: Image): FunctionAddresses[] {
  return readFunctions(file).map(({ name, section, offsets }) => {
    const start = file.sections.find((each) => each.name === section)!.address;
    return { name, addresses: Array.from(offsets.values(), (offset) => start + offset) };
  });
}

export function coverageOf(functions: FunctionAddresses[], reached: Set<number>): Coverage {
  const addresses = functions.flatMap((each) => each.addresses);
  return { instructions: addresses.length, executed: addresses.filter((address) => reached.has(address)).length };
}
