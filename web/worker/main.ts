// The worker: it answers each request of protocol.ts with one reply.
import { explain, PASS_NAMES } from "../../src/index.ts";
import type { Reply, ServiceName, Services } from "../protocol.ts";
import { compileInput } from "./compile.ts";
import { layOutGraph } from "./graph.ts";
import { problemOf } from "./problems.ts";
import { runLaunches } from "./run.ts";
import { shade } from "./uniformity.ts";

const SERVICES: Services = {
  passes: () => PASS_NAMES,
  compile: compileInput,
  shade,
  explain: ({ source, subject, options, function: name }) => explain(source, subject, { ...options, function: name }),
  graph: layOutGraph,
  run: runLaunches,
};

function answer(name: ServiceName, request: never): Reply<unknown> {
  try {
    return { value: SERVICES[name](request) };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}

self.onmessage = ({ data }) => self.postMessage(answer(data.name, data.request as never));
