/** Overviews, built from a raster's tiles as they go by. Each is the one before it, averaged over squares of four cells. */
import { type Tile, tileAt, tileCount } from '../../core/geometry/grid.ts';

interface Size {
  readonly width: number;
  readonly height: number;
}

const halfOf = ({ width, height }: Size): Size => ({ width: Math.ceil(width / 2), height: Math.ceil(height / 2) });

/** The raster's own size, then that of each overview, down to one that fits in a tile. */
export const levelSizes = (size: Size, tileSize: number): Size[] =>
  tileCount(size, tileSize) === 1 ? [size] : [size, ...levelSizes(halfOf(size), tileSize)];

/** The mean of the cells that have data in each square of four, as they are stored. */
export function halved(values: Float64Array | Float32Array, { width, height }: Size): Float32Array {
  const half = halfOf({ width, height });
  const means = new Float32Array(half.width * half.height);
  for (let row = 0, at = 0; row < height; row += 2) {
    // An odd last row or column is counted twice, which leaves the mean as it is.
    const [top, bottom] = [row * width, Math.min(row + 1, height - 1) * width];
    for (let left = 0; left < width; left += 2) {
      const right = Math.min(left + 1, width - 1);
      const a = Math.fround(values[top + left]);
      const b = Math.fround(values[top + right]);
      const c = Math.fround(values[bottom + left]);
      const d = Math.fround(values[bottom + right]);
      const sum = a + b + c + d;
      means[at++] = Number.isNaN(sum) ? ((a || 0) + (b || 0) + (c || 0) + (d || 0)) / dataCount(a, b, c, d) : sum / 4;
    }
  }
  return means;
}

const dataCount = (a: number, b: number, c: number, d: number): number =>
  4 - Number(Number.isNaN(a)) - Number(Number.isNaN(b)) - Number(Number.isNaN(c)) - Number(Number.isNaN(d));

/** The overviews of one band. Fed row by row, it holds a row of tiles of each and gives them out row by row. */
export class Overviews {
  private readonly filling: Map<number, { values: Float32Array; cellsLeft: number }>[];

  constructor(
    private readonly sizes: readonly Size[],
    private readonly tileSize: number,
    private readonly onTile: (level: number, index: number, values: Float32Array, tile: Tile) => void,
  ) {
    this.filling = sizes.map(() => new Map());
  }

  /** Takes a `halved` tile of a level, where 0 is the raster itself. */
  add(finerLevel: number, finerIndex: number, half: Float32Array): void {
    const { sizes, tileSize } = this;
    const level = finerLevel + 1;
    if (level === sizes.length) return;
    const finer = tileAt(sizes[finerLevel], tileSize, finerIndex);
    const [column, row] = [finer.column / 2, finer.row / 2];
    const index = Math.floor(row / tileSize) * Math.ceil(sizes[level].width / tileSize) + Math.floor(column / tileSize);
    const tile = tileAt(sizes[level], tileSize, index);
    const cells = tile.width * tile.height;
    const filling = this.filling[level].get(index) ?? { values: new Float32Array(cells), cellsLeft: cells };
    const { width, height } = halfOf(finer);
    for (let line = 0; line < height; line++) {
      const at = (row - tile.row + line) * tile.width + column - tile.column;
      filling.values.set(half.subarray(line * width, (line + 1) * width), at);
    }
    filling.cellsLeft -= half.length;
    this.filling[level].set(index, filling);
    if (filling.cellsLeft > 0) return;
    this.filling[level].delete(index);
    this.onTile(level, index, filling.values, tile);
    this.add(level, index, halved(filling.values, tile));
  }
}
