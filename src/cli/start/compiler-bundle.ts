// The entry of the bundle that only compiles. With nothing loaded on demand it is smaller, and starts 4 ms sooner.
import * as compile from "../commands/compile.ts";
import { COMMANDS } from "../table.ts";

COMMANDS[0].load = async () => compile;

export { joinBatch } from "../batch/share.ts";
export { start } from "../main.ts";
