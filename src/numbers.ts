export const alignUp = (value: number, align: number): number => Math.ceil(value / align) * align;

export const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

export const hex = (value: number): string => (value < 0 ? `-0x${(-value).toString(16)}` : `0x${value.toString(16)}`);
