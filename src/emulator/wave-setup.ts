// What the hardware puts in a new wave's registers, by the kernel descriptor alone. All else is noise.
import { Feature } from "../isa/chips.ts";
import { CLUSTER_REGISTER } from "../isa/clusters.ts";
import { Reg } from "../isa/operand.ts";
import { clusterRegister, launchedId } from "./clusters.ts";
import { HEAP, State } from "./core/heap.ts";
import { lowMask } from "./meanings/bits.ts";
import { SCRATCH_BASE } from "./memory.ts";
import { REGISTERS, ROW, Slot, writeAddress } from "./registers.ts";
import { scratchResource } from "./scratch.ts";
import type { Wave } from "./wave.ts";

/** Before gfx9, flat scratch is set from an offset into the private aperture. */
export const FLAT_SCRATCH_OFFSET = 0x100000;

/** `size` is the work-group's own, which at the grid's edge is less than the launch's. */
export function setUpWave(wave: Wave, size: readonly number[]): void {
  const { dispatch, base } = wave;
  const { kernel, noise } = dispatch;
  const { target, vgprs, agprs } = kernel;
  noise.fill(REGISTERS, base, base + Slot.Enabled);
  noise.fill(REGISTERS, base + Slot.Vectors, base + Slot.Vectors + (vgprs + agprs) * ROW);
  REGISTERS[base + Slot.Scc] &= 1;
  REGISTERS.fill(0, base + Slot.Zero, base + Slot.Zero + 2);
  wave.scratchOffset = ((wave.group.seat * 32 + wave.index) % 1024) * 0x10000 + 0x10000;
  if (target.has(Feature.ArchitectedFlatScratch))
    writeAddress(base + Slot.FlatScratch, SCRATCH_BASE + wave.scratchOffset);
  setUserSgprs(wave);
  const waves = Math.ceil((size[0] * size[1] * size[2]) / target.waveSize);
  HEAP[wave.at + State.GroupWaves] = waves;
  setSystemSgprs(wave, waves);
  setLanes(wave, size);
}

function put(wave: Wave, sgpr: number, value: number): void {
  if (sgpr >= 0) REGISTERS[wave.base + sgpr] = value;
}

function putAddress(wave: Wave, sgpr: number, address: number): void {
  if (sgpr >= 0) writeAddress(wave.base + sgpr, address);
}

function setUserSgprs(wave: Wave): void {
  const { kernel, launchMemory, scratchBytes } = wave.dispatch;
  const { layout, descriptor, target } = kernel;
  if (layout.privateSegmentBuffer >= 0) {
    REGISTERS.set(scratchResource(target.generation, target.waveSize), wave.base + layout.privateSegmentBuffer);
  }
  putAddress(wave, layout.dispatchPtr, launchMemory.packet.base);
  putAddress(wave, layout.queuePtr, launchMemory.queue.base);
  putAddress(wave, layout.kernargSegmentPtr, launchMemory.kernarg.base);
  putAddress(wave, layout.dispatchId, 0);
  putAddress(
    wave,
    layout.flatScratchInit,
    target.generation >= 9 ? SCRATCH_BASE : scratchBytes * 2 ** 32 + FLAT_SCRATCH_OFFSET,
  );
  put(wave, layout.privateSegmentSize, scratchBytes);
  for (let index = 0; index < descriptor.user_sgpr_kernarg_preload_length; index++) {
    const dword = launchMemory.kernarg.words[descriptor.user_sgpr_kernarg_preload_offset + index];
    put(wave, layout.preloadedArguments + index, dword);
  }
}

function setSystemSgprs(wave: Wave, waves: number): void {
  const { layout, target, descriptor } = wave.dispatch.kernel;
  const [x, y = 0, z = 0] = launchedId(wave);
  put(wave, layout.workgroupIdX, x);
  put(wave, layout.workgroupIdY, y);
  put(wave, layout.workgroupIdZ, z);
  const place = target.generation >= 10 ? wave.index << 20 : wave.index << 6;
  put(wave, layout.workgroupInfo, (wave.index === 0 ? 1 << 31 : 0) | place | waves);
  put(wave, layout.scratchWaveOffset, wave.scratchOffset);
  if (!target.has(Feature.ArchitectedSgprs)) return;
  put(wave, Reg.Ttmp0 + 9, x);
  put(wave, Reg.Ttmp0 + 8, wave.index << 25);
  if (descriptor.system_sgpr_workgroup_id_y || descriptor.system_sgpr_workgroup_id_z) {
    put(wave, Reg.Ttmp0 + 7, y | (descriptor.system_sgpr_workgroup_id_z ? z << 16 : 0));
  }
  const { cluster } = wave.dispatch;
  if (cluster !== null) put(wave, CLUSTER_REGISTER, clusterRegister(wave, cluster));
}

function setLanes(wave: Wave, size: readonly number[]): void {
  const { target, descriptor } = wave.dispatch.kernel;
  const first = wave.index * target.waveSize;
  const lanes = Math.min(target.waveSize, size[0] * size[1] * size[2] - first);
  put(wave, Slot.Exec, lowMask(lanes));
  put(wave, Slot.Exec + 1, lowMask(lanes - 32));
  const axes = descriptor.system_vgpr_workitem_id;
  const isPacked = target.has(Feature.PackedWorkitemIds);
  for (let axis = 0, stride = 1; axis <= Math.min(axes, 2); stride *= size[axis++]) {
    const row = wave.base + Slot.Vectors + (isPacked ? 0 : axis * ROW);
    setIds(row, first, lanes, stride, size[axis], isPacked ? 10 * axis : 0);
  }
}

/** One axis of each lane's id, which goes up by one every `stride` work-items. A shifted one joins what the row has. */
function setIds(row: number, first: number, lanes: number, stride: number, size: number, shift: number): void {
  const kept = ~(-1 << shift);
  for (let lane = 0; lane < lanes; lane++) {
    REGISTERS[row + lane] = (REGISTERS[row + lane] & kept) | (((((first + lane) / stride) | 0) % size) << shift);
  }
}
