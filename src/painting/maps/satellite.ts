/** The planet as from orbit: what grows is decided by warmth and water, and no colour by the legend but ice. */

import { power } from '../../core/math/power.ts';
import type { Climate } from '../../processes/climate/climate.ts';
import { CylinderColumns, unitNoise } from '../../processes/cylinder-noise.ts';
import { flowCells } from '../../processes/land.ts';
import type { Plan } from '../plan/planner.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { drawPixels, rampThrough, tableOf, type WorldMap } from './image.ts';
import type { Survey } from './survey.ts';

const rampOf = (stops: [number, Rgb][]) => rampThrough(stops.map(([t, rgb]) => ({ t, rgb })));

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

/** A valley is greenest once it drains this share of the map. */
const GREENEST_SHARE = 2e-4;
/** The sea stays frozen where the year's mean is below this. */
const PACK_ICE_C = -9;

/** Lists the columns of land, and of the ice's edge, and returns their count. */
function listPatchy(water: Uint8Array, meanC: Float32Array, columns: Int32Array): number {
  let count = 0;
  for (let x = 0; x < water.length; x++)
    if (water[x] < 255 || Math.abs(meanC[x] - PACK_ICE_C) < 4) columns[count++] = x;
  return count;
}

function scatter(values: Float64Array, columns: Int32Array, row: Float32Array): void {
  for (let i = 0; i < values.length; i++) row[columns[i]] = values[i];
}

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
  const valleyShares = Float32Array.from({ length: 256 }, (_, code) =>
    Math.min(1, power(flowCells(code) / (GREENEST_SHARE * pixels * factor ** 2), 0.35)),
  );
  const noise = unitNoise(manifest.seed, 'growth', width / 40, 5, 0.7);
  const points = new CylinderColumns(
    width,
    new Float64Array(width).map((_, x) => x),
  );
  const patches = new Float32Array(water.length);
  for (let y = 0; y < height; y++) {
    const [from, to] = [y * width, (y + 1) * width];
    points.place(listPatchy(water.subarray(from, to), meanC.subarray(from, to), points.columns), fromRow + y);
    scatter(points.read(noise), points.columns, patches.subarray(from, to));
  }
  const tables = [valleyShares, HOT, COOL, SEA, tableOf([palette.ice, SEA_ICE, TUNDRA, RIVER])];
  const layers = { heightsM, water, river, flow, snow, light, meanC, warmestC, rainMm, patches };
  const rgb = drawPixels(water.length, layers, (run, scratch) => {
    const [valleys, hotRamp, coolRamp, seaRamp, colours] = tables.map((table) => scratch.resident(table));
    scratch.kernels.paintSatellite({
      ...run,
      valleys,
      hotRamp,
      coolRamp,
      seaRamp,
      colours,
      packIceC: PACK_ICE_C,
      deepestM,
    });
  });
  return { width, height, rgb, key: [...KEY, { label: 'ice', rgb: palette.ice }] };
}
