// Spells the signatures of the intrinsic table as IR types.
const SCALARS = { f16: "half", bf16: "bfloat", f32: "float", f64: "double", md: "metadata" };

/** The usual choice for each word that is overloaded. */
export const SAMPLE_TYPES = { any: "i32", int: "i32", fp: "float", ptr: "ptr addrspace(1)", vec: "<2 x i32>" };

function spell(word) {
  const vector = /^v(\d+)(.*)/.exec(word);
  if (vector) return `<${vector[1]} x ${spell(vector[2])}>`;
  return SCALARS[word] ?? word.replace(/^p(\d)/, "ptr addrspace($1)");
}

/** `choose` gives a type for each overloaded word. A parameter that must be a constant is not free. */
export function spellSignature(signature, choose = (word) => SAMPLE_TYPES[word]) {
  const [results, params] = signature
    .split("<-")
    .map((part) => part.split(" ").filter((word) => word && word !== "..."));
  const overloads = [];
  const chosen = [...results, ...params].map((word) => {
    const bare = word.replace("#", "");
    return bare in SAMPLE_TYPES ? overloads[overloads.push(choose(bare)) - 1] : bare;
  });
  const [, shape = "", element = overloads[0]] = /^<(\d+ x )(.*)>$/.exec(overloads[0]) ?? [];
  const derived = { mask: shape ? `<${shape}i1>` : "i1", element };
  const types = chosen.map((word) => (word[0] === "$" ? overloads[word[1]] : (derived[word] ?? spell(word))));
  return {
    result: results.length > 1 ? `{ ${types.slice(0, results.length)} }` : results.length > 0 ? types[0] : "void",
    params: params.map((word, i) => ({
      type: types[results.length + i],
      isFree: word !== "md" && !word.endsWith("#"),
    })),
  };
}
