/**
 * Relief at a computed source's own scale, whose slopes are smoother than real ones: swells, and the hollows that drain
 * them. The plane `relief` is how high it may be, in cells.
 */
import { coarser, finer, type Step, same } from '../../core/kernels/stencil/plan.ts';
import { blur, blurred, erode, mean, spread, steepness, times } from './formulas.ts';

/** The highest step that a solver leaves on a plain, where one river's silt meets another's. */
const STEP_M = 0.5;

/** Takes out such steps, and the beads that a solver's grid leaves in slanting valleys. Crests stay sharp. */
export const SOFTEN: Step[] = [
  same(`near = ${blur('z')}`),
  same(`wide = ${blur('near', 2)}`),
  same(`wide = ${blur('wide', 3)}`),
  same(`
    let sag = near - z
    let step = clamp(wide - z, -${STEP_M} / cellM, ${STEP_M} / cellM)
    z = z + mix(0.8 * max(sag, 0) - 0.2 * min(sag, 0), step, ramp(${steepness('wide')}, 0.02, 0.008))`),
];

/** Noise of about 5, 12 and 24 cells' wavelength. Blurs of unlike widths make it the same in all directions. */
const DRAW: Step[] = [
  same('draw = noise(1)'),
  same(`seed = ${blur('draw')}`),
  same(`swell = ${blur('seed')}`),
  same(`swell = ${blur('swell', 2)}`),
  same(`broad = ${blur('swell', 3)}`),
  same(`broad = ${blur('broad', 4)}`),
];

/** Swells are lower on gentle ground, where they would hold ponds. */
const SWELL: Step[] = [
  same(`steep = ${steepness('z')}\n relief = ${blur('relief')}`),
  blurred('steep'),
  same(`
    let around = ${blur('steep', 2)} + 0.012 * relief + 1e-6
    let swollen = z + min(3 * relief, 20 * around + relief) * broad
    z = swollen
    slope = around
    start = swollen + around * (4 * swell[5, 2] + seed)`),
];

/** It begins on a coarser grid, where a few rounds go farther. */
const CUT: Step[] = [
  coarser(`trial = ${mean('start')}\n steep = 2 * ${mean('slope')}\n area = 1`),
  same('before = trial'),
  ...erode(10, 0.055),
  same('cut = trial - before'),
  same(`cut = mix(cut, ${blur('cut')}, 0.6)\n area = mix(area, ${blur('area')}, 0.6)`),
  finer(`cut = ${spread('cut')}\n area = 2 * ${spread('area')}`),
  same('trial = start + cut\n steep = slope'),
  ...erode(7, 0.04),
  same('cut = (trial - z) / steep'),
  same(`cut = mix(cut, ${blur('cut')}, 0.5)`),
];

const shifted = (along: string, ahead: string, behind: string) =>
  `clamp(5 * swell[${along}], -0.35, 0.35) * (wet[${ahead}] - wet[${behind}])`;

/** A plain is too gentle for gullies to show. It gets wide, shallow swales, shifted off the grid's lines. */
const SWALES: Step[] = [
  same('wet = area / (area + 60)'),
  blurred('wet'),
  same(`wet = mix(wet, ${blur('wet', 2)}, 0.7)`),
  ...times(2, same(`wet = wet + ${shifted('9, -4', '1, 0', '-1, 0')} + ${shifted('-3, 9', '0, 1', '0, -1')}`)),
];

/** Also leaves `area` drained, and sets `wear`. */
export const CARVE: Step[] = [
  ...DRAW,
  ...SWELL,
  ...CUT,
  ...SWALES,
  same(`
    // Less the usual cut, so that the ground keeps its height.
    let hollow = cut + 2.1 + 0.5 * ramp(steep, 0.03, 0.2)
    let depth = min(0.45 * relief, 1.1 * steep)
    let swales = min(0.5 * relief, 12 * steep) * ramp(steep, 0.1, 0)
    z = z + depth * hollow / (1 + 0.1 * abs(hollow)) + swales * (0.5 - wet)
    // A range's valleys come to lie some twenty times its roughness below it, unless that is ordinary for its slope.
    let most = max(0.04 * room, 0.17 * steep)
    // Even a level field has tussocks.
    rough = max(min(rough, most), 0.004 * min(8 / cellM, 1))
    wear = cellM * depth * max(-hollow, 0)`),
];
