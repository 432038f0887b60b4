/** Sums over opposite pairs of heights around each sample. No-data is NaN. Arrays have room for an odd last lane. */
import { add, both, mul, pairAt, sub } from '../../core/kernels/simd/pairs.simd';

function isKnown(value: v128): v128 {
  return f64x2.eq(value, value);
}

/** sums += ahead + behind and counts += 2, where both are known. One side alone would tilt the mean on any slope. */
export function addPair(ahead: usize, behind: usize, count: i32, sums: usize, counts: usize): void {
  for (let i = 0; i < count; i += 2) {
    const pair = add(pairAt(ahead, i), pairAt(behind, i));
    v128.store(sums + i * 8, add(pairAt(sums, i), v128.and(pair, isKnown(pair))));
    v128.store(counts + i * 8, add(pairAt(counts, i), v128.and(both(2), isKnown(pair))));
  }
}

/**
 * rises += 2 here − ahead − behind and slopes += weight · (ahead − behind)². Beside no-data, the ground is taken to carry
 * straight on from the side that is known.
 */
export function addRiseAndSlope(
  here: usize,
  ahead: usize,
  behind: usize,
  count: i32,
  weight: f64,
  rises: usize,
  slopes: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const upOrNot = sub(pairAt(ahead, i), pairAt(here, i));
    const downOrNot = sub(pairAt(here, i), pairAt(behind, i));
    const up = v128.bitselect(upOrNot, v128.and(downOrNot, isKnown(downOrNot)), isKnown(upOrNot));
    const down = v128.bitselect(downOrNot, up, isKnown(downOrNot));
    const across = add(up, down);
    v128.store(rises + i * 8, add(pairAt(rises, i), sub(down, up)));
    v128.store(slopes + i * 8, add(pairAt(slopes, i), mul(both(weight), mul(across, across))));
  }
}
