import { threadScratch } from '../kernels/memory.ts';
import { clamp, wrap } from './curves.ts';
import type { RasterShape } from './distance.ts';

/**
 * Three box filters each way, close to a Gaussian whose standard deviation is `radius` cells. In place. Past the top
 * and bottom, the last row repeats, or else the rows are mirrored, which keeps white noise from piling up there.
 */
export function blur(values: Float32Array, shape: RasterShape, radius: number, poles: 'repeat' | 'mirror' = 'repeat') {
  const { width, height, wrapsX } = shape;
  const taps = 2 * radius + 1;
  const scratch = threadScratch();
  scratch.scoped(() => {
    const [columns, rows] = [width, height].map((side) => scratch.array(Int32Array, side + taps));
    for (let i = 0; i < columns.length; i++)
      columns[i] = wrapsX ? wrap(i - radius, width) : clamp(i - radius, 0, width - 1);
    for (let i = 0; i < rows.length; i++) {
      const twice = wrap(i - radius, 2 * height);
      rows[i] = poles === 'mirror' ? Math.min(twice, 2 * height - 1 - twice) : clamp(i - radius, 0, height - 1);
    }
    const [own, spare] = [0, 1].map(() => scratch.array(Float32Array, values.length));
    const sums = scratch.array(Float64Array, width);
    own.set(values);
    for (let pass = 0; pass < 3; pass++) {
      scratch.kernels.boxAlongRows({ values: own, out: spare, width, height, taps, places: columns });
      scratch.kernels.boxDownColumns({ values: spare, out: own, width, height, taps, places: rows, sums });
    }
    values.set(own);
  });
  return values;
}
