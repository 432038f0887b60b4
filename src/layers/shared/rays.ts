import { within } from '../../core/input/errors.ts';
import { group, type Parsed, seed } from '../../core/input/fields.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { mix, mixWide, stream, uniform } from '../../core/math/hash.ts';
import { Drawn, drawnField } from './drawn.ts';

/** The defaults are from Elliott et al. (2018), Table 2. */
export const rayFields = {
  count: drawnField(
    { kind: 'normal', a: 10.7, b: 3.1, min: 6, max: 20 },
    'How many rays a crater has, rounded to a whole number from 0 to 64.',
  ),
  width_degrees: drawnField(
    { kind: 'normal', a: 22, b: 8.3, min: 5.4, max: 38.6 },
    'The angle that each ray covers, one diameter out from the centre. Above 0 and below 180.',
  ),
};

export const rayLayoutSchema = group('Ray layout', {
  seed: seed(0, 'Picks the rays. Layers that are given the same layout agree on them.'),
  ...rayFields,
});

export type RayLayoutConfig = Parsed<typeof rayLayoutSchema>;

export interface Ray {
  /** Radians counter-clockwise from east. */
  readonly azimuth: number;
  /** Near the crater, over its diameter: the sine of half the ray's angle. */
  readonly halfWidthDiameters: number;
  /** This ray's own hash, to be mixed with a word of the caller's for any further draw. */
  readonly hash: number;
}

/** A crater's rays, which depend on the layout and the crater's id alone. */
export class RayLayout {
  private readonly count: Drawn;
  private readonly widthDegrees: Drawn;
  private readonly start: number;

  constructor(config: RayLayoutConfig) {
    this.count = within('count', () => new Drawn(config.count, { min: 0, max: 64 }));
    this.widthDegrees = within('width_degrees', () => new Drawn(config.width_degrees, { above: 0, below: 180 }));
    this.start = stream(config.seed, 'rays');
  }

  raysOf(craterId: number): Ray[] {
    const crater = mixWide(this.start, craterId);
    return Array.from({ length: Math.round(this.count.draw(mix(crater, -1))) }, (_, index) => {
      const ray = mix(crater, index);
      return {
        azimuth: 2 * Math.PI * uniform(mix(ray, 0)),
        halfWidthDiameters: Math.sin((this.widthDegrees.draw(mix(ray, 1)) * RADIANS_PER_DEGREE) / 2),
        hash: mix(ray, 2),
      };
    });
  }
}
