/** One level of ground that impacts have churned: no direction, and no drainage. */
import { finer, type Recipe, same } from '../../core/kernels/stencil/plan.ts';
import { blur, ENLARGE, PLANES, spread, TIE } from './formulas.ts';

export const IMPACTS_KNOBS = { tieSharp: 1, hollows: 4, plain: 1, relax: 0.5, impactShare: 1.6, impactWhite: 0.3 };

export const IMPACTS_RECIPE: Recipe = {
  inputs: { z: 1, rough: 1 },
  steps: [
    same('parent = z'),
    ...ENLARGE,
    finer(`rough = 2 * gain * ${spread('rough')}`),
    // Rare, strong draws blur into bowls, or into knobs where the source has those.
    same(
      `let rare = square(square(square(square(noise(2)))))\n lump = noise(1) * plain - hollows * (square(rare) - 0.0303)`,
    ),
    same(`soft = ${blur('lump')}`),
    same(`z = mix(z, ${blur('z')}, relax) + rough * impactShare * mix(soft, lump, impactWhite)`),
    ...TIE,
  ],
  outputs: PLANES.slice(0, 2),
};
