/** What kind of shore each cell of a bake has. */
import { copyShared, grownBy, type Tile } from '../../core/geometry/grid.ts';
import { blur } from '../../core/math/blur.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { unitNoise } from '../../processes/cylinder-noise.ts';
import { type BakeSource, isSea } from './source.ts';

/** For each cell of a tile. */
export interface ShoreMaps {
  /** 1 at the waterline, and 0 from some six cells either side. */
  readonly nearness: Float64Array;
  /** From 0 to 1. */
  readonly sand: Float64Array;
  readonly rock: Float64Array;
  /** The share of the nearest cells that is sea. */
  readonly wet: Float64Array;
  /** The bake's heights, with a waterline that does not follow its cells. */
  readonly heightsM: Float64Array;
}

/** The widest blur reaches this far. */
const MARGIN_CELLS = 9;
/** Land this high, on average, close behind a shore makes it rock. */
const ROCKY_HEIGHT_M = 4;
/** Sand lies between these heights. */
const SAND_DEPTH_M = 4;
export const SAND_HEIGHT_M = 2.5;
/** How far a beach's face rises from the waterline to where all around is dry. */
const SWASH_M = 0.35;
const TAPS = [1, 4, 6, 4, 1].map((count) => count / 16);

/**
 * A low shore is a step from one cell to the next, so its waterline would be a staircase. This ramps it through the
 * line where half the ground around is dry. Water and land too narrow to have such a line are left alone.
 */
function roundedM(heightM: number, dry: number): number {
  const rampM = SWASH_M * (2 * dry - 1);
  const weight = smoothstep(4 * Math.min(dry, 1 - dry)) * smoothstep(2 - heightM / SAND_HEIGHT_M);
  return rampM * heightM > 0 ? heightM + weight * (rampM - heightM) : heightM;
}

/** Undefined where there is no shore near the tile. */
export function shoreMaps(bake: BakeSource, inner: Tile): ShoreMaps | undefined {
  const { sheet, meta } = bake;
  const tile = grownBy(inner, MARGIN_CELLS);
  const heightsM = bake.heights(tile);
  let lowestM = Infinity;
  for (let cell = 0; cell < heightsM.length; cell++) if (heightsM[cell] < lowestM) lowestM = heightsM[cell];
  if (lowestM >= 0) return undefined;
  const levelsM = bake.water?.(tile);
  const dry = new Float32Array(heightsM.length);
  for (let cell = 0; cell < dry.length; cell++) dry[cell] = isSea(heightsM[cell], levelsM?.[cell]) ? 0 : 1;
  if (!dry.includes(1 - dry[0])) return undefined;

  const classes = bake.classes(tile);
  // What the coast pass raised out of the sea.
  const beach = dry.map((_, cell) => +(heightsM[cell] > 0 && meta.legend.classes[classes[cell]]?.sea));
  const high = dry.map((isDry, cell) => isDry * Math.min(1, Math.max(0, heightsM[cell]) / (3 * ROCKY_HEIGHT_M)));
  const [closeDry, wideDry] = [1, 3].map((radius) => blur(dry.slice(), tile, radius));
  for (const shares of [dry, beach]) blur(shares, tile, 2);
  blur(high, tile, 3);
  const columns = heightsM.map((_, cell) => tile.column + (cell % tile.width) + 0.5);
  const rows = heightsM.map((_, cell) => tile.row + Math.floor(cell / tile.width) + 0.5);
  const [outcrops] = sheet.noisesAt(sheet.pointsAt(columns, rows), [
    unitNoise(meta.seed, 'outcrops', 20 * sheet.grid.cellM, 3),
  ]);

  // A beach already slopes through its waterline, but its edge is a staircase of cells too.
  const evenM = (cell: number) =>
    TAPS.reduce(
      (sum, down, y) =>
        sum +
        down *
          TAPS.reduce((line, across, x) => line + across * (heightsM[cell + (y - 2) * tile.width + x - 2] ?? 0), 0),
      0,
    );
  const cropped = (valueAt: (cell: number) => number) => {
    const out = new Float64Array(inner.width * inner.height);
    copyShared(
      heightsM.map((_, cell) => valueAt(cell)),
      tile,
      out,
      inner,
    );
    return out;
  };
  const nearness = (cell: number) => smoothstep(5 * Math.min(dry[cell], 1 - dry[cell]));
  // Plants cover a wide beach or a delta, but for its edge.
  const laid = (cell: number) => smoothstep(3 * beach[cell]) * smoothstep(25 * (1 - wideDry[cell]));
  const rockiness = (cell: number) => smoothstep(20 * high[cell] * (1 + 0.5 * outcrops[cell]) - 0.5) * (1 - laid(cell));
  const isLow = (heightM: number) =>
    smoothstep(2 - (2 * heightM) / SAND_HEIGHT_M) * smoothstep(2 + (2 * heightM) / SAND_DEPTH_M);
  return {
    nearness: cropped(nearness),
    sand: cropped((cell) => Math.max(laid(cell), nearness(cell) * (1 - rockiness(cell))) * isLow(heightsM[cell])),
    rock: cropped((cell) => nearness(cell) * rockiness(cell)),
    wet: cropped((cell) => 1 - closeDry[cell]),
    heightsM: cropped((cell) => {
      const shoreM = roundedM(heightsM[cell], closeDry[cell]);
      return beach[cell] > 0 ? lerp(shoreM, evenM(cell), smoothstep(8 * beach[cell])) : shoreM;
    }),
  };
}
