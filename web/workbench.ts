// The editors and panels, and what each of them asks for when another changes.
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { Client } from "./client.ts";
import { byId, debounced } from "./dom.ts";
import { createEditor, editable, goToLine, markProblems, replaceText } from "./editor/base.ts";
import { divergenceShading, functionAt, shading, subjectAtCursor } from "./editor/divergence.ts";
import { IR, JSON_TEXT } from "./editor/languages.ts";
import { Links } from "./editor/links.ts";
import { createListing, showListing } from "./editor/listing.ts";
import type { OpenedFile } from "./files.ts";
import { showExplanations } from "./panels/explanation.ts";
import { markBlock, showGraph } from "./panels/graph.ts";
import { type GoTo, showError, showRemarks } from "./panels/messages.ts";
import { showStats, showSummary } from "./panels/stats.ts";
import type { Compiled, FunctionShading, Input, Problem } from "./protocol.ts";
import { Runner } from "./runner.ts";
import { compileOptions, readSettings, writeSettings } from "./settings.ts";
import { Tabs } from "./tabs.ts";
import type { PageState } from "./url.ts";

/** The pause in typing, in milliseconds, after which work starts. It grows with the time that compiling takes. */
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [60, 500];

export class Workbench {
  /** The user has typed in the IR since it was loaded. */
  isEdited = false;
  private readonly compiler: Client;
  private readonly onChange: () => void;
  private readonly links = new Links();
  private readonly source: EditorView;
  private readonly launch: EditorView;
  private readonly listing = createListing(this.links.extension);
  private readonly inputTabs = new Tabs("input-tabs");
  private readonly inspectorTabs = new Tabs("inspector-tabs");
  private readonly outputTabs = new Tabs("output-tabs", () => this.onView());
  private readonly functionChooser = byId<HTMLSelectElement>("function");
  private readonly compileSoon = debounced(() => this.compile());
  private readonly refreshSoon = debounced(() => this.refreshView());
  private readonly runner: Runner;
  /** Bitcode or an object, which stands in for the editor's text until that is edited. */
  private binary: Uint8Array | null = null;
  /** What the output was made from, while that is what the editor holds. */
  private current: { input: Input; compiled: Compiled } | null = null;
  private pause = SHORTEST_PAUSE;

  private readonly goTo: GoTo = ({ line = 1, column, inLaunch }) => {
    this.inputTabs.show(inLaunch ? "launch" : "source");
    goToLine(inLaunch ? this.launch : this.source, line, column);
  };

  constructor(compiler: Client, onChange: () => void) {
    this.compiler = compiler;
    this.onChange = onChange;
    this.source = createEditor(byId("source"), "LLVM IR", [
      IR,
      editable((update) => this.onEdit(update)),
      divergenceShading,
      this.links.extension,
      EditorView.updateListener.of((update) => update.selectionSet && !update.docChanged && this.onCursor(update)),
    ]);
    this.launch = createEditor(byId("launch"), "Launch file", [JSON_TEXT, editable(() => this.onLaunchEdit())]);
    this.links.connect(this.source, this.listing);
    this.runner = new Runner(this.goTo, (problem) =>
      markProblems(this.launch, problem?.inLaunch ? [problem] : [], "error"),
    );
    this.functionChooser.addEventListener("change", () => this.onFunction());
    byId("start").addEventListener("click", () => this.run());
    window.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.run();
    });
  }

  /** Null while a binary file is open. */
  state(): PageState | null {
    if (this.binary !== null) return null;
    const [source, launch] = [this.source, this.launch].map(({ state }) => state.doc.toString());
    return { source, launch, settings: readSettings(), view: this.outputTabs.current };
  }

  restore({ source, launch, settings, view }: PageState): void {
    writeSettings(settings);
    this.setTexts(source, launch);
    this.outputTabs.show(view);
  }

  setTexts(source: string, launch: string): void {
    replaceText(this.launch, launch);
    this.setSource(source);
  }

  open(files: OpenedFile[]): void {
    this.inputTabs.show(files.every(({ kind }) => kind === "launch") ? "launch" : "source");
    for (const file of files) this.load(file);
  }

  onSettings(): void {
    this.outdate(0);
  }

  private load(file: OpenedFile): void {
    if (file.kind === "binary") {
      this.setSource(`; ${file.name.replace(/[\r\n]/g, " ")} is open. It is not text, so it is not shown.\n`);
      this.binary = file.bytes;
    } else if (file.kind === "launch") {
      replaceText(this.launch, file.text);
    } else {
      writeSettings({ cpu: /"target-cpu"="(gfx[-\w]+)"/.exec(file.text)?.[1] });
      this.setSource(file.text);
    }
  }

  private setSource(text: string): void {
    replaceText(this.source, text);
    this.links.clear();
    shading.set(this.source, []);
    showExplanations([], this.goTo);
    this.listing.scrollDOM.scrollTop = 0;
    this.isEdited = false;
    this.outdate(0);
  }

  private onEdit({ state, startState }: ViewUpdate): void {
    this.binary = null;
    this.isEdited = true;
    if (state.doc.lines !== startState.doc.lines) this.links.clear();
    this.outdate(this.pause);
  }

  private onLaunchEdit(): void {
    this.refreshSoon(LONGEST_PAUSE);
    this.onChange();
  }

  private onView(): void {
    this.refreshView();
    this.onChange();
  }

  private outdate(delay: number): void {
    this.current = null;
    this.compiler.forget("compile", "shade", "explain", "graph");
    this.setStatus("busy", "Compiling…");
    this.compileSoon(delay);
    this.onChange();
  }

  private compile(): void {
    const settings = readSettings();
    const input = { source: this.binary ?? this.source.state.doc.toString(), options: compileOptions(settings) };
    const request = { ...input, pass: settings.pass, directives: settings.directives !== "" };
    this.compiler.ask("compile", request, ({ value, problem }) => {
      if (problem) this.onProblem(problem);
      else this.onCompiled(input, value, settings.pass === "");
    });
    this.compiler.ask("shade", input, ({ value }) => this.onShaded(value));
  }

  private onProblem(problem: Problem): void {
    this.links.clear();
    markProblems(this.source, [problem], "error");
    showError(problem, this.goTo);
    this.inspectorTabs.show("messages");
    this.setStatus("failed", problem.line ? `Error on line ${problem.line}` : "Error");
    byId("output").classList.add("outdated");
  }

  private onCompiled(input: Input, compiled: Compiled, isAssembly: boolean): void {
    const { listing, remarks, milliseconds } = compiled;
    this.current = { input, compiled };
    this.pause = Math.min(Math.max(milliseconds, SHORTEST_PAUSE), LONGEST_PAUSE);
    // An object is for its own chip.
    if (this.binary !== null) writeSettings({ cpu: compiled.stats[0]?.cpu });
    showListing(this.listing, listing, isAssembly);
    this.links.show(listing);
    markProblems(this.source, remarks, "info");
    showRemarks(remarks, this.goTo);
    this.setStatus("fine", `Compiled in ${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`);
    byId("output").classList.remove("outdated");
    if (this.outputTabs.current !== "graph") this.refreshView();
  }

  /** `functions` is undefined where the input is no valid IR. The old shading then stays. */
  private onShaded(functions: FunctionShading[] | undefined): void {
    if (functions !== undefined) {
      const chosen = this.functionChooser.value;
      this.functionChooser.replaceChildren(
        ...functions.map(({ name }) => new Option(`@${name}`, name, false, name === chosen)),
      );
      if (this.binary === null) shading.set(this.source, functions);
    }
    this.onFunction();
    if (this.isEdited && functions !== undefined) this.explain();
  }

  private get cursorLine(): number {
    const { doc, selection } = this.source.state;
    return doc.lineAt(selection.main.head).number;
  }

  private onCursor({ transactions }: ViewUpdate): void {
    const name = functionAt(this.source, this.cursorLine)?.name;
    if (name !== undefined && name !== this.functionChooser.value) {
      this.functionChooser.value = name;
      this.onFunction();
    }
    markBlock(this.cursorLine);
    // Following a step of a chain leaves the chain in view.
    if (!transactions.some((each) => each.isUserEvent("select"))) return;
    this.explain();
    if (this.current !== null && typeof subjectAtCursor(this.source) === "string")
      this.inspectorTabs.show("explanation");
  }

  private onFunction(): void {
    const functions = this.current?.compiled.stats;
    if (functions) showSummary(functions.find(({ name }) => name === this.functionChooser.value) ?? functions[0]);
    if (this.outputTabs.current === "graph") this.refreshView();
  }

  private explain(): void {
    const name = functionAt(this.source, this.cursorLine)?.name;
    if (this.current === null || name === undefined) return;
    const request = { ...this.current.input, subject: subjectAtCursor(this.source), function: name };
    this.compiler.ask("explain", request, ({ value = [] }) => showExplanations(value, this.goTo));
  }

  private run(): void {
    if (this.outputTabs.current === "run") this.refreshView();
    else this.outputTabs.show("run");
    // On a narrow screen the output is below the editor.
    byId("output").scrollIntoView({ block: "nearest" });
  }

  /** Only the tab that shows is kept up to date. */
  private refreshView(): void {
    if (this.current === null) return;
    const { input, compiled } = this.current;
    const view = this.outputTabs.current;
    if (view === "stats") showStats(compiled.stats, this.goTo);
    if (view === "run") this.runner.start({ ...input, launch: this.launch.state.doc.toString() });
    if (view === "graph") {
      this.compiler.ask("graph", { ...input, function: this.functionChooser.value }, (reply) => {
        showGraph(reply, this.goTo);
        markBlock(this.cursorLine);
      });
    }
  }

  private setStatus(kind: "busy" | "fine" | "failed", text: string): void {
    const status = byId("status");
    status.className = kind;
    status.textContent = text;
  }
}
