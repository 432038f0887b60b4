/** How each boulder lies. Every attribute is a draw of its own from the boulder's id. */
import { refuse } from '../../core/input/errors.ts';
import { lerp } from '../../core/math/curves.ts';
import { attribute } from '../../terrain/features/population.ts';
import { DIAMETER, ID } from '../../terrain/features/table.ts';
import { checkOrder } from '../shared/check-order.ts';
import { BURIAL, EXPOSED, HEIGHT, IS_MEASURED, WEAR } from './columns.ts';
import type { BoulderConfig } from './schema.ts';

/** Angles are in radians, and azimuths run counter-clockwise from east. */
export interface Pose {
  yaw: number;
  lean: number;
  /** 0 on its broadest face, 1 on a side, 2 on an end. */
  rest: number;
  tilt: number;
  tiltAzimuth: number;
}

const ATTRIBUTES = ['height', 'burial', 'wear', 'yaw', 'lean', 'rest', 'tilt', 'tilt azimuth'] as const;

export class Poses {
  private readonly draw: Record<(typeof ATTRIBUTES)[number], (id: number) => number>;

  constructor(private readonly config: BoulderConfig) {
    checkOrder(config, 'min_height_ratio', 'max_height_ratio');
    checkOrder(config, 'min_burial', 'max_burial');
    if (config.side_share + config.end_share > 1 + 1e-12)
      refuse('end_share', `and side_share (${config.side_share}) must add up to at most 1`);
    const draws = ATTRIBUTES.map((name) => [name, attribute(config.seed, `boulder ${name}`)]);
    this.draw = Object.fromEntries(draws);
  }

  /** Fills a whole boulder's own columns. Its wear is drawn unless a crater gives it. */
  complete(values: Float64Array, at: number, wear = this.draw.wear(values[at + ID])): void {
    values[at + WEAR] = wear;
    values[at + HEIGHT] = this.heightRatio(values[at + ID]) * values[at + DIAMETER];
    values[at + BURIAL] = this.burial(values[at + ID], wear);
    values[at + EXPOSED] = values[at + HEIGHT] * (1 - values[at + BURIAL]);
    values[at + IS_MEASURED] = 0;
  }

  /**
   * Gives a completed boulder a catalogue's height. That is what stands above the ground, as a shadow shows it, unless
   * a burial comes with it, as in our own lists.
   */
  measure(values: Float64Array, at: number, heightM: number, givenBurial: number | undefined): void {
    const burial = givenBurial ?? values[at + BURIAL];
    const wholeM = givenBurial === undefined ? heightM / (1 - burial) : heightM;
    if (wholeM === values[at + HEIGHT] && burial === values[at + BURIAL]) return;
    values[at + HEIGHT] = wholeM;
    values[at + BURIAL] = burial;
    values[at + EXPOSED] = wholeM * (1 - burial);
    values[at + IS_MEASURED] = 1;
  }

  heightRatio(id: number): number {
    return lerp(this.config.min_height_ratio, this.config.max_height_ratio, this.draw.height(id));
  }

  private burial(id: number, wear: number): number {
    const { min_burial, max_burial, burial_by_wear } = this.config;
    return lerp(min_burial, max_burial, lerp(this.draw.burial(id), wear, burial_by_wear));
  }

  /** Tilts are even over their cap of directions: cos(tilt) = 1 − U (1 − cos max_tilt). Rubble's `scatter` levels it. */
  of(id: number, scatter = 0): Pose {
    const { draw } = this;
    const { max_lean, side_share, end_share, max_tilt } = this.config;
    const rest = draw.rest(id);
    return {
      yaw: 2 * Math.PI * draw.yaw(id),
      lean: max_lean * draw.lean(id) * (1 - scatter),
      rest: rest < side_share ? 1 : rest < side_share + end_share ? 2 : 0,
      tilt: max_tilt > 0 ? Math.acos(1 - draw.tilt(id) * (1 - Math.cos(max_tilt))) * (1 - scatter) : 0,
      tiltAzimuth: max_tilt > 0 ? 2 * Math.PI * draw['tilt azimuth'](id) : 0,
    };
  }
}
