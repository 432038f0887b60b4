/** A painted world's forests, towns and roads, in the frame of an export. */

import { wrap } from '../../core/math/curves.ts';
import type { MarkRaster } from '../../painting/overlay/pieces.ts';
import type { OverlayRecord } from '../../painting/overlay/record.ts';
import type { WorldOverlay } from '../../scene/bake/overlay.ts';
import { fileNameOf } from './file-names.ts';
import { densified, listsText } from './lines.ts';
import { eastOf, northOf, type Pair, type Sheet, wholeOf } from './sheet.ts';
import type { Writer } from './writer.ts';

export const FEATURES_FILE = 'overlay/features.json';

function featuresOn(sheet: Sheet, record: OverlayRecord, heightAt: (place: Pair) => number) {
  const { circumference_m: roundM } = record;
  const stepM = Math.max(record.pixel_m, sheet.spacingM);
  const placed = ([x, southM]: readonly number[]) => {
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
export async function writeOverlay(writer: Writer, overlay: WorldOverlay) {
  const { sheet } = writer;
  const taken = new Set<string>();
  const masks = overlay.record.marks
    .filter(({ pixels }) => pixels > 0)
    .map(({ name, index }) => ({ mark: name, index, file: `overlay/${fileNameOf(name, taken, 'mark')}.png` }));
  const sheetOf = { raster: overlay.marks as MarkRaster, pixelM: overlay.record.pixel_m };
  await writer.images(
    masks.map(({ index, file }) => ({ kind: 'mark', name: file, tile: wholeOf(sheet), mark: { ...sheetOf, index } })),
  );
  const features = featuresOn(sheet, overlay.record, (place) => writer.heightAt(place));
  writer.write(FEATURES_FILE, listsText({ features }));
  return masks.map(({ mark, file }) => ({ mark, file }));
}
