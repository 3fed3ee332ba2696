// The core's control flow and time, in the language of language.ts.
//
// A function that a record names takes that record, the wave's registers, the dwords in a lane mask and the wave's
// `State`. It returns 1 to leave the rest of its step to JavaScript.

/** A record that stands for a `Path`. */
export enum Node {
  /** The records of its block, and the address after that block. */
  First,
  End,
  Next,
  Cycles,
  Steps,
  Work,
  /** The last launch that came this way. JavaScript sees each path once a launch, for its findings. */
  Launch,
  /** Two pairs of an address and the node that follows there. */
  Links,
}

export enum Taken {
  IfZero = 1,
  IfNotZero = 2,
  Always = IfZero | IfNotZero,
}

/** The record of a `BitRule`. */
export enum Bitwise {
  Result,
  First,
  Second,
  /** The place that learns whether any bit is set. */
  Flag,
  IsWide,
  /** The four terms for each dword. */
  Low,
  High = Low + 4,
}

const combined = (terms: string, a: string, b: string): string =>
  `HEAP[record + ${terms}] ^ (${b} & HEAP[record + ${terms} + 2]) ^
    (${a} & (HEAP[record + ${terms} + 1] ^ (${b} & HEAP[record + ${terms} + 3])))`;

// The most frequent steps are part of the loop, since a call would cost more than they do.

const BITWISE = `{
  const first = base + HEAP[record + Bitwise.First];
  const second = base + HEAP[record + Bitwise.Second];
  const result = base + HEAP[record + Bitwise.Result];
  let b = HEAP[second];
  let bits = ${combined("Bitwise.Low", "HEAP[first]", "b")};
  HEAP[result] = bits;
  if (HEAP[record + Bitwise.IsWide]) {
    b = HEAP[second + 1];
    const high = ${combined("Bitwise.High", "HEAP[first + 1]", "b")};
    HEAP[result + 1] = high;
    bits |= high;
  }
  HEAP[base + HEAP[record + Bitwise.Flag]] = bits !== 0;
}`;

/** Comes before SIMD code, wherever its mask may have changed. The record has the mask's place. */
const LIST_QUADS = `{
  const mask = base + HEAP[record];
  const lanes = wide(HEAP[mask], halves === 2 ? HEAP[mask + 1] : 0);
  if (lanes !== WIDE[At.QuadsOf]) {
    WIDE[At.QuadsOf] = lanes;
    let quad = At.Quads;
    for (let rest = lanes; rest !== 0; quad += Quad.Size) {
      const first = trailingZeros(rest) & ~3;
      const masks = At.Masks + ((rest >>> first) & 15) * 4;
      WIDE[quad + Quad.Mask] = WIDE[masks];
      WIDE[quad + Quad.Mask + 2] = WIDE[masks + 2];
      WIDE[quad + Quad.FirstLane] = first | (first << 34);
      rest &= -16 << first;
    }
    HEAP[At.QuadsEnd] = quad * 4;
  }
}`;

/** The record has the places of a flag's two dwords, when the branch is `Taken`, and its target. */
const BRANCH = `{
  const isZero = (HEAP[base + HEAP[record]] | HEAP[base + HEAP[record + 1]]) === 0;
  if (HEAP[record + 2] & (isZero ? Taken.IfZero : Taken.IfNotZero)) {
    WIDE[wave + State.Pc] = HEAP[record + 3];
    WIDE[wave + State.Now] += TAKEN_BRANCH_CYCLES - 1;
  }
}`;

const RUN_RECORDS = `
for (let record = start; record < end; record += RECORD_DWORDS) {
  const entry = HEAP[record + Field.Function];
  if (entry > 0) {
    if (callEntry(entry, record, base, halves, wave)) finishStep(record);
  } else if (entry === Entry.bitwise) ${BITWISE}
  else if (entry === Entry.listQuads) ${LIST_QUADS}
  else if (entry === Entry.branch) ${BRANCH}
  else finishStep(record);
}`;

export const CONTROL = `
function runRecords(start, end, base, halves, wave) {
  ${RUN_RECORDS}
}

// Runs blocks until there have been enough steps or a link is missing, and returns the last one's node.
function runPaths(firstNode, steps, base, halves, wave) {
  let next = firstNode;
  for (let node = firstNode; 1; node = next) {
    const start = HEAP[node + Node.First];
    const end = HEAP[node + Node.End];
    WIDE[wave + State.Pc] = HEAP[node + Node.Next];
    ${RUN_RECORDS}
    WIDE[wave + State.Now] += HEAP[node + Node.Cycles];
    HEAP[At.Work] += HEAP[node + Node.Work];
    HEAP[At.Steps] += HEAP[node + Node.Steps];
    const pc = WIDE[wave + State.Pc];
    const link = node + Node.Links + (HEAP[node + Node.Links] === pc ? 0 : 2);
    if (HEAP[At.Steps] >= steps || HEAP[link] !== pc) return node;
    next = HEAP[link + 1];
    if (HEAP[next + Node.Launch] !== HEAP[At.Launch]) return node;
  }
}

// Counts an operation that is answered so many cycles into the block, but not before those that came earlier.
function issue([counter, queue, delay], base, halves, wave) {
  const count = HEAP[wave + State.Counted + counter];
  const answers = wave + State.Answers + counter * 2 * DEPTH;
  const answer = WIDE[wave + State.Now] + delay;
  const previous = WIDE[answers + ((count - 1) & (DEPTH - 1)) * 2];
  WIDE[answers + (count & (DEPTH - 1)) * 2] = count > 0 && previous > answer ? previous : answer;
  HEAP[wave + State.Counted + counter] = count + 1;
  HEAP[wave + State.Queued + queue]++;
}

// Waits, so many cycles into the block, until few enough operations are left in flight.
function stall([counter, left, delay], base, halves, wave) {
  const last = HEAP[wave + State.Counted + counter] - left - 1;
  if (last < 0) return 0;
  const answer = WIDE[wave + State.Answers + counter * 2 * DEPTH + (last & (DEPTH - 1)) * 2] - delay;
  if (answer > WIDE[wave + State.Now]) WIDE[wave + State.Now] = answer;
  if (HEAP[wave + State.Pending + counter] !== 0) completeStores(wave, counter, left);
}
`;
