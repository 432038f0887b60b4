import { InputError } from '../../core/input/errors.ts';
import { mix } from '../../core/math/hash.ts';
import { sharedArray } from '../../core/shared-array.ts';
import type { OverlayLegend } from '../settings/overlay-legend.ts';
import { isOpaque, nearestColour, squaredDistance } from './colours.ts';
import { type Picture, pixelWords, type Size } from './picture.ts';

export interface Marks {
  /** For each pixel, its mark's place in the overlay legend counted from 1, or 0 for none. */
  readonly marks: Uint8Array;
  /** 1 for each pixel that is painted and yet no mark: too faint, or near none. Null if there is no such pixel. */
  readonly strays: Uint8Array | null;
  /** Opaque pixels that are near no mark. */
  readonly droppedPx: number;
  /** For each mark of the legend, a hash of where it lies; 0 if it is nowhere. */
  readonly hashes: readonly number[];
}

export function checkOverlaySize(overlay: Omit<Picture, 'rgba'>, painting: Size): void {
  if (overlay.width !== painting.width || overlay.height !== painting.height) {
    const sizes = `is ${overlay.width} × ${overlay.height}, and the painting ${painting.width} × ${painting.height}`;
    throw new InputError(`${sizes}; an overlay must be the size of its painting`, { file: overlay.name });
  }
}

export function readMarks(overlay: Picture, legend: OverlayLegend, painting: Size): Marks {
  checkOverlaySize(overlay, painting);
  const words = pixelWords(overlay);
  const colours = legend.marks.map(({ rgb }) => rgb);
  const marks = sharedArray(Uint8Array, words.length);
  const hashes = colours.map(() => 0);
  let strays: Uint8Array | null = null;
  let droppedPx = 0;
  for (let start = 0, end = 0; start < words.length; start = end) {
    const word = words[start];
    while (end < words.length && words[end] === word) end++;
    if (word >>> 24 === 0) continue;
    const nearest = isOpaque(word) ? nearestColour(word, colours) : -1;
    if (nearest >= 0 && squaredDistance(word, colours[nearest]) <= legend.match_distance ** 2) {
      marks.fill(nearest + 1, start, end);
      hashes[nearest] = mix(mix(hashes[nearest], start), end) || 1;
    } else {
      strays ??= sharedArray(Uint8Array, words.length);
      strays.fill(1, start, end);
      if (isOpaque(word)) droppedPx += end - start;
    }
  }
  return { marks, strays, droppedPx, hashes };
}
