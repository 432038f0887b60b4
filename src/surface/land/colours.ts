import type { Triple } from '../../core/math/rotation.ts';
import { LAND_KINDS, type LandKind } from '../../terrain/habitat.ts';
import type { Samples } from '../../terrain/samples.ts';
import { ColourMix } from '../colour.ts';
import type { LandCover } from './index.ts';
import { FOREST, GRASS, SNOW } from './kinds.ts';
import { LAND_COLOURS, type LandRules } from './rules.ts';

/** What some kinds turn to in a dry land, and in a cold one, in sRGB. */
const TINTS: Partial<Record<LandKind, { dry: Triple; cold: Triple }>> = {
  rock: { dry: [142, 112, 88], cold: [104, 102, 102] },
  scree: { dry: [166, 138, 108], cold: [130, 127, 122] },
  soil: { dry: [166, 142, 112], cold: [124, 116, 104] },
  grass: { dry: [142, 134, 92], cold: [106, 108, 74] },
  forest: { dry: [70, 86, 46], cold: [40, 60, 44] },
};

/** Linear red, green and blue. A colour that the rules give is used as it is, and takes no tint from the climate. */
export function landColours(samples: Samples, land: LandCover, rules: LandRules): Float32Array[] {
  const { shares, temperatureC, moisture, positions, bends, patches, grains, zones } = land;
  const { count, scratch } = samples;
  const [dry, cold, brightness, rest] = [0, 0, 0, 0].map(() => scratch.array(Float32Array, count));
  scratch.kernels.tintLand({
    count,
    temperaturesC: temperatureC,
    moistures: moisture,
    positions,
    bends,
    patches,
    grains,
    soils: land.soilsOf(samples),
    forests: shares[FOREST],
    grasses: shares[GRASS],
    snows: shares[SNOW],
    dry,
    cold,
    brightness,
  });
  const mix = new ColourMix(samples);
  for (const [index, kind] of LAND_KINDS.entries()) {
    let share = shares[index];
    for (const zone of zones) {
      const own = zone.rules.colours?.[kind];
      if (!own) continue;
      const whole = share;
      const inZone = scratch.array(Float32Array, count);
      for (let i = 0; i < count; i++) {
        inZone[i] = Math.min(whole[i], shares[index][i] * zone.shares[i]);
        rest[i] = whole[i] - inZone[i];
      }
      mix.add(own, inZone);
      share = rest;
    }
    mix.add(rules.colours[kind] ?? LAND_COLOURS[kind], share);
    const tints = rules.colours[kind] ? undefined : TINTS[kind];
    if (!tints) continue;
    mix.shift(LAND_COLOURS[kind], tints.dry, share, dry);
    mix.shift(LAND_COLOURS[kind], tints.cold, share, cold);
  }
  return mix.times(brightness);
}
