// What each further thread of `wavec -j N` starts with.
import { CodeCache } from "./code-cache.ts";

new CodeCache("compile").command.joinBatch();
