// The host's side of hostcalls. A wave takes a packet from the free stack, fills it, pushes it on the ready stack, and
// sleeps until the host has answered.
import { WavecError } from "../../error.ts";
import { encode } from "../../isa/encoder.ts";
import { parseInstruction } from "../../isa/parser.ts";
import type { Target } from "../../isa/target.ts";
import { setInt64 } from "../../object/elf.ts";
import type { Image } from "../image.ts";
import type { Memory, Region } from "../memory.ts";
import { formatHipMessage } from "./format.ts";

/** A power of two, and one for each wave that can be resident. */
const PACKETS = 128;

enum Field {
  Headers = 0,
  Payloads = 8,
  Doorbell = 16,
  FreeStack = 24,
  ReadyStack = 32,
  IndexMask = 40,
}

enum Header {
  Next = 0,
  ActiveLanes = 8,
  Service = 16,
  IsWaiting = 20,
  Size = 24,
}

const LANES = 64;
const LANE_BYTES = 64;

// Where the parts lie in the one region.
const DOORBELL = 64;
const HEADERS = 128;
const PAYLOADS = HEADERS + PACKETS * Header.Size;

const PRINTF_SERVICE = 2;

// A lane's first qword describes its piece of a message.
const BEGINS = 1;
const ENDS = 2;
const QWORDS_SHIFT = 5;
const ID_SHIFT = 8;

const MAX_TEXT = 2 ** 24;

const interrupts = new WeakMap<Target, number>();

/** Most kernels have the hidden argument. Only code that can ring a doorbell is worth the buffer. */
export function makesHostcalls(image: Image, target: Target): boolean {
  if (!interrupts.has(target)) {
    const words = new Int32Array(4);
    encode(parseInstruction("s_sendmsg sendmsg(MSG_INTERRUPT)", target), target, words, 0);
    interrupts.set(target, words[0]);
  }
  return image.hasCode(interrupts.get(target)!);
}

export class Hostcalls {
  readonly region: Region;
  /** The messages that have ended, from both streams. */
  text = "";
  /** The bytes so far of each open message. */
  private readonly messages = new Map<number, number[]>();
  private readonly freeIds: number[] = [];

  constructor(memory: Memory) {
    this.region = memory.allocate("the hostcall buffer", PAYLOADS + PACKETS * LANES * LANE_BYTES, true);
    const { base, bytes, view } = this.region;
    bytes.fill(0, 0, PAYLOADS);
    setInt64(view, Field.Headers, base + HEADERS);
    setInt64(view, Field.Payloads, base + PAYLOADS);
    setInt64(view, Field.Doorbell, base + DOORBELL);
    setInt64(view, Field.IndexMask, PACKETS - 1);
    // The bits above an index are a tag, which keeps packet 0 from being null.
    setInt64(view, Field.FreeStack, PACKETS);
    for (let index = 1; index < PACKETS; index++) setInt64(view, HEADERS + (index - 1) * Header.Size, PACKETS + index);
  }

  /** Answers every packet that is ready, oldest first. */
  serve(): void {
    const { view } = this.region;
    const ready: number[] = [];
    for (let link = Field.ReadyStack as number; view.getBigUint64(link, true) !== 0n; ) {
      const index = view.getUint32(link, true) % PACKETS;
      if (ready.push(index) > PACKETS) throw new WavecError("the kernel has damaged the hostcall buffer");
      link = HEADERS + index * Header.Size + Header.Next;
    }
    setInt64(view, Field.ReadyStack, 0);
    for (const index of ready.reverse()) this.answer(index);
  }

  private answer(packet: number): void {
    const { view } = this.region;
    const header = HEADERS + packet * Header.Size;
    const service = view.getUint32(header + Header.Service, true);
    if (service !== PRINTF_SERVICE)
      throw new WavecError(`the kernel asks for hostcall service ${service}; the emulator has only printf`);
    const active = view.getBigUint64(header + Header.ActiveLanes, true);
    for (let lane = 0; lane < LANES; lane++)
      if ((active >> BigInt(lane)) & 1n) this.receive(PAYLOADS + (packet * LANES + lane) * LANE_BYTES);
    view.setUint32(header + Header.IsWaiting, 0, true);
  }

  /** The answer replaces the descriptor: the same with the message's id, or at the end the length of the text. */
  private receive(slot: number): void {
    const { view, bytes } = this.region;
    const descriptor = view.getUint32(slot, true);
    const id = descriptor & BEGINS ? (this.freeIds.pop() ?? this.messages.size) : descriptor >>> ID_SHIFT;
    if (descriptor & BEGINS) this.messages.set(id, []);
    const message = this.messages.get(id);
    if (message === undefined) throw new WavecError("the kernel adds to a printf message that it has not begun");
    message.push(...bytes.subarray(slot + 8, slot + 8 + 8 * ((descriptor >> QWORDS_SHIFT) & 7)));
    if (!(descriptor & ENDS)) {
      setInt64(view, slot, (descriptor & 0xff & ~BEGINS) + id * 2 ** ID_SHIFT);
      return;
    }
    // The first qword names the stream.
    const text = formatHipMessage(Uint8Array.from(message).subarray(8));
    if (this.text.length + text.length > MAX_TEXT)
      throw new WavecError(`the kernel prints more than ${MAX_TEXT} characters`);
    this.text += text;
    this.messages.delete(id);
    this.freeIds.push(id);
    setInt64(view, slot, new TextEncoder().encode(text).length);
  }
}
