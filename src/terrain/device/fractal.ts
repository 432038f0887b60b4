/** Lattice coordinates, and sums of noise octaves, on the device. */
import { noiseWgsl } from '../../core/kernels/device/noise.ts';
import { Layout, wgslConstants } from '../../core/kernels/device/words.ts';
import { BASES, type Basis, type Fractal, SUMS } from '../../core/kernels/noise.ts';
import type { Places } from './places.ts';

/** The coordinate at the batch's middle, and its change for each quantum. Fractions count 2⁻³² of a cell. */
const AXIS = new Layout('Axis', { cell: 'i32', fraction: 'u32', fractionSteps: 'vec3<u32>', steps: 'vec3<f32>' });

const HEADER = new Layout('Fractal', {
  places: 'u32',
  basis: 'u32',
  sum: 'u32',
  ridgeOffset: 'f32',
  scale: 'f32',
  bias: 'f32',
  octaveCount: 'u32',
});

/** Followed by an `Axis` for each dimension. */
const OCTAVE = new Layout('Octave', { seed: 'u32', weight: 'f32' });

/**
 * Appends an `Axis` for the coordinate row · (x, y, z, 1), and returns its address. `cellsOff` is first taken from it.
 */
export function putAxis({ words, origin, quantumM }: Places, row: readonly number[], cellsOff = 0): number {
  const middle = row[0] * origin[0] + row[1] * origin[1] + row[2] * origin[2] + row[3];
  const steps = [row[0] * quantumM, row[1] * quantumM, row[2] * quantumM];
  return AXIS.put(words, {
    cell: Math.floor(middle) - cellsOff,
    fraction: Math.min((middle - Math.floor(middle)) * 2 ** 32, 2 ** 32 - 1),
    fractionSteps: steps.map((step) => Math.round(step * 2 ** 32)),
    steps,
  });
}

/** Appends what `fractalAt` takes, and returns its address. */
export function putFractal(places: Places, { plan }: Fractal): number {
  const { words } = places;
  const address = HEADER.put(words, {
    ...plan,
    places: places.address,
    basis: BASES.indexOf(plan.basis),
    sum: SUMS.indexOf(plan.sum),
    octaveCount: plan.octaves.length,
  });
  for (const octave of plan.octaves) {
    OCTAVE.put(words, octave);
    for (const row of octave.rows.slice(0, plan.dimensions)) putAxis(places, row);
  }
  return address;
}

/** `along(axis, place)` and `fractalAt(fractal, sample, shiftM)`. Perlin noise need not be named among the bases. */
export const fractalWgsl = (dimensions: 2 | 3, bases: readonly Basis[] = []): string => /* wgsl */ `
  ${noiseWgsl(dimensions, bases)}${AXIS.wgsl}${HEADER.wgsl}${OCTAVE.wgsl}
  ${wgslConstants(Object.fromEntries(SUMS.map((sum, index) => [sum.toUpperCase(), index])))}
  struct Coordinate { cell: i32, fraction: f32 }

  // The fraction is summed in whole numbers, which wrap exactly. Float32 is then left to count whole cells.
  fn along(address: u32, place: Place) -> Coordinate {
    let axis = readAxis(address);
    let wrapped = f32(axis.fraction + dot(axis.fractionSteps, bitcast<vec3u>(place.whole))) / 4294967296.0;
    let cells = round(f32(axis.fraction) / 4294967296.0 + dot(axis.steps, vec3f(place.whole)) - wrapped);
    let rest = wrapped + dot(axis.steps, place.rest);
    return Coordinate(axis.cell + i32(cells + floor(rest)), rest - floor(rest));
  }

  // The terms are those of noise.kernel.ts.
  fn fractalAt(address: u32, sample: Sample, shiftM: vec3f) -> f32 {
    let fractal = readFractal(address);
    let places = readPlaces(fractal.places);
    var place = placeOf(places, sample.cell);
    place.rest += shiftM / places.quantumM;
    var total = 0.0;
    var carry = 1.0;
    for (var index = 0u; index < fractal.octaveCount; index++) {
      let at = address + FractalWords + index * (OctaveWords + ${dimensions} * AxisWords);
      let octave = readOctave(at);
      let x = along(at + OctaveWords, place);
      let y = along(at + OctaveWords + AxisWords, place);
      var z = Coordinate(0, 0);
      if (IN_SPACE) { z = along(at + OctaveWords + 2 * AxisWords, place); }
      let key = octave.seed + dot(bitcast<vec3u>(vec3(x.cell, y.cell, z.cell)), STEPS);
      var signal = clamp(noiseOf(fractal.basis, key, vec3(x.fraction, y.fraction, z.fraction)), -1, 1);
      if (fractal.sum == BILLOW) { signal = abs(signal); }
      if (fractal.sum == RIDGED) { signal = carry * square(fractal.ridgeOffset - abs(signal)); }
      if (fractal.sum == HYBRID_MULTIFRACTAL) { signal = carry * (signal + fractal.ridgeOffset); }
      carry = saturate(select(signal, 2 * signal, fractal.sum == RIDGED));
      total += octave.weight * signal;
    }
    return fractal.scale * total + fractal.bias;
  }

  // Up to four fractals, with 0 for none. One loop compiles far sooner than a call for each.
  fn fractalsAt(addresses: vec4u, sample: Sample) -> vec4f {
    var values = vec4f(0);
    for (var index = 0; index < 4 && addresses[index] != 0; index++) {
      values[index] = fractalAt(addresses[index], sample, vec3(0));
    }
    return values;
  }`;
