/** A landscape: rock, soil, plants and snow, from the lie of the land and its climate. */

import { stream } from '../../core/math/hash.ts';
import { power } from '../../core/math/power.ts';
import { CachedField } from '../../terrain/cached-field.ts';
import { BEDROCK, ROCK as BOULDER, DUST, SAND } from '../../terrain/cover.ts';
import type { FieldName } from '../../terrain/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import { LAND_KINDS } from '../../terrain/habitat.ts';
import { atScale, blurred } from '../../terrain/neighbourhood.ts';
import type { Samples } from '../../terrain/samples.ts';
import { noWater } from '../../terrain/water.ts';
import type { GroundBatch } from '../batch.ts';
import type { Relief } from '../relief.ts';
import { ClassMasks } from './class-masks.ts';
import { type Climate, Climates } from './climate.ts';
import { landNoise } from './noise.ts';
import { checkRules, type LandConfig } from './rules.ts';

/** A batch's landscape, in kernel memory. */
export interface LandCover extends Climate {
  /** For each of `LAND_KINDS`. They sum to 1. */
  readonly shares: Float32Array[];
  /** From −1 on a crest to 1 in a hollow. */
  readonly positions: Float32Array;
  readonly bends: Float32Array;
  readonly patches: Float64Array;
  readonly grains: Float64Array;
  /** Broader noise still, which only colours. */
  soilsOf(samples: Samples): Float64Array;
}

/** Crests are told from hollows on a lattice of this pitch, or of this many samples if that is coarser. */
const [LIE_PITCH_M, LIE_SAMPLES] = [24, 3];
/** The depth of a marked hollow at that pitch, and how it grows with the pitch. */
const [HOLLOW_M, HOLLOW_POWER] = [1.6, 0.75];
/** Slopes read gentler the coarser the samples, roughly by this power of the spacing past `TRUE_SLOPES_M`. */
const [TRUE_SLOPES_M, FLATTENING] = [8, 0.04];
/** Past this spacing, the edges of woods soften, as a sample holds more and more of both sides. */
const SHARP_M = 3;
/** The green along a river fades over several times this, so it needs no finer lattice. */
const BANK_PITCH_M = 16;
const FAR_M = 1e4;

export class Land {
  readonly classMasks: ClassMasks;
  private readonly climates: Climates;
  private readonly patchesOf;
  private readonly grainsOf;
  private readonly soilsOf;
  private readonly lieAt;
  private readonly riversAt;

  constructor(
    readonly rules: LandConfig,
    private readonly ground: Ground,
  ) {
    checkRules(rules);
    this.climates = new Climates(rules, ground);
    this.classMasks = new ClassMasks(ground);
    const { body } = ground;
    const broadOf = landNoise(ground, stream(rules.seed, 'patches'), 900, 40, 0.82);
    // On a planet, regions differ too.
    const regionsOf = body.whole && landNoise(ground, stream(rules.seed, 'regions'), body.meanRadiusM / 3, 2000, 0.7);
    this.patchesOf = (samples: Samples) => {
      const [patches, regions] = [broadOf(samples), regionsOf ? regionsOf(samples) : undefined];
      for (let i = 0; regions && i < patches.length; i++) patches[i] = 0.7 * (patches[i] + regions[i]);
      return patches;
    };
    this.grainsOf = landNoise(ground, stream(rules.seed, 'grains'), 45, 0.4, 0.85);
    this.soilsOf = landNoise(ground, stream(rules.seed, 'soils'), 5200, 220, 0.75);
    const distanceOf = ground.field('river_distance');
    const distancesOn = (nodes: Samples) => {
      const distancesM = nodes.scratch.array(Float32Array, nodes.count);
      distanceOf?.(nodes, distancesM);
      return new Float64Array(distancesM);
    };
    this.riversAt = distanceOf && atScale(BANK_PITCH_M, (pitchM) => new CachedField(body, pitchM, distancesOn));
    this.lieAt = atScale(LIE_PITCH_M, (pitchM) => ({
      smooth: blurred(body, ground.cached(pitchM), pitchM),
      hollowM: HOLLOW_M * power(pitchM / LIE_PITCH_M, HOLLOW_POWER),
    }));
  }

  costNs(spacingM: number): number {
    const pitchM = Math.max(LIE_PITCH_M, LIE_SAMPLES * spacingM);
    return 80 + (150 + this.ground.costNs(pitchM)) * (spacingM / pitchM) ** 2;
  }

  read(batch: GroundBatch & { relief: Relief; field(name: FieldName): Float32Array | undefined }): LandCover {
    const { samples, heights, cover, relief } = batch;
    const { count, spacingM, scratch } = samples;
    const { levelsM, channels } = batch.water ?? noWater(samples);
    const [patches, grains] = [this.patchesOf(samples), this.grainsOf(samples)];
    const climate = this.climates.read(samples, heights, patches);
    const { smooth, hollowM } = this.lieAt(LIE_SAMPLES * spacingM);
    const smoothM = scratch.array(Float64Array, count);
    smooth.read(samples, smoothM);
    const none = scratch.array(Float32Array, count).fill(0);
    const fieldOrNone = (name: FieldName) => batch.field(name) ?? none;
    const riverDistancesM = scratch.array(Float64Array, count).fill(FAR_M);
    this.riversAt?.(spacingM).read(samples, riverDistancesM);
    const stride = count + 4;
    const [positions, all] = [count, LAND_KINDS.length * stride].map((length) => scratch.array(Float32Array, length));
    scratch.kernels.layLand({
      count,
      heightsM: scratch.addressOf(heights),
      smoothM,
      hollowM,
      gradients: relief.gradients,
      steepening: power(Math.max(1, spacingM / TRUE_SLOPES_M), FLATTENING),
      bends: relief.bends,
      patches,
      grains,
      softness: Math.min(4, 1 + 0.7 * Math.log2(Math.max(1, spacingM / SHARP_M))),
      temperaturesC: climate.temperatureC,
      moistures: climate.moisture,
      forests: climate.forest,
      rockGradients: climate.rockGradient,
      flows: fieldOrNone('flow'),
      sedimentsM: fieldOrNone('sediment'),
      riverDistancesM,
      levelsM,
      channels,
      seaLevelM: this.ground.seaLevelM ?? -1e9,
      outcrops: fieldOrNone('rock'),
      laidBedrock: cover.sharesOf(BEDROCK),
      laidBoulders: cover.sharesOf(BOULDER),
      laidSand: cover.sharesOf(SAND),
      laidSoil: cover.sharesOf(DUST),
      roads: fieldOrNone('road'),
      positions,
      shares: all,
      stride,
    });
    const shares = LAND_KINDS.map((_, kind) => all.subarray(kind * stride, kind * stride + count));
    return { ...climate, shares, positions, bends: relief.bends, patches, grains, soilsOf: this.soilsOf };
  }
}
