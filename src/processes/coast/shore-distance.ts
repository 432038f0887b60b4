import type { Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { blur } from '../../core/math/blur.ts';

/** In cells: the most that a staircase of cells is off by, and the least distance. */
const [MOST_ROUNDING, LEAST_DISTANCE] = [0.5, 0.1];

/**
 * Each cell's distance from the waterline, in cells: positive at sea and negative inland, as far as `reach`. Null
 * if the box holds no shore. The mask and the result lie in kernel memory.
 */
export function shoreDistances(memory: KernelMemory, mask: Uint8Array, box: Tile, reach: number) {
  const { kernels } = memory;
  const { width, height } = box;
  const [distances, blurred] = [0, 1].map(() => memory.array(Float32Array, mask.length));
  const work = memory.reserve(kernels.shoreWorkBytes(width, height));
  if (!kernels.measureShores({ mask, width, height, reach: reach + 2, work, out: distances })) return null;
  // Distances from a staircase have a crease at each step, which would show as ticks off every shore.
  blurred.set(distances);
  blur(blurred, box, 1);
  kernels.roundShores({ distances, blurred, cells: mask.length, most: MOST_ROUNDING, least: LEAST_DISTANCE });
  return distances;
}
