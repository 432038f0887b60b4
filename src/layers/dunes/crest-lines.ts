/** Where the crests of ridge dunes run, and how high. Crests are numbered along x, and each is a function of y. */

import { byteLengthOf } from '../../core/cache.ts';
import { clamp, smoothstep } from '../../core/math/curves.ts';
import { mixWide, stream, uniform } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { CellCache } from '../../terrain/cell-cache.ts';
import { Samples } from '../../terrain/samples.ts';
import { CHART } from '../shared/chart.ts';
import { PatternNoise } from '../shared/pattern-noise.ts';
import { splineBend, splineRise, splineSlope } from './dunes.formula.ts';
import { Brink } from './form.ts';
import type { DuneConfig } from './schema.ts';

const STEPS_PER_WAVELENGTH = 24;
/** A crest is tabulated in stretches of this many steps, with the three more nodes that a spline needs. */
export const STEPS = 128;
const NODES = STEPS + 3;
/** Each node holds x, the height, and the length of the gentle face. */
export const COLUMNS = 3;

/** The most that a crest strays from the bends it shares with its neighbours, in wavelengths. Crests never cross. */
const OWN_STRAY = 0.33;
const MOST_OWN_SINUOSITY = 0.4;
/** The width of a barchanoid ridge's crescents and how far their horns lead, in wavelengths. */
const CRESCENT = 1.25;
const CRESCENT_DEPTH = 0.36;

/** Nearly the lesser, with no crease where they cross. Exactly it when a and b differ by a fifth of b or more. */
function softMin(a: number, b: number): number {
  const overlap = Math.max(0, 0.2 * b - Math.abs(a - b));
  return Math.min(a, b) - (overlap * overlap) / (0.8 * b);
}

export class CrestLines {
  readonly stepM: number;
  /** No crest lies farther from its mean line than this many wavelengths. */
  readonly mostStray: number;
  readonly stretches: CellCache<Float64Array>;
  /** The noises that bend the crests, measured in wavelengths. */
  private readonly sharedBends: PatternNoise;
  private readonly ownBends: PatternNoise;
  private readonly sags: PatternNoise;
  private readonly crescents: PatternNoise;

  constructor(private readonly config: DuneConfig) {
    const { seed, sinuosity, shape } = config;
    this.stepM = config.wavelength / STEPS_PER_WAVELENGTH;
    this.mostStray = sinuosity + OWN_STRAY;
    this.stretches = new CellCache(byteLengthOf, (_face, crest, stretch) =>
      CHART.scratch.scoped(() => this.tabulate(crest, stretch)),
    );
    this.sharedBends = new PatternNoise(seed, 'crest bends', [[4 * Math.max(1, sinuosity), sinuosity]]);
    const own = Math.min(sinuosity, MOST_OWN_SINUOSITY);
    // Linear dunes meander in short, regular swings.
    this.ownBends = new PatternNoise(
      seed,
      'own bends',
      shape === 'linear'
        ? [
            [3.1, 0.9 * own],
            [0.45, 0.25 * own],
          ]
        : [
            [1.6, 1.1 * own],
            [0.55, 0.3 * own],
          ],
    );
    this.sags = new PatternNoise(seed, 'sags', [
      [2.3, 2.2],
      [0.7, 0.8],
    ]);
    this.crescents = new PatternNoise(seed, 'crescents', [[2.1, 0.7]]);
  }

  private tabulate(crest: number, stretch: number): Float64Array {
    const { wavelength, height, shape, flank_slope, stoss_slope, slip_face_angle } = this.config;
    const ys = new Float64Array(NODES + 2).map((_, node) => (stretch * STEPS + node - 2) / STEPS_PER_WAVELENGTH);
    const [before, own, after] = [-1, 0, 1].map((offset) => this.trace(crest + offset, ys));
    const nodes = new Float64Array(NODES * COLUMNS);
    for (let node = 1, at = 0; node <= NODES; node++, at += COLUMNS) {
      const drift = ((own.xs[node + 1] - own.xs[node - 1]) * STEPS_PER_WAVELENGTH) / 2;
      const behindM = (own.xs[node] - before.xs[node]) * wavelength;
      const aheadM = (after.xs[node] - own.xs[node]) * wavelength;
      // No face may pass the next crest.
      const fullM = height * own.shares[node];
      const heightM =
        shape === 'linear' ? fullM : softMin(fullM, (0.8 * aheadM * Math.tan(slip_face_angle)) / Math.hypot(1, drift));
      const roomM = shape === 'linear' ? softMin(softMin(behindM, aheadM), wavelength / 2) : behindM;
      const faceM = softMin(
        (heightM * own.spreads[node]) / Math.tan(shape === 'linear' ? flank_slope : stoss_slope),
        roomM,
      );
      nodes[at] = own.xs[node] * wavelength;
      nodes[at + 1] = heightM;
      nodes[at + 2] = faceM;
    }
    return nodes;
  }

  /** At places along a crest: its x in wavelengths, its share of the full height, and how much its face is drawn out. */
  private trace(crest: number, ys: Float64Array) {
    const { sinuosity, defects, shape, seed } = this.config;
    const along = (noise: PatternNoise, x: number) => noise.over(new Samples(CHART, { xs: Float64Array.of(x), ys }, 0));
    // Wider bends are longer and shared among more crests, so that the gaps between them change by a quarter at most.
    const xs = along(this.sharedBends, crest / clamp(2.5 * sinuosity, 1, 2.5));
    const [strays, shares, crescents] = [this.ownBends, this.sags, this.crescents].map((noise) =>
      along(noise, 1.37 * crest),
    );
    const firstHorn = crest / 2 + 0.4 * uniform(mixWide(stream(seed, 'horns'), crest));
    const gaps = mixWide(stream(seed, 'gaps'), crest);
    const spreads = new Float64Array(ys.length);
    for (let node = 0; node < ys.length; node++) {
      const clear = this.besideGaps(gaps, ys[node]);
      let share = (1 - defects * smoothstep(0.5 + shares[node] / 3)) * clear;
      // A face that narrowed as fast as it sank would end in a spike.
      spreads[node] = power(0.02 + 0.98 * clear, -0.6);
      // Low sand moves faster, so the ends of a ridge trail downwind.
      const stray = strays[node] + (shape === 'linear' ? 0 : Math.min(sinuosity, MOST_OWN_SINUOSITY) * (1 - share));
      const mostStray = shape === 'barchanoid' ? OWN_STRAY - CRESCENT_DEPTH / 2 : OWN_STRAY;
      xs[node] += crest + mostStray * Math.tanh(stray / mostStray);
      if (shape === 'barchanoid') {
        const cosine = Math.cos(Math.PI * (ys[node] / CRESCENT + crescents[node] + firstHorn));
        const fullness = Math.sqrt(0.015 + 0.985 * cosine * cosine);
        xs[node] += CRESCENT_DEPTH * (0.5 - fullness);
        share *= 0.4 + 0.6 * fullness;
        spreads[node] *= (1.5 - 0.5 * fullness) / (0.4 + 0.6 * fullness);
      }

      shares[node] = share;
    }
    return { xs, shares, spreads };
  }

  /** From 0 in a gap to 1 well clear of any. Each length of a crest has one gap, anywhere along it. */
  private besideGaps(hash: number, y: number): number {
    const { defect_density, wavelength } = this.config;
    const length = 1 / (defect_density * wavelength) + 1;
    if (!Number.isFinite(length)) return 1;
    let share = 1;
    for (let offset = -1; offset <= 1; offset++) {
      const index = Math.floor(y / length) + offset;
      share *= smoothstep((Math.abs(y - (index + uniform(mixWide(hash, index))) * length) - 0.08) / 0.6);
    }
    return share;
  }
}

/** A place on one crest, read from its nodes by a cubic B-spline, whose curvature has no jumps. */
export class Crest extends Brink {
  /** The length of the windward face, or of either flank of a linear dune. */
  faceM = 0;
  index = Number.NaN;
  private tabulated = Number.NaN;
  private stretch = Number.NaN;
  private nodes: Float64Array = new Float64Array(0);
  private readonly perStep: number;

  constructor(private readonly lines: CrestLines) {
    super();
    this.perStep = 1 / lines.stepM;
  }

  moveTo(y: number): void {
    const { perStep } = this;
    const step = Math.floor(y * perStep);
    const stretch = Math.floor(step / STEPS);
    if (stretch !== this.stretch || this.index !== this.tabulated) {
      this.nodes = this.lines.stretches.get(0, this.index, stretch);
      this.stretch = stretch;
      this.tabulated = this.index;
    }
    const { nodes } = this;
    const at = ((step - stretch * STEPS) | 0) * COLUMNS;
    const t = y * perStep - step;
    const x = nodes[at + 3];
    const x0 = nodes[at] - x;
    const x2 = nodes[at + 6] - x;
    const x3 = nodes[at + 9] - x;
    this.x = x + splineRise(x0, x2, x3, t);
    this.drift = splineSlope(x0, x2, x3, t) * perStep;
    this.bend = splineBend(x0, x2, x3, t) * perStep * perStep;
    const h = nodes[at + 4];
    const h0 = nodes[at + 1] - h;
    const h2 = nodes[at + 7] - h;
    const h3 = nodes[at + 10] - h;
    this.height = h + splineRise(h0, h2, h3, t);
    this.climb = splineSlope(h0, h2, h3, t) * perStep;
    const face = nodes[at + 5];
    this.faceM = face + splineRise(nodes[at + 2] - face, nodes[at + 8] - face, nodes[at + 11] - face, t);
  }
}
