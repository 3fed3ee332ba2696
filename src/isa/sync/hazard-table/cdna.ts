// Hazards of gfx908, gfx90a, gfx942 and gfx950, most of them of the matrix units.
import { Family } from "../../chips.ts";
import { SDWA, SdwaSelect } from "../../controls.ts";
import { Encoding, Modifier } from "../../instruction.ts";
import { Format } from "../../opcode.ts";
import { Role } from "../footprint.ts";
import { type HazardRow, Link, side, type Test } from "../hazard-rule.ts";
import { Kind } from "../kinds.ts";
import {
  afterAccumulatorRead,
  afterAgprRead,
  afterAgprResult,
  afterMatrixResult,
  isDoubleMatrix,
} from "../matrix-timing.ts";
import { chips, isNot, named, storesWideData, VECTOR_MEMORY_OR_EXPORT, valuWrites } from "./conditions.ts";

const isByteConversion = named(/^v_cvt_(sr_[fb][pf]8|scalef32_sr_[fb][pf]8)/);
const isNibbleConversion = named(/^v_cvt_scalef32_(sr_)?pk_fp4/);
const shiftsResult: Test = (footprint) => {
  const { encoding, control, modifiers, opcode } = footprint.instruction;
  if (encoding === Encoding.Sdwa)
    return SDWA.dstSelect.get(control) !== SdwaSelect.Dword && !opcode.traits.has("nodstsel");
  if (opcode.format === Format.Vop3p)
    return (modifiers & Modifier.OpSelHi) !== 0 && (footprint.kinds & Kind.Matrix) === 0;
  if (modifiers & Modifier.OpSelDst) return true;
  if (modifiers & (Modifier.OpSel << 2) && isByteConversion(footprint)) return true;
  return footprint.target.family === Family.Gfx950 && isNibbleConversion(footprint);
};

export const CDNA_ROWS: readonly HazardRow[] = [
  {
    name: "wide-store-data",
    on: chips("94"),
    reason: "a store of more than 64 bits reads its data late",
    first: side(Kind.Buffer | Kind.Flat | Kind.Segment, Role.ReadVector, storesWideData, Role.Data),
    second: valuWrites(Role.WriteVector),
    distance: 2,
  },
  {
    name: "transcendental-forwarding",
    on: chips("94"),
    reason: "a transcendental's result isn't forwarded to the other vector operations",
    first: side(Kind.Transcendental, Role.WriteVgpr),
    second: side(Kind.Valu, Role.ReadVgpr, isNot(Kind.Transcendental)),
    distance: 1,
  },
  {
    name: "shifted-result-forwarding",
    on: chips("94"),
    reason: "a result that goes to part of a register is forwarded before it is in place",
    first: side(Kind.Valu, Role.WriteVgpr, shiftsResult),
    second: side(Kind.Valu, Role.ReadVgpr | Role.WriteVgpr),
    distance: 1,
  },
  {
    name: "valu-sgpr-to-valu",
    on: chips("94"),
    reason: "the vector ALU doesn't wait for its own write of an SGPR",
    first: valuWrites(Role.WriteScalar),
    second: side(Kind.Valu, Role.ReadScalar, null, Role.Named),
    distance: 2,
  },
  {
    name: "vgpr-to-readlane",
    on: chips("94"),
    reason: "a lane is read before a new result is forwarded",
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.LaneAccess, Role.ReadVgpr, null, Role.Source0),
    distance: 1,
  },
  {
    name: "exec-to-lane-access",
    on: chips("94"),
    reason: "lane reads and writes don't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.LaneAccess),
    distance: 4,
  },
  {
    name: "exec-to-permlane",
    on: chips("950"),
    reason: "a permute doesn't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.Permlane),
    distance: 4,
  },
  {
    name: "vgpr-to-permlane",
    on: chips("950"),
    reason: "a permute reads registers before a new result is forwarded",
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.Permlane, Role.ReadVgpr),
    distance: 2,
  },
  {
    name: "exec-to-matrix",
    on: chips("908-94"),
    reason: "the matrix unit doesn't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.Matrix),
    distance: 4,
  },
  {
    name: "valu-to-matrix",
    on: chips("90a-94"),
    reason: "results aren't forwarded to the matrix unit",
    first: side(Kind.Valu, Role.WriteVector, isNot(Kind.Matrix | Kind.Dot)),
    second: side(Kind.Matrix, Role.ReadVector),
    distance: 2,
  },
  {
    name: "matrix-result",
    on: chips("90a-94"),
    reason: "nothing waits for a matrix operation to write its result",
    first: side(Kind.Matrix, Role.WriteVector),
    second: side(Kind.Valu | VECTOR_MEMORY_OR_EXPORT, Role.ReadVector | Role.WriteVector),
    distance: 20,
    needs: afterMatrixResult,
  },
  {
    name: "matrix-accumulator",
    on: chips("90a-94"),
    reason: "a matrix operation reads its accumulator late",
    first: side(Kind.Matrix, Role.ReadVector, null, Role.Source2),
    second: side(Kind.Valu | VECTOR_MEMORY_OR_EXPORT, Role.WriteVector),
    distance: 15,
    needs: afterAccumulatorRead,
  },
  {
    name: "double-matrix-to-fma",
    on: chips("90a-94"),
    reason: "f64 matrix operations and f64 FMAs share a unit",
    first: side(Kind.Matrix, 0, ({ instruction }) => isDoubleMatrix(instruction)),
    second: side(Kind.Valu, 0, named(/^v_fmac?_f64/)),
    distance: 2,
  },
  { name: "valu-to-memory", on: chips("90a"), first: valuWrites(Role.WriteVector), distance: 1 },
  {
    name: "valu-to-memory",
    on: chips("90a"),
    reason: "an f64 matrix operation hides the vector result before it from memory instructions",
    link: Link.Continues,
    first: side(Kind.Matrix, 0, ({ instruction }) => isDoubleMatrix(instruction)),
    second: side(Kind.Vmem | Kind.Ds, Role.ReadVector),
    distance: 1,
  },
  {
    name: "dot-result",
    on: chips("90a-94"),
    reason: "a dot product's result is forwarded only to the accumulator of the same operation",
    first: side(Kind.Dot, Role.WriteVgpr),
    second: side(Kind.Valu | VECTOR_MEMORY_OR_EXPORT, Role.ReadVgpr | Role.WriteVgpr, isNot(Kind.Matrix)),
    distance: 3,
    needs: (first, second, access) =>
      first.opcode === second.instruction.opcode && second.role[access] & (Role.Source2 | Role.Write) ? 0 : 3,
  },
  {
    name: "valu-to-agpr-unit",
    on: chips("908"),
    reason: "results aren't forwarded to the matrix unit",
    first: valuWrites(Role.WriteVgpr),
    second: side(Kind.Valu, Role.ReadVgpr, ({ roles }) => (roles & Role.WriteAgpr) !== 0),
    distance: 2,
  },
  {
    name: "exec-to-agpr-write",
    on: chips("908"),
    reason: "the matrix unit doesn't wait for the vector ALU to write exec",
    first: valuWrites(Role.WriteExec),
    second: side(Kind.Valu, 0, ({ roles }) => (roles & Role.WriteAgpr) !== 0),
    distance: 4,
  },
  {
    name: "matrix-result",
    on: chips("908"),
    reason: "nothing waits for a matrix operation to write its result",
    first: side(Kind.Matrix, Role.WriteAgpr),
    second: side(Kind.Valu, Role.ReadAgpr | Role.WriteAgpr),
    distance: 18,
    needs: afterAgprResult,
  },
  {
    name: "matrix-accumulator",
    on: chips("908"),
    reason: "a matrix operation reads its accumulator late",
    first: side(Kind.Matrix, Role.ReadAgpr, null, Role.Source2),
    second: side(Kind.Valu, Role.WriteAgpr),
    distance: 13,
    needs: afterAgprRead,
  },
  {
    name: "agpr-write",
    on: chips("908"),
    reason: "a write of an AGPR isn't forwarded",
    first: side(Kind.Valu, Role.WriteAgpr, isNot(Kind.Matrix)),
    second: side(Kind.Valu, Role.ReadAgpr),
    distance: 3,
    needs: (_first, second, access) => (second.role[access] & Role.Source2 ? 1 : 3),
  },
  {
    name: "agpr-read-to-memory",
    on: chips("908"),
    reason: "memory instructions don't wait for v_accvgpr_read",
    first: side(Kind.Valu, Role.WriteVgpr, ({ roles }) => (roles & Role.ReadAgpr) !== 0),
    second: side(Kind.Vmem | Kind.Ds, Role.ReadVgpr),
    distance: 2,
  },
  {
    name: "agpr-move-to-memory",
    on: chips("908"),
    // An AGPR move hides the vector result before it from memory instructions.
    first: side(
      Kind.Valu,
      0,
      ({ roles, kinds }) => !(kinds & Kind.Matrix) && !!(roles & (Role.ReadAgpr | Role.WriteAgpr)),
    ),
    second: side(Kind.Vmem | Kind.Ds),
    distance: 1,
    cautious: true,
  },
];
