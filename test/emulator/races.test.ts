// Races on LDS are findings, and what only looks like one in machine code is not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../src/index.ts";

const BARRIER = `fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire`;

/** `%mine` and `%theirs` are elements of LDS; the second is the first of a work-item in another wave. */
const kernel = (body, type = "i32") => `@lds = addrspace(3) global [130 x ${type}] poison
  @flag = addrspace(3) global i32 poison
  define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  entry:
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %other = xor i32 %id, 64
    %mine = getelementptr ${type}, ptr addrspace(3) @lds, i32 %id
    %theirs = getelementptr ${type}, ptr addrspace(3) @lds, i32 %other
    %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
    ${body}
    ret void
  }`;

const LAUNCH = { kernel: "k", grid: [384], workgroup: [128], args: [{ buffer: "i32", count: 128 }] };
const STORE = "store volatile i32 %id, ptr addrspace(3) %mine";
const LOAD = "%x = load volatile i32, ptr addrspace(3) %theirs\nstore i32 %x, ptr addrspace(1) %at";

/** For each of a few chips and orders of waves. */
function findingsOf(source, options = {}) {
  return ["gfx803", "gfx900", "gfx1100", "gfx1201"].flatMap((cpu) => {
    const { output, map } = compile(source, { cpu, filetype: "hsaco", map: true });
    return [0, 1, 2].map((seed) => run(output, LAUNCH, { seed, map, ...options }).findings);
  });
}

function assertRace(source) {
  for (const findings of findingsOf(source)) assert.deepEqual([...new Set(findings.map(({ kind }) => kind))], ["race"]);
}

const assertClean = (source, options) => assert.deepEqual(findingsOf(source, options).flat(), []);

test("a read of another wave's store needs a barrier", () => {
  assertRace(kernel(`${STORE}\n${LOAD}`));
  assertClean(kernel(`${STORE}\n${BARRIER}\n${LOAD}`));
  assertClean(kernel(`${STORE}\n${LOAD}`), { allowRaces: true });
});

test("a store over what another wave reads needs a barrier", () => {
  const again = "store volatile i32 -1, ptr addrspace(3) %mine";
  assertRace(kernel(`${STORE}\n${BARRIER}\n${LOAD}\n${again}`));
  assertClean(kernel(`${STORE}\n${BARRIER}\n${LOAD}\n${BARRIER}\n${again}`));
});

test("a race names both instructions, and the IR's line", () => {
  const source = kernel(`${STORE}\n${LOAD}`);
  for (const { message, line, symbol } of findingsOf(source).flat()) {
    assert.match(
      message,
      /^`ds_\w+ .*lane \d+ (reads|writes) offset \d+ of LDS, which `ds_.* in wave \d (wrote|read),/,
    );
    assert.match(source.split("\n")[line - 1], /volatile/);
    assert.equal(symbol, "k");
  }
});

test("stores race unless they write the same value, or other bytes", () => {
  assertRace(kernel("store i32 %other, ptr addrspace(3) @flag"));
  assertClean(kernel("store i32 1, ptr addrspace(3) @flag"));
  const bytes = `%next = getelementptr i8, ptr addrspace(3) %mine, i32 1
    %byte = trunc i32 %id to i8
    store volatile i8 %byte, ptr addrspace(3) %next`;
  assertClean(kernel(bytes, "i8"));
});

test("a lock orders what it guards", () => {
  const body = `store i32 0, ptr addrspace(3) @flag
    store i32 0, ptr addrspace(3) @lds
    ${BARRIER}
    %lane = and i32 %id, 63
    %leads = icmp eq i32 %lane, 0
    br i1 %leads, label %spin, label %done
  spin:
    %held = atomicrmw xchg ptr addrspace(3) @flag, i32 1 syncscope("workgroup") acquire
    %free = icmp eq i32 %held, 0
    br i1 %free, label %guarded, label %spin
  guarded:
    %old = load i32, ptr addrspace(3) @lds
    %new = add i32 %old, 1
    store i32 %new, ptr addrspace(3) @lds
    store atomic i32 0, ptr addrspace(3) @flag syncscope("workgroup") release, align 4
    br label %done
  done:`;
  assertClean(kernel(body));
});

test("a flag that is polled with atomic loads orders what came before it", () => {
  const body = `store i32 0, ptr addrspace(3) @flag
    ${BARRIER}
    %first = icmp ult i32 %id, 64
    br i1 %first, label %wait, label %give
  give:
    ${STORE}
    %old = atomicrmw add ptr addrspace(3) @flag, i32 1 syncscope("workgroup") release
    br label %done
  wait:
    %seen = load atomic i32, ptr addrspace(3) @flag syncscope("workgroup") acquire, align 4
    %ready = icmp eq i32 %seen, 64
    br i1 %ready, label %take, label %wait
  take:
    ${LOAD}
    br label %done
  done:`;
  assertClean(kernel(body));
  const byStore = body
    .replace(
      /%old = atomicrmw.*/,
      'store atomic i32 64, ptr addrspace(3) @flag syncscope("workgroup") release, align 4',
    )
    .replace(STORE, "store i32 7, ptr addrspace(3) @lds")
    .replace(LOAD, LOAD.replace("%theirs", "@lds"));
  assertClean(kernel(byStore));
});
