/** One level of ground that impacts have churned: no direction, and no drainage. */
import { finer, type Recipe, same } from '../../core/kernels/stencil/plan.ts';
import { blur, ENLARGE, octaveOfNoise, PLANES, spread, tie } from './formulas.ts';

/** Rare, strong draws, u³² less their mean, blur into bowls, or into knobs where the source has those. */
const DRAW = 'noise(1) - hollows * (square(square(square(square(square(noise(2)))))) - 0.0303)';

export const IMPACTS_RECIPE: Recipe = {
  inputs: { z: 1, rough: 1 },
  steps: [
    same('parent = z'),
    ...ENLARGE,
    finer(`rough = 2 * gain * ${spread('rough')}`),
    // Takes out the corners that enlarging along two axes leaves.
    same(`z = mix(z, ${blur('z')}, 0.3)`),
    ...tie('1'),
    ...octaveOfNoise('lumps', DRAW),
    same(`z = z + rough * lumpShare * (lumps + 0.25 * ${blur('lumps')})`),
  ],
  outputs: PLANES.slice(0, 2),
};
