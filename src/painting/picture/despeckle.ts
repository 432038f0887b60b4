/**
 * Where two colours were blended, by a soft brush or by JPEG, the blend is often nearest to a third class. Such a
 * ribbon is a pixel or two wide, but coast roughening and stroke dissolving would both spread it.
 */
import { borderColumns, viewOf } from '../../core/math/runs.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import type { ClassRaster, Ink } from './class-raster.ts';
import { isOpaque, squaredDistance, squaredDistanceToBlend } from './colours.ts';

/** How far from a blended pixel the colours that it was mixed from are looked for. */
const REACH_PX = 4;
/** A pixel this close to solid ground of its own class is that ground's edge. */
const EDGE_PX = 2;
/** A thin feature inside one other class is real if its colour is this many times nearer to its own class. */
const CLEAR_MATCH = 4;
/** So is one between others, such as a beach, if no blend of theirs comes this near to its colour either. */
const BLEND_DISTANCE = 28;

/** Gives ribbons and specks to the classes around them, and returns how many pixels changed. */
export function despeckle({ width, height, classes }: ClassRaster, words: Int32Array, inks: readonly Ink[]): number {
  const indexAt = (x: number, y: number) =>
    Math.min(Math.max(y, 0), height - 1) * width + (x < 0 ? x + width : x >= width ? x - width : x);
  const classAt = (x: number, y: number) => classes[indexAt(x, y)];
  const misfit = (at: number, index: number) => {
    const { rgb } = inks[index];
    return rgb ? squaredDistance(words[at], rgb) : Infinity;
  };
  const bestFit = (at: number, candidates: number[]) =>
    candidates.reduce((best, other) => (misfit(at, other) < misfit(at, best) ? other : best));

  /** The middle of a 3 × 3 square of one class. */
  const isSolid = (x: number, y: number, index: number) => {
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) if (classAt(x + dx, y + dy) !== index) return false;
    }
    return true;
  };

  /** An exact colour was painted on purpose, so it goes only as a line between two others, and never moves a shore. */
  const mendExact = (x: number, y: number, own: number) => {
    for (let across = 0; across < 2; across++) {
      const [a, b] = [classAt(x - across, y - 1 + across), classAt(x + across, y + 1 - across)];
      if (a === own || b === own || a === b) continue;
      const alike = [a, b].filter((index) => inks[index].sea === inks[own].sea && !inks[index].stroke);
      if (alike.length > 0) return bestFit(y * width + x, alike);
    }
    return own;
  };

  /** Pixels of thin classes that no blend explains. Their paler neighbours stay with them. */
  const thin = new Set<number>();
  const isNoBlend = (at: number, own: number, around: number[]) => {
    const colours = around.flatMap((index) => (inks[index].rgb ? [inks[index].rgb] : []));
    const least = Math.max(BLEND_DISTANCE ** 2, 4 * misfit(at, own));
    return colours.every((from) => colours.every((to) => squaredDistanceToBlend(words[at], from, to) > least));
  };

  const mendBlend = (x: number, y: number, own: number) => {
    for (let dy = -EDGE_PX; dy <= EDGE_PX; dy++) {
      for (let dx = -EDGE_PX; dx <= EDGE_PX; dx++) {
        if (classAt(x + dx, y + dy) === own && isSolid(x + dx, y + dy, own)) return own;
      }
    }
    const around: number[] = [];
    for (let dy = -REACH_PX; dy <= REACH_PX; dy++) {
      for (let dx = -REACH_PX; dx <= REACH_PX; dx++) {
        const index = classAt(x + dx, y + dy);
        if (index === own || around.includes(index)) continue;
        if (inks[index].stroke || isSolid(x + dx, y + dy, index)) around.push(index);
      }
    }
    const at = y * width + x;
    if (around.length === 0) return own;
    if (around.length === 1 && CLEAR_MATCH ** 2 * misfit(at, own) < misfit(at, around[0])) return own;
    if (around.length === 1 || !isNoBlend(at, own, around)) return bestFit(at, around);
    thin.add(at);
    return own;
  };

  const changes: number[] = [];
  const view = viewOf(classes);
  for (let y = 0; y < height; y++) {
    for (const x of borderColumns(view, width, y)) {
      const at = y * width + x;
      const own = classes[at];
      if (inks[own].stroke || !isOpaque(words[at])) continue;
      const isExact = squaredDistance(words[at], inks[own].rgb as Rgb) === 0;
      const mended = isExact ? mendExact(x, y, own) : mendBlend(x, y, own);
      if (mended !== own) changes.push(at, mended);
    }
  }
  const beside = [-1, 0, 1].flatMap((dy) => [dy * width - 1, dy * width, dy * width + 1]);
  let changed = 0;
  for (let i = 0; i < changes.length; i += 2) {
    const at = changes[i];
    if (beside.some((step) => thin.has(at + step) && classes[at + step] === classes[at])) continue;
    classes[at] = changes[i + 1];
    changed++;
  }
  return changed;
}
