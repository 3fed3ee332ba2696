import type { Mnemonic, Opcode } from "./opcode.ts";
import type { Target } from "./target.ts";

export function loadOpcode(_target: Target, _id: Mnemonic): Opcode | null {
  throw new Error("the instruction table is not there yet");
}
