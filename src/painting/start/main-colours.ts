/** The colours that a picture was painted in, as opposed to the blends along their edges. */
import { isOpaque, rgbOf, squaredDistance, squaredDistanceToBlend, wordOf } from '../picture/colours.ts';
import { type Picture, pixelWords } from '../picture/picture.ts';
import type { Rgb } from '../settings/shared-fields.ts';

export interface MainColour {
  readonly rgb: Rgb;
  pixels: number;
  /** Whether it fills any ground. If not, it is found only in lines a pixel or two wide. */
  readonly isFlat: boolean;
  /** Whether the picture has so few colours that each was painted on purpose. */
  readonly isExact?: boolean;
}

/** A picture with more colours than this has been smoothed or compressed, and near colours in it are one colour. */
const MOST_EXACT_COLOURS = 254;
const MOST_GUESSED_COLOURS = 32;
const SAME_COLOUR_DISTANCE = 24;
const LEAST_GUESSED_SHARE = 2e-4;
const EVEN_DISTANCE = 6;
/** On grainy paper, ground is even if neighbours differ by no more than this many times what is usual. */
const GRAIN = 1.5;
const BLEND_DISTANCE = 3;
/** A colour that is nowhere flat must be this far from every blend of those that are, or JPEG may have made it. */
const LINE_DISTANCE = 36;
const MOST_LINE_COLOURS = 8;
const LEAST_LINE_PX = 30;
const MOST_COLOURS_TRIED = 50_000;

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
  const even = isExact ? 0 : Math.max(EVEN_DISTANCE ** 2, GRAIN ** 2 * usualSquaredStep(words));
  const isLike = (word: number, other: number) =>
    word === other || (!isExact && squaredDistance(other, rgbOf(word)) <= even);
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

  const flat = found.filter((colour) => solid[colour] > 0).sort((a, b) => solid[b] - solid[a]);
  const grounds = isExact
    ? flat.map((colour) => ({ rgb: rgbOf(colour), pixels: counts[colour], isFlat: true }))
    : clustered(flat, solid, Math.max(SAME_COLOUR_DISTANCE ** 2, even), true)
        .filter(({ pixels }) => pixels > LEAST_GUESSED_SHARE * words.length)
        .slice(0, MOST_GUESSED_COLOURS);
  const isBlend = (colour: number, among: MainColour[], distance: number) =>
    among.some((a, i) => among.slice(i).some((b) => squaredDistanceToBlend(colour, a.rgb, b.rgb) < distance ** 2));
  const tolerance = isExact ? BLEND_DISTANCE : LINE_DISTANCE;
  const unexplained = found
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, MOST_COLOURS_TRIED)
    .filter((colour) => !isBlend(colour, grounds, tolerance));
  const lines = clustered(unexplained, counts, isExact ? 0 : LINE_DISTANCE ** 2, false).filter(
    ({ pixels }) => isExact || pixels >= LEAST_LINE_PX,
  );
  // The soft edge of a line is a blend of the line's colour with the ground's.
  const isSoftEdge = ({ rgb }: MainColour) =>
    lines.some(
      (line) =>
        line.rgb !== rgb &&
        grounds.some(
          (ground) =>
            squaredDistanceToBlend(wordOf(rgb), ground.rgb, line.rgb) < tolerance ** 2 &&
            squaredDistance(wordOf(rgb), ground.rgb) < squaredDistance(wordOf(line.rgb), ground.rgb),
        ),
    );
  const kept = lines.filter((line) => !isSoftEdge(line)).slice(0, isExact ? undefined : MOST_LINE_COLOURS);
  return [...grounds, ...kept].map((colour) => ({ ...colour, isExact })).sort((a, b) => b.pixels - a.pixels);
}

/** Gathers colours, given commonest first, round the first of each kind. The largest cluster comes first. */
function clustered(colours: number[], counts: Uint32Array, squaredReach: number, isFlat: boolean): MainColour[] {
  const clusters: MainColour[] = [];
  for (const colour of colours) {
    const near = clusters.find(({ rgb }) => squaredDistance(colour, rgb) < squaredReach);
    if (near) near.pixels += counts[colour];
    else clusters.push({ rgb: rgbOf(colour), pixels: counts[colour], isFlat });
  }
  return clusters.sort((a, b) => b.pixels - a.pixels);
}

/** The median squared difference between neighbours, from a sample. */
function usualSquaredStep(words: Int32Array): number {
  const steps = Float64Array.from({ length: 1001 }, (_, i) => {
    const at = Math.floor((i * (words.length - 2)) / 1000);
    return squaredDistance(words[at], rgbOf(words[at + 1]));
  });
  return steps.sort()[500];
}
