// Checks what callers of the library pass, since JavaScript and JSON have no types.
import { WavecError } from "./error.ts";

export type Rule = readonly [wanted: string, holds: (value: unknown) => boolean];
export type Rules<Options> = Record<keyof Options, Rule>;

/** The bytes may come from another realm, such as a test runner's. */
const isBytes = (value: unknown): boolean =>
  value instanceof Uint8Array || Object.prototype.toString.call(value) === "[object Uint8Array]";

export const BYTES: Rule = ["a Uint8Array", isBytes];
export const CALLBACK: Rule = ["a function", (value) => typeof value === "function"];
export const COUNT: Rule = [
  "an integer that is not negative",
  (value) => Number.isSafeInteger(value) && Number(value) >= 0,
];
export const LIST: Rule = ["an array", Array.isArray];
export const OBJECT: Rule = ["an object", (value) => typeof value === "object" && value !== null];
export const SWITCH: Rule = ["true or false", (value) => typeof value === "boolean"];
export const TEXT: Rule = ["a string", (value) => typeof value === "string"];
export const TEXT_OR_BYTES: Rule = ["a string or a Uint8Array", (value) => typeof value === "string" || isBytes(value)];

export const oneOf = (...choices: readonly unknown[]): Rule => [
  `one of ${choices.join(", ")}`,
  (value) => choices.includes(value),
];

function describe(value: unknown): string {
  if (typeof value === "string") return value.length > 40 ? "a string" : JSON.stringify(value);
  if (typeof value !== "object" || value === null) return typeof value === "function" ? "a function" : String(value);
  return "output" in value ? "all that compile returned, not its output" : Object.prototype.toString.call(value);
}

export function checkArgument(name: string, value: unknown, [wanted, holds]: Rule): void {
  if (!holds(value)) throw new WavecError(`${name} must be ${wanted}, but is ${describe(value)}`);
}

/** An option that is undefined is absent, and one without a rule is passed over. */
export function checkOptions(options: object, rules: Record<string, Rule>): void {
  checkArgument("the options", options, OBJECT);
  for (const name in options) {
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined && Object.hasOwn(rules, name)) checkArgument(name, value, rules[name]);
  }
}
