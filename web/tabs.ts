// A row of tabs. Each names its panel in `aria-controls`, and tools name theirs in `data-for`.
import { byId } from "./dom.ts";

const panelOf = (tab: Element): string => tab.getAttribute("aria-controls")!;

export class Tabs {
  /** The id of the panel that shows. */
  current = "";
  private readonly list: HTMLElement;
  private readonly tabs: HTMLElement[];
  private readonly onChange: () => void;

  constructor(id: string, onChange: () => void = () => {}) {
    this.list = byId(id);
    this.tabs = [...this.list.querySelectorAll<HTMLElement>("[role=tab]")];
    this.onChange = onChange;
    for (const tab of this.tabs) {
      tab.id = `${panelOf(tab)}-tab`;
      byId(panelOf(tab)).setAttribute("aria-labelledby", tab.id);
      // Keys must be able to scroll a panel that is no editor.
      if (byId(panelOf(tab)).matches(".sheet")) byId(panelOf(tab)).tabIndex = 0;
      tab.addEventListener("click", () => this.show(panelOf(tab)));
    }
    this.list.addEventListener("keydown", (event) => this.onKey(event));
    this.select(this.tabs[0]);
  }

  show(panel: string): void {
    const tab = this.tabs.find((each) => panelOf(each) === panel);
    if (tab === undefined || panel === this.current) return;
    this.select(tab);
    this.onChange();
  }

  private select(chosen: HTMLElement): void {
    this.current = panelOf(chosen);
    for (const tab of this.tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(panelOf(tab)).hidden = tab !== chosen;
    }
    for (const tools of this.list.parentElement!.querySelectorAll<HTMLElement>("[data-for]"))
      tools.hidden = tools.dataset.for !== this.current;
  }

  private onKey(event: KeyboardEvent): void {
    const at = this.tabs.findIndex((tab) => panelOf(tab) === this.current);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const tab = this.tabs.at(next % this.tabs.length)!;
    tab.focus();
    this.show(panelOf(tab));
  }
}
