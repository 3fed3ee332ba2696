// The project's libraries leave out the DOM's, which is where TypeScript declares WebAssembly.
declare namespace WebAssembly {
  class Memory {
    constructor(limits: { initial: number; maximum: number });
    readonly buffer: ArrayBuffer;
  }
  class Table {
    constructor(kind: { element: "anyfunc"; initial: number });
    readonly length: number;
    /** Returns the old length. */
    grow(entries: number, value: unknown): number;
  }
  class Module {
    constructor(bytes: Uint8Array);
  }
  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: Record<string, (...operands: number[]) => number>;
  }
}
