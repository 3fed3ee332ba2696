// `wavec worker`. docs/worker.md describes its requests.
import { checkArgument, type Rule, TEXT } from "../../arguments.ts";
import { compile } from "../../compile.ts";
import { WavecError } from "../../error.ts";
import { assemble, disassemble } from "../../object/index.ts";
import { COMPILE_RULES } from "../../options.ts";
import { failureOf } from "../failure.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { suggestion } from "../suggestions.ts";
import { type Message, serve } from "../worker/lines.ts";

interface Service {
  options: Record<string, Rule>;
  perform(input: Buffer, options: object): { output: string | Uint8Array };
}

const TARGET = { cpu: TEXT, features: TEXT };
/** JSON has no functions, so a request can't observe. */
const { observer, ...COMPILE_OPTIONS } = COMPILE_RULES;

const SERVICES: Record<string, Service> = {
  compile: { options: COMPILE_OPTIONS, perform: compile },
  assemble: {
    options: { ...TARGET, filetype: TEXT, file: TEXT },
    perform: (input, options) => ({ output: assemble(input, options) }),
  },
  disassemble: { options: TARGET, perform: (input, options) => ({ output: disassemble(input, options) }) },
};

function lookUp<T>(table: Record<string, T>, name: string, kind: string): T {
  if (Object.hasOwn(table, name)) return table[name];
  const names = Object.keys(table);
  throw new WavecError(`unknown ${kind} "${name}"`, {}, suggestion(name, names) ?? `there are ${names.join(", ")}`);
}

function inputOf(source: unknown, base64: unknown): Buffer {
  if (typeof source === "string" && base64 === undefined) return Buffer.from(source);
  if (typeof base64 !== "string" || source !== undefined) {
    throw new WavecError('a request needs one string, either "source" or "base64"');
  }
  if (/[^\w+/=\s-]/.test(base64)) throw new WavecError('"base64" is not base64');
  return Buffer.from(base64, "base64");
}

function answer(request: Message): object {
  // Other languages write null for what is absent.
  const given = Object.fromEntries(Object.entries(request).filter(([, value]) => value !== null));
  const { id, command = "compile", source, base64, ...options } = given;
  const service = lookUp(SERVICES, typeof command === "string" ? command : JSON.stringify(command), "command");
  for (const [name, value] of Object.entries(options))
    checkArgument(name, value, lookUp(service.options, name, "option"));
  const { output, ...rest } = service.perform(inputOf(source, base64), options);
  if (typeof output === "string") return { id, ...rest, assembly: output };
  return { id, ...rest, base64: Buffer.from(output.buffer, output.byteOffset, output.length).toString("base64") };
}

function refuse(thrown: unknown, { id }: Message): object {
  const { error, text } = failureOf(thrown);
  return { id, error: { ...error, text } };
}

export async function execute({ inputs }: CommandLine): Promise<boolean> {
  if (inputs.length > 0) throw new UsageError("the worker takes no file", "it reads requests on standard input");
  await serve({ answer, refuse });
  return true;
}
