/**
 * One level whose cells hold whole valleys. Their sides are far steeper than the parent, so cutting them into it would
 * leave a maze of closed hollows. The ground is raised between its streams instead, and wears down as it rises.
 */
import { coarser, finer, type Recipe, type Step, same } from '../../core/kernels/stencil/plan.ts';
import { blur, blurred, ENLARGE, flowing, lowest, mean, PLANES, spread, tie, times } from './formulas.ts';
import { DRAW, INPUTS, SMOOTH_ALONG, SURVEY } from './water.ts';

/** The gradient at which a valley's sides slide. */
const STEEPEST = 0.6;
/** Each round raises the ground by this share of its sides' fall over a cell. */
const RATE = 0.25;
/** Enough for a new stream to reach from the parent's to its divide. */
const ROUNDS = 14;
/** The area, in cells, at which a hillslope turns into a stream. */
const HEAD_CELLS = 10;

const shifted = (plane: string) =>
  `${plane} + east * (${plane}[1, 0] - ${plane}[-1, 0]) + south * (${plane}[0, 1] - ${plane}[0, -1])`;

/** Moves the ground and its streams sideways together, off the parent's grid. */
const WANDER = same(`
  let east = clamp(2.5 * swell[3, 1], -0.45, 0.45)
  let south = clamp(2.5 * swell[-1, 3], -0.45, 0.45)
  z = ${shifted('z')}
  area = 2 * max(${shifted('area')}, 1)`);

/**
 * Stream power with uplift, a step at a time: Δz = (U − F S) / (1 + F), for slope S and F = K (1 + A / A₀)^¾ (Braun
 * and Willett 2013). It tends to the gradient `sides` on hillslopes, and to gentler ones down the streams.
 */
const RAISE: Step[] = [
  same(`
    let sides = max(min(sidesShare * rough, ${STEEPEST}), steep)
    // The middle of each of the parent's streams wears as it did, even where a hollow above now holds its water back.
    trunk = area * square(square(min(area / (1.15 * ${blur('area')}), 1)))
    uplift = ${RATE} * sides
    softness = ${RATE} * square(1 + 0.9 * swell[-4, 2])
    trial = z + 0.8 * sides * seed / (1 + 0.1 * area)`),
  ...flowing(
    ROUNDS,
    `let wet = 1 + max(area, trunk) / ${HEAD_CELLS}
    let power = softness * sqrt(wet * sqrt(wet))
    trial = max(trial + (uplift - power * fall) / (1 + power), ${lowest('trial')} + 0.02 * uplift / power)`,
    0.99,
  ),
  // Ground that is smooth for its slope stays so.
  same(`raised = mix(z, mix(trial, ${blur('trial')}, 0.2), min(sidesShare * rough / (steep + 1e-9), 1))`),
];

/** Takes the rise out again, so broadly that no valley is dammed. */
const SETTLE: Step[] = [
  coarser(`made = ${mean('raised')}`),
  same('error = parent - made'),
  blurred('error'),
  same(`error = ${blur('error', 2)}`),
  finer(`error = ${spread('error')}`),
  same(`
    wear = keptWear * wear + cellM * max(z - raised - error, 0)
    z = raised + error
    area = min(area, 2000)`),
];

const STEPS = [
  blurred('rough'),
  ...SURVEY,
  ...ENLARGE,
  ...times(2, SMOOTH_ALONG),
  ...DRAW,
  WANDER,
  ...RAISE,
  ...SETTLE,
];

export const RANGE_RECIPE: Recipe = { inputs: INPUTS, steps: STEPS, outputs: PLANES };

/** Below a DEM, the first such level is tied to the DEM's own cells. Those after it barely move their means. */
export const TIED_RANGE_LEVEL = 3;
export const TIED_RANGE_RECIPE: Recipe = { ...RANGE_RECIPE, steps: [...STEPS, ...tie('1', TIED_RANGE_LEVEL)] };

export const raisesRanges = (recipe: Recipe): boolean => recipe === RANGE_RECIPE || recipe === TIED_RANGE_RECIPE;
