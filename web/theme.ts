import { byId } from "./dom.ts";

const KEY = "wavec-theme";

/** The page follows the system until the button says otherwise. */
export function setUpTheme(): void {
  const { style } = document.documentElement;
  const system = (): string => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const stored = (action: () => void): void => {
    try {
      action();
    } catch {
      // A browser may refuse storage. The choice then lasts as long as the page.
    }
  };
  stored(() => style.setProperty("color-scheme", localStorage.getItem(KEY)));
  byId("theme").addEventListener("click", () => {
    const chosen = (style.colorScheme || system()) === "dark" ? "light" : "dark";
    style.colorScheme = chosen === system() ? "" : chosen;
    stored(() => localStorage.setItem(KEY, style.colorScheme));
  });
}
