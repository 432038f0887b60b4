/**
 * One level of ground that water has shaped. Its plain numbers were fitted so that real DEMs, averaged and refined
 * again, get back their own spectra, slopes and curvatures. `design.ts` sets the knobs.
 */
import { finer, type Recipe, type Step, same } from '../../core/kernels/stencil/plan.ts';
import {
  blur,
  blurred,
  derivatives,
  ENLARGE,
  erode,
  lowest,
  PLANES,
  spread,
  steepness,
  tie,
  times,
} from './formulas.ts';

/** Each octave of bare rock has this share of the height of the one above. */
const ROCK_GAIN = 0.52;
/** How far to each side of a crease it is sharpened. */
const TENT_CELLS = 1.2;

/**
 * On the parent's grid, where blurs are cheap. (across, aslant) is twice the angle of the direction across the nearest
 * ridge or valley, from the blurred square of the Hessian. Its length says how clear that direction is.
 */
export const SURVEY: Step[] = [
  same(`${derivatives('z')}
    across = (xx - yy) * (xx + yy)
    aslant = 2 * xy * (xx + yy)
    curved = xx * xx + yy * yy + 2 * xy * xy + 1e-20
    steep = 0.5 * ${steepness('z')}
    parent = z`),
  same(`
    let total = ${blur('curved')}
    across = ${blur('across')} / total
    aslant = ${blur('aslant')} / total
    around = ${blur('steep')}`),
  same(`
    // Roughness does not spread from a cliff onto the flat beside it, and bare rock stays rough at every scale.
    let own = min(steep / (${blur('around')} + 1e-9), 1.3)
    let share = mix(own, 1, spared * ramp(around, gentle, 3 * gentle))
    rough = 2 * rough * share * mix(gain, max(gain, ${ROCK_GAIN}), ramp(around, 0.35, 0.8))`),
  ...['across', 'aslant', 'rough', 'area', 'wear', 'steep'].map((plane) => finer(`${plane} = ${spread(plane)}`)),
];

const OPPOSITES = [
  ['1, 0', '-1, 0'],
  ['0, 1', '0, -1'],
  ['1, 1', '-1, -1'],
  ['1, -1', '-1, 1'],
];

/**
 * Ground may rise above its neighbours' means only at a crest that falls away on both sides, and likewise below them.
 * Otherwise enlarging would put a lip on the edge of each plateau, and a ditch along the edge of each valley floor.
 */
const BOUNDS: Step[] = [
  same(`
    let crest = max(0, ${OPPOSITES.map(([one, other]) => `parent - max(parent[${one}], parent[${other}])`).join(', ')})
    let trough = max(0, ${OPPOSITES.map(([one, other]) => `min(parent[${one}], parent[${other}]) - parent`).join(', ')})
    top = parent + 0.38 * crest
    bottom = parent - 0.57 * trough`),
  finer(`
    top = max(top, top[1, 0], top[0, 1], top[1, 1])
    bottom = min(bottom, bottom[1, 0], bottom[0, 1], bottom[1, 1])`),
  blurred('top', 'bottom'),
];
const KEEP_IN_BOUNDS = same('z = mix(z, clamp(z, bottom, top), bounded)');

/** Names `clear`, and the curvature across and along the crease, times that. */
const CURVATURES = `${derivatives('z')}
  let clear = sqrt(across * across + aslant * aslant)
  let turned = 0.5 * across * (xx - yy) + aslant * xy
  let curveAcross = 0.5 * clear * (xx + yy) + turned
  let curveAlong = 0.5 * clear * (xx + yy) - turned`;

/** Diffusion along ridges and valleys takes out the beads that the parent's grid leaves on slanting ones. */
export const SMOOTH_ALONG = same(`${CURVATURES}\n z = z + 0.45 * curveAlong + 0.018 * (xx + yy)`);

/**
 * Averaging made each crease a parabola, on which the distance to the crest is slope over curvature. Adding a tent of
 * that distance gives the crease back. Where the ground bends down its own slope, a step is steepened instead.
 */
const SHARPEN = same(`${CURVATURES}
  let slope2 = gx * gx + gy * gy + 1e-12
  let slope = sqrt(slope2)
  let slopeAcross = sqrt(max(0.5 * (clear * slope2 + across * (gx * gx - gy * gy)) + aslant * gx * gy, 0))
  let ridge = max(-${TENT_CELLS} * curveAcross - slopeAcross, 0)
  let valley = max(${TENT_CELLS} * curveAcross - slopeAcross, 0)
  let curveDown = (xx * gx * gx + 2 * xy * gx * gy + yy * gy * gy) / slope2
  let step = curveDown * slope / (abs(curveDown) + 0.5 * slope)
  z = z + ridges * ridge - valleys * valley - benches * step * ramp(steep, 0.05, 0.25)`);

/**
 * One draw, blurred once as `seed` and twice as `swell`. Read a few cells aside, it is as good as another. `lumps` is
 * its octave of about four cells' wavelength.
 */
export const DRAW: Step[] = [
  same('draw = noise(1)'),
  same(`seed = ${blur('draw')}`),
  same(`let wide = ${blur('seed')}\n swell = wide\n lumps = 0.2 * draw + 0.6 * seed - 0.8 * wide`),
];

/** Shifts the ground sideways by smooth noise, so that crests and streams zigzag and none runs along the grid. */
const WANDER = same(`
  let reach = 0.85 * rough / ((rough + 0.1 * steep + 1e-9) * (1 + 0.02 * area))
  z = z + reach * (swell[3, 1] * (z[1, 0] - z[-1, 0]) + swell[-1, 3] * (z[0, 1] - z[0, -1]))`);

/**
 * Gullies are cut into a trial ground, always by the same share of its slope, so that they branch however slight the
 * detail is to be.
 */
const gullies = (rounds: number): Step[] => [
  same(`trial = z + seedSize * steep * mix(swell, seed, 0.28)\n area = inherit * area`),
  ...erode(rounds, 0.21 / Math.sqrt(rounds)),
  // Only the finest octave of the cut is kept, as the parent has the rest.
  same('cut = (trial - z) / (steep + 1e-9)'),
  same(`wide = ${blur('cut')}`),
  same(`wider = ${blur('wide')}`),
  same(`gully = mix(wide, cut, 0.38) - ${blur('wider')}`),
];

/** Lumps, ledges on cliffs, and gullies. */
const ROUGHEN = same(`
  // Lumps keep out of streams, which they would dam.
  let calm = 1 / (1 + 0.03 * area)
  let lump = lumps[-4, -3]
  let bed = (z + 2 * lump) * bedsPerCell + bedPhase
  let ledge = (abs(bed - floor(bed) - 0.5) - 0.25) * ramp(min(steep, 1.66 - 0.4 * steep), 0.7, 1.1)
  // Deeper than the ground's own fall, gullies would be a maze.
  let cut = gullyShare * gully * steep / ((1 + 1.3 * abs(gully)) * max(steep, rough + 1e-9))
  z = z + rough * (cut + calm * (lumpShare * lump + 2 * ledge))
  wear = wear * keptWear + cellM * rough * max(-cut, 0)`);

/** Lays a thin sheet of silt, and lets it drain. It stays where it is held back (Planchon and Darboux 2002). */
const siltUp = (rounds: number): Step[] => [
  same('silted = z + silt * rough * area / (area + 8)'),
  ...times(rounds, same(`silted = max(z, min(silted, ${lowest('silted')} + 0.02 * min(rough, steep)))`)),
  same('z = silted'),
];

export const INPUTS = Object.fromEntries(PLANES.map((plane) => [plane, 1]));

const gullyRecipe = (creases: Step[], rounds: number): Recipe => ({
  inputs: INPUTS,
  steps: [
    ...SURVEY,
    ...ENLARGE,
    ...creases,
    ...DRAW,
    WANDER,
    ...gullies(rounds),
    ROUGHEN,
    ...tie('tied'),
    ...siltUp(rounds > 3 ? 4 : 2),
  ],
  outputs: PLANES,
});

/** Just below the source, where most of the work is to undo what averaging did to it. */
export const RESTORING_RECIPE = gullyRecipe(
  [...BOUNDS, KEEP_IN_BOUNDS, ...times(2, SMOOTH_ALONG), ...tie('0.95'), SMOOTH_ALONG, SHARPEN, KEEP_IN_BOUNDS],
  6,
);

/** Farther down the parent's creases are sharp and its streams known, so less will do. */
export const GULLY_RECIPE = gullyRecipe([SMOOTH_ALONG, SHARPEN], 3);

/** Below the length of a hillslope nothing is creased or cut. There are only lumps, and ledges on rock. */
export const CREEP_RECIPE: Recipe = {
  inputs: INPUTS,
  steps: [
    same(`
      let slope = 0.5 * ${steepness('z')}
      steep = slope
      rough = 2 * rough * mix(gain, max(gain, ${ROCK_GAIN}), ramp(slope, 0.35, 0.8))
      parent = z`),
    ...['rough', 'area', 'wear', 'steep'].map((plane) => finer(`${plane} = ${spread(plane)}`)),
    ...ENLARGE,
    same(`z = mix(z, ${blur('z')}, 0.3)\n gully = 0`),
    ...DRAW,
    ROUGHEN,
  ],
  outputs: PLANES,
};
