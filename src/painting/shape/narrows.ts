/** How far each shore may move before a strait closes, an isthmus parts, or an islet or a pond is lost. */
import type { NearestSites } from '../../core/math/distance.ts';
import { type Coastline, type Coasts, eastOf } from './shore.ts';

/** Each of two facing shores may take this share of what lies between them, so at least half is left. */
const GAP_SHARE = 1 / 4;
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

/** Lowers `amplitudes`, one for each shore pixel, to what its surroundings leave room for. */
export function capToNarrows(coasts: Coasts, nearest: NearestSites, amplitudes: Float64Array): void {
  const { pixels, placeOf, lines } = coasts;
  const { width, height } = coasts.painting;
  const caps = new Float64Array(pixels.length).fill(Infinity);
  const lineOf = new Int32Array(pixels.length).fill(-1);
  const stepOf = new Int32Array(pixels.length);
  const isFacing = (place: number, line: number, step: number, acrossPx: number) => {
    const along = Math.abs(stepOf[place] - step);
    return lineOf[place] !== line || Math.min(along, lines[line].steps.length - along) > DETOUR * acrossPx + NICK_PX;
  };
  lines.forEach((coastline, line) => {
    const cap = RADIUS_SHARE * radiusOf(coastline);
    coastline.steps.forEach((place, step) => {
      if (place < 0) return;
      // Land one pixel wide is walked from both sides.
      caps[place] = lineOf[place] >= 0 && isFacing(place, line, step, 1) ? 0 : Math.min(caps[place], cap);
      lineOf[place] = line;
      stepOf[place] = step;
    });
  });

  // Where neighbouring pixels have nearest shores that face each other, they lie midway between the two.
  const meet = (first: number, second: number) => {
    const [a, b] = [placeOf.get(first), placeOf.get(second)] as number[];
    const [east, south] = [
      eastOf(first % width, second % width, width),
      Math.floor(second / width) - Math.floor(first / width),
    ];
    const acrossPx = Math.sqrt(east * east + south * south);
    if (!isFacing(a, lineOf[b], stepOf[b], acrossPx)) return;
    caps[a] = Math.min(caps[a], GAP_SHARE * (acrossPx - 1));
    caps[b] = Math.min(caps[b], GAP_SHARE * (acrossPx - 1));
  };
  const mostPx = amplitudes.reduce((most, each) => Math.max(most, each), 0);
  // A strait that runs between two of these rows is still found, by the shores nearest to each.
  const rowStep = Math.max(1, Math.min(4, Math.floor(mostPx / 12)));
  const above = new Int32Array(width).fill(-1);
  for (let y = 0; y < height; y += rowStep) {
    const { site } = nearest.row(y, mostPx / (2 * GAP_SHARE) + 1);
    for (let x = 0, west = site[width - 1]; x < width; west = site[x++]) {
      const own = site[x];
      if (own < 0) continue;
      if (west >= 0 && west !== own) meet(own, west);
      const isNewPair = x === 0 || west !== own || above[x - 1] !== above[x];
      if (isNewPair && above[x] >= 0 && above[x] !== own) meet(own, above[x]);
    }
    above.set(site);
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
