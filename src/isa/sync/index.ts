export {
  COUNTERS,
  Counter,
  counterOf,
  NO_WAIT,
  Queue,
  queuesOf,
  UNORDERED,
  Wait,
} from "./counters.ts";
export { Kind, kindsOf } from "./kinds.ts";
export { describeViolation, SyncTracker, type Violation } from "./tracker.ts";
