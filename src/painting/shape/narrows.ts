/** How far each shore may move before a strait closes, an isthmus parts, or an islet or a pond is lost. */
import { sharedArray } from '../../core/shared-array.ts';
import { type Steps, shareOut } from '../../processes/process.ts';
import { type Coastline, type Coasts, eastOf } from './shore.ts';
import { bandsOver, type Rows, ShoreBand, type ShorePixels } from './shore-band.ts';

/** Each of two facing shores may take this share of what lies between them, so at least half is left. */
const GAP_SHARE = 1 / 4;
/** Where cells are coarser than pixels, so many of them are left too, or the gap could fall between their centres. */
const LEAST_GAP_CELLS = 1.5;
/** No shore moves by more than this share of the radius of what it encloses. */
const RADIUS_SHARE = 2 / 3;
/**
 * Two points of one coast face each other if the way along it is this many times the way across, and so many pixels
 * more. That passes over open bays and the nicks of a ragged line (the chord residual of Ogniewicz and Kübler 1995).
 */
const [DETOUR, NICK_PX] = [2, 8];
/** The amplitude comes back by this much for each step away from a narrow place. */
const RECOVERY = 0.4;

export const radiusOf = ({ areaPx }: Coastline): number => Math.sqrt(areaPx / Math.PI);

/** For each shore pixel: the line that it is on, and its step along that. */
interface Walked {
  readonly lineOf: Int32Array;
  readonly stepOf: Int32Array;
  readonly lineSteps: Int32Array;
}

function isFacing(
  { lineOf, stepOf, lineSteps }: Walked,
  place: number,
  line: number,
  step: number,
  acrossPx: number,
): boolean {
  const along = Math.abs(stepOf[place] - step);
  return lineOf[place] !== line || Math.min(along, lineSteps[line] - along) > DETOUR * acrossPx + NICK_PX;
}

interface GapJob {
  readonly shore: ShorePixels;
  readonly walked: Walked;
  readonly reach: number;
  readonly rowStep: number;
}

function forEachChange(places: Int32Array, above: Int32Array, meet: (a: number, b: number) => void): void {
  for (let x = 0, west = places[places.length - 1]; x < places.length; west = places[x++]) {
    const own = places[x];
    if (own < 0) continue;
    if (west >= 0 && west !== own) meet(own, west);
    const isNewPair = x === 0 || west !== own || above[x - 1] !== above[x];
    if (isNewPair && above[x] >= 0 && above[x] !== own) meet(own, above[x]);
  }
}

/**
 * Where neighbouring pixels have nearest shores that face each other, they lie midway between the two. Returns the least
 * gap across from each such shore pixel.
 */
export function findGaps({ shore, walked, reach, rowStep }: GapJob, { fromRow, toRow }: Rows): Map<number, number> {
  const { width, pixels } = shore;
  const gapsPx = new Map<number, number>();
  const meet = (a: number, b: number) => {
    const east = eastOf(pixels[a] % width, pixels[b] % width, width);
    const south = Math.floor(pixels[b] / width) - Math.floor(pixels[a] / width);
    const acrossPx = Math.sqrt(east * east + south * south);
    if (!isFacing(walked, a, walked.lineOf[b], walked.stepOf[b], acrossPx)) return;
    for (const place of [a, b]) gapsPx.set(place, Math.min(acrossPx, gapsPx.get(place) ?? Infinity));
  };
  const first = Math.max(0, fromRow - rowStep);
  const band = new ShoreBand(shore, { fromRow: first, toRow }, reach);
  const above = new Int32Array(width).fill(-1);
  for (let y = first; y < toRow; y += rowStep) {
    band.row(y);
    forEachChange(band.places, above, meet);
    above.set(band.places);
  }
  return gapsPx;
}

/** Lowers `amplitudes`, one for each shore pixel, to what its surroundings leave room for. */
export function* capToNarrows(
  { lines }: Coasts,
  shore: ShorePixels,
  amplitudes: Float64Array,
  cellPx: number,
): Steps<void> {
  const caps = new Float64Array(amplitudes.length).fill(Infinity);
  const [lineOf, stepOf] = [0, 1].map(() => sharedArray(Int32Array, caps.length));
  const walked = { lineOf: lineOf.fill(-1), stepOf, lineSteps: Int32Array.from(lines, ({ steps }) => steps.length) };
  lines.forEach((coastline, line) => {
    const cap = RADIUS_SHARE * radiusOf(coastline);
    coastline.steps.forEach((place, step) => {
      if (place < 0) return;
      // Land one pixel wide is walked from both sides.
      caps[place] = lineOf[place] >= 0 && isFacing(walked, place, line, step, 1) ? 0 : Math.min(caps[place], cap);
      lineOf[place] = line;
      stepOf[place] = step;
    });
  });

  const leastGapPx = cellPx > 1 ? LEAST_GAP_CELLS * cellPx : 0;
  const mostPx = amplitudes.reduce((most, each) => Math.max(most, each), 0);
  // A strait that runs between two of these rows is still found, by the shores nearest to each.
  const rowStep = Math.max(1, Math.min(4, Math.floor(mostPx / 12)));
  const reach = mostPx / (2 * GAP_SHARE) + 1;
  for (const gapsPx of yield* shareOut(findGaps, { shore, walked, reach, rowStep }, bandsOver(shore, reach, rowStep))) {
    for (const [place, acrossPx] of gapsPx)
      caps[place] = Math.min(caps[place], GAP_SHARE * (acrossPx - 1), Math.max(0, acrossPx - 1 - leastGapPx) / 2);
  }

  for (const { steps } of lines) {
    for (const way of [steps, steps.toReversed()]) {
      // Twice round, since a line has no start.
      for (let step = 0, cap = Infinity; step < 2 * way.length; step++) {
        const place = way[step % way.length];
        cap += RECOVERY;
        if (place < 0) continue;
        cap = Math.min(cap, caps[place]);
        amplitudes[place] = Math.min(amplitudes[place], cap);
      }
    }
  }
}
