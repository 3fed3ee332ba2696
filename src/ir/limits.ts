/** Input past one of these is refused with a located error. */

export const MAX_SOURCE_BYTES = 256 * 1024 * 1024;
/** Of types, constants and metadata. */
export const MAX_NESTING = 200;
export const MAX_INTEGER_BITS = 65536;
export const MAX_VECTOR_LENGTH = 65536;
export const MAX_TYPE_BYTES = 2 ** 48;
export const MAX_ALIGNMENT = 2 ** 30;
export const MAX_ADDRESS_SPACE = 2 ** 24 - 1;
