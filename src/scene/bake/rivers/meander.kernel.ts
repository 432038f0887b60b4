/** How a channel's bends grow (Howard and Knutson 1984). Lengths are in its widths, and arrays float32. */
import { add, all, max, mul, not, plus, quadAt, setQuad, sub } from '../../../core/kernels/simd/quads.simd';

/** The weight of the bends upstream, against −1 for the bend itself. */
const UPSTREAM_WEIGHT: f32 = 2.5;
/** Widths that a bank moves in a round, for a bend whose radius is one width. Much more would not be stable. */
const RATE: f32 = 0.2;

/** Writes each inner node's curvature, and the unit vector along the line there. */
function measureBends(x: usize, y: usize, count: i32, bends: usize, easts: usize, souths: usize): void {
  for (let i = 1; i + 1 < count; i += 4) {
    const east = sub(quadAt(x, i + 1), quadAt(x, i - 1));
    const south = sub(quadAt(y, i + 1), quadAt(y, i - 1));
    const turnX = add(sub(quadAt(x, i + 1), quadAt(x, i)), sub(quadAt(x, i - 1), quadAt(x, i)));
    const turnY = add(sub(quadAt(y, i + 1), quadAt(y, i)), sub(quadAt(y, i - 1), quadAt(y, i)));
    const perLength = f32x4.div(all(1), f32x4.sqrt(add(add(mul(east, east), mul(south, south)), all(4e-3))));
    const cross = mul(sub(mul(east, turnY), mul(south, turnX)), mul(perLength, all(4)));
    setQuad(bends, i, f32x4.pmin(all(1), max(all(-1), mul(cross, mul(perLength, perLength)))));
    setQuad(easts, i, mul(east, perLength));
    setQuad(souths, i, mul(south, perLength));
  }
}

/**
 * Moves each node to the side by the curvature that it feels from upstream, of which the share `kept` lasts from node to
 * node. Both ends stay. `work` has room for four arrays of `count` + 4.
 */
export function migrateBends(
  x: usize,
  y: usize,
  rates: usize,
  homeX: usize,
  homeY: usize,
  rooms: usize,
  count: i32,
  rounds: i32,
  kept: f32,
  work: usize,
): void {
  const bends = work;
  const felts = bends + 4 * (count + 4);
  const easts = felts + 4 * (count + 4);
  const souths = easts + 4 * (count + 4);
  const last = 4 * (count - 1);
  const lastX = load<f32>(x + last);
  const lastY = load<f32>(y + last);
  store<f32>(bends, 0);
  for (let round = 0; round < rounds; round++) {
    measureBends(x, y, count, bends, easts, souths);
    let felt: f32 = 0;
    for (let at = 4; at < last; at += 4) {
      felt = kept * felt + ((1 - kept) / 2) * (load<f32>(bends + at - 4) + load<f32>(bends + at));
      store<f32>(felts + at, felt);
    }
    for (let i = 1; i + 1 < count; i += 4) {
      const offX = sub(quadAt(x, i), quadAt(homeX, i));
      const offY = sub(quadAt(y, i), quadAt(homeY, i));
      const out = f32x4.div(add(mul(offX, offX), mul(offY, offY)), mul(quadAt(rooms, i), quadAt(rooms, i)));
      // At the edge of the plain, a bend no longer grows but is still rounded.
      const free = max(all(0), not(mul(all(0.7), mul(out, out))));
      const push = plus(quadAt(bends, i), -UPSTREAM_WEIGHT, mul(quadAt(felts, i), free));
      const right = mul(mul(all(RATE), quadAt(rates, i)), push);
      setQuad(x, i, sub(quadAt(x, i), mul(right, quadAt(souths, i))));
      setQuad(y, i, add(quadAt(y, i), mul(right, quadAt(easts, i))));
    }
    store<f32>(x + last, lastX);
    store<f32>(y + last, lastY);
  }
}
