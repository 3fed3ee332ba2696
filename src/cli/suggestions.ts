// Hints for words that wavec doesn't know.

/** A flag's name without its dashes. */
export const bare = (name: string): string => name.replace(/^--?/, "");

export function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length];
}

/** What other tools call a command or a flag of wavec's. */
const SYNONYMS: [pattern: RegExp, meant: string][] = [
  [/^(assemble|as)$/, "asm"],
  [/^(disassemble|objdump)$/, "disasm"],
  [/^(explain|divergence)$/, "uniformity"],
  [/^(emulate|execute)$/, "run"],
  [/^(S|c|emit)$/, "-filetype"],
  [/^(out|output)$/, "-o"],
  [/^(jobs|threads)$/, "-j"],
  [/^(arch|offload-arch|gpu|chip)$/, "-mcpu"],
  [/^target$/, "-mtriple"],
  [/^(features|m?wavefrontsize\d*|wave\d*)$/, "-mattr"],
  [/^(block|local|local-size)$/, "--workgroup"],
  [/^(global|global-size)$/, "--grid"],
  [/^[vV]$/, "--version"],
];

function closest(word: string, choices: readonly string[]): string | undefined {
  const distance = (choice: string): number => editDistance(word.slice(0, 80), bare(choice));
  const [nearest] = choices.toSorted((a, b) => distance(a) - distance(b));
  return 2 * distance(nearest) <= Math.min(word.length, bare(nearest).length) ? nearest : undefined;
}

/** A hint that names the choice which an unknown word seems to mean, if there is one. */
export function suggestion(word: string, choices: readonly string[]): string | undefined {
  const synonym = SYNONYMS.find(([pattern, meant]) => pattern.test(word) && choices.includes(meant));
  const meant = synonym?.[1] ?? closest(word, choices);
  return meant && `did you mean ${meant}?`;
}
