const NONE: readonly number[] = [];

/**
 * The operands that the instruction reads from SGPRs although they may differ between lanes: descriptors and scalar
 * offsets. Those that are uniform by contract, such as m0, are not among them.
 */
export function scalarOperandsOf(name: string, signature: string): readonly number[] {
  if (!/^amdgcn\.(raw|struct|image|s\.buffer)\./.test(name)) return NONE;
  const params = signature.split("<- ")[1].split(" ");
  const count = params.length;
  if (name.startsWith("amdgcn.s.")) return [0];
  if (name.startsWith("amdgcn.image.bvh")) return [count - 1];
  if (/^amdgcn\.image\.(sample|gather4|getlod)/.test(name)) return [count - 5, count - 4];
  if (name.startsWith("amdgcn.image.")) return [count - 3];
  const resource = params.findIndex((param) => param === "v4i32" || param === "p8");
  return [resource, params.lastIndexOf("i32")];
}
