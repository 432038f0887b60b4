/** How each level's detail follows from the source's character and from the size of its cells. */
import type { Recipe } from '../../core/kernels/stencil/plan.ts';
import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { IMPACTS_KNOBS, IMPACTS_RECIPE } from './impacts.ts';
import type { Character } from './survey.ts';
import { WATER_KNOBS, waterRecipe } from './water.ts';

export type Process = 'water' | 'impacts';

/**
 * An octave's RMS height over that of the next one up, by log₂ of its cell in metres. It is least below the spacing of
 * valleys, where creep smooths hillslopes (Perron, Kirchner and Dietrich 2008), and rises again among tussocks and stones.
 */
const WATER_GAINS: [log2CellM: number, gain: number][] = [
  [-1, 0.52],
  [1, 0.47],
  [4, 0.39],
  [6, 0.41],
  [8, 0.52],
  [10, 0.64],
];
/** A Hurst exponent of 0.9, as on the Moon's highlands (Rosenburg et al. 2011). */
const IMPACTS_GAIN = 2 ** -0.9;

function usualGain(process: Process, cellM: number): number {
  if (process === 'impacts') return IMPACTS_GAIN;
  const size = Math.log2(cellM);
  const next = clamp(WATER_GAINS.findLastIndex(([at]) => at < size) + 1, 1, WATER_GAINS.length - 1);
  const [[from, low], [to, high]] = [WATER_GAINS[next - 1], WATER_GAINS[next]];
  return lerp(low, high, clamp((size - from) / (to - from), 0, 1));
}

/** How much of the source's departure from the usual gain each level keeps. */
const PERSISTENCE = { water: 0.7, impacts: 0.93 };

export interface LevelDesign {
  readonly recipe: Recipe;
  readonly knobs: Record<string, number>;
}

const WATER_RECIPES = [waterRecipe(0), waterRecipe(5), waterRecipe(9)];

export function designOf(process: Process, character: Character, sourceCellM: number, level: number): LevelDesign {
  const cellM = sourceCellM / 2 ** level;
  const departure = clamp(character.gain / usualGain(process, sourceCellM), 0.62, 1.25) ** character.certainty;
  const gain = usualGain(process, cellM) * departure ** (PERSISTENCE[process] ** level);
  if (process === 'impacts') {
    const hollows = IMPACTS_KNOBS.hollows * clamp(character.skew, -0.5, 1);
    return { recipe: IMPACTS_RECIPE, knobs: { ...IMPACTS_KNOBS, gain, hollows } };
  }
  // Gullies stop at the hillslope's length.
  const incised = smoothstep((Math.log2(cellM) + 0.5) / 4);
  const downhill = lerp(0.5, smoothstep((character.grain - 0.6) / 0.7), character.certainty);
  const k = WATER_KNOBS;
  const boost = level === 1 ? k.firstBoost : 1;
  return {
    recipe: WATER_RECIPES[cellM < 0.7 ? 0 : cellM < 7 ? 1 : 2],
    knobs: {
      ...k,
      gain,
      inherit: lerp(0.45, k.inherit, smoothstep(Math.log2(cellM / 8) / 3)),
      floorCut: lerp(0.3, k.floorCut, smoothstep(Math.log2(cellM / 8) / 3)),
      tieLate: k.tieLate * 0.75 ** Math.min(level - 1, 3),
      ridges: k.ridges * smoothstep(Math.log2(cellM) / 6),
      valleys: k.valleys * lerp(1.5, 1, smoothstep(Math.log2(cellM) / 7)) * lerp(0.4, 1, incised),
      benches: k.benches * (1.5 - downhill) * incised,
      gullyShare: k.gullyShare * incised * lerp(0.4, 1, downhill) * boost,
      lumpShare: k.lumpShare * lerp(1.5, 1, incised * downhill) * boost,
    },
  };
}
