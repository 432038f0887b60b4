import { lerp } from '../../core/math/curves.ts';
import type { Pair } from '../../formats/projection.ts';
import { type Body, FRAME, Frame } from '../bodies/body.ts';
import type { Samples } from '../samples.ts';
import { Catalogue, indexed } from './catalogue.ts';
import { Footprint } from './footprint.ts';
import { DIAMETER, FeatureTable, FIRST_OWN_COLUMN, X, Y } from './table.ts';

export interface Line {
  /** Surface coordinates, in which each segment is straight. */
  readonly points: readonly Pair[];
  /** How far to either side samples are visited: for the whole line, or for each segment. */
  readonly reachM: number | ArrayLike<number>;
}

/** A piece is a row: where its end lies from its middle, its line, and the stretch of that line's points. */
const [TO_EAST, TO_NORTH, REACH, LINE, FROM, SPAN, STRIDE] = [0, 1, 2, 3, 4, 5, 6].map((i) => FIRST_OWN_COLUMN + i);
/** Long segments are cut up, so that the disc round each piece holds few samples that are out of reach. */
const MOST_PIECES = 256;

/** A segment this short is straight on the ground, which beside a pole is another line than in coordinates. */
const SHORT_M = 10;

function placeAlong(body: Body, from: Pair, to: Pair, share: number): Pair {
  if (!body.whole || Math.abs(from[1]) < 89 || body.distanceM(...from, ...to) > SHORT_M)
    return [lerp(from[0], to[0], share), lerp(from[1], to[1], share)];
  const placed = new Float64Array(10);
  body.place(...from, placed, 0);
  body.place(...to, placed, 5);
  const [x, y, z] = [2, 3, 4].map((at) => lerp(placed[at], placed[at + 5], share));
  body.coordinatesAt(x, y, z, placed, 0);
  return [placed[0], placed[1]];
}

/** Polylines on any body, indexed so that a batch meets only the segments near it. */
export class Lines {
  private readonly pieces: Catalogue;

  constructor(
    private readonly body: Body,
    lines: readonly Line[],
  ) {
    const table = new FeatureTable(STRIDE);
    const [middle, end] = [new Frame(), new Frame()];
    const toward = (axis: number) =>
      [0, 1, 2].reduce((sum, i) => sum + (end.values[i] - middle.values[i]) * middle.values[axis + i], 0);
    for (const [line, { points, reachM: reaches }] of lines.entries()) {
      for (let index = 0; index + 1 < points.length; index++) {
        const [[x0, y0], [x1, y1]] = [points[index], points[index + 1]];
        const reachM = typeof reaches === 'number' ? reaches : reaches[index];
        const halfM = body.distanceM(x0, y0, (x0 + x1) / 2, (y0 + y1) / 2);
        const count = Math.min(MOST_PIECES, Math.ceil(halfM / reachM) || 1);
        for (let piece = 0; piece < count; piece++) {
          const at = table.add();
          const [half, whole] = [(piece + 0.5) / count, (piece + 1) / count];
          body.place(...placeAlong(body, points[index], points[index + 1], half), table.values, at);
          body.setFrame(table.values[at + X], table.values[at + Y], middle);
          body.setFrame(...placeAlong(body, points[index], points[index + 1], whole), end);
          const [eastM, northM] = [toward(FRAME.east), toward(FRAME.north)];
          table.values[at + DIAMETER] = 2 * (Math.hypot(eastM, northM) + reachM);
          table.values.set([eastM, northM, reachM, line, index + piece / count, 1 / count], at + TO_EAST);
        }
      }
    }
    this.pieces = new Catalogue(indexed(table), table.stride);
  }

  /**
   * Visits each sample once for every piece that it is within reach of, or within `marginM` more. `share` is how far along
   * the segment the piece's nearest place to the sample lies.
   */
  forEachNear(
    samples: Samples,
    visit: (sample: number, distanceM: number, line: number, segment: number, share: number) => void,
    marginM = 0,
  ): void {
    const { scratch } = samples;
    const { body, pieces } = this;
    const { top, float64, int32 } = scratch;
    const [footprint, frame] = [new Footprint(samples), new Frame()];
    footprint.forEachPatch(pieces.smallestM + 2 * marginM, (disc) => {
      const found = new FeatureTable(STRIDE);
      const wide = { ...disc, radius: disc.radius + marginM * body.stretch };
      pieces.search({ disc: wide, aboveM: 0, reachPerDiameter: body.stretch / 2 }, found);
      const { values } = found;
      for (let at = 0; at < found.end; at += STRIDE) {
        body.setFrame(values[at + X], values[at + Y], frame);
        const count = footprint.gather(frame, values[at + DIAMETER] / 2 + marginM);
        const [toEast, toNorth, reachM] = [values[at + TO_EAST], values[at + TO_NORTH], values[at + REACH] + marginM];
        const segment = Math.floor(values[at + FROM]);
        const perSquare = 1 / (toEast * toEast + toNorth * toNorth || 1);
        for (let i = 0; i < count; i++) {
          const eastM = float64[footprint.easts + i];
          const northM = float64[footprint.norths + i];
          const share = Math.max(-1, Math.min(1, (eastM * toEast + northM * toNorth) * perSquare));
          const distanceM = Math.sqrt((eastM - share * toEast) ** 2 + (northM - share * toNorth) ** 2);
          if (distanceM > reachM) continue;
          const along = values[at + FROM] - segment + (values[at + SPAN] * (share + 1)) / 2;
          visit(int32[footprint.indices + i], distanceM, values[at + LINE], segment, along);
        }
      }
    });
    scratch.top = top;
  }
}
