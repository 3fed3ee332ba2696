import { spawnSync } from "node:child_process";
import { llvmPath } from "../support/environment.ts";

/** Runs a printing pass of opt. Those print on standard error. */
export function optListing(pass, text, flags = []) {
  const args = ["-mtriple=amdgcn--", `-passes=print<${pass}>`, "-disable-output", ...flags];
  const result = spawnSync(llvmPath("opt"), args, { input: text, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (result.status !== 0) throw new Error(`opt: ${result.error?.message ?? result.stderr}`);
  return result.stderr;
}

/** The divergent values and conditional branches of a uniformity listing, each as "function: name". */
export function divergentFacts(listing) {
  const facts = new Set();
  let scope = "";
  let block = "";
  for (const line of listing.split("\n")) {
    scope = /^UniformityInfo for function '(.*)':/.exec(line)?.[1] ?? scope;
    block = /^BLOCK (.*)/.exec(line)?.[1] ?? block;
    const text = /^ *DIVERGENT: +(.*)/.exec(line)?.[1] ?? "";
    if (/^(br i1|switch) /.test(text)) facts.add(`${scope}: branch of ${block}`);
    else if (/^%\S+ = /.test(text)) facts.add(`${scope}: ${text.split(" ")[0]}`);
  }
  return facts;
}
