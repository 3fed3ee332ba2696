import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { workspace } from "../support/command.ts";
import { serve } from "./support.ts";

test("the server gives its own files, to requests for this machine", async (t) => {
  const { url, stop } = await serve();
  t.after(stop);
  const { hostname, port } = new URL(url);
  assert.equal(hostname, "127.0.0.1");
  const statusOf = async (path, options = {}) => {
    const [response] = await once(request({ hostname, port, path, ...options }).end(), "response");
    response.resume();
    return response.statusCode;
  };
  for (const path of ["/", "/?x", "/playground.js", "/playground.css"]) assert.equal(await statusOf(path), 200);
  for (const path of ["/../wavec.js", "/%2e%2e/package.json", "/constructor"]) assert.equal(await statusOf(path), 404);
  assert.equal(await statusOf("/", { method: "POST" }), 405);
  assert.equal(await statusOf("/", { headers: { host: `localhost:${port}` } }), 200);
  for (const host of ["wavec.example", `localhost.example:${port}`])
    assert.equal(await statusOf("/", { headers: { host } }), 403);

  const second = workspace().wavec(`playground --port ${port}`);
  assert.equal(second.status, 1);
  assert.match(second.stderr, /it is in use/);
});
