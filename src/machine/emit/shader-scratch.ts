// How a shader finds its scratch memory. Each driver has its own way.
import { HardwareRegister, packHwreg } from "../../isa/controls.ts";
import { mnemonic } from "../../isa/opcode.ts";
import { NONE, type Operand, operand, Reg, sgpr } from "../../isa/operand.ts";
import type { Target } from "../../isa/target.ts";
import { OsAbi } from "../../object/elf.ts";
import type { Shader } from "../../object/program.ts";
import { CHAINED_RESOURCE } from "../frame.ts";
import { S } from "../mnemonics.ts";
import { LITERAL, type Writer } from "./writer.ts";

const LOAD_PAIR = mnemonic("s_load_b64");
const LOAD_RESOURCE = mnemonic("s_load_b128");

// Fields of a resource's last dword.
const WAVE64_STRIDE = 1 << 21;
const WAVE32_STRIDE = 2 << 21;
const ADD_LANE_ID = 1 << 23;
const DWORD_ELEMENTS = 1 << 19;
const RAW_BOUNDS_AND_LEVEL = (3 << 28) | (1 << 24);
const FLOAT_FORMAT = 22 << 12;
const OLD_DATA_FORMAT = 15 << 12;

function lastResourceDword({ generation, waveSize }: Target): number {
  const swizzle = ADD_LANE_ID | WAVE32_STRIDE | (waveSize === 64 ? WAVE64_STRIDE : 0);
  if (generation >= 10) return swizzle | RAW_BOUNDS_AND_LEVEL | FLOAT_FORMAT;
  return swizzle | (generation <= 8 ? DWORD_ELEMENTS : 0) | (generation <= 7 ? OLD_DATA_FORMAT : 0);
}

/** From gfx9 on, these stages are two in one, and start with eight SGPRs of the hardware's. */
const isMerged = ({ stage }: Shader, { generation }: Target): boolean =>
  generation >= 9 && (stage === "hs" || stage === "gs");

/** Returns one past the highest SGPR that it uses. */
export function setUpShaderScratch(w: Writer, shader: Shader): number {
  const { frame, target } = w;
  const first = frame.scratchResource;
  if (shader.isChained) {
    for (let index = 0; frame.usesBuffer && index < 4; index++)
      w.moveScalar(first + index, sgpr(CHAINED_RESOURCE + index));
    return first + 4;
  }
  const waveOffset = isMerged(shader, target) ? 5 : shader.sgprs;
  if (shader.system === OsAbi.Pal) loadFromTable(w, shader, first);
  else if (frame.usesBuffer) buildResource(w, shader, first);
  else throw w.fn.error(`on ${target.chip.name}, only amdpal gives a shader flat scratch`);

  const [low, high] = [sgpr(first), sgpr(first + 1)];
  if (!frame.usesBuffer) w.putWith(S.and_b32, high, [high, NONE], 0xffff);
  const isRegister = !frame.usesBuffer && target.generation < 10;
  w.put(S.add_u32, isRegister ? operand(Reg.FlatScratchLo) : low, [low, sgpr(waveOffset)]);
  w.put(S.addc_u32, isRegister ? operand(Reg.FlatScratchHi) : high, [high, operand(Reg.Zero)]);
  frame.usesFlatScratch = !frame.usesBuffer;
  if (!frame.usesBuffer && !isRegister) {
    w.put(S.setreg_b32, NONE, [low]).immediate = packHwreg(HardwareRegister.FlatScratchLo);
    w.put(S.setreg_b32, NONE, [high]).immediate = packHwreg(HardwareRegister.FlatScratchHi);
  }
  return first + 4;
}

function load(w: Writer, id: number, dst: Operand, base: number, offset: number): void {
  w.put(id, dst, [sgpr(base, 2), NONE, NONE]).immediate = offset;
}

/** PAL passes the lower half of the address of a table, which starts with a resource for graphics and one for compute. */
function loadFromTable(w: Writer, shader: Shader, first: number): void {
  if (shader.tableHigh === null) w.put(S.getpc_b64, sgpr(first, 2), []);
  else w.moveScalar(first + 1, NONE, shader.tableHigh | 0);
  w.put(S.mov_b32, sgpr(first), [sgpr(isMerged(shader, w.target) ? 8 : 0)]);
  load(w, LOAD_RESOURCE, sgpr(first, 4), first, shader.stage === "cs" ? 16 : 0);
  const last = sgpr(first + 3);
  if (w.target.waveSize === 32) w.putWith(S.and_b32, last, [last, NONE], ~WAVE64_STRIDE);
}

function buildResource(w: Writer, shader: Shader, first: number): void {
  if (shader.system !== OsAbi.Mesa3d) {
    for (const index of [0, 1]) {
      const reference = { symbol: `SCRATCH_RSRC_DWORD${index}`, kind: "abs32", addend: 0 } as const;
      w.put(S.mov_b32, sgpr(first + index), [LITERAL]).reference = reference;
    }
  } else if (shader.stage === "cs") {
    w.put(S.mov_b64, sgpr(first, 2), [sgpr(0, 2)]);
  } else {
    load(w, LOAD_PAIR, sgpr(first, 2), 0, 0);
  }
  w.moveScalar(first + 2, NONE, -1);
  w.moveScalar(first + 3, NONE, lastResourceDword(w.target));
}
