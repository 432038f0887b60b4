import type { Facets } from './canvas.ts';
import { type Sun, towardSun } from './lighting.ts';

/** North-up rows of heights in metres, NaN where there is no data. */
export interface HeightRows {
  readonly width: number;
  readonly heightsM: Float32Array | Float64Array;
  /** The ground distance from one column to the next, and from one row to the next, at a cell. */
  readonly eastStepM: (column: number, row: number) => number;
  readonly northStepM: (column: number, row: number) => number;
}

/** The rise over one step along three heights in a line, from those that have data. NaN if too few do. */
function rise(before: number, middle: number, after: number): number {
  if (Number.isNaN(before)) return after - middle;
  return Number.isNaN(after) ? middle - before : (after - before) / 2;
}

/** Three parallel rises weighted 1, 2, 1 (Horn 1981), leaving out those with no data. */
function hornMean(first: number, middle: number, last: number): number {
  const weight = (Number.isNaN(first) ? 0 : 1) + (Number.isNaN(middle) ? 0 : 2) + (Number.isNaN(last) ? 0 : 1);
  return weight && ((first || 0) + 2 * (middle || 0) + (last || 0)) / weight;
}

/** How each cell faces the sun, and a camera straight overhead. */
export function facetsOf(rows: HeightRows, sun: Sun): Facets {
  const { width, heightsM } = rows;
  const [sunEast, sunNorth, sunUp] = towardSun(sun);
  const height = heightsM.length / width;
  const at = (column: number, row: number) =>
    column < width && row >= 0 && row < height ? heightsM[row * width + column] : Number.NaN;
  const [cosIncidence, cosEmission] = [new Float32Array(heightsM.length), new Float32Array(heightsM.length)];
  for (let row = 0, pixel = 0; row < height; row++) {
    let [northWest, west, southWest] = [Number.NaN, Number.NaN, Number.NaN];
    let [north, here, south] = [at(0, row - 1), at(0, row), at(0, row + 1)];
    for (let column = 0; column < width; column++, pixel++) {
      const northEast = at(column + 1, row - 1);
      const east = at(column + 1, row);
      const southEast = at(column + 1, row + 1);
      const eastSlope =
        hornMean(rise(northWest, north, northEast), rise(west, here, east), rise(southWest, south, southEast)) /
        rows.eastStepM(column, row);
      const northSlope =
        hornMean(rise(southWest, west, northWest), rise(south, here, north), rise(southEast, east, northEast)) /
        rows.northStepM(column, row);
      const length = Math.sqrt(1 + eastSlope * eastSlope + northSlope * northSlope);
      cosEmission[pixel] = 1 / length;
      cosIncidence[pixel] = Number.isNaN(here) ? here : (sunUp - eastSlope * sunEast - northSlope * sunNorth) / length;
      northWest = north;
      west = here;
      southWest = south;
      north = northEast;
      here = east;
      south = southEast;
    }
  }
  return { cosIncidence, cosEmission, cosPhase: sunUp };
}

/** Grey levels as `gdaldem hillshade` has them: 1 to 255 with the cosine, and 0 for no data. */
export function hillshadeGreys(cosIncidence: Float32Array): Uint8Array {
  const greys = new Uint8Array(cosIncidence.length);
  for (let pixel = 0; pixel < greys.length; pixel++) {
    const cosine = cosIncidence[pixel];
    greys[pixel] = Number.isNaN(cosine) ? 0 : Math.round(1 + 254 * Math.max(0, cosine));
  }
  return greys;
}
