// What the three editors share.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { type Extension, StateEffect, StateField, Transaction } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Problem } from "../protocol.ts";

/** Tab is left to move the focus, and Mod-Enter to run. */
const KEYS = [...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...searchKeymap];

export function createEditor(parent: HTMLElement, label: string, extensions: Extension): EditorView {
  return new EditorView({
    parent,
    extensions: [
      EditorView.contentAttributes.of({ "aria-label": label }),
      highlightSpecialChars(),
      syntaxHighlighting(classHighlighter),
      search({ top: true }),
      keymap.of(KEYS),
      extensions,
    ],
  });
}

export const editable = (onEdit: (update: ViewUpdate) => void): Extension => [
  lineNumbers(),
  history(),
  keymap.of([...historyKeymap, ...lintKeymap]),
  EditorView.updateListener.of((update) => update.docChanged && onEdit(update)),
];

/** One undo brings the old text back. */
export function replaceText(view: EditorView, text: string): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: 0 },
    annotations: view.state.doc.length === 0 ? Transaction.addToHistory.of(false) : isolateHistory.of("full"),
    scrollIntoView: true,
  });
}

const lineAt = ({ state: { doc } }: EditorView, line: number) => doc.line(Math.min(Math.max(line, 1), doc.lines));

export function goToLine(view: EditorView, line: number, column = 1): void {
  const { from, to } = lineAt(view, line);
  const anchor = Math.min(from + column - 1, to);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 }) });
  view.focus();
}

/** Scrolls only up or down, and only as far as it must. */
export function reveal(view: EditorView, line: number): void {
  const { top, bottom } = view.lineBlockAt(lineAt(view, line).from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight - 20) view.scrollDOM.scrollTop = top - clientHeight / 3;
}

/** Underlines the word where each problem lies. */
export function markProblems(view: EditorView, problems: Problem[], severity: Diagnostic["severity"]): void {
  const diagnostics = problems.flatMap(({ message, hint, line, column = 1 }): Diagnostic[] => {
    if (!line) return [];
    const { from, text } = lineAt(view, line);
    const start = Math.max(Math.min(column, text.length) - 1, 0);
    const end = start + /^\s*[^\s,]*/.exec(text.slice(start))![0].length;
    return [{ from: from + start, to: from + end, severity, message: hint ? `${message}\n${hint}` : message }];
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/** A value that is kept in an editor's state, so that what is drawn from it is drawn again when it is set. */
export class Slot<Value> {
  readonly field: StateField<Value>;
  readonly effect = StateEffect.define<Value>();

  constructor(initial: Value) {
    this.field = StateField.define({
      create: () => initial,
      update: (value, { effects }) => {
        const found = effects.findLast((effect) => effect.is(this.effect));
        return found ? found.value : value;
      },
    });
  }

  get({ state }: Pick<EditorView, "state">): Value {
    return state.field(this.field);
  }

  set(view: EditorView, value: Value): void {
    if (value !== this.get(view)) view.dispatch({ effects: this.effect.of(value) });
  }

  changedIn({ state, startState }: ViewUpdate): boolean {
    return state.field(this.field) !== startState.field(this.field);
  }
}

export interface VisibleLine {
  number: number;
  from: number;
  text: string;
}

type Ranges = ReturnType<Decoration["range"]>[];

/** Decorates only the lines in view, so that the cost does not grow with the text. */
export function decorateLines(
  slots: Pick<Slot<unknown>, "changedIn">[],
  decorate: (view: EditorView, line: VisibleLine) => Ranges,
): Extension {
  const build = (view: EditorView): DecorationSet => {
    const lines = view.viewportLineBlocks.map(({ from }) => view.state.doc.lineAt(from));
    return Decoration.set(
      lines.flatMap((line) => decorate(view, line)),
      true,
    );
  };
  return ViewPlugin.define(
    (view) => ({
      decorations: build(view),
      update(update) {
        if (update.docChanged || update.viewportChanged || slots.some((slot) => slot.changedIn(update)))
          this.decorations = build(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
