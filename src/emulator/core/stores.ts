// What the core remembers of stores, in the language of language.ts: which came last at each place, and when each was
// waited for. visibility.ts judges by that, and shadow.ts makes room.

export const NEVER = 2 ** 30 - 1;

const PENDING = `
function completeStore(store, wave) {
  HEAP[At.Clock]++;
  HEAP[store + Stored.CompletedAt] = HEAP[At.Clock];
  HEAP[store + Stored.CompletedPhase] = HEAP[wave + State.Arrivals];
}

function countPending(store, wave, change) {
  HEAP[wave + State.PendingStores] += change;
  if (HEAP[store + Stored.Form] & Form.Lds) HEAP[wave + State.PendingLdsStores] += change;
}

// After a wait until so many operations at most are left in flight.
function completeStores(wave, counter, left) {
  let link = wave + State.Pending + counter;
  for (let store = HEAP[link]; store !== 0; store = HEAP[link]) {
    const queue = HEAP[store + Stored.Queue];
    const isProof = left === 0 || left >= DEPTH || ((UNORDERED >> queue) & 1) === 0;
    if (isProof && HEAP[wave + State.Queued + queue] - HEAP[store + Stored.Place] >= left) {
      completeStore(store, wave);
      countPending(store, wave, -1);
      HEAP[link] = HEAP[store + Stored.Next];
    } else link = store + Stored.Next;
  }
}

function newStore(record, wave, form) {
  let store = HEAP[At.FreeStore];
  if (store !== 0) HEAP[At.FreeStore] = HEAP[store + Stored.Next];
  else {
    store = HEAP[At.NextStore];
    HEAP[At.NextStore] += Stored.Size;
  }
  HEAP[At.Clock]++;
  HEAP[wave + State.HasStored] = 1;
  HEAP[store + Stored.Wave] = HEAP[wave + State.Serial];
  HEAP[store + Stored.Record] = record;
  HEAP[store + Stored.Form] = form;
  HEAP[store + Stored.IssuedAt] = HEAP[At.Clock];
  HEAP[store + Stored.IssuedPhase] = HEAP[wave + State.Arrivals];
  HEAP[store + Stored.CompletedAt] = NEVER;
  HEAP[store + Stored.CompletedPhase] = NEVER;
  return store;
}

// Comes before the instruction is counted, and gives the same store for each part of one access.
function openStore(record, wave, form, queue) {
  if (queue < 0) {
    const uncounted = newStore(record, wave, form);
    completeStore(uncounted, wave);
    return uncounted;
  }
  const counter = HEAP[At.CounterOf + queue];
  const place = HEAP[wave + State.Queued + queue] + 1;
  const last = HEAP[wave + State.Pending + counter];
  const isSame = HEAP[last + Stored.Record] === record && HEAP[last + Stored.Form] === form;
  if (last !== 0 && isSame && HEAP[last + Stored.Place] === place) return last;
  const store = newStore(record, wave, form);
  HEAP[store + Stored.Queue] = queue;
  HEAP[store + Stored.Place] = place;
  HEAP[store + Stored.Next] = last;
  HEAP[wave + State.Pending + counter] = store;
  countPending(store, wave, 1);
  if (HEAP[wave + State.PendingStores] > 4 * DEPTH) completeStores(wave, counter, DEPTH);
  return store;
}
`;

const SHADOWS = `
function newPage(shadow) {
  const pool = HEAP[shadow + Shadowed.Pool];
  const page = HEAP[pool];
  HEAP[pool] += PAGE;
  for (let at = page; at < page + PAGE; at += 2) WIDE[at] = 0;
  return page;
}

function coversWholeParts(shadow, form, from, to) {
  let bits = form & Form.Size;
  for (let index = from; index < to; index++) bits |= HEAP[At.Offsets + index];
  return (bits & ~(-1 << HEAP[shadow + Shadowed.Shift])) === 0;
}

// If not, JavaScript has to make room.
function canRecord(shadow, form, from, to) {
  if (HEAP[At.NextPage] > At.PagesEnd) return 0;
  if (HEAP[At.FreeStore] === 0 && HEAP[At.NextStore] + Stored.Size > At.StoresEnd) return 0;
  return coversWholeParts(shadow, form, from, to);
}

function recordStore(shadow, store, from, to) {
  const shift = HEAP[shadow + Shadowed.Shift];
  const parts = (HEAP[store + Stored.Form] & Form.Size) >> shift;
  for (let index = from; index < to; index++) {
    const first = HEAP[At.Offsets + index] >> shift;
    for (let part = first; part < first + parts; part++) {
      const entry = shadow + (part >> PAGE_BITS);
      if (HEAP[entry + Shadowed.Pages] === 0) HEAP[entry + Shadowed.Pages] = newPage(shadow);
      HEAP[HEAP[entry + Shadowed.Pages] + (part & (PAGE - 1))] = store;
    }
  }
}

// Lists the stores that an access of so many bytes meets, but for those of one wave, and returns their number.
function findStores(shadow, serial, size, from, to) {
  const shift = HEAP[shadow + Shadowed.Shift];
  let count = 0;
  let previous = 0;
  for (let index = from; index < to; index++) {
    const offset = HEAP[At.Offsets + index];
    for (let part = offset >> shift; part <= (offset + size - 1) >> shift; part++) {
      const page = HEAP[shadow + Shadowed.Pages + (part >> PAGE_BITS)];
      const store = page === 0 ? 0 : HEAP[page + (part & (PAGE - 1))];
      if (store !== 0 && store !== previous && HEAP[store + Stored.Wave] !== serial) {
        HEAP[At.Found + count] = store;
        previous = store;
        count++;
      }
    }
  }
  return count;
}
`;

export const STORES = PENDING + SHADOWS;
