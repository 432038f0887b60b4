/** Compass roses, scale bars and keys, which stand on the sea as islands do. */
import type { ClassRaster } from '../picture/class-raster.ts';
import { type Figure, Figures, INK, linePx } from './figures.ts';
import { brightness } from './hues.ts';
import type { MainColour } from './main-colours.ts';

/** A figure on the sea with a larger share of ink is lettering, with specks of other colours in its soft edge. */
const MOST_ISLAND_INK = 0.85;
/** A rose, a scale bar or a key covers no more of the picture than this. */
const MOST_ORNAMENT_SHARE = 0.08;

/**
 * For each figure that stands on the sea, whether it is an ornament: a star, or ruled in ink and either an upright
 * box, or round and the same when turned half about. `isDrawn` flags the pixels that are ink.
 */
export function findOrnaments(raster: ClassRaster, figures: Figures, isDrawn: (at: number) => boolean): boolean[] {
  const { width, height } = raster;
  const inks = figures.count(isDrawn);
  return figures.all.map((figure, patch) => {
    const { area, left, right, top, bottom } = figure;
    const [across, down] = [right - left, bottom - top];
    const isSmall = figure.onEdge === 0 && area < MOST_ORNAMENT_SHARE * width * height;
    if (!isSmall || Math.max(across, down) < 3 * linePx(raster)) return false;
    const isRuled = inks[patch] > figure.border / 2;
    if (isRuled && area > 0.95 * across * down) return true;
    if (Math.abs(across / down - 1) > 0.1 || !figures.holdsMiddle(patch)) return false;

    let [turned, middleInk] = [0, 0];
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        if (figures.at(x, y) !== patch) continue;
        if (figures.at(left + right - 1 - x, top + bottom - 1 - y) === patch) turned++;
        const fromMiddle = Math.max(Math.abs(2 * x + 1 - left - right), Math.abs(2 * y + 1 - top - bottom));
        if (fromMiddle < across / 3 && isDrawn(y * width + x)) middleInk++;
      }
    }
    const isStar = turned > 0.9 * area && area < 0.3 * across * down;
    // A round island has its outline, and no ink at its middle.
    return isStar || (isRuled && turned > 0.8 * area && middleInk > 0.15 * (across / 3) ** 2);
  });
}

/** Ornaments go whole, colours and all. */
export function markOrnaments(raster: ClassRaster, colours: readonly MainColour[], waters: readonly number[]): void {
  const isInked = (at: number) => raster.classes[at] === INK;
  const figures = new Figures(raster, (colour) => !waters.includes(colour));
  figures.paint(findOrnaments(raster, figures, isInked).map((isOrnament) => isOrnament && INK));
  markBlanks(raster, colours);
  figures.paint(figures.count(isInked).map((inkPx, patch) => inkPx > MOST_ISLAND_INK * figures.areas[patch] && INK));
}

/** White hard against ink is the glow round letters, or the blanks of a scale bar. */
function markBlanks(raster: ClassRaster, colours: readonly MainColour[]): void {
  const { width, classes } = raster;
  const sumOf = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);
  for (const [colour, { rgb }] of colours.entries()) {
    if (brightness(rgb) < 225) continue;
    const figures = new Figures(raster, (each) => each === colour);
    const byInk = figures.count((at) => [1, -1, width, -width].some((step) => classes[at + step] === INK));
    const isGlow = sumOf(byInk) > 0.25 * sumOf(figures.areas);
    const isBlank = ({ area, left, right, top, bottom }: Figure) =>
      bottom - top < 3 * linePx(raster) && area > 0.85 * (right - left) * (bottom - top);
    figures.paint(figures.all.map((figure, patch) => (isGlow || (byInk[patch] > 0 && isBlank(figure))) && INK));
  }
}
