/** What a run of the fuzzer covered, and which seeds failed. */
export class Tally {
  readonly counts = new Map<string, Map<string, number>>();
  readonly seedsByKind = new Map<string, number[]>();

  count(topic: string, name: string, amount = 1): void {
    if (!this.counts.has(topic)) this.counts.set(topic, new Map());
    const counts = this.counts.get(topic)!;
    counts.set(name, (counts.get(name) ?? 0) + amount);
  }

  /** Returns how many seeds have failed in this way. */
  fail(kind: string, seed: number): number {
    if (!this.seedsByKind.has(kind)) this.seedsByKind.set(kind, []);
    return this.seedsByKind.get(kind)!.push(seed);
  }

  add({ counts, seedsByKind }: Tally): void {
    for (const [topic, names] of counts) for (const [name, amount] of names) this.count(topic, name, amount);
    for (const [kind, seeds] of seedsByKind) for (const seed of seeds) this.fail(kind, seed);
  }

  get failures(): number {
    return [...this.seedsByKind.values()].flat().length;
  }

  toString(): string {
    const listed = (counts: Map<string, number>): string[] =>
      [...counts.keys()].sort().map((name) => `${counts.get(name)} ${name}`);
    return [
      ...Array.from(this.counts, ([topic, counts]) => `${topic}: ${listed(counts).join(", ")}`),
      ...Array.from(this.seedsByKind, ([kind, seeds]) => `${seeds.length} x ${kind}\n    seeds ${seeds.slice(0, 30)}`),
    ].join("\n");
  }
}
