/** The rivers as lines on a map: how much of a sample they cover, and how far off they are. */
import { byteLengthOf, Cache } from '../../../core/cache.ts';
import { lerp, smoothstep } from '../../../core/math/curves.ts';
import { CachedField } from '../../../terrain/cached-field.ts';
import type { Samples } from '../../../terrain/samples.ts';
import type { BakeSource } from '../source.ts';
import { Courses, MOST_MOUTH_CELLS, MOST_STRAY_CELLS } from './course.ts';
import { LINE_STRIDE, REACH_M } from './layout.ts';
import { nodesApart } from './meander.ts';
import type { Reach } from './network.ts';
import { type LineKind, Segments } from './segments.ts';

/** Distances stop at this, or at so many cells if those are more. */
const [FAR_M, FAR_CELLS] = [200, 8];
/** No part of a flood plain lies further than this from its axis, in widths of the channel. */
const MOST_STRAY_WIDTHS = 15;
/** Finer buckets would be many, and their lists no shorter. */
const LEAST_BUCKET_M = 4;

export class RiverLines {
  readonly courses: Courses;
  private readonly cellM: number;
  private readonly farM: number;
  /** Distances are exact up to half of this, and beyond it come from a lattice. */
  private readonly nearM: number;
  private readonly listed: (spacingM: number) => Segments;
  private readonly winding: (spacingM: number) => Segments;
  private readonly farFromListed: (spacingM: number) => Segments;
  private readonly farFromWinding: CachedField;

  /** Without detail, and at the bake's own spacing and coarser, a river is the line that the bake lists. */
  constructor(
    private readonly bake: BakeSource,
    private readonly isDetailed: boolean,
  ) {
    const { body, grid, circumferenceM } = bake.sheet;
    const { cellM } = grid;
    this.cellM = cellM;
    this.farM = Math.max(FAR_M, FAR_CELLS * cellM);
    this.nearM = Math.min(2 * cellM, 2 * FAR_M);
    this.courses = new Courses(bake);
    const listed = this.kind(LINE_STRIDE, ({ turns, widthM }) =>
      new Float64Array(1.5 * turns.length).map((_, at) =>
        at % 3 === REACH_M ? widthM / 2 : turns[at - Math.floor(at / 3)] + 0.5,
      ),
    );
    const winding = (leastStepM: number) =>
      this.kind(LINE_STRIDE, (reach) => {
        const { channel } = this.courses.of(reach);
        const kept = nodesApart(channel, leastStepM / cellM);
        return Float64Array.from(kept.flatMap((i) => [channel.columns[i], channel.rows[i], reach.widthM / 2]));
      });
    const rough = { ...listed, strayM: ({ widthM }: Reach) => widthM };
    this.listed = this.bySpacing(rough, (spacingM) => spacingM);
    this.winding = this.bySpacing(
      (spacingM) => winding(Math.max(spacingM, this.nearM / 8)),
      () => this.nearM,
    );
    this.farFromListed = this.bySpacing(rough, () => this.farM);
    const far = this.bySpacing(winding(1.5 * cellM), () => this.farM)(cellM);
    this.farFromWinding = new CachedField(
      body,
      (2 * circumferenceM) / grid.width,
      (nodes) => this.banks(far, nodes).edgesM,
    );
  }

  /** Lines along the courses, each made once. */
  kind(stride: number, nodesOf: (reach: Reach) => Float64Array, moreM = 0): LineKind {
    const known = new Cache<number, Float64Array>(byteLengthOf);
    return {
      stride,
      strayM: ({ widthM, below }) =>
        (1.5 * MOST_STRAY_CELLS + (below ? 0 : MOST_MOUTH_CELLS)) * this.cellM + MOST_STRAY_WIDTHS * widthM + moreM,
      nodesOf: (reach) => known.remember(reach.index, () => nodesOf(reach)),
    };
  }

  /** An index for each octave of spacings, with the margin that the widest of them needs. */
  bySpacing(
    kind: LineKind | ((spacingM: number) => LineKind),
    marginM: (spacingM: number) => number,
  ): (spacingM: number) => Segments {
    const { sheet, rivers } = this.bake;
    const octaves = new Map<number, Segments>();
    return (spacingM) => {
      const widestM = 2 ** Math.ceil(Math.log2(Math.max(spacingM, Math.min(LEAST_BUCKET_M, this.cellM) / 4)));
      const index =
        octaves.get(widestM) ??
        new Segments(sheet, rivers, typeof kind === 'function' ? kind(widestM) : kind, 4 * widestM, marginM(widestM));
      octaves.set(widestM, index);
      return index;
    };
  }

  winds(spacingM: number): boolean {
    return this.isDetailed && spacingM < this.cellM;
  }

  /** In kernel memory: each sample's distance to the nearest bank, as far as an index looks, and its share of water. */
  private banks(index: Segments, samples: Samples) {
    const { scratch, count, spacingM } = samples;
    const [edges, covers] = [
      scratch.array(Float64Array, count).fill(this.farM),
      scratch.array(Float32Array, count).fill(0),
    ];
    index.forEach(samples, (runs) => scratch.kernels.measureBanks({ ...runs, spacingM, edges, covers }));
    return { edgesM: edges, covers };
  }

  /** In metres from the nearest bank, and negative in a river. */
  distances(samples: Samples, out: Float32Array): void {
    const { spacingM } = samples;
    samples.scratch.scoped(() => {
      if (!this.winds(spacingM)) return out.set(this.banks(this.farFromListed(spacingM), samples).edgesM);
      const nearM = this.banks(this.winding(spacingM), samples).edgesM;
      const farM = samples.scratch.array(Float64Array, samples.count);
      this.farFromWinding.read(samples, farM);
      for (let i = 0; i < out.length; i++)
        out[i] = lerp(nearM[i], Math.max(farM[i], this.nearM / 2), smoothstep((2 * nearM[i]) / this.nearM - 1));
    });
  }

  /** Raises each sample to the share of its cell that a listed line covers. */
  cover(samples: Samples, shares: Float32Array | Float64Array): void {
    samples.scratch.scoped(() => {
      const { covers } = this.banks(this.listed(samples.spacingM), samples);
      for (let i = 0; i < covers.length; i++) shares[i] = Math.max(shares[i], covers[i]);
    });
  }
}
