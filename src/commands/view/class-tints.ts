/** The colours that a bake's classes give its ground in the 3D view, so that a desert or an ice cap reads as one. */
import { join } from 'node:path';
import type { Tile } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { blur } from '../../core/math/blur.ts';
import { openGeoTiff } from '../../formats/geotiff/read.ts';
import { linearOf } from '../../outputs/export/paint.ts';
import { diskFile } from '../../runtime/disk.ts';
import { copyShared } from '../../scene/bake/maps.ts';
import { frameOf, PLANE } from '../../scene/bake/sampled.ts';
import { RasterSampler } from '../../terrain/raster/sampler.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Baked } from '../painted/bake.ts';
import { CLASS_FILE } from '../painted/bake-files.ts';

const MOST_NODES = 2 ** 18;
/** Borders are blurred by this share of the circumference, or they would show as drawn lines. */
const BORDER_SHARE = 0.004;
/** Keeps the open sea from dividing by zero. */
const LEAST_LAND = 1e-3;
const ROWS_A_READ = 256;
/** A legend's colours are brighter than any ground, and hide this share of the colour that height gives. */
const [DIMMING, TINT_SHARE] = [0.36, 0.45];
const SNOW = [0.6, 0.64, 0.7, 1];

/** Every `step`th class of every `step`th row. */
async function thinnedClasses({ folder }: Baked) {
  const raster = await openGeoTiff(diskFile(join(folder, CLASS_FILE)));
  const { width, height } = raster.grid;
  const step = Math.ceil(Math.sqrt((width * height) / MOST_NODES));
  const [columns, rows] = [Math.ceil(width / step), Math.ceil(height / step)];
  const classes = new Uint8Array(columns * rows);
  for (let row = 0; row < height; row += ROWS_A_READ) {
    const end = Math.min(height, row + ROWS_A_READ);
    const band = raster.read(0, { column: 0, row, width, height: end - row });
    for (let y = Math.ceil(row / step); y * step < end; y++) {
      for (let x = 0; x < columns; x++) classes[y * columns + x] = band[(y * step - row) * width + x * step];
    }
  }
  return { classes, columns, rows, step };
}

/** For some samples: linear red, green and blue, and the share that they take. The sea's classes have no say. */
export async function classTints(baked: Baked): Promise<(samples: Samples) => Float64Array[]> {
  const { classes, columns: width, rows: height, step } = await thinnedClasses(baked);
  const { legend, grid } = baked.meta;
  const tints = legend.classes.map(({ sea, snow, rgb }) =>
    snow ? SNOW : sea || !rgb ? undefined : [...rgb.map((level) => DIMMING * linearOf(level)), TINT_SHARE],
  );
  const spread = (values: number[]) => {
    const nodes = new Float32Array(classes.length).map((_, node) => values[classes[node]]);
    return blur(nodes, { width, height, wrapsX: true }, Math.round(BORDER_SHARE * width));
  };
  const land = spread(tints.map((tint) => (tint ? 1 : 0)));
  const frame = frameOf({ width, height, cellM: step * grid.cell_m });
  const samplers = SNOW.map((_, band) => {
    const values = spread(tints.map((tint) => tint?.[band] ?? 0)).map((sum, node) => sum / (land[node] + LEAST_LAND));
    const read = (tile: Tile) => {
      const part = new Float64Array(tile.width * tile.height);
      copyShared(values, { column: 0, row: 0, width, height }, part, tile);
      return part;
    };
    return new RasterSampler({ width, height, period: undefined, read }, frame, PLANE, 'bilinear');
  });
  return (samples) =>
    samplers.map((sampler) => {
      const values = scratch.array(Float64Array, samples.count);
      sampler.sample(samples, values);
      return values;
    });
}
