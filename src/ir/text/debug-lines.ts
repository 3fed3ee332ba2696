// Finds the source line of an instruction from its `!dbg`, reading only the debug nodes on the way.
import { MAX_NESTING } from "../limits.ts";
import { type SourceLine, sourcePath } from "../module.ts";
import type { Parser } from "./parser.ts";

export class DebugLines {
  private readonly p: Parser;
  private readonly byPosition = new Map<number, SourceLine | null>();
  private readonly filesByScope = new Map<number, string | null>();

  constructor(p: Parser) {
    this.p = p;
  }

  at(position: number): SourceLine | null {
    let line = this.byPosition.get(position);
    if (line === undefined) {
      line = this.read(position);
      this.byPosition.set(position, line);
    }
    return line;
  }

  private read(position: number): SourceLine | null {
    const node = numberAfter("!dbg !", this.restOfLine(position));
    const location = this.nodeText(node);
    // A function's own node is the line of its prologue.
    const file = this.fileOf(location.includes("!DISubprogram(") ? node : numberAfter("scope: !", location), 0);
    if (file === null) return null;
    return {
      file,
      line: Math.max(numberAfter("line: ", location), 0),
      column: Math.max(numberAfter("column: ", location), 0),
    };
  }

  private fileOf(scope: number, depth: number): string | null {
    if (scope < 0 || depth > MAX_NESTING) return null;
    let file = this.filesByScope.get(scope);
    if (file === undefined) {
      const text = this.nodeText(scope);
      const own = numberAfter("file: !", text);
      if (text.includes("!DIFile("))
        file = sourcePath(this.string(scope, text, "directory"), this.string(scope, text, "filename"));
      else file = this.fileOf(own >= 0 ? own : numberAfter("scope: !", text), depth + 1);
      this.filesByScope.set(scope, file);
    }
    return file;
  }

  private string(node: number, text: string, field: string): string {
    const at = text.indexOf(`${field}: "`);
    if (at < 0) return "";
    this.p.seek(this.p.metadata[node]!.position + at + field.length + 2);
    return this.p.takeString();
  }

  private nodeText(number: number): string {
    const node = number < 0 ? undefined : this.p.metadata[number];
    return node ? this.restOfLine(node.position) : "";
  }

  /** With its strings blanked, so that nothing in them reads as a field. */
  private restOfLine(position: number): string {
    const { source } = this.p;
    const text = source.text.slice(position, source.lineEnd(position));
    return text.includes('"') ? text.replace(/"[^"]*"/g, (string) => `"${" ".repeat(string.length - 2)}"`) : text;
  }
}

function numberAfter(label: string, text: string): number {
  const at = text.indexOf(label);
  const number = at < 0 ? Number.NaN : Number.parseInt(text.slice(at + label.length), 10);
  return Number.isNaN(number) ? -1 : number;
}
