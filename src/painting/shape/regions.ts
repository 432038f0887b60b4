/** Water parts one landmass's rivers from another's, so each group of landmasses is solved alone. */

import { runEnd, viewOf } from '../../core/math/runs.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { rowWidth, type WorldForm } from '../../processes/land.ts';
import type { ClassRaster } from '../picture/class-raster.ts';
import { Patches } from '../picture/patches.ts';
import { type Blocks, blockAt } from './blocks.ts';

export interface Region {
  /** Its place in the list, which is by area of land from the largest. */
  readonly id: number;
  readonly landmasses: number;
  readonly landPx: number;
  /** The class that covers most of it. */
  readonly mainClass: number;
  /** Its land and margin, in pixels. Across the seam `east` is past the painting's width. */
  readonly west: number;
  readonly east: number;
  readonly north: number;
  readonly south: number;
}

/** Projection may put land this far from a land pixel, and all land must belong to some region. */
const LEAST_MARGIN_PX = 3;

export function cutRegions(
  raster: ClassRaster,
  landmasses: Patches,
  blocks: Blocks,
  marginPx: number,
  shape: WorldForm,
) {
  const { width, height, perPxX, perPxY, inlandPx, wrapsX } = blocks;
  const reachPx = Math.max(marginPx, LEAST_MARGIN_PX + 1.5 / perPxX);
  const isNearLand = new Uint8Array(width * height).map((_, block) => (inlandPx[block] >= -reachPx ? 1 : 0));
  const groups = new Patches(isNearLand, [0, 1], { width, height, wrapsX });
  const found = groups.areas.map((_, group) => ({
    group,
    landmasses: new Set<number>(),
    landPx: 0,
    classPixels: [] as number[],
    spans: [] as [from: number, to: number][],
    top: height,
    bottom: 0,
  }));
  groups.forEachRun((group, y, from, to) => {
    found[group].spans.push([from, to]);
    found[group].top = Math.min(found[group].top, y);
    found[group].bottom = y + 1;
  });
  const view = viewOf(raster.classes);
  landmasses.forEachRun((landmass, y, from, to) => {
    const block = blockAt(blocks, from + 0.5, y + 0.5);
    const each = found[groups.at(block % width, Math.floor(block / width))];
    each.landmasses.add(landmass);
    each.landPx += (to - from) * rowWidth({ shape, height: raster.height }, y);
    for (let at = y * raster.width + from, last = at + to - from; at < last; ) {
      const [start, index] = [at, raster.classes[at]];
      at = runEnd(view, at, last);
      each.classPixels[index] = (each.classPixels[index] ?? 0) + at - start;
    }
  });

  const ids = new Int32Array(found.length);
  const regions = found
    .sort((a, b) => b.landPx - a.landPx)
    .map(({ group, landmasses, landPx, classPixels, spans, top, bottom }, id): Region => {
      ids[group] = id;
      const [west, east] = spanRound(spans, width).map((column) => column / perPxX);
      const mainClass = classPixels.indexOf(classPixels.reduce((most, each) => Math.max(most, each)));
      return {
        id,
        landmasses: landmasses.size,
        landPx,
        mainClass,
        west,
        east,
        north: top / perPxY,
        south: bottom / perPxY,
      };
    });
  const owners = sharedArray(Int32Array, width * height).fill(-1);
  groups.forEachRun((group, y, from, to) => owners.fill(ids[group], y * width + from, y * width + to));
  return { regions, owners };
}

/** The columns that a connected patch covers. It leaves at most one gap round the cylinder. */
export function spanRound(spans: [number, number][], width: number): [number, number] {
  spans.sort((a, b) => a[0] - b[0]);
  let [, end] = spans[0];
  for (const [from, to] of spans) {
    if (from > end) return [from, end + width];
    end = Math.max(end, to);
  }
  return [spans[0][0], end];
}
