import { Cache } from '../../core/cache.ts';
import { within } from '../../core/input/errors.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { mixWide, stream } from '../../core/math/hash.ts';
import { DIAMETER, type FeatureTable, ID } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { Drawn } from '../shared/drawn.ts';
import { keyOf } from './columns.ts';
import { FIT_POINTS, fitPlane, fitSpacingM, samplesAround } from './plane-fit.ts';
import type { SlopeConfig } from './shaping.ts';

/** What the slope beneath a crater does to it. */
export interface Lean {
  /** A unit vector. */
  readonly upEast: number;
  readonly upNorth: number;
  /** How far downhill the floor lies, in radii. */
  readonly floorOffset: number;
  /** The share of the rim that is missing straight uphill. */
  readonly rimLoss: number;
  /** How many times as fast as on level ground the crater wears. */
  readonly wearRate: number;
}

/** From here on, the floor would be read from two places at once. */
const FOLDING_OFFSET = 0.23;

/** Reads the regional slope from the ground beneath the layer, so that other craters' walls do not count. */
export class Slopes {
  private readonly known = new Cache<number, Lean>();
  private readonly floorOffset: Drawn;
  private readonly start: number;

  constructor(
    private readonly config: SlopeConfig,
    private readonly fitRadii: number,
    private readonly beneath: Ground,
  ) {
    this.floorOffset = within('floor_offset', () => new Drawn(config.floor_offset, { min: 0, below: FOLDING_OFFSET }));
    this.start = stream(config.seed, 'crater floor');
  }

  of(craters: FeatureTable, at: number): Lean {
    const key = keyOf(craters, at);
    return this.known.get(key) ?? this.known.set(key, this.measure(craters, at));
  }

  /** Wear goes as 1 / (1 − (S / Sc)²) (Roering, Kirchner and Dietrich 1999). */
  private measure(craters: FeatureTable, at: number): Lean {
    const { config, beneath } = this;
    const radiusM = (this.fitRadii * craters.values[at + DIAMETER]) / 2;
    const { riseEast, riseNorth } = beneath.scratch.scoped(() => {
      const samples = samplesAround(beneath.body, craters, [at], FIT_POINTS, this.fitRadii / 2, fitSpacingM(radiusM));
      return fitPlane(FIT_POINTS, beneath.evaluate(samples), 0, radiusM);
    });
    const gradient = Math.sqrt(riseEast * riseEast + riseNorth * riseNorth);
    const share = smoothstep(Math.atan(gradient) / config.full_slope);
    return {
      upEast: riseEast / gradient || 0,
      upNorth: riseNorth / gradient || 0,
      floorOffset: 2 * share * this.floorOffset.draw(mixWide(this.start, craters.values[at + ID])),
      rimLoss: share * (1 - config.upslope_rim),
      wearRate: 1 / Math.max(1 / config.max_wear_rate, 1 - (gradient / (config.critical_gradient ?? Infinity)) ** 2),
    };
  }
}
