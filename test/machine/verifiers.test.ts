// The verifiers must be able to fail, so these give them functions with a fault.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Block as IrBlock } from "../../src/ir/body.ts";
import { operand, Reg } from "../../src/isa/operand.ts";
import { resolveTarget } from "../../src/isa/target.ts";
import { Builder } from "../../src/machine/builder.ts";
import { Frame } from "../../src/machine/frame.ts";
import { findLiveness, measurePressure } from "../../src/machine/liveness.ts";
import { Block, MachineFunction, Role } from "../../src/machine/mir.ts";
import { S, V } from "../../src/machine/mnemonics.ts";
import { allocateRegisters } from "../../src/machine/registers/allocate.ts";
import { checkAllocation } from "../../src/machine/registers/check.ts";
import { Stage, verifyMachineFunction } from "../../src/machine/verifier.ts";

function emptyFunction() {
  const target = resolveTarget("gfx1100");
  const fn = new MachineFunction(target, new Frame(target, true, 100, 64), (message) => new Error(message));
  const source = new IrBlock(0, 0);
  source.treeEnd = 1;
  fn.blocks.push(new Block(0, Role.Body, source));
  const b = new Builder(fn);
  b.moveTo(fn.blocks[0]);
  return { fn, b };
}

test("the verifier sees SCC overwritten between its writer and its reader", () => {
  const { fn, b } = emptyFunction();
  const one = fn.constant(1);
  const scc = b.sccOf(b.emit(S.cmp_lg_u32, [one, one]));
  b.emit(S.cselect_b32, [one, one, scc]);
  verifyMachineFunction(fn, Stage.Selected);
  b.emit(S.add_i32, [one, one]);
  b.emit(S.cselect_b32, [one, one, scc]);
  assert.throws(() => verifyMachineFunction(fn, Stage.Selected), /SCC has been overwritten/);
});

test("the verifier sees a use before its definition", () => {
  const { fn, b } = emptyFunction();
  b.emit(V.not_b32, [b.emit(V.mov_b32, [fn.constant(1)]).dst]);
  verifyMachineFunction(fn, Stage.Selected);
  b.out.reverse();
  assert.throws(() => verifyMachineFunction(fn, Stage.Selected), /used before its definition/);
});

test("the allocation checker sees a live value overwritten", () => {
  const { fn, b } = emptyFunction();
  const first = b.emit(V.mov_b32, [fn.constant(1)]);
  const second = b.emit(V.mov_b32, [fn.constant(2)]);
  const sum = b.emit(V.add_nc_u32, [first.dst, second.dst]);
  findLiveness(fn);
  measurePressure(fn);
  allocateRegisters(fn);
  checkAllocation(fn);
  assert.equal(first.dstOperand, operand(Reg.V0));
  second.dstOperand = first.dstOperand;
  sum.sources[1] = first.dstOperand;
  assert.throws(() => checkAllocation(fn), /is not in its place/);
});
