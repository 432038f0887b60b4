import { Layout, wgslConstants } from '../../kernels/device/words.ts';
import { fractalWgsl, putFractal } from '../../terrain/device/fractal.ts';
import { type Kernel, layerShader } from '../../terrain/device/recording.ts';
import type { NoiseStack } from './stack.ts';

const BLENDS = { add: 0, max: 1, min: 2, mask: 3 };
const ENTRY = new Layout('Entry', { blend: 'u32', fractal: 'u32', warps: 'vec4<u32>' });

/** The record is the number of entries, and then each. */
const STACK = /* wgsl */ `
${ENTRY.wgsl}
${wgslConstants({ MAX: BLENDS.max, MIN: BLENDS.min, MASK: BLENDS.mask })}

fn apply(record: u32, sample: Sample, height: f32) -> f32 {
  var sum = 0.0;
  for (var index = 0u; index < words[record]; index++) {
    let entry = readEntry(record + 1 + index * EntryWords);
    var shiftM = vec4f(0);
    if (IS_WARPED) { shiftM = fractalsAt(entry.warps, sample); }
    let next = fractalAt(entry.fractal, sample, shiftM.xyz);
    switch (entry.blend) {
      case MAX: { sum = max(sum, next); }
      case MIN: { sum = min(sum, next); }
      case MASK: { sum *= (next + 1) / 2; }
      default: { sum += next; }
    }
  }
  return height + sum;
}`;

export function noiseKernel({ entries }: NoiseStack, dimensions: 2 | 3): Kernel {
  const bases = entries.map(({ config }) => config.basis);
  const isWarped = entries.some(({ warps }) => warps.length > 0);
  return {
    source: layerShader(`${fractalWgsl(dimensions, bases)} const IS_WARPED = ${isWarped}; ${STACK}`),
    record({ words, places }) {
      const records = entries.map(({ config, fractal, warps }) => ({
        blend: BLENDS[config.blend],
        fractal: putFractal(places, fractal),
        warps: [0, 1, 2, 3].map((axis) => (warps[axis] ? putFractal(places, warps[axis]) : 0)),
      }));
      const address = words.putInts([records.length]);
      for (const record of records) ENTRY.put(words, record);
      return address;
    },
  };
}
