import { xAt, yAt } from '../../src/core/geometry/grid.ts';
import { threadScratch } from '../../src/core/kernels/memory.ts';
import { forEachBatch, GroundBatch, paste } from '../../src/surface/batch.ts';
import { gridOf, spacingOf } from '../../src/terrain/region.ts';
import { Samples } from '../../src/terrain/samples.ts';
import { projectOf } from './sites.ts';

const scratch = threadScratch();

/** A config's albedo and material shares, as an array for each band. */
export async function surfaceOf(config, files = {}) {
  const project = await projectOf(config, files);
  const { ground, albedo, materials } = await project.surfaceOf(project.ground);
  const valuesOf = (samples) => {
    const cover = materials && new GroundBatch(samples, ground, materials).cover;
    return [...(albedo?.evaluate(samples) ?? []), ...(cover ? [0, 1, 2, 3, 4].map((i) => cover.sharesOf(i)) : [])];
  };
  const at = (places, spacingM = 1) =>
    scratch.scoped(() => {
      const [x, y] = [0, 1].map((axis) => Float64Array.from(places, (place) => place[axis]));
      return valuesOf(new Samples(ground.body, { x, y }, spacingM)).map((band) => [...band]);
    });
  /** Over a region, or a tile of it. `placeOf` gives a cell's coordinates. */
  const over = (region, tile = { column: 0, row: 0, width: region.width, height: region.height }) => {
    const grid = gridOf({ pixel_size: 1, centre_x: 0, centre_y: 0, ...region }, ground.body);
    const bands = [];
    forEachBatch(ground, grid, tile, spacingOf(grid, ground.body), (samples, part) => {
      for (const [index, values] of valuesOf(samples).entries()) {
        bands[index] ??= new Float32Array(tile.width * tile.height);
        paste(values, part, bands[index], tile.width);
      }
    });
    const placeOf = (cell) => [
      xAt(grid, (cell % grid.width) + 0.5, 0),
      yAt(grid, 0, Math.floor(cell / grid.width) + 0.5),
    ];
    return { bands, placeOf };
  };
  return { project, at, over };
}

export const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
