/** Checks that cameras stand over the terrain and clear of it, and turns heights above the ground into true ones. */
import { windowOf } from '../../core/geometry/grid.ts';
import { formatNumber, rewriteRefusal } from '../../core/input/errors.ts';
import type { Triple } from '../../core/math/rotation.ts';
import type { Ground } from '../../terrain/ground.ts';
import { checkPlace } from '../../terrain/region.ts';
import { groundUnderBoulders } from '../placed-boulders.ts';
import type { Row } from './trajectory.ts';

/** The ground is read at each in turn, until the camera is this many spacings clear of it. */
const [SPACINGS_M, CLEAR_SPACINGS] = [[64, 2, 1 / 16], 16];
const FINEST_M = 1 / 64;
/** Past this, a pixel is wider than any planet. */
const HIGHEST_M = 1e10;

const heightsUnder = (ground: Ground, places: readonly Triple[], spacingM: number) =>
  ground.heightsAt({ x: Float64Array.from(places, ([x]) => x), y: Float64Array.from(places, ([, y]) => y) }, spacingM);

/** The ground under each place, no finer than it takes to tell that the place is above it. */
export function groundsUnder(ground: Ground, places: readonly Triple[], areAboveGround = false): Float64Array {
  const groundsM = new Float64Array(places.length);
  let open = [...places.keys()];
  for (const spacingM of [...SPACINGS_M, FINEST_M]) {
    const foundM = heightsUnder(
      ground,
      open.map((index) => places[index]),
      spacingM,
    );
    open = open.filter((index, at) => {
      groundsM[index] = foundM[at];
      const gapM = places[index][2] - (areAboveGround ? 0 : foundM[at]);
      // A mast's height is to be true, and not just clear; and the edge of the data is known only finely.
      return Number.isNaN(foundM[at]) || gapM < CLEAR_SPACINGS * spacingM * (areAboveGround ? 16 : 1);
    });
  }
  return groundsM;
}

function whereTerrainIs({ base }: Ground): string {
  if (!base) return '';
  const { minX, minY, maxX, maxY } = windowOf(base.grid);
  const [x0, x1, y0, y1] = [minX, maxX, minY, maxY].map(formatNumber);
  return `, whose x runs from ${x0} to ${x1} and y from ${y0} to ${y1}`;
}

/** The rows with heights above the datum. A lone camera may stand off the terrain, if it faces it. */
export function onTheGround(ground: Ground, rows: readonly Row[], areAboveGround: boolean, isLone: boolean): Row[] {
  const offTerrain = ([x, y]: Triple) =>
    `${formatNumber(x)}, ${formatNumber(y)} lies off the terrain${whereTerrainIs(ground)}`;
  for (const { position, lookAt, refuse } of rows) {
    for (const [field, place] of [
      ['position', position],
      ['look_at', lookAt],
    ] as const) {
      if (!place) continue;
      rewriteRefusal(
        () => checkPlace(ground.body, place[0], place[1]),
        ({ message }) => refuse(message, field),
      );
      if (Math.abs(place[2]) > HIGHEST_M) refuse(`height must be within ±${formatNumber(HIGHEST_M)} m`, field);
    }
  }
  const raised = (field: 'position' | 'look_at', places: Triple[]): Triple[] => {
    if (!areAboveGround) return places;
    const groundsM = groundsUnder(groundUnderBoulders(ground, 0), places, true);
    return places.map((place, index) =>
      Number.isNaN(groundsM[index])
        ? rows[index].refuse(offTerrain(place), field)
        : [place[0], place[1], place[2] + groundsM[index]],
    );
  };
  const positions = raised(
    'position',
    rows.map(({ position }) => position),
  );
  const targets = raised(
    'look_at',
    rows.flatMap(({ lookAt }) => (lookAt ? [lookAt] : [])),
  );
  const groundsM = groundsUnder(ground, positions);
  return rows.map((row, index) => {
    const [position, groundM] = [positions[index], groundsM[index]];
    if (Number.isNaN(groundM) && !(isLone && !Number.isNaN(heightsUnder(ground, targets, FINEST_M)[0])))
      row.refuse(offTerrain(position), 'position');
    if (position[2] <= groundM) {
      const [depth, level] = [groundM - position[2], groundM].map((metres) => formatNumber(+metres.toFixed(2)));
      const remedy = areAboveGround
        ? 'raise it, or move it off any boulder'
        : 'raise it, or measure heights above the ground';
      row.refuse(`the camera is ${depth} m under the ground, which is at ${level} m there; ${remedy}`, 'position');
    }
    return { ...row, position, lookAt: targets[index] };
  });
}
