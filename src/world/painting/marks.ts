import { InputError } from '../../input/errors.ts';
import type { OverlayLegend } from '../settings/overlay-legend.ts';
import { isOpaque, nearestColour, type Picture, pixelWords, squaredDistance } from './picture.ts';

export interface Marks {
  /** For each pixel, its mark's place in the overlay legend counted from 1, or 0 for none. */
  readonly marks: Uint8Array;
  /** Opaque pixels that are near no mark. */
  readonly droppedPx: number;
}

export function readMarks(overlay: Picture, legend: OverlayLegend, painting: { width: number; height: number }): Marks {
  if (overlay.width !== painting.width || overlay.height !== painting.height) {
    const sizes = `is ${overlay.width} × ${overlay.height}, and the painting ${painting.width} × ${painting.height}`;
    throw new InputError(`${sizes}; an overlay must be the size of its painting`, { file: overlay.name });
  }
  const words = pixelWords(overlay);
  const colours = legend.marks.map(({ rgb }) => rgb);
  const marks = new Uint8Array(words.length);
  let droppedPx = 0;
  for (let i = 0, lastWord = 0, mark = 0; i < words.length; i++) {
    const word = words[i];
    if (!isOpaque(word)) continue;
    if (word !== lastWord) {
      const nearest = nearestColour(word, colours);
      mark = nearest >= 0 && squaredDistance(word, colours[nearest]) <= legend.match_distance ** 2 ? nearest + 1 : 0;
      lastWord = word;
    }
    marks[i] = mark;
    if (mark === 0) droppedPx++;
  }
  return { marks, droppedPx };
}
