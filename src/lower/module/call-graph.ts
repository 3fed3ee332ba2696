import type { FunctionSymbol, Global, Module, VariableSymbol } from "../../ir/module.ts";
import { isOnChip } from "../../ir/types.ts";
import { MAX_WORK_GROUP, maxWorkGroupSize } from "../../ir/work-group.ts";
import { Feature } from "../../isa/chips.ts";
import type { Target } from "../../isa/target.ts";
import { KernelInput } from "../../object/program.ts";
import { codeObjectVersion, isEntry, isKernel } from "./attributes.ts";
import { isEmitted } from "./symbols.ts";

/** A function that the module defines. */
export class CallNode {
  readonly symbol: FunctionSymbol;
  /** The defined functions that it names, through aliases too. */
  readonly callees: CallNode[] = [];
  /** The variables in LDS and GDS that it names itself. */
  readonly variables: VariableSymbol[] = [];
  /** Makes an indirect call, or calls a function that is defined elsewhere. */
  callsUnknown = false;
  /** Can reach itself by direct calls. The other members of its cycle are next to it in the order. */
  recursive = false;
  /** The most work-items in a work-group that runs it. */
  largestWorkgroup = 0;

  // These cover all that it calls, too.
  /** `KernelInput` bits, but for those that scratch needs. */
  inputs = 0;
  usesImplicitArguments = false;
  reachesUnknown = false;
  reachesRecursion = false;

  // The state of the search for cycles.
  visit = -1;
  lowestVisit = 0;
  nextCallee = 0;
  ordered = false;

  constructor(symbol: FunctionSymbol) {
    this.symbol = symbol;
  }
}

/** Rides with the `KernelInput` bits while they spread. */
const IMPLICIT_ARGUMENTS = 1 << 30;

/** What a function can be passed: the intrinsic that reads it, and the attribute that says it is not needed. */
const PASSED_INPUTS: readonly [input: number, intrinsic: string, attribute: string][] = [
  [KernelInput.DispatchPtr, "dispatch.ptr", "dispatch-ptr"],
  [KernelInput.QueuePtr, "queue.ptr", "queue-ptr"],
  [KernelInput.DispatchId, "dispatch.id", "dispatch-id"],
  [KernelInput.WorkgroupIdX, "workgroup.id.x", "workgroup-id-x"],
  [KernelInput.WorkgroupIdY, "workgroup.id.y", "workgroup-id-y"],
  [KernelInput.WorkgroupIdZ, "workgroup.id.z", "workgroup-id-z"],
  [KernelInput.WorkitemIdY, "workitem.id.y", "workitem-id-y"],
  [KernelInput.WorkitemIdZ, "workitem.id.z", "workitem-id-z"],
  [IMPLICIT_ARGUMENTS, "implicitarg.ptr", "implicitarg-ptr"],
];

const INTRINSIC_INPUTS = new Map<string, number>([
  ...PASSED_INPUTS.map(([input, name]) => [`llvm.amdgcn.${name}`, input] as const),
  ["llvm.amdgcn.kernarg.segment.ptr", KernelInput.KernargSegmentPtr],
  ["llvm.amdgcn.cluster.id.x", KernelInput.WorkgroupIdX],
  ["llvm.amdgcn.cluster.id.y", KernelInput.WorkgroupIdY],
  ["llvm.amdgcn.cluster.id.z", KernelInput.WorkgroupIdZ],
]);

/** Before gfx9 these read the queue's description. */
const QUEUE_INTRINSICS = new Set(["llvm.trap", "llvm.amdgcn.is.shared", "llvm.amdgcn.is.private"]);

const ALL_PASSED = PASSED_INPUTS.reduce((all, [input]) => all | input, 0);

function inputsOfExternal({ attributes }: FunctionSymbol): number {
  let inputs = 0;
  for (const [input, , name] of PASSED_INPUTS) if (!attributes.has(`amdgpu-no-${name}`)) inputs |= input;
  return inputs;
}

/** The functions to compile, callees before their callers and otherwise in the order of the source. */
export function compileOrder(module: Module, target: Target): CallNode[] {
  const nodes = new Map<Global, CallNode>();
  for (const global of module.globals) {
    if (global.kind === "function" && isEmitted(global)) nodes.set(global, new CallNode(global));
  }
  // Without aperture registers, the apertures and the queue are found through these.
  let queueInputs = 0;
  if (!target.has(Feature.ApertureRegisters)) {
    queueInputs = codeObjectVersion(module) >= 5 ? IMPLICIT_ARGUMENTS : KernelInput.QueuePtr;
  }
  for (const node of nodes.values()) addUses(module, node, nodes, queueInputs);

  const order: CallNode[] = [];
  for (const node of nodes.values()) if (node.visit < 0) orderFrom(node, order);
  for (const node of order) {
    node.usesImplicitArguments = (node.inputs & IMPLICIT_ARGUMENTS) !== 0;
    node.inputs &= ~IMPLICIT_ARGUMENTS;
    if (!isKernel(node.symbol)) continue;
    node.inputs |= KernelInput.WorkgroupIdX;
    if (node.usesImplicitArguments || node.symbol.params.length > 0) node.inputs |= KernelInput.KernargSegmentPtr;
  }
  spreadWorkgroupSizes(order);
  return order;
}

/** A function that only this module calls runs in the work-groups of its callers. */
function spreadWorkgroupSizes(order: CallNode[]): void {
  for (let index = order.length - 1; index >= 0; index--) {
    const node = order[index];
    const { symbol } = node;
    const hasKnownCallers = (symbol.linkage === "internal" || symbol.linkage === "private") && !symbol.addressTaken;
    // One that calls what it can't see is charged for all the registers that it may use, so more would cost waves.
    const inherits = hasKnownCallers && node.largestWorkgroup > 0 && !node.recursive && !node.callsUnknown;
    if (isEntry(symbol)) node.largestWorkgroup = maxWorkGroupSize(symbol);
    else if (!inherits) node.largestWorkgroup = MAX_WORK_GROUP;
    for (const callee of node.callees)
      callee.largestWorkgroup = Math.max(callee.largestWorkgroup, node.largestWorkgroup);
  }
}

/** What a chain of aliases ends in. */
function resolveAlias(module: Module, global: Global): Global {
  let resolved = global;
  for (let steps = 0; resolved.kind === "alias"; steps++) {
    if (resolved.references.length === 0 || steps > module.globals.length) {
      throw module.error(global.position, `the alias @${global.name} leads to no function or variable`);
    }
    resolved = resolved.references[0];
  }
  return resolved;
}

function addUses(module: Module, node: CallNode, nodes: Map<Global, CallNode>, queueInputs: number): void {
  const { symbol } = node;
  if (symbol.castsAddressSpace) node.inputs |= queueInputs;
  if (symbol.callsIndirectly) {
    node.callsUnknown = true;
    node.inputs |= ALL_PASSED;
  }
  for (const reference of symbol.references) {
    const used = resolveAlias(module, reference);
    if (used.kind === "variable" && isOnChip(used.space)) node.variables.push(used);
    if (used.kind !== "function" || isEntry(used)) continue;
    const callee = nodes.get(used);
    if (callee) {
      node.callees.push(callee);
    } else if (used.name.startsWith("llvm.")) {
      node.inputs |=
        INTRINSIC_INPUTS.get(used.name) ?? (queueInputs && QUEUE_INTRINSICS.has(used.name) ? queueInputs : 0);
    } else {
      node.callsUnknown = true;
      node.inputs |= inputsOfExternal(used);
    }
  }
}

/** Tarjan's search for strongly connected components, on a stack of its own. */
function orderFrom(root: CallNode, order: CallNode[]): void {
  const path = [root];
  const open = [root];
  let visits = 0;
  root.visit = visits++;
  while (path.length > 0) {
    const node = path[path.length - 1];
    if (node.nextCallee < node.callees.length) {
      const callee = node.callees[node.nextCallee++];
      if (callee.visit < 0) {
        callee.visit = callee.lowestVisit = visits++;
        path.push(callee);
        open.push(callee);
      } else if (!callee.ordered) {
        node.lowestVisit = Math.min(node.lowestVisit, callee.visit);
      }
      continue;
    }
    path.pop();
    if (node.lowestVisit === node.visit) closeComponent(open.splice(open.lastIndexOf(node)).reverse(), order);
    else path[path.length - 1].lowestVisit = Math.min(path[path.length - 1].lowestVisit, node.lowestVisit);
  }
}

/** Gives each function of a cycle all that any of them needs. What they call outside it is done. */
function closeComponent(members: CallNode[], order: CallNode[]): void {
  const recursive = members.length > 1 || members[0].callees.includes(members[0]);
  let inputs = 0;
  let reachesUnknown = false;
  let reachesRecursion = recursive;
  for (const member of members) {
    inputs |= member.inputs;
    reachesUnknown ||= member.callsUnknown;
    for (const callee of member.callees) {
      inputs |= callee.inputs;
      reachesUnknown ||= callee.reachesUnknown;
      reachesRecursion ||= callee.reachesRecursion;
    }
  }
  for (const member of members) {
    member.recursive = recursive;
    member.inputs = inputs;
    member.reachesUnknown = reachesUnknown;
    member.reachesRecursion = reachesRecursion;
    member.ordered = true;
    order.push(member);
  }
}
