import { clamp, wrap } from './curves.ts';
import type { RasterShape } from './distance.ts';

/**
 * Three box filters each way, close to a Gaussian whose standard deviation is `radius` cells. In place. Past the top
 * and bottom, the last row repeats, or else the rows are mirrored, which keeps white noise from piling up there.
 */
export function blur(values: Float32Array, shape: RasterShape, radius: number, poles: 'repeat' | 'mirror' = 'repeat') {
  const { width, height, wrapsX } = shape;
  const spare = new Float32Array(values.length);
  const taps = 2 * radius + 1;
  const columns = Int32Array.from({ length: width + taps }, (_, i) =>
    wrapsX ? wrap(i - radius, width) : clamp(i - radius, 0, width - 1),
  );
  const mirrored = (y: number) => Math.min(wrap(y, 2 * height), 2 * height - 1 - wrap(y, 2 * height));
  const rowStart = (i: number) =>
    width * (poles === 'mirror' ? mirrored(i - radius) : clamp(i - radius, 0, height - 1));
  for (let pass = 0; pass < 3; pass++) {
    for (let start = 0; start < values.length; start += width) {
      let sum = 0;
      for (let i = 0; i < taps; i++) sum += values[start + columns[i]];
      for (let x = 0; x < width; x++) {
        spare[start + x] = sum / taps;
        sum += values[start + columns[x + taps]] - values[start + columns[x]];
      }
    }
    const sums = new Float64Array(width);
    for (let i = 0; i < taps; i++) for (let x = 0, start = rowStart(i); x < width; x++) sums[x] += spare[start + x];
    for (let y = 0; y < height; y++) {
      const [entering, leaving] = [rowStart(y + taps), rowStart(y)];
      for (let x = 0; x < width; x++) {
        values[y * width + x] = sums[x] / taps;
        sums[x] += spare[entering + x] - spare[leaving + x];
      }
    }
  }
  return values;
}
