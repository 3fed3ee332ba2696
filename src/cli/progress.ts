import { printError } from "./files.ts";
import { printable } from "./messages.ts";
import { isTerminal, Stream } from "./streams.ts";

const ERASE_LINE = "\r\x1b[K";

/** One line of standard error that is rewritten in place, on a terminal only. */
export class ProgressLine {
  private readonly isShown = isTerminal(Stream.Error) && process.env.TERM !== "dumb";

  show(text: string): void {
    if (!this.isShown) return;
    const width = (process.stderr.columns || 80) - 1;
    printError(ERASE_LINE + printable(text).replace(/\s/g, " ").slice(0, width));
  }

  clear(): void {
    this.show("");
  }
}
