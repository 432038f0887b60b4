import { refuse } from '../../core/input/errors.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { mix, mixWide, stream, uniform } from '../../core/math/hash.ts';
import { type Disc, Frame } from '../../terrain/bodies/body.ts';
import { Fade } from '../../terrain/fade.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import type { Samples } from '../../terrain/samples.ts';
import { CHART } from '../shared/chart.ts';
import type { DuneForm } from './form.ts';
import { lobeHeight, scarDepth } from './ripples.formula.ts';
import type { DuneConfig } from './schema.ts';
import { DuneSlopes } from './slopes.ts';

const SIZES = ['scarp_width', 'scarp_length', 'lobe_width', 'lobe_length'] as const;

/** One flow: its middle, how far it reaches from there, the way downhill, and its sizes. */
interface Flow {
  readonly x: number;
  readonly y: number;
  readonly reachM: number;
  readonly cos: number;
  readonly sin: number;
  readonly scarWidthM: number;
  readonly scarLengthM: number;
  readonly lobeWidthM: number;
  readonly lobeLengthM: number;
}

/** Small avalanches that run straight down the slip faces: each is a scar, then a lobe of the sand that left it. */
export class Grainflows {
  private readonly fade: Fade;
  private readonly slopes: DuneSlopes;
  private readonly lengthM: number;
  private readonly widthM: number;
  /** The side of the squares that each hold at most one flow. */
  readonly cellM: number;
  private readonly seed: number;
  private readonly frame = new Frame();
  private readonly wind: [number, number];
  private readonly slipGradient: number;

  constructor(
    private readonly config: DuneConfig,
    form: DuneForm,
  ) {
    const flows = config.grainflows;
    for (const size of SIZES) {
      const [least, most] = [flows[`min_${size}`], flows[`max_${size}`]];
      if (most < least) refuse(`max_${size}`, `must be at least min_${size} (${least}), not ${most}`);
    }
    this.fade = new Fade(flows.fade);
    this.lengthM = flows.max_scarp_length + flows.max_lobe_length;
    this.widthM = Math.max(flows.max_scarp_width, flows.max_lobe_width);
    this.cellM = Math.sqrt(this.lengthM * this.widthM);
    this.slopes = new DuneSlopes(form, this.widthM);
    this.seed = stream(config.seed, 'grainflows');
    this.wind = [Math.cos(config.wind_azimuth), Math.sin(config.wind_azimuth)];
    this.slipGradient = Math.tan(config.slip_face_angle);
  }

  /** A flow's thickness, faded for a spacing. */
  thicknessM(spacingM: number): number {
    const { cover, thickness, min_lobe_width } = this.config.grainflows;
    return cover > 0 ? thickness * this.fade.weight(min_lobe_width, spacingM) : 0;
  }

  /** `shares` says how much of them shows at each sample, if not all. */
  add(charted: Samples, heights: Float64Array, shares?: Float64Array): void {
    const thicknessM = this.thicknessM(charted.spacingM);
    if (thicknessM === 0) return;
    const weights = this.slipFacesOver(charted);
    if (!weights) return;
    for (let i = 0; shares && i < weights.length; i++) weights[i] *= shares[i];
    const [scars, lobes] = [0, 0].map(() => charted.scratch.array(Float64Array, charted.count).fill(0));
    const footprint = new Footprint(charted);
    footprint.forEachPatch(this.cellM, (disc) =>
      this.forEachNear(disc, charted.spacingM, (flow) => this.stamp(flow, footprint, scars, lobes)),
    );
    for (let i = 0; i < weights.length; i++) heights[i] += thicknessM * weights[i] * (lobes[i] - scars[i]);
  }

  /** How much each sample is on a slip face, in kernel memory; nothing if none is. */
  slipFacesOver(charted: Samples): Float64Array | undefined {
    const { east, north } = this.slopes.over(charted);
    const weights = charted.scratch.array(Float64Array, charted.count);
    for (let i = 0; i < weights.length; i++) weights[i] = this.onSlipFace(east[i], north[i]);
    return weights.some((weight) => weight > 0) ? weights : undefined;
  }

  /** Visits the flows that may reach a disc. */
  forEachNear(disc: Disc, spacingM: number, visit: (flow: Flow) => void): void {
    const flows = this.config.grainflows;
    const [slopeEast, slopeNorth] = this.slopes.fieldsAt(spacingM);
    const radius = disc.radius + Math.hypot(this.lengthM, this.widthM) / 2;
    CHART.lattice(this.cellM).cover({ ...disc, radius }, (_face, i, j) => {
      const hash = mixWide(mixWide(this.seed, i), j);
      if (uniform(hash) >= flows.cover) return;
      const [x, y] = [(i + uniform(mix(hash, 0))) * this.cellM, (j + uniform(mix(hash, 1))) * this.cellM];
      const [riseEast, riseNorth] = [slopeEast.valueAt(x, y), slopeNorth.valueAt(x, y)];
      if (this.onSlipFace(riseEast, riseNorth) === 0) return;
      const [scarWidthM, scarLengthM, lobeWidthM, lobeLengthM] = SIZES.map((size, draw) =>
        lerp(flows[`min_${size}`], flows[`max_${size}`], uniform(mix(hash, 2 + draw))),
      );
      const downhill = Math.atan2(-riseNorth, -riseEast);
      const reachM = Math.hypot(scarLengthM + lobeLengthM, this.widthM) / 2;
      const [cos, sin] = [Math.cos(downhill), Math.sin(downhill)];
      visit({ x, y, reachM, cos, sin, scarWidthM, scarLengthM, lobeWidthM, lobeLengthM });
    });
  }

  /** 1 where a gradient is as steep as a slip face and looks downwind. */
  private onSlipFace(east: number, north: number): number {
    const steepness = Math.sqrt(east * east + north * north);
    if (2 * steepness <= this.slipGradient) return 0;
    const facing = (east * this.wind[0] + north * this.wind[1]) / steepness;
    return smoothstep(-2 * facing) * smoothstep((2 * steepness) / this.slipGradient - 1);
  }

  /** Draws a flow as shares of the thickness. */
  private stamp(flow: Flow, footprint: Footprint, scars: Float64Array, lobes: Float64Array): void {
    const { cos, sin, scarWidthM, scarLengthM, lobeWidthM, lobeLengthM } = flow;
    const lengthM = scarLengthM + lobeLengthM;
    CHART.setFrame(flow.x, flow.y, this.frame);
    const count = footprint.gather(this.frame, flow.reachM);
    const { float64, int32 } = footprint.scratch;
    const { easts, norths, indices } = footprint;
    for (let k = 0; k < count; k++) {
      const acrossM = 2 * (float64[norths + k] * cos - float64[easts + k] * sin);
      if (Math.abs(acrossM) > this.widthM) continue;
      const downM = float64[easts + k] * cos + float64[norths + k] * sin + lengthM / 2;
      const sample = int32[indices + k];
      if (downM < scarLengthM)
        scars[sample] = Math.max(scars[sample], scarDepth(downM / scarLengthM, acrossM / scarWidthM));
      else
        lobes[sample] = Math.max(lobes[sample], lobeHeight((downM - scarLengthM) / lobeLengthM, acrossM / lobeWidthM));
    }
  }
}
