// The passes that one function goes through, in order.
import type { Body } from "./ir/body.ts";
import { printBody } from "./ir/printer.ts";
import type { CodeBlock } from "./isa/instruction.ts";
import { printInstruction } from "./isa/printer.ts";
import { LOWER_PASSES, type LowerContext, settleUniformity, splitAtKills, verifyLegal } from "./lower/index.ts";
import { combine } from "./machine/combine.ts";
import { removeDeadCode } from "./machine/dead-code.ts";
import { deferInstructions } from "./machine/defer.ts";
import { type EmittedCode, emitCode } from "./machine/emit/index.ts";
import { insertExecMasks } from "./machine/exec-masks.ts";
import { FINISH_PASSES, type FinishInput } from "./machine/finish/index.ts";
import { findLiveness, measurePressure } from "./machine/liveness.ts";
import { mergeMemory } from "./machine/merge-memory.ts";
import type { MachineFunction } from "./machine/mir.ts";
import { legalizeOperands } from "./machine/operands.ts";
import { printMachineFunction } from "./machine/printer.ts";
import { planLanes } from "./machine/quads/plan.ts";
import { placeAccumulators } from "./machine/registers/accumulators.ts";
import { allocateRegisters } from "./machine/registers/allocate.ts";
import { checkAllocation } from "./machine/registers/check.ts";
import { remakeCheapValues } from "./machine/registers/remake.ts";
import { spill } from "./machine/registers/spill.ts";
import { schedule } from "./machine/schedule.ts";
import { Stage, verifyMachineFunction } from "./machine/verifier.ts";
import { releaseInstructions, releaseValues } from "./release.ts";
import { type SelectContext, selectInstructions } from "./select/index.ts";

/** One function on its way through the passes. */
export interface Unit {
  readonly body: Body;
  readonly context: LowerContext & SelectContext;
  readonly machine: MachineFunction;
  /** Set by `emit`. */
  code: (EmittedCode & FinishInput) | null;
}

interface Pass {
  name: string;
  run(unit: Unit): void;
  /** Left out at -O0. */
  optional?: boolean;
  print(unit: Unit): string;
  verify?(unit: Unit): void;
  /** Drops what no later pass reads. */
  release?(unit: Unit): void;
}

const printIr = ({ body }: Unit): string => printBody(body);
const printMachine = ({ machine }: Unit): string => printMachineFunction(machine);

function printCode({ code }: Unit): string {
  const label = ({ index }: CodeBlock): string => `b${index}`;
  const lines = code!.blocks.flatMap((block) => [
    `${label(block)}:`,
    ...block.instructions.map((instruction) => `  ${printInstruction(instruction, code!.target, label)}`),
  ]);
  return `${lines.join("\n")}\n`;
}

const onMachine = (name: string, run: (fn: MachineFunction) => void, stage: Stage, optional = false): Pass => ({
  name,
  run: ({ machine }) => run(machine),
  optional,
  print: printMachine,
  verify: ({ machine }) => verifyMachineFunction(machine, stage),
});

function analyzeLiveness(fn: MachineFunction): void {
  findLiveness(fn);
  measurePressure(fn);
}

function emit(unit: Unit): void {
  const { target, frame } = unit.machine;
  const { blocks, sgprs, vgprs } = emitCode(unit.machine);
  const isKernel = frame.isKernel && !frame.shader?.isChained;
  unit.code = { blocks, sgprs, vgprs, target, isKernel, usesScratch: frame.size > 0 || frame.movesStack };
}

const PASS_ROWS: readonly Pass[] = [
  ...LOWER_PASSES.map(
    ({ name, run, optional }): Pass => ({
      name,
      run: (unit) => run(unit.body, unit.context),
      optional,
      print: printIr,
    }),
  ),
  {
    name: "uniformity",
    run: ({ body, context }) => settleUniformity(body, context),
    print: printIr,
    verify: ({ body }) => verifyLegal(body),
  },
  { name: "split-at-kills", run: ({ body }) => splitAtKills(body), print: printIr },
  {
    name: "select",
    run: ({ machine, body, context }) => selectInstructions(machine, body, context),
    print: printMachine,
    verify: ({ machine }) => verifyMachineFunction(machine, Stage.Selected),
    release: ({ body }) => releaseValues(body),
  },
  onMachine("remove-dead-code", removeDeadCode, Stage.Selected),
  onMachine("merge-memory", mergeMemory, Stage.Selected, true),
  onMachine("combine", combine, Stage.Selected, true),
  onMachine("legalize-operands", legalizeOperands, Stage.Legal),
  {
    name: "plan-lanes",
    run: ({ machine, body }) => planLanes(machine, body.symbol),
    print: printMachine,
    verify: ({ machine }) => verifyMachineFunction(machine, Stage.Legal),
  },
  onMachine("exec-masks", insertExecMasks, Stage.Masked),
  onMachine("liveness", analyzeLiveness, Stage.Masked),
  onMachine("defer", deferInstructions, Stage.Masked, true),
  onMachine("remake", remakeCheapValues, Stage.Masked, true),
  onMachine("accumulators", placeAccumulators, Stage.Masked),
  onMachine("schedule", schedule, Stage.Masked, true),
  onMachine("spill", spill, Stage.Spilled),
  {
    name: "allocate",
    run: ({ machine }) => allocateRegisters(machine),
    print: printMachine,
    verify: ({ machine }) => checkAllocation(machine),
  },
  { name: "emit", run: emit, print: printCode, release: ({ machine }) => releaseInstructions(machine) },
  ...FINISH_PASSES.map(
    ({ name, run, optional }): Pass => ({ name, run: (unit) => run(unit.code!), optional, print: printCode }),
  ),
];

/** The rows in one shape, which the loop over them reads faster. */
const PASSES = PASS_ROWS.map(({ name, run, optional, print, verify, release }) => ({
  name,
  run,
  optional,
  print,
  verify,
  release,
}));

export const PASS_NAMES: readonly string[] = PASSES.map(({ name }) => name);

/** Watches a compile, for `-print-after` and `-time-passes`. */
export interface Observer {
  printAfter?(pass: string): boolean;
  print?(text: string): void;
  time?(pass: string, milliseconds: number): void;
}

export function timed<Result>(observer: Observer | undefined, name: string, action: () => Result): Result {
  if (observer?.time === undefined) return action();
  const start = performance.now();
  const result = action();
  observer.time(name, performance.now() - start);
  return result;
}

/** Looks at a function between passes, and changes nothing that they read. */
export interface Witness {
  before(pass: string, unit: Unit): void;
  after(pass: string, unit: Unit): void;
}

export function runPasses(unit: Unit, verify: boolean, observer: Observer | undefined, witness: Witness | null): void {
  for (const pass of PASSES) {
    if (pass.optional && unit.context.optimize === 0) continue;
    witness?.before(pass.name, unit);
    if (observer === undefined) pass.run(unit);
    else timed(observer, pass.name, () => pass.run(unit));
    if (observer?.printAfter?.(pass.name))
      observer.print?.(`; ${unit.body.symbol.name} after ${pass.name}\n${pass.print(unit)}`);
    if (verify) pass.verify?.(unit);
    witness?.after(pass.name, unit);
    pass.release?.(unit);
  }
}
