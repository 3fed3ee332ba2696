// Where each calling convention has its arguments, and which registers a function must keep clear of or save for them.

import type { Body } from "../ir/body.ts";
import type { CallSite, ParamInfo } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { Reg } from "../isa/operand.ts";
import { FUNCTION_SPARE, OTHER_SPARE, RETURN_ADDRESS, WORKITEM_IDS } from "../machine/frame.ts";
import { alignUp } from "../numbers.ts";
import { DISPATCH } from "./inputs.ts";
import type { Selector } from "./selector.ts";

/** A register's `Reg` code, or else bytes on the stack. */
export interface Place {
  register: number;
  offset: number;
  bytes: number;
  align: number;
}

export const GRAPHICS_CONVENTION = "amdgpu_gfx";
const CONVENTIONS = new Set(["ccc", "fastcc", "coldcc", GRAPHICS_CONVENTION]);
export const FIRST_ARGUMENT_SGPR = 16;
const FIRST_GRAPHICS_SGPR = 4;

export function placeArguments(s: Selector, convention: string, params: readonly ParamInfo[]): Place[] {
  if (!CONVENTIONS.has(convention)) throw s.refuse(`the calling convention ${convention} is not supported`);
  const isGraphics = convention === GRAPHICS_CONVENTION;
  const vgprs = isGraphics ? WORKITEM_IDS + 1 : WORKITEM_IDS;
  let nextSgpr = isGraphics ? FIRST_GRAPHICS_SGPR : s.fn.frame.usesBuffer ? FIRST_ARGUMENT_SGPR : 0;
  let nextVgpr = 0;
  let stack = 0;
  const onStack = (bytes: number, align: number): Place => {
    const offset = alignUp(stack, Math.max(align, 4));
    stack = offset + alignUp(bytes, 4);
    return { register: -1, offset, bytes, align };
  };
  const inRegister = (register: number): Place => ({ register, offset: 0, bytes: 0, align: 0 });
  return params.map(({ attributes, pointee }) => {
    if (attributes.has("byval")) return onStack(pointee!.size, Number(attributes.get("align") ?? pointee!.align));
    if (attributes.has("inreg")) {
      if (!isGraphics && nextSgpr === DISPATCH.inFunction) nextSgpr = FIRST_ARGUMENT_SGPR;
      if (nextSgpr < RETURN_ADDRESS) return inRegister(nextSgpr++);
      if (isGraphics) return onStack(4, 4);
    }
    return nextVgpr < vgprs ? inRegister(Reg.V0 + nextVgpr++) : onStack(4, 4);
  });
}

const range = (first: number, end: number): number[] =>
  Array.from({ length: end - first }, (_, index) => first + index);

/** The SGPRs that the callees of only one of the two conventions preserve. */
const SAVED_ONLY_BY_GRAPHICS = [...range(FIRST_GRAPHICS_SGPR, RETURN_ADDRESS), ...range(72, 80), ...range(88, 96)];
const SAVED_ONLY_BY_COMPUTE = [...range(34, 40), ...range(48, 56)];

/**
 * Allocation knows the compute convention only. A function that takes part in the graphics one keeps clear of the
 * SGPRs on which the two differ, and saves those that its calls overwrite.
 */
export function reserveForConventions(s: Selector, body: Body): void {
  const { frame } = s.fn;
  const isGraphics = body.symbol.convention === GRAPHICS_CONVENTION;
  const avoid = (codes: number[]): void => {
    frame.avoided ??= new Set();
    for (const code of codes) frame.avoided.add(code);
  };
  const save = (codes: number[]): void => {
    if (!frame.isKernel) frame.alsoSaved = [...new Set([...frame.alsoSaved, ...codes])];
  };
  const takeOtherSpare = (): void => {
    frame.functionSpare = OTHER_SPARE;
    if (!isGraphics) save([OTHER_SPARE, OTHER_SPARE + 1]);
  };
  const registersOf = (convention: string, params: readonly ParamInfo[]): number[] => {
    const registers = placeArguments(s, convention, params).map(({ register }) => register);
    if (convention === GRAPHICS_CONVENTION || registers.includes(FUNCTION_SPARE)) takeOtherSpare();
    return registers;
  };

  if (!frame.isKernel) {
    registersOf(
      body.symbol.convention,
      body.params.map(({ data }) => data as ParamInfo),
    );
  }
  if (isGraphics) avoid(SAVED_ONLY_BY_GRAPHICS);
  if (!frame.hasCalls) return;
  for (const call of body.blocks.flatMap(({ values }) => values.filter(({ op }) => op === Op.Call))) {
    const { convention, params } = call.data as CallSite;
    s.position = call.position;
    const registers = registersOf(convention, params);
    if (convention === GRAPHICS_CONVENTION) {
      avoid(SAVED_ONLY_BY_COMPUTE);
      save(isGraphics ? registers.filter((code) => code >= 0 && code < Reg.V0) : SAVED_ONLY_BY_COMPUTE);
    } else if (isGraphics) {
      save(SAVED_ONLY_BY_GRAPHICS);
    }
  }
  s.position = body.symbol.position;
}
