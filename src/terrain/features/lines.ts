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
          body.place(lerp(x0, x1, half), lerp(y0, y1, half), table.values, at);
          body.setFrame(table.values[at + X], table.values[at + Y], middle);
          body.setFrame(lerp(x0, x1, whole), lerp(y0, y1, whole), end);
          const [eastM, northM] = [toward(FRAME.east), toward(FRAME.north)];
          table.values[at + DIAMETER] = 2 * (Math.hypot(eastM, northM) + reachM);
          table.values.set([eastM, northM, reachM, line, index + piece / count, 1 / count], at + TO_EAST);
        }
      }
    }
    this.pieces = new Catalogue(indexed(table), table.stride);
  }

  /**
   * Visits each sample once for every piece that it is within reach of, or within `marginM` more. `along` counts the
   * line's points, as far as the piece's nearest place to the sample.
   */
  forEachNear(
    samples: Samples,
    visit: (sample: number, distanceM: number, line: number, along: number) => void,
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
        const perSquare = 1 / (toEast * toEast + toNorth * toNorth || 1);
        for (let i = 0; i < count; i++) {
          const eastM = float64[footprint.easts + i];
          const northM = float64[footprint.norths + i];
          const share = Math.max(-1, Math.min(1, (eastM * toEast + northM * toNorth) * perSquare));
          const distanceM = Math.sqrt((eastM - share * toEast) ** 2 + (northM - share * toNorth) ** 2);
          if (distanceM > reachM) continue;
          const along = values[at + FROM] + (values[at + SPAN] * (share + 1)) / 2;
          visit(int32[footprint.indices + i], distanceM, values[at + LINE], along);
        }
      }
    });
    scratch.top = top;
  }
}
