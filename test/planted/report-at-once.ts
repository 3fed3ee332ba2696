// Tests that never wait would keep the reporter from writing until their file ends.
import { beforeEach } from "node:test";
import { setImmediate } from "node:timers/promises";

beforeEach(() => setImmediate());
