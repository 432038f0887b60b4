/** A level's values between its cells' centres. Grids, points and lone points all share one spline. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import type { Axes } from '../../core/math/points.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Sheet } from './sheet.ts';

/** Gives one plane over any rectangle, row by row, in kernel memory. */
interface Cells {
  readonly scratch: KernelMemory;
  read(face: number, tile: Tile, plane: number): Float64Array;
}

/**
 * Places are rounded to this share of a cell. A grid that lines up with a level then reads no more than its own cells,
 * and a place has the same fraction whichever cell it is counted from.
 */
const PLACE_STEP = 2 ** -18;
/** Points are read together while the cells around them number no more than this for each. */
const CELLS_PER_POINT = 24;

/** From a place in cells of level 0 to one in cells `split` times finer, counted from the centre of the first. */
export const fromCentre = (place: number, split: number): number =>
  Math.round((place * split - 0.5) / PLACE_STEP) * PLACE_STEP;

export const placesOn = ({ xs, ys }: Axes, split: number): Axes => ({
  xs: xs.map((x) => fromCentre(x, split)),
  ys: ys.map((y) => fromCentre(y, split)),
});

/** The first cell that places along an axis read, and how many. */
export function spanOf(places: Float64Array, from: number, to: number, margin: number): [number, number] {
  let [low, high] = [places[from], places[from]];
  for (let i = from; i < to; i++) {
    if (places[i] < low) low = places[i];
    if (places[i] > high) high = places[i];
  }
  return [Math.floor(low) - margin, Math.floor(high) - Math.floor(low) + 1 + 3 * margin];
}

/** The cells that a grid of places reads. If all lie on centres, it needs none around them. */
export function cellsUnder(
  { xs, ys }: Axes,
  margin = xs.every(Number.isInteger) && ys.every(Number.isInteger) ? 0 : 1,
): Tile {
  const [[column, width], [row, height]] = [xs, ys].map((axis) => spanOf(axis, 0, axis.length, margin));
  return { column, row, width, height };
}

/** Gives nothing if the samples are too far apart to be worth reading as one rectangle. */
function readGrid(level: Cells, plane: number, { xs, ys }: Axes): Float64Array | undefined {
  const { scratch } = level;
  const isCells = [xs, ys].every((axis) => axis.every((place, i) => place === Math.floor(axis[0]) + i));
  const tile = cellsUnder({ xs, ys }, isCells ? 0 : 1);
  if (tile.width * tile.height > CELLS_PER_POINT * xs.length * ys.length) return undefined;
  const nodes = level.read(0, tile, plane);
  if (isCells) return nodes;
  const out = scratch.array(Float64Array, xs.length * ys.length);
  scratch.kernels.interpolateBlock({
    nodes,
    side: tile.width,
    isCubic: true,
    us: scratch.addressOf(xs.map((x) => x - tile.column - 1)),
    width: xs.length,
    vs: scratch.addressOf(ys.map((y) => y - tile.row - 1)),
    height: ys.length,
    work: scratch.reserve(8 * tile.height * xs.length),
    out,
    outWidth: xs.length,
  });
  return out;
}

/** In kernel memory. `xs` and `ys` count cells from the first one's centre. A run that is too spread out is halved. */
export function readPoints(level: Cells, plane: number, face: number, xs: ArrayLike<number>, ys: ArrayLike<number>) {
  const { scratch } = level;
  const [x, y, out] = [0, 1, 2].map(() => scratch.array(Float64Array, xs.length));
  x.set(xs);
  y.set(ys);
  const readRun = (from: number, to: number): void => {
    const [[column, width], [row, height]] = [spanOf(x, from, to, 1), spanOf(y, from, to, 1)];
    if (width * height > CELLS_PER_POINT * (to - from)) {
      readRun(from, (from + to) >> 1);
      readRun((from + to) >> 1, to);
      return;
    }
    scratch.scoped(() => {
      const cells = level.read(face, { column, row, width, height }, plane);
      const [xs, ys, values] = [x, y, out].map(({ byteOffset }) => byteOffset + 8 * from);
      scratch.kernels.splineCellsAtPoints({ cells, column, row, width, xs, ys, count: to - from, out: values });
    });
  };
  if (x.length > 0) readRun(0, x.length);
  return out;
}

/** One plane of one level, at any samples. */
export class Reader {
  private readonly place = new Float64Array(3);
  /** The sixteen cells around the last lone point, which the next along a track is likely to share. */
  private readonly cells = new Float64Array(16);
  private readonly corner = Float64Array.of(-1, 0, 0);

  constructor(
    private readonly sheet: Pick<Sheet, 'locate' | 'axesOf'>,
    private readonly level: Cells,
    private readonly plane = 0,
    private readonly split = 1,
  ) {}

  /** In kernel memory. */
  at(samples: Samples): Float64Array {
    const { sheet, level, plane, split, place } = this;
    const axes = samples.axes && sheet.axesOf?.(samples.axes);
    const onGrid = axes && readGrid(level, plane, placesOn(axes, split));
    if (onGrid) return onGrid;

    const { count, scratch } = samples;
    const [faces, x, y] = [0, 1, 2].map(() => scratch.array(Float64Array, count));
    let faceBits = 0;
    for (let i = 0; i < count; i++) {
      sheet.locate(samples, i, place);
      faces[i] = place[0];
      faceBits |= 1 << place[0];
      x[i] = fromCentre(place[1], split);
      y[i] = fromCentre(place[2], split);
    }
    if (faceBits === 1 << faces[0]) return readPoints(level, plane, faces[0], x, y);
    const out = scratch.array(Float64Array, count);
    for (const face of new Set(faces)) {
      const indices = [...faces.keys()].filter((i) => faces[i] === face);
      const values = readPoints(
        level,
        plane,
        face,
        indices.map((i) => x[i]),
        indices.map((i) => y[i]),
      );
      for (const [at, index] of indices.entries()) out[index] = values[at];
    }
    return out;
  }

  /** As `at`, for a batch of one, without the cost of arrays. */
  atLone(samples: Samples): number {
    const { level, place, cells, corner } = this;
    this.sheet.locate(samples, 0, place);
    const x = fromCentre(place[1], this.split);
    const y = fromCentre(place[2], this.split);
    const column = Math.floor(x);
    const row = Math.floor(y);
    if (corner[0] !== place[0] || corner[1] !== column || corner[2] !== row) {
      const tile = { column: column - 1, row: row - 1, width: 4, height: 4 };
      level.scratch.scoped(() => cells.set(level.read(place[0], tile, this.plane)));
      corner.set([place[0], column, row]);
    }
    const { float64, kernels, top } = level.scratch;
    const [xs, ys] = [top + 8 * 16, top + 8 * 17];
    float64.set(cells, top / 8);
    float64[xs / 8] = x;
    float64[ys / 8] = y;
    kernels.splineCellsAtPoints({ cells: top, column: column - 1, row: row - 1, width: 4, xs, ys, count: 1, out: xs });
    return float64[xs / 8];
  }
}
