/** The painted patches that become volcanoes and craters, measured on the painting so that no cell size changes them. */

import { blur } from '../../core/math/blur.ts';
import { clamp, wrap } from '../../core/math/curves.ts';
import { siteDistances } from '../../core/math/distance.ts';
import { sharedArray } from '../../core/shared-array.ts';
import type { Land } from '../../processes/land.ts';
import { rowWidth } from '../../processes/land.ts';
import { valueAt } from '../../processes/sampling.ts';
import type { Edifice } from '../../processes/volcanoes/index.ts';
import { APRON_REACH, steepestFlank } from '../../processes/volcanoes/profiles.ts';
import { Patches } from '../picture/patches.ts';
import type { Plan } from '../plan/planner.ts';
import { classFlags } from '../settings/legend.ts';
import { inlandAt } from '../shape/blocks.ts';
import { spanRound } from '../shape/regions.ts';
import type { WorldShape } from '../shape/shape.ts';
import { refusePeak } from './peaks.ts';

/** A gradient of 42°. */
const STEEPEST_FLANK = 0.9;
const MOST_NODES = 256;

interface Outlined {
  /** In pixels. */
  readonly x: number;
  readonly y: number;
  readonly reachPx: number;
  readonly inwardM: Edifice['inwardM'];
  readonly radiusM: number;
}

/** The distance in from a patch's edge, over a square about a place. */
function inwardAround(
  shape: WorldShape,
  isInside: (x: number, y: number) => boolean,
  x: number,
  y: number,
  reachPx: number,
): Outlined {
  const side = Math.min(MOST_NODES, Math.ceil(2 * reachPx) + 8);
  const [box, stepPx] = [{ width: side, height: side }, (2 * reachPx) / side];
  const stretch = 1 / rowWidth({ shape: shape.form, height: shape.height }, y - 0.5);
  const inside = new Uint8Array(side * side).map((_, node) =>
    Number(
      isInside(
        x + ((node % side) + 0.5 - side / 2) * stepPx * stretch,
        y + (Math.floor(node / side) + 0.5 - side / 2) * stepPx,
      ),
    ),
  );
  const [inward, outward] = [inside.map((flag) => 1 - flag), inside].map((sites) => siteDistances(sites, box));
  const values = sharedArray(Float32Array, inside.length);
  for (let node = 0; node < values.length; node++) {
    values[node] =
      (inside[node] ? Math.min(inward[node], side) - 0.5 : 0.5 - Math.min(outward[node], side)) * stepPx * shape.pixelM;
  }
  const radiusM = values.reduce((most, each) => Math.max(most, each), shape.pixelM / 2);
  blur(values, box, Math.max(1, Math.round((0.05 * radiusM) / shape.pixelM / stepPx)));
  return { x, y, reachPx, inwardM: { ...box, values }, radiusM };
}

/** Each patch of a class, about the point furthest inside it. */
export function outlinePatches(shape: WorldShape, classIndex: number): Outlined[] {
  const { width, height, classes, form } = shape;
  const isOwn = classFlags([...Array(256).keys()], (index) => index === classIndex);
  const patches = new Patches(classes, isOwn, { width, height, wrapsX: form !== 'flat' });
  const extents = patches.areas.map(() => ({ spans: [] as [number, number][], top: height, bottom: 0 }));
  patches.forEachRun((patch, y, from, to) => {
    extents[patch].spans.push([from, to]);
    extents[patch].top = Math.min(extents[patch].top, y);
    extents[patch].bottom = y + 1;
  });
  return extents.map(({ spans, top, bottom }, patch) => {
    const isInside = (x: number, y: number) =>
      y >= 0 &&
      y < height &&
      patches.at(form === 'flat' ? Math.floor(x) : wrap(Math.floor(x), width), Math.floor(y)) === patch;
    const [west, east] = spanRound(spans, width);
    const halfPx = Math.max(
      ((east - west) * rowWidth({ shape: form, height }, (top + bottom) / 2)) / 2,
      (bottom - top) / 2,
    );
    const first = inwardAround(shape, isInside, (west + east) / 2, (top + bottom) / 2, halfPx + 2);
    const { values, width: side } = first.inwardM;
    const deepest = values.reduce((most, each, node) => (each > values[most] ? node : most), 0);
    const [eastPx, southPx] = [deepest % side, Math.floor(deepest / side)].map(
      (node) => ((node + 0.5) / side - 0.5) * 2 * first.reachPx,
    );
    const reachPx = 1.2 * halfPx + Math.hypot(eastPx, southPx) + (APRON_REACH * first.radiusM) / shape.pixelM + 2;
    return inwardAround(
      shape,
      isInside,
      first.x + eastPx / rowWidth({ shape: form, height }, first.y),
      first.y + southPx,
      reachPx,
    );
  });
}

/** Their places are shares of the world's width and height. The largest volcano of a class reaches its `peak_m`. */
export function edificesOf({ shape, legend }: Plan, { grid, heightsM }: Land): Edifice[] {
  return legend.classes.flatMap((each, index) => {
    const { volcano, crater, peak_m } = each;
    if (!volcano && !crater) return [];
    const patches = outlinePatches(shape, index);
    const largestM = patches.reduce((most, { radiusM }) => Math.max(most, radiusM), 0);
    return patches.map(({ x, y, reachPx, inwardM, radiusM }): Edifice => {
      const [u, v] = [wrap(x, shape.width) / shape.width, y / shape.height];
      const aroundM = Array.from({ length: 32 }, (_, i) => {
        const awayPx = (0.8 * radiusM * Math.sqrt((i + 0.5) / 32)) / shape.pixelM;
        return valueAt(
          { ...grid, values: heightsM },
          grid,
          u + (awayPx * Math.cos(2.4 * i)) / shape.width,
          v + (awayPx * Math.sin(2.4 * i)) / shape.height,
        );
      });
      const baseM = Math.max(0.01, aroundM.reduce((sum, heightM) => sum + heightM) / aroundM.length);
      const apron = clamp((inlandAt(shape.blocks, x, y) * shape.pixelM) / radiusM - 1, 0, APRON_REACH);
      const placed = { x: u, y: v, reachM: reachPx * shape.pixelM, inwardM, radiusM, baseM, apron };
      if (!volcano || peak_m === null) return { ...placed, form: crater as NonNullable<typeof crater> };
      const mostM = (STEEPEST_FLANK * radiusM) / steepestFlank(volcano.kind);
      if (radiusM === largestM && peak_m - baseM > mostM) refusePeak(index, each, mostM);
      const peakM = baseM + (Math.max(peak_m - baseM, 0.2 * peak_m) * radiusM) / largestM;
      return { ...placed, form: { ...volcano, peakM } };
    });
  });
}
