/** From the painting's pixels to a grid's cells, with no trace of the pixels where cells are smaller. */

import { clamp, wrap } from '../../core/math/curves.ts';
import { borderColumns, viewOf } from '../../core/math/runs.ts';
import { bounded, CylinderPoints, unitNoise } from '../../processes/cylinder-noise.ts';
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
  /** A class for each cell of the whole grid. */
  readonly out: Uint8Array;
}

/** Fills in the classes of some rows of a grid. */
export function projectRows({ shape, grid, fromRow, toRow, out }: Projection): void {
  const { width, height, classes } = shape;
  const pixelsPerCell = width / grid.width;
  const xs = Float64Array.from({ length: grid.width }, (_, column) => samplePlace(grid, 'width', column) * width);
  const pixelOf = Int32Array.from(xs);
  const rippleOctaves = Math.min(6, Math.floor(Math.log2(RIPPLE_WAVELENGTH_PX / pixelsPerCell / 2)));
  // The same for every seed, since a pinned shore is.
  const ripples =
    rippleOctaves > 1 ? ['x', 'y'].map((axis) => unitNoise(0, axis, RIPPLE_WAVELENGTH_PX, rippleOctaves)) : [];
  const points = new CylinderPoints(width, grid.width);
  let borders = { pixelRow: -1, near: new Uint8Array(0) };

  for (let row = fromRow; row < toRow; row++) {
    const y = samplePlace(grid, 'height', row) * height;
    const pixelRow = Math.floor(y);
    const base = row * grid.width;
    for (let column = 0; column < grid.width; column++)
      out[base + column] = classes[pixelRow * width + pixelOf[column]];
    if (pixelsPerCell >= 1) continue;

    if (pixelRow !== borders.pixelRow) borders = { pixelRow, near: nearBorders(shape, pixelRow) };
    const columns: number[] = [];
    points.count = 0;
    for (let column = 0; column < grid.width; column++) {
      if (!borders.near[pixelOf[column]]) continue;
      columns.push(column);
      points.add(xs[column], y);
    }
    const [east, south] = ripples.map((noise) => points.read(noise).map((value) => RIPPLE_PX * bounded(1.5 * value)));
    columns.forEach((column, i) => {
      out[base + column] = vote(shape, xs[column] + (east?.[i] ?? 0), y + (south?.[i] ?? 0));
    });
  }
}

/** Flags the pixels of a row that have another class within reach. */
function nearBorders({ width, height, classes }: WorldShape, y: number): Uint8Array<ArrayBuffer> {
  const near = new Uint8Array(width);
  // A border pixel is one step from the other class.
  const steps = REACH_PX - 1;
  for (let row = Math.max(0, y - steps); row <= Math.min(height - 1, y + steps); row++) {
    for (const x of borderColumns(viewOf(classes), width, row)) {
      for (let dx = -REACH_PX; dx <= REACH_PX; dx++) near[wrap(x + dx, width)] = 1;
    }
  }
  return near;
}

/** The quadratic B-spline's weight for the pixel `step` away, at `offset` from the middle pixel's centre. */
const weightOf = (step: number, offset: number) =>
  step === 0 ? 0.75 - offset * offset : 0.5 * (0.5 + step * offset) ** 2;

const votes = new Float64Array(256);

/** Land or sea by the weight of the nine pixels around, which rounds their corners; then the heaviest such class. */
function vote({ width, height, classes, land, form }: WorldShape, x: number, y: number): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const heaviest = [-1, -1];
  let landWeight = 0;
  votes.fill(0);
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      const index = classes[clamp(row + dy, 0, height - 1) * width + columnWithin(column + dx, width, form !== 'flat')];
      const weight = weightOf(dx, x - column - 0.5) * weightOf(dy, y - row - 0.5);
      const kind = land[index];
      landWeight += kind * weight;
      votes[index] += weight;
      if (heaviest[kind] < 0 || votes[index] > votes[heaviest[kind]]) heaviest[kind] = index;
    }
  }
  return heaviest[landWeight > 0.5 ? 1 : 0];
}
