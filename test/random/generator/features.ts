/** What a random program may contain, beyond i1 and i32 arithmetic. Each seed uses a random subset. */
export const FEATURES = [
  "branches",
  "loops",
  "switches",
  "gotos",
  "irreducible",
  "returns",
  "narrow",
  "i64",
  "odd-widths",
  "division",
  "float",
  "double",
  "half",
  "vectors",
  "aggregates",
  "global",
  "lds",
  "private",
  "flat",
  "unaligned",
  "transfers",
  "atomics",
  "barriers",
  "calls",
  "indirect",
  "pressure",
  "cross-lane",
  "regions",
] as const;

export type Feature = (typeof FEATURES)[number];
export type Features = ReadonlySet<Feature>;
