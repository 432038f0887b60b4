import type { Points } from './points.ts';

/** Fewer points than this are not worth putting in order. */
const FEWEST = 256;
/** Points whose steps are on average shorter than this share of their extent are in a good order already. */
const SHORT_STEP = 1 / 32;

/** Spreads the low 16 bits of a number over the even places. */
function spread(bits: number): number {
  let wide = (bits | (bits << 8)) & 0x00ff00ff;
  wide = (wide | (wide << 4)) & 0x0f0f0f0f;
  wide = (wide | (wide << 2)) & 0x33333333;
  return (wide | (wide << 1)) & 0x55555555;
}

/** The indices of scattered points along a Z curve (Morton 1966), so that neighbours follow each other; or none, if they do. */
export function zOrder({ x, y }: Points): Uint32Array | undefined {
  const count = x.length;
  if (count < FEWEST) return undefined;
  let [left, right, bottom, top, path] = [x[0], x[0], y[0], y[0], 0];
  for (let i = 1; i < count; i++) {
    left = Math.min(left, x[i]);
    right = Math.max(right, x[i]);
    bottom = Math.min(bottom, y[i]);
    top = Math.max(top, y[i]);
    path += Math.abs(x[i] - x[i - 1]) + Math.abs(y[i] - y[i - 1]);
  }
  const extent = Math.max(right - left, top - bottom);
  if (!(path > SHORT_STEP * extent * count)) return undefined;

  // A counting sort, over about as many squares as there are points.
  const side = 2 ** Math.min(11, Math.ceil(Math.log2(count) / 2));
  const perUnit = (side - 0.5) / extent;
  const [squares, order, starts] = [count, count, side * side + 1].map((length) => new Uint32Array(length));
  for (let i = 0; i < count; i++) {
    squares[i] = spread((x[i] - left) * perUnit) | (spread((y[i] - bottom) * perUnit) << 1);
    starts[squares[i] + 1]++;
  }
  for (let square = 1; square < starts.length; square++) starts[square] += starts[square - 1];
  for (let i = 0; i < count; i++) order[starts[squares[i]]++] = i;
  return order;
}
