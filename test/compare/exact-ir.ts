/** IR without the freedoms that let two right compilers round differently. */
export function withExactFloats(source: string): string {
  const exact = source
    .replace(/(?<= )(?:(?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc) )+/g, "")
    .replace(/, !fpmath !\d+/g, "")
    .replace(/ ?nofpclass\([^)]*\)/g, "")
    .replace(/"(less-precise-fpmad|[a-z-]+-fp-math)"="true"/g, '"$1"="false"')
    .replaceAll("@llvm.fmuladd.", "@llvm.fma.")
    // Each compiler has its own formula for these, so they become the nearest thing that is one instruction.
    .replace(/@llvm\.(exp|log)(?:10)?\./g, (_, name) => `@llvm.${name}2.`);
  const declared = new Set<string>();
  const once = (line: string, name: string): string => (declared.size < declared.add(name).size ? line : "");
  return exact.replace(/^declare .*(@llvm\.(?:fma|exp2|log2)\.\w+).*$/gm, once);
}

/** IR in which every undefined value of an instruction is zero. Compilers may store anything for one. */
export const withoutUndefined = (source: string): string =>
  source.replace(/^[ \t].*/gm, (line) => line.replace(/(?<=[ <(])(undef|poison)\b/g, "zeroinitializer"));
