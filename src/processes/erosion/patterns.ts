/** Noise that is a few cells long and faint. One pattern, laid a whole number of times round the world, shows no repeat. */
import { byteLengthOf, Cache } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { wrap } from '../../core/math/curves.ts';
import { unitNoise } from '../cylinder-noise.ts';
import { type LandGrid, wrapsX } from '../land.ts';
import { readNoise } from '../sampling.ts';

export interface Pattern {
  readonly name: string;
  readonly wavelengthCells: number;
  readonly octaves: number;
}

const SIDE = 256;
const RING: LandGrid = { width: SIDE, height: SIDE, cellM: 1, shape: 'cylinder' };
const patterns = new Cache<string, Float32Array>(byteLengthOf);

/** A unit noise over a box, in kernel memory. */
export function patternOver(pattern: Pattern, seed: number, grid: LandGrid, box: Tile, memory: KernelMemory) {
  const { name, wavelengthCells, octaves } = pattern;
  const values = patterns.remember(`${seed} ${name}`, () =>
    readNoise(unitNoise(seed, name, wavelengthCells, octaves, 0.55), RING, { column: 0, row: 0, ...RING }, 1),
  );
  const stretch = (Math.round(grid.width / SIDE) * SIDE) / grid.width;
  const out = memory.array(Float32Array, box.width * box.height);
  const columns = memory.array(Int32Array, box.width);
  for (let x = 0; x < box.width; x++) {
    const column = wrap(box.column + x, grid.width);
    // A world that is narrower than the pattern goes out along it and back, so that it too meets itself at the seam.
    columns[x] =
      grid.width >= SIDE
        ? Math.floor(column * stretch) % SIDE
        : wrapsX(grid)
          ? Math.min(column, grid.width - column)
          : column;
  }
  // Down the world it runs to and fro.
  const starts = memory.array(Int32Array, box.height);
  for (let y = 0; y < box.height; y++) starts[y] = SIDE * Math.abs(wrap(box.row + y, 2 * (SIDE - 1)) - (SIDE - 1));
  memory.kernels.pickCells({
    source: memory.resident(values),
    starts,
    rows: box.height,
    columns,
    count: box.width,
    out,
  });
  return out;
}
