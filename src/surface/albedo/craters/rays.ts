import { isLeftOut } from '../../../core/input/conditions.ts';
import { refuse, within } from '../../../core/input/errors.ts';
import { boolean, group, nested, number, optional, type Parsed, when } from '../../../core/input/fields.ts';
import { lerp, RADIANS_PER_DEGREE, smoothstep } from '../../../core/math/curves.ts';
import { mix, mixWide, stream, uniform } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { Drawn, drawnField } from '../../../layers/shared/drawn.ts';
import { RayLayout, rayFields, rayLayoutSchema } from '../../../layers/shared/rays.ts';
import type { Stamp } from '../stamp.ts';

/** Samples that follow one another lie close together, so most rays miss all of a run this short. */
const RUN_SAMPLES = 64;

const angle = (value: number, description: string) =>
  number({ default: value, min: 0, max: 90, unit: 'deg' }, description);

const obliqueSchema = group('Oblique impacts', {
  enabled: boolean(true, 'Set to false to have every impact come from straight above.'),
  heading: optional(number({ unit: 'rad' }), 'The way that all impactors travel, counter-clockwise from east.'),
  asymmetric_degrees: angle(45, 'A shallower impact throws longer rays ahead than behind.'),
  forbidden_degrees: angle(25, 'One shallower than this throws none behind.'),
  butterfly_degrees: angle(10, 'One shallower than this throws them only to the sides.'),
  downrange_speed_ratio: drawnField(
    { kind: 'uniform', a: 1.2, b: 1.4 },
    'How many times faster ejecta leave ahead than behind, in a shallow impact.',
  ),
  zone_half_width_degrees: number(
    { default: 45, min: 0, max: 180, unit: 'deg' },
    'How far to either side of the track rays are missing.',
  ),
});

export const raysSchema = group('Bright rays', {
  enabled: boolean(true, 'Set to false for none.'),
  ...when(isLeftOut('layout'), { count: rayFields.count }),
  length_coefficient: number({ default: 6.59, above: 0 }, 'The median length in km, for a crater of radius 1 km.'),
  length_exponent: number({ default: 1.27, above: 0 }, 'Length goes as the radius to this power.'),
  length_spread: drawnField({ kind: 'uniform', a: -0.356, b: 0.468 }, 'Each is e to this power times the median.'),
  ...when(isLeftOut('layout'), { width_degrees: rayFields.width_degrees }),
  excess: number({ default: 0.048, min: 0 }, 'The OMAT that a ray adds at its root. There is none left at its tip.'),
  patchiness: number({ default: 0.5, min: 0, max: 1 }, 'The most of that which is lost in gaps along it.'),
  patch_radii: number({ default: 0.5, above: 0 }, 'About how long a gap is, in radii of its crater.'),
  oblique: nested(obliqueSchema, {}, 'What the angle of impact does to them.'),
  layout: optional(rayLayoutSchema, "Replaces count and width_degrees, to match a secondaries layer's rays."),
});

interface BrightRay {
  readonly cos: number;
  readonly sin: number;
  /** From the crater's centre. */
  readonly lengthM: number;
  readonly halfWidthDiameters: number;
  readonly hash: number;
}

/** Rays of median length 6.59 R^1.27, in km (Elliott et al. 2018), from impacts at asin √U (Shoemaker 1962). */
export class Rays {
  private readonly layout: RayLayout;
  private readonly spread: Drawn;
  private readonly speedRatio: Drawn;
  private readonly start: number;

  constructor(
    private readonly config: Parsed<typeof raysSchema>,
    seed: number,
  ) {
    const { layout, oblique } = config;
    this.layout = layout ? within('layout', () => new RayLayout(layout)) : new RayLayout({ ...config, seed });
    this.spread = within('length_spread', () => new Drawn(config.length_spread));
    this.speedRatio = within(
      ['oblique', 'downrange_speed_ratio'],
      () => new Drawn(oblique.downrange_speed_ratio, { min: 1 }),
    );
    this.start = stream(seed, 'bright rays');
    for (const [lower, higher] of [
      ['forbidden_degrees', 'asymmetric_degrees'],
      ['butterfly_degrees', 'forbidden_degrees'],
    ] as const) {
      if (oblique[lower] > oblique[higher])
        refuse(['oblique', lower], `must be at most ${higher} (${oblique[higher]}), not ${oblique[lower]}`);
    }
  }

  private medianM(diameterM: number): number {
    return 1000 * this.config.length_coefficient * power(diameterM / 2000, this.config.length_exponent);
  }

  /** No ray of a crater up to this size reaches farther from its centre. */
  mostReachM(diameterM: number): number {
    const { enabled, oblique } = this.config;
    const stretch = oblique.enabled ? stretchToward(1, this.speedRatio.highest) : 1;
    return enabled ? this.medianM(diameterM) * Math.exp(this.spread.highest) * stretch + diameterM : 0;
  }

  /** The farthest that these rays of a crater reach. */
  reachM(rays: BrightRay[], diameterM: number): number {
    return rays.reduce((most, ray) => Math.max(most, ray.lengthM + ray.halfWidthDiameters * diameterM), 0);
  }

  of(id: number, diameterM: number): BrightRay[] {
    if (!this.config.enabled) return [];
    const { oblique } = this.config;
    const impact = mixWide(this.start, id);
    const degrees = oblique.enabled ? Math.asin(Math.sqrt(uniform(mix(impact, 0)))) / RADIANS_PER_DEGREE : 90;
    const heading = oblique.heading ?? 2 * Math.PI * uniform(mix(impact, 1));
    const speedRatio = degrees < oblique.asymmetric_degrees ? this.speedRatio.draw(mix(impact, 2)) : 1;
    const zoneEdge = Math.cos(oblique.zone_half_width_degrees * RADIANS_PER_DEGREE);
    const medianM = this.medianM(diameterM);
    const rays: BrightRay[] = [];
    for (const { azimuth, halfWidthDiameters, hash: own } of this.layout.raysOf(id)) {
      const ahead = Math.cos(azimuth - heading);
      if (degrees < oblique.forbidden_degrees && -ahead > zoneEdge) continue;
      if (degrees < oblique.butterfly_degrees && ahead > zoneEdge) continue;
      const hash = mix(own, this.start);
      const lengthM = medianM * Math.exp(this.spread.draw(hash)) * stretchToward(ahead, speedRatio);
      if (lengthM > diameterM / 2)
        rays.push({ cos: Math.cos(azimuth), sin: Math.sin(azimuth), lengthM, halfWidthDiameters, hash });
    }
    return rays;
  }

  /** Sets each gathered sample's value to the rays' excess: e (1 − (y / h)²)² (L − s) / (L − R), less the gaps. */
  paint(rays: BrightRay[], diameterM: number, stamp: Stamp): void {
    const { count } = stamp;
    stamp.values.fill(0, 0, count);
    for (let from = 0; from < count && rays.length > 0; from += RUN_SAMPLES)
      this.paintRun(rays, diameterM, stamp, from, Math.min(count, from + RUN_SAMPLES));
  }

  private paintRun(
    rays: BrightRay[],
    diameterM: number,
    { easts, norths, values }: Stamp,
    from: number,
    to: number,
  ): void {
    const { excess, patchiness, patch_radii } = this.config;
    const radiusM = diameterM / 2;
    const [midEast, halfEast] = spanOf(easts, from, to);
    const [midNorth, halfNorth] = spanOf(norths, from, to);
    for (const { cos, sin, lengthM, halfWidthDiameters, hash } of rays) {
      const widestM = halfWidthDiameters * diameterM;
      const offAxisM = Math.abs(midNorth * cos - midEast * sin) - halfNorth * Math.abs(cos) - halfEast * Math.abs(sin);
      const farthestM = midEast * cos + midNorth * sin + halfEast * Math.abs(cos) + halfNorth * Math.abs(sin);
      const nearestM = 2 * (midEast * cos + midNorth * sin) - farthestM;
      if (offAxisM >= widestM || farthestM <= radiusM || nearestM >= lengthM) continue;
      for (let i = from; i < to; i++) {
        const acrossM = norths[i] * cos - easts[i] * sin;
        if (Math.abs(acrossM) >= widestM) continue;
        const alongM = easts[i] * cos + norths[i] * sin;
        if (alongM <= radiusM || alongM >= lengthM) continue;
        const profile = Math.max(0, 1 - (acrossM / Math.min(alongM * halfWidthDiameters, widestM)) ** 2);
        const gaps = patchiness * valueNoise(hash, alongM / (patch_radii * radiusM));
        values[i] += (excess * profile * profile * (lengthM - alongM) * (1 - gaps)) / (lengthM - radiusM);
      }
    }
  }
}

/** (1 + a cos δ)² / (1 + a² / 2) with a = (r − 1) / (r + 1): range goes as speed squared, and keeps its mean. */
function stretchToward(cosFromAhead: number, speedRatio: number): number {
  const lean = (speedRatio - 1) / (speedRatio + 1);
  return (1 + lean * cosFromAhead) ** 2 / (1 + (lean * lean) / 2);
}

/** In [0, 1], with one random value at each whole number. */
function valueNoise(hash: number, position: number): number {
  const cell = Math.floor(position);
  return lerp(uniform(mix(hash, cell + 2)), uniform(mix(hash, cell + 3)), smoothstep(position - cell));
}

/** The middle of the values, and half their range. */
function spanOf(values: Float64Array, from: number, to: number): [number, number] {
  let [low, high] = [values[from], values[from]];
  for (let i = from + 1; i < to; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return [(low + high) / 2, (high - low) / 2];
}
