/** The colours that a bake's classes give its ground in the 3D view, so that a desert or an ice cap reads as one. */
import { join } from 'node:path';
import { openGeoTiff } from '../../formats/geotiff/read.ts';
import { clamp } from '../../math/curves.ts';
import type { Axes } from '../../math/points.ts';
import { diskFile } from '../disk.ts';
import { linearOf } from '../export/paint.ts';
import type { Baked } from '../painted/bake.ts';
import { CLASS_FILE } from '../painted/bake-files.ts';

const MOST_NODES = 2 ** 21;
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

/** For the samples of a grid: linear red, green and blue, and the share that they take. The sea's classes have no say. */
export async function classTints(baked: Baked): Promise<(axes: Axes) => Float64Array[]> {
  const { classes, columns, rows, step } = await thinnedClasses(baked);
  const { legend, grid } = baked.meta;
  const tints = legend.classes.map(({ sea, snow, rgb }) =>
    snow ? SNOW : sea || !rgb ? undefined : [...rgb.map((level) => DIMMING * linearOf(level)), TINT_SHARE],
  );
  const nodeAt = (metres: number, count: number) => clamp((metres / grid.cell_m - 0.5) / step, 0, count - 1);
  return ({ xs, ys }) => {
    const bands = SNOW.map(() => new Float64Array(xs.length * ys.length));
    for (let sample = 0; sample < bands[0].length; sample++) {
      const x = nodeAt(xs[sample % xs.length], columns);
      const y = nodeAt(-ys[Math.floor(sample / xs.length)], rows);
      let total = 0;
      for (let corner = 0; corner < 4; corner++) {
        const column = Math.floor(x) + (corner & 1);
        const row = Math.floor(y) + (corner >> 1);
        const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
        const tint = tints[classes[row * columns + column]];
        if (!tint || weight === 0) continue;
        total += weight;
        for (let band = 0; band < 4; band++)
          bands[band][sample] += (weight / total) * (tint[band] - bands[band][sample]);
      }
    }
    return bands;
  };
}
