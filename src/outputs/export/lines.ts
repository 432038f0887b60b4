/** Lines over an export, such as rivers and roads, as metres east, north and up. */
import type { Tile } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import { eastOf, northOf, type Sheet } from './sheet.ts';

/** Each point may have more values, which are interpolated too. */
export type Line = readonly (readonly number[])[];

const between = (from: readonly number[], to: readonly number[], way: number) =>
  from.map((part, axis) => lerp(part, to[axis], way));

/** The same line with points at most a step apart, so that it can follow the ground. */
export const densified = (points: Line, stepM: number): Line =>
  points.flatMap((to, at) => {
    if (at === 0) return [to];
    const from = points[at - 1];
    const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / stepM);
    return Array.from({ length: steps }, (_, step) => between(from, to, (step + 1) / steps));
  });

/** The stretches of a line that lie among a tile's samples (Liang and Barsky 1984). */
export function stretchesOver(sheet: Sheet, { column, row, width, height }: Tile, points: Line): Line[] {
  const least = [eastOf(sheet, column), northOf(sheet, row + height - 1)];
  const most = [eastOf(sheet, column + width - 1), northOf(sheet, row)];
  const stretches: (readonly number[])[][] = [];
  let isOpen = false;
  for (let at = 1; at < points.length; at++) {
    const [from, to] = [points[at - 1], points[at]];
    let [enters, leaves] = [0, 1];
    for (let axis = 0; axis < 2; axis++) {
      const run = to[axis] - from[axis] || Number.MIN_VALUE;
      const [one, other] = [(least[axis] - from[axis]) / run, (most[axis] - from[axis]) / run];
      enters = Math.max(enters, Math.min(one, other));
      leaves = Math.min(leaves, Math.max(one, other));
    }
    if (enters < leaves) {
      if (!isOpen) stretches.push([between(from, to, enters)]);
      stretches[stretches.length - 1].push(leaves === 1 ? to : between(from, to, leaves));
    }
    isOpen = enters < leaves && leaves === 1;
  }
  return stretches;
}

export const toMillimetres = (points: Line): Line =>
  points.map((point) => point.map((metres) => Math.round(1000 * metres) / 1000));

const FORMAT_VERSION = 1;

/** JSON with a line for each item of each list. An item that is text is JSON already. */
export function listsText(lists: Record<string, readonly (object | string)[]>): string {
  const listOf = ([name, items]: [string, readonly (object | string)[]]) =>
    `,\n  "${name}": [${items.map((item) => `\n    ${typeof item === 'string' ? item : JSON.stringify(item)}`)}\n  ]`;
  return `{\n  "format_version": ${FORMAT_VERSION}${Object.entries(lists).map(listOf).join('')}\n}\n`;
}
