// The page's state as the fragment of its URL, which a browser sends to no server.
import { EXAMPLES, exampleWith } from "./examples.ts";
import { DEFAULTS, type Settings } from "./settings.ts";

export interface PageState {
  source: string;
  launch: string;
  settings: Settings;
  /** The output's tab. */
  view: string;
}

/** Of each text, in bytes. Longer links are more than browsers and mail keep. */
const MAX_TEXT = 256 * 1024;
const DEFAULT_VIEW = "assembly";

export const initialState = (): PageState => ({ ...EXAMPLES[0], settings: { ...DEFAULTS }, view: DEFAULT_VIEW });

/** Null if a text is too long. */
export async function encodeState({ source, launch, settings, view }: PageState): Promise<string | null> {
  const fields = new URLSearchParams();
  const example = exampleWith(source, launch);
  if (example !== undefined) fields.set("example", example.name);
  for (const [name, value] of Object.entries(settings)) {
    if (value !== DEFAULTS[name as keyof Settings]) fields.set(name, value);
  }
  if (view !== DEFAULT_VIEW) fields.set("view", view);
  for (const [name, text] of example ? [] : Object.entries({ source, launch })) {
    const blob = text.length > MAX_TEXT ? null : new Blob([text]);
    if (blob === null || blob.size > MAX_TEXT) return null;
    fields.set(name, await pack(blob));
  }
  return fields.toString();
}

/** Throws if the fragment is damaged. */
export async function decodeState(fragment: string): Promise<PageState> {
  const fields = new URLSearchParams(fragment);
  const state = { ...initialState(), ...EXAMPLES.find(({ name }) => name === fields.get("example")) };
  for (const name of Object.keys(DEFAULTS) as (keyof Settings)[])
    state.settings[name] = fields.get(name) ?? DEFAULTS[name];
  state.view = fields.get("view") ?? DEFAULT_VIEW;
  if (fields.has("source")) {
    state.source = await unpack(fields.get("source")!);
    state.launch = fields.has("launch") ? await unpack(fields.get("launch")!) : "";
  }
  return state;
}

async function pack(text: Blob): Promise<string> {
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(packed: string): Promise<string> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_TEXT) output.error(new RangeError("the link holds too much text"));
      else output.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).text();
}
