import { formatNumber, refuse } from '../../core/input/errors.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { mix, mixWide, stream, uniform } from '../../core/math/hash.ts';
import type { UnitCurve } from '../../core/math/unit-curve.ts';
import { type Disc, Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Joins } from '../shared/atlas.ts';
import { type Border, CHART } from '../shared/chart.ts';
import { apronShare, brinkBend, brinkDrift, brinkLead, stossLength } from './dunes.formula.ts';
import { Brink, cosinePower, type DuneForm } from './form.ts';
import type { DuneConfig } from './schema.ts';

/** One horn is up to this share longer than `horn_length`, and the other as much shorter. */
const ASYMMETRY = 0.25;
/** Every sample is tried against the dunes of this many squares around it, at most. */
const MOST_REACH_IN_SPACINGS = 50;

/** One barchan, dome or blend of the two, with x downwind from its summit. Mutable, so that one serves for all. */
export class Barchan extends Brink {
  readonly stoss: UnitCurve;
  readonly dome: UnitCurve;
  readonly slipGradient: number;
  perHalfWidth = 0;
  summitM = 0;
  hornM = 0;
  stossM = 0;
  asymmetry = 0;
  /** From 0 for a dome to 1. */
  maturity = 0;

  constructor(readonly config: DuneConfig) {
    super();
    this.stoss = cosinePower(config.stoss_exponent);
    this.dome = cosinePower(config.dome_exponent);
    this.slipGradient = Math.tan(config.slip_face_angle);
  }

  resize(widthM: number, asymmetry: number): this {
    const { height_ratio, horn_length, stoss_slope, min_width, shape } = this.config;
    this.perHalfWidth = 2 / widthM;
    this.summitM = height_ratio * widthM;
    this.hornM = horn_length * this.summitM;
    this.stossM = this.summitM / Math.tan(stoss_slope);
    this.asymmetry = asymmetry;
    this.maturity = shape === 'dome' ? 0 : smoothstep((widthM - min_width) / (0.5 * min_width));
    return this;
  }

  /** A box that holds the dune, from its summit. */
  get bounds() {
    const { hornM, maturity } = this;
    const halfWidthM = 1 / this.perHalfWidth;
    const domeM = maturity < 1 ? this.config.dome_length * halfWidthM : 0;
    const upwindM = maturity > 0 ? this.stossM + 0.1 * hornM : 0;
    const downwindM = maturity > 0 ? hornM * (1.1 + Math.abs(this.asymmetry)) + this.summitM / this.slipGradient : 0;
    return { minX: -Math.max(upwindM, domeM), maxX: Math.max(downwindM, domeM), halfWidthM };
  }

  /** The brink is a parabola in height too. */
  moveTo(y: number): void {
    const { perHalfWidth, hornM, summitM, asymmetry } = this;
    const eta = y * perHalfWidth;
    this.x = hornM * brinkLead(eta, asymmetry);
    this.drift = hornM * brinkDrift(eta, asymmetry) * perHalfWidth;
    this.bend = hornM * brinkBend(eta, asymmetry) * perHalfWidth * perHalfWidth;
    this.height = summitM * (1 - eta * eta);
    this.climb = -2 * summitM * eta * perHalfWidth;
  }

  heightAt(x: number, y: number): number {
    const eta = y * this.perHalfWidth;
    if (!(eta * eta < 1)) return 0;
    const barchanM = this.maturity > 0 ? this.barchanAt(x, y, 1 - eta * eta) : 0;
    return this.maturity === 1 ? barchanM : this.blendedWithDome(barchanM, x, eta);
  }

  private blendedWithDome(barchanM: number, x: number, eta: number): number {
    const { maturity, perHalfWidth } = this;
    const radii = Math.sqrt(((x * perHalfWidth) / this.config.dome_length) ** 2 + eta * eta);
    return maturity * barchanM + (1 - maturity) * this.summitM * this.dome.at(radii);
  }

  private barchanAt(x: number, y: number, fullness: number): number {
    const leadM = this.hornM * brinkLead(y * this.perHalfWidth, this.asymmetry);
    if (leadM < x) return this.leeAt(x, y, fullness);
    return this.summitM * fullness * this.stoss.at((leadM - x) / stossLength(this.stossM, leadM, fullness));
  }

  private leeAt(x: number, y: number, fullness: number): number {
    this.moveTo(y);
    const apronM = this.height * apronShare(x - this.x, this.hornM, fullness);
    return Math.max(apronM, this.slipFaceAt(x, y, this.slipGradient));
  }
}

/** The box that holds a dune: its middle, which is `middleM` downwind of the summit, the way it points, and its size. */
interface Box {
  readonly x: number;
  readonly y: number;
  readonly cos: number;
  readonly sin: number;
  readonly middleM: number;
  readonly halfLengthM: number;
  readonly halfWidthM: number;
}

/** At most one barchan or dome in each square of a lattice. Where they overlap, the higher shows. */
export class Barchans implements DuneForm {
  readonly sizeM: number;
  readonly heightM: number;
  readonly spacingM: number;
  /** Each dune belongs to one patch and is drawn whole, so no border shows. */
  readonly joins: Joins;
  readonly dyingJoins = 0.2;
  readonly dune: Barchan;
  private readonly reachM: number;
  private readonly frame = new Frame();
  private readonly seed: number;

  /** `stretch` is the body's. */
  constructor(
    private readonly config: DuneConfig,
    stretch: number,
  ) {
    const { width, width_spread, spacing } = config;
    this.sizeM = width;
    this.heightM = width * config.height_ratio;
    this.spacingM = spacing;
    this.seed = stream(config.seed, 'barchans');
    this.dune = new Barchan(config);
    const { minX, maxX, halfWidthM } = this.dune.resize(width * (1 + width_spread), ASYMMETRY).bounds;
    // A narrower dune may be a dome, and longer.
    this.reachM = Math.hypot(Math.max(-minX, maxX, config.dome_length * halfWidthM), halfWidthM);
    this.joins = { joinM: (stretch * this.reachM) / (1 - this.dyingJoins), meanderM: 0 };
    const leastM = this.reachM / MOST_REACH_IN_SPACINGS;
    if (spacing < leastM)
      refuse('spacing', `must be at least ${formatNumber(leastM)} for dunes this large, not ${spacing}`);
  }

  heightsOver(charted: Samples, border?: Border): Float64Array {
    const heights = charted.scratch.array(Float64Array, charted.count).fill(0);
    const footprint = new Footprint(charted);
    footprint.forEachPatch(Math.max(this.sizeM, this.spacingM), (disc) =>
      this.forEachNear(disc, (box) => {
        if (!border || border.holds(box.x, box.y)) this.stamp(box, footprint, heights);
      }),
    );
    return heights;
  }

  /** Visits the dunes that may reach a disc, with `dune` resized to each. */
  forEachNear(disc: Disc, visit: (box: Box) => void): void {
    CHART.lattice(this.spacingM).cover({ ...disc, radius: disc.radius + this.reachM }, (_face, i, j) => {
      const hash = mixWide(mixWide(this.seed, i), j);
      if (uniform(hash) < this.config.density) visit(this.draw(hash, i, j));
    });
  }

  private draw(hash: number, i: number, j: number): Box {
    const { config, dune } = this;
    const signed = (draw: number) => 2 * uniform(mix(hash, draw)) - 1;
    const { minX, maxX, halfWidthM } = dune.resize(
      config.width * (1 + config.width_spread * signed(2)),
      ASYMMETRY * signed(3),
    ).bounds;
    const wind = config.wind_azimuth + config.azimuth_spread * signed(4);
    const cos = Math.cos(wind);
    const sin = Math.sin(wind);
    const middleM = (minX + maxX) / 2;
    const halfLengthM = maxX - middleM;
    const [summitX, summitY] = [i, j].map((cell, axis) => (cell + uniform(mix(hash, axis))) * config.spacing);
    return { x: summitX + middleM * cos, y: summitY + middleM * sin, cos, sin, middleM, halfLengthM, halfWidthM };
  }

  private stamp(box: Box, footprint: Footprint, heights: Float64Array): void {
    const { dune, frame } = this;
    const { cos, sin, middleM, halfLengthM, halfWidthM } = box;
    CHART.setFrame(box.x, box.y, frame);
    const count = footprint.gather(frame, Math.hypot(halfLengthM, halfWidthM));
    const { float64, int32 } = footprint.scratch;
    const { easts, norths, indices } = footprint;
    for (let k = 0; k < count; k++) {
      const y = float64[norths + k] * cos - float64[easts + k] * sin;
      const x = float64[easts + k] * cos + float64[norths + k] * sin;
      if (Math.abs(y) >= halfWidthM || Math.abs(x) >= halfLengthM) continue;
      const sample = int32[indices + k];
      heights[sample] = Math.max(heights[sample], dune.heightAt(x + middleM, y));
    }
  }
}
