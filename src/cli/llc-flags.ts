// Flags that drivers and build scripts pass to LLVM's back end, and that can't change what the code computes.
import type { Flag } from "./flags.ts";

const accepted = (name: string, value?: Flag["value"]): Flag => ({ name: `-${name}`, value, help: "" });

const switches = (names: string): Flag[] => names.split(" ").map((name) => accepted(name));

const numbers = (names: string): Flag[] => names.split(" ").map((name) => accepted(name, "N"));

export const ACCEPTED_FLAGS: readonly Flag[] = [
  // AMD GPUs have one answer to these, whatever is asked.
  accepted("march", ["amdgcn"]),
  accepted("x", ["ir"]),
  accepted("relocation-model", ["pic", "static", "dynamic-no-pic"]),
  accepted("code-model", ["small", "medium", "large"]),
  accepted("float-abi", ["default", "hard"]),
  accepted("thread-model", ["posix"]),
  accepted("exception-model", ["default", "none"]),

  // Leave to be less exact, which wavec doesn't take.
  ...switches("enable-unsafe-fp-math enable-approx-func-fp-math enable-no-trapping-fp-math"),
  ...switches("enable-no-infs-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math"),

  // How the output is laid out, and what happens where the IR's behaviour is undefined.
  accepted("frame-pointer", ["all", "non-leaf", "reserved", "none"]),
  ...switches("function-sections data-sections unique-section-names addrsig asm-verbose"),
  ...switches("trap-unreachable no-trap-after-noreturn disable-tail-calls disable-verify"),

  // Passes of LLVM's optimizer, which llc doesn't run either.
  ...switches("amdgpu-internalize-symbols amdgpu-early-inline-all amdgpu-prelink vectorize-loops vectorize-slp"),
  ...numbers("inline-threshold unroll-threshold amdgpu-unroll-threshold-local amdgpu-unroll-threshold-private"),

  // Tuning of llc's own passes.
  accepted("amdgpu-sched-strategy", "NAME"),
  accepted("amdgpu-atomic-optimizer-strategy", ["DPP", "Iterative", "None"]),
  ...numbers("amdgpu-kernarg-preload-count"),
  ...switches("global-isel amdgpu-function-calls amdgpu-kernarg-preload amdgpu-coerce-illegal-types"),
  ...switches("enable-misched enable-post-misched amdgpu-use-amdgpu-trackers amdgpu-schedule-relaxed-occupancy"),
  ...switches("amdgpu-disable-unclustered-high-rp-reschedule amdgpu-mfma-vgpr-form greedy-reverse-local-assignment"),
  ...switches("sink-insts-to-avoid-spills disable-machine-sink disable-machine-licm disable-lsr lsr-drop-solution"),
  ...switches("amdgpu-early-ifcvt enable-tail-merge enable-noalias-to-md-conversion"),
];
