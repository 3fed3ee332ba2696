// The choices that the page's controls make. Each control is the only place that holds its value.
import { CHIPS } from "../src/isa/chips.ts";
import { byId } from "./dom.ts";
import type { Input } from "./protocol.ts";

/** By the id of the control, which is also the name in the URL. */
export const DEFAULTS = { cpu: "gfx1100", wave: "", optimize: "2", maxVgprs: "", pass: "", directives: "" };

export type Settings = typeof DEFAULTS;

const NAMES = Object.keys(DEFAULTS) as (keyof Settings)[];
const controlOf = (name: keyof Settings) => byId<HTMLInputElement | HTMLSelectElement>(name);
const isCheckbox = (control: HTMLElement): control is HTMLInputElement => control.matches("[type=checkbox]");

export function readSettings(): Settings {
  const settings = { ...DEFAULTS };
  for (const name of NAMES) {
    const control = controlOf(name);
    settings[name] = isCheckbox(control) ? (control.checked ? "1" : "") : control.value;
  }
  return settings;
}

/** A value that its control does not offer gives the default. */
export function writeSettings(settings: Partial<Settings>): void {
  for (const name of NAMES) {
    const [control, value] = [controlOf(name), settings[name]];
    if (value === undefined) continue;
    if (isCheckbox(control)) {
      control.checked = value !== "";
      continue;
    }
    control.value = value;
    if (control.value !== value) control.value = DEFAULTS[name];
  }
}

export function setUpSettings(passes: readonly string[], onChange: () => void): void {
  for (const generation of new Set(CHIPS.map((chip) => chip.generation))) {
    const group = Object.assign(document.createElement("optgroup"), { label: `gfx${generation}` });
    group.append(...CHIPS.filter((chip) => chip.generation === generation).map(({ name }) => new Option(name)));
    controlOf("cpu").append(group);
  }
  controlOf("pass").append(new Option("final code", ""), ...passes.map((name) => new Option(`after ${name}`, name)));
  for (const name of NAMES) controlOf(name).addEventListener("change", onChange);
}

export function compileOptions({ cpu, wave, optimize, maxVgprs }: Settings): Input["options"] {
  return {
    cpu,
    features: wave === "" ? undefined : `+wavefrontsize${wave}`,
    optimize: Number(optimize),
    maxVgprs: maxVgprs === "" ? undefined : Math.floor(Number(maxVgprs)),
  };
}
