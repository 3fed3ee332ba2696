/**
 * As a literal, but always in the shape of a list of objects, even when empty. The engine learns a shape and a lifetime
 * for each literal, and gives all the lists from it those that the worst one needed.
 */
export const listOf = <T>(...items: T[]): T[] => items;

/**
 * `list` with one more item; use the result in its place. The first `push` to an array reserves 17 items, and most
 * lists of edges, phis and live values hold one or two.
 */
export function appended<T>(list: T[], item: T): T[] {
  if (list.length === 0) return listOf(item);
  if (list.length === 1) return listOf(list[0], item);
  list.push(item);
  return list;
}

/** As `Array.from({ length }, ...)`, which is ten times slower on short lists. */
export function tabulate<T>(length: number, make: (index: number) => T): T[] {
  const list: T[] = [];
  for (let index = 0; index < length; index++) list.push(make(index));
  return list;
}

/**
 * As `list.map`, for lists of objects that many functions read. Once its caller is optimized, `map` gives a list of
 * another shape, and each of those functions has to be compiled again.
 */
export function mapped<T, U extends object>(list: readonly T[], make: (item: T, index: number) => U): U[] {
  if (list.length === 1) return listOf(make(list[0], 0));
  if (list.length === 2) return listOf(make(list[0], 0), make(list[1], 1));
  const made: U[] = listOf();
  for (let index = 0; index < list.length; index++) made.push(make(list[index], index));
  return made;
}

/** As setting `length`, which is a call into the engine that also gives up the list's room. */
export function truncate(list: unknown[], length: number): void {
  while (list.length > length) list.pop();
}

/** As `list.filter`, in place. */
export function retain<T>(list: T[], isKept: (item: T) => boolean): void {
  let kept = 0;
  for (let index = 0; index < list.length; index++) if (isKept(list[index])) list[kept++] = list[index];
  truncate(list, kept);
}

const LONGEST_BY_INSERTION = 32;

/** As `list.sort`, which takes longer to start than this takes to sort a short list. */
export function sortShort<T>(list: T[], compare: (a: T, b: T) => number): T[] {
  if (list.length > LONGEST_BY_INSERTION) return list.sort(compare);
  for (let index = 1; index < list.length; index++) {
    const item = list[index];
    let at = index;
    for (; at > 0 && compare(list[at - 1], item) > 0; at--) list[at] = list[at - 1];
    list[at] = item;
  }
  return list;
}

/** A list of `length` items to be overwritten. Short ones get no spare room, and none has holes, which slow every loop. */
export function slotsFor<T>(length: number, item: T): T[] {
  if (length === 1) return listOf(item);
  if (length === 2) return listOf(item, item);
  if (length === 3) return listOf(item, item, item);
  if (length === 4) return listOf(item, item, item, item);
  const list: T[] = listOf();
  while (list.length < length) list.push(item);
  return list;
}
