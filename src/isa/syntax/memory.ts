// The text of memory, image and export instructions.

import { hex } from "../../numbers.ts";
import { inRange } from "../chips.ts";
import { type BitField, EXPORT, ExportTarget, IMAGE, INTERP, SMEM } from "../controls.ts";
import { Feature } from "../features.ts";
import type { Form } from "../forms.ts";
import { Encoding, type Instruction, MemoryModifier } from "../instruction.ts";
import { Slot } from "../layouts.ts";
import { Format, type Opcode, OpcodeFlag } from "../opcode.ts";
import { codeOf, NONE, operand, Reg } from "../operand.ts";
import type { OffsetRange, Target } from "../target.ts";
import { imageDataDwords } from "../widths.ts";
import { attribute } from "./alu.ts";
import { formatOption } from "./buffer-formats.ts";
import { cacheOptions, memoryFlag } from "./cache-policy.ts";
import { swizzleOption } from "./lanes.ts";
import { address, parseSuitable, printRegister, result, seesRegister, source } from "./operands.ts";
import { flag, inControl, inImmediate, numbered, type Option, type Positional, type Syntax, valued } from "./parts.ts";
import type { Scanner } from "./scanner.ts";

type Parts = Omit<Syntax, "mnemonic">;

const optional = (part: Positional): Positional => ({ ...part, omit: () => {} });

/** Those of these sources that the text names. */
const sourcesAt = (opcode: Opcode, indices: number[], target: Target): Positional[] =>
  indices
    .filter((index) => opcode.sources[index]?.implied === null)
    .map((index) => source(opcode, index, Encoding.Short, target));

/** The one operand that is a load's result, a store's data, and both of an atomic. */
function dataOperand(opcode: Opcode, slot: number, target: Target): Positional[] {
  if (opcode.sources[slot]?.implied === null) return sourcesAt(opcode, [slot], target);
  return opcode.dst === null ? [] : [result(opcode, "dst", target)];
}

const offsetOption = ({ min, max }: OffsetRange): Option => ({
  names: ["offset"],
  print: (inst) => (inst.immediate === 0 ? "" : ` offset:${inst.immediate}`),
  parse(scanner, inst) {
    scanner.expect(":");
    inst.immediate = scanner.integer(min, max);
  },
});

function smemParts(opcode: Opcode, form: Form, target: Target): Parts {
  const { generation } = target;
  const operands = [...dataOperand(opcode, 2, target), ...sourcesAt(opcode, [0], target)];
  if (opcode.sources[1] === null) return { operands, options: [] };

  // Before gfx8 the text counts dwords, and gfx7 can put them in a literal.
  const unit = generation < 8 ? 4 : 1;
  const max = generation === 7 ? 2 ** 30 - 1 : Math.floor(target.smemOffsets.max / unit);
  const min = opcode.sources[0]?.dwords === 4 ? 0 : target.smemOffsets.min;
  const readOffset = (scanner: Scanner): number => (scanner.integer(min, max) * unit) | 0;
  const argument: Positional = {
    print: (inst) => (SMEM.argument.get(inst.control) > 64 ? hex : String)(SMEM.argument.get(inst.control)),
    parse(scanner, inst) {
      inst.control |= SMEM.argument.of(scanner.integer(0, SMEM.argument.get(form.held[Slot.Control])));
    },
  };

  if (opcode.traits.has("prefetch")) {
    const offset: Positional = {
      print: (inst) => hex(inst.immediate),
      parse(scanner, inst) {
        inst.immediate = readOffset(scanner);
      },
    };
    const length = { ...source(opcode, 1, Encoding.Short, target) };
    length.print = (inst) => (inst.sources[1] === NONE ? "null" : printRegister(inst.sources[1]));
    return { operands: [...operands, offset, length, argument], options: [] };
  }

  const offset: Positional = {
    print(inst) {
      const register = inst.sources[1] ?? NONE;
      if (register === NONE || codeOf(register) === Reg.Null) {
        if (inst.immediate === 0 && (generation === 10 || generation === 11)) return "null";
        return hex(generation < 8 ? inst.immediate >>> 2 : inst.immediate);
      }
      const hasBoth = inst.immediate !== 0 || generation >= 12 || SMEM.bothOffsets.get(inst.control);
      return printRegister(register) + (hasBoth ? ` offset:${hex(inst.immediate)}` : "");
    },
    parse(scanner, inst) {
      if (!seesRegister(scanner)) {
        inst.immediate = readOffset(scanner);
        return;
      }
      inst.sources[1] = parseSuitable(scanner, opcode, opcode.sources[1]!, target);
      if (!target.has(Feature.SmemBothOffsets) || !scanner.eatWord("offset")) return;
      scanner.expect(":");
      inst.immediate = readOffset(scanner);
      if (generation === 9) inst.control |= SMEM.bothOffsets.of(1);
    },
  };
  if (opcode.traits.has("probe")) operands.unshift(argument);
  return { operands: [...operands, optional(offset)], options: cacheOptions(opcode, form, target) };
}

function dsParts(opcode: Opcode, form: Form, target: Target): Parts {
  const { traits } = opcode;
  const operands = [
    ...(opcode.dst === null ? [] : [result(opcode, "dst", target)]),
    ...sourcesAt(opcode, [0, 1, 2], target),
  ];
  let options = [traits.has("swizzle") ? swizzleOption(target) : numbered("offset", inImmediate(0, 16))];
  if (traits.has("pair")) options = [numbered("offset0", inImmediate(0, 8)), numbered("offset1", inImmediate(8, 8))];
  const hasGds = traits.has("gds") || (!traits.has("nogds") && target.has(Feature.Gds));
  return { operands, options: hasGds ? [...options, ...memoryFlag(form, "gds", MemoryModifier.Gds)] : options };
}

function flatParts(opcode: Opcode, form: Form, target: Target): Parts {
  const { format, traits, sources } = opcode;
  const operands = sources[0] === null ? [] : [address(opcode, 0, target)];
  operands.splice(traits.has("ldsaddress") ? 0 : 1, 0, ...sourcesAt(opcode, [2], target));
  if (opcode.dst !== null) {
    const dst = result(opcode, "dst", target);
    operands.unshift(opcode.flags & OpcodeFlag.Atomic || traits.has("maylds") ? optional(dst) : dst);
  }
  if (sources[1] !== null) {
    const base = address(opcode, 1, target);
    const absent = format === Format.Flat ? "" : traits.has("nullbase") ? "null" : "off";
    const part: Positional = {
      ...base,
      print: (inst) => ((inst.sources[1] ?? NONE) === NONE ? absent : base.print(inst)),
    };
    operands.push(format === Format.Flat ? optional(part) : part);
  }
  // gfx10.1 holds a flat offset, though it doesn't obey it.
  const unsigned = { min: 0, max: target.globalOffsets.max };
  const range = format === Format.Flat && target.generation < 12 ? unsigned : target.globalOffsets;
  return {
    operands,
    options: [
      offsetOption(range),
      ...cacheOptions(opcode, form, target),
      ...memoryFlag(form, "lds", MemoryModifier.Lds),
    ],
  };
}

function bufferParts(opcode: Opcode, form: Form, target: Target): Parts {
  const { traits, sources } = opcode;
  // Of the cache controls, only those of gfx90a and later CDNA chips have a scope.
  if (traits.has("noaddress")) {
    return { operands: [], options: target.has(Feature.UnifiedRegisterFile) ? cacheOptions(opcode, form, target) : [] };
  }
  const operands = dataOperand(opcode, 3, target).map((data) => (traits.has("maylds") ? optional(data) : data));
  if (sources[0] !== null) operands.push(address(opcode, 0, target));
  operands.push(...sourcesAt(opcode, [1, 2], target));
  const hasLds = traits.has("maylds") || traits.has("lds");
  const hasTfe = opcode.format === Format.Mubuf && (opcode.flags & OpcodeFlag.Store) === 0;
  const lds = hasLds ? memoryFlag(form, "lds", MemoryModifier.Lds) : [];
  const options = [
    ...(opcode.format === Format.Mtbuf ? [formatOption(target)] : []),
    ...memoryFlag(form, "idxen", MemoryModifier.Idxen),
    ...memoryFlag(form, "offen", MemoryModifier.Offen),
    ...memoryFlag(form, "addr64", MemoryModifier.Addr64),
    offsetOption(target.bufferOffsets),
    ...(traits.has("lds")
      ? [...lds, ...cacheOptions(opcode, form, target)]
      : [...cacheOptions(opcode, form, target), ...lds]),
    ...(hasTfe ? memoryFlag(form, "tfe", MemoryModifier.Tfe) : []),
  ];
  return { operands, options };
}

const DIMS = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];

function readDim(scanner: Scanner): number {
  const match = scanner.peek(/(?:SQ_RSRC_IMG_)?(\w+)/y);
  if (match === null || !DIMS.includes(match[1])) scanner.fail(`expected one of ${DIMS.join(", ")}`);
  scanner.eat(match![0]);
  return DIMS.indexOf(match![1]);
}

function imageParts(opcode: Opcode, form: Form, target: Target): Parts {
  const cache = cacheOptions(opcode, form, target);
  if (opcode.traits.has("tensor")) {
    const later = sourcesAt(opcode, [2, 3], target).map((part, index) =>
      optional({ ...part, print: (inst) => (inst.sources[2 + index] === NONE ? "" : part.print(inst)) }),
    );
    return { operands: [...sourcesAt(opcode, [0, 1], target), ...later], options: cache };
  }

  const addresses: Positional = {
    print: ({ sources }) =>
      sources.length === 4 ? printRegister(sources[3]) : `[${sources.slice(3).map(printRegister).join(", ")}]`,
    parse(scanner, inst) {
      const isList = scanner.eat("[");
      inst.sources.length = 3;
      do inst.sources.push(parseSuitable(scanner, opcode, opcode.sources[3]!, target));
      while (isList && scanner.eat(","));
      if (isList) scanner.expect("]");
    },
  };
  const has = (field: BitField): boolean => (form.held[Slot.Control] & field.of(1)) !== 0;
  const imageFlag = (name: keyof typeof IMAGE): Option[] =>
    has(IMAGE[name]) ? [flag(name, inControl(IMAGE[name]))] : [];
  const dimStyle = { always: true, format: (dim: number) => `SQ_RSRC_IMG_${DIMS[dim]}` };
  const options = [
    ...(has(IMAGE.dmask) ? [numbered("dmask", inControl(IMAGE.dmask), { format: hex })] : []),
    ...(has(IMAGE.dim) ? [{ ...valued("dim", inControl(IMAGE.dim), readDim, dimStyle), isRequired: true }] : []),
    ...imageFlag("unorm"),
    ...cache,
    ...imageFlag("r128"),
    ...imageFlag("a16"),
    ...memoryFlag(form, "tfe", MemoryModifier.Tfe),
    ...imageFlag("lwe"),
    ...imageFlag("da"),
    ...(opcode.traits.has("nod16") ? [] : imageFlag("d16")),
  ];
  // The status that `lwe` adds is not counted in assembly, unless `tfe` asks for it too.
  const data = dataOperand(opcode, 2, target).map((part) => ({
    ...part,
    print: (inst: Instruction) =>
      inst.dst !== NONE && IMAGE.lwe.get(inst.control)
        ? printRegister(operand(codeOf(inst.dst), imageDataDwords(inst, target)))
        : part.print(inst),
  }));
  return { operands: [...data, addresses, ...sourcesAt(opcode, [0, 1], target)], options };
}

/** Name, the first target, how many (0 for one without a number), and the chips. */
const EXPORT_TARGETS: [string, ExportTarget, number, string][] = [
  ["mrt", ExportTarget.Mrt0, 8, "6-"],
  ["mrtz", ExportTarget.MrtZ, 0, "6-"],
  ["null", ExportTarget.Null, 0, "6-10"],
  ["pos", ExportTarget.Position0, 4, "6-9"],
  ["pos", ExportTarget.Position0, 5, "10-"],
  ["prim", ExportTarget.Primitive, 0, "10-"],
  ["dual_src_blend", ExportTarget.DualSourceBlend0, 2, "11-"],
  ["param", ExportTarget.Parameter0, 32, "6-10"],
];

/** By `EXPORT.target`, with holes. */
export function exportTargetNames(target: Target): string[] {
  const names: string[] = [];
  for (const [name, first, count] of EXPORT_TARGETS.filter((row) => inRange(target.chip, row[3]))) {
    for (let index = 0; index < (count || 1); index++) names[first + index] = count === 0 ? name : name + index;
  }
  return names;
}

function exportParts(opcode: Opcode, target: Target): Parts {
  const names = exportTargetNames(target);
  const [first, ...others] = [0, 1, 2, 3].map((channel) => address(opcode, channel, target));
  const targetAndFirst: Positional = {
    print: (inst) => `${names[EXPORT.target.get(inst.control)]} ${first.print(inst)}`,
    parse(scanner, inst) {
      const index = scanner.eatOneOf(names);
      if (index < 0) scanner.fail(`expected an export target of ${target.chip.name}`);
      inst.control |= EXPORT.target.of(index);
      scanner.eat(",");
      first.parse(scanner, inst);
    },
  };
  const older = [flag("compr", inControl(EXPORT.compressed)), flag("vm", inControl(EXPORT.validMask))];
  const newer = [flag("row_en", inControl(EXPORT.rowEnable))];
  return {
    operands: [targetAndFirst, ...others],
    options: [flag("done", inControl(EXPORT.done)), ...(target.generation >= 11 ? newer : older)],
  };
}

function ldsDirectParts(opcode: Opcode, target: Target): Parts {
  const operands = [result(opcode, "dst", target), ...(opcode.traits.has("attribute") ? [attribute] : [])];
  const wait = (name: string, field: BitField): Option => numbered(name, inControl(field), { always: true });
  if (target.generation < 12) return { operands, options: [wait("wait_vdst", INTERP.waitVaVdst)] };
  return { operands, options: [wait("wait_va_vdst", INTERP.waitVaVdst), wait("wait_vm_vsrc", INTERP.waitVmVsrc)] };
}

export function memorySyntax(opcode: Opcode, form: Form, target: Target): Syntax {
  return { mnemonic: opcode.name, ...memoryParts(opcode, form, target) };
}

function memoryParts(opcode: Opcode, form: Form, target: Target): Parts {
  switch (opcode.format) {
    case Format.Smem:
      return smemParts(opcode, form, target);
    case Format.LdsDirect:
      return ldsDirectParts(opcode, target);
    case Format.Ds:
      return dsParts(opcode, form, target);
    case Format.Mubuf:
    case Format.Mtbuf:
      return bufferParts(opcode, form, target);
    case Format.Image:
      return imageParts(opcode, form, target);
    case Format.Export:
      return exportParts(opcode, target);
    default:
      return flatParts(opcode, form, target);
  }
}
