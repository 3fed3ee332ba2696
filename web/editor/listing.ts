// The output's editor, with a bar of register pressure beside each instruction.
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter } from "@codemirror/view";
import { byId, element } from "../dom.ts";
import type { Listing } from "../protocol.ts";
import { createEditor, Slot } from "./base.ts";
import { ASSEMBLY, IR } from "./languages.ts";

interface Pressure {
  /** By line. */
  counts: Int16Array;
  most: number;
}

class Bar extends GutterMarker {
  private readonly count: number;
  private readonly most: number;

  constructor(count: number, most: number) {
    super();
    this.count = count;
    this.most = most;
  }

  override eq(other: Bar): boolean {
    return this.count === other.count && this.most === other.most;
  }

  override toDOM(): Node {
    const bar = element("div", this.count === this.most ? "pressure peak" : "pressure", String(this.count));
    bar.style.setProperty("--fill", `${(100 * this.count) / this.most}%`);
    return bar;
  }
}

const FILES = (["vgprs", "sgprs"] as const).map((name) => ({ name, slot: new Slot<Pressure | null>(null) }));

const pressureGutters: Extension = FILES.map(({ name, slot }) => [
  slot.field,
  gutter({
    class: name,
    lineMarker(view, { from }) {
      const pressure = slot.get(view);
      const count = pressure?.counts[view.state.doc.lineAt(from).number] ?? -1;
      return count < 0 ? null : new Bar(count, pressure!.most);
    },
    lineMarkerChange: (update) => slot.changedIn(update),
  }),
]);

const language = new Compartment();

export const createListing = (links: Extension): EditorView =>
  createEditor(byId("assembly"), "Assembly", [
    EditorState.readOnly.of(true),
    EditorState.tabSize.of(2),
    language.of(ASSEMBLY),
    pressureGutters,
    links,
  ]);

/** The view stays where it was, so that one can watch a place change. */
export function showListing(view: EditorView, listing: Listing, isAssembly: boolean): void {
  const { scrollTop } = view.scrollDOM;
  const pressures = FILES.map(({ name, slot }) => {
    const counts = listing[name];
    return slot.effect.of({ counts, most: counts.reduce((most, count) => Math.max(most, count), 1) });
  });
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: listing.text },
    effects: [...pressures, language.reconfigure(isAssembly ? ASSEMBLY : IR)],
  });
  view.scrollDOM.scrollTop = scrollTop;
  byId("assembly").classList.toggle("plain", listing.vgprs.length === 0);
}
