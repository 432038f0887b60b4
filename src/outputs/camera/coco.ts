/** Annotations in COCO's format for object detection, with masks as uncompressed run lengths. */
import type { Truth } from './shutter.ts';

const KINDS = ['boulders', 'craters'] as const;

export const CATEGORIES = [
  { id: 1, name: 'boulder', supercategory: 'terrain' },
  { id: 2, name: 'crater', supercategory: 'terrain' },
];

/** What some rows of a frame show of one boulder or crater. */
export interface Sighting {
  readonly category: number;
  readonly id: number;
  readonly listed: object;
  /** Pairs of a first pixel and a length. Pixels are counted down the whole frame's columns. */
  readonly runs: number[];
}

export function sightingsIn(truth: Truth, width: number, firstRow: number, frameHeight: number): Sighting[] {
  return KINDS.flatMap((kind, index) => {
    const ids = truth[kind];
    const rows = ids.length / width;
    const found = new Map<number, Sighting>();
    for (const [id, listed] of truth.listed[kind]) found.set(id, { category: index + 1, id, listed, runs: [] });
    for (let column = 0; column < width && found.size > 0; column++) {
      for (let row = 0, start = 0; row < rows; start = row) {
        const id = ids[row * width + column];
        do row++;
        while (row < rows && ids[row * width + column] === id);
        if (id !== 0) found.get(id)?.runs.push(column * frameHeight + firstRow + start, row - start);
      }
    }
    return [...found.values()];
  });
}

/** One annotation, less its own id, for each thing that the sightings of a frame's parts add up to. */
export function annotationsOf(
  sightings: readonly Sighting[],
  size: { width: number; height: number },
  leastArea: number,
) {
  const { width, height } = size;
  const things = new Map<string, Sighting[]>();
  for (const sighting of sightings) {
    const key = `${sighting.category} ${sighting.id}`;
    things.set(key, [...(things.get(key) ?? []), sighting]);
  }
  return [...things.values()].flatMap((parts) => {
    const flat = parts.flatMap(({ runs }) => runs);
    const runs = Array.from({ length: flat.length / 2 }, (_, run) => [flat[2 * run], flat[2 * run + 1]]);
    const counts: number[] = [];
    let [end, area, top, bottom] = [0, 0, height, 0];
    for (const [first, length] of runs.sort((a, b) => a[0] - b[0])) {
      if (first === end && counts.length > 0) counts[counts.length - 1] += length;
      else counts.push(first - end, length);
      [end, area] = [first + length, area + length];
      [top, bottom] = [Math.min(top, first % height), Math.max(bottom, (first % height) + length)];
    }
    if (area < leastArea) return [];
    if (end < width * height) counts.push(width * height - end);
    const [left, right] = [Math.floor(counts[0] / height), Math.ceil(end / height)];
    const [{ category, id, listed }] = parts;
    const [bbox, segmentation] = [[left, top, right - left, bottom - top], { size: [height, width], counts }];
    return [{ category_id: category, iscrowd: 0, area, bbox, feature: { id, ...listed }, segmentation }];
  });
}
