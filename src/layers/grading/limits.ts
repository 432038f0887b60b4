import { lerp, smoothstep } from '../../core/math/curves.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { GradingConfig } from './schema.ts';

/** Stations this far apart in number are on different roads, or on one that has come round again. */
export const STATIONS_APART = 12;
/** Where two roads overlap, one gives way to the other over this much difference in distance. */
const BLEND_M = 2;

/** A sample's record: its two limits and how far off each was set, then the nearest road and the nearest other one. */
const [LOW, HIGH, LOW_RUN, HIGH_RUN, NEAREST, NEXT, STRIDE] = [0, 1, 2, 3, 4, 7, 10];
const [DISTANCE, HEIGHT, STATION] = [0, 1, 2];
const BLANK = [-Infinity, Infinity, 0, 0, Infinity, 0, Infinity, Infinity, 0, Infinity];

/** What the works near each sample of a batch ask of its height. */
export class Limits {
  /** The samples that anything is near. */
  readonly touched: number[] = [];
  private readonly isTouched: Uint8Array;
  private readonly records: Float64Array;

  constructor(
    { count, scratch }: Samples,
    private readonly config: GradingConfig,
  ) {
    this.isTouched = scratch.array(Uint8Array, count).fill(0);
    this.records = scratch.array(Float64Array, STRIDE * count);
  }

  /** Keeps a sample within the side slopes of an edge that is `runM` away. */
  hold(sample: number, heightM: number, runM: number): void {
    const { records, config } = this;
    const at = STRIDE * sample;
    if (!this.isTouched[sample]) {
      this.isTouched[sample] = 1;
      this.touched.push(sample);
      records.set(BLANK, at);
    }
    const lowM = heightM - config.fill_gradient * runM;
    const highM = heightM + config.cut_gradient * runM;
    if (lowM > records[at + LOW]) {
      records[at + LOW] = lowM;
      records[at + LOW_RUN] = runM;
    }
    if (highM < records[at + HIGH]) {
      records[at + HIGH] = highM;
      records[at + HIGH_RUN] = runM;
    }
  }

  /** Puts a sample that is held on a road, at a distance from its centreline. */
  pave(sample: number, heightM: number, distanceM: number, station: number): void {
    const { records } = this;
    const [nearest, next] = [STRIDE * sample + NEAREST, STRIDE * sample + NEXT];
    const isOther = !(Math.abs(station - records[nearest + STATION]) < STATIONS_APART);
    const isNearest = distanceM < records[nearest + DISTANCE];
    if (isNearest && isOther) records.copyWithin(next, nearest, next);
    if (isNearest || (isOther && distanceM < records[next + DISTANCE]))
      records.set([distanceM, heightM, station], isNearest ? nearest : next);
  }

  isPaved(sample: number): boolean {
    return this.records[STRIDE * sample + NEAREST + DISTANCE] < Infinity;
  }

  heightAt(sample: number, groundM: number): number {
    const { records } = this;
    const at = STRIDE * sample;
    if (this.isPaved(sample)) {
      const furtherM = records[at + NEXT + DISTANCE] - records[at + NEAREST + DISTANCE];
      return lerp(
        records[at + NEAREST + HEIGHT],
        records[at + NEXT + HEIGHT],
        0.5 * smoothstep(1 - furtherM / BLEND_M),
      );
    }
    const [lowM, highM] = [records[at + LOW], records[at + HIGH]];
    if (lowM <= highM) return Math.max(lowM, Math.min(highM, groundM));
    // Between two works too close for their slopes, the ground runs straight from one edge to the other.
    return lerp(lowM, highM, records[at + LOW_RUN] / (records[at + LOW_RUN] + records[at + HIGH_RUN]) || 0);
  }
}
