import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "../../../src/index.ts";
import { llvm, needsLlvm } from "../../support/environment.ts";

export const MESA = "amdgcn-mesa-mesa3d";
export const PAL = "amdgcn-amd-amdpal";

/** A chip, and `/64` for wave64 where that isn't its default. */
export const CHIPS = ["gfx702", "gfx900", "gfx1030", "gfx1100", "gfx1201", "gfx1100/64"];

export const generationOf = (chip) => Number(/^gfx(\d+)\w\w\b/.exec(chip)[1]);

const COMPILERS = {
  llc(source, cpu, features, triple) {
    const flags = [`-mtriple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`, "-filetype=obj", "-o", "-"];
    return llvm("llc", flags, source);
  },
  wavec: (source, cpu, features, triple) => compile(source, { cpu, features, triple, filetype: "obj" }).output,
};

/** `body` gets a `Runner` for each chip: with llc's code, which checks the emulator, and with wavec's. */
export function testOnChips(name, body, chips = CHIPS) {
  for (const compiler of Object.keys(COMPILERS)) {
    test(`${name} (${compiler})`, compiler === "llc" ? needsLlvm : {}, () => {
      for (const chip of chips) body(new Runner(compiler, chip));
    });
  }
}

class Runner {
  constructor(compiler, chip) {
    this.compiler = compiler;
    this.chip = chip;
    this.generation = generationOf(chip);
  }

  compile(source, triple = MESA) {
    const [cpu, wave] = this.chip.split("/");
    return COMPILERS[this.compiler](source, cpu, wave ? "+wavefrontsize64" : "", triple);
  }

  /** Runs a launch, by default of the shader `main`, and asserts that it passes. */
  check(object, launch) {
    const wave = this.chip.endsWith("/64") ? 64 : undefined;
    const result = run(object, launch.kernel ? launch : { shader: "main", wave, ...launch });
    const problems = [...result.findings, ...result.mismatches].map(
      ({ message }) => `${this.chip} ${launch.name ?? launch.shader ?? ""}: ${message}`,
    );
    assert.deepEqual(problems.slice(0, 4), []);
    return result;
  }

  /** IR that sets `%name` to a channel of an attribute. It needs `%i`, `%j` and `%primitives`. */
  interpolate(name, attribute, channel) {
    const where = `i32 ${channel}, i32 ${attribute}, i32 %primitives`;
    if (this.generation < 11) {
      return `%${name}.1 = call float @llvm.amdgcn.interp.p1(float %i, ${where})
        %${name} = call float @llvm.amdgcn.interp.p2(float %${name}.1, float %j, ${where})`;
    }
    return `%${name}.p = call float @llvm.amdgcn.lds.param.load(${where})
      %${name}.1 = call float @llvm.amdgcn.interp.inreg.p10(float %${name}.p, float %i, float %${name}.p)
      %${name} = call float @llvm.amdgcn.interp.inreg.p2(float %${name}.p, float %j, float %${name}.1)`;
  }
}

/** A pixel shader `main`. After the SGPRs in `parameters`, it takes `%primitives`, `%i` and `%j`. */
export const pixelShader = (parameters, body) => `
  define amdgpu_ps void @main(${parameters ? `${parameters}, ` : ""}i32 inreg %primitives, <2 x float> %ij) {
  entry:
    %i = extractelement <2 x float> %ij, i32 0
    %j = extractelement <2 x float> %ij, i32 1
    ${body}
    ret void
  }`;

export const PRIMITIVES = { system: "primitives" };

/** IR that exports the `<4 x float>` named `color`. */
export function exportColor(color, target = 0, isLast = true) {
  const channels = [0, 1, 2, 3].map((channel) => `%${color}.${channel}`);
  return `${channels.map((name, channel) => `${name} = extractelement <4 x float> %${color}, i32 ${channel}`).join("\n")}
    call void @llvm.amdgcn.exp.f32(i32 ${target}, i32 15, float ${channels.join(", float ")}, i1 ${isLast}, i1 ${isLast})`;
}

export const range = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

/** A quad whose barycentrics start at (i, j), and grow by `step` to the right and downwards. */
export const quadAt = (i, j, step, more = {}) => ({
  i: [i, i + step, i, i + step],
  j: [j, j, j + step, j + step],
  ...more,
});

/** For each pixel, `shade(i, j, quad, pixel's number)` or, where the pixel isn't covered, "none". */
export const perPixel = (quads, shade) =>
  quads.flatMap((quad, number) =>
    range(4, (pixel) =>
      quad.coverage?.[pixel] === 0 ? "none" : shade(quad.i?.[pixel], quad.j?.[pixel], quad, 4 * number + pixel),
    ),
  );
