/** Tells a heightmap from a painting in greys: its levels form a ramp, and neighbours differ by little. */
import { InputError } from '../../core/input/errors.ts';
import { isOpaque, rgbOf } from './colours.ts';
import { type Picture, pixelWords } from './picture.ts';

const MOST_ROWS_READ = 400;
/** JPEG may tint a grey by this much. */
const MOST_CHROMA = 8;
const LEAST_LEVELS = 12;

export function isGreyRelief(picture: Picture): boolean {
  const { width, height } = picture;
  const words = pixelWords(picture);
  const rows: number[][] = [];
  let [lowest, highest] = [255, 0];
  for (let y = 0; y < height; y += Math.ceil(height / MOST_ROWS_READ)) {
    const levels: number[] = [];
    for (const word of words.subarray(y * width, (y + 1) * width)) {
      if (!isOpaque(word)) continue;
      const [red, green, blue] = rgbOf(word);
      if (Math.abs(red - green) > MOST_CHROMA || Math.abs(blue - green) > MOST_CHROMA) return false;
      levels.push(green);
      [lowest, highest] = [Math.min(lowest, green), Math.max(highest, green)];
    }
    rows.push(levels);
  }
  const gentleStep = Math.max(1, (highest - lowest) / 12);
  const onSlopes = new Uint32Array(256);
  let [gentle, steep] = [0, 0];
  for (const levels of rows) {
    for (let x = 1; x < levels.length; x++) {
      const step = Math.abs(levels[x] - levels[x - 1]);
      if (step > gentleStep) steep++;
      if (step > gentleStep || step === 0) continue;
      gentle++;
      onSlopes[levels[x]]++;
    }
  }
  // Paper's grain and JPEG's ringing are gentle too, but keep near a few levels.
  const ramp = onSlopes.filter((count) => count > gentle / 1000).length;
  return gentle > 4 * steep && ramp >= Math.max(LEAST_LEVELS, (highest - lowest) / 3);
}

export const HEIGHTMAP_ADVICE =
  'looks like a grey heightmap, and a painting holds classes, not heights. To keep its heights, make it the base of a ' +
  'config, with its own figures in metres: { "type": "raster", "path": "map.png", "cell_size": 10, "height_range": [0, 1000] }';

export const heightmapRefusal = ({ name }: Picture): InputError => new InputError(HEIGHTMAP_ADVICE, { file: name });
