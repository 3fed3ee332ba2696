// Slips that a maintainer could make. Each miscompiles some valid programs, and leaves the others alone.

export interface Bug {
  name: string;
  /** Under `src/`. */
  file: string;
  /** It must occur exactly once. */
  find: string;
  replace: string;
  /** The tests to try first, as the starts of their paths under `test/`. They must not need a build. */
  likely: string[];
}

export const BUGS: Bug[] = [
  {
    name: "reader-negative-decimal",
    file: "ir/text/literal-syntax.ts",
    find: "return at > start ? -size : size;",
    replace: "return at > start ? 0 - size : size;",
    likely: ["ir/reader", "ir/bitcode", "random/programs"],
  },
  {
    name: "bitcode-signed-shift",
    file: "ir/bitcode/value-table.ts",
    find: "2 ** 63 : coded >>> 1;",
    replace: "2 ** 63 : coded >> 1;",
    likely: ["ir/bitcode"],
  },
  {
    name: "uniformity-late-exit",
    file: "analysis/uniformity.ts",
    find: "        this.watch(this.keyOf(cycle), user);\n",
    replace: "",
    likely: ["analysis/uniformity"],
  },
  {
    name: "uniformity-id-compare",
    file: "analysis/divergence-sources.ts",
    find: "(limit.imm + Number(LIMIT_IS_BELOW.includes(predicate))) % waveSize",
    replace: "limit.imm % waveSize",
    likely: ["analysis/uniformity", "random/programs"],
  },
  {
    name: "known-bits-signed-quotient",
    file: "analysis/known-bits.ts",
    find: "return signedWidth(args[0], depth) + 1;",
    replace: "return signedWidth(args[0], depth);",
    likely: ["analysis/known-bits", "lower/integers"],
  },
  {
    name: "division-spare-bit",
    file: "lower/expand/division.ts",
    find: "signBits(x) > 33 &&",
    replace: "signBits(x) > 32 &&",
    likely: ["lower/integers"],
  },
  {
    name: "narrowing-keeps-flags",
    file: "lower/optimize/narrow.ts",
    find: "  if (!isPlainLoad) low.flags &= Flag.Disjoint;\n",
    replace: "",
    likely: ["lower/folds", "lower/passes", "random/programs"],
  },
  {
    name: "hoist-from-irreducible",
    file: "lower/optimize/motion.ts",
    find: "cycle !== null && !cycle.irreducible && cycle.header.index > bound;",
    replace: "cycle !== null && cycle.header.index > bound;",
    likely: ["lower/passes", "random/programs"],
  },
  {
    name: "forwarding-partial-overlap",
    file: "lower/optimize/redundancy.ts",
    find: "distance < first.value.type.storeSize && -distance < second.value.type.storeSize",
    replace: "Math.abs(distance) < second.value.type.storeSize",
    likely: ["lower/front-end", "random/programs"],
  },
  {
    name: "scalar-load-after-barrier",
    file: "lower/clobbers.ts",
    find: "(!writes.synchronizes && !writes.reach(object))",
    replace: "!writes.reach(object)",
    likely: ["lower/passes", "random/programs"],
  },
  {
    name: "wave-atomic-xor-parity",
    file: "lower/optimize/wave-atomics.ts",
    find: "op === Op.Xor ? b.and(count, 1) : count",
    replace: "count",
    likely: ["lower/wave-atomics"],
  },
  {
    name: "region-temporal-operand",
    file: "lower/regions/implicit.ts",
    find: "if (variesAt(user.args[slots[i]], user.block!)) return true;",
    replace: "if (user.args[slots[i]].divergent) return true;",
    likely: ["regions/implicit", "random/programs"],
  },
  {
    name: "select-signed-offset",
    file: "select/addresses.ts",
    find: "leadingZeros(pointer.args[1]) >= 32",
    replace: "leadingZeros(pointer.args[1]) >= 31",
    likely: ["lower/pointers", "machine/shortcuts", "random/programs"],
  },
  {
    name: "fusion-drops-negation",
    file: "machine/peepholes/fusions.ts",
    find: "def === null || modifiers & (SIGN << slot) || ",
    replace: "def === null || ",
    likely: ["machine/peepholes", "machine/expressions", "random/programs"],
  },
  {
    name: "merge-lds-offset-range",
    file: "machine/merging/lds-pairs.ts",
    find: "upper.immediate < OFFSET_UNITS * unit",
    replace: "upper.immediate <= OFFSET_UNITS * unit",
    likely: ["machine/peepholes", "random/programs"],
  },
  {
    name: "alias-flat-one-way",
    file: "machine/aliasing.ts",
    find: "first.space === AddressSpace.Flat || second.space === AddressSpace.Flat",
    replace: "first.space === AddressSpace.Flat",
    likely: ["machine/peepholes", "random/programs"],
  },
  {
    name: "mask-phi-false-lanes",
    file: "machine/exec-masks.ts",
    find: "if (isConstant(others, 0)) return op(ops.and, active, b.exec);",
    replace: "if (isConstant(others, 0)) return active;",
    likely: ["machine/cases", "random/programs"],
  },
  {
    name: "quads-end-inside-cycle",
    file: "machine/quads/plan.ts",
    find: "Math.max(last, reach) && source.cycle === null",
    replace: "Math.max(last, reach)",
    likely: ["quads/shaders", "quads/random"],
  },
  {
    name: "schedule-past-barrier",
    file: "machine/schedule.ts",
    find: "if (isBoundary(inst) || passed.length > MOST_PASSED) {",
    replace: "if (inst.kind === Kind.LaneEnd || passed.length > MOST_PASSED) {",
    likely: ["machine/cases", "random/programs"],
  },
  {
    name: "spill-slot-live-out",
    file: "machine/registers/spill-slots.ts",
    find: "      block.liveOut.forEach(extend);\n",
    replace: "",
    likely: ["machine/registers", "machine/pressure", "random/programs"],
  },
  {
    name: "save-under-callers-exec",
    file: "machine/emit/stack.ts",
    find: "w.putWith(w.ops.orSaveExec, saved, [NONE], -1);",
    replace: "w.putWith(w.ops.orSaveExec, saved, [NONE], 0);",
    likely: ["machine/calls", "random/programs"],
  },
  {
    name: "allocate-early-move",
    file: "machine/registers/edges.ts",
    find: " && !other.entryRegisters.includes(to));",
    replace: ");",
    likely: ["random/programs"],
  },
  {
    name: "emit-far-swap",
    file: "machine/emit/moves.ts",
    find: "kept.has(to) || kept.has(from) :",
    replace: "kept.has(to) :",
    likely: ["machine/registers", "random/programs"],
  },
  {
    name: "wait-join-older-count",
    file: "isa/sync/in-flight.ts",
    find: "this.pending[at].age <= entry.age) continue;",
    replace: "this.pending[at].age >= entry.age) continue;",
    likely: ["sync/waits", "sync/random"],
  },
  {
    name: "model-failure-ordering",
    file: "machine/finish/memory-model.ts",
    find: " || failure >= Ordering.Acquire;",
    replace: ";",
    likely: ["sync/memory-model"],
  },
  {
    name: "hazard-div-fmas-distance",
    file: "isa/sync/hazard-table/gcn.ts",
    find: "second: side(Kind.DivFmas),\n    distance: 4,",
    replace: "second: side(Kind.DivFmas),\n    distance: 3,",
    likely: ["sync/hazards"],
  },
  {
    name: "descriptor-denormal-mode",
    file: "object/kernel-records.ts",
    find: "float_denorm_mode_16_64 = floatMode.denormals16And64",
    replace: "float_denorm_mode_16_64 = floatMode.denormals32",
    likely: ["object/module", "object/abi", "object/writer"],
  },
  {
    name: "long-branch-backwards",
    file: "object/long-branch.ts",
    find: "forward ? ZERO : MINUS_ONE",
    replace: "ZERO",
    likely: ["object/writer", "object/placement"],
  },
];
