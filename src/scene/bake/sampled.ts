/** Rasters of a cylinder as functions of position, in the frame of the bake's GeoTIFF. */
import type { Grid, Tile } from '../../core/geometry/grid.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import { Plane } from '../../terrain/bodies/plane.ts';
import type { Resampling } from '../../terrain/raster/interpolation.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';

export const PLANE = new Plane();

/** Samplers lay their blocks from a whole number of these cells before the world's corner. */
export const ALIGNMENT_CELLS = 512;

export const frameOf = ({ width, height, cellM }: PlanetGrid): Grid => ({
  width,
  height,
  transform: [0, cellM, 0, 0, 0, -cellM],
});

/**
 * `read` gives any tile, also past the seam and the poles. The sampler serves a whole turn beyond the world on every
 * side, since layers read around their samples. `circumferenceM` need not be a whole number of a draft's cells.
 */
export function cylinderSampler(
  { width, height, cellM }: PlanetGrid,
  circumferenceM: number,
  method: Resampling,
  read: (tile: Tile) => Float64Array,
): RasterSampler {
  const pad = ALIGNMENT_CELLS * Math.ceil(width / ALIGNMENT_CELLS + 1);
  const size = { width: width + 2 * pad, height: height + 2 * pad };
  const acrossM = circumferenceM / width;
  return new RasterSampler(
    { ...size, period: undefined, read: (tile) => read({ ...tile, column: tile.column - pad, row: tile.row - pad }) },
    { ...size, transform: [-pad * acrossM, acrossM, 0, pad * cellM, 0, -cellM] },
    PLANE,
    method,
  );
}
