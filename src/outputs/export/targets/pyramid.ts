/** What web maps share: levels of tiles in degrees, each half as wide as the last. */
import type { Window } from '../../../core/geometry/grid.ts';
import { InputError } from '../../../core/input/errors.ts';
import { RADIANS_PER_DEGREE, wrap } from '../../../core/math/curves.ts';
import { type Area, ROUNDING } from '../area.ts';

const DEEPEST_LEVEL = 24;

/** An area of a whole body in degrees. It may run past a pole or the antimeridian, unless it takes all longitudes. */
export function degreesOf({ source: { body }, centre: [x, y], spanM, edgeM }: Area): Window {
  const [across, up] = spanM.map((sideM) => (sideM / 2 + edgeM) / body.metresPerUnit);
  const [middle, half] = [wrap(x + 180, 360) - 180, across / Math.cos(y * RADIANS_PER_DEGREE)];
  const [minX, maxX] = half > 180 * (1 - ROUNDING) ? [-180, 180] : [middle - half, middle + half];
  return { minX, maxX, minY: y - up, maxY: y + up };
}

/** The same with all longitudes, if it crosses the antimeridian or `isRing`. */
export const uncrossed = (window: Window, isRing = false): Window =>
  isRing || window.minX < -180 || window.maxX > 180 ? { ...window, minX: -180, maxX: 180 } : window;

/** The first level that is as fine as the area asks, if level 0 has this spacing. `word` is the target's for a level. */
export function deepestLevel({ spacingM }: Area, coarsestM: number, word: string): number {
  const level = Math.max(0, Math.ceil(Math.log2(coarsestM / spacingM) - 1e-4));
  if (level > DEEPEST_LEVEL)
    throw new InputError(`this would take ${word} ${level}, past ${DEEPEST_LEVEL}; raise --spacing`);
  return level;
}

/** The first of the tiles that touch a range of degrees from the map's edge, and how many do. */
export function tilesOver(from: number, to: number, tileDegrees: number): [first: number, count: number] {
  const first = Math.floor(from / tileDegrees + ROUNDING);
  return [first, Math.max(1, Math.ceil(to / tileDegrees - ROUNDING) - first)];
}
