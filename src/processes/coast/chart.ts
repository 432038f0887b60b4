import { blur } from '../../core/math/blur.ts';
import { unitNoise } from '../cylinder-noise.ts';
import type { LandGrid } from '../land.ts';
import { readNoise } from '../sampling.ts';

/** Land and sea on the coarse grid that waves, sand and the sea floor are worked out on. */
export interface Chart extends LandGrid {
  readonly wrapsX: boolean;
  readonly seed: number;
  /** Not 0 on land. */
  readonly land: Uint8Array;
  /** Of the hillsides at each place. */
  readonly gradients: Float32Array;
}

/**
 * Shelves and beaches are sized for a world 100 km round, times this. The square root gives a small world room for
 * deep water, and an Earth shelves of tens of kilometres.
 */
export const worldScale = ({ width, cellM }: LandGrid): number => Math.sqrt((width * cellM) / 100_000);

const radiusOf = ({ cellM }: Chart, sigmaM: number) => Math.max(1, Math.round(sigmaM / cellM));

/** Close to a Gaussian of this standard deviation, and at least a cell's. In place. */
export const blurred = (chart: Chart, values: Float32Array, sigmaM: number): Float32Array =>
  blur(values, chart, radiusOf(chart, sigmaM), 'mirror');

/** A smooth random field of standard deviation about 1, with features about this size. */
export function noiseOver(chart: Chart, name: string, sizeM: number, octaves = 1): Float32Array {
  const wavelengthM = Math.max(4 * sizeM, 4 * chart.cellM);
  const step = Math.max(1, Math.floor(wavelengthM / 2 ** (octaves + 2) / chart.cellM));
  return readNoise(
    unitNoise(chart.seed, name, wavelengthM, octaves, 0.3),
    chart,
    { column: 0, row: 0, ...chart },
    step,
  );
}
