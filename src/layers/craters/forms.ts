import { Cache } from '../../core/cache.ts';
import { refuse, within } from '../../core/input/errors.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { DIAMETER, type FeatureTable } from '../../terrain/features/table.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import { AGE, keyOf, WEAR } from './columns.ts';
import { Irregularity } from './irregularity.ts';
import { type Outline, widestOf } from './outline.ts';
import type { Relief } from './relief.ts';
import type { ApplyConfig } from './schema.ts';
import { Slopes } from './slopes.ts';

/** What one crater has beyond its layer's round profile. */
export interface Form {
  readonly outline: Outline | undefined;
  /** How much of its gullies and hummocks is left. */
  readonly textureShare: number;
  readonly reachM: number;
  /** The blurred profile around the rim, once it has been needed. */
  smoothed: number[] | undefined;
}

/** The Gaussian that smooths a rim is cut at this many deviations. */
export const BLUR_DEVIATIONS = 4;

/** The craters that reach a sample grow as the square of this. */
const MOST_REACH_RADII = 50;

function checkReaches({ blend, noise, texture }: ApplyConfig): void {
  for (const [group, name, radii] of [
    ['blend', 'end_radii', blend.end_radii],
    ['noise', 'rim_outer_radii', noise.rim_outer_radii],
    ['texture', 'ejecta_reach_radii', texture.ejecta_reach_radii],
  ] as const)
    if (radii > MOST_REACH_RADII) refuse([group, name], `must be at most ${MOST_REACH_RADII}, not ${radii}`);
}

/** Works out, and remembers, all that makes a layer's craters differ from plain round ones of their size and age. */
export class Forms {
  /** Whether every crater is just its round profile. */
  readonly arePlain: boolean;
  /** No rim lies farther from its centre than this many radii. */
  readonly widest: number;
  readonly slopes: Slopes | undefined;
  readonly mantling: number;
  private readonly irregularity: Irregularity | undefined;
  private readonly hasTexture: boolean;
  /** A narrower crater's form is quicker to work out again than to look up. */
  private readonly rememberedFromM: number;
  private readonly known: Cache<number, Form>;

  constructor(
    private readonly config: ApplyConfig,
    private readonly relief: Relief,
    context: LayerContext,
  ) {
    const { irregularity, rim_smoothing, noise, texture, slope, datum } = config;
    if (slope.enabled && datum !== 'plane') refuse('datum', `must be "plane" when slope is enabled, not "${datum}"`);
    checkReaches(config);
    this.mantling = texture.mantling;
    this.irregularity = irregularity.enabled
      ? within('irregularity', () => new Irregularity(irregularity, context.body.scratch))
      : undefined;
    this.widest = this.irregularity?.widest ?? 1;
    if (slope.enabled || slope.critical_gradient !== null)
      this.slopes = within('slope', () => new Slopes(slope, config.datum_fit_radii, context.beneath));
    this.hasTexture = texture.wall_streaks > 0 || texture.ejecta > 0;
    const isRoughened = rim_smoothing.sigma_radii > 0 || noise.amplitude > 0 || noise.rim_amplitude > 0;
    this.arePlain = !(irregularity.enabled || slope.enabled || isRoughened || this.hasTexture);
    const smoothedBytes = rim_smoothing.sigma_radii > 0 ? 8 * Math.min(2048, 8 / rim_smoothing.sigma_radii) : 0;
    const weigh = ({ outline }: Form) =>
      500 + smoothedBytes + 12 * ((outline?.waves?.harmonics.length ?? 0) + (outline?.marks?.length ?? 0));
    const irregularFromM = irregularity.enabled ? irregularity.min_diameter : Infinity;
    this.rememberedFromM = this.hasTexture || smoothedBytes > 0 ? 0 : irregularFromM;
    this.known = new Cache(weigh);
  }

  /** How far a round crater changes the heights, in radii: at most, unless it is known to have no texture left. */
  reachRadii(diameterM: number, isTextured = true): number {
    const { datum, blend, rim_smoothing: smoothing, noise, texture } = this.config;
    const profile = this.relief.reachRadii(diameterM);
    const blurred = Math.min(smoothing.outer_radii, profile + BLUR_DEVIATIONS * smoothing.sigma_radii);
    return Math.max(
      profile,
      blurred,
      datum === 'none' ? 0 : blend.end_radii,
      noise.rim_amplitude > 0 ? noise.rim_outer_radii : 0,
      this.mantling > 0 || (isTextured && texture.ejecta > 0) ? texture.ejecta_reach_radii : 0,
    );
  }

  /** How worn a crater is. One on a slope wears faster. */
  wearOf(craters: FeatureTable, at: number): number {
    const { values } = craters;
    if (!this.slopes || this.config.slope.critical_gradient === null || values[at + AGE] === 0)
      return values[at + WEAR];
    return this.relief.wearOf(values[at + DIAMETER], values[at + AGE], this.slopes.of(craters, at).wearRate);
  }

  of(craters: FeatureTable, at: number): Form {
    if (craters.values[at + DIAMETER] < this.rememberedFromM) return this.draw(craters, at);
    const key = keyOf(craters, at);
    return this.known.get(key) ?? this.known.set(key, this.draw(craters, at));
  }

  private draw(craters: FeatureTable, at: number): Form {
    const diameterM = craters.values[at + DIAMETER];
    const { min_freshness: least } = this.config.texture;
    const freshness = () => this.relief.freshness(diameterM, this.wearOf(craters, at));
    const textureShare = this.hasTexture ? smoothstep((freshness() - least) / (1 - least)) : 0;
    const outline = this.irregularity?.outlineOf(craters, at, freshness);
    const reachRadii = this.reachRadii(diameterM, textureShare > 0) * (outline ? widestOf(outline) : 1);
    return { outline, textureShare, reachM: (reachRadii * diameterM) / 2, smoothed: undefined };
  }
}
