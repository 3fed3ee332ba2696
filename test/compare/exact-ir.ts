/** IR without the freedoms that let two right compilers round differently. */
export function withExactFloats(source: string): string {
  const exact = source
    .replace(/(?<= )(?:(?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc) )+/g, "")
    .replace(/, !fpmath !\d+/g, "")
    .replace(/ ?nofpclass\([^)]*\)/g, "")
    .replace(/"(less-precise-fpmad|[a-z-]+-fp-math)"="true"/g, '"$1"="false"')
    .replaceAll("@llvm.fmuladd.", "@llvm.fma.")
    // Each compiler has its own formula for these, so they become the nearest thing that is one instruction.
    .replace(/@llvm\.(exp|log)(?:10)?\./g, (_, name) => `@llvm.${name}2.`)
    // llc makes a product that is rounded to f16 a mixed fma with +0, which loses the sign of a zero.
    .replace(
      /(%[\w.]+) = fptrunc (float|<(\d+) x float>) (%[\w.]+) to (?=(<\d+ x )?half)/g,
      (_, result, type, count, value) => {
        const [name, fence] = [`%fenced.${result.slice(1)}`, `@llvm.arithmetic.fence.${count ? `v${count}` : ""}f32`];
        return `${name} = call ${type} ${fence}(${type} ${value})\n  ${result} = fptrunc ${type} ${name} to `;
      },
    );
  const declared = new Set<string>();
  const once = (line: string, name: string): string => (declared.size < declared.add(name).size ? line : "");
  return exact.replace(/^declare .*(@llvm\.(?:fma|exp2|log2)\.\w+).*$/gm, once);
}

/** IR in which every undefined value of an instruction is zero. Compilers may store anything for one. */
export const withoutUndefined = (source: string): string =>
  source.replace(/^[ \t].*/gm, (line) => line.replace(/(?<=[ <(])(undef|poison)\b/g, "zeroinitializer"));

/**
 * IR in which the named kernels add up, in a variable, the integers that they compare. A kernel that searches, as for a
 * hash, writes nothing on made-up data, and this shows what it computed.
 */
export function withProbes(source: string, kernels: string[]): string {
  const probe = (line: string, result: string, value: string): string => `${line}
  %probe.${result} = and i32 ${value}, 255
  %probed.${result} = getelementptr i32, ptr addrspace(1) @probes, i32 %probe.${result}
  %sum.${result} = atomicrmw add ptr addrspace(1) %probed.${result}, i32 ${value} syncscope("agent") monotonic`;
  const probed = source.replace(/^define [^@]*@([\w.]+)\(.*?^}/gms, (body, name) =>
    kernels.includes(name) ? body.replace(/^ +%([\w.]+) = icmp (?:eq|ne) i32 (%[\w.]+),.*/gm, probe) : body,
  );
  return probed === source
    ? source
    : `${probed}\n@probes = protected addrspace(1) global [256 x i32] zeroinitializer\n`;
}
