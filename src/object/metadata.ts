import { Encoder, encode } from "@msgpack/msgpack";
import { sortShort } from "../lists.ts";
import { NOTE_AMDGPU_METADATA } from "./elf.ts";
import { noteBytes } from "./elf-writer.ts";
import type { MetadataMap } from "./kernels.ts";
import { Float } from "./pal-document.ts";

let encoder: Encoder | undefined;

/** The note that holds a metadata document. For the bytes that LLVM writes, the keys of each map must be sorted. */
export function metadataNote(document: unknown): Uint8Array {
  encoder ??= new Encoder();
  return noteOf(encoder.encodeSharedRef(document));
}

/** The same for a document whose keys are in any order, which takes twice as long. */
export const sortedMetadataNote = (document: unknown): Uint8Array => noteOf(encode(document, { sortKeys: true }));

const noteOf = (content: Uint8Array): Uint8Array => noteBytes("AMDGPU", NOTE_AMDGPU_METADATA, content);

/** The members of two maps in one, with sorted keys. */
export function mergeSorted(first: MetadataMap, second: MetadataMap): MetadataMap {
  const merged: MetadataMap = {};
  const keys = sortShort([...Object.keys(first), ...Object.keys(second)], (a, b) => (a > b ? 1 : -1));
  for (const key of keys) merged[key] = second[key] ?? first[key];
  return merged;
}

/** The `.amdgpu_metadata` block. It doesn't use the `yaml` package, which takes longer to load than a compile. */
export const printMetadata = (document: unknown, block = "amdgpu_metadata"): string =>
  `\t.${block}\n---\n${printNode(document, "", "")}...\n\t.end_${block}\n`;

export const printPalMetadata = (document: unknown): string => printMetadata(document, "amdgpu_pal_metadata");

const isCollection = (node: unknown): node is object =>
  typeof node === "object" && node !== null && !(node instanceof Float);

/** Text that every YAML reader takes as a string, with no quotes. LLVM's reads more words as booleans than most. */
const PLAIN = /^(?!(?:true|false|yes|no|on|off|y|n|null|\.?nan|\.?inf|infinity)$)\.?[a-z_][\w.-]*$/i;

function printScalar(value: unknown): string {
  if (value === null) return "!nil 0";
  if (typeof value !== "string") return String(value);
  if (PLAIN.test(value)) return value;
  // Without the tag, LLVM's reader would make a number or a boolean even of quoted text.
  return `!str ${JSON.stringify(value)}`;
}

/** Prints lines that start with `indent`, but for the first, which starts with `lead`. */
function printNode(node: unknown, lead: string, indent: string): string {
  if (!isCollection(node)) return `${lead}${printScalar(node)}\n`;
  const inner = `${indent}  `;
  let text = "";
  if (Array.isArray(node)) {
    for (const element of node) text += printNode(element, `${text ? indent : lead}- `, inner);
    return text || `${lead}[]\n`;
  }
  for (const key of Object.keys(node).sort()) {
    const value = (node as Record<string, unknown>)[key];
    const label = `${text ? indent : lead}${/^\d+$/.test(key) ? key : printScalar(key)}:`;
    const isBlock = isCollection(value) && Object.keys(value).length > 0;
    text += printNode(value, isBlock ? `${label}\n${inner}` : `${label} `, inner);
  }
  return text || `${lead}{}\n`;
}
