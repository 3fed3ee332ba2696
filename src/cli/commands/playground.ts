import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { WavecError } from "../../error.ts";
import { print, printJson, readInput } from "../files.ts";
import { type CommandLine, UsageError } from "../flags.ts";
import { JSON_REPORT, PORT } from "../table.ts";

const LOOPBACK = "127.0.0.1";
const DEFAULT_PORT = 8464;

/** All that is served. No request's path reaches the file system. */
const FILES = [
  { route: "/", name: "index.html", type: "text/html" },
  { route: "/playground.js", name: "playground.js", type: "text/javascript" },
  { route: "/playground.css", name: "playground.css", type: "text/css" },
];

type Pages = Map<string, { type: string; bytes: Buffer }>;

function respond(pages: Pages, request: IncomingMessage, response: ServerResponse): void {
  const send = (status: number, body: string | Buffer, type = "text/plain"): void => {
    response.writeHead(status, {
      "Content-Type": `${type}; charset=utf-8`,
      "Content-Security-Policy": "frame-ancestors 'none'",
      "X-Content-Type-Options": "nosniff",
      "Cache-Control": "no-cache",
      Allow: "GET, HEAD",
    });
    response.end(body);
  };
  const page = pages.get((request.url ?? "").split("?")[0]);
  // Any site can point a name of its own at the loopback address. Any port will do, since it may be forwarded.
  if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/i.test(request.headers.host ?? "")) send(403, `use ${LOOPBACK}\n`);
  else if (request.method !== "GET" && request.method !== "HEAD") send(405, "only GET and HEAD\n");
  else if (page === undefined) send(404, "no such page\n");
  else send(200, page.bytes, page.type);
}

export async function execute(line: CommandLine): Promise<boolean> {
  if (line.inputs.length > 0) throw new UsageError("playground takes no input", "open the file in the page");
  const port = line.integer(PORT) ?? DEFAULT_PORT;
  if (port > 65535) throw new UsageError(`${PORT.name} takes a number up to 65535`);
  const folder = join(__dirname, "playground");
  const pages: Pages = new Map(
    FILES.map(({ route, name, type }) => [route, { type, bytes: readInput(join(folder, name)).bytes }]),
  );

  const server = createServer((request, response) => respond(pages, request, response));
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : (error as Error).message;
    throw new WavecError(`can't listen on port ${port}: ${reason}`, { file: "wavec" }, "--port 0 picks a free one");
  }
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  if (line.has(JSON_REPORT)) printJson({ url });
  else print(`The playground is at ${url}\nPress Ctrl-C to stop.\n`);
  await once(server, "close");
  return true;
}
