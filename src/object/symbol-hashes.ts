import type { ElfSymbol } from "./elf.ts";

/** The two hash tables by which a loader finds dynamic symbols, sized as lld sizes them. */

const utf8 = new TextEncoder();
const BLOOM_SHIFT = 26;
const BLOOM_BITS_PER_SYMBOL = 12;

export interface DynamicSymbol {
  symbol: ElfSymbol;
  nameOffset: number;
  gnuHash: number;
  sysvHash: number;
}

export function dynamicSymbol(symbol: ElfSymbol, nameOffset: number): DynamicSymbol {
  let gnuHash = 5381;
  let sysvHash = 0;
  for (const byte of utf8.encode(symbol.name)) {
    gnuHash = (Math.imul(gnuHash, 33) + byte) >>> 0;
    sysvHash = (sysvHash << 4) + byte;
    sysvHash = (sysvHash ^ ((sysvHash >>> 24) & 0xf0)) & 0x0fffffff;
  }
  return { symbol, nameOffset, gnuHash, sysvHash };
}

/** Builds `.gnu.hash`, and sorts the symbols as it needs: undefined ones first, then bucket by bucket. */
export function gnuHashTable(symbols: DynamicSymbol[]): Uint8Array {
  const hashed = symbols.filter(({ symbol }) => symbol.isDefined).length;
  const first = symbols.length - hashed;
  const buckets = Math.max(hashed >> 2, 1);
  const bucketOf = ({ symbol, gnuHash }: DynamicSymbol): number => (symbol.isDefined ? gnuHash % buckets : -1);
  symbols.sort((a, b) => bucketOf(a) - bucketOf(b));

  const bloomWords = 2 ** (32 - Math.clz32((hashed * BLOOM_BITS_PER_SYMBOL) >> 6));
  const bucketsAt = 4 + 2 * bloomWords;
  const table = new Uint32Array(bucketsAt + buckets + hashed);
  table.set([buckets, first + 1, bloomWords, BLOOM_SHIFT]);
  for (let index = first; index < symbols.length; index++) {
    const hash = symbols[index].gnuHash;
    const word = 4 + 2 * ((hash >>> 6) % bloomWords);
    for (const bit of [hash & 63, hash >>> BLOOM_SHIFT]) table[word + (bit >> 5)] |= 1 << bit;
    const bucket = bucketOf(symbols[index]);
    const endsChain = index + 1 === symbols.length || bucketOf(symbols[index + 1]) !== bucket;
    table[bucketsAt + bucket] ||= index + 1;
    table[bucketsAt + buckets + index - first] = (hash & ~1) | Number(endsChain);
  }
  return new Uint8Array(table.buffer);
}

export function sysvHashTable(symbols: readonly DynamicSymbol[]): Uint8Array {
  const count = symbols.length + 1;
  const table = new Uint32Array(2 + 2 * count).fill(count, 0, 2);
  symbols.forEach(({ sysvHash }, index) => {
    const bucket = 2 + (sysvHash % count);
    table[2 + count + index + 1] = table[bucket];
    table[bucket] = index + 1;
  });
  return new Uint8Array(table.buffer);
}
