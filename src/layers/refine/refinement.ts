/** One source's pyramid, read at any samples. */
import { smoothstep } from '../../core/math/curves.ts';
import type { Samples } from '../../terrain/samples.ts';
import { fieldsOf } from './fields.ts';
import type { Patches } from './patches.ts';
import type { Pyramid } from './pyramid.ts';
import { readLevel } from './reading.ts';

/** No level is finer than this. */
const FINEST_CELL_M = 0.004;
/** A level comes in over this last part of the octave above its cell, so that it costs under three cells a sample. */
const FADE_OCTAVES = 0.75;
/** Level 0 goes out over the two octaves above it, where reading it would cost ever more. */
const SOURCE_OCTAVES = 2;

export interface LevelShare {
  readonly level: number;
  readonly share: number;
}

export class Refinement {
  private readonly fields: Patches[] = [];

  constructor(readonly pyramid: Pyramid) {}

  /** The levels that bracket a spacing. Their shares fall short of 1 where the source itself stands. */
  levelsAt(spacingM: number): LevelShare[] {
    const { cellM } = this.pyramid.source.sheet;
    const finest = Math.max(1, Math.floor(Math.log2(cellM / FINEST_CELL_M)));
    const depth = Math.min(Math.log2(cellM / spacingM), finest);
    if (depth < 0) return depth > -SOURCE_OCTAVES ? [{ level: 0, share: smoothstep(1 + depth / SOURCE_OCTAVES) }] : [];
    const level = Math.floor(depth);
    const finer = smoothstep((depth - level - (1 - FADE_OCTAVES)) / (FADE_OCTAVES - 0.02));
    return [
      { level, share: 1 - finer },
      { level: level + 1, share: finer },
    ].filter(({ share }) => share > 0);
  }

  /** Those that change heights. Level 0 is the source, unless that had terraces. */
  detailLevelsAt(spacingM: number): LevelShare[] {
    const { stepM, merged } = this.pyramid.source.survey;
    return this.levelsAt(spacingM).filter(({ level }) => level > 0 || stepM > 0 || merged > 1);
  }

  /** The metres to add to each of the heights, in kernel memory, or nothing if the samples are too far apart. */
  detailAt(samples: Samples, heights: Float64Array): Float64Array | undefined {
    const levels = this.detailLevelsAt(samples.spacingM);
    if (levels.length === 0) return undefined;
    const smooth = this.pyramid.source.smoothAt(samples, heights);
    return this.blend(samples, levels, (level) => this.pyramid.level(level), 0, smooth);
  }

  /** One of `FIELD_NAMES`, which is 0 where samples are far coarser than the source. */
  fieldAt(samples: Samples, field: number): Float64Array {
    const fieldsAt = (level: number) => (this.fields[level] ??= fieldsOf(this.pyramid, level));
    return this.blend(samples, this.levelsAt(samples.spacingM), fieldsAt, field);
  }

  private blend(
    samples: Samples,
    levels: LevelShare[],
    patchesOf: (level: number) => Patches,
    plane: number,
    less?: Float64Array,
  ) {
    const { scratch } = samples;
    const [sums, values] = [
      scratch.array(Float64Array, samples.count).fill(0),
      scratch.array(Float64Array, samples.count),
    ];
    const places = this.pyramid.source.sheet.locate(samples);
    for (const { level, share } of levels) {
      readLevel(patchesOf(level), plane, places, 2 ** level, values);
      for (let i = 0; i < sums.length; i++) sums[i] += share * (less ? values[i] - less[i] : values[i]);
    }
    return sums;
  }
}
