/** The warmth and moisture of each place, and the rules that hold there. */
import { refuse } from '../../core/input/errors.ts';
import { lerp, RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import { baseCellM } from '../../terrain/base.ts';
import { ClassShares } from '../../terrain/class-shares.ts';
import type { GroundClass } from '../../terrain/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { SNOW_LINE_C, TREE_LINE_C } from './kinds.ts';
import { BIOMES, type Biome, type LandConfig, type LandRules, USUAL_WEATHER } from './rules.ts';

/** What the surface reads of a legend's class. A bake made before classes had rules lacks them. */
export interface LandClass extends GroundClass {
  readonly surface?: LandRules | null;
  readonly stroke?: boolean;
  readonly peak_m?: number | null;
  readonly uplift_mm_yr?: number | null;
}

/** A value for each sample, in kernel memory. */
export interface Climate {
  /** The year's mean. */
  readonly temperatureC: Float32Array;
  readonly moisture: Float32Array;
  readonly forest: Float32Array;
  /** The gradient at which green ground is half rock. */
  readonly rockGradient: Float32Array;
  /** The classes with rules of their own that are felt in the batch, and how much at each sample. */
  readonly zones: { readonly rules: Partial<LandRules>; readonly shares: Float64Array }[];
}

const LAPSE_C_PER_M = 0.0065;
const ROCK_DEGREES = 44;
/** Growth is thickest where the rain is this many times Köppen's limit for a dry climate, 20 T + 140 mm. */
const LUSH = 3.1;
/** Once woods are painted they are thick there, and only this share of the usual is left elsewhere. */
const [PAINTED_FOREST, UNPAINTED_FOREST] = [1.05, 0.55];
const WETTEST = 1.5;
/** In cells of the bake. */
export const CLASS_BLUR_CELLS = 12;

const WORDS: Record<string, Biome> = {
  swamp: 'marsh',
  bog: 'marsh',
  taiga: 'boreal',
  rainforest: 'jungle',
  dunes: 'desert',
};

function rulesOf({ name, snow, surface }: LandClass): Partial<LandRules> | undefined {
  const words = name.toLowerCase().split(/[^a-z]+/);
  const named = words.map((word) => (Object.hasOwn(BIOMES, word) ? word : Object.hasOwn(WORDS, word) && WORDS[word]));
  const biome = surface?.biome ?? (snow ? 'ice' : (named.find(Boolean) as Biome | undefined));
  return biome || surface ? { ...surface, biome } : undefined;
}

/** Temperature as a straight line in height, if the rules fix one. */
function temperatureLine({ biome, tree_line = null, snow_line = null }: Partial<LandRules>, seaLevelM: number) {
  if (tree_line === null && snow_line === null)
    return biome && { atM: seaLevelM, temperatureC: BIOMES[biome].seaLevelC, lapse: LAPSE_C_PER_M };
  if (tree_line === null) return { atM: snow_line as number, temperatureC: SNOW_LINE_C, lapse: LAPSE_C_PER_M };
  const lapse = snow_line === null ? LAPSE_C_PER_M : (TREE_LINE_C - SNOW_LINE_C) / (snow_line - tree_line);
  return { atM: tree_line, temperatureC: TREE_LINE_C, lapse };
}

/** A steep lapse between the two lines must not make the lowland tropical. */
const WARMEST_UNDER_LINE_C = 13;

/** Returns whether any share is above 0. */
function fray(shares: Float64Array, patches: Float64Array): boolean {
  let most = 0;
  for (let i = 0; i < shares.length; i++) {
    const share = shares[i];
    if (share > 0 && share < 1) shares[i] = smoothstep(share + 1.2 * patches[i] * share * (1 - share));
    if (share > most) most = share;
  }
  return most > 0;
}

export class Climates {
  private readonly zones: { rules: Partial<LandRules>; sharesAt: (samples: Samples) => Float64Array | undefined }[] =
    [];
  /** Inland, a sea level is set far below the ground, and says nothing of the air. */
  private readonly seaLevelM: number;

  constructor(
    private readonly rules: LandConfig,
    private readonly ground: Ground,
  ) {
    const { base, body } = ground;
    this.seaLevelM = Math.max(0, ground.seaLevelM ?? 0);
    if (rules.weather !== USUAL_WEATHER && !ground.field('rain'))
      refuse('weather', 'only a painted world has rain; remove this');
    if (!base?.classes) return;
    const shares = new ClassShares(ground, CLASS_BLUR_CELLS * baseCellM(base, body));
    for (const each of base.classes) {
      const own = each.sea ? undefined : rulesOf(each);
      if (own) this.zones.push({ rules: own, sharesAt: shares.whereFound([each]) });
    }
  }

  /** `patches` is noise, which frays the edges of classes. */
  read(samples: Samples, heightsM: Float64Array, patches: Float64Array): Climate {
    const { scratch } = samples;
    const zones = this.zones.flatMap(({ rules, sharesAt }) => {
      const shares = sharesAt(samples);
      return shares && fray(shares, patches) ? [{ rules, shares }] : [];
    });
    const [temperatureC, moisture, forest, rockGradient] = [0, 0, 0, 0].map(() =>
      scratch.array(Float32Array, samples.count),
    );
    const climate = { temperatureC, moisture, forest, rockGradient, zones };
    forest.fill(BIOMES.temperate.forest);
    rockGradient.fill(Math.tan(ROCK_DEGREES * RADIANS_PER_DEGREE));
    if (!this.rules.biome) this.readNatural(samples, heightsM, patches, climate);
    this.impose(this.rules, heightsM, climate);
    // Each zone takes its share of what the ones before it left, so that two that meet leave nothing between them.
    const left = scratch.array(Float64Array, zones.length > 0 ? samples.count : 0).fill(1);
    for (const { shares } of zones) for (let i = 0; i < left.length; i++) left[i] -= shares[i];
    for (const { rules, shares } of zones) {
      const weights = scratch.array(Float64Array, samples.count);
      for (let i = 0; i < left.length; i++) {
        left[i] += shares[i];
        weights[i] = shares[i] > 0 ? Math.min(1, shares[i] / Math.max(shares[i], left[i])) : 0;
      }
      this.impose(rules, heightsM, climate, weights);
    }
    const woodlandOf = this.ground.field('woodland');
    if (woodlandOf) {
      const painted = scratch.array(Float32Array, samples.count);
      woodlandOf(samples, painted);
      for (let i = 0; i < painted.length; i++)
        forest[i] = lerp(UNPAINTED_FOREST * forest[i], PAINTED_FOREST, painted[i]);
    }
    return climate;
  }

  private readNatural(samples: Samples, heightsM: Float64Array, patches: Float64Array, climate: Climate): void {
    const { temperatureC, moisture } = climate;
    const [temperatureOf, rainOf] = [this.ground.field('temperature'), this.ground.field('rain')];
    if (temperatureOf && rainOf) {
      temperatureOf(samples, temperatureC);
      rainOf(samples, moisture);
      const [{ weather }, usual] = [this.rules, BIOMES.temperate.moisture];
      for (let i = 0; i < moisture.length; i++) {
        const own = moisture[i] / (LUSH * (20 * Math.max(3, temperatureC[i]) + 140));
        moisture[i] = usual + weather * (Math.min(own, WETTEST) - usual);
      }
    } else if (samples.body.whole) {
      // The Earth's zones, roughly: warm and wet at the equator, dry near 24°, and frozen at the poles.
      const { y } = samples.coordinates;
      for (let i = 0; i < y.length; i++) {
        const latitude = Math.abs(y[i]) + 9 * patches[i];
        temperatureC[i] = 27 - 0.0065 * (latitude * latitude + Math.max(0, heightsM[i] - this.seaLevelM));
        moisture[i] = 0.12 + 0.85 * smoothstep((Math.abs(latitude - 24) - 2) / 20);
      }
    } else {
      this.impose({ biome: 'temperate' }, heightsM, climate);
    }
  }

  /** Moves the climate toward what some rules say: all the way, or by a weight at each sample. */
  private impose(rules: Partial<LandRules>, heightsM: Float64Array, climate: Climate, weights?: Float64Array): void {
    const toward = (values: Float32Array, target: number | null | undefined) => {
      if (typeof target !== 'number') return;
      if (!weights) values.fill(target);
      else for (let i = 0; i < values.length; i++) values[i] += weights[i] * (target - values[i]);
    };
    const biome = rules.biome ? BIOMES[rules.biome] : undefined;
    toward(climate.moisture, biome?.moisture);
    toward(climate.forest, rules.forest ?? biome?.forest);
    toward(climate.rockGradient, rules.rock_slope_degrees && Math.tan(rules.rock_slope_degrees * RADIANS_PER_DEGREE));
    const line = temperatureLine(rules, this.seaLevelM);
    if (!line) return;
    const { temperatureC } = climate;
    const warmestC = Math.max(biome?.seaLevelC ?? 0, WARMEST_UNDER_LINE_C);
    for (let i = 0; i < temperatureC.length; i++) {
      const ownC = Math.min(warmestC, line.temperatureC - line.lapse * (heightsM[i] - line.atM));
      temperatureC[i] = weights ? temperatureC[i] + weights[i] * (ownC - temperatureC[i]) : ownC;
    }
  }
}
