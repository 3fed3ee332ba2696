/** Input past one of these is refused with a located error. */

export const MAX_SOURCE_BYTES = 256 * 1024 * 1024;
/** Of types, constants, metadata, aliases and cycles. */
export const MAX_NESTING = 200;
export const MAX_INTEGER_BITS = 65536;
export const MAX_VECTOR_LENGTH = 65536;
export const MAX_TYPE_BYTES = 2 ** 48;
export const MAX_ALIGNMENT = 2 ** 30;
export const MAX_CODE_ALIGNMENT = 2 ** 20;
export const MAX_ADDRESS_SPACE = 2 ** 24 - 1;
/** Of one function, with its constants and all that lowering makes. 16 operands count as a value. */
export const MAX_VALUES = 2 ** 20;
export const MAX_INITIALIZER_VALUES = 2 ** 23;
/** How many blocks can have lanes waiting at them at once. */
export const MAX_PARKED = 1024;
/** The sum, over a function's blocks, of the registers that are live where each starts. */
export const MAX_LIVE_ENTRIES = 2 ** 23;
export const tooManyLive = (blocks: number): string =>
  `this function keeps too many values live across its ${blocks} blocks`;
