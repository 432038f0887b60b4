/** What a level of water-worn ground is made of, for the surface model. */
import { type Recipe, same } from '../../core/kernels/stencil/plan.ts';
import { blur, bulge, steepness } from './formulas.ts';
import { Patches } from './patches.ts';
import type { Pyramid } from './pyramid.ts';

export const FIELD_NAMES = ['flow', 'wear', 'sediment', 'rock'] as const;

/** How far beyond a cell its fields look. */
export const FIELDS_REACH = 3;

/**
 * Rock is bare on slopes from 35° to 48°, and sooner on crests, which shed their soil (Heimsath et al. 1997). Loose
 * material lies up to 2 m deep in hollows, on the floors of valleys, and as scree where a cliff eases.
 */
const FIELDS_RECIPE: Recipe = {
  inputs: { z: 0, rough: 0, area: 0, wear: 0 },
  steps: [
    same(`steep = ${steepness('z')}\n crest = clamp(${bulge('z')} / (2 * rough + 1e-6), -1, 1)`),
    same(`around = ${blur('steep')}\n crest = ${blur('crest')}`),
    same(`
      let wet = ramp(sqrt(area), 2.5, 9)
      let bare = ramp(steep * (1 + 0.2 * crest), 0.7, 1.1)
      let scree = ramp(${blur('around')}, 0.6, 0.9) * max(-crest, 0)
      flow = wet
      sediment = (1 - bare) * (0.3 - 0.25 * crest + 1.5 * max(scree, wet * ramp(around, 0.3, 0.05)))
      rock = bare`),
  ],
  outputs: FIELD_NAMES,
};

export const fieldsOf = (pyramid: Pyramid, level: number): Patches =>
  new Patches(pyramid.gridOf(level), pyramid.maker(level, { recipe: FIELDS_RECIPE, knobs: {} }, level), false);
