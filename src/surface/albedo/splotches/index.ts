import { refuse, within } from '../../../core/input/errors.ts';
import { lerp, RADIANS_PER_DEGREE, smoothstep } from '../../../core/math/curves.ts';
import { mix, mixWide, stream, uniform } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { powerLaw } from '../../../layers/sizes/laws.ts';
import { Frame } from '../../../terrain/bodies/body.ts';
import { Fade } from '../../../terrain/fade.ts';
import { attribute, Population } from '../../../terrain/features/population.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../../terrain/features/table.ts';
import type { Samples } from '../../../terrain/samples.ts';
import { type AlbedoContext, type AlbedoLayer, albedoLayerType, applyChanges, type Bands } from '../layer.ts';
import { slopeAt } from '../slope.ts';
import { raggedShare, Stamp, softEdge } from '../stamp.ts';
import { AGE, BRIGHT_SIDE, DARK_SIDE, POINTING, STRIDE } from './columns.ts';
import { type SplotchConfig, splotchFields } from './schema.ts';
import { Swarms } from './swarms.ts';
import { Tones } from './tones.ts';

/** N(≥ d) = a · 1000^b · lifetime · d^−b on each m², for a rate of a · d^−b with d in km (Speyerer et al. 2016). */
function scattered(config: SplotchConfig, { body, ground }: AlbedoContext): Population {
  const { seed, min_diameter, max_diameter, rate_exponent, steep_bright_share } = config;
  if (max_diameter <= min_diameter)
    refuse('max_diameter', `must be above min_diameter (${min_diameter}), not ${max_diameter}`);
  const sizes = powerLaw(config.rate_coefficient * power(1000, rate_exponent) * config.lifetime_myr, rate_exponent);
  if (!Number.isFinite(sizes.cumulative(min_diameter)))
    refuse('rate_exponent', 'gives more splotches than can be counted; lower it, or rate_coefficient');
  const tones = new Tones(config);
  const age = attribute(seed, 'splotch age');
  const tone = stream(seed, 'splotch tone');
  const frame = new Frame();
  const isSteep = (values: Float64Array, at: number) => {
    const radiusM = values[at + DIAMETER] / 2;
    body.setFrame(values[at + X], values[at + Y], frame);
    const heights = ground.cached(2 ** Math.ceil(Math.log2(radiusM)));
    return slopeAt(heights, frame, radiusM) > config.steep_slope_degrees * RADIANS_PER_DEGREE;
  };
  return new Population({
    body,
    seed: stream(seed, 'splotches'),
    sizes,
    minDiameterM: min_diameter,
    maxDiameterM: max_diameter,
    stride: STRIDE,
    complete({ values }, at) {
      values[at + AGE] = age(values[at + ID]);
      values[at + POINTING] = Number.NaN;
      const brightShare = steep_bright_share !== null && isSteep(values, at) ? steep_bright_share : undefined;
      tones.draw(mixWide(tone, values[at + ID]), values, at, brightShare);
      return true;
    },
  });
}

const oldestFirst = Object.assign(
  (values: Float64Array, first: number, second: number) =>
    values[second + AGE] - values[first + AGE] || values[first + ID] - values[second + ID],
  { column: AGE, sign: -1 },
);

/** Each splotch in turn hides those before it: Δ ← W c Δᵢ + (1 − c) Δ, with c its cover and W its fade. */
class Splotches implements AlbedoLayer {
  private readonly fade: Fade;
  private readonly scattered: Population;
  private readonly swarms: Swarms | undefined;

  constructor(
    private readonly config: SplotchConfig,
    context: AlbedoContext,
  ) {
    this.fade = new Fade(config.fade);
    this.scattered = scattered(config, context);
    this.swarms = config.swarms.enabled ? within('swarms', () => new Swarms(config, context)) : undefined;
  }

  costNs(spacingM: number): number {
    return 10 + 1000 * this.scattered.perM2(this.fade.cutoffM(spacingM)) * spacingM ** 2;
  }

  apply(samples: Samples, bands: Bands): void {
    const { config, swarms } = this;
    const { spacingM, body } = samples;
    const aboveM = this.fade.cutoffM(spacingM);
    if (aboveM >= Math.max(config.max_diameter, swarms?.largestM ?? 0)) return;
    const changes = samples.scratch.array(Float64Array, samples.count).fill(0);
    const stamp = new Stamp(samples);
    stamp.footprint.forEachPatch(Math.max(aboveM, config.min_diameter), (disc) => {
      const found = new FeatureTable(STRIDE);
      this.scattered.search({ disc, aboveM, reachPerDiameter: body.stretch / 2 }, found);
      swarms?.search({ disc, aboveM, reachPerDiameter: (swarms.reachRadii * body.stretch) / 2 }, found);
      const { values, end } = found.sorted(oldestFirst);
      for (let at = 0; at < end; at += STRIDE)
        this.paint(values, at, this.fade.weight(values[at + DIAMETER], spacingM), stamp, changes);
    });
    applyChanges(bands, changes);
  }

  private paint(values: Float64Array, at: number, weight: number, stamp: Stamp, changes: Float64Array): void {
    const { raggedness, softness } = this.config;
    const radiusM = values[at + DIAMETER] / 2;
    const isWedge = !Number.isNaN(values[at + POINTING]);
    const stretch = isWedge ? (this.swarms as Swarms).reachRadii : 1;
    if (!stamp.gather(values[at + X], values[at + Y], radiusM * stretch)) return;
    const { easts, norths, indices } = stamp;
    const hash = mixWide(0, values[at + ID]);
    const noise = stamp.ringNoise(hash, 45, 3);
    const dark = values[at + DARK_SIDE];
    const bright = values[at + BRIGHT_SIDE];
    const heading = isWedge ? values[at + POINTING] : bright === dark ? 0 : 2 * Math.PI * uniform(mix(hash, 0));
    const cos = Math.cos(heading) / radiusM;
    const sin = Math.sin(heading) / radiusM;
    const life = 1 - values[at + AGE];
    for (let i = 0; i < stamp.count; i++) {
      const along = (easts[i] * cos + norths[i] * sin) / stretch;
      const width = isWedge ? Math.max(0.15, (1 - along) / 2) / stretch : 1;
      const across = (norths[i] * cos - easts[i] * sin) / width;
      const radii = Math.sqrt(along * along + across * across) / raggedShare(raggedness, noise[i]);
      const own = weight * lerp(dark, bright, smoothstep(0.5 + along / 0.6));
      changes[indices[i]] = lerp(changes[indices[i]], own, life * softEdge(radii, softness));
    }
  }
}

export const splotches = albedoLayerType({
  type: 'splotches',
  description: 'Mottles the ground with the faint marks of falling clods of soil (Speyerer et al. 2016).',
  fields: splotchFields,
  create: (config, context) => new Splotches(config, context),
});
