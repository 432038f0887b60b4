/** Finds what was drawn over a map's ground: outlines, borders, names and frames. */

import type { ClassRaster } from '../picture/class-raster.ts';
import { isOpaque, squaredDistance } from '../picture/colours.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { type Figure, Figures, figuresNear, INK, isInLine, linePx, spread } from './figures.ts';
import { isBlackOrWhite, isBlue, isInk } from './hues.ts';
import type { MainColour } from './main-colours.ts';

/** Letters and stars spread more than the first, and lines that run on more than the second. */
const [LETTER_SPREAD, LINE_SPREAD] = [2.2, 12];
/** Title letters and the points of a rose are no thicker than this share of the picture's shorter side. */
const BOLDEST_SHARE = 1 / 30;
/** A colour with this share of all that is not background is one of the main grounds. */
const MAIN_SHARE = 0.05;

interface Stroke extends Figure {
  readonly isBold: boolean;
  /** Nowhere much wider than a line. */
  readonly isThin: boolean;
  readonly isFrame: boolean;
  /** On a line with another of its colour. */
  readonly isInWord: boolean;
  /** Its pixels that touch the background, and that touch one of the main grounds. */
  readonly onBackground: number;
  readonly onGround: number;
}

/** Turns the linework into `INK`. The background is the colour that most of the picture's edge has. */
export function markLinework(raster: ClassRaster, colours: readonly MainColour[], background: number): void {
  const { width, height, classes } = raster;
  const reach = Math.ceil(linePx(raster) / 2) - 1;
  const square = [-reach, 0, reach].flatMap((dy) => [-reach, 0, reach].map((dx) => dy * width + dx));
  const beside = [1, -1, width, -width];
  const drawnPx = colours.reduce((sum, { pixels }, colour) => sum + (colour === background ? 0 : pixels), 0);
  const isMain = colours.map(
    ({ pixels, isFlat }, colour) => isFlat && colour !== background && pixels > MAIN_SHARE * drawnPx,
  );
  const found = colours.map((each, colour) => {
    if (colour === background || each.pixels === 0) return null;
    const figures = new Figures(raster, (other) => other === colour);
    const cores = figures.count((at) => square.every((step) => classes[at + step] === colour));
    const touching = (isOther: (index: number) => boolean) =>
      figures.count((at) => beside.some((step) => isOther(classes[at + step])));
    const onBackground = touching((index) => index === background);
    const onGround = touching((index) => index !== colour && isMain[index]);
    const strokes = figures.all.map((figure, patch): Stroke => {
      const { area, border, left, right, top, bottom } = figure;
      const isWide = right - left > 0.7 * width && bottom - top > 0.7 * height;
      const corners = [left + 1, right - 2].flatMap((x) => [top + 1, bottom - 2].map((y) => figures.at(x, y)));
      return {
        ...figure,
        isBold: (2 * area) / border > BOLDEST_SHARE * Math.min(width, height),
        isThin: cores[patch] < 0.03 * area,
        isFrame: isWide && area < 0.2 * width * height && corners.every((corner) => corner === patch),
        isInWord: figuresNear(figures.all, patch).some((other) => isInLine(figure, other)),
        onBackground: onBackground[patch],
        onGround: onGround[patch],
      };
    });
    const isInked = inkTest(strokes, each, colours[background], each.pixels > 0.3 * drawnPx);
    return { figures, paints: strokes.map((stroke) => (stroke.isFrame || isInked(stroke)) && INK) };
  });
  for (const each of found) each?.figures.paint(each.paints);
}

const isLetter = (stroke: Stroke) => spread(stroke) > LETTER_SPREAD;
const isLine = (stroke: Stroke) => stroke.isThin && spread(stroke) > LINE_SPREAD;
const isAfloat = ({ onGround, onBackground }: Stroke) => onGround < 0.25 * onBackground;
/** A beach lies between the sea and the land, all along it. */
const isFringe = (stroke: Stroke) =>
  isLine(stroke) &&
  Math.min(stroke.onGround, stroke.onBackground) > 0.3 * Math.max(stroke.onGround, stroke.onBackground);

/** Judges a colour by all its figures, so that an islet is safe in the colour of a land, and a full stop is not. */
function inkTest(strokes: Stroke[], colour: MainColour, background: MainColour, isCommon: boolean) {
  const areaOf = (chosen: Stroke[]) => chosen.reduce((sum, { area }) => sum + area, 0);
  const shareOf = (test: (stroke: Stroke) => boolean) => areaOf(strokes.filter(test)) / areaOf(strokes);
  const isPen = () => {
    // Small bold letters are blots, and only their rows give them away.
    if (!isCommon && shareOf((stroke) => stroke.isThin && stroke.isInWord && isAfloat(stroke)) > 0.75) return true;
    const isSpread = shareOf(isLetter) > 0.3 || !(colour.isFlat || colour.isExact);
    if (!isSpread || shareOf(({ isBold }) => isBold) > 0.5) return false;
    if (isInk(colour.rgb)) return shareOf((stroke) => stroke.isThin || (!isCommon && isAfloat(stroke))) > 0.6;
    if (isBlue(colour.rgb) && isBlue(background.rgb) && shareOf(isLine) > 0.7) return true;
    if (shareOf(isFringe) > 0.5) return false;
    // Ragged islands have the look of letters, but do not stand in rows.
    return (
      !colour.isFlat ||
      shareOf((stroke) => isAfloat(stroke) && (isLine(stroke) || (!isCommon && isLetter(stroke) && stroke.isInWord))) >
        0.4
    );
  };
  if (isPen()) return ({ isBold }: Stroke) => !isBold;
  // White may be both ice and lettering.
  return (stroke: Stroke) => isBlackOrWhite(colour.rgb) && stroke.isThin && isLetter(stroke);
}

const [HALO_DISTANCE, HALO_PX] = [24, 3];

/** The soft edge of linework is ink too, whichever colour it is nearest to. */
export function markHalo({ width, classes }: ClassRaster, words: Int32Array, shadesOf: readonly Rgb[][]): void {
  let front: number[] = [];
  for (let at = classes.indexOf(INK); at >= 0; at = classes.indexOf(INK, at + 1)) front.push(at);
  const isOff = (at: number) =>
    isOpaque(words[at]) && shadesOf[classes[at]]?.every((rgb) => squaredDistance(words[at], rgb) > HALO_DISTANCE ** 2);
  for (let step = 0; step < HALO_PX; step++) {
    const next: number[] = [];
    for (const at of front) {
      for (const beside of [at - 1, at + 1, at - width, at + width]) {
        if (!isOff(beside)) continue;
        classes[beside] = INK;
        next.push(beside);
      }
    }
    front = next;
  }
}
