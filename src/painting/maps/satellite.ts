/** The planet as from orbit: what grows is decided by warmth and water, and no colour by the legend but ice. */

import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { Climate } from '../../processes/climate/climate.ts';
import { CylinderPoints, unitNoise } from '../../processes/cylinder-noise.ts';
import { flowCells } from '../../processes/land.ts';
import type { Plan } from '../plan/planner.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { rampThrough, stepOf, type WorldMap } from './image.ts';
import type { Survey } from './survey.ts';

const rampOf = (stops: [number, Rgb][]) => Uint8Array.from(rampThrough(stops.map(([t, rgb]) => ({ t, rgb }))).flat());

/** Each runs from bare ground to the thickest growth that its warmth allows. */
const HOT = rampOf([
  [0, [226, 196, 142]],
  [0.14, [206, 168, 112]],
  [0.28, [160, 142, 84]],
  [0.48, [104, 122, 56]],
  [0.72, [52, 96, 40]],
  [1, [26, 70, 32]],
]);
const COOL = rampOf([
  [0, [196, 180, 146]],
  [0.16, [172, 156, 116]],
  [0.32, [134, 136, 82]],
  [0.55, [80, 112, 56]],
  [1, [38, 74, 46]],
]);
const SEA = rampOf([
  [0, [58, 132, 146]],
  [0.3, [28, 88, 124]],
  [0.6, [16, 52, 98]],
  [1, [10, 32, 72]],
]);
const TUNDRA = [128, 118, 98];
const RIVER = [30, 72, 104];
const SEA_ICE = [208, 222, 234];
const KEY = [
  { label: 'desert', rgb: [218, 186, 130] },
  { label: 'grass', rgb: [140, 136, 76] },
  { label: 'forest', rgb: [40, 84, 38] },
  { label: 'tundra', rgb: TUNDRA },
];

/** Growth is thickest where the rain is this many times Köppen's limit for a dry climate. */
const LUSH = 3.1;
/** A valley is greenest once it drains this share of the map. */
const GREENEST_SHARE = 2e-4;
/** The sea stays frozen where the year's mean is below this. */
const PACK_ICE_C = -9;
const RELIEF_STRENGTH = 0.8;

/** A band of a planet, with what is known of it. */
export interface Scenery {
  readonly survey: Survey;
  readonly climate: Climate;
  readonly light: Float32Array;
  /** Flags the pixels that are painted as ice. */
  readonly snow: Uint8Array;
  /** The band's first row, and the pixels and the lowest height of the whole map. */
  readonly fromRow: number;
  readonly pixels: number;
  readonly deepestM: number;
}

export function satelliteMap({ manifest, palette }: Plan, scenery: Scenery): WorldMap {
  const { survey, climate, light, snow, fromRow, pixels, deepestM } = scenery;
  const { width, height, heightsM, water, river, flow, factor } = survey;
  const { meanC, warmestC, rainMm } = climate;
  const valleys = Float64Array.from({ length: 256 }, (_, code) =>
    Math.min(1, power(flowCells(code) / (GREENEST_SHARE * pixels * factor ** 2), 0.35)),
  );
  const patches = unitNoise(manifest.seed, 'growth', width / 40, 5, 0.7);
  const points = new CylinderPoints(width, width);
  const isPatchy = (pixel: number) => water[pixel] < 255 || Math.abs(meanC[pixel] - PACK_ICE_C) < 4;
  const rgb = new Uint8Array(3 * width * height);

  for (let y = 0; y < height; y++) {
    points.count = 0;
    for (let x = 0; x < width; x++) if (isPatchy(y * width + x)) points.add(x, fromRow + y);
    const noise = points.read(patches);
    for (let pixel = y * width, point = 0; pixel < (y + 1) * width; pixel++) {
      const patch = isPatchy(pixel) ? noise[point++] : 0;
      const summerC = warmestC[pixel] + 0.7 * patch;
      const wet = water[pixel] / 255;
      const depth = heightsM[pixel] < 0 ? 3 * stepOf(Math.sqrt(heightsM[pixel] / deepestM)) : 0;
      // The edge of the ice is only a little ragged, since a globe squeezes its bays into spikes.
      const frozen = smoothstep((PACK_ICE_C - meanC[pixel] - 0.15 * patch) / 1.5 + 0.5);
      if (wet === 1) {
        for (let channel = 0; channel < 3; channel++) {
          rgb[3 * pixel + channel] = lerp(SEA[depth + channel], SEA_ICE[channel], frozen);
        }
        continue;
      }
      const watered = rainMm[pixel] / (20 * Math.max(meanC[pixel], 3) + 140) / LUSH;
      const growth = 3 * stepOf(watered * (0.82 + 0.09 * patch + 0.45 * valleys[flow[pixel]]) + 0.02 * patch);
      const heat = smoothstep((meanC[pixel] - 8) / 14);
      const bare = smoothstep((13 - summerC) / 6);
      const icy = snow[pixel] ? 1 : smoothstep((3.5 - summerC) / 3);
      const ink = (1 - icy) * (river[pixel] / 255) * clamp(0.3 + 2 * watered, 0, 0.85);
      const lit = lerp(1, light[pixel], RELIEF_STRENGTH);
      for (let channel = 0; channel < 3; channel++) {
        const grown = lerp(lerp(COOL[growth + channel], HOT[growth + channel], heat), TUNDRA[channel], bare);
        const ground = lerp(lerp(grown, palette.ice[channel], icy) * lit, RIVER[channel], ink);
        rgb[3 * pixel + channel] = Math.min(
          255,
          lerp(ground, lerp(SEA[depth + channel], SEA_ICE[channel], frozen), wet),
        );
      }
    }
  }
  return { width, height, rgb, key: [...KEY, { label: 'ice', rgb: palette.ice }] };
}
