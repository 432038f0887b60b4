import { power } from '../../core/math/power.ts';
import { UnitCurve } from '../../core/math/unit-curve.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Joins } from '../shared/atlas.ts';
import type { Border } from '../shared/chart.ts';
import { pastSlipFace, towardFallLine } from './dunes.formula.ts';

/** The bare shape of a dune field, before ripples and grainflows. */
export interface DuneForm {
  /** The size that is compared with the spacing to fade the dunes. */
  readonly sizeM: number;
  /** The height of a typical dune. */
  readonly heightM: number;
  /** About how far apart dunes are. */
  readonly spacingM: number;
  /** How it meets the next patch of a whole body. */
  readonly joins: Joins;
  /** It sinks to nothing over this many times `joinM`. */
  readonly dyingJoins: number;
  /** The sand's height at each sample of the chart, in kernel memory. Separate dunes beyond the border are left out. */
  heightsOver(charted: Samples, border?: Border): Float64Array;
}

/** cos^α(πs / 2), from the top of a slope at s = 0 to its foot at 1 (Kroy, Sauermann and Herrmann 2002). */
export const cosinePower = (exponent: number) =>
  new UnitCurve((s) => (s < 1 ? power(Math.cos((Math.PI * s) / 2), exponent) : 0));

/** The top edge of a slip face, as a function of y across the wind. x runs downwind. */
export abstract class Brink {
  x = 0;
  height = 0;
  /** dx/dy, d²x/dy² and d(height)/dy. */
  drift = 0;
  bend = 0;
  climb = 0;

  /** Sets the values above for a place along the brink. */
  abstract moveTo(y: number): void;

  /**
   * The height at a point downwind of the brink, which must have been moved to its y, and is left elsewhere. Sand
   * falls from each point of the brink in a cone, and the face is the highest of them, so it has the cones' gradient
   * however the brink curves. Newton's method finds that point; a fixed number of steps keeps the face smooth.
   */
  slipFaceAt(x: number, y: number, gradient: number): number {
    return pastSlipFace(x - this.x, this.height, this.drift, gradient) > 0 ? 0 : this.highestCone(x, y, gradient);
  }

  private highestCone(x: number, y: number, gradient: number): number {
    let from = y;
    for (let step = 0; step < 2; step++) {
      from += towardFallLine(x - this.x, y - from, this.drift, this.bend, this.climb / gradient);
      this.moveTo(from);
    }
    return Math.max(0, this.height - gradient * Math.sqrt((x - this.x) ** 2 + (y - from) ** 2));
  }
}
