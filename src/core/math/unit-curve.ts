export const CURVE_STEPS = 4096;

/** A smooth but costly function on [0, 1], made cheap: straight between 4,096 steps, and level beyond the ends. */
export class UnitCurve {
  readonly values: Float64Array;

  constructor(curve: (t: number) => number) {
    this.values = new Float64Array(CURVE_STEPS + 2).map((_, step) => curve(Math.min(1, step / CURVE_STEPS)));
  }

  at(t: number): number {
    const place = t > 0 ? (t < 1 ? t * CURVE_STEPS : CURVE_STEPS) : 0;
    const step = place | 0;
    const { values } = this;
    return values[step] + (values[step + 1] - values[step]) * (place - step);
  }
}
