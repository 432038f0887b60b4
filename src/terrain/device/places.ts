/**
 * Where samples lie, for a device with no float64. A position counts quanta from its batch's middle, as whole numbers
 * and a float32 rest. So differences of positions, and places within noise cells, keep their digits on any body.
 */
import { Layout, type Words } from '../../core/kernels/device/words.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import { Samples } from '../samples.ts';

/** No sample is farther from the middle along an axis. */
const MOST_QUANTA = 1024;
/** So far from the middle a whole part would overflow, and the rest takes over. */
const MOST_WHOLE = 2 ** 30;
/** What a row's spread adds to a position is only a float32, which up to this is good to a tenth of a millimetre. */
const MOST_SPREAD_M = 1024;

const PLACE = new Layout('Place', { whole: 'vec3<i32>', rest: 'vec3<f32>' });

/** On a grid, `places` are the middle row's and `rows` the middle column's. Otherwise each sample has its own. */
const HEADER = new Layout('Places', { size: 'vec2<u32>', quantumM: 'f32', places: 'u32', rows: 'u32', spreads: 'u32' });

export const PLACES = /* wgsl */ `
${PLACE.wgsl}
${HEADER.wgsl}

fn quantaOf(place: Place) -> vec3f { return vec3f(place.whole) + place.rest; }

fn placeOf(places: Places, cell: vec2u) -> Place {
  if (places.rows == 0) { return readPlace(places.places + (cell.y * places.size.x + cell.x) * PlaceWords); }
  let column = readPlace(places.places + cell.x * PlaceWords);
  let row = readPlace(places.rows + cell.y * PlaceWords);
  return Place(column.whole + row.whole, column.rest + row.rest + numberAt(places.spreads + cell.y) * quantaOf(column));
}
`;

/** Positions in rows of equal length, written for the device. */
export class Places {
  readonly address: number;
  readonly origin: readonly number[];
  /** A power of two. */
  readonly quantumM: number;

  /** The datum positions of a batch. */
  static of(words: Words, samples: Samples, width: number): Places {
    const lines = samples.axes && samples.body.stretch === 1 ? middleLines(samples, samples.axes) : undefined;
    return new Places(words, width, samples.count / width, lines ?? { places: samples.positions });
  }

  constructor(
    readonly words: Words,
    readonly width: number,
    readonly height: number,
    { places, rows, spreads }: { places: Points; rows?: Points; spreads?: Float64Array },
  ) {
    const middle = (width >> 1) + (rows ? 0 : (height >> 1) * width);
    this.origin = [places.x[middle], places.y[middle], places.z?.[middle] ?? 0];
    const extentM = farthestM(places, this.origin) + (rows ? farthestM(rows, this.origin) : 0);
    this.quantumM = extentM > 0 ? 2 ** Math.ceil(Math.log2(extentM / MOST_QUANTA)) : 1;
    this.address = HEADER.put(words, {
      size: [width, height],
      quantumM: this.quantumM,
      places: this.putAll(places),
      rows: rows ? this.putAll(rows) : 0,
      spreads: spreads ? words.putFloats(spreads) : 0,
    });
  }

  /** Appends the `Place` of a position in metres, and returns its address. */
  put(x: number, y: number, z: number): number {
    const { words, origin, quantumM } = this;
    const at = words.reserve(PLACE.length);
    for (let axis = 0; axis < 3; axis++) {
      const quanta = ((axis === 0 ? x : axis === 1 ? y : z) - origin[axis]) / quantumM;
      const whole = clamp(Math.floor(quanta + 0.5), -MOST_WHOLE, MOST_WHOLE);
      words.ints[at + axis] = whole;
      words.floats[at + 3 + axis] = quanta - whole;
    }
    return at;
  }

  private putAll({ x, y, z }: Points): number {
    const first = this.words.end;
    for (let i = 0; i < x.length; i++) this.put(x[i], y[i], z ? z[i] : 0);
    return first;
  }
}

/**
 * On a plane or a sphere, a grid follows from its middle row and column: p(i, j) = p(i, ·) (1 + s) + p(·, j), counted
 * from the middle, where the spread s is how much longer row j is than the middle one.
 */
function middleLines({ body, spacingM }: Samples, { xs, ys }: Axes) {
  const middleOf = (axis: Float64Array) => Float64Array.of(axis[axis.length >> 1]);
  const places = new Samples(body, { xs, ys: middleOf(ys) }, spacingM).positions;
  const rows = new Samples(body, { xs: middleOf(xs), ys }, spacingM).positions;
  const ringOf = (y: number) => (body.whole ? Math.cos(y * RADIANS_PER_DEGREE) : 1);
  const spreads = ys.map((y) => ringOf(y) / ringOf(ys[ys.length >> 1]) - 1);
  const lengthM = farthestM(places, [places.x[0], places.y[0], places.z?.[0] ?? 0]);
  return spreads.every((spread) => Math.abs(spread) * lengthM <= MOST_SPREAD_M) ? { places, rows, spreads } : undefined;
}

/** The greatest distance from a place to any point, along any one axis. */
function farthestM({ x, y, z }: Points, [fromX, fromY, fromZ]: readonly number[]): number {
  let most = 0;
  for (let i = 0; i < x.length; i++)
    most = Math.max(most, Math.abs(x[i] - fromX), Math.abs(y[i] - fromY), z ? Math.abs(z[i] - fromZ) : 0);
  return most;
}
