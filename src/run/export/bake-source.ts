import { join } from 'node:path';
import type { Grid, Tile } from '../../bodies/grid.ts';
import { Plane } from '../../bodies/plane.ts';
import { openGeoTiff } from '../../formats/geotiff/read.ts';
import { readText } from '../../input/files.ts';
import { scratch } from '../../kernels/memory.ts';
import { wrap } from '../../math/curves.ts';
import type { Axes } from '../../math/points.ts';
import { placesOf } from '../../terrain/ground.ts';
import { type Cells, readAround } from '../../terrain/raster/cells.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';
import { BATCH_SIDE, Samples } from '../../terrain/samples.ts';
import { diskFile } from '../disk.ts';
import { CLASS_FILE, HEIGHT_FILE, RIVER_FILE } from '../painted/bake-files.ts';
import { readBake } from '../painted/bakes.ts';
import { BakeMasks } from './bake-masks.ts';
import { encodedColours, mixedColours, weightsOf } from './paint.ts';
import type { Source } from './source.ts';

export async function bakeSource(folder: string, _hasDetail: boolean): Promise<Source> {
  const { meta } = readBake(folder);
  const body = new Plane();
  const [heights, classes] = await Promise.all(
    [HEIGHT_FILE, CLASS_FILE].map((name) => openGeoTiff(diskFile(join(folder, name)))),
  );
  const { grid } = heights;
  const cellM = grid.transform[1];
  const cellsOf = (tiff: typeof heights): Cells => ({
    ...grid,
    period: grid.width,
    read: (tile) => tiff.read(0, tile),
  });
  const padded: Grid = { ...grid, width: grid.width + 8, transform: [-4 * cellM, cellM, 0, 0, 0, -cellM] };
  const sampler = new RasterSampler(
    {
      ...padded,
      period: undefined,
      read: (tile) => readAround(cellsOf(heights), { ...tile, column: tile.column - 4 }),
    },
    padded,
    body,
    'cubic',
  );
  const masks = new BakeMasks(
    meta.legend,
    cellsOf(classes),
    cellM,
    JSON.parse(readText(diskFile(join(folder, RIVER_FILE)), 500)).features,
  );
  return {
    body,
    grids: [grid],
    layers: masks.layers,
    warnings: meta.partial ? ['this bake is partial: land that it did not solve lies at 0 m'] : [],
    groundAt: () => undefined,
    blockSide: () => BATCH_SIDE - 2,
    costNs: (_, wants) => (wants.masks ? 150 : 30),
    patchOf(sheet, tile, wants) {
      const around: Tile = {
        column: tile.column - 1,
        row: tile.row - 1,
        width: tile.width + 2,
        height: tile.height + 2,
      };
      const { xs, ys } = placesOf(sheet.grid, around) as Axes;
      const aroundM = new Float64Array(xs.length * ys.length);
      scratch.scoped(() =>
        sampler.sample(
          new Samples(body, { xs: xs.map((x) => wrap(x, grid.width * cellM)), ys }, sheet.spacingM),
          aroundM,
        ),
      );
      const heightsM = new Float64Array(tile.width * tile.height);
      for (let row = 0; row < tile.height; row++)
        heightsM.set(aroundM.subarray((row + 1) * around.width + 1, (row + 2) * around.width - 1), row * tile.width);
      if (!wants.masks) return { heightsM, masks: [], colour: [] };
      const { shares, water } = masks.paint({
        xs: xs.subarray(1, -1),
        ys: ys.subarray(1, -1),
        spacingM: sheet.spacingM,
        heightsM,
        aroundM,
      });
      const colour = wants.colour ? encodedColours(mixedColours(masks.layers, shares), heightsM, water) : [];
      return { heightsM, masks: weightsOf(shares), colour };
    },
  };
}
