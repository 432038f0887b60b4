import { isOpaque, rgbOf, squaredDistance } from '../picture/colours.ts';
import { type Picture, pixelWords } from '../picture/picture.ts';
import { brightness, isBlue } from './hues.ts';

const MARGIN_DISTANCE = 36;
/** A margin is no wider than this share of the picture. */
const WIDEST_SHARE = 0.2;
/** A margin, two rules, the paper between them, and their soft edges. */
const MOST_BANDS = 8;

/** The picture within its margins and ruled borders; itself if it has none. */
export function withinFrame(picture: Picture): Picture {
  let inner = picture;
  for (let band = 0; band < MOST_BANDS; band++) inner = withinBand(inner) ?? inner;
  return inner;
}

/** What lies inside a band of the top row's colour, if that is an upright rectangle of more than one colour. */
function withinBand(picture: Picture): Picture | null {
  const { width, height } = picture;
  const words = pixelWords(picture);
  const topRow = Array.from(words.subarray(0, width), rgbOf).sort((a, b) => brightness(a) - brightness(b));
  const margin = topRow[width >> 1];
  // Sea with a rectangle of land in it is a map.
  if (!isOpaque(words[0]) || (isBlue(margin) && Math.max(...margin) > 100)) return null;
  const shareUnlike = (rgb: number[], start: number, step: number, count: number) => {
    let unlike = 0;
    for (let i = 0; i < count; i++) if (squaredDistance(words[start + i * step], rgb) > MARGIN_DISTANCE ** 2) unlike++;
    return unlike / count;
  };
  const depthOf = (lines: number, shareAt: (line: number) => number) => {
    for (let line = 1; line < WIDEST_SHARE * lines; line++) if (shareAt(line) > 0.58) return line;
    return 0;
  };
  const top = depthOf(height, (y) => shareUnlike(margin, y * width, 1, width));
  const bottom = depthOf(height, (y) => shareUnlike(margin, (height - 1 - y) * width, 1, width));
  const left = depthOf(width, (x) => shareUnlike(margin, x, width, height));
  const right = depthOf(width, (x) => shareUnlike(margin, width - 1 - x, width, height));
  if (!(top && bottom && left && right)) return null;

  const [across, down, first] = [width - left - right, height - top - bottom, top * width + left];
  const sides = [
    shareUnlike(margin, first, 1, across),
    shareUnlike(margin, first + (down - 1) * width, 1, across),
    shareUnlike(margin, first, width, down),
    shareUnlike(margin, first + across - 1, width, down),
  ];
  // The lines of a graticule run on to the picture's edge.
  const isGrid = top > 3 && shareUnlike(margin, left, width, top) > 0.8;
  const isPlain = [1, 2, 3, 4, 5].every(
    (sixth) => shareUnlike(rgbOf(words[first]), first + Math.floor((sixth * down) / 6) * width, 1, across) === 0,
  );
  if (isGrid || isPlain || sides.some((share) => share < 0.9)) return null;
  const rgba = new Uint8Array(4 * across * down);
  for (let y = 0, from = 4 * first; y < down; y++, from += 4 * width) {
    rgba.set(picture.rgba.subarray(from, from + 4 * across), 4 * y * across);
  }
  return { name: picture.name, width: across, height: down, rgba };
}
