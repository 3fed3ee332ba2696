// Bundles code whose constructors give samples to src/shapes.ts.
import { build, transform } from "esbuild";

/** As esbuild prints it before minifying. */
const CONSTRUCTOR_START = /^ +constructor\(.*\) \{\n( +super\(.*\);\n)?/gm;
const BUNDLE_START = "(() => {\n";

function withSamples(code) {
  let classes = 0;
  const sampling = code.replace(CONSTRUCTOR_START, (start, superCall) => {
    const slot = `SHAPE_SAMPLES[${classes++}]`;
    // A base class skips instances of its subclasses, which have other shapes. So does a subclass before `super`.
    const isOwn = superCall ? "" : " && Object.getPrototypeOf(new.target) === Function.prototype";
    return `${start}if (${slot} === null${isOwn}) ${slot} = this;\n`;
  });
  return sampling.replace(BUNDLE_START, `$&const SHAPE_SAMPLES = Array.from({ length: ${classes} });\n`);
}

/** `minifying` has the options that shorten the result. */
export async function bundleKeepingShapes(options, minifying) {
  const { outputFiles, metafile } = await build({ ...options, format: "iife", write: false });
  const { code } = await transform(withSamples(outputFiles[0].text), { target: options.target, ...minifying });
  return { code, metafile };
}
