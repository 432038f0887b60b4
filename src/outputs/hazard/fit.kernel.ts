/** Fits a plane to the disc around every cell. */
import { add, all, max, mul, plus, quadAt, setQuad, sub } from '../../core/kernels/simd/quads.simd';

/**
 * By least squares, which on a symmetric disc is a = Σ i z / Σ i², b = Σ j z / Σ j² and c = the mean. Writes a and b, as
 * rises for each column and row, and the most that `tops` stand over the plane. A void within the disc gives NaN.
 *
 * `heights` and `tops` have rows of `stride`, and point at the first cell that has a result. `halves` says how many
 * columns the disc reaches to each side, for each of its rows from −`reach` to `reach`.
 */
export function fitDiscs(
  heights: usize,
  tops: usize,
  stride: i32,
  width: i32,
  height: i32,
  halves: usize,
  reach: i32,
  perColumn: usize,
  perRow: usize,
  above: usize,
): void {
  let count: f32 = 0;
  let columnSquares: f32 = 0;
  let rowSquares: f32 = 0;
  for (let j = -reach; j <= reach; j++) {
    const half = <f32>load<i32>(halves + 4 * (j + reach));
    count += 2 * half + 1;
    columnSquares += (half * (half + 1) * (2 * half + 1)) / 3;
    rowSquares += (2 * half + 1) * <f32>(j * j);
  }
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column += 4) {
      const cell = row * stride + column;
      // Measured from the middle cell, sums stay small enough for float32.
      const middle = quadAt(heights, cell);
      let sum = all(0);
      let columnSum = all(0);
      let rowSum = all(0);
      for (let j = -reach; j <= reach; j++) {
        const at = cell + j * stride;
        let line = sub(quadAt(heights, at), middle);
        for (let i = load<i32>(halves + 4 * (j + reach)); i > 0; i--) {
          const east = sub(quadAt(heights, at + i), middle);
          const west = sub(quadAt(heights, at - i), middle);
          line = add(line, add(east, west));
          columnSum = plus(columnSum, <f32>i, sub(east, west));
        }
        sum = add(sum, line);
        rowSum = plus(rowSum, <f32>j, line);
      }
      const a = mul(columnSum, all(1 / columnSquares));
      const b = mul(rowSum, all(1 / rowSquares));

      let most = all(-Infinity);
      for (let j = -reach; j <= reach; j++) {
        const at = cell + j * stride;
        let line = quadAt(tops, at);
        for (let i = load<i32>(halves + 4 * (j + reach)); i > 0; i--) {
          const rise = mul(a, all(<f32>i));
          line = max(line, max(sub(quadAt(tops, at + i), rise), add(quadAt(tops, at - i), rise)));
        }
        most = max(most, plus(sub(line, middle), -(<f32>j), b));
      }
      setQuad(perColumn, row * width + column, a);
      setQuad(perRow, row * width + column, b);
      setQuad(above, row * width + column, plus(most, -1 / count, sum));
    }
  }
}
