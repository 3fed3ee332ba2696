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

export const CONTROL = `
function runRecords(first, end, base, halves, wave) {
  for (let record = first; record < end; record += RECORD_DWORDS) {
    const entry = HEAP[record + Field.Function];
    if (entry === 0 || callEntry(entry, record, base, halves, wave)) finishStep(record);
  }
}

// Runs blocks until there have been enough steps or a link is missing, and returns the last one's node.
function runPaths(first, steps, base, halves, wave) {
  let next = first;
  for (let node = first; 1; node = next) {
    WIDE[wave + State.Pc] = HEAP[node + Node.Next];
    runRecords(HEAP[node + Node.First], HEAP[node + Node.End], base, halves, wave);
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

// Comes before SIMD code, wherever its mask may have changed.
function listQuads([mask], base, halves, wave) {
  const lanes = wide(HEAP[base + mask], halves === 2 ? HEAP[base + mask + 1] : 0);
  if (lanes === WIDE[At.QuadsOf]) return 0;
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

function branch([low, high, taken, target], base, halves, wave) {
  const isZero = (HEAP[base + low] | HEAP[base + high]) === 0;
  if ((taken & (isZero ? Taken.IfZero : Taken.IfNotZero)) === 0) return 0;
  WIDE[wave + State.Pc] = target;
  WIDE[wave + State.Now] += TAKEN_BRANCH_CYCLES - 1;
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
