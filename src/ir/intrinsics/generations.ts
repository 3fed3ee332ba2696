export type Generations = readonly [first: number, last: number];

const ALL: Generations = [6, 12];

/** By names without "amdgcn."; the first match counts. Chips differ within a generation, so these are outer bounds. */
const LIMITS: [RegExp, Generations][] = [
  [/^interp\.p[12]\.f16/, [8, 10]],
  [/^interp\.(p1|p2|mov)$/, [6, 10]],
  [
    /^(interp\.|lds\.(param|direct)\.load|exp\.row|sudot|s\.sendmsg\.rtn|s\.wait\.event|ds\.bvh\.stack|wmma|permlane64)/,
    [11, 12],
  ],
  [/^ds\.(add|sub)\.gs\.reg/, [11, 11]],
  [/^exp\.compr/, [6, 10]],
  [/^s?mfma/, [9, 9]],
  [/^ds\.read\.tr/, [9, 9]],
  [
    /^(swmmac|dot4\.f32|cluster\.|tensor\.|cooperative\.|s\.wait\.|s\.cluster|s\.monitor|s\.sleep\.var|s\.prefetch)/,
    [12, 12],
  ],
  [/^(s\.barrier\.|s\.get\.(named\.)?barrier|s\.wakeup\.barrier|ds\.atomic\.(async\.)?barrier|ds\.load\.tr)/, [12, 12]],
  [
    /^(global\.load\.(tr|async|monitor)|global\.store\.async|flat\.load\.monitor|permlanex?16\.var|permlane\.)/,
    [12, 12],
  ],
  [/^(image\.bvh(8|\.dual)|cvt\.scale\.|perm\.pk16|sat\.pk4|add\.m(in|ax)|pk\.add\.m(in|ax))/, [12, 12]],
  [/^(permlanex?16$|mov\.dpp8|image\.bvh|image\.msaa|image\.sample.*nortn)/, [10, 12]],
  [/^([fsu]dot|cvt\.scalef32|cvt\.(pk\.|sr\.)?(f32\.)?(bf8|fp8)|permlane(16|32)\.swap|prng|bitop3)/, [9, 12]],
  [/^(mov\.dpp|update\.dpp|ds\.b?permute|s\.memrealtime|s\.dcache\.wb)/, [8, 12]],
  [/^(rcp\.legacy|rsq\.legacy|log\.clamp)/, [6, 7]],
];

export function generationsOf(name: string): Generations {
  if (!name.startsWith("amdgcn.")) return ALL;
  const bare = name.slice("amdgcn.".length);
  return LIMITS.find(([pattern]) => pattern.test(bare))?.[1] ?? ALL;
}
