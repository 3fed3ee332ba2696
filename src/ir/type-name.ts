import { type Type, TypeKind } from "./types.ts";

/** A type as IR text spells it. */
export function typeName(type: Type): string {
  const members = type.members.length > 0 && !type.name ? type.members.map(typeName) : [];
  switch (type.kind) {
    case TypeKind.Int:
      return `i${type.bits}`;
    case TypeKind.Pointer:
      return type.space === 0 ? "ptr" : `ptr addrspace(${type.space})`;
    case TypeKind.Vector:
      return `<${type.count} x ${typeName(type.element)}>`;
    case TypeKind.Array:
      return `[${type.count} x ${typeName(type.element)}]`;
    case TypeKind.Struct:
      if (type.name) return `%${type.name}`;
      return type.special ? `<{ ${members.join(", ")} }>` : `{ ${members.join(", ")} }`;
    case TypeKind.Function:
      return `${typeName(type.element)} (${(type.special ? [...members, "..."] : members).join(", ")})`;
    case TypeKind.Foreign:
      return type.name;
    default:
      return TypeKind[type.kind].toLowerCase();
  }
}
