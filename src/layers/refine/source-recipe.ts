/** Level 0: the source's own cells, carried on into its voids, and measured. */
import { coarser, finer, type Recipe, type Step, same } from '../../core/kernels/stencil/plan.ts';
import { CARVE, SOFTEN } from './carving.ts';
import {
  blur,
  blurred,
  bulge,
  ENLARGE,
  inflow,
  KEPT_AREA,
  mean,
  outflow,
  PLANES,
  SIDES,
  spread,
  steepness,
  sumOver,
  times,
} from './formulas.ts';

const twice = (at: string) => at.replace('1', '2');

/** Gives the void cells beside known ones the height that the ground is heading for. */
const CARRY_ON = same(`
  let near = ${sumOver(SIDES, (at) => `filled[${at}]`)}
  let ahead = ${sumOver(SIDES, (at) => `filled[${at}] * (z[${at}] + filled[${twice(at)}] * (z[${at}] - z[${twice(at)}]))`)}
  z = z + (1 - filled) * ahead / max(near, 1)
  filled = min(filled + near, 1)`);

/** Farther in, a void takes the mean of the ground around it. No sample lies there, but passes reach that far. */
const FILL_FAR: Step[] = [
  coarser(`far = ${mean('z')}\n weight = ${mean('filled')}`),
  ...times(2, coarser(`far = ${mean('far')}\n weight = ${mean('weight')}`)),
  ...times(3, blurred('far', 'weight')),
  same('far = far / (weight + 1e-20)'),
  ...times(3, finer(`far = ${spread('far')}`)),
  same('z = z + (1 - filled) * far'),
];

/**
 * Heights that were rounded to a step stand in terraces. Cells that are wide enough to span a step or two have true
 * means, so the ground is enlarged from the finest grid that has such cells there, and kept within half a step.
 */
function smoothTerraces(depth: number): Step[] {
  const depths = Array.from({ length: depth }, (_, at) => at);
  // A single cell's rounding shows until it spans several steps, and a mean's is far less.
  const settle = (given: string, steps = given === 'z0' ? 3 : 1) => [
    same(`steep = ${steepness('z')}`),
    same(
      `z = mix(clamp(z, ${given} - 0.5 * step, ${given} + 0.5 * step), ${given}, ramp(${blur('steep')}, ${0.4 * steps} * step, ${1.2 * steps} * step))`,
    ),
  ];
  return [
    same('z0 = z'),
    ...depths.map((at) => coarser(`z${at + 1} = ${mean(`z${at}`)}`)),
    same(`z = z${depth}`),
    ...depths.reverse().flatMap((at) => [same('parent = z'), ...ENLARGE, ...settle(`z${at}`)]),
    same(`z = mix(${blur('z')}, z, ramp(steep, 0.5 * step, 2 * step))`),
  ];
}

/** The local RMS bend, on the finest grid that the source resolves, and carried down from there. */
const measure = (depth: number): Step[] => [
  same('resolved = z'),
  ...times(depth, coarser(`resolved = ${mean('resolved')}\n known = ${mean('known')}`)),
  same(`bend = ${bulge('resolved')}`),
  same(`bend = known * square(${bulge('bend')})`),
  ...times(depth > 0 ? 3 : 2, blurred('bend', 'known')),
  same('rough = carried * sqrt(bend / (known + 1e-6))'),
  ...times(depth, finer(`rough = ${spread('rough')}`)),
  // Where water works, a plain steep slope hides as many gullies as the slopes around it show.
  same(`steep = ${steepness('z')}`),
  coarser(`roughAround = ${mean('rough')}\n steepAround = ${mean('steep')}`),
  ...times(3, blurred('roughAround', 'steepAround')),
  same('ratio = roughAround / (steepAround + 1e-9)'),
  finer(`ratio = ${spread('ratio')}`),
  // Rounding hides any roughness that is small beside its step.
  same('rough = max(mix(rough, ratio * steep, even), least * steep, min(0.1 * step, 0.04 * steep))'),
];

const drain = (z: string, rounds: number): Step[] => [
  same(`share = area / ${outflow(z)}`),
  ...times(
    rounds,
    same(`let arrived = 1 + ${KEPT_AREA} * ${inflow(z)}\n area = arrived\n share = arrived / ${outflow(z)}`),
  ),
];

/** Drainage begins on a coarser grid, where a few rounds go farther. */
const DRAIN: Step[] = [
  coarser(`half = ${mean('z')}\n area = 1`),
  ...drain('half', 6),
  finer(`area = 2 * ${spread('area')}`),
  ...drain('z', 5),
];

/** For a source with a `relief` of its own to be cut, which has no voids. */
export const CARVED_RECIPE: Recipe = {
  inputs: { z: 0, known: 0, relief: 0, room: 0 },
  steps: [...SOFTEN, ...measure(0), ...CARVE],
  outputs: PLANES,
};

const recipes = new Map<string, Recipe>();

/** Voids come in as z = 0 and known = 0. The same options give the same object, which is then compiled once. */
export function sourceRecipe(isTerraced: boolean, unresolvedLevels: number): Recipe {
  const steps = [
    same('filled = known'),
    ...times(4, CARRY_ON),
    ...FILL_FAR,
    ...(isTerraced ? smoothTerraces(3) : []),
    ...measure(unresolvedLevels),
    ...DRAIN,
    same('wear = 0'),
  ];
  const key = `${isTerraced} ${unresolvedLevels}`;
  if (!recipes.has(key)) recipes.set(key, { inputs: { z: 0, known: 0 }, steps, outputs: PLANES });
  return recipes.get(key) as Recipe;
}
