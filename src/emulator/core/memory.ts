// The core's access to memory, in the language of language.ts. An access that needs a judgment goes on in spaces.ts.

/** How a load or store moves its data, as bits. */
export enum Form {
  /** In bytes. */
  Size = 31,
  Store = 32,
  Signed = 64,
  /** A narrow access uses one half of its register, which is the upper one, and leaves the other alone. */
  Half = 128,
  Upper = 256,
  Keeps = 512,
  Atomic = 1024,
  /** It has met its rival, and is only to be marked. */
  Judged = 2048,
  Lds = 4096,
  /** Two bits. */
  Reach = 8192,
}

/** For each dword of LDS, the last store and then the last load: its tick of the clock, and its `Tag`. */
export const MARK_DWORDS = 4;

/** The first bit of each field of a mark: which bytes were reached, by which wave, and by which record. */
export enum Tag {
  Bytes = 0,
  Atomic = 4,
  Wave = 5,
  Record = 10,
}

const LANES = `
// Exec seldom changes from one access to the next.
function listLanes(mask, halves) {
  const lanes = wide(HEAP[mask], halves === 2 ? HEAP[mask + 1] : 0);
  if (lanes === WIDE[At.Listed]) return HEAP[At.ListedCount];
  let count = 0;
  for (let rest = lanes; rest !== 0; rest &= rest - 1) {
    const lane = trailingZeros(rest);
    HEAP[At.Lanes + count] = lane;
    HEAP[At.ScratchOffsets + count] = lane * HEAP[At.ScratchStride];
    count++;
  }
  WIDE[At.Listed] = lanes;
  HEAP[At.ListedCount] = count;
  return count;
}

// Copies between a scalar, whose spread is 0, and one lane of a row. The lane is a scalar plus a constant.
function moveLane([to, toSpread, from, fromSpread, lanePlace, lanesOn], base, halves, wave) {
  const lane = (HEAP[base + lanePlace] + lanesOn) & (halves * 32 - 1);
  HEAP[base + to + (lane & toSpread)] = HEAP[base + from + (lane & fromSpread)];
}

function keptBits(form) {
  return form & Form.Keeps ? (form & Form.Upper ? 0xffff : ~0xffff) : 0;
}

function moveNarrow(row, memory, offsets, form, from, to) {
  const unused = 32 - 8 * (form & Form.Size);
  const shift = form & Form.Upper ? 16 : 0;
  const mask = form & Form.Signed ? (form & Form.Half ? 0xffff : -1) : -1 >>> unused;
  const kept = keptBits(form);
  for (let index = from; index < to; index++) {
    const at = row + HEAP[At.Lanes + index];
    const address = memory + HEAP[offsets + index];
    if ((form & Form.Store) === 0) {
      HEAP[at] = (HEAP[at] & kept) | ((((load32(address) << unused) >> unused) & mask) << shift);
    } else if (unused === 24) store8(address, HEAP[at] >> shift);
    else store16(address, HEAP[at] >> shift);
  }
}

// Moves data between the registers from a row on, and a list of offsets from a byte address.
function move(row, memory, offsets, form, from, to) {
  if ((form & Form.Size) < 4) return moveNarrow(row, memory, offsets, form, from, to);
  for (let end = memory + (form & Form.Size); memory < end; memory += 4) {
    if (form & Form.Store) {
      for (let index = from; index < to; index++)
        store32(memory + HEAP[offsets + index], HEAP[row + HEAP[At.Lanes + index]]);
    } else {
      for (let index = from; index < to; index++)
        HEAP[row + HEAP[At.Lanes + index]] = load32(memory + HEAP[offsets + index]);
    }
    row += ROW;
  }
}
`;

const GLOBAL = `
function windowOf(low, high) {
  return At.Windows + (((wide(low, high) + 256) >> 34) & (WINDOWS - 1)) * Window.Size;
}

// Each lane has a whole address in a row or, if there is a scalar base, an unsigned offset.
function accessGlobal([data, form, misalignment, queue, row, immediate, scalar], base, halves, wave) {
  const count = listLanes(base + Slot.Exec, halves);
  if (count === 0) return 0;
  const start = WIDE[base + scalar] + immediate;
  const upper = scalar === Slot.Zero ? -1 : 0;
  const first = base + row + HEAP[At.Lanes];
  const address = start + wide(HEAP[first], HEAP[first + ROW] & upper);
  const window = windowOf(address, address >> 32);
  const last = HEAP[window + Window.Bytes] - (form & Form.Size);
  if (last < 0) return 1;
  const origin = start - WIDE[window + Window.Base];
  for (let index = 0; index < count; index++) {
    const at = base + row + HEAP[At.Lanes + index];
    const offset = origin + wide(HEAP[at], HEAP[at + ROW] & upper);
    if (isAbove(offset, last) || (offset & misalignment) !== 0) return 1;
    HEAP[At.Offsets + index] = offset;
  }
  const shadow = HEAP[window + Window.Shadow];
  if (form & (Form.Store | Form.Atomic)) {
    if (HEAP[window + Window.TakesStores] === 0 || canRecord(shadow, form, 0, count) === 0) return 1;
    if (form & Form.Atomic && observeAll(shadow, wave, form, count) === 0) return 1;
    recordStore(shadow, openStore(record, wave, form, queue), 0, count);
  } else if (shadow !== 0 && findStores(shadow, HEAP[wave + State.Serial], form & Form.Size, 0, count)) return 1;
  if (form & Form.Atomic) return updateByRecord(record, base, HEAP[window + Window.At], count);
  move(base + data, HEAP[window + Window.At], At.Offsets, form, 0, count);
}

function loadScalars([result, size, pointer, scalar, immediate], base, halves, wave) {
  const start = wide(HEAP[base + pointer] & -4, HEAP[base + pointer + 1]);
  const address = start + wide(HEAP[base + scalar] & -4, 0) + (immediate & -4);
  const window = windowOf(address, address >> 32);
  const last = HEAP[window + Window.Bytes] - size;
  const offset = address - WIDE[window + Window.Base];
  if (last < 0 || isAbove(offset, last) || HEAP[window + Window.Shadow] !== 0) return 1;
  const from = (HEAP[window + Window.At] + offset) >> 2;
  for (let dword = 0; dword < size >> 2; dword++) HEAP[base + result + dword] = HEAP[from + dword];
}
`;

/** Returns if a mark is a rival of `tag`: it is by another wave, and has some of its bytes. */
const stopAtRival = (mark: string): string => `
if (HEAP[${mark}] > horizon) {
  const other = HEAP[${mark} + 1];
  if ((other ^ tag) & (31 << Tag.Wave) && other & tag & 15) {
    HEAP[At.Rival] = ${mark};
    return index;
  }
}`;

const LOCAL = `
// Works out offsets in LDS or scratch, where each lane has a space of its own unless the stride is 0. A scale of 0
// leaves the row out. Returns the index of the first lane that is past the last offset or misaligned, or else the end.
function placeLanes(row, scale, start, stride, last, misalignment, from, to) {
  for (let index = from; index < to; index++) {
    const lane = HEAP[At.Lanes + index];
    const offset = start + HEAP[row + lane] * scale;
    HEAP[At.Offsets + index] = offset + lane * stride;
    if (offset < 0 || offset > last || offset & misalignment) return index;
  }
  return to;
}

function accessScratch([data, form, misalignment, queue, row, immediate, scalar, scale], base, halves, wave, start) {
  const count = listLanes(base + Slot.Exec, halves);
  const last = HEAP[At.ScratchBytes] - (form & Form.Size);
  const first = start + immediate;
  const memory = HEAP[wave + State.Scratch];
  if (scale === 0) {
    if (first < 0 || first > last || first & misalignment) return 1;
    return move(base + data, memory + first, At.ScratchOffsets, form, 0, count);
  }
  if (placeLanes(base + row, scale, first, HEAP[At.ScratchStride], last, misalignment, 0, count) < count) return 1;
  move(base + data, memory, At.Offsets, form, 0, count);
}

// Whether the four registers at a place, and an offset, are as JavaScript last found them good.
function isTrusted(base, wave, place, offset) {
  const trusted = wave + State.Trusted;
  if (place !== HEAP[wave + State.TrustedPlace] || offset !== HEAP[trusted + 4]) return 0;
  return WIDE[base + place] === WIDE[trusted] && WIDE[base + place + 2] === WIDE[trusted + 2];
}

function accessFlatScratch([data, form, misalignment, queue, row, immediate, scalar], base, halves, wave) {
  if (isTrusted(base, wave, Slot.FlatScratch, 0) === 0) return 1;
  return accessScratch(record, base, halves, wave, HEAP[base + scalar]);
}

function accessBufferScratch(
  [data, form, misalignment, queue, row, immediate, scalar, scale, resource], base, halves, wave
) {
  if (isTrusted(base, wave, resource, HEAP[base + scalar]) === 0) return 1;
  return accessScratch(record, base, halves, wave, HEAP[wave + State.TrustedOffset]);
}

// Marks the bytes of LDS that lanes reach. Returns the index of the first that meets a mark of another wave which
// nothing has ordered before it, or else the end. Loads are no rivals of loads, and atomics have none.
function markLds(record, wave, form, from, to) {
  const marks = HEAP[wave + State.Marks];
  if (marks === 0) return to;
  const now = HEAP[At.Clock] + 1;
  const horizon = form & (Form.Atomic | Form.Judged) ? now : HEAP[wave + State.Horizon];
  const own = form & (Form.Store | Form.Atomic) ? 0 : 2;
  const who = (((record - At.Records) >> 4) << Tag.Record) | (HEAP[wave + State.Index] << Tag.Wave);
  const atomic = form & Form.Atomic ? 1 << Tag.Atomic : 0;
  for (let index = from; index < to; index++) {
    const offset = HEAP[At.Offsets + index];
    let mark = marks + (offset >> 2) * MARK_DWORDS;
    for (let bytes = ~(-1 << (form & Form.Size)) << (offset & 3); bytes !== 0; bytes = bytes >> 4) {
      const tag = who | atomic | (bytes & 15);
      ${stopAtRival("mark")}
      if (own === 0) ${stopAtRival("mark + 2")}
      const isSameAccess = HEAP[mark + own] === now && (HEAP[mark + own + 1] ^ tag) < 16;
      WIDE[mark + own] = wide(now, tag | (isSameAccess ? HEAP[mark + own + 1] : 0));
      mark += MARK_DWORDS;
    }
  }
  return to;
}

function accessLds([data, form, misalignment, queue, row, immediate], base, halves, wave) {
  if ((form & Form.Store) === 0 && HEAP[At.HasLateLdsStore]) return 1;
  const count = listLanes(base + Slot.Exec, halves);
  const last = HEAP[At.LdsBytes] - (form & Form.Size);
  if (placeLanes(base + row, 1, immediate, 0, last, misalignment, 0, count) < count) return 1;
  const shadow = form & (Form.Store | Form.Atomic) && count > 0 ? HEAP[wave + State.LdsShadow] : 0;
  if (shadow !== 0 && canRecord(shadow, form, 0, count) === 0) return 1;
  if (shadow !== 0 && form & Form.Atomic) observeAll(shadow, wave, form, count);
  if (markLds(record, wave, form, 0, count) < count) return 1;
  if (shadow !== 0) recordStore(shadow, openStore(record, wave, form | Form.Lds, queue), 0, count);
  if (form & Form.Atomic) return updateByRecord(record, base, HEAP[wave + State.Lds], count);
  move(base + data, HEAP[wave + State.Lds], At.Offsets, form, 0, count);
}
`;

export const MEMORY_ACCESS = LANES + GLOBAL + LOCAL;
