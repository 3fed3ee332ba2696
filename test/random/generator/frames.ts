// What constrains a function's frame and registers: dynamic allocas and inline assembly.
import { typeName } from "../../../src/ir/type-name.ts";
import { AddressSpace, I32, pointerType } from "../../../src/ir/types.ts";
import type { Builder, Operand, Statement } from "./builder.ts";
import { advance } from "./memory.ts";

const PRIVATE = pointerType(AddressSpace.Private);

function dynamicAlloca(b: Builder): Operand {
  const mark = b.intrinsic(PRIVATE, "stacksave", []);
  const group = b.intrinsic(I32, "amdgcn.workgroup.id.x", [], []);
  const last = b.binary("and", b.binary("add", group, b.random.below(8)), 7);
  const array = b.emit(
    PRIVATE,
    `alloca i32, ${b.binary("add", last, 1)}, align ${b.random.pick([4, 16, 64])}, addrspace(5)`,
  );
  b.lines.push(
    `store ${b.pick(I32)}, ${array}, align 4`,
    `store ${b.pick(I32)}, ${advance(b, array, 4, last)}, align 4`,
  );
  const first = b.emit(I32, `load volatile i32, ${array}, align 4`);
  b.lines.push(b.intrinsicCall("void", "stackrestore", [PRIVATE], [mark]));
  return first;
}

/** An empty template whose result is tied to its operand, so it is an identity. */
function tiedAssembly(b: Builder): Operand {
  const { random } = b;
  const type = random.pick(
    b.context.palette.all.filter(({ bits, element }) => (bits === 32 || bits === 64) && element.bits >= 32),
  );
  const first = random.below(3) * 2;
  const fixed = type.bits === 32 ? `{v${first}}` : `{v[${first}:${first + 1}]}`;
  const clobbers = ["~{v7}", "~{v8}", "~{s10}", "~{s13}", "~{vcc}", "~{scc}", "~{memory}"].filter(() =>
    random.chance(0.2),
  );
  const constraints = [`=${random.pick(["v", "v", fixed])}`, "0", ...clobbers];
  return b.emit(
    type,
    `call ${typeName(type)} asm ${random.pick(["", "sideeffect "])}"", "${constraints}"(${b.pick(type)})`,
  );
}

export const FRAME_STATEMENTS: Statement[] = [
  { weight: 1, needs: ({ features }) => features.has("dynamic-stack"), divergent: true, write: dynamicAlloca },
  { weight: 2, needs: ({ features }) => features.has("asm"), divergent: true, write: tiedAssembly },
];
