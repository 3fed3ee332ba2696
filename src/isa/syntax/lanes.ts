export const isDppPattern = (_p: number, _t: unknown): boolean => true;
