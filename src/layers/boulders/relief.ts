/** What boulders add to the heights. They do not stack: the highest at each sample shows. */

import { Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { Nearby } from '../../terrain/features/nearby.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, type FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { EXPOSED } from './columns.ts';
import type { BoulderField } from './field.ts';
import type { BoulderConfig } from './schema.ts';
import { type Standing, Stands } from './standing.ts';
import { topSurface } from './top-surface.ts';

/** ∫ √(1 − t²) dt from 0, with t held to ±1. */
const underArc = (t: number): number =>
  Math.abs(t) >= 1 ? (Math.sign(t) * Math.PI) / 4 : (t * Math.sqrt(1 - t * t) + Math.asin(t)) / 2;

/** A batch being drawn on, and the boulder in hand. */
class Canvas {
  readonly footprint: Footprint;
  /** Metres that the boulders add. */
  readonly rises: Float64Array;
  /** The greatest fade of any boulder that is drawn or is a model at each sample. */
  readonly covers: Float64Array;
  /** The samples gathered around the boulder in hand. */
  count = 0;
  weight = 0;
  id = 0;

  constructor(
    samples: Samples,
    /** The heights of the ground beneath the layer. */
    readonly heights: Float64Array,
    private readonly ids?: Float64Array,
  ) {
    const { scratch } = samples;
    this.rises = scratch.array(Float64Array, samples.count).fill(0);
    this.covers = scratch.array(Float64Array, samples.count).fill(0);
    this.footprint = new Footprint(samples);
  }

  sampleOf(gathered: number): number {
    return this.footprint.scratch.int32[this.footprint.indices + gathered];
  }

  raise(gathered: number, riseM: number): void {
    const sample = this.sampleOf(gathered);
    if (this.weight * riseM > this.rises[sample]) this.rises[sample] = this.weight * riseM;
  }

  cover(gathered: number, riseM = Infinity): void {
    const sample = this.sampleOf(gathered);
    if (this.ids && (this.covers[sample] === 0 || this.weight * riseM >= this.rises[sample]))
      this.ids[sample] = this.id;
    if (this.weight > this.covers[sample]) this.covers[sample] = this.weight;
  }
}

export class RockRelief {
  private readonly nearby: Nearby<FeatureTable>;
  private readonly stands: Stands | undefined;
  private readonly frame = new Frame();

  constructor(
    private readonly config: BoulderConfig,
    private readonly field: BoulderField,
    beneath: Ground,
    /** Those of the field's boulders that are drawn. */
    source: FeatureSource = field,
  ) {
    this.nearby = new Nearby((disc, spacingM) => source.near(disc, spacingM));
    if (config.relief === 'shape') this.stands = new Stands(field.rocks, beneath, config.follow_slope);
  }

  /** The results lie in kernel memory. `heights`, those beneath, matter only to shapes. `ids` is told which boulder shows. */
  draw(samples: Samples, heights: Float64Array, ids?: Float64Array): { rises: Float64Array; covers: Float64Array } {
    const { field, frame, config } = this;
    const { thresholds } = field;
    const { body, spacingM } = samples;
    const canvas = new Canvas(samples, heights, ids);
    const showsRocks = samples.boulders === 'as relief';
    if (samples.boulders === 'underfoot') canvas.covers.fill(1);
    if (!showsRocks && (samples.boulders === 'underfoot' || config.fillet.height_share === 0)) return canvas;
    const finestM = field.finestM(spacingM);
    const gather = (boulders: FeatureTable, at: number) => {
      body.setFrame(boulders.values[at + X], boulders.values[at + Y], frame);
      canvas.count = canvas.footprint.gather(frame, field.drawnReachM(boulders, at, spacingM));
      return canvas.count > 0;
    };
    canvas.footprint.forEachPatch(finestM, (disc) => {
      const near = this.nearby.near(disc, spacingM, 4 * finestM);
      const isShown = (at: number) =>
        thresholds.isRelief(near.values[at + DIAMETER], spacingM) ||
        thresholds.isModel(near.values[at + DIAMETER], spacingM);
      // Standing a boulder up is costly, so only those that meet a sample are, as nearly all in a fine grid do.
      const isMet = (at: number) => disc.sides !== undefined || gather(near, at);
      const boulders = this.stands ? near.filtered((at) => isShown(at) && isMet(at)) : near;
      const standing = this.stands?.of(boulders, spacingM);
      for (let at = 0; at < boulders.end; at += boulders.stride) {
        if (!standing && !(isShown(at) && gather(boulders, at))) continue;
        const diameterM = boulders.values[at + DIAMETER];
        const isRelief = thresholds.isRelief(diameterM, spacingM);
        const rock = standing?.[at / boulders.stride];
        canvas.id = boulders.values[at + ID];
        canvas.weight = field.fade.weight(diameterM, spacingM);
        if (showsRocks) {
          if (rock) {
            body.setFrame(rock.x, rock.y, frame);
            canvas.count = topSurface(rock.solid, canvas.footprint, frame, field.drawnReachM(boulders, at, spacingM));
            drawShape(canvas, rock.groundM, isRelief);
          } else if (isRelief && config.relief === 'dome') this.drawDome(canvas, boulders.values, at, spacingM);
          else if (thresholds.isModel(diameterM, spacingM)) coverDisc(canvas, diameterM / 2);
        }
        if (config.fillet.height_share === 0 || rock?.solid.model.triangles.length === 0) continue;
        if (!rock || gather(boulders, at)) this.drawFillet(canvas, boulders.values, at, rock);
      }
    });
    return canvas;
  }

  /** z = exposed × √(1 − (2r / D)²), averaged over a band one sample wide, which tames the upright rim. */
  private drawDome(canvas: Canvas, values: Float64Array, at: number, spacingM: number): void {
    const { float64 } = canvas.footprint.scratch;
    const { distances, easts, norths } = canvas.footprint;
    const half = Math.min(0.5, spacingM / values[at + DIAMETER]);
    const facets = this.field.rocks.ventifacts.facetsOf(values, at);
    for (let i = 0; i < canvas.count; i++) {
      const radii = (2 * float64[distances + i]) / values[at + DIAMETER];
      if (radii >= 1 + half) continue;
      let riseM = (values[at + EXPOSED] * (underArc(radii + half) - underArc(radii - half))) / (2 * half);
      for (const { normal, distance } of facets)
        riseM = Math.min(riseM, distance - normal[0] * float64[easts + i] - normal[1] * float64[norths + i]);
      canvas.raise(i, riseM);
      if (radii < 1 && riseM > 0) canvas.cover(i, riseM);
    }
  }

  /** Level under the boulder, then falling as (1 − t)², with t the distance from its edge over the fillet's width. */
  private drawFillet(canvas: Canvas, values: Float64Array, at: number, rock: Standing | undefined): void {
    const { float64 } = canvas.footprint.scratch;
    const { distances, easts, norths } = canvas.footprint;
    const { height_share, width_ratio } = this.config.fillet;
    const [radiusM, widthM] = [values[at + DIAMETER] / 2, width_ratio * values[at + DIAMETER]];
    for (let i = 0; i < canvas.count; i++) {
      const beyondM = rock ? rock.distanceM(float64[easts + i], float64[norths + i]) : float64[distances + i] - radiusM;
      if (beyondM < widthM)
        canvas.raise(i, height_share * values[at + EXPOSED] * (1 - Math.max(0, beyondM) / widthM) ** 2);
    }
  }
}

/** The rock is rigid: its top does not follow the ground's bumps, and is where its model's would be. */
function drawShape(canvas: Canvas, groundM: number, isRelief: boolean): void {
  const { footprint, heights, count } = canvas;
  for (let i = 0; i < count; i++) {
    const riseM = groundM + footprint.scratch.float64[footprint.values + i] - heights[canvas.sampleOf(i)];
    if (!(riseM > 0)) continue;
    if (isRelief) canvas.raise(i, riseM);
    canvas.cover(i, riseM);
  }
}

function coverDisc(canvas: Canvas, radiusM: number): void {
  for (let i = 0; i < canvas.count; i++)
    if (canvas.footprint.scratch.float64[canvas.footprint.distances + i] < radiusM) canvas.cover(i);
}
