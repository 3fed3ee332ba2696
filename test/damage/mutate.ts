// Ways to damage a file: as a disk or a download would, and as a person with an editor would.
import type { Random } from "../random/generator/random.ts";

const TOKEN = /"[^"\n]*"|[%@!#.]?[\w.$-]+|\S/g;
const NUMBERS = `0 1 -1 2 3 5 7 8 9 16 31 32 33 63 64 65 127 128 255 256 1023 1024 4096 65535 65536 1000000 16777216
  2147483647 -2147483648 4294967295 4294967296 9007199254740993 18446744073709551615 99999999999999999999999`.split(
  /\s+/,
);
const WORDS = [0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff];
const JSON_VALUES = [null, true, "", "x", "__proto__", "u8", [], {}, [[]], [0], ["x"], 0.5, 1e300];

/** Tokens of one class can often stand for each other, which gets past the parser. */
const classOf = (token: string): string =>
  /^(i\d+|half|bfloat|float|double|ptr|void)$/.test(token)
    ? "type"
    : token[0].replace(/\d|-/, "0").replace(/[a-z]/i, "a");

function changeToken(text: string, random: Random): string {
  const tokens = [...text.matchAll(TOKEN)];
  if (tokens.length === 0) return text;
  const { 0: token, index } = random.pick(tokens);
  const alike = tokens.filter(([other]) => classOf(other) === classOf(token));
  const replace = random.pick([
    () => "",
    () => `${token} ${token}`,
    () => random.pick(tokens)[0],
    () => random.pick(alike)[0],
    () => random.pick(alike)[0],
    () => random.pick(alike)[0],
  ]);
  return text.slice(0, index) + replace() + text.slice(index + token.length);
}

function changeNumber(text: string, random: Random): string {
  const numbers = [...text.matchAll(/(?<![%!#\d])\d+/g)];
  if (numbers.length === 0) return text;
  const { 0: number, index } = random.pick(numbers);
  return text.slice(0, index) + random.pick(NUMBERS) + text.slice(index + number.length);
}

/** All uses change together, so the result is often still valid. */
function changeEverywhere(text: string, random: Random): string {
  const types = text.match(/<\d+ x \w+>|\b(i\d+|half|bfloat|float|double)\b|addrspace\(\d\)/g);
  if (types === null) return changeToken(text, random);
  const old = random.pick(types);
  const others = old.startsWith("addrspace")
    ? [`addrspace(${random.below(11)})`]
    : [random.pick(types), `i${random.pick(NUMBERS)}`, `<${random.pick(NUMBERS)} x ${old}>`, "ptr", "{ i8 }", "{}"];
  return text.replaceAll(old, random.pick(others));
}

function changeLines(text: string, random: Random): string {
  const lines = text.split("\n");
  const at = random.below(lines.length);
  const [line] = random.chance(0.7) ? lines.splice(at, 1) : [lines[at]];
  if (random.chance(0.7)) lines.splice(Math.max(0, at + random.between(-9, 9)), 0, line);
  return lines.join("\n");
}

export function damageBytes(original: Uint8Array, random: Random): Uint8Array {
  const bytes = Buffer.from(original);
  if (bytes.length < 8) return bytes;
  const at = random.below(bytes.length - 4);
  const kind = random.below(10);
  if (kind === 0) return bytes.subarray(0, at);
  if (kind === 1) return Buffer.concat([bytes.subarray(0, at), bytes.subarray(random.below(bytes.length))]);
  if (kind <= 3) bytes.writeUInt32LE(random.pick(WORDS), at & ~3);
  else if (kind <= 5) bytes[at] = random.below(256);
  else bytes[at] ^= 1 << random.below(8);
  return bytes;
}

export function damageText(original: Uint8Array, random: Random): Uint8Array {
  if (random.chance(0.1)) return damageBytes(original, random);
  const change = random.pick([changeToken, changeToken, changeNumber, changeNumber, changeEverywhere, changeLines]);
  return Buffer.from(change(Buffer.from(original).toString(), random));
}

type Container = Record<string, unknown>;

/** Replaces or drops one member. Long lists of numbers count as little as short ones. */
export function damageJson(original: Uint8Array, random: Random): Uint8Array {
  if (random.chance(0.15)) return damageText(original, random);
  const places: [Container, string][] = [];
  let root: unknown;
  try {
    root = JSON.parse(Buffer.from(original).toString(), function (this: Container, key, value) {
      if (!(Number(key) > 2) && key !== "") places.push([this, key]);
      return value;
    });
  } catch {
    return original;
  }
  if (places.length === 0) return original;
  const [container, key] = random.pick(places);
  const [otherContainer, otherKey] = random.pick(places);
  const other = structuredClone(otherContainer[otherKey]);
  const number = Number(random.pick(NUMBERS));
  if (random.chance(0.1)) container[otherKey] = other;
  else container[key] = random.pick([undefined, other, number, number, random.pick(JSON_VALUES)]);
  return Buffer.from(JSON.stringify(root));
}
