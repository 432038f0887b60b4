/** A level's values between its cells' centres, by Catmull and Rom's spline. Grids and points share the arithmetic. */
import { catmullRom } from '../../core/math/curves.ts';
import type { Axes } from '../../core/math/points.ts';
import type { Patches } from './patches.ts';
import type { Located } from './sheet.ts';

/** A place this near a centre is on it, so that a grid which lines up with a level reads no more than its own cells. */
const SNAP = 1e-6;
/** Points are read together while the cells around them number no more than this for each. */
const CELLS_PER_POINT = 24;

/** In a level's cells, from the centre of the first. */
export function fromCentres(places: Float64Array, split: number): Float64Array {
  return places.map((place) => {
    const fine = place * split - 0.5;
    return Math.abs(fine - Math.round(fine)) < SNAP ? Math.round(fine) : fine;
  });
}

/** The first cell that places along an axis read, and how many. */
export function spanOf(places: Float64Array, from: number, to: number, margin: number): [number, number] {
  let [low, high] = [places[from], places[from]];
  for (let i = from; i < to; i++) {
    low = Math.min(low, places[i]);
    high = Math.max(high, places[i]);
  }
  return [Math.floor(low) - margin, Math.floor(high) - Math.floor(low) + 1 + 3 * margin];
}

const along = (values: Float64Array, at: number, step: number, share: number): number =>
  share === 0 ? values[at] : catmullRom(values[at - step], values[at], values[at + step], values[at + 2 * step], share);

function readGrid(level: Patches, plane: number, { xs, ys }: Axes, out: Float64Array): boolean {
  const [[column, width], [row, height]] = [xs, ys].map((axis) =>
    spanOf(axis, 0, axis.length, axis.every(Number.isInteger) ? 0 : 1),
  );
  if (width * height > CELLS_PER_POINT * out.length) return false;
  const { scratch } = level;
  const cells = level.read(0, { column, row, width, height }, plane, scratch.array(Float64Array, width * height));
  const lines = scratch.array(Float64Array, height * xs.length);
  const firsts = Int32Array.from(xs, (x) => Math.floor(x) - column);
  const shares = xs.map((x) => x - Math.floor(x));
  for (let j = 0, at = 0; j < height; j++)
    for (let i = 0; i < xs.length; i++) lines[at++] = along(cells, j * width + firsts[i], 1, shares[i]);
  for (let j = 0, at = 0; j < ys.length; j++) {
    const [first, share] = [((Math.floor(ys[j]) - row) * xs.length) | 0, ys[j] - Math.floor(ys[j])];
    for (let i = 0; i < xs.length; i++) out[at++] = along(lines, first + i, xs.length, share);
  }
  return true;
}

/** `x` and `y` count cells from the first one's centre. A run that is too spread out is halved. */
export function readPoints(
  level: Patches,
  plane: number,
  face: number,
  x: Float64Array,
  y: Float64Array,
): Float64Array {
  const { scratch } = level;
  const out = new Float64Array(x.length);
  const readRun = (from: number, to: number): void => {
    const [[column, width], [row, height]] = [spanOf(x, from, to, 1), spanOf(y, from, to, 1)];
    if (width * height > CELLS_PER_POINT * (to - from)) {
      readRun(from, (from + to) >> 1);
      readRun((from + to) >> 1, to);
      return;
    }
    const { top } = scratch;
    const cells = level.read(face, { column, row, width, height }, plane, scratch.array(Float64Array, width * height));
    for (let i = from; i < to; i++) {
      const at = ((Math.floor(y[i]) - row) * width + Math.floor(x[i]) - column) | 0;
      const across = x[i] - Math.floor(x[i]);
      out[i] = catmullRom(
        along(cells, at - width, 1, across),
        along(cells, at, 1, across),
        along(cells, at + width, 1, across),
        along(cells, at + 2 * width, 1, across),
        y[i] - Math.floor(y[i]),
      );
    }
    scratch.top = top;
  };
  if (x.length > 0) readRun(0, x.length);
  return out;
}

/** Writes a plane's value at each place. `split` of the level's cells span one of level 0. */
export function readLevel(level: Patches, plane: number, places: Located, split: number, out: Float64Array): void {
  if ('xs' in places) {
    const [xs, ys] = [fromCentres(places.xs, split), fromCentres(places.ys, split)];
    if (level.scratch.scoped(() => readGrid(level, plane, { xs, ys }, out))) return;
    const [x, y] = [out.map((_, i) => xs[i % xs.length]), out.map((_, i) => ys[Math.floor(i / xs.length)])];
    out.set(readPoints(level, plane, 0, x, y));
    return;
  }
  const { faces } = places;
  const [x, y] = [fromCentres(places.x, split), fromCentres(places.y, split)];
  if (!faces || faces.every((face) => face === faces[0])) {
    out.set(readPoints(level, plane, faces?.[0] ?? 0, x, y));
    return;
  }
  for (const face of new Set(faces)) {
    const indices = [...faces.keys()].filter((i) => faces[i] === face);
    const onFace = (values: Float64Array) => Float64Array.from(indices, (i) => values[i]);
    for (const [at, value] of readPoints(level, plane, face, onFace(x), onFace(y)).entries()) out[indices[at]] = value;
  }
}
