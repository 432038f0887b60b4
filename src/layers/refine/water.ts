/** One level of ground that water has shaped. */
import { finer, type Recipe, type Step, same } from '../../core/kernels/stencil/plan.ts';
import {
  blur,
  blurred,
  CORNERS,
  derivatives,
  ENLARGE,
  inflow,
  outflow,
  PLANES,
  SIDES,
  spread,
  steepness,
  TIE,
  times,
} from './formulas.ts';

/**
 * On the parent's grid, where blurs are cheap. (across, aslant) is twice the angle of the direction across the nearest
 * ridge or valley, from the blurred square of the Hessian. Its length says how clear that direction is.
 */
const SURVEY: Step[] = [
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
  same(`around = ${blur('around')}`),
  // Roughness must not spread from a cliff onto the flat beside it.
  same(`rough = 2 * gain * rough * mix(1, min(steep / (around + 1e-9), 1.3), focus)`),
  ...ENLARGE,
  finer(
    ['across', 'aslant', 'rough', 'area', 'wear', 'steep'].map((plane) => `${plane} = ${spread(plane)}`).join('\n'),
  ),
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
    top = parent + headroom * crest
    bottom = parent - footroom * trough`),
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
const SMOOTH_ALONG = same(`${CURVATURES}\n z = z + alongRate * curveAlong`);

/**
 * Averaging made each crease a parabola, on which the distance to the crest is slope over curvature. Adding a tent of
 * that distance gives the crease back. Where the ground bends down its own slope, a step is steepened instead.
 */
const SHARPEN = same(`${CURVATURES}
  let slope2 = gx * gx + gy * gy + 1e-12
  let slopeAcross = sqrt(max(0.5 * (clear * slope2 + across * (gx * gx - gy * gy)) + aslant * gx * gy, 0))
  let ridge = max(-tentWidth * curveAcross - slopeAcross, 0)
  let valley = max(tentWidth * curveAcross - slopeAcross, 0)
  let curveDown = (xx * gx * gx + 2 * xy * gx * gy + yy * gy * gy) / slope2
  let slope = sqrt(slope2)
  z = z + ridges * ridge - valleys * valley - benches * curveDown * slope / (abs(curveDown) + 0.5 * slope)`);

/**
 * Gullies are cut into a trial ground, always by the same share of its slope, so that they branch however slight the
 * detail is to be. Each round passes area one cell on, and lowers by stream power, ∝ √area × slope.
 */
const gullies = (rounds: number): Step[] => [
  same('seed = noise(1)'),
  same(`trial = z + seedSize * steep * mix(${blur('seed')}, seed, seedWhite)`),
  same(`share = inherit * area / ${outflow('trial')}\n routed = trial`),
  ...times(
    rounds,
    same(`
      let arrived = 1 + 0.93 * ${inflow('routed')}
      let total = ${outflow('trial')}
      let drop = sqrt(sqrt(total))
      area = arrived
      share = arrived / total
      routed = trial
      trial = trial - drop * min(cutRate * sqrt(arrived), cutCap)`),
  ),
  same('cut = trial - z'),
  same(`wide = ${blur('cut')}`),
  same(`wider = ${blur('wide')}`),
  same(`gully = (mix(wide, cut, crisp) - mix(wider, ${blur('wider')}, wideCut)) / (steep + 1e-9)`),
];

/** Lumps, ledges on cliffs, and gullies, kept off the floors of valleys. */
const ROUGHEN: Step[] = [
  same('lump = noise(2)'),
  same(`soft = ${blur('lump')}`),
  same(`
    let calm = 1 / (1 + calmRate * area)
    let lumps = mix(soft, lump, lumpWhite)
    let bed = (z + bedWarp * soft) * bedsPerCell + bedPhase
    let ledge = (abs(bed - floor(bed) - 0.5) - 0.25) * ramp(steep, 0.7, 1.1) * ramp(steep, 2.4, 1.4)
    let cut = gullyShare * gully
    z = z + rough * (cut + calm * (lumpShare * lumps + ledgeShare * ledge))
    wear = wear * 0.7 + cellM * rough * max(-cut, 0)`),
];

/** Raises each pit to just above its lowest neighbour. */
const FILL_PITS = same(
  `z = max(z, min(${[...SIDES, ...CORNERS].map((at) => `z[${at}]`).join(', ')}) + 0.02 * min(rough, steep))`,
);

export const WATER_KNOBS = {
  diagonal: 0.68,
  even: 0.6,
  wideCut: 1,
  headroom: 0.7,
  footroom: 0.7,
  bounded: 1,
  tieSharp: 1,
  alongRate: 0.35,
  tentWidth: 1.2,
  ridges: 0.3,
  valleys: 0.4,
  benches: 0.3,
  focus: 0.7,
  seedSize: 0.5,
  seedWhite: 0.2,
  inherit: 1,
  cutRate: 0.12,
  cutCap: 0.7,
  crisp: 0.6,
  calmRate: 0.05,
  lumpWhite: 0.2,
  bedWarp: 2,
  gullyShare: 3.5,
  lumpShare: 2.5,
  ledgeShare: 2,
};

export const waterRecipe = (rounds: number): Recipe => ({
  inputs: Object.fromEntries(PLANES.map((plane) => [plane, 1])),
  steps: [
    ...SURVEY,
    ...BOUNDS,
    KEEP_IN_BOUNDS,
    ...times(2, SMOOTH_ALONG),
    ...TIE,
    SMOOTH_ALONG,
    SHARPEN,
    KEEP_IN_BOUNDS,
    ...(rounds > 0 ? gullies(rounds) : [same('gully = 0 * z')]),
    ...ROUGHEN,
    ...TIE,
    ...times(2, FILL_PITS),
  ],
  outputs: PLANES,
});
