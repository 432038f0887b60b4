import type { Tile } from '../../core/geometry/grid.ts';
import { blur } from '../../core/math/blur.ts';
import { clamp } from '../../core/math/curves.ts';
import { NearestSites } from '../../core/math/distance.ts';

/** In cells: the most that a staircase of cells is off by, and the least distance. */
const [MOST_ROUNDING, LEAST_DISTANCE] = [0.5, 0.1];

/**
 * Each cell's distance from the waterline, in cells: positive at sea and negative inland, as far as `reach`. Null
 * if the box holds no shore.
 */
export function shoreDistances(isLand: Uint8Array, box: Tile, reach: number) {
  const { width, height } = box;
  const isShore = new Uint8Array(isLand.length);
  let hasShore = false;
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
      // Beyond the world's edge a cell is neither land nor sea.
      if (isLand[at] !== 1 || (isLand[at - 1] && isLand[at + 1] && isLand[at - width] && isLand[at + width])) continue;
      isShore[at] = 1;
      hasShore = true;
    }
  }
  if (!hasShore) return null;
  const nearest = new NearestSites(isShore, { width, height });
  const cells = new Float32Array(isLand.length);
  for (let y = 0, at = 0; y < height; y++) {
    const { squared } = nearest.row(y, reach + 2);
    for (let x = 0; x < width; x++, at++) {
      const distance = Math.min(Math.sqrt(squared[x]), reach + 2);
      cells[at] = (isLand[at] ? -distance : distance) - 0.5;
    }
  }
  // Distances from a staircase have a crease at each step, which would show as ticks off every shore.
  const rounded = blur(cells.slice(), box, 1);
  for (let at = 0; at < cells.length; at++) {
    const moved = cells[at] + clamp(rounded[at] - cells[at], -MOST_ROUNDING, MOST_ROUNDING);
    cells[at] = cells[at] < 0 ? Math.min(moved, -LEAST_DISTANCE) : Math.max(moved, LEAST_DISTANCE);
  }
  return cells;
}
