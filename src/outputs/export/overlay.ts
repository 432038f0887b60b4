/** A painted world's forests, towns and roads, in the frame of an export. */

import { clamp, lerp, wrap } from '../../core/math/curves.ts';
import { PngWriter, pngStrip } from '../../formats/png.ts';
import type { OverlayRecord } from '../../painting/overlay/record.ts';
import type { MarkRaster } from '../tiles/overlay.ts';
import { fileNameOf } from './bake-masks.ts';
import { FEATURES_FILE } from './manifest.ts';
import { eastOf, northOf, type Pair, type Sheet } from './sheet.ts';
import type { Writer } from './writer.ts';

const FORMAT_VERSION = 1;

export interface WorldOverlay {
  readonly marks: MarkRaster;
  readonly record: OverlayRecord;
}

/** A mark's share of each sample, as PNG rows. Between the centres of painted pixels it is a straight line. */
function* maskRows({ marks: raster, record }: WorldOverlay, index: number, sheet: Sheet) {
  const { width, height, marks } = raster;
  const xs = Float64Array.from({ length: sheet.grid.width }, (_, column) =>
    wrap((sheet.origin[0] + eastOf(sheet, column)) / record.pixel_m - 0.5, width),
  );
  const shares = new Float32Array(width + 1);
  for (let row = 0; row < sheet.grid.height; row++) {
    const y = clamp(-(sheet.origin[1] + northOf(sheet, row)) / record.pixel_m - 0.5, 0, height - 1);
    const [above, below] = [Math.floor(y) * width, Math.ceil(y) * width];
    for (let x = 0; x < width; x++)
      shares[x] = lerp(+(marks[above + x] === index), +(marks[below + x] === index), y % 1);
    shares[width] = shares[0];
    const line = new Uint8Array(xs.length);
    for (let i = 0; i < xs.length; i++) {
      const x = xs[i] | 0;
      line[i] = 255 * lerp(shares[x], shares[x + 1], xs[i] - x) + 0.5;
    }
    yield line;
  }
}

/** The same line with points at most a step apart, so that it can follow the ground and stop at an edge. */
function densified(points: readonly number[][], stepM: number): number[][] {
  const between = (from: number[], to: number[]) => {
    const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / stepM);
    return Array.from({ length: steps }, (_, step) =>
      from.map((part, axis) => lerp(part, to[axis], (step + 1) / steps)),
    );
  };
  return points.flatMap((point, at) => (at === 0 ? [point] : between(points[at - 1], point)));
}

function featuresOn(sheet: Sheet, record: OverlayRecord, heightAt: (place: Pair) => number) {
  const { circumference_m: roundM } = record;
  const stepM = Math.max(record.pixel_m, sheet.spacingM);
  const placed = ([x, southM]: number[]) => {
    const place: Pair = [wrap(x - sheet.origin[0] + roundM / 2, roundM) - roundM / 2, -southM - sheet.origin[1]];
    const isAcross = place[0] >= eastOf(sheet, 0) && place[0] <= eastOf(sheet, sheet.grid.width - 1);
    const isOver = isAcross && place[1] <= northOf(sheet, 0) && place[1] >= northOf(sheet, sheet.grid.height - 1);
    return isOver ? [...place, heightAt(place)].map((metres) => Math.round(1000 * metres) / 1000) : undefined;
  };
  return record.features.flatMap((feature): object[] => {
    const { mark, kind } = feature;
    if (kind === 'area') {
      const centre = placed(feature.centre_m);
      return centre ? [{ mark, kind, centre_m: centre, area_m2: feature.area_m2, radius_m: feature.radius_m }] : [];
    }
    const runs: number[][][] = [[]];
    for (const point of densified(feature.points_m, stepM).map(placed)) {
      const last = runs[runs.length - 1].at(-1);
      // A line that crosses the seam of a whole world goes on from the other side.
      if (last && (!point || Math.abs(point[0] - last[0]) > roundM / 2)) runs.push([]);
      if (point) runs[runs.length - 1].push(point);
    }
    return runs
      .filter(({ length }) => length > 1)
      .map((points_m) => ({ mark, kind, width_m: feature.width_m, points_m }));
  });
}

/** Writes a mask for each mark that is painted, and the features. Returns the masks, for the manifest. */
export async function writeOverlay(writer: Writer, overlay: WorldOverlay, originHeightM: number, signal?: AbortSignal) {
  const [{ sheet }] = writer.ground.spools;
  const taken = new Set<string>();
  const masks = overlay.record.marks
    .filter(({ pixels }) => pixels > 0)
    .map(({ name, index }) => ({ mark: name, index, file: `overlay/${fileNameOf(name, taken, 'mark')}.png` }));
  for (const { index, file } of masks) {
    signal?.throwIfAborted();
    await writer.streaming(async (create) => {
      const out = new PngWriter(create(file), sheet.grid, 'grey');
      for (const row of maskRows(overlay, index, sheet)) out.add(pngStrip(row, 1));
      out.finish();
    });
  }
  const heightsAt = writer.heightSampler();
  const features = featuresOn(sheet, overlay.record, (place) => heightsAt(place) - originHeightM);
  const lines = features.map((feature) => `\n    ${JSON.stringify(feature)}`);
  writer.write(FEATURES_FILE, `{\n  "format_version": ${FORMAT_VERSION},\n  "features": [${lines}\n  ]\n}\n`);
  return masks.map(({ mark, file }) => ({ mark, file }));
}
