/** Where land and sea finally lie, and how the land is cut up for solving. No number of a class matters here. */

import { InputError } from '../../core/input/errors.ts';
import type { RasterShape } from '../../core/math/distance.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { sharedCopy } from '../../core/shared-array.ts';
import { rowWidth, type WorldForm } from '../../processes/land.ts';
import type { Steps } from '../../processes/process.ts';
import type { ClassRaster, Ink } from '../picture/class-raster.ts';
import { Patches } from '../picture/patches.ts';
import { classFlags, isLand } from '../settings/legend.ts';
import { type Blocks, surveyBlocks } from './blocks.ts';
import { type Jitter, type JitterMarks, roughenCoasts, roughenRegion } from './jitter.ts';
import { cutRegions, type Region } from './regions.ts';

export interface ShapeSettings {
  readonly form: WorldForm;
  readonly jitter: Jitter;
  /** The classes that are lakes. */
  readonly lakes: readonly number[];
  readonly pixelM: number;
  readonly marginM: number;
  readonly minLandmassM2: number;
}

/** The painting with its coasts roughened. Its arrays are shared, so it passes to a worker for nothing. */
export interface WorldShape extends ClassRaster {
  readonly form: WorldForm;
  /** The ground that a pixel covers, from side to side. */
  readonly pixelM: number;
  /** 1 for each class that is land. */
  readonly land: Uint8Array;
  /** Each class's area, in pixels as large as those on a sphere's equator. */
  readonly classPixels: readonly number[];
  readonly blocks: Blocks;
  /** For each block, the region whose land or margin it is, or −1. */
  readonly owners: Int32Array;
  /** Largest first. */
  readonly regions: readonly Region[];
  /** Pixels that roughening turned from land to sea, or the other way. */
  readonly movedPx: number;
  /** Landmasses that were too small to keep. */
  readonly sunk: number;
}

export function* shapeWorld(
  painting: ClassRaster,
  inks: readonly Ink[],
  settings: ShapeSettings,
  overlay: JitterMarks | null,
): Steps<WorldShape> {
  const { width, height } = painting;
  const { pixelM, form } = settings;
  const extent = { width, height, wrapsX: form !== 'flat' };
  const land = classFlags(inks, isLand);
  const classes = sharedCopy(Uint8Array, painting.classes);
  const { jitter, lakes } = settings;
  const roughen = form === 'flat' ? roughenRegion : roughenCoasts;
  yield* roughen({ width, height, classes: painting.classes }, land, jitter, overlay, classes);
  if (lakes.length > 0) {
    const isAshore = land.map((_, index) => Number(!lakes.includes(index)));
    const coves = {
      ...jitter,
      amplitudePx: jitter.amplitudePx / 3,
      wavelengthPx: Math.max(1, jitter.wavelengthPx / 5),
    };
    yield* roughen({ width, height, classes: sharedCopy(Uint8Array, classes) }, isAshore, coves, overlay, classes);
  }

  const raster = { width, height, classes };
  const counts = new Float64Array(inks.length);
  let movedPx = 0;
  const sunk = sinkSpecks(classes, extent, land, settings.minLandmassM2 / pixelM ** 2);
  const [now, before] = [viewOf(classes), viewOf(painting.classes)];
  for (let at = 0; at < classes.length; ) {
    const row = Math.floor(at / width);
    const runTo = runEnd(now, at, (row + 1) * width);
    counts[classes[at]] += (runTo - at) * rowWidth({ shape: form, height }, row);
    for (let end = at; at < runTo; at = end) {
      end = runEnd(before, at, runTo);
      if (classes[at] !== painting.classes[at]) movedPx += end - at;
    }
  }
  const landmasses = new Patches(classes, land, extent);
  const blocks = yield* surveyBlocks(raster, landmasses, form);
  const cut = cutRegions(raster, landmasses, blocks, settings.marginM / pixelM, form);
  return { ...raster, form, pixelM, land, classPixels: [...counts], blocks, ...cut, movedPx, sunk };
}

/** Turns each landmass below an area into the sea beside it, and returns how many there were. */
function sinkSpecks(classes: Uint8Array, extent: RasterShape, land: Uint8Array, leastPx: number): number {
  const { width } = extent;
  const landmasses = new Patches(classes, land, extent);
  const sunk = landmasses.areas.filter((area) => area < leastPx).length;
  if (sunk === landmasses.areas.length) {
    const reason = 'every landmass is smaller than this, so no land is left; lower it, or widen the world';
    throw new InputError(reason, { path: ['planet', 'min_landmass_km2'] });
  }
  const sea = classes.find((index) => !land[index]) as number;
  landmasses.forEachRun((landmass, y, from, to) => {
    if (landmasses.areas[landmass] >= leastPx) return;
    const beside = classes[y * width + (from > 0 ? from - 1 : to % width)];
    classes.fill(land[beside] ? sea : beside, y * width + from, y * width + to);
  });
  return sunk;
}
