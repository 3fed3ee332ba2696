// Buffer instructions that convert by a format: the resource's, or for `tbuffer_`, their own.
import { BUFFER_FORMAT } from "../../isa/controls.ts";
import { MemoryModifier } from "../../isa/instruction.ts";
import { Format } from "../../isa/opcode.ts";
import { read, type Site } from "../bind/site.ts";
import { stop } from "../findings.ts";
import { REGISTERS, ROW, readAddress } from "../registers.ts";
import { Resource } from "../resource.ts";
import { bufferLayout, formatNumber, unpack, unpackSelects } from "./descriptors.ts";
import { formatsOf, Select } from "./formats.ts";
import { activeLanes, DataRegisters, loadTexels, storeTexels } from "./texels.ts";

export function bindTypedBuffer(site: Site): boolean {
  const { instruction, target, name } = site;
  const { sources, modifiers, immediate, control, opcode } = instruction;
  const [, kind, letters] = /^t?buffer_(load|store)_.*format_([xyzw]+)$/.exec(name) ?? [];
  if (kind === undefined || modifiers & MemoryModifier.Lds) return false;
  const channels = Array.from(letters, (_, channel) => channel);
  const data = new DataRegisters(site, kind === "load" ? instruction.dst : sources[3], name.includes("d16"));
  const address = site.optionalPlace(sources[0]);
  const descriptor = site.place(sources[1]);
  const scalar = site.source(sources[2]);
  const isIndexed = (modifiers & MemoryModifier.Idxen) !== 0;
  const offsets = modifiers & MemoryModifier.Offen ? address + (isIndexed ? ROW : 0) : -1;
  const channelsInPlace = [0, 1, 2, 3].map((channel) => Select.X + channel);
  const hasOwnFormat = opcode.format === Format.Mtbuf;

  site.emit((wave, step) => {
    const { base } = wave;
    const lanes = activeLanes(wave);
    if (lanes.length === 0) return;
    const fields = unpack(
      bufferLayout(target.generation),
      REGISTERS.subarray(base + descriptor, base + descriptor + 4),
    );
    // A resource without a format is unbound.
    if (fields.format === 0 && !hasOwnFormat) {
      if (kind === "load")
        for (const lane of lanes)
          data.write(
            wave,
            lane,
            channels.map(() => 0),
            null,
          );
      return;
    }
    const number = hasOwnFormat ? BUFFER_FORMAT.unified.get(control) : formatNumber(fields);
    const format = formatsOf(target.generation).get(number) ?? stop(wave, step, `the emulator has no format ${number}`);
    const selects = hasOwnFormat ? channelsInPlace : unpackSelects(fields.selects);

    const resource = new Resource(base + descriptor, target, isIndexed);
    const scalarOffset = read(wave, scalar) >>> 0;
    const start = resource.base + scalarOffset;
    const addresses = lanes.map((lane) => {
      if (modifiers & MemoryModifier.Addr64) return start + immediate + readAddress(base + address + lane, ROW);
      const index = (isIndexed ? REGISTERS[base + address + lane] >>> 0 : 0) + (resource.addsLane ? lane : 0);
      const offset = (immediate + (offsets < 0 ? 0 : REGISTERS[base + offsets + lane])) >>> 0;
      return resource.holds(index, offset + format.bytes, scalarOffset)
        ? start + resource.offsetOf(index, offset)
        : NaN;
    });

    if (kind === "store") {
      const texels = lanes.map((lane) => format.unselect(data.read(wave, lane, channels, format), selects));
      storeTexels(wave, step, format, { lanes, addresses }, texels);
    } else {
      for (const [index, texel] of loadTexels(wave, step, format, { lanes, addresses }).entries())
        data.write(wave, lanes[index], format.select(texel, selects).slice(0, channels.length), format);
    }
  });
  return true;
}
