/** The sheet of a place on an irregular body: its tangent plane, with the figure's own relief over it. */

import type { Window } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import { applied, tripleAt } from '../../core/math/rotation.ts';
import { type Body, FRAME, Frame } from '../../terrain/bodies/body.ts';
import type { TangentPlane } from '../../terrain/bodies/tangent-plane.ts';
import type { ModelFrame } from '../site-frame.ts';

const SURVEY_STEPS = 16;
/** For what lies between the places surveyed. */
const SURVEY_MARGIN = 1.25;

/** The figure's points above or below a grid of the plane. Past the limb there is no relief, and any place will do. */
export function placesUnder(plane: TangentPlane, { xs, ys }: Axes): { places: Points; reliefM: Float64Array } {
  const [x, y, reliefM] = [0, 0, 0].map(() => new Float64Array(xs.length * ys.length));
  const place = new Float64Array(2);
  for (let row = 0, sample = 0; row < ys.length; row++) {
    for (let column = 0; column < xs.length; column++, sample++) {
      reliefM[sample] = plane.reliefM(xs[column], ys[row]);
      plane.place(xs[column], ys[row], reliefM[sample] || 0, place);
      x[sample] = place[0];
      y[sample] = place[1];
    }
  }
  return { places: { x, y }, reliefM };
}

/** How far the figure strays from the plane within a window: without end, if that reaches past the limb. */
export function greatestRelief(plane: TangentPlane, { minX, minY, maxX, maxY }: Window): number {
  const between = (from: number, to: number) =>
    Float64Array.from({ length: SURVEY_STEPS + 1 }, (_, step) => lerp(from, to, step / SURVEY_STEPS));
  const { reliefM } = placesUnder(plane, { xs: between(minX, maxX), ys: between(minY, maxY) });
  return reliefM.includes(Number.NaN) ? Infinity : SURVEY_MARGIN * Math.max(...reliefM.map(Math.abs));
}

/** Models that are off the sheet, or on the body's far side, get no height. */
export function modelFrameOn(
  plane: TangentPlane,
  body: Body,
  isOver: (offsets: readonly [number, number]) => boolean,
): ModelFrame {
  return {
    place({ x, y }, heightsM) {
      const placed = new Float64Array(3 * heightsM.length);
      for (const [point, heightM] of heightsM.entries()) {
        const [eastM, northM, upM] = plane.offsetsOf(x[point], y[point]);
        const isShown = isOver([eastM, northM]) && plane.shows(eastM, northM, upM);
        placed.set([eastM, northM, isShown ? upM + heightM : Number.NaN], 3 * point);
      }
      return placed;
    },
    turnAt(x, y) {
      const local = new Frame();
      body.setFrame(x, y, local);
      const [east, north, up] = [FRAME.east, FRAME.north, FRAME.up].map((at) => tripleAt(local.values, at / 3));
      const [first, second, third] = plane.axes.map((axis) => applied([east, north, up], axis));
      return [first, second, third];
    },
  };
}
