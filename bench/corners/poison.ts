// Edge values make poison of many operations. These changes give each a defined result.

const SCALAR_OR_VECTOR = String.raw`((?:<\d+ x )?(\w+)>?)`;
const VALUE = String.raw`(%[\w.$-]+)`;

const constant = (type: string, element: string, value: number | string): string =>
  type === element ? String(value) : `splat (${element} ${value})`;
const conditionOf = (type: string, element: string): string => type.replace(element, "i1");

/** The largest power of two that a float format has, where an integer may have a larger one. */
const MAX_EXPONENTS: Record<string, number> = { half: 15 };

/** Each gets a fresh name and its pattern's groups, and returns lines that leave a safe operand under that name. */
const GUARDS: [RegExp, (safe: string, ...groups: string[]) => string[]][] = [
  [
    new RegExp(`= (?:shl|lshr|ashr) ${SCALAR_OR_VECTOR} .*, ${VALUE}$`),
    (safe, type, element, amount) => [`${safe} = urem ${type} ${amount}, ${constant(type, element, element.slice(1))}`],
  ],
  [
    new RegExp(`= [su](?:div|rem) ${SCALAR_OR_VECTOR} .*, ${VALUE}$`),
    (safe, type, element, divisor) => [
      `${safe}.next = add ${type} ${divisor}, ${constant(type, element, 1)}`,
      `${safe}.bad = icmp ult ${type} ${safe}.next, ${constant(type, element, 2)}`,
      `${safe} = select ${conditionOf(type, element)} ${safe}.bad, ${type} ${constant(type, element, 1)}, ${type} ${divisor}`,
    ],
  ],
  [
    new RegExp(String.raw`= (?:extract|insert)element <(\d+) x .*, (i\d+) ${VALUE}$`),
    (safe, count, type, index) => [`${safe} = urem ${type} ${index}, ${count}`],
  ],
  [
    new RegExp(String.raw`= fpto([su])i ${SCALAR_OR_VECTOR} ${VALUE}(?= to (?:<\d+ x )?i(\d+))`),
    (safe, sign, type, element, value, width) => {
      const limit = 2 ** Math.min(Number(width) - Number(sign === "s"), MAX_EXPONENTS[element] ?? 64);
      const bound = (number: number): string => constant(type, element, `${BigInt(number)}.0`);
      const condition = conditionOf(type, element);
      return [
        `${safe}.low = fcmp ogt ${type} ${value}, ${bound(sign === "s" ? -limit : -1)}`,
        `${safe}.high = fcmp olt ${type} ${value}, ${bound(limit)}`,
        `${safe}.fits = and ${condition} ${safe}.low, ${safe}.high`,
        `${safe} = select ${condition} ${safe}.fits, ${type} ${value}, ${type} zeroinitializer`,
      ];
    },
  ],
];

export function withoutPoison(source: string): string {
  let names = 0;
  const guarded = (line: string): string => {
    for (const [pattern, guard] of GUARDS) {
      const match = pattern.exec(line);
      if (match === null) continue;
      const safe = `%safe.${names++}`;
      const lines = guard(safe, ...match.slice(1)).map((each) => `  ${each}\n`);
      return lines.join("") + line.replace(/%[\w.$-]+(?=[^%]*$)/, safe);
    }
    return line;
  };
  return source
    .replace(/(?<= )(?:(?:nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|range\([^)]*\)) )+/g, "")
    .replace(/, !range !\d+/g, "")
    .replace(/^ +(?:tail )?call void @llvm\.assume.*\n/gm, "")
    .replace(/(@llvm\.(?:ctlz|cttz|abs)\..*, i1) true\)/g, "$1 false)")
    .replace(/^ +%.*/gm, guarded);
}
