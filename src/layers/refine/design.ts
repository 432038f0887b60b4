/** How each level's detail follows from the source's character and from the size of its cells. */

import type { Recipe } from '../../core/kernels/stencil/plan.ts';
import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { IMPACTS_RECIPE } from './impacts.ts';
import { RANGE_RECIPE, TIED_RANGE_LEVEL, TIED_RANGE_RECIPE } from './ranges.ts';
import { CARVED_RECIPE, sourceRecipe } from './source-recipe.ts';
import type { Character, Survey } from './survey.ts';
import { CREEP_RECIPE, GULLY_RECIPE, RESTORING_RECIPE } from './water.ts';

export type Process = 'water' | 'impacts';

/** All that decides a pyramid's detail, apart from its seed and the source's heights. */
export interface Brief {
  readonly process: Process;
  readonly survey: Survey;
  /** Of level 0. */
  readonly cellM: number;
  /** The least bend of level 0, as a share of its slope. */
  readonly leastRoughness: number;
  /** Whether level 0 is given relief of its own. */
  readonly isCarved: boolean;
}

export interface LevelDesign {
  readonly recipe: Recipe;
  readonly knobs: Readonly<Record<string, number>>;
}

/** An octave's RMS height over that of the next one up, by log₂ of its cell in metres. */
const USUAL_GAINS: Record<Process, [log2CellM: number, gain: number][]> = {
  // Least below the spacing of valleys, where creep smooths hillslopes (Perron, Kirchner and Dietrich 2008).
  water: [
    [-1, 0.54],
    [1, 0.47],
    [4, 0.39],
    [6, 0.41],
    [8, 0.56],
    [10, 0.7],
    // A range has most of its relief in valleys some 10 km apart, which wider cells average away.
    [11.5, 0.82],
  ],
  // A Hurst exponent of 0.5 in regolith (Helfenstein and Shepard 1999), and 0.9 from metres up (Rosenburg et al. 2011).
  impacts: [
    [-1.5, 2 ** -0.5],
    [0, 2 ** -0.9],
  ],
};

/** No real ground has a median gain under these. Soil comes nearest. */
export const LEAST_GAINS: Record<Process, number> = { water: 0.19, impacts: 0.27 };

function usualGain(process: Process, cellM: number): number {
  const [gains, size] = [USUAL_GAINS[process], Math.log2(cellM)];
  const next = clamp(gains.findLastIndex(([at]) => at < size) + 1, 1, gains.length - 1);
  const [[from, low], [to, high]] = [gains[next - 1], gains[next]];
  return lerp(low, high, clamp((size - from) / (to - from), 0, 1));
}

/** The source's own gain holds just below it and then gives way to the usual one, unless smoothing has lowered it. */
function gainAt({ process, survey, cellM, isCarved }: Brief, level: number): number {
  const { character, unresolvedLevels } = survey;
  const departure =
    unresolvedLevels > 0 || isCarved ? 1 : clamp(character.gain / usualGain(process, cellM), 0.62, 1.25);
  const kept = process === 'water' ? power(0.7, level) : Math.exp(-power(level / 4.5, 3));
  return usualGain(process, cellM / 2 ** level) * power(departure, kept * character.certainty);
}

/** From 0 for cells of `fromM` to 1 for cells of `toM`. */
const between = (cellM: number, fromM: number, toM: number): number =>
  smoothstep(Math.log2(cellM / fromM) / Math.log2(toM / fromM));

const RESTORING_LEVELS = 2;
/** Wider cells than this hold whole valleys. */
export const VALLEY_CELL_M = 150;
/** A DEM of wider cells has lost most of a range's valleys. */
const RANGE_CELL_M = 4000;

function waterRecipe({ isCarved, cellM: sourceM }: Brief, cellM: number, level: number, incised: number): Recipe {
  if (incised === 0) return CREEP_RECIPE;
  if (level <= RESTORING_LEVELS && !isCarved) return RESTORING_RECIPE;
  if (cellM <= VALLEY_CELL_M || (!isCarved && sourceM <= RANGE_CELL_M)) return GULLY_RECIPE;
  return !isCarved && level === TIED_RANGE_LEVEL ? TIED_RANGE_RECIPE : RANGE_RECIPE;
}

function waterLevel(brief: Brief, cellM: number, level: number): LevelDesign {
  const { survey, isCarved } = brief;
  const { grain, evenness, certainty } = survey.character;
  // Below a hillslope's length gullies stop and crests round off, while streams keep to the channels they have.
  const incised = between(cellM, 0.7, 11);
  const isBranching = between(cellM, 8, 64);
  // In a range every slope stands near its limit, though wide cells are level across each crest and valley.
  const isRange = isCarved ? between(cellM, 16, 64) : smoothstep((evenness - 0.7) / 0.2);
  // Sharpened level after level from so wide, crests would close into walls round basins.
  const isWide = between(cellM, 300, 1200);
  const nearSource = power(0.55, level - 1);
  const downhill = isCarved ? 1 : lerp(0.5, smoothstep((grain - 0.6) / 0.7), certainty);
  return {
    recipe: waterRecipe(brief, cellM, level, incised),
    knobs: {
      inherit: lerp(0.55, 0.25, isBranching),
      seedSize: lerp(2.3, 1.6, isBranching),
      // A solver's wide cells are far gentler than the means of a real range.
      sidesShare: isCarved ? lerp(4, 8, between(cellM, VALLEY_CELL_M, 3000)) : 3.5,
      silt: lerp(2.5, 0.5, isWide),
      keptWear: lerp(1, 0.7, incised),
      floorCut: lerp(0.3, 0.15, isBranching),
      // Only the source's means matter, and the finer a level is, the less it can move them.
      tied: 0.96 * power(0.75, Math.min(level - 1, 3)),
      ridges: lerp(0.68, 0.15, isWide) * (isCarved ? between(cellM, 0.5, 8) : between(cellM, 1, 64)),
      valleys: lerp(lerp(0.42, 0.28, between(cellM, 1, 128)), 0.5, isWide) * lerp(0.4, 1, incised),
      spared: lerp(0.7, 1, isWide) * isRange,
      gentle: 0.1 * Math.min(1, (400 / cellM) ** 2),
      // These undo what averaging did to the source. Level after level, they would snap edges to the grid.
      bounded: nearSource,
      benches: 0.6 * (1.5 - downhill) * incised * nearSource,
      gullyShare: lerp(11, 17, isRange * between(cellM, 24, 200)) * incised * lerp(0.4, 1, downhill),
      lumpShare: lerp(3.8, 2.5, incised * downhill),
    },
  };
}

function impactsLevel({ skew }: Character): LevelDesign {
  const hollows = 4.8 * clamp(skew, -0.5, 1);
  // The rare draws have 0.044 of the variance of the even ones.
  return { recipe: IMPACTS_RECIPE, knobs: { hollows, lumpShare: 3.1 / Math.sqrt(1 + 0.044 * hollows ** 2) } };
}

export function finerDesign(brief: Brief, level: number): LevelDesign {
  const { character } = brief.survey;
  const { recipe, knobs } =
    brief.process === 'water' ? waterLevel(brief, brief.cellM / 2 ** level, level) : impactsLevel(character);
  return { recipe, knobs: { ...knobs, gain: gainAt(brief, level) } };
}

export function sourceDesign(brief: Brief): LevelDesign {
  const { character, stepM, unresolvedLevels } = brief.survey;
  let carried = 1;
  for (let level = 0; level > -unresolvedLevels; level--) carried *= gainAt(brief, level);
  // Soil that creep has smoothed is rough only at its streams.
  const even = brief.process === 'water' ? lerp(0.1, 0.58, smoothstep((character.gain - 0.3) / 0.15)) : 0;
  return {
    recipe: brief.isCarved ? CARVED_RECIPE : sourceRecipe(stepM > 0, unresolvedLevels),
    knobs: { step: stepM / brief.cellM, carried, even, least: brief.leastRoughness, floorCut: 0.8 },
  };
}
