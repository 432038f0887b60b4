/** From the painting's pixels to a grid's cells, with no trace of the pixels where cells are smaller. */

import { clamp, wrap } from '../../core/math/curves.ts';
import { borderColumns, runEnd, viewOf } from '../../core/math/runs.ts';
import { bounded, CylinderColumns, unitNoise } from '../../processes/cylinder-noise.ts';
import { columnWithin } from './blocks.ts';
import { type BakeGrid, samplePlace } from './grid.ts';
import type { WorldShape } from './shape.ts';

/** Pixels further than this from a cell have no say in its class. */
const REACH_PX = 2;
/** Under half a pixel, so that the painting keeps every shape that it can hold. */
const RIPPLE_PX = 0.49;
const RIPPLE_WAVELENGTH_PX = 3;

export interface Projection {
  readonly shape: WorldShape;
  readonly grid: BakeGrid;
  readonly fromRow: number;
  readonly toRow: number;
  /** A class for each cell of the whole grid. It must start as 0. */
  readonly out: Uint8Array;
}

/** Fills in the classes of some rows of a grid. */
export function projectRows({ shape, grid, fromRow, toRow, out }: Projection): void {
  const { width, height, classes } = shape;
  const pixelsPerCell = width / grid.width;
  const xs = Float64Array.from({ length: grid.width }, (_, column) => samplePlace(grid, 'width', column) * width);
  const firstColumns = new Int32Array(width + 1);
  for (let x = 0, column = 0; x <= width; x++) {
    while (column < grid.width && xs[column] < x) column++;
    firstColumns[x] = column;
  }
  const rippleOctaves = Math.min(6, Math.floor(Math.log2(RIPPLE_WAVELENGTH_PX / pixelsPerCell / 2)));
  // The same for every seed, since a pinned shore is.
  const ripples =
    rippleOctaves > 1 ? ['x', 'y'].map((axis) => unitNoise(0, axis, RIPPLE_WAVELENGTH_PX, rippleOctaves)) : [];
  const points = new CylinderColumns(width, xs);
  const borders = new Map<number, number[]>();
  let [nearRow, columns] = [-1, [] as number[]];

  for (let row = fromRow; row < toRow; row++) {
    const y = samplePlace(grid, 'height', row) * height;
    const [pixelRow, start] = [Math.floor(y), row * grid.width];
    const view = viewOf(classes.subarray(pixelRow * width, (pixelRow + 1) * width));
    for (let from = 0, to = 0; from < width; from = to) {
      to = runEnd(view, from, width);
      // A page takes memory only once it is written.
      if (view.getUint8(from) > 0) out.fill(view.getUint8(from), start + firstColumns[from], start + firstColumns[to]);
    }
    if (pixelsPerCell < 1 && pixelRow !== nearRow)
      [nearRow, columns] = [pixelRow, nearBorders(shape, pixelRow, firstColumns, borders)];
    points.columns.set(columns);
    points.place(columns.length, y);
    const [east, south] = ripples.map((noise) => points.read(noise).map((value) => RIPPLE_PX * bounded(1.5 * value)));
    for (let i = 0; i < columns.length; i++)
      out[row * grid.width + columns[i]] = vote(shape, xs[columns[i]] + (east?.[i] ?? 0), y + (south?.[i] ?? 0));
  }
}

/** The grid's columns that lie under a row's pixels that have another class within reach. `known` keeps each row's border. */
function nearBorders(
  { width, height, classes }: WorldShape,
  y: number,
  firstColumns: Int32Array,
  known: Map<number, number[]>,
): number[] {
  const near = new Set<number>();
  // A border pixel is one step from the other class.
  const steps = REACH_PX - 1;
  for (let row = Math.max(0, y - steps); row <= Math.min(height - 1, y + steps); row++) {
    const border = known.get(row) ?? borderColumns(viewOf(classes), width, row);
    known.set(row, border);
    for (const x of border) for (let dx = -steps; dx <= steps; dx++) near.add(wrap(x + dx, width));
  }
  const columns: number[] = [];
  for (const x of near) for (let column = firstColumns[x]; column < firstColumns[x + 1]; column++) columns.push(column);
  return columns;
}

/** The quadratic B-spline's weight for the pixel `step` away, at `offset` from the middle pixel's centre. */
const weightOf = (step: number, offset: number) =>
  step === 0 ? 0.75 - offset * offset : 0.5 * (0.5 + step * offset) ** 2;

const [votes, voters] = [new Float64Array(256), new Uint8Array(9)];

/** Land or sea by the weight of the nine pixels around, which rounds their corners; then the heaviest such class. */
function vote({ width, height, classes, land, form }: WorldShape, x: number, y: number): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const heaviest = [-1, -1];
  let landWeight = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      const index = classes[clamp(row + dy, 0, height - 1) * width + columnWithin(column + dx, width, form !== 'flat')];
      const weight = weightOf(dx, x - column - 0.5) * weightOf(dy, y - row - 0.5);
      const kind = land[index];
      landWeight += kind * weight;
      votes[index] += weight;
      voters[3 * dy + dx + 4] = index;
      if (heaviest[kind] < 0 || votes[index] > votes[heaviest[kind]]) heaviest[kind] = index;
    }
  }
  for (let i = 0; i < voters.length; i++) votes[voters[i]] = 0;
  return heaviest[landWeight > 0.5 ? 1 : 0];
}
