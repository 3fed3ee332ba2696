export {
  COUNTERS,
  Counter,
  counterOf,
  NO_WAIT,
  QUEUES,
  Queue,
  queuesOf,
  UNORDERED,
  Wait,
} from "./counters.ts";
export { Footprint, Role } from "./footprint.ts";
export { Kind, kindsOf, Trait, traitsOf } from "./kinds.ts";
export { describeViolation, SyncTracker, type Violation } from "./tracker.ts";
