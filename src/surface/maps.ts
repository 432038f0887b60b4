/** The pictures that an export lays on its heights. */

import type { Samples } from '../terrain/samples.ts';
import type { Water } from '../terrain/water.ts';
import { cosinesToward, slopesOn } from './hillshade.ts';
import { LEVELS, levelOf, PLAIN_GREY } from './light-levels.ts';
import { openness } from './occlusion.ts';
import { type Surface, SurfaceBatch } from './surface.ts';

/** Each map is one or more planes of bytes. */
export const MAP_NAMES = [
  /** A plane for each of the surface's kinds. They total 255. */
  'weights',
  /** sRGB, with water and no light. */
  'colour',
  /** East, north and up, from 0 for −1 to 255 for 1. */
  'normal',
  /** 255 on open ground. */
  'occlusion',
  /** 255 in a stream's bed. */
  'flow',
  /** `FULL_SEDIMENT_M` × (level / 255)² metres. */
  'sediment',
  /** A plane for each of `surface.land.classMasks.classes`. They total 255 on land. */
  'classes',
] as const;

export type MapName = (typeof MAP_NAMES)[number];
export const FULL_SEDIMENT_M = 16;

/** The maps that this ground has anything to put in. */
export function mapsOf({ ground, land }: Surface): MapName[] {
  const has = {
    flow: ground.hasWater || ground.field('flow') !== undefined,
    sediment: ground.field('sediment') !== undefined,
    classes: (land?.classMasks.classes.length ?? 0) > 0,
  };
  return MAP_NAMES.filter((name) => has[name as keyof typeof has] ?? true);
}

function bytesOf({ scratch }: Samples, values: Float32Array, scale: number, offset = 0): Uint8Array {
  const bytes = scratch.array(Uint8Array, values.length);
  scratch.kernels.scaledBytes({ count: values.length, values, scale, offset, bytes });
  return bytes;
}

function weightsOf({ count, scratch }: Samples, shares: (Float32Array | undefined)[]): Uint8Array[] {
  const sums = scratch.array(Float32Array, count).fill(0);
  const none = scratch.array(Uint8Array, count).fill(0);
  return shares.map((each) => {
    if (!each) return none;
    const weights = scratch.array(Uint8Array, count);
    scratch.kernels.weighShares({ count, shares: each, sums, weights });
    return weights;
  });
}

function coloursOf(batch: SurfaceBatch): Uint8Array[] {
  const { count, scratch } = batch.samples;
  const planes = batch.colours().map((band) => {
    const levels = scratch.array(Uint8Array, count);
    const table = scratch.resident(LEVELS);
    scratch.kernels.encodeLight({ count, lights: band, table, steps: LEVELS.length - 1, plain: PLAIN_GREY, levels });
    return levels;
  });
  planes[0] ??= scratch.array(Uint8Array, count).fill(levelOf(PLAIN_GREY));
  return [0, 1, 2].map((band) => planes[band % planes.length]);
}

function normalsOf(samples: Samples, heightsM: Float64Array, width: number): Uint8Array[] {
  const slopes = slopesOn(samples.scratch, heightsM, width, samples.spacingM);
  for (let i = 0; i < heightsM.length; i++) if (Number.isNaN(heightsM[i])) slopes.east[i] = slopes.north[i] = 0;
  return [0, 1, 2].map((axis) =>
    bytesOf(samples, cosinesToward(slopes, [+(axis === 0), +(axis === 1), +(axis === 2)]), 127.5, 127.5),
  );
}

function flowOf(batch: SurfaceBatch): Uint8Array {
  const [own, channels] = [batch.field('flow'), batch.water?.channels];
  const flows = batch.samples.scratch.array(Float32Array, batch.samples.count).fill(0);
  if (own) flows.set(own);
  for (let i = 0; channels && i < flows.length; i++)
    if (channels[i] > 0) flows[i] = Math.max(flows[i], Math.sqrt(channels[i]));
  return bytesOf(batch.samples, flows, 255);
}

function sedimentOf(batch: SurfaceBatch): Uint8Array {
  const depthsM = batch.field('sediment') as Float32Array;
  const roots = batch.samples.scratch.array(Float32Array, depthsM.length);
  for (let i = 0; i < roots.length; i++) roots[i] = Math.sqrt(depthsM[i] / FULL_SEDIMENT_M);
  return bytesOf(batch.samples, roots, 255);
}

export interface SurfaceMaps extends Partial<Record<MapName, Uint8Array[]>> {
  readonly heightsM: Float64Array;
  /** With any map, on ground that has water. */
  readonly water?: Water;
}

/**
 * Heights and the wanted ones of `mapsOf`, for a batch that is a lattice in rows of `width`, whose outermost ring is of
 * no use. They lie in kernel memory. Each is made at the batch's spacing, so holds nothing too fine for it. `raisedM` is
 * added to the heights.
 */
export function surfaceMaps(
  surface: Surface,
  samples: Samples,
  width: number,
  wanted: readonly MapName[],
  raisedM?: Float64Array,
): SurfaceMaps {
  const batch = new SurfaceBatch(surface, samples, {
    width,
    onlyColours: !wanted.includes('weights') && !surface.land,
  });
  const heightsM = raisedM ? samples.scratch.array(Float64Array, samples.count) : batch.heights;
  if (raisedM) heightsM.set(raisedM.map((upM, i) => upM + batch.heights[i]));
  const planesOf: Record<MapName, () => Uint8Array[]> = {
    weights: () => weightsOf(samples, batch.shares),
    colour: () => coloursOf(batch),
    normal: () => normalsOf(samples, heightsM, width),
    occlusion: () => [bytesOf(samples, openness(surface.ground, samples, batch.relief.bends), 255)],
    flow: () => [flowOf(batch)],
    sediment: () => [sedimentOf(batch)],
    classes: () =>
      surface.land && batch.land ? weightsOf(samples, surface.land.classMasks.sharesOf(samples, batch.land)) : [],
  };
  const maps = wanted.map((name) => [name, planesOf[name]()]);
  return { heightsM, water: wanted.length > 0 ? batch.water : undefined, ...Object.fromEntries(maps) };
}

/** For each sample, beyond its height. */
export const mapsNs = (surface: Surface, spacingM: number, wanted: readonly MapName[]): number =>
  Math.max(
    wanted.includes('weights') ? surface.sharesNs(spacingM) : 0,
    wanted.includes('colour') ? surface.coloursNs(spacingM) : 0,
  ) +
  12 * wanted.length;
