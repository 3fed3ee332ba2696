/** The files of examples/ by name, from the build. */
declare const EXAMPLE_FILES: Record<string, string>;

export interface Example {
  name: string;
  title: string;
  source: string;
  launch: string;
}

const TITLES = {
  collatz: "Kernel: Collatz steps",
  waterfall: "Nested waterfall",
  mandelbrot: "Pixel shader: Mandelbrot",
  barrier: "Barrier: a sum in LDS",
};

export const EXAMPLES: readonly Example[] = Object.entries(TITLES).map(([name, title]) => ({
  name,
  title,
  source: EXAMPLE_FILES[`${name}.ll`],
  launch: EXAMPLE_FILES[`${name}.launch.json`],
}));

export const exampleWith = (source: string, launch: string): Example | undefined =>
  EXAMPLES.find((example) => example.source === source && example.launch === launch);
