import { MAX_CODE_ALIGNMENT, MAX_NESTING } from "./limits.ts";
import type { AliasSymbol, Global, Module } from "./module.ts";

const isAlias = (symbol: Global): symbol is AliasSymbol => symbol.kind === "alias";

/** Checks what the readers can't see in one global at a time. */
export function checkGlobals(module: Module): void {
  for (const symbol of module.globals) {
    if (isAlias(symbol)) checkAlias(module, symbol);
    if (symbol.kind === "function" && symbol.align > MAX_CODE_ALIGNMENT)
      throw module.error(symbol.position, `a function's alignment can be at most ${MAX_CODE_ALIGNMENT}`);
  }
}

function checkAlias(module: Module, alias: AliasSymbol): void {
  let reached = [alias];
  for (let steps = 0; reached.length > 0; steps++) {
    if (steps === MAX_NESTING)
      throw module.error(alias.position, `the alias @${alias.name} leads to itself, or through ${MAX_NESTING} others`);
    reached = [...new Set(reached.flatMap(({ references }) => references.filter(isAlias)))];
  }
}
