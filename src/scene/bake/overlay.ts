/** What a world's overlay says of its ground: where woods stand, and where roads and towns are to be built. */

import { copyShared } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { type Files, withSlashes } from '../../core/input/files.ts';
import { wrap } from '../../core/math/curves.ts';
import type { Pair } from '../../formats/projection.ts';
import { type MarkRaster, tallyMarks } from '../../painting/overlay/pieces.ts';
import { type OverlayRecord, overlayRecord } from '../../painting/overlay/record.ts';
import { type Marks, readMarks } from '../../painting/picture/marks.ts';
import type { Mark } from '../../painting/settings/overlay-legend.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import { CachedField } from '../../terrain/cached-field.ts';
import type { PaintedMarks } from '../../terrain/fields.ts';
import { atScale, blurred } from '../../terrain/neighbourhood.ts';
import type { Prepared } from '../prepared.ts';
import { Levels } from './levels.ts';
import { fieldOf, Sheet, sampled } from './sheet.ts';
import type { BakeSource } from './source.ts';

export interface WorldOverlay {
  /** Absent until something is painted. */
  readonly marks: MarkRaster | undefined;
  readonly record: OverlayRecord;
}

type Found = Omit<Marks, 'strays'>;

const isForest = ({ name, kind, generate }: Mark) =>
  generate ? generate.kind === 'forest' : kind === 'area' && /forest|wood/i.test(name);

const isBuilt = ({ name, generate }: Mark) =>
  generate
    ? generate.kind === 'road' || generate.kind === 'settlement'
    : /road|track|street|town|village|city/i.test(name);

/** An area is outlined by its furthest pixel in each of these directions, within so many of its radii. */
const [OUTLINE_RAYS, OUTLINE_RADII] = [36, 2.5];

/** A road's centreline ends about this far short of the town that it is painted up to. */
const OUTLINE_MARGIN_PX = 2;

/** The overlay's picture, if it has one yet. `files` start in the manifest's folder. */
function pathOf({ manifest: { planet }, overlayLegend }: WorldSettings, files: Files): string | undefined {
  if (planet.overlay || !overlayLegend?.image) return planet.overlay ?? undefined;
  const path = withSlashes(planet.overlay_legend ?? '').replace(/[^/]*$/, '') + withSlashes(overlayLegend.image);
  const [, folder, name] = /^(.*\/|)(.*)$/s.exec(path) as string[];
  return files.list(folder).includes(name) ? path : undefined;
}

/** The picture is read only if it may hold woods, or once its marks are asked for, and by one thread for all. */
export async function openOverlay(
  { meta, sheet }: BakeSource,
  world: WorldSettings | undefined,
  files: Files,
  prepared: Prepared,
) {
  const legend = world?.overlayLegend;
  if (!world || !legend) return {};
  const { width, height } = meta.painting;
  const pixelM = sheet.circumferenceM / width;
  const pixels = new Sheet(sheet.shape, { width, height, cellM: pixelM }, sheet.circumferenceM);
  const path = pathOf(world, files);
  let reading: Promise<Found> | undefined;
  const read = () => {
    if (path === undefined) return undefined;
    const decode = files.decode ?? refuse([], 'is read only in Node');
    const decoded = async () => {
      const { marks, hashes, droppedPx } = readMarks(await decode(files.open(path)), legend, meta.painting);
      return { marks, counts: Float64Array.of(droppedPx, ...hashes) };
    };
    reading ??= prepared
      .read('overlay', decoded)
      .then(({ marks, counts: [droppedPx, ...hashes] }) => ({ marks, hashes, droppedPx }));
    return reading;
  };
  const recordOf = (found: Found | undefined, isWanted = (_name: string) => true) =>
    overlayRecord({
      overlayLegend: legend,
      marks: found?.marks ?? null,
      markTallies: tallyMarks(legend, found ?? null, meta.painting).map((tally, at) =>
        isWanted(legend.marks[at].name) ? tally : { ...tally, pieces: 0 },
      ),
      overlayDroppedPx: found?.droppedPx ?? 0,
      shape: { width, height, pixelM },
    }) as OverlayRecord;
  async function overlay(): Promise<WorldOverlay> {
    const found = await read();
    return { marks: found && { width, height, marks: found.marks }, record: recordOf(found) };
  }

  function outlineOf({ marks }: Found, index: number, [x, y]: number[], radius: number): number[][] {
    const corners = Array.from({ length: OUTLINE_RAYS }, (_, ray) => {
      const [east, south] = [Math.cos, Math.sin].map((part) => part((2 * Math.PI * ray) / OUTLINE_RAYS));
      let out = OUTLINE_RADII * radius;
      const markAt = () => marks[Math.floor(y + out * south) * width + wrap(Math.floor(x + out * east), width)];
      while (out > radius / 2 && markAt() !== index) out -= 0.25;
      return [x + (out + OUTLINE_MARGIN_PX) * east, y + (out + OUTLINE_MARGIN_PX) * south];
    });
    // Each corner moves toward its neighbours, which hides the pixels, and the notches where roads enter.
    const around = (ray: number, axis: number) => corners[wrap(ray, OUTLINE_RAYS)][axis];
    const rounded = corners.map((_, ray) =>
      [0, 1].map((axis) => (around(ray - 1, axis) + around(ray, axis) + around(ray + 1, axis)) / 3),
    );
    return [...rounded, rounded[0]];
  }

  const marks: PaintedMarks = {
    names: legend.marks.map(({ name }) => name),
    built: legend.marks.filter(isBuilt).map(({ name }) => name),
    async shapesOf(names) {
      const found = await read();
      if (!found) return [];
      const { features } = recordOf(found, (name) => names.includes(name));
      const inPixels = (place: number[]) => place.map((metres) => metres / pixelM);
      return features.map((feature) => {
        const line =
          feature.kind === 'path'
            ? feature.points_m.map(inPixels)
            : outlineOf(found, feature.index, inPixels(feature.centre_m), feature.radius_m / pixelM);
        const points = line.map(([column, row]): Pair => [pixels.xAt(column), pixels.yAt(row)]);
        return {
          name: feature.mark,
          isArea: feature.kind === 'area',
          widthM: 'width_m' in feature ? feature.width_m : null,
          points,
        };
      });
    },
  };

  const flags = Uint8Array.from([false, ...legend.marks.map(isForest)], Number);
  const found = flags.includes(1) && files.decode ? await read() : undefined;
  if (!found?.hashes.some((hash, at) => hash !== 0 && flags[at + 1])) return { marks, overlay };
  const woods = pixels.endless((tile) => {
    const out = new Float64Array(tile.width * tile.height);
    copyShared(found.marks, { column: 0, row: 0, width, height }, out, tile);
    for (let at = 0; at < out.length; at++) out[at] = flags[out[at]];
    return out;
  });
  // Blurred, so that the land and not the pixels shapes the edge of a wood.
  const [levels, { body }] = [new Levels(pixels, woods, 'bilinear', 'mean'), sheet];
  const blurredAt = atScale(1.5 * pixelM, (pitchM) =>
    blurred(body, new CachedField(body, pitchM, (nodes) => sampled(levels, nodes)), pitchM),
  );
  const woodland = fieldOf({ sample: (samples, out) => blurredAt(samples.spacingM).read(samples, out) });
  return { marks, woodland, overlay };
}
