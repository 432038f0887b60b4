/** One source's pyramid, read at any samples. */
import { grownBy } from '../../core/geometry/grid.ts';
import { smoothstep } from '../../core/math/curves.ts';
import type { Samples } from '../../terrain/samples.ts';
import { FIELDS_REACH, fieldsOf } from './fields.ts';
import { inWholePatches, type Patches } from './patches.ts';
import type { Pyramid } from './pyramid.ts';
import { cellsUnder, placesOn, Reader } from './reading.ts';

/** No level is finer than this. */
const FINEST_CELL_M = 0.004;
/** A level comes in over this part of the octave above its cell, so that it costs under three cells a sample. */
const FADE_OCTAVES = [0.25, 0.95];
/** Level 0 goes out over the two octaves above it, where reading it would cost ever more. */
const SOURCE_OCTAVES = 2;

/** A sweep of so many cells is too long for the cache to be of use afterwards. */
const LONG_SWEEP_CELLS = 2 ** 20;

export interface LevelShare {
  readonly level: number;
  readonly share: number;
}

export class Refinement {
  /** By level: of heights, and then of each field. */
  private readonly readers: Reader[][] = [];
  private readonly fields: Patches[] = [];
  private lastExpected = '';
  private last: { spacingM: number; levels: LevelShare[] } | undefined;

  constructor(readonly pyramid: Pyramid) {}

  /** The levels that bracket a spacing. Their shares fall short of 1 where the source itself stands. */
  private levelsAt(spacingM: number): LevelShare[] {
    const { cellM } = this.pyramid.source.sheet;
    const finest = Math.max(1, Math.floor(Math.log2(cellM / FINEST_CELL_M)));
    const depth = Math.min(Math.log2(cellM / spacingM), finest);
    if (depth < 0) return depth > -SOURCE_OCTAVES ? [{ level: 0, share: smoothstep(1 + depth / SOURCE_OCTAVES) }] : [];
    const level = Math.floor(depth);
    const finer = smoothstep((depth - level - FADE_OCTAVES[0]) / (FADE_OCTAVES[1] - FADE_OCTAVES[0]));
    return [
      { level, share: 1 - finer },
      { level: level + 1, share: finer },
    ].filter(({ share }) => share > 0);
  }

  /** Those that change heights. Level 0 is the source, unless that had terraces or more cells than it needed. */
  detailLevelsAt(spacingM: number): LevelShare[] {
    if (this.last?.spacingM === spacingM) return this.last.levels;
    const { stepM, merged } = this.pyramid.source.survey;
    const levels = this.levelsAt(spacingM).filter(({ level }) => level > 0 || stepM > 0 || merged > 1);
    this.last = { spacingM, levels };
    return levels;
  }

  /** Adds to `out` the detail over the `given` heights, times `amount` and any weights. The two may be one array. */
  addDetail(samples: Samples, given: Float64Array, out: Float64Array, amount: number, weights?: Float64Array): void {
    const levels = this.detailLevelsAt(samples.spacingM);
    if (levels.length === 0) return;
    const smooth = this.pyramid.source.smoothAt(samples, given);
    // With one level, it stands in for the second at no share.
    const first = levels[0];
    const second = levels[levels.length - 1];
    const secondShare = levels.length > 1 ? second.share : 0;
    const [coarse, fine] = [this.readerOf(first.level), this.readerOf(second.level)];
    if (samples.count === 1) {
      const detail =
        first.share * (coarse.atLone(samples) - smooth[0]) + secondShare * (fine.atLone(samples) - smooth[0]);
      out[0] += amount * (weights ? weights[0] : 1) * detail;
      return;
    }
    this.expect(samples, second.level);
    const finer = fine.at(samples);
    const coarser = coarse === fine ? finer : coarse.at(samples);
    const { scratch, count } = samples;
    const address = scratch.addressOf(out);
    const shares = { coarser, coarseShare: first.share, finer, fineShare: secondShare, amount };
    const ground = { smooth: scratch.addressOf(smooth), weights: weights ? scratch.addressOf(weights) : 0 };
    scratch.kernels.addDetail({ ...shares, ...ground, count, out: address });
    scratch.copyBack(address, out);
  }

  /** Adds one of `FIELD_NAMES`, which is 0 where samples are far coarser than the source, to an array in kernel memory. */
  addField(samples: Samples, field: number, out: Float32Array, weights?: Float64Array): void {
    for (const { level, share } of this.levelsAt(samples.spacingM)) {
      const values = this.readerOf(level, field).at(samples);
      for (let i = 0; weights && i < values.length; i++) values[i] *= weights[i];
      samples.scratch.kernels.addNarrowed({ values, share, count: out.length, out });
    }
  }

  private expect({ sweep, axes }: Samples, level: number): void {
    const { sheet } = this.pyramid.source;
    if (!sweep || !axes || !sheet.axesOf) return;
    // Nothing changes along a row of batches.
    const state = [level, this.fields.length, ...sweep.xs, ...sweep.ys, axes.ys[0]].join();
    if (state === this.lastExpected) return;
    this.lastExpected = state;
    const corners = placesOn(sheet.axesOf(sweep), 2 ** level);
    const tile = inWholePatches(cellsUnder(corners));
    const [row] = placesOn(sheet.axesOf({ xs: sweep.xs, ys: axes.ys.subarray(0, 1) }), 2 ** level).ys;
    const isLong = tile.width * tile.height >= LONG_SWEEP_CELLS && corners.ys[0] < corners.ys[1];
    const fromRow = isLong ? row - 2 * FIELDS_REACH : undefined;
    this.pyramid.expect(level, this.fields[level] ? grownBy(tile, FIELDS_REACH) : tile, fromRow);
    this.fields[level]?.expect(tile, fromRow);
  }

  private readerOf(level: number, field = -1): Reader {
    const { pyramid, readers, fields } = this;
    readers[level] ??= [];
    if (field >= 0) fields[level] ??= fieldsOf(pyramid, level);
    readers[level][field + 1] ??= new Reader(
      pyramid.source.sheet,
      field < 0 ? pyramid.level(level) : fields[level],
      Math.max(0, field),
      2 ** level,
    );
    return readers[level][field + 1];
  }
}
