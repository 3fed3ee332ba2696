import { WavecError } from "../error.ts";
import type { Place } from "./places.ts";
import type { Step } from "./step.ts";
import type { Wave } from "./wave.ts";

export type FindingKind =
  "wait" | "hazard" | "register" | "access" | "barrier" | "race" | "scalar-load" | "release" | "acquire" | "export";

/** Something that the code does which hardware may get wrong. */
export interface Finding extends Place {
  kind: FindingKind;
  /** What happened, the instruction with its address, and the wave. */
  message: string;
}

/** Thrown after a finding that leaves nothing sensible to do next. */
export class Halt extends Error {}

const MAX_FINDINGS = 100;

/** Keeps the first finding of each kind at each instruction. */
export class Findings {
  readonly list: Finding[] = [];

  isNew(kind: FindingKind, address: number): boolean {
    const isSame = (finding: Finding): boolean => finding.address === address && finding.kind === kind;
    return this.list.length < MAX_FINDINGS && !this.list.some(isSame);
  }

  add(kind: FindingKind, wave: Wave, address: number, text: string): void {
    if (!this.isNew(kind, address)) return;
    const { places } = wave.dispatch;
    this.list.push({ kind, message: `${text} (${places.describe(address)}, ${wave.name})`, ...places.at(address) });
  }
}

export function halt(kind: FindingKind, wave: Wave, step: Step, text: string): never {
  const { findings, kernel } = wave.dispatch;
  findings.add(kind, wave, step.address, `${kernel.describe(step)}: ${text}`);
  throw new Halt();
}

/** Ends the run with an error: the emulator can't tell what comes next. */
export function stop(wave: Wave, step: Step, text: string): never {
  const { kernel, places } = wave.dispatch;
  throw new WavecError(`${kernel.describe(step)}: ${text} (${places.describe(step.address)}, ${wave.name})`);
}
