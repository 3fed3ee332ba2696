// Links lines of IR and of assembly: a line and its code share a colour, and light up together.
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { Listing } from "../protocol.ts";
import { decorateLines, reveal, Slot } from "./base.ts";

const HUES = 6;

/** Which lines of the IR each line of one editor stands for. */
interface Colouring {
  irLinesAt(line: number): number[];
  hueOf(irLine: number): number;
}

const colouring = new Slot<Colouring | null>(null);
const lit = new Slot<readonly number[]>([]);

const lineColours = decorateLines([colouring, lit], (view, { number, from }) => {
  const colours = colouring.get(view);
  const irLines = colours?.irLinesAt(number) ?? [];
  if (colours === null || irLines.length === 0) return [];
  const isLit = irLines.some((line) => lit.get(view).includes(line));
  return [Decoration.line({ class: `linked hue-${colours.hueOf(irLines[0])}${isLit ? " lit" : ""}` }).range(from)];
});

export class Links {
  private source!: EditorView;
  private assembly!: EditorView;
  /** By IR line: the first line of its code, or 0. */
  private firstCode = new Int32Array();
  /** What is lit while the pointer is on no line. */
  private atCursor: readonly number[] = [];

  /** For both editors. */
  readonly extension: Extension = [
    colouring.field,
    lit.field,
    lineColours,
    EditorView.domEventHandlers({
      mousemove: ({ clientY }, view) => {
        const { from, bottom } = view.lineBlockAtHeight(clientY - view.documentTop);
        const irLines = clientY - view.documentTop > bottom ? [] : this.irLinesAt(view, from);
        this.light(irLines.length > 0 ? irLines : this.atCursor);
      },
      mouseleave: () => this.light(this.atCursor),
    }),
    EditorView.updateListener.of(({ view, selectionSet, docChanged }) => {
      if (selectionSet && !docChanged) this.followCursor(view);
    }),
  ];

  connect(source: EditorView, assembly: EditorView): void {
    this.source = source;
    this.assembly = assembly;
  }

  show({ irLines, pairedLines }: Listing): void {
    const firstCode = new Int32Array(this.source.state.doc.lines + 1);
    for (let line = irLines.length - 1; line > 0; line--)
      firstCode[irLines[line]] = firstCode[pairedLines[line]] = line;
    firstCode[0] = 0;
    let linked = 0;
    const hues = Uint8Array.from(firstCode, (code) => (code > 0 ? linked++ % HUES : 0));
    const hueOf = (irLine: number): number => hues[irLine];
    this.firstCode = firstCode;
    colouring.set(this.source, { hueOf, irLinesAt: (line) => (firstCode[line] > 0 ? [line] : []) });
    colouring.set(this.assembly, { hueOf, irLinesAt: (line) => [irLines[line], pairedLines[line]].filter(Boolean) });
  }

  /** For when the listing no longer belongs to the lines of the IR. */
  clear(): void {
    this.atCursor = [];
    this.light([]);
    for (const view of [this.source, this.assembly]) colouring.set(view, null);
  }

  private irLinesAt(view: EditorView, position: number): number[] {
    return colouring.get(view)?.irLinesAt(view.state.doc.lineAt(position).number) ?? [];
  }

  private light(irLines: readonly number[]): void {
    if (String(irLines) === String(lit.get(this.source))) return;
    for (const view of [this.source, this.assembly]) lit.set(view, irLines);
  }

  private followCursor(view: EditorView): void {
    this.atCursor = this.irLinesAt(view, view.state.selection.main.head);
    this.light(this.atCursor);
    const [irLine] = this.atCursor;
    if (irLine === undefined) return;
    if (view === this.source) reveal(this.assembly, this.firstCode[irLine]);
    else reveal(this.source, irLine);
  }
}
