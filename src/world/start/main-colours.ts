/** The colours that a picture was painted in, as opposed to the blends along their edges. */
import { isOpaque, rgbOf, squaredDistance } from '../painting/colours.ts';
import { type Picture, pixelWords } from '../painting/picture.ts';
import type { Rgb } from '../settings/shared-fields.ts';

export interface MainColour {
  readonly rgb: Rgb;
  pixels: number;
}

/** A picture with more colours than this has been smoothed or compressed, and near colours in it are one colour. */
const MOST_EXACT_COLOURS = 255;
const MOST_GUESSED_COLOURS = 32;
const SAME_COLOUR_DISTANCE = 24;
const LEAST_GUESSED_SHARE = 2e-4;
const EVEN_DISTANCE = 6;
const BLEND_DISTANCE = 3;

/** Commonest first. */
export function mainColours(picture: Picture): MainColour[] {
  const { width } = picture;
  const words = pixelWords(picture);
  const counts = new Uint32Array(2 ** 24);
  const found: number[] = [];
  for (let at = 0; at < words.length; at++) {
    if (isOpaque(words[at]) && counts[words[at] & 0xffffff]++ === 0) found.push(words[at] & 0xffffff);
  }
  const isExact = found.length <= MOST_EXACT_COLOURS;
  const isLike = (word: number, other: number) =>
    word === other || (!isExact && squaredDistance(other, rgbOf(word)) <= EVEN_DISTANCE ** 2);
  const solid = new Uint32Array(2 ** 24);
  for (let at = width; at < words.length - width; at++) {
    const word = words[at];
    const isEven =
      isLike(word, words[at - 1]) &&
      isLike(word, words[at + 1]) &&
      isLike(word, words[at - width]) &&
      isLike(word, words[at + width]);
    if (isEven && isOpaque(word)) solid[word & 0xffffff]++;
  }

  if (isExact) {
    const painted = found.filter((colour) => solid[colour] > 0).map(rgbOf);
    return found
      .filter((colour) => solid[colour] > 0 || !painted.some((a) => painted.some((b) => isBlend(rgbOf(colour), a, b))))
      .map((colour) => ({ rgb: rgbOf(colour), pixels: counts[colour] }))
      .sort((a, b) => b.pixels - a.pixels);
  }
  const clusters: MainColour[] = [];
  for (const colour of found.filter((each) => solid[each] > 0).sort((a, b) => solid[b] - solid[a])) {
    const near = clusters.find(({ rgb }) => squaredDistance(colour, rgb) < SAME_COLOUR_DISTANCE ** 2);
    if (near) near.pixels += solid[colour];
    else clusters.push({ rgb: rgbOf(colour), pixels: solid[colour] });
  }
  return clusters
    .filter(({ pixels }) => pixels > LEAST_GUESSED_SHARE * words.length)
    .sort((a, b) => b.pixels - a.pixels)
    .slice(0, MOST_GUESSED_COLOURS);
}

/** Whether a colour lies on the line between two others. */
function isBlend(rgb: Rgb, a: Rgb, b: Rgb): boolean {
  const dot = (u: Rgb, v: Rgb) => u.reduce((sum, channel, i) => sum + (channel - a[i]) * (v[i] - a[i]), 0);
  const share = dot(rgb, b) / dot(b, b);
  return share > 0 && share < 1 && dot(rgb, rgb) - share * dot(rgb, b) < BLEND_DISTANCE ** 2;
}
