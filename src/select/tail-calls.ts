// Finds the calls that can be jumps: the callee returns straight to this function's caller.
import type { Body, Value } from "../ir/body.ts";
import type { CallSite, ParamInfo } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { FUNCTION_SPARE } from "../machine/frame.ts";
import { FIRST_ARGUMENT_SGPR, GRAPHICS_CONVENTION, type Place, placeArguments } from "./conventions.ts";
import type { Selector } from "./selector.ts";

/** Nothing follows it but a return of its results. */
function endsFunction(call: Value): boolean {
  const block = call.block!;
  const { values, succs, terminator } = block;
  const isOwnResult = ({ op, args }: Value): boolean => op === Op.ExtractElement && args[0] === call;
  if (!values.slice(values.indexOf(call) + 1, -1).every(isOwnResult)) return false;
  const exit = terminator.op === Op.Jump && succs[0].values.length === 1 ? succs[0] : block;
  if (exit.terminator.op !== Op.Return) return false;
  return exit.terminator.args.every((returned, index) => {
    const isMerged = exit !== block && returned.op === Op.Phi && returned.block === exit;
    const piece = isMerged ? returned.args[exit.preds.indexOf(block)] : returned;
    if (piece.op === Op.Undef) return true;
    return piece === call ? index === 0 : isOwnResult(piece) && piece.args[1].imm === index;
  });
}

const stackBytes = (places: Place[]): number => Math.max(0, ...places.map(({ offset, bytes }) => offset + bytes));

/** The pair of SGPRs that holds the callee's address: the first after the arguments. */
export function jumpRegister(places: Place[]): number {
  const taken = places.map(({ register }) => register).filter((code) => code < FUNCTION_SPARE + 2);
  return (Math.max(FIRST_ARGUMENT_SGPR - 1, ...taken) + 2) & ~1;
}

/** Its arguments on the stack take the place of this function's own, where a `byval` one must lie already. */
function argumentsFit(s: Selector, call: Value, { symbol, params }: Body): boolean {
  const site = call.data as CallSite;
  const places = placeArguments(s, site.convention, site.params);
  const own = placeArguments(
    s,
    symbol.convention,
    params.map(({ data }) => data as ParamInfo),
  );
  const isInPlace = ({ attributes }: ParamInfo, index: number): boolean =>
    !attributes.has("byval") ||
    (call.args[index] === params[index] &&
      (params[index].data as ParamInfo).attributes.has("byval") &&
      own[index].offset === places[index].offset);
  return jumpRegister(places) < FUNCTION_SPARE && stackBytes(places) <= stackBytes(own) && site.params.every(isInPlace);
}

/** Lanes that wait elsewhere in the function would be lost by a jump. */
export function isTailCall(s: Selector, call: Value, body: Body): boolean {
  const { tail, convention } = call.data as CallSite;
  if ((tail !== "tail" && tail !== "musttail") || s.fn.frame.isKernel) return false;
  if (tail === "tail" && body.symbol.attributes.get("disable-tail-calls") === "true") return false;
  if (convention === GRAPHICS_CONVENTION || body.symbol.convention === GRAPHICS_CONVENTION) return false;
  const { index } = call.block!;
  const hasAllLanes = s.fn.stations[index].waiting.every((parked) => parked === index);
  return hasAllLanes && !body.gainsLanes && endsFunction(call) && argumentsFit(s, call, body);
}
