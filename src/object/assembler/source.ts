import { closingQuote, errorAt, Scanner } from "./scanner.ts";

/** The start of a string or a character, which may hold what looks like a comment; or a comment. */
const COMMENT = /"|'[^\\'\n]'|\/\*|(?:;|\/\/|^[ \t]*#)[^\n]*/gm;

/** Splits a text into lines, with blanks for its comments. */
export function readLines(source: string): Scanner[] {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const lines = text.split("\n");
  let code = "";
  let copied = 0;
  COMMENT.lastIndex = 0;
  for (let match = COMMENT.exec(text); match; match = COMMENT.exec(text)) {
    const { 0: found, index } = match;
    if (found === '"') COMMENT.lastIndex = closingQuote(text, index) + 1;
    if (found[0] === '"' || found[0] === "'") continue;
    code += text.slice(copied, index);
    if (found === "/*") {
      COMMENT.lastIndex = text.indexOf("*/", index + 2) + 2;
      if (COMMENT.lastIndex < 2) {
        const before = text.slice(0, index).split("\n");
        const place = { line: before.length, excerpt: lines[before.length - 1] };
        throw errorAt(place, before.at(-1)!.length, "this comment has no end");
      }
      code += text.slice(index, COMMENT.lastIndex).replace(/[^\n]+/g, (run) => " ".repeat(run.length));
    }
    copied = COMMENT.lastIndex;
  }
  const codeLines = copied === 0 ? lines : (code + text.slice(copied)).split("\n");
  return codeLines.map((each, index) => new Scanner(each, index + 1, lines[index]));
}

const MAX_NESTING = 100;
/** How much text macros and repetitions may add. */
const MAX_EXPANDED_LINES = 2 ** 22;
const MAX_EXPANDED_CHARACTERS = 2 ** 28;

interface Frame {
  lines: readonly Scanner[];
  next: number;
  repeats: number;
}

/** The lines still to be assembled: those of the innermost expansion first. */
export class Source {
  private readonly frames: Frame[];
  private expandedLines = 0;
  private expandedCharacters = 0;

  constructor(lines: readonly Scanner[]) {
    this.frames = [{ lines, next: 0, repeats: 1 }];
  }

  next(): Scanner | undefined {
    for (let frame = this.frames.at(-1); frame; frame = this.frames.at(-1)) {
      if (frame.next < frame.lines.length) {
        const line = frame.lines[frame.next++];
        line.position = 0;
        return line;
      }
      frame.next = 0;
      if (--frame.repeats <= 0) this.frames.pop();
    }
    return undefined;
  }

  /** Takes the lines before the directive that closes `opener`. Blocks that `open` starts nest. */
  block(opener: Scanner, close: readonly string[], open: readonly string[] = []): Scanner[] {
    const frame = this.frames.at(-1)!;
    const start = frame.next;
    for (let depth = 1; frame.next < frame.lines.length; ) {
      const word = firstWord(frame.lines[frame.next++]);
      if (open.includes(word)) depth++;
      else if (close.includes(word) && --depth === 0) return frame.lines.slice(start, frame.next - 1);
    }
    throw opener.error(`this has no ${close[0]}`, opener.text.search(/\S/));
  }

  /** Makes `lines` come next, `repeats` times. */
  insert(cause: Scanner, lines: readonly Scanner[], repeats = 1): void {
    if (repeats === 0 || lines.length === 0) return;
    if (this.frames.length > MAX_NESTING) throw cause.error(`macros may nest ${MAX_NESTING} deep at most`, 0);
    this.charge(cause, lines.length * repeats, lines.reduce((sum, { text }) => sum + text.length, 0) * repeats);
    this.frames.push({ lines, next: 0, repeats });
  }

  /** Counts text that an expansion adds against the limits. */
  charge(cause: Scanner, lines: number, characters: number): void {
    this.expandedLines += lines;
    this.expandedCharacters += characters;
    if (this.expandedLines <= MAX_EXPANDED_LINES && this.expandedCharacters <= MAX_EXPANDED_CHARACTERS) return;
    const limits = `${MAX_EXPANDED_LINES} lines and ${MAX_EXPANDED_CHARACTERS} characters`;
    throw cause.error(`macros and repetitions may add ${limits} at most`, 0);
  }

  /** Drops all that is left. */
  stop(): void {
    this.frames.length = 0;
  }
}

export const firstWord = ({ text }: Scanner): string => /^\s*(\.\w+)?/.exec(text)![1]?.toLowerCase() ?? "";
