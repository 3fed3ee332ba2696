/**
 * Properties, then names, then their signature.
 *
 * Properties: `pure` alone for none; `reads` and `writes`, which `-args` or `-hidden` narrows; `convergent`,
 * `speculatable`, `may-not-return`; `uniform` or `divergent` where that does not follow from the operands.
 *
 * Names: blanks separate them, and `{a,b}` stands for each of its choices.
 *
 * Signature: results, `<-`, parameters. Several results make a struct. `i32`, `f16`, `v4f32`, `p3`, `token` and `md` are
 * fixed types. `any`, `int`, `fp`, `ptr` and `vec` are overloaded, and `int`, `fp` and `ptr` include vectors. `$1` repeats
 * the second overloaded type; `mask` is i1 in the shape of the first, and `element` its element. `#` marks a constant,
 * and `...` any further operands.
 */
export type Table = Record<string, Record<string, string>>;

export interface Definition {
  properties: string;
  signature: string;
}

function expand(pattern: string): string[] {
  const open = pattern.indexOf("{");
  if (open < 0) return [pattern];
  const close = pattern.indexOf("}", open);
  const rests = expand(pattern.slice(close + 1));
  const choices = pattern.slice(open + 1, close).split(",");
  return choices.flatMap((choice) => rests.map((rest) => pattern.slice(0, open) + choice + rest));
}

/** Maps patterns to what they stand for. A pattern is expanded only once a name starts as it does. */
export class NameIndex<T> {
  private readonly expanded = new Map<string, T>();
  private patterns: { start: string; pattern: string; meaning: T }[] = [];

  add(names: string, meaning: T): void {
    for (const pattern of names.split(" ")) {
      const open = pattern.indexOf("{");
      if (open < 0) this.expanded.set(pattern, meaning);
      else this.patterns.push({ start: pattern.slice(0, open), pattern, meaning });
    }
  }

  get(name: string): T | undefined {
    if (!this.expanded.has(name)) this.expandWhere((start) => name.startsWith(start));
    return this.expanded.get(name);
  }

  names(): string[] {
    this.expandWhere(() => true);
    return [...this.expanded.keys()];
  }

  private expandWhere(isWanted: (start: string) => boolean): void {
    this.patterns = this.patterns.filter(({ start, pattern, meaning }) => {
      if (!isWanted(start)) return true;
      for (const name of expand(pattern)) this.expanded.set(name, meaning);
      return false;
    });
  }
}

export function indexTable(table: Table): NameIndex<Definition> {
  const index = new NameIndex<Definition>();
  for (const properties in table) {
    for (const names in table[properties]) index.add(names, { properties, signature: table[properties][names] });
  }
  return index;
}

/** For the families that are made by loops. */
export function addRow(table: Table, properties: string, names: string, signature: string): void {
  table[properties] ??= {};
  table[properties][names] = signature;
}
