// Branches, calls, barriers, and the scalar operations that write exec.
import { Message, SENDMSG } from "../../isa/controls.ts";
import { DataType } from "../../isa/opcode.ts";
import { codeOf, Reg } from "../../isa/operand.ts";
import { halt, stop } from "../findings.ts";
import { meaningOf } from "../meanings/index.ts";
import { IMAGE_BASE } from "../memory.ts";
import { REGISTERS, Slot, writeAddress } from "../registers.ts";
import { type Routine, routineOf } from "../routines.ts";
import { PLAIN_SCALAR } from "../shape.ts";
import { registerSource, type Source, type Step } from "../step.ts";
import { TAKEN_BRANCH_CYCLES } from "../timeline.ts";
import { type Wave, WaveState } from "../wave.ts";
import { isEmpty, readWide, type Site } from "./site.ts";

/** What changes nothing that a program can see. */
const INERT = new RegExp(
  "^([sv]_nop|v_pipeflush|v_clrexcp|s_(delay_alu|clause|waitcnt_depctr|wait_event|version|wakeup|icache_inv|" +
    "setprio.*|.*prefetch.*|(inc|dec)perflevel|ttracedata.*|cbranch_cdbg.*))$",
);

function jump(wave: Wave, address: number): void {
  wave.pc = address;
  wave.timeline.now += TAKEN_BRANCH_CYCLES - 1;
}

const targetOf = (site: Site): number => site.next + ((site.instruction.immediate << 16) >> 16) * 4;

function branchOnScc(site: Site, wanted: number): void {
  const target = targetOf(site);
  site.emitLast((wave) => {
    if (REGISTERS[wave.base + Slot.Scc] === wanted) jump(wave, target);
  });
}

function branchOnMask(site: Site, mask: Slot, ifEmpty: boolean): void {
  const target = targetOf(site);
  site.emitLast((wave) => {
    if (isEmpty(wave, mask) === ifEmpty) jump(wave, target);
  });
}

/** A jump that leaves the return address in its destination, if it has one. */
function link(site: Site, findTarget: (wave: Wave) => number): void {
  const result = site.place(site.instruction.dst);
  const back = IMAGE_BASE + site.next;
  site.emitLast((wave) => {
    const target = findTarget(wave);
    jump(wave, target === (target | 0) ? target | 0 : target);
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
  wave.group.hasLateLdsStore ||= wave.timeline.hasLdsStores();
  wave.arrivals++;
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

const CONTROL: Record<string, (site: Site) => void> = {
  s_branch: jumpDirectly,
  s_cbranch_scc0: (site) => branchOnScc(site, 0),
  s_cbranch_scc1: (site) => branchOnScc(site, 1),
  s_cbranch_vccz: (site) => branchOnMask(site, Slot.Vcc, true),
  s_cbranch_vccnz: (site) => branchOnMask(site, Slot.Vcc, false),
  s_cbranch_execz: (site) => branchOnMask(site, Slot.Exec, true),
  s_cbranch_execnz: (site) => branchOnMask(site, Slot.Exec, false),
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

const plainRoutines = new Map<string, Routine>();

function emitScalar(site: Site, name: string, to: number, ...sources: Source[]): void {
  if (!plainRoutines.has(name)) plainRoutines.set(name, routineOf({ ...PLAIN_SCALAR, meaning: meaningOf(name)! }));
  const step = site.stepOf(plainRoutines.get(name)!);
  step.dst = to;
  for (const [index, source] of sources.entries()) step.setSource(index, source);
  site.add(step);
}

/** `saveexec` gives the old exec, and `wrexec` the new. */
function bindExecWrite(site: Site, operation: string, savesOld: boolean, type: string): void {
  const source = site.source(site.instruction.sources[0], type === "b64" ? DataType.B64 : DataType.B32);
  const result = site.place(site.instruction.dst);
  const [exec, saved] = [registerSource(Slot.Exec), registerSource(Slot.SavedExec)];
  if (savesOld) emitScalar(site, `s_mov_${type}`, Slot.SavedExec, exec);
  emitScalar(site, `s_${operation}_${type}`, Slot.Exec, source, exec);
  emitScalar(site, `s_mov_${type}`, result, savesOld ? saved : exec);
}

export function bindControl(site: Site): boolean {
  const { name } = site;
  if (Object.hasOwn(CONTROL, name)) {
    CONTROL[name](site);
    return true;
  }
  const parts = /^s_(\w+)_(save|wr)exec_(b32|b64)$/.exec(name);
  if (parts) bindExecWrite(site, parts[1], parts[2] === "save", parts[3]);
  return parts !== null || INERT.test(name);
}
