// The text of the 16-bit immediates of scalar instructions, by the `imm` trait.

import { hex } from "../../numbers.ts";
import { type Chip, type ChipRange, inRange } from "../chips.ts";
import {
  type BitField,
  DELAY_ALU,
  DEPCTR,
  HWREG,
  Message,
  packHwreg,
  packWaitcnt,
  SENDMSG,
  unpackWaitcnt,
  waitcntLimits,
} from "../controls.ts";
import type { Target } from "../target.ts";
import type { Scanner } from "./scanner.ts";

export interface ImmediateSyntax {
  print(value: number, target: Target): string;
  /** Undefined, with nothing taken, if the text is a plain number. */
  parse?(scanner: Scanner, target: Target): number | undefined;
}

/** Words such as `MODE=1@6-11`. */
class NameTable {
  private readonly prefix: string;
  private readonly words: string;
  private readonly byChip: string[][] = [];

  constructor(prefix: string, words: string) {
    this.prefix = prefix;
    this.words = words;
  }

  /** By value, with holes. */
  on(chip: Chip): string[] {
    if (this.byChip[chip.index] === undefined) {
      const names: string[] = [];
      for (const word of this.words.trim().split(/\s+/)) {
        const [name, value, chips]: ChipRange[] = word.split(/[=@]/);
        if (inRange(chip, chips)) names[Number(value)] = this.prefix + name;
      }
      this.byChip[chip.index] = names;
    }
    return this.byChip[chip.index];
  }
}

const HARDWARE_REGISTERS = new NameTable(
  "HW_REG_",
  `MODE=1@6-11 STATUS=2@6-11 TRAPSTS=3@6-11 HW_ID=4@6-9 GPR_ALLOC=5@6-11 LDS_ALLOC=6@6-11 IB_STS=7@6-
  SH_MEM_BASES=15@9-11 TBA_LO=16@9-10 TBA_HI=17@9-10 TMA_LO=18@9-10 TMA_HI=19@9-10
  XCC_ID=20@94 SQ_PERF_SNAPSHOT_DATA=21@94 SQ_PERF_SNAPSHOT_DATA1=22@94 SQ_PERF_SNAPSHOT_PC_LO=23@94
  SQ_PERF_SNAPSHOT_PC_HI=24@94 FLAT_SCR_LO=20@10-11 FLAT_SCR_HI=21@10-11 XNACK_MASK=22@101 HW_ID1=23@10-11
  HW_ID2=24@10-11 POPS_PACKER=25@10 SHADER_CYCLES=29@103-11
  PERF_SNAPSHOT_PC_LO=18@11 PERF_SNAPSHOT_PC_HI=19@11 PERF_SNAPSHOT_DATA=27@11
  WAVE_MODE=1@12 WAVE_STATUS=2@12 WAVE_STATE_PRIV=4@12 WAVE_GPR_ALLOC=5@12 WAVE_LDS_ALLOC=6@12
  PERF_SNAPSHOT_DATA=10@12 PERF_SNAPSHOT_PC_LO=11@12 PERF_SNAPSHOT_PC_HI=12@12 PERF_SNAPSHOT_DATA1=15@12
  PERF_SNAPSHOT_DATA2=16@12 WAVE_EXCP_FLAG_PRIV=17@12 WAVE_EXCP_FLAG_USER=18@12 WAVE_TRAP_CTRL=19@12
  WAVE_SCRATCH_BASE_LO=20@12 WAVE_SCRATCH_BASE_HI=21@12 WAVE_HW_ID1=23@12 WAVE_HW_ID2=24@12 WAVE_SCHED_MODE=26@12
  SHADER_CYCLES_LO=29@12 SHADER_CYCLES_HI=30@12 WAVE_DVGPR_ALLOC_LO=31@12 WAVE_DVGPR_ALLOC_HI=32@12
  IB_STS2=28@1250 XNACK_STATE_PRIV=33@1250 XNACK_MASK=34@1250`,
);

const MESSAGES = new NameTable(
  "MSG_",
  `INTERRUPT=1@6- GS=2@6-10 GS_DONE=3@6-10 SAVEWAVE=4@8-10 STALL_WAVE_GEN=5@9-11 HALT_WAVES=6@9-11
  ORDERED_PS_DONE=7@9-10 EARLY_PRIM_DEALLOC=8@9-10 GS_ALLOC_REQ=9@9- GET_DOORBELL=10@9-10 GET_DDID=11@10 SYSMSG=15@6-10
  HS_TESSFACTOR=2@11- DEALLOC_VGPRS=3@11- SAVEWAVE_HAS_TDM=10@1250 RTN_GET_DOORBELL=128@11- RTN_GET_DDID=129@11-
  RTN_GET_TMA=130@11- RTN_GET_REALTIME=131@11- RTN_SAVE_WAVE=132@11- RTN_GET_TBA=133@11- RTN_GET_TBA_TO_PC=134@11-
  RTN_GET_SE_AID_ID=135@12 RTN_GET_CLUSTER_BARRIER_STATE=136@1250`,
);

const SYSTEM_MESSAGE = 15;
const GS_OPERATIONS = new NameTable("GS_OP_", "NOP=0@6-10 CUT=1@6-10 EMIT=2@6-10 EMIT_CUT=3@6-10");
const SYSTEM_OPERATIONS = new NameTable(
  "SYSMSG_OP_",
  "ECC_ERR_INTERRUPT=1@6-10 REG_RD=2@6-10 HOST_TRAP_ACK=3@6-8 TTRACE_PC=4@6-10",
);

function nameOrNumber(scanner: Scanner, names: readonly string[], max: number): number {
  const index = scanner.eatOneOf(names);
  return index >= 0 ? index : scanner.integer(0, max);
}

const hwreg: ImmediateSyntax = {
  print(value, target) {
    const id = HWREG.id.get(value);
    const bits = value === packHwreg(id) ? "" : `, ${HWREG.offset.get(value)}, ${HWREG.sizeMinusOne.get(value) + 1}`;
    return `hwreg(${HARDWARE_REGISTERS.on(target.chip)[id] ?? id}${bits})`;
  },
  parse(scanner, target) {
    if (!scanner.eatCall("hwreg")) return undefined;
    const names = HARDWARE_REGISTERS.on(target.chip);
    // gfx12's registers go by their names without WAVE_ too.
    let id = scanner.eatOneOf(names.map((name) => name.replace("_WAVE_", "_")));
    if (id < 0) id = nameOrNumber(scanner, names, HWREG.id.max);
    let value = packHwreg(id);
    if (scanner.eat(",")) {
      const offset = scanner.integer(0, 31);
      scanner.expect(",");
      value = packHwreg(id, offset, scanner.integer(1, 32));
    }
    scanner.expect(")");
    return value;
  },
};

function operationsOf(message: number, target: Target): string[] {
  if (message === SYSTEM_MESSAGE) return SYSTEM_OPERATIONS.on(target.chip);
  return message === Message.Gs || message === Message.GsDone ? GS_OPERATIONS.on(target.chip) : [];
}

const sendmsg: ImmediateSyntax = {
  print(value, target) {
    const names = MESSAGES.on(target.chip);
    if (target.generation >= 11) return value > 255 ? `${value}` : `sendmsg(${names[value] ?? `${value}, 0, 0`})`;
    const [message, operation, stream] = Object.values(SENDMSG).map((field) => field.get(value));
    if (value & ~0x37f) return `${value}`;
    const operations = operationsOf(message, target);
    const hasStream = operations.length > 0 && message !== SYSTEM_MESSAGE && operation !== 0;
    const isKnown =
      operations.length > 0 ? operation in operations && (message !== Message.Gs || operation !== 0) : operation === 0;
    if (names[message] === undefined || !isKnown || (stream !== 0 && !hasStream)) {
      return `sendmsg(${message}, ${operation}, ${stream})`;
    }
    return `sendmsg(${names[message]}${operations.length > 0 ? `, ${operations[operation]}` : ""}${hasStream ? `, ${stream}` : ""})`;
  },
  parse(scanner, target) {
    if (!scanner.eatCall("sendmsg")) return undefined;
    const message = nameOrNumber(scanner, MESSAGES.on(target.chip), target.generation >= 11 ? 255 : 15);
    const operation = scanner.eat(",") ? nameOrNumber(scanner, operationsOf(message, target), 7) : 0;
    const stream = scanner.eat(",") ? scanner.integer(0, 3) : 0;
    scanner.expect(")");
    return message | SENDMSG.operation.of(operation) | SENDMSG.stream.of(stream);
  },
};

/** Reads `name(value)` items until they end. False if none comes. */
function parseItems(scanner: Scanner, names: string[], read: (index: number) => void): boolean {
  if (!names.includes(scanner.peekWord())) return false;
  do {
    const index = scanner.oneOf(names);
    scanner.expect("(");
    read(index);
    scanner.expect(")");
  } while (scanner.eat("&") || scanner.eat(",") || scanner.eat("|") || !scanner.atEnd());
  return true;
}

/** The counts that wait for something, or all if none does. */
function printCounts(names: string[], counts: number[], limits: number[]): string {
  const waitsForNothing = counts.every((count, index) => count === limits[index]);
  let text = "";
  counts.forEach((count, index) => {
    if (waitsForNothing || count !== limits[index]) text += ` ${names[index]}(${count})`;
  });
  return text.slice(1);
}

const COUNTERS = ["vmcnt", "expcnt", "lgkmcnt"];

const waitcnt: ImmediateSyntax = {
  print: (value, target) =>
    printCounts(COUNTERS, Object.values(unpackWaitcnt(target, value)), Object.values(waitcntLimits(target))),
  parse(scanner, target) {
    const limits = Object.values(waitcntLimits(target));
    const counts = [...limits];
    const found = parseItems(scanner, [...COUNTERS, ...COUNTERS.map((name) => `${name}_sat`)], (index) => {
      counts[index % 3] = scanner.integer(0, index < 3 ? limits[index] : Number.MAX_SAFE_INTEGER);
    });
    return found ? packWaitcnt(target, counts[0], counts[1], counts[2]) : undefined;
  },
};

function depctrFields(target: Target): { names: string[]; fields: BitField[]; noWait: number } {
  const entries = Object.entries(DEPCTR).slice(inRange(target.chip, "103-") ? 0 : 1);
  const fields = entries.map(([, field]) => field);
  const names = entries.map(([name]) => `depctr_${name.replace(/[A-Z]/g, "_$&").toLowerCase()}`);
  return { names, fields, noWait: fields.reduce((bits, field) => bits | field.of(field.max), 0) };
}

const depctr: ImmediateSyntax = {
  print(value, target) {
    const { names, fields, noWait } = depctrFields(target);
    if (value & ~noWait) return hex(value);
    return printCounts(
      names,
      fields.map((field) => field.get(value)),
      fields.map((field) => field.max),
    );
  },
  parse(scanner, target) {
    const { names, fields, noWait } = depctrFields(target);
    let value = noWait;
    const found = parseItems(scanner, names, (index) => {
      value = fields[index].set(value, scanner.integer(0, fields[index].max));
    });
    return found ? value : undefined;
  },
};

const counted = (prefix: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => prefix + (index + 1));
const DELAYS = [
  "NO_DEP",
  ...counted("VALU_DEP_", 4),
  ...counted("TRANS32_DEP_", 3),
  "FMA_ACCUM_CYCLE_1",
  ...counted("SALU_CYCLE_", 3),
];
const DELAY_NAMES = ["instid0", "instskip", "instid1"];
const DELAY_FIELDS = Object.values(DELAY_ALU);
const DELAY_CHOICES = [DELAYS, ["SAME", "NEXT", ...counted("SKIP_", 4)], DELAYS];

const delay: ImmediateSyntax = {
  print(value) {
    let text = "";
    for (let index = 0; index < 3; index++) {
      const chosen = DELAY_FIELDS[index].get(value);
      if (chosen >= DELAY_CHOICES[index].length || value > 0x7ff) return hex(value);
      if (chosen !== 0) text += ` | ${DELAY_NAMES[index]}(${DELAY_CHOICES[index][chosen]})`;
    }
    return text.slice(3) || "0";
  },
  parse(scanner) {
    let value = 0;
    const found = parseItems(scanner, DELAY_NAMES, (index) => {
      value |= DELAY_FIELDS[index].of(scanner.oneOf(DELAY_CHOICES[index]));
    });
    return found ? value : undefined;
  },
};

const INDEXED_OPERANDS = ["SRC0", "SRC1", "SRC2", "DST"];

const gprIndex: ImmediateSyntax = {
  print: (value) =>
    value > 15 ? hex(value) : `gpr_idx(${INDEXED_OPERANDS.filter((_, bit) => (value >> bit) & 1).join(",")})`,
  parse(scanner) {
    if (!scanner.eatCall("gpr_idx")) return undefined;
    let value = 0;
    while (!scanner.eat(")")) {
      value |= 1 << scanner.oneOf(INDEXED_OPERANDS);
      scanner.eat(",");
    }
    return value;
  },
};

const VERSIONS = new NameTable("UC_VERSION_", "GFX7=0@10- GFX10=4@10- GFX11=6@10- GFX12=9@10-");
/** From bit 13 up. */
const VERSION_FLAGS = ["UC_VERSION_W64_BIT", "UC_VERSION_W32_BIT", "UC_VERSION_MDP_BIT"];

const version: ImmediateSyntax = {
  print(value, target) {
    if (value & 0x1f00) return hex(value);
    const flags = VERSION_FLAGS.filter((_, bit) => (value >> (13 + bit)) & 1);
    return flags.reduce(
      (text, name, index) => (index > 0 ? `(${text})|${name}` : `${text}|${name}`),
      `${VERSIONS.on(target.chip)[value & 255] ?? value & 255}`,
    );
  },
  parse(scanner, target) {
    if (!scanner.text.includes("UC_VERSION_", scanner.position)) return undefined;
    let value = 0;
    do {
      while (scanner.eat("("));
      const [flag, code] = [scanner.eatOneOf(VERSION_FLAGS), scanner.eatOneOf(VERSIONS.on(target.chip))];
      value |= flag >= 0 ? 1 << (13 + flag) : code >= 0 ? code : Number(scanner.expression("field", true).value);
      while (scanner.eat(")"));
    } while (scanner.eat("|"));
    return value & 0xffff;
  },
};

export const IMMEDIATES: Record<string, ImmediateSyntax> = {
  hex: { print: hex },
  int: { print: (value) => (value <= 64 ? `${value}` : hex(value)) },
  branch: { print: String },
  optional: { print: (value) => (value === 0 ? "" : `${value}`) },
  hwreg,
  sendmsg,
  waitcnt,
  depctr,
  delay,
  gpr_idx: gprIndex,
  version,
};
