import { compile } from "../../src/index.ts";
import type { Compiler } from "./trial.ts";

export const wavec: Compiler = (source, settings) =>
  compile(source, { ...settings, filetype: "hsaco", verify: true }).output as Uint8Array;
