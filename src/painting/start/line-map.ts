/** A map that is only ink on paper. The paper round its edge is sea, and what its coastlines enclose is land. */
import { InputError } from '../../core/input/errors.ts';
import { siteDistances } from '../../core/math/distance.ts';
import type { ClassRaster } from '../picture/class-raster.ts';
import {
  dissolveInk,
  type Figure,
  Figures,
  figuresNear,
  forEachMeeting,
  INK,
  isInLine,
  linePx,
  spread,
} from './figures.ts';
import { findOrnaments } from './ornaments.ts';

const [SEA, LAND] = [0, 1];
/** An islet's outline is nearly all of it, as a letter's is, but spreads less than this. */
const ROUND_SPREAD = 1.25;

/** Repaints a raster of paper and `INK` as 0 for sea and 1 for land. */
export function fillLineMap(raster: ClassRaster, file: string): void {
  const { width, height, classes } = raster;
  const drawn = classes.map((colour) => Number(colour === INK));
  eraseRuledLines({ width, height, classes: drawn });
  // A pen leaves small gaps, and paper would leak between the corners of a fine line.
  const thickenPx = 1 + Math.min(width, height) / 400;
  const distances = siteDistances(drawn, { width, height });
  for (let at = 0; at < classes.length; at++) classes[at] = distances[at] <= thickenPx ? INK : SEA;

  const fields = new Figures(raster, (colour) => colour === SEA);
  const sea = fields.all.reduce((best, { onEdge }, field) => (onEdge > fields.all[best].onEdge ? field : best), 0);
  const refuse = (reason: string) => {
    throw new InputError(`has only outlines, and ${reason}; fill the land with a colour`, { file });
  };
  if (!(fields.all[sea]?.onEdge > 0.7 * 2 * (width + height)))
    refuse('they run off its edges, so either side may be sea');
  fields.paint(fields.all.map((_, field) => field !== sea && LAND));

  const figures = new Figures(raster, (colour) => colour !== SEA);
  const enclosed = figures.count((at) => classes[at] === LAND);
  const open = figures.all.find(({ left, right, top, bottom, area, onEdge }, patch) => {
    const [across, down] = [right - left, bottom - top];
    const isLarge = Math.min(across, down) > Math.min(width, height) / 6;
    const isFrame = across > 0.9 * width && down > 0.9 * height;
    return isLarge && !isFrame && onEdge === 0 && area < 0.15 * across * down && !figures.holdsMiddle(patch);
  });
  if (open) refuse(`the one that starts at ${open.left}, ${open.top} is not closed`);
  const ornaments = findOrnaments(raster, figures, (at) => drawn[at] === 1);
  const letters = findLetters(figures.all, enclosed, height);
  const lakes = findLakes(raster, fields, sea);
  fields.paint(lakes.map((isLake) => isLake && SEA));
  figures.paint(figures.all.map((_, patch) => (ornaments[patch] || letters[patch]) && SEA));
  if (!classes.includes(LAND)) refuse('none of them is a closed coast');
  dissolveInk(raster);
}

/** A graticule would cut the sea into fields. Its lines go, but for where others cross them. */
function eraseRuledLines({ width, height, classes: drawn }: ClassRaster): void {
  const erased: number[] = [];
  const scan = (start: number, along: number, count: number, across: number) => {
    const line = Array.from({ length: count }, (_, i) => start + i * along).filter((at) => drawn[at]);
    if (line.length < 0.9 * count) return;
    for (const at of line) erased.push(at, across);
  };
  for (let y = 0; y < height; y++) scan(y * width, 1, width, width);
  for (let x = 0; x < width; x++) scan(x, width, height, 1);
  for (let i = 0; i < erased.length; i += 2) drawn[erased[i]] = 0;
  const isCrossed = (at: number, across: number) =>
    [-1, 1].every((way) => [1, 2, 3].some((step) => drawn[at + way * step * across]));
  const crossings = erased.filter((at, i) => i % 2 === 0 && isCrossed(at, erased[i + 1]));
  for (const at of crossings) drawn[at] = 1;
}

/** A figure that is mostly ink is a letter or a word, and so is one of the same height beside it, such as an O. */
function findLetters(figures: readonly Figure[], enclosed: readonly number[], height: number): boolean[] {
  const isRound = (figure: Figure) => spread(figure) < ROUND_SPREAD;
  const letters = figures.map((figure, patch) => enclosed[patch] <= (isRound(figure) ? 0 : 0.12 * figure.area));
  const words = figures.map((figure, patch) => (letters[patch] ? figure : null));
  return figures.map(
    (figure, patch) =>
      letters[patch] ||
      (figure.bottom - figure.top < height / 6 &&
        figuresNear(words, patch).some((word) => word && isInLine(figure, word))),
  );
}

/** A lake has one neighbour, which is land. A country has the sea, or several; and a letter's eye is too small. */
function findLakes(raster: ClassRaster, fields: Figures, sea: number): boolean[] {
  const { width } = raster;
  const fieldAt = (at: number) => fields.at(at % width, Math.floor(at / width));
  const isLarge = (field: number) => fields.areas[field] > 4 * linePx(raster) ** 2;
  const neighbours = fields.all.map(() => new Set<number>());
  forEachMeeting(raster, 2 * linePx(raster), (before, after) => {
    const [a, b] = [fieldAt(before), fieldAt(after)];
    if (a === b || !isLarge(a) || !isLarge(b)) return;
    neighbours[a].add(b);
    neighbours[b].add(a);
  });
  return neighbours.map((others, field) => {
    const outer = [...others].filter((other) => !holds(fields.all[field], fields.all[other]));
    return field !== sea && outer.length === 1 && outer[0] !== sea;
  });
}

const holds = (outer: Figure, inner: Figure) =>
  outer.left < inner.left && outer.right > inner.right && outer.top < inner.top && outer.bottom > inner.bottom;
