import { Layout, wgslConstants } from '../../core/kernels/device/words.ts';
import { fractalWgsl, putFractal } from '../../terrain/device/fractal.ts';
import { type Kernel, layerShader } from '../../terrain/device/recording.ts';
import type { NoiseStack } from './stack.ts';

const BLENDS = { add: 0, max: 1, min: 2, mask: 3 };
/** The fractals are the warps along each axis, with 0 for none, and then the noise itself. */
const ENTRY = new Layout('Entry', { blend: 'u32', fractals: 'vec4<u32>' });

/** The record is the number of entries, and then each. */
const STACK = /* wgsl */ `
${ENTRY.wgsl}
${wgslConstants({ MAX: BLENDS.max, MIN: BLENDS.min, MASK: BLENDS.mask })}

fn apply(record: u32, sample: Sample, height: f32) -> f32 {
  var sum = 0.0;
  for (var index = 0u; index < words[record]; index++) {
    let entry = readEntry(record + 1 + index * EntryWords);
    var values = vec4f(0);
    // One call, since each is compiled anew.
    for (var part = select(3, 0, entry.fractals.x != 0); part < 4; part++) {
      if (entry.fractals[part] != 0) { values[part] = fractalAt(entry.fractals[part], sample, values.xyz * f32(part == 3)); }
    }
    let next = values.w;
    switch (entry.blend) {
      case MAX: { sum = max(sum, next); }
      case MIN: { sum = min(sum, next); }
      case MASK: { sum *= (next + 1) / 2; }
      default: { sum += next; }
    }
  }
  return height + sum;
}`;

export function noiseKernel({ entries }: NoiseStack, dimensions: 2 | 3, spacingM: number): Kernel {
  const resolved = entries.map((entry) => ({ config: entry.config, ...entry.at(spacingM) }));
  const bases = entries.map(({ config }) => config.basis);
  return {
    source: layerShader(fractalWgsl(dimensions, bases) + STACK),
    record({ words, places }) {
      const records = resolved.map(({ config, fractal, warps }) => ({
        blend: BLENDS[config.blend],
        fractals: [warps[0], warps[1], warps[2], fractal].map((each) => (each ? putFractal(places, each) : 0)),
      }));
      const address = words.putInts([records.length]);
      for (const record of records) ENTRY.put(words, record);
      return address;
    },
  };
}
