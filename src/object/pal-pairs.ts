// PAL's old metadata is pairs of a key and a value. Most keys are registers; a few stand for a stage's needs.
import { NOTE_PAL_REGISTERS } from "./elf.ts";
import { noteBytes } from "./elf-writer.ts";
import type { PalMap } from "./pal-document.ts";

const STAGES = [".ls", ".hs", ".es", ".gs", ".vs", ".ps", ".cs"];

/** The key of the first stage. Those of the others follow it. */
const STAGE_KEYS = { ".vgpr_count": 0x10000021, ".sgpr_count": 0x10000028, ".scratch_memory_size": 0x10000044 };

/** The document that has these pairs as its registers. */
export function documentOfPairs(words: number[]): PalMap {
  const registers: Record<number, number> = {};
  for (let at = 0; at + 1 < words.length; at += 2) registers[words[at]] = (registers[words[at]] | words[at + 1]) >>> 0;
  return { "amdpal.pipelines": [{ ".registers": registers }] };
}

export function palPairs(document: PalMap): number[] {
  const [pipeline] = document["amdpal.pipelines"] as Record<string, PalMap>[];
  const values = { ...pipeline[".registers"] };
  for (const [name, stage] of Object.entries(pipeline[".hardware_stages"] ?? {})) {
    for (const [field, key] of Object.entries(STAGE_KEYS))
      values[key + STAGES.indexOf(name)] = (stage as PalMap)[field];
  }
  return Object.entries(values).flat().map(Number);
}

export const palPairsNote = (words: number[]): Uint8Array =>
  noteBytes("AMD", NOTE_PAL_REGISTERS, new Uint8Array(Uint32Array.from(words).buffer));

export const printPalPairs = (words: number[]): string =>
  `\t.amd_amdgpu_pal_metadata ${words.map((word) => `0x${word.toString(16)}`).join()}\n`;
