import { formatNumber, refuse } from '../../core/input/errors.ts';
import { stream } from '../../core/math/hash.ts';
import { Fade } from '../../terrain/fade.ts';
import { attribute } from '../../terrain/features/population.ts';
import { DIAMETER, FIRST_OWN_COLUMN, ID } from '../../terrain/features/table.ts';
import type { Samples } from '../../terrain/samples.ts';
import { CHART } from '../shared/chart.ts';
import { PatternNoise } from '../shared/pattern-noise.ts';
import { Scatter } from '../shared/scatter.ts';
import type { DuneForm } from './form.ts';
import type { DuneConfig } from './schema.ts';
import { DuneSlopes } from './slopes.ts';

/** A fork's diameter is the distance between its two crest ends. Its own columns lead from its centre to one end. */
export const END = FIRST_OWN_COLUMN;
const FORK_REACH = 1.4;
/** A crest sinks to its end over this many wavelengths. */
export const FORK_CORE = 0.5;
const MOST_FORKS_PER_WAVELENGTH = 4;

/**
 * Crests lie at whole values of the phase (p · wind − coupling · dune height) / λ + bends + forks, so the dune's slope
 * turns and crowds them. Crowded ripples are lower in proportion, and those on slip faces keep a fifth of their height.
 */
export class Ripples {
  private readonly fade: Fade;
  readonly slopes: DuneSlopes;
  readonly bends: PatternNoise;
  readonly vigour: PatternNoise;
  readonly forks: Scatter | undefined;

  constructor(
    readonly config: DuneConfig,
    form: DuneForm,
  ) {
    const { seed, ripples } = config;
    const { wavelength, sinuosity, defect_density } = ripples;
    if (defect_density * wavelength > MOST_FORKS_PER_WAVELENGTH) {
      const most = formatNumber(MOST_FORKS_PER_WAVELENGTH / wavelength);
      refuse('defect_density', `must be at most ${most} for ripples ${wavelength} m apart, not ${defect_density}`);
    }
    this.fade = new Fade(ripples.fade);
    this.slopes = new DuneSlopes(form, wavelength);
    this.bends = new PatternNoise(seed, 'ripple bends', [
      [13 * wavelength, 1.5 * sinuosity],
      [5 * wavelength, sinuosity],
      [1.5 * wavelength, 0.3 * sinuosity],
    ]);
    this.vigour = new PatternNoise(seed, 'ripple heights', [[4 * wavelength, 0.3]]);
    if (defect_density * wavelength === 0) return;
    const turnOf = attribute(seed, 'fork direction');
    this.forks = new Scatter({
      body: CHART,
      seed: stream(seed, 'forks'),
      perM2: defect_density / wavelength,
      minDiameterM: 1.5 * wavelength,
      maxDiameterM: 3 * wavelength,
      reachPerDiameter: FORK_REACH,
      stride: END + 2,
      complete(values, at) {
        // Within 45° of the crests, one way to add a crest and the other to take one out.
        const draw = turnOf(values[at + ID]);
        const angle = config.wind_azimuth + Math.PI * (draw + (draw < 0.5 ? 0.25 : 0.75));
        values[at + END] = (values[at + DIAMETER] / 2) * Math.cos(angle);
        values[at + END + 1] = (values[at + DIAMETER] / 2) * Math.sin(angle);
      },
    });
  }

  /** The ripples' height, faded for a spacing. */
  heightM(spacingM: number): number {
    const { height, wavelength } = this.config.ripples;
    return height * this.fade.weight(wavelength, spacingM);
  }

  /** What the kernels of both back ends are told. */
  settingsAt(spacingM: number) {
    const { ripples, wind_azimuth, stoss_slope, slip_face_angle } = this.config;
    return {
      windEast: Math.cos(wind_azimuth),
      windNorth: Math.sin(wind_azimuth),
      wavelengthM: ripples.wavelength,
      heightM: this.heightM(spacingM),
      leeFraction: ripples.lee_fraction,
      coupling: ripples.slope_coupling,
      straightening: ripples.flank_straightening,
      stossGradient: Math.tan(stoss_slope),
      slipGradient: Math.tan(slip_face_angle),
    };
  }

  /** All arrays lie in kernel memory. `dunes` holds the dunes' own heights, and `sand` their share of the ground. */
  add(charted: Samples, dunes: Float64Array, sand: Float64Array, heights: Float64Array): void {
    const { ripples } = this.config;
    const { count, coordinates, scratch } = charted;
    if (this.heightM(charted.spacingM) === 0 || !sand.some((share) => share > 0)) return;
    const forks = scratch.reserve(3 * (count + 1) * 8);
    scratch.kernels.clearForks(forks, count);
    this.forks?.forEach(charted, (values, at, { easts, norths, indices }, covered) => {
      const reachM = FORK_REACH * values[at + DIAMETER];
      scratch.kernels.addFork({
        easts: easts * 8,
        norths: norths * 8,
        indices: indices * 4,
        count: covered,
        endEast: values[at + END],
        endNorth: values[at + END + 1],
        reach: reachM,
        core: FORK_CORE * ripples.wavelength,
        forks,
      });
    });
    const { east, north } = this.slopes.over(charted);
    scratch.kernels.addRipples({
      ...this.settingsAt(charted.spacingM),
      xs: scratch.addressOf(coordinates.x),
      ys: scratch.addressOf(coordinates.y),
      dunes,
      gradientsEast: east,
      gradientsNorth: north,
      bends: this.bends.over(charted).byteOffset,
      vigours: this.vigour.over(charted).byteOffset,
      forks,
      sand,
      count,
      heights,
    });
  }
}
