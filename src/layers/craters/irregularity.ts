import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { mix, mixWide, stream, uniform } from '../../core/math/hash.ts';
import { DIAMETER, type FeatureTable, ID } from '../../terrain/features/table.ts';
import { checkOrder } from '../shared/check-order.ts';
import { Drawn } from '../shared/drawn.ts';
import { AGE, MANUAL } from './columns.ts';
import { DU_HARMONICS, duSpectrum } from './du-2024.ts';
import { type Ellipse, type Outline, tabulateAround, type Waves } from './outline.ts';
import type { IrregularityConfig } from './shaping.ts';

/** Of Du's harmonics, these are summed at each sample. The rest are tabulated, and for large craters only. */
const BROAD_HARMONICS = 24;
/** A rim that strayed this many radii could fold over itself. */
const FOLDING = 0.5;
/** The marks' spline overshoots by a quarter, and their fade has a greatest slope of 1.5 at either end. */
const FADE_PER_MARK = 3.75;

/** Draws outlines. Waves, elongation and marks each have a stream of their own. */
export class Irregularity {
  /** No rim lies farther from its centre than this many radii. */
  readonly widest: number;
  private readonly roughness: Drawn;
  private readonly spectralSlope: Drawn;
  private readonly ellipticity: Drawn;
  private readonly marksAmplitude: Drawn;
  private readonly streams: Record<'waves' | 'ellipse' | 'marks', number>;

  constructor(
    private readonly config: IrregularityConfig,
    private readonly scratch: KernelMemory,
  ) {
    checkRanges(config);
    this.roughness = within('roughness', () => new Drawn(config.roughness, { min: 0 }));
    this.spectralSlope = within('spectral_slope', () => new Drawn(config.spectral_slope));
    this.ellipticity = within('ellipticity', () => new Drawn(config.ellipticity, { min: 1 }));
    const below = config.marks_share > 0 ? config.marks_fade_radii / FADE_PER_MARK : undefined;
    this.marksAmplitude = within('marks_amplitude', () => new Drawn(config.marks_amplitude, { min: 0, below }));
    const [waves, ellipse, marks] = ['waves', 'ellipse', 'marks'].map((name) => stream(config.seed, `crater ${name}`));
    this.streams = { waves, ellipse, marks };
    const longest = config.elongated_share > 0 ? this.ellipticity.highest : 1;
    this.widest = Math.sqrt(longest) * (1 + this.mostDeviation());
  }

  private mostDeviation(): number {
    const { rough_share, model, max_deviation, min_harmonic, max_harmonic } = this.config;
    if (rough_share === 0) return 0;
    if (model === 'du_2024') return max_deviation;
    const count = max_harmonic - min_harmonic + 1;
    const perRoughness = Math.sqrt(2 * count);
    if (this.roughness.highest * perRoughness >= FOLDING) {
      const most = formatNumber(FOLDING / perRoughness);
      refuse('roughness', `must stay below ${most} with ${count} harmonics, or a rim could fold over itself`);
    }
    return this.roughness.highest * perRoughness;
  }

  /** Undefined for a crater that stays round. */
  outlineOf({ values }: FeatureTable, at: number, freshness: () => number): Outline | undefined {
    const { config, streams } = this;
    const diameterM = values[at + DIAMETER];
    if (diameterM < config.min_diameter || diameterM > (config.max_diameter ?? Infinity)) return undefined;
    if (values[at + AGE] < config.min_age_gyr || values[at + AGE] > (config.max_age_gyr ?? Infinity)) return undefined;
    if (values[at + MANUAL] > 0 && !config.manual) return undefined;
    const wavesHash = mixWide(streams.waves, values[at + ID]);
    const ellipseHash = mixWide(streams.ellipse, values[at + ID]);
    const marksHash = mixWide(streams.marks, values[at + ID]);
    const waves = uniform(wavesHash) < config.rough_share ? this.waves(wavesHash, diameterM, freshness) : undefined;
    const ellipse = uniform(ellipseHash) < config.elongated_share ? this.ellipse(ellipseHash) : undefined;
    const marks = uniform(marksHash) < config.marks_share ? this.marks(marksHash) : undefined;
    return waves || ellipse || marks ? { waves, ellipse, marks } : undefined;
  }

  private waves(hash: number, diameterM: number, freshness: () => number): Waves {
    return this.config.model === 'du_2024'
      ? this.measuredWaves(hash, diameterM, freshness())
      : this.powerLawWaves(hash);
  }

  /** Aₖ = ρ k⁻ᵖ √(2 / Σ j⁻²ᵖ), so that the RMS is ρ. */
  private powerLawWaves(hash: number): Waves {
    const { min_harmonic: first, max_harmonic: last } = this.config;
    const slope = this.spectralSlope.draw(mix(hash, -2));
    // Counted from the strongest harmonic, so that no power overflows.
    const strongest = slope < 0 ? last : first;
    const harmonics = harmonicsOf(hash, first, last, (k) => Math.exp(slope * Math.log(strongest / k)));
    let power = 0;
    for (const part of harmonics) power += part * part;
    scale(harmonics, this.roughness.draw(mix(hash, -1)) * Math.sqrt(2 / power));
    return { harmonics, most: sumOfAmplitudes(harmonics), limit: FOLDING };
  }

  /** These were measured on fresh rims. Wear takes the shortest first: harmonic k keeps freshness^(k/2). */
  private measuredWaves(hash: number, diameterM: number, freshness: number): Waves {
    const { scatter, max_deviation: limit } = this.config;
    const fresh = duSpectrum(diameterM, scatter ? mix(hash, -1) : undefined);
    const decay = Math.log(freshness) / 2;
    const spectrum = (k: number) => fresh(k) * Math.exp(k * decay);
    const harmonics = harmonicsOf(hash, 1, BROAD_HARMONICS, spectrum);
    const most = sumOfAmplitudes(harmonics);
    const reached =
      most > limit
        ? tabulateAround(this.scratch, harmonics).reduce((all, each) => Math.max(all, Math.abs(each)), 0)
        : 0;
    const shrink = Math.min(1, limit / reached);
    const fine = () => scale(harmonicsOf(hash, BROAD_HARMONICS + 1, DU_HARMONICS, spectrum), shrink);
    return { harmonics: scale(harmonics, shrink), most: Math.min(most, limit), limit, fine };
  }

  private ellipse(hash: number): Ellipse {
    const { heading, heading_spread } = this.config;
    const share = uniform(mix(hash, 0));
    const azimuth = heading === null ? Math.PI * share : heading + heading_spread * (2 * share - 1);
    return { ratio: this.ellipticity.draw(mix(hash, 1)), east: Math.cos(azimuth), north: Math.sin(azimuth) };
  }

  private marks(hash: number): number[] {
    const { marks_knots: knots } = this.config;
    const amplitude = this.marksAmplitude.draw(mix(hash, -1));
    const shifts: number[] = [];
    for (let knot = -1; knot <= knots + 1; knot++)
      shifts.push(amplitude * (2 * uniform(mix(hash, (knot + knots) % knots)) - 1));
    return shifts;
  }
}

/** In radii. */
const NEGLIGIBLE = 1e-11;

/** With uniform phases, and zeros before the first and up to an even count, as the kernel needs. */
function harmonicsOf(hash: number, first: number, last: number, amplitudeOf: (k: number) => number): number[] {
  const harmonics: number[] = [];
  for (let k = 1; k <= last + (last % 2); k++) {
    const amplitude = k < first || k > last ? 0 : amplitudeOf(k);
    const phase = 2 * Math.PI * uniform(mix(hash, k));
    harmonics.push(amplitude * Math.cos(phase), amplitude * Math.sin(phase));
  }
  // Wear leaves a long tail of next to nothing, on which float32 arithmetic is many times slower.
  const end = harmonics.findLastIndex((part) => Math.abs(part) > NEGLIGIBLE);
  harmonics.length = 4 * Math.floor(Math.max(end, 0) / 4) + 4;
  return harmonics;
}

function scale(numbers: number[], factor: number): number[] {
  for (let i = 0; i < numbers.length; i++) numbers[i] *= factor;
  return numbers;
}

function sumOfAmplitudes(harmonics: number[]): number {
  let sum = 0;
  for (let i = 0; i < harmonics.length; i += 2) sum += Math.sqrt(harmonics[i] ** 2 + harmonics[i + 1] ** 2);
  return sum;
}

function checkRanges(config: IrregularityConfig): void {
  const pairs = [
    ['min_diameter', 'max_diameter'],
    ['min_age_gyr', 'max_age_gyr'],
    ['min_harmonic', 'max_harmonic'],
    ['marks_inner_radii', 'marks_outer_radii'],
  ] as const;
  for (const [low, high] of pairs) checkOrder(config, low, high);
  const { marks_share, marks_inner_radii: inner, marks_outer_radii: outer, marks_fade_radii: fade } = config;
  const room = Math.min(inner, 1 - outer);
  if (marks_share > 0 && fade > room + 1e-12)
    refuse(
      'marks_fade_radii',
      `must be at most ${formatNumber(room)} to fit between the centre and the rim, not ${fade}`,
    );
}
