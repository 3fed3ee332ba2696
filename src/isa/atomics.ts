import { type Mnemonic, mnemonic } from "./opcode.ts";

/** An atomic's canonical name, from its prefix (such as `ds` or `global`), operation and type (such as `u32`). */
export function atomicMnemonic(prefix: string, name: string, type: string, returns: boolean): Mnemonic {
  if (prefix === "ds") return mnemonic(`ds_${name === "swap" ? "storexchg" : name}${returns ? "_rtn" : ""}_${type}`);
  if (name === "sub_clamp" && prefix !== "flat") return mnemonic(`${prefix}_atomic_csub_${type}`);
  return mnemonic(`${prefix}_atomic_${name}${type === "f64" && name !== "add" ? "_num" : ""}_${type}`);
}
