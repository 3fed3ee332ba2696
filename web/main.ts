// Starts the page, and connects what is around the workbench: examples, files, the URL and the theme.
import { Client } from "./client.ts";
import { byId, debounced } from "./dom.ts";
import { EXAMPLES, exampleWith } from "./examples.ts";
import { acceptFiles } from "./files.ts";
import { setUpZoom } from "./panels/graph.ts";
import { setUpSettings } from "./settings.ts";
import { makeSplitter } from "./splitter.ts";
import { setUpTheme } from "./theme.ts";
import { decodeState, encodeState, initialState } from "./url.ts";
import { Workbench } from "./workbench.ts";

const SAVE_DELAY = 400;
const NOT_IN_LINK = "This input is too large for a link, or is not text.";

const compiler = new Client();
const saveSoon = debounced(() => void save());
const workbench = new Workbench(compiler, () => saveSoon(SAVE_DELAY));
const exampleChooser = byId<HTMLSelectElement>("example");

const clearNoticeSoon = debounced(() => byId("notice").replaceChildren());

function notify(text: string): void {
  byId("notice").textContent = text;
  clearNoticeSoon(6000);
}

/** Whether the URL holds what the page shows. */
let isSaved = true;

async function save(): Promise<void> {
  const state = workbench.state();
  exampleChooser.value = (state && exampleWith(state.source, state.launch)?.name) ?? "";
  const fragment = state && (await encodeState(state));
  if (fragment === null && isSaved) notify(NOT_IN_LINK);
  isSaved = fragment !== null;
  history.replaceState(null, "", `#${fragment ?? ""}`);
}

async function load(): Promise<void> {
  const state = await decodeState(location.hash.slice(1)).catch(() => {
    notify("The link is damaged, so this is an example.");
    return initialState();
  });
  workbench.restore(state);
  exampleChooser.value = exampleWith(state.source, state.launch)?.name ?? "";
}

/** Back then returns to what is being replaced. */
async function keepInHistory(): Promise<void> {
  await save();
  if (isSaved) history.pushState(null, "", location.href);
}

function setUpToolbar(): void {
  const own = Object.assign(new Option("Examples", ""), { disabled: true });
  exampleChooser.append(own, ...EXAMPLES.map(({ name, title }) => new Option(title, name)));
  exampleChooser.addEventListener("change", async () => {
    const example = EXAMPLES.find(({ name }) => name === exampleChooser.value)!;
    await keepInHistory();
    exampleChooser.value = example.name;
    workbench.setTexts(example.source, example.launch);
  });
  acceptFiles((files) => void keepInHistory().then(() => workbench.open(files)), notify);
  byId("share").addEventListener("click", async () => {
    await save();
    try {
      if (isSaved) await navigator.clipboard.writeText(location.href);
      notify(isSaved ? "The link is copied." : NOT_IN_LINK);
    } catch {
      notify("Copy the link from the address bar.");
    }
  });
}

setUpTheme();
setUpZoom();
makeSplitter(byId("column-splitter"), 52);
makeSplitter(byId("row-splitter"), 70);
// Only the worker has the compiler, and so the names of its passes.
compiler.ask("passes", null, ({ value: passes = [] }) => {
  setUpSettings(passes, () => workbench.onSettings());
  setUpToolbar();
  window.addEventListener("popstate", load);
  window.addEventListener("beforeunload", (event) => {
    if (!isSaved && workbench.isEdited) event.preventDefault();
  });
  void load();
});
