/** One level of ground that impacts have churned: no direction, and no drainage. */
import { finer, type Recipe, same } from '../../core/kernels/stencil/plan.ts';
import { blur, ENLARGE, octaveOfNoise, PLANES, spread, tie } from './formulas.ts';

export const IMPACTS_KNOBS = { hollows: 4, relax: 0.6, lumpShare: 3, lumpWhite: 0.1, tieEarly: 1, tieSharp: 1, tieSoft: 0.5, broad: 0.3 };

/** Rare, strong draws blur into bowls, or into knobs where the source has those. */
const DRAW = 'noise(1) - hollows * (square(square(square(square(square(noise(2)))))) - 0.0303)';

export const IMPACTS_RECIPE: Recipe = {
  inputs: { z: 1, rough: 1 },
  steps: [
    same('parent = z'),
    ...ENLARGE,
    finer(`rough = 2 * gain * ${spread('rough')}`),
    // Takes out the corners that enlarging along two axes leaves.
    same(`z = mix(z, ${blur('z')}, relax)`),
    ...tie('tieEarly'),
    ...octaveOfNoise('lumps', DRAW),
    same(`z = z + rough * lumpShare * (lumps + broad * ${blur('lumps')}) / sqrt(1 + 0.044 * hollows * hollows)`),
  ],
  outputs: PLANES.slice(0, 2),
};
