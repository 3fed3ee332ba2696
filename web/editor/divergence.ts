// Shades the divergent values and branches of the IR.
import type { Extension } from "@codemirror/state";
import { Decoration, type EditorView } from "@codemirror/view";
import type { FunctionShading } from "../protocol.ts";
import { decorateLines, Slot } from "./base.ts";

/** In the order of their lines. */
export const shading = new Slot<readonly FunctionShading[]>([]);

const DIVERGENT = Decoration.mark({ class: "divergent" });

/** Strings and comments are matched too, so that a name inside one is passed over. */
const NAMES = /%("[^"]*"|[-\w.$]+)|"[^"]*"|;.*/g;

export const functionAt = (view: EditorView, line: number): FunctionShading | undefined =>
  shading.get(view).findLast((each) => each.line <= line);

export const divergenceShading: Extension = [
  shading.field,
  decorateLines([shading], (view, { number, from, text }) => {
    const shaded = functionAt(view, number);
    if (shaded === undefined) return [];
    const marked: RegExpExecArray[] = [...text.matchAll(NAMES)].filter(([name]) => shaded.divergentNames.has(name));
    const branch = shaded.divergentBranchLines.has(number) && /(?<=^\s*)(br|switch)\b/.exec(text);
    if (branch) marked.push(branch);
    return marked.map(({ 0: word, index }) => DIVERGENT.range(from + index, from + index + word.length));
  }),
];

/** The name of the value under the cursor, or else the number of its line. */
export function subjectAtCursor({ state }: EditorView): string | number {
  const { head } = state.selection.main;
  const { from, text, number } = state.doc.lineAt(head);
  const isUnder = ({ 0: word, index }: RegExpExecArray): boolean =>
    index <= head - from && head - from <= index + word.length;
  const found = [...text.matchAll(NAMES)].find(isUnder);
  const isName = found?.[0].startsWith("%") && !/\blabel\s+$/.test(text.slice(0, found.index));
  return found && isName ? found[0] : number;
}
