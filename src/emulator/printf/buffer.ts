// The buffer that OpenCL's printf, and HIP's with -mprintf-kind=buffered, append records to.
import { viewOf } from "../../object/elf.ts";
import type { Memory, Region } from "../memory.ts";
import { formatHipMessage, formatText, integerIn } from "./format.ts";

const BUFFER_BYTES = 2 ** 20;

/** The bytes used, and the buffer's size. */
const HEADER_BYTES = 8;

/** In the first dword of a HIP record, below its size. */
const HAS_CONSTANT_FORMAT = 2;

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", v: "\v", 72: ":" };

/** The text of the record at the start of some bytes, and its size; null if there is none. */
type Reader = (bytes: Uint8Array, first: number) => [text: string, size: number] | null;

/** Each format is `id:count:size:...:size:text`, and a record is an id and its arguments. */
function openClReader(formats: string[]): Reader {
  const byId = new Map(formats.map((format) => [Number.parseInt(format, 10), format]));
  return (bytes, id) => {
    const fields = byId.get(id)?.split(":");
    if (fields === undefined) return null;
    const sizes = fields.slice(2, -1).map((size) => Number(size) >>> 0);
    const size = sizes.reduce((sum, each) => sum + each, 4);
    let at = 4;
    const next = (): Uint8Array | undefined => {
      const start = at;
      at += sizes.shift() ?? 0;
      return at > start ? bytes.subarray(start, at) : undefined;
    };
    const text = fields[fields.length - 1].replace(/\\([abfnrv]|72)/g, (_, name) => ESCAPES[name]);
    return [formatText(text, next), size];
  };
}

const HIP_FORMAT = /^0:0:([\da-f]+),(.*)$/s;

/** Each format is `0:0:hash,text`, and a record has its size, then a hash or a format, then its arguments. */
function hipReader(formats: string[]): Reader {
  const matches = formats.map((format) => HIP_FORMAT.exec(format)).filter((match) => match !== null);
  const byHash = new Map(matches.map(([, hash, text]) => [BigInt(`0x${hash}`), text]));
  return (bytes, control) => {
    const size = control >>> 2;
    if (size < 4) return null;
    if (!(control & HAS_CONSTANT_FORMAT)) return [formatHipMessage(bytes.subarray(4, size)), size];
    const format = byHash.get(integerIn(bytes.subarray(4, 12)));
    return format === undefined ? null : [formatHipMessage(bytes.subarray(12, size), format), size];
  };
}

export class PrintfBuffer {
  readonly region: Region;
  private readonly read: Reader;

  /** `formats` is the metadata's `amdhsa.printf`. */
  constructor(memory: Memory, formats: unknown) {
    const texts = Array.isArray(formats) ? formats.map(String) : [];
    this.read = texts.some((text) => HIP_FORMAT.test(text)) ? hipReader(texts) : openClReader(texts);
    this.region = memory.allocate("the printf buffer", BUFFER_BYTES, true);
    this.region.words.fill(0);
    this.region.view.setUint32(4, BUFFER_BYTES, true);
  }

  /** It ends at a record that a stopped launch left unwritten. */
  text(): string {
    const { bytes, view } = this.region;
    let rest = bytes.subarray(HEADER_BYTES, HEADER_BYTES + view.getUint32(0, true));
    let text = "";
    while (rest.length >= 4) {
      const record = this.read(rest, viewOf(rest).getUint32(0, true));
      if (record === null) break;
      text += record[0];
      rest = rest.subarray(record[1]);
    }
    return text;
  }
}
