/** Exact Euclidean distance to the nearest site of a raster, in cells, on a rectangle or a cylinder. */
import { firstChange, viewOf } from './runs.ts';

export interface RasterShape {
  readonly width: number;
  readonly height: number;
  /** The first and last columns are neighbours. */
  readonly wrapsX?: boolean;
}

/** In place of a column's nearest site row: the cell is itself a site, or the column has none. */
const OWN_ROW = -1;
const NO_ROW = -2;
const NEVER = 0x3fffffff;

function firstLeast(values: Int32Array, count: number): number {
  let least = 0;
  for (let i = 1; i < count && values[least] > 0; i++) if (values[i] < values[least]) least = i;
  return least;
}

/**
 * The nearest site to each cell, a row at a time, so that a large raster needs no whole array of answers.
 * Sites are the cells whose mask is not zero. Each column is kept as its runs of sites; a row is then the lower
 * envelope of the parabolas (x − column)² + rise² (Felzenszwalb and Huttenlocher 2012). Ask for rows from the top down.
 */
export class NearestSites {
  /** For the row last asked for: each cell's nearest site, as row · width + column, or −1 if none is within reach. */
  readonly site: Int32Array;
  /** For the same row: the squared distance to that site, or Infinity. */
  readonly squared: Float64Array;

  /** For each column, the rows at which its runs of sites start and end in turn. */
  private readonly edges: number[][];
  /** For each column: how many edges lie at or above the row, its nearest site's row, and the row where that changes. */
  private readonly passed: Int32Array;
  private readonly siteRow: Int32Array;
  private readonly changesAt: Int32Array;
  private lastRow = 0;
  private readonly hullX: Int32Array;
  private readonly hullLift: Float64Array;
  private readonly hullStart: Float64Array;
  /** The columns that matter to a row, and the rows to each one's site. On a cylinder they run on past the seam. */
  private readonly listed: Int32Array;
  private readonly rises: Int32Array;
  private readonly width: number;
  private readonly wrapsX: boolean;

  constructor(sites: Uint8Array, { width, height, wrapsX = false }: RasterShape) {
    this.width = width;
    this.wrapsX = wrapsX;
    this.listed = new Int32Array(2 * width);
    this.rises = new Int32Array(2 * width);
    this.site = new Int32Array(width);
    this.squared = new Float64Array(width);
    this.passed = new Int32Array(width);
    this.siteRow = new Int32Array(width);
    this.changesAt = new Int32Array(width);
    this.hullX = new Int32Array(width + 2);
    this.hullLift = new Float64Array(width + 2);
    this.hullStart = new Float64Array(width + 2);
    this.edges = Array.from({ length: width }, (_, x) => (sites[x] ? [0] : []));
    const [view, end] = [viewOf(sites), width * height];
    for (let at = firstChange(view, width, end, -width); at < end; at = firstChange(view, at + 1, end, -width)) {
      if (!sites[at] !== !sites[at - width]) this.edges[at % width].push(Math.floor(at / width));
    }
  }

  private advanceColumn(x: number, y: number): void {
    const edges = this.edges[x];
    let passed = this.passed[x];
    while (passed < edges.length && edges[passed] <= y) passed++;
    this.passed[x] = passed;
    const next = passed < edges.length ? edges[passed] : NEVER;
    const above = passed > 0 ? edges[passed - 1] - 1 : NO_ROW;
    // The first row that is nearer to the run below than to the one above.
    const turn = next === NEVER ? NEVER : passed === 0 ? 0 : ((above + next) >> 1) + 1;
    const isInside = passed % 2 === 1;
    this.siteRow[x] = isInside ? OWN_ROW : y < turn ? above : next;
    this.changesAt[x] = isInside || y >= turn ? next : turn;
  }

  /** Brings some columns to a row, and lists those whose sites are within reach of it. Returns their count. */
  private listColumns(y: number, first: number, last: number, reach: number): number {
    const { siteRow, changesAt, listed, rises } = this;
    let count = 0;
    for (let x = first; x <= last; x++) {
      if (y >= changesAt[x]) this.advanceColumn(x, y);
      const row = siteRow[x];
      const rise = row === OWN_ROW ? 0 : Math.abs(row - y);
      if (row === NO_ROW || rise > reach) continue;
      listed[count] = x;
      rises[count++] = rise;
    }
    return count;
  }

  private moveTo(y: number): void {
    if (y < this.lastRow) for (const state of [this.passed, this.changesAt]) state.fill(0);
    this.lastRow = y;
  }

  /** Fills `site` and `squared` for a row. Cells further than `reach` from every site cost next to nothing. */
  row(y: number, reach = Infinity): this {
    const { listed, rises, site, squared, width } = this;
    this.moveTo(y);
    site.fill(-1);
    squared.fill(Infinity);
    const most = Math.min(reach, NEVER);
    const count = this.listColumns(y, 0, width - 1, Math.floor(most) | 0);
    if (count === 0) return this;
    // No site beyond the column of least rise beats that column's own, so a cylinder can be cut there.
    const cut = this.wrapsX ? firstLeast(rises, count) : 0;
    for (let i = 0; i <= cut; i++) {
      listed[count + i] = listed[i] + width;
      rises[count + i] = rises[i];
    }
    if (this.wrapsX) this.solve(y, cut, count + cut, listed[cut], listed[cut] + width, most);
    else this.solve(y, 0, count - 1, 0, width - 1, most);
    return this;
  }

  /** The same for only the cells of a row from one site to the next. */
  between(y: number, first: number, last: number): this {
    this.moveTo(y);
    this.solve(y, 0, this.listColumns(y, first, last, NEVER) - 1, first, last, NEVER);
    return this;
  }

  /** Over some of the listed columns, for the cells from `first` to `last`. */
  private solve(y: number, firstListed: number, lastListed: number, first: number, last: number, reach: number): void {
    const { listed, rises, site, squared, hullX, hullLift, hullStart, width } = this;
    let from = first;
    let top = -1;
    for (let i = firstListed; i <= lastListed; i++) {
      const x = listed[i];
      const rise = rises[i];
      const lift = rise * rise + x * x;
      if (rise > 0 || x > from) {
        let start = -Infinity;
        for (; top >= 0; top--) {
          start = (lift - hullLift[top]) / (2 * (x - hullX[top]));
          if (start > hullStart[top]) break;
        }
        hullX[++top] = x;
        hullLift[top] = lift;
        hullStart[top] = start;
      }
      if (rise > 0) continue;
      // Nothing beyond a site of this row matters to the cells before it.
      if (x > from) this.readHull(y, from, x - 1, top, reach);
      const column = x < width ? x : x - width;
      site[column] = y * width + column;
      squared[column] = 0;
      from = x + 1;
      top = 0;
      hullX[0] = x;
      hullLift[0] = lift;
      hullStart[0] = -Infinity;
    }
    this.readHull(y, from, last, top, reach);
  }

  private readHull(y: number, from: number, to: number, top: number, reach: number): void {
    const { siteRow, site, squared, hullX, hullStart, width } = this;
    for (let k = 0; k <= top; k++) {
      const siteX = hullX[k];
      const siteColumn = siteX < width ? siteX : siteX - width;
      const row = siteRow[siteColumn] === OWN_ROW ? y : siteRow[siteColumn];
      const riseSquared = (row - y) * (row - y);
      const across = Math.sqrt(reach * reach - riseSquared);
      const left = Math.max(from, Math.floor(hullStart[k]) + 1, Math.ceil(siteX - across));
      const right = Math.min(to, k < top ? hullStart[k + 1] : to, siteX + across);
      if (left > right) continue;
      for (let x = left | 0, end = Math.floor(right) | 0; x <= end; x++) {
        const column = x < width ? x : x - width;
        site[column] = row * width + siteColumn;
        squared[column] = (x - siteX) * (x - siteX) + riseSquared;
      }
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

function writeRoots(squares: Float64Array, out: Float32Array, to: number): void {
  for (let x = 0; x < squares.length; x++) out[to + x] = Math.sqrt(squares[x]);
}

/** Each cell's distance to its nearest site; Infinity everywhere if there are none. */
export function siteDistances(sites: Uint8Array, shape: RasterShape): Float32Array {
  const { width, height } = shape;
  const rows = new NearestSites(sites, shape);
  const distances = new Float32Array(width * height);
  for (let y = 0; y < height; y++) writeRoots(rows.row(y).squared, distances, y * width);
  return distances;
}
