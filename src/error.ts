/** Where in an input a failure lies. Lines and columns count from 1. */
export interface Location {
  file?: string;
  line?: number;
  column?: number;
  /** The text of that line. */
  excerpt?: string;
}

/** Every failure that the input or the options can cause. Any other exception is a bug in wavec. */
export class WavecError extends Error {
  static {
    // The library's bundle shortens names, and Node prints the class's.
    Object.defineProperty(WavecError, "name", { value: "WavecError" });
  }

  override readonly name = "WavecError";
  file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  readonly excerpt: string | undefined;
  /** What to do about it. */
  readonly hint: string | undefined;

  constructor(message: string, location: Location = {}, hint?: string) {
    super(message);
    this.file = location.file;
    this.line = location.line;
    this.column = location.column;
    this.excerpt = location.excerpt;
    this.hint = hint;
  }
}
