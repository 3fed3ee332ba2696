/**
 * `list` with one more item; use the result in its place. The first `push` to an array reserves 17 items, and most
 * lists of edges, phis and live values hold one or two.
 */
export function appended<T>(list: T[], item: T): T[] {
  if (list.length === 0) return [item];
  if (list.length === 1) return [list[0], item];
  list.push(item);
  return list;
}

/** As `Array.from({ length }, ...)`, which is ten times slower on short lists. */
export function tabulate<T>(length: number, make: (index: number) => T): T[] {
  const list: T[] = [];
  for (let index = 0; index < length; index++) list.push(make(index));
  return list;
}

/** A list of `length` items to be overwritten. Short ones get no spare room, and none has holes, which slow every loop. */
export function slotsFor<T>(length: number, item: T): T[] {
  if (length === 1) return [item];
  if (length === 2) return [item, item];
  if (length === 3) return [item, item, item];
  if (length === 4) return [item, item, item, item];
  const list: T[] = [];
  while (list.length < length) list.push(item);
  return list;
}
