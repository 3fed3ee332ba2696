// The core's atomic operations on integers, in the language of language.ts.

/**
 * What each leaves in memory, from the `old` value, the data `a` and the second data `b`. All are extended to 64 bits.
 * `isLess` and `isMore` compare the old value with the data.
 */
const RESULTS = {
  add: "old + a",
  cmpswap: "old === b ? a : old",
  swap: "a",
  min: "isMore ? a : old",
  max: "isLess ? a : old",
  or: "old | a",
  and: "old & a",
  xor: "old ^ a",
  sub: "old - a",
  rsub: "a - old",
  mskor: "(old & ~a) | b",
  inc: "isLess ? old + 1 : 0",
  dec: "(old === 0) | isMore ? a : old - 1",
  csub: "isLess ? 0 : old - a",
  cond_sub: "isLess ? old : old - a",
  wrap: "isLess ? old + b : old - a",
};

/** The core names each by its index here. */
export const INTEGER_ATOMICS = Object.keys(RESULTS);

/** What the record of an atomic has after the operands of a load or store. Its places may be -1. */
export enum Update {
  Operation = 9,
  Dst,
  SecondData,
}

const CHOICE = Object.values(RESULTS)
  .map((result, index) => `if (operation === ${index}) result = ${result};`)
  .join(" else ");

export const ATOMICS = `
function update(operation, base, dst, data, second, memory, form, from, to) {
  const isWide = (form & Form.Size) === 8;
  const bias = wide(0, form & Form.Signed ? 0 : 1 << 31);
  for (let index = from; index < to; index++) {
    const lane = base + HEAP[At.Lanes + index];
    const at = (memory + HEAP[At.Offsets + index]) >> 2;
    const old = wide(HEAP[at], isWide ? HEAP[at + 1] : HEAP[at] >> 31);
    const dataRow = lane + (data < 0 ? 0 : data);
    const secondRow = lane + (second < 0 ? 0 : second);
    const a = data < 0 ? 1 : wide(HEAP[dataRow], isWide ? HEAP[dataRow + ROW] : HEAP[dataRow] >> 31);
    const b = second < 0 ? 0 : wide(HEAP[secondRow], isWide ? HEAP[secondRow + ROW] : HEAP[secondRow] >> 31);
    const isLess = (old ^ bias) < (a ^ bias);
    const isMore = (old ^ bias) > (a ^ bias);
    let result = old;
    ${CHOICE}
    HEAP[at] = result;
    if (isWide) HEAP[at + 1] = result >> 32;
    if (dst >= 0) HEAP[lane + dst] = old;
    if (dst >= 0 && isWide) HEAP[lane + dst + ROW] = old >> 32;
  }
}

function updateByRecord([data, form], base, memory, count) {
  const operation = HEAP[record + Update.Operation];
  update(operation, base, HEAP[record + Update.Dst], data, HEAP[record + Update.SecondData], memory, form, 0, count);
}

function isOfGroup(store, wave) {
  const index = HEAP[store + Stored.Wave] - HEAP[wave + State.Serial] + HEAP[wave + State.Index];
  return isAbove(HEAP[wave + State.GroupWaves], index);
}

// The wave has read a store as a flag, so what came before that store comes before the wave's next steps.
function observe(store, wave) {
  const time = HEAP[store + Stored.IssuedAt];
  const first = wave - HEAP[wave + State.Index] * State.Size;
  const observed = isOfGroup(store, wave) ? wave + State.Observed : first + State.GroupObserved;
  if (time > HEAP[observed]) HEAP[observed] = time;
  if (time > HEAP[wave + State.Horizon]) HEAP[wave + State.Horizon] = time;
}

// An atomic observes the stores that it meets. Returns 0 if JavaScript has to judge one, which is a plain store of its
// own work-group to global memory.
function observeAll(shadow, wave, form, count) {
  const end = At.Found + findStores(shadow, HEAP[wave + State.Serial], form & Form.Size, 0, count);
  for (let at = At.Found; at < end; at++) {
    if ((HEAP[HEAP[at] + Stored.Form] & (Form.Atomic | Form.Lds)) === 0 && isOfGroup(HEAP[at], wave)) return 0;
  }
  for (let at = At.Found; at < end; at++) observe(HEAP[at], wave);
  return 1;
}
`;
