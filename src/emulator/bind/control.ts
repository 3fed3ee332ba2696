// Branches, calls, barriers, and the scalar operations that write exec.
import { Message, SENDMSG } from "../../isa/controls.ts";
import { DataType } from "../../isa/opcode.ts";
import { codeOf, Reg } from "../../isa/operand.ts";
import { Taken } from "../core/control.ts";
import { At, HEAP, State } from "../core/heap.ts";
import { Entry } from "../core/index.ts";
import { TAKEN_BRANCH_CYCLES } from "../costs.ts";
import { halt, stop } from "../findings.ts";
import { meaningOf } from "../meanings/index.ts";
import { IMAGE_BASE } from "../memory.ts";
import { REGISTERS, Slot, writeAddress } from "../registers.ts";
import { registerSource, type Step } from "../step.ts";
import { type Wave, WaveState } from "../wave.ts";
import { BitRule } from "./bitwise.ts";
import { readWide, type Site } from "./site.ts";

/** What changes nothing that a program can see. */
const INERT = new RegExp(
  "^([sv]_nop|v_pipeflush|v_clrexcp|s_(delay_alu|clause|waitcnt_depctr|wait_event|version|wakeup|icache_inv|" +
    "setprio.*|.*prefetch.*|(inc|dec)perflevel|ttracedata.*|cbranch_cdbg.*))$",
);

const targetOf = (site: Site): number => site.next + ((site.instruction.immediate << 16) >> 16) * 4;

function emitBranch(site: Site, flag: Slot, taken: Taken): void {
  const upper = flag === Slot.Scc ? flag : flag + site.target.maskDwords - 1;
  site.emitInCore(Entry.branch, [flag, upper, taken, targetOf(site)]);
  site.endsBlock = true;
}

/** A jump that leaves the return address in its destination, if it has one. */
function link(site: Site, findTarget: (wave: Wave) => number): void {
  const result = site.place(site.instruction.dst);
  const back = IMAGE_BASE + site.next;
  site.emitLast((wave) => {
    wave.pc = findTarget(wave);
    wave.now += TAKEN_BRANCH_CYCLES - 1;
    writeAddress(wave.base + result, back);
  });
}

function jumpDirectly(site: Site): void {
  const target = targetOf(site);
  link(site, () => target);
}

function jumpThroughRegister(site: Site): void {
  const target = site.source(site.instruction.sources[0], DataType.B64);
  link(site, (wave) => readWide(wave, target) - IMAGE_BASE);
}

function enter(site: Site, state: WaveState): void {
  site.emitLast((wave) => {
    wave.state = state;
  });
}

function arrive(wave: Wave, step: Step): void {
  if (wave.arrivals > wave.passages)
    halt("barrier", wave, step, "the wave arrives again before it has waited for the barrier");
  if (HEAP[wave.at + State.PendingLdsStores] > 0) HEAP[At.HasLateLdsStore] = 1;
  HEAP[wave.at + State.Arrivals]++;
}

const WORKGROUP_BARRIER = -1;

function bindSignal(site: Site): void {
  const [barrier] = site.instruction.sources;
  if (codeOf(barrier) === Reg.M0 || site.source(barrier).low !== WORKGROUP_BARRIER)
    site.refuse("named and cluster barriers");
  if (site.name.endsWith("isfirst")) {
    site.emit((wave) => {
      REGISTERS[wave.base + Slot.Scc] = wave.group.waves.some(({ arrivals }) => arrivals > wave.arrivals) ? 0 : 1;
    });
  }
  site.emit(arrive);
}

const CONTROL: Record<string, Binding> = {
  s_branch: (site) => emitBranch(site, Slot.Scc, Taken.Always),
  s_cbranch_scc0: (site) => emitBranch(site, Slot.Scc, Taken.IfZero),
  s_cbranch_scc1: (site) => emitBranch(site, Slot.Scc, Taken.IfNotZero),
  s_cbranch_vccz: (site) => emitBranch(site, Slot.Vcc, Taken.IfZero),
  s_cbranch_vccnz: (site) => emitBranch(site, Slot.Vcc, Taken.IfNotZero),
  s_cbranch_execz: (site) => emitBranch(site, Slot.Exec, Taken.IfZero),
  s_cbranch_execnz: (site) => emitBranch(site, Slot.Exec, Taken.IfNotZero),
  s_call_b64: jumpDirectly,
  s_setpc_b64: jumpThroughRegister,
  s_swappc_b64: jumpThroughRegister,
  s_add_pc_i64: (site) => {
    const distance = site.source(site.instruction.sources[0], DataType.I64);
    link(site, (wave) => site.next + readWide(wave, distance));
  },
  s_getpc_b64: (site) => {
    const result = site.place(site.instruction.dst);
    site.emit((wave) => writeAddress(wave.base + result, IMAGE_BASE + site.next));
  },
  s_endpgm: (site) => enter(site, WaveState.Ended),
  s_sleep: (site) => enter(site, WaveState.Yielding),
  s_sleep_var: (site) => enter(site, WaveState.Yielding),
  s_monitor_sleep: (site) => enter(site, WaveState.Yielding),
  s_trap: (site) => {
    const DEBUG_TRAP = 3;
    if (site.instruction.immediate !== DEBUG_TRAP)
      site.emitLast((wave, step) => stop(wave, step, "the kernel trapped"));
  },
  s_code_end: (site) => site.emitLast((wave, step) => stop(wave, step, "execution ran past the end of the code")),
  s_sendmsg: (site) => {
    const { immediate } = site.instruction;
    const freesVgprs = site.target.generation >= 11 && immediate === Message.DeallocVgprs;
    const GS_ALLOC_REQUEST = 9;
    if (!freesVgprs && immediate !== GS_ALLOC_REQUEST && SENDMSG.message.get(immediate) !== Message.Interrupt)
      site.refuse("this message");
  },
  s_barrier: (site) => {
    site.emit(arrive);
    enter(site, WaveState.AtBarrier);
  },
  s_barrier_signal: bindSignal,
  s_barrier_signal_isfirst: bindSignal,
  s_barrier_wait: (site) => {
    if ((site.instruction.immediate << 16) >> 16 === WORKGROUP_BARRIER) enter(site, WaveState.AtBarrier);
    else site.refuse("named and cluster barriers");
  },
};

const EXEC = registerSource(Slot.Exec);
const SAVED_EXEC = registerSource(Slot.SavedExec);

type Binding = (site: Site) => void;

/** `saveexec` gives the old exec, and `wrexec` the new. */
function execWrite(operation: string, savesOld: boolean, type: string): Binding {
  const move = new BitRule(meaningOf(`s_mov_${type}`)!);
  const combine = new BitRule(meaningOf(`s_${operation}_${type}`)!);
  return (site) => {
    const source = site.source(site.instruction.sources[0], type === "b64" ? DataType.B64 : DataType.B32);
    const result = site.place(site.instruction.dst);
    const savesDirectly = savesOld && Math.abs(result - source.at) > 1 && result < Slot.M0;
    const given = savesOld ? SAVED_EXEC : EXEC;
    if (savesOld) move.emit(site, savesDirectly ? result : Slot.SavedExec, EXEC, EXEC);
    combine.emit(site, Slot.Exec, source, EXEC);
    if (!savesDirectly) move.emit(site, result, given, given);
  };
}

function findBinding(name: string): Binding | null {
  if (Object.hasOwn(CONTROL, name)) return CONTROL[name];
  const parts = /^s_(\w+)_(save|wr)exec_(b32|b64)$/.exec(name);
  if (parts !== null) return execWrite(parts[1], parts[2] === "save", parts[3]);
  return INERT.test(name) ? () => {} : null;
}

const bindings = new Map<string, Binding | null>();

export function bindControl(site: Site): boolean {
  let binding = bindings.get(site.name);
  if (binding === undefined) {
    binding = findBinding(site.name);
    bindings.set(site.name, binding);
  }
  binding?.(site);
  return binding !== null;
}
