/** The ground beneath the layer, as cells to start a pyramid from. */
import type { Tile, Window } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import { type BaseRaster, baseCellM } from '../../terrain/base.ts';
import type { Space } from '../../terrain/bodies/body.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Cells } from '../../terrain/raster/cells.ts';
import { BATCH_SIDE, Samples } from '../../terrain/samples.ts';
import { type Sheet, sheetOf } from './sheet.ts';
import { type Survey, survey } from './survey.ts';

/** What a computed source says of its own cells, in metres. */
export interface Guides {
  /** How high the swells and hollows may be that are cut into each. Left out, there are none. */
  readonly reliefM?: Float64Array;
  /** How far each stands above the sea or a river, which valleys must not go under. Left out, there is no limit. */
  readonly roomM?: Float64Array;
  /** What lies lower is taken to lie here, so that the drop to a sea's floor is not taken for relief. */
  readonly floorM?: Float64Array;
}

export interface Source {
  readonly beneath: Ground;
  readonly sheet: Sheet;
  readonly survey: Survey;
  /** Where it gives way to the next source of a chain. */
  readonly window?: Window;
  /** The mean height of each cell of level 0, or NaN. */
  heightsOver(face: number, tile: Tile): Float64Array;
  guidesOver?(face: number, tile: Tile): Guides;
  /** What the pyramid stands in for, at any samples, given the heights that the layer was handed there. */
  smoothAt(samples: Samples, heights: Float64Array): Float64Array;
}

/** A cell that spans several of the source's is the mean of at most this many samples each way. */
const MOST_SPLIT = 4;
/** Cells along the side of the square that is surveyed where there is no raster. */
const SURVEYED_CELLS = 64;
/** With no base, the cells that are tried, as powers of two in metres. */
const [COARSEST_TRIED, FINEST_TRIED] = [16, -4];

/** Below its last octave, noise leaves less than this of each octave to the next. */
const LEAST_LAYERED_GAIN = 0.3;

/** A shape model's bumps are relief to be continued, though heights count from them. */
function addFigure(samples: Samples, heights: Float64Array): Float64Array {
  const { x, y, z } = samples.positions as Space;
  for (let i = 0; i < heights.length; i++) heights[i] += Math.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
  return heights;
}

const figureCellM = ({ body: { figure } }: Ground) => figure?.cellM;

/** The means of squares of `split` heights, in rows of `across`, without their voids. Rows of `out` are `stride` apart. */
function writeMeans(heights: Float64Array, across: number, split: number, out: Float64Array, stride: number): void {
  for (let row = 0; row * split * across < heights.length; row++) {
    for (let column = 0; column * split < across; column++) {
      let sum = 0;
      let count = 0;
      for (let j = 0, at = split * (row * across + column); j < split; j++, at += across) {
        for (let i = at; i < at + split; i++) {
          if (Number.isNaN(heights[i])) continue;
          sum += heights[i];
          count++;
        }
      }
      out[row * stride + column] = sum / count;
    }
  }
}

function sourceOn(beneath: Ground, sheet: Sheet, split: number) {
  const { body, scratch } = beneath;
  const hasRelief = figureCellM(beneath) !== undefined;
  const heightsAt = (places: Axes | Points) => {
    const samples = new Samples(body, places, sheet.cellM);
    const heights = beneath.evaluate(samples);
    return hasRelief ? addFigure(samples, heights) : heights;
  };
  return {
    beneath,
    sheet,
    heightsOver(face: number, { column, row, width, height }: Tile): Float64Array {
      const means = new Float64Array(width * height);
      const side = Math.floor(BATCH_SIDE / split);
      for (let top = 0; top < height; top += side) {
        for (let left = 0; left < width; left += side) {
          const [across, down] = [Math.min(side, width - left) * split, Math.min(side, height - top) * split];
          const part = { column: (column + left) * split, row: (row + top) * split, width: across, height: down };
          scratch.scoped(() =>
            writeMeans(
              heightsAt(sheet.centresOf(face, part, split)),
              across,
              split,
              means.subarray(top * width + left),
              width,
            ),
          );
        }
      }
      return means;
    },
    smoothAt(samples: Samples, heights: Float64Array): Float64Array {
      // Layers beneath may have added features finer than the source's cells, which are to stay.
      if (beneath.layers.length > 0) return heightsAt(samples.axes ?? samples.coordinates);
      return hasRelief ? addFigure(samples, heights.slice()) : heights;
    },
  };
}

function fromRaster(
  beneath: Ground,
  raster: BaseRaster,
  cellM: number | null,
  leastGain: number,
  isCarved: boolean,
): Source {
  const ownM = raster.ownCellM;
  const blurred = Math.max(1, Math.round((cellM ?? raster.cellM) / ownM));
  const found = survey(raster.cells, blurred, cellM === null ? leastGain : undefined);
  const { merged } = found;
  // Carving takes cells in pairs, which must be the same from either side of a seam.
  const sheet = sheetOf(beneath.body, raster, merged * ownM, isCarved ? 2 : 1);
  return { ...sourceOn(beneath, sheet, Math.min(merged, MOST_SPLIT)), survey: found, window: raster.window };
}

/** Surveys the middle of one face, or the ground about the origin of a plane. */
function fromGround(beneath: Ground, cellM: number): Source {
  const source = sourceOn(beneath, sheetOf(beneath.body, {}, cellM), 1);
  const side = Math.min(SURVEYED_CELLS, source.sheet.cellsAcross ?? Infinity);
  const first = Math.floor(((source.sheet.cellsAcross ?? 0) - side) / 2);
  const read = (tile: Tile) => source.heightsOver(4, { ...tile, column: first + tile.column, row: first + tile.row });
  const cells: Cells = { width: side, height: side, period: undefined, read };
  return { ...source, survey: { ...survey(cells), stepM: 0 } };
}

/** Layers alone have no cells. This goes down by octaves to the last that holds relief. */
function fromLayers(beneath: Ground): Source {
  let found: Source | undefined;
  for (let power = COARSEST_TRIED; power >= FINEST_TRIED; power--) {
    if (2 ** power > beneath.body.meanRadiusM / 16) continue;
    const source = fromGround(beneath, 2 ** power);
    const { character } = source.survey;
    if (found && character.gain < LEAST_LAYERED_GAIN) break;
    if (character.certainty > 0) found = source;
  }
  return found ?? refuse([], 'finds no relief to continue; give the config a base, or put a layer before this one');
}

/** One for each raster of the base, best first. `cellM` is the user's word for what the source resolves. */
export function sourcesOf(beneath: Ground, cellM: number | null, leastGain: number, isCarved: boolean): Source[] {
  const { base, body } = beneath;
  if (base?.rasters)
    return base.rasters.map((raster, index) =>
      fromRaster(beneath, raster, index === 0 ? cellM : null, leastGain, isCarved),
    );
  const knownM = cellM ?? (base ? baseCellM(base, body) : figureCellM(beneath));
  return [knownM === undefined ? fromLayers(beneath) : fromGround(beneath, knownM)];
}
