// NumPy's files of one array.
import { WavecError } from "../error.ts";
import { alignUp } from "../numbers.ts";
import { viewOf } from "../object/elf.ts";
import { ARRAY_CLASSES, ELEMENT_SIZES, type ElementArray, type ElementType } from "./elements.ts";

export interface NpyArray {
  type: ElementType;
  shape: number[];
  /** Row after row. */
  data: ElementArray;
}

const MAGIC = [0x93, ...Array.from("NUMPY", (letter) => letter.charCodeAt(0))];
const HEADER_ALIGNMENT = 64;

/** NumPy has no bf16, and stores ml_dtypes' as two bytes of no type. */
const codeOf = (type: ElementType): string => (type === "bf16" ? "V2" : type[0] + ELEMENT_SIZES[type]);

/** `file` names it in errors. */
export function readNpy(bytes: Uint8Array, file?: string): NpyArray {
  const refuse = (message: string, hint?: string): never => {
    throw new WavecError(message, { file }, hint);
  };
  if (bytes.length < 12 || MAGIC.some((byte, at) => bytes[at] !== byte))
    refuse("this is no .npy file", "write one with numpy.save");
  const view = viewOf(bytes);
  const [start, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const header = new TextDecoder().decode(bytes.subarray(start, start + Math.min(length, 0xffff)));
  const [, sizes] = /'shape': *\(([\d, ]*)\)/.exec(header) ?? refuse("its header gives no shape");
  const shape = sizes.match(/\d+/g)?.map(Number) ?? [];
  const [, order, code] = /'descr': *'([<>|=])(\w{1,8})'/.exec(header) ?? [];
  const type =
    (Object.keys(ELEMENT_SIZES) as ElementType[]).find((each) => codeOf(each) === (code === "b1" ? "u1" : code)) ??
    refuse(`its elements are ${code ?? "records"}; a buffer holds integers or floats of 1 to 8 bytes`);
  if (order === ">") refuse("its elements are big-endian", `save array.astype("<${code}")`);
  if (/'fortran_order': *True/.test(header) && shape.filter((size) => size > 1).length > 1)
    refuse("its array is in Fortran order, column after column", "save numpy.ascontiguousarray(array)");
  const needed = shape.reduce((product, size) => product * size, ELEMENT_SIZES[type]);
  const data = bytes.subarray(start + length);
  if (data.length !== needed) refuse(`its shape takes ${needed} bytes, but it has ${data.length}`);
  return { type, shape, data: new ARRAY_CLASSES[type](new Uint8Array(data).buffer) };
}

/** `bytes` are a buffer's, from a run. */
export function writeNpy(
  type: ElementType,
  bytes: Uint8Array,
  shape = [bytes.length / ELEMENT_SIZES[type]],
): Uint8Array {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const order = ELEMENT_SIZES[type] === 1 ? "|" : "<";
  const fields = `{'descr': '${order}${codeOf(type)}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const start = MAGIC.length + 4;
  const length = alignUp(start + fields.length + 1, HEADER_ALIGNMENT) - start;
  const file = new Uint8Array(start + length + bytes.length);
  file.set([...MAGIC, 1, 0, length & 255, length >> 8]);
  file.set(new TextEncoder().encode(`${fields.padEnd(length - 1)}\n`), start);
  file.set(bytes, start + length);
  return file;
}
