/** Exact Euclidean distance to the nearest site of a raster, in cells, on a rectangle or a cylinder. */

export interface RasterShape {
  readonly width: number;
  readonly height: number;
  /** The first and last columns are neighbours. */
  readonly wrapsX?: boolean;
}

/**
 * The nearest site to each cell, a row at a time, so that a large raster needs no whole array of answers.
 * Sites are the cells whose mask is not zero. Columns are swept once; each row is then the lower envelope of the
 * parabolas (x − column)² + rise² (Felzenszwalb and Huttenlocher 2012).
 */
export class NearestSites {
  /** For the row last asked for: each cell's nearest site, as row · width + column, or −1 if there are no sites. */
  readonly site: Int32Array;
  /** For the same row: the squared distance to that site, or Infinity. */
  readonly squared: Float64Array;

  /** The row of the nearest site within each cell's own column. */
  private readonly siteRows: Uint16Array | Uint32Array;
  private readonly noRow: number;
  private readonly hullX: Int32Array;
  private readonly hullLift: Float64Array;
  private readonly hullStart: Float64Array;

  constructor(
    sites: Uint8Array,
    private readonly shape: RasterShape,
  ) {
    const { width, height } = shape;
    this.noRow = height < 0xffff ? 0xffff : 0x7fffffff;
    this.siteRows = height < 0xffff ? new Uint16Array(width * height) : new Uint32Array(width * height);
    this.site = new Int32Array(width);
    this.squared = new Float64Array(width);
    this.hullX = new Int32Array(width + 2);
    this.hullLift = new Float64Array(width + 2);
    this.hullStart = new Float64Array(width + 2);
    this.sweepColumns(sites);
  }

  private sweepColumns(sites: Uint8Array): void {
    const { siteRows, noRow } = this;
    const { width, height } = this.shape;
    for (let x = 0; x < width; x++) siteRows[x] = sites[x] ? 0 : noRow;
    for (let y = 1; y < height; y++) {
      for (let i = y * width, end = i + width; i < end; i++) siteRows[i] = sites[i] ? y : siteRows[i - width];
    }
    for (let y = height - 2; y >= 0; y--) {
      for (let i = y * width, end = i + width; i < end; i++) {
        const above = siteRows[i];
        const below = siteRows[i + width];
        if (below !== above && (above === noRow || below - y < y - above)) siteRows[i] = below;
      }
    }
  }

  /** Fills `site` and `squared` for a row. */
  row(y: number): this {
    const { siteRows, noRow, site, squared } = this;
    const { width, wrapsX } = this.shape;
    const base = y * width;
    // No site beyond the column of least rise beats that column's own, so a cylinder can be cut there.
    let first = 0;
    if (wrapsX) {
      for (let x = 0, least = Infinity; x < width && least > 0; x++) {
        const row = siteRows[base + x];
        if (row !== noRow && Math.abs(row - y) < least) [first, least] = [x, Math.abs(row - y)];
      }
    }
    // In the same way, each stretch between two sites of this row stands alone.
    const last = wrapsX ? first + width : width - 1;
    let from = first;
    for (let x = first; x <= last; x++) {
      const column = x < width ? x : x - width;
      const isSite = siteRows[base + column] === y;
      if (isSite && x - from <= 1 && (x === from || siteRows[base + (from < width ? from : from - width)] === y)) {
        site[column] = base + column;
        squared[column] = 0;
        from = x;
      } else if (isSite || x === last) {
        this.solveStretch(y, from, x);
        from = x;
      }
    }
    return this;
  }

  private solveStretch(y: number, from: number, to: number): void {
    const { siteRows, noRow, site, squared, hullX, hullLift, hullStart } = this;
    const { width } = this.shape;
    const base = y * width;
    let top = -1;
    for (let x = from; x <= to; x++) {
      const row = siteRows[base + (x < width ? x : x - width)];
      if (row === noRow) continue;
      const lift = (row - y) * (row - y) + x * x;
      let start = -Infinity;
      for (; top >= 0; top--) {
        start = (lift - hullLift[top]) / (2 * (x - hullX[top]));
        if (start > hullStart[top]) break;
      }
      top++;
      hullX[top] = x;
      hullLift[top] = lift;
      hullStart[top] = start;
    }
    for (let x = from, k = 0; x <= to; x++) {
      const column = x < width ? x : x - width;
      if (top < 0) {
        site[column] = -1;
        squared[column] = Infinity;
        continue;
      }
      while (k < top && hullStart[k + 1] < x) k++;
      const siteX = hullX[k];
      const siteColumn = siteX < width ? siteX : siteX - width;
      const row = siteRows[base + siteColumn];
      site[column] = row * width + siteColumn;
      squared[column] = (x - siteX) * (x - siteX) + (row - y) * (row - y);
    }
  }
}

/** Each cell's nearest site, as row · width + column; −1 everywhere if there are none. */
export function nearestSites(sites: Uint8Array, shape: RasterShape): Int32Array {
  const rows = new NearestSites(sites, shape);
  const nearest = new Int32Array(shape.width * shape.height);
  for (let y = 0; y < shape.height; y++) nearest.set(rows.row(y).site, y * shape.width);
  return nearest;
}

/** Each cell's distance to its nearest site; Infinity everywhere if there are none. */
export function siteDistances(sites: Uint8Array, shape: RasterShape): Float32Array {
  const { width, height } = shape;
  const rows = new NearestSites(sites, shape);
  const distances = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const { squared } = rows.row(y);
    for (let x = 0; x < width; x++) distances[y * width + x] = Math.sqrt(squared[x]);
  }
  return distances;
}
