/** The pixels that a tool covers, as stretches of rows. The left and right edges meet, unless the world is flat. */
import { wrap } from '../../../../core/math/curves.ts';
import type { Pixels } from '../../../shared/pixels.ts';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export type Cover = (start: number, count: number) => void;
type Size = Pick<Pixels, 'width' | 'height'> & { isFlat?: boolean };
type Span = [from: number, to: number];

const NOTHING: Span = [Infinity, -Infinity];

/** The middle of a pixel for an odd diameter and a corner for an even one, so that a dab is round and its true size. */
export function snapped({ x, y }: Point, diameterPx: number): Point {
  const snap = diameterPx % 2 === 1 ? (value: number) => Math.floor(value) + 0.5 : Math.round;
  return { x: snap(x), y: snap(y) };
}

function discSpan(centre: Point, radius: number, y: number): Span {
  const half = Math.sqrt(radius ** 2 - (y - centre.y) ** 2);
  return half >= 0 ? [centre.x - half, centre.x + half] : NOTHING;
}

/** A swept disc is convex, so a row's span runs between its crossings of the two ends and the two straight sides. */
function sweptSpan(from: Point, to: Point, radius: number, y: number): Span {
  const [first, last] = [discSpan(from, radius, y), discSpan(to, radius, y)];
  const span: Span = [Math.min(first[0], last[0]), Math.max(first[1], last[1])];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const reach = radius / Math.hypot(dx, dy);
  for (const side of [-reach, reach]) {
    const along = (y - from.y - side * dx) / dy;
    if (!(along >= 0 && along <= 1)) continue;
    const x = from.x - side * dy + along * dx;
    span[0] = Math.min(span[0], x);
    span[1] = Math.max(span[1], x);
  }
  return span;
}

const columnsOf = ([from, to]: Span): Span => [Math.ceil(from - 0.5), Math.floor(to - 0.5) + 1];

function coverRow({ width, isFlat }: Size, row: number, span: Span, cover: Cover): void {
  const [from, to] = isFlat ? [Math.max(0, span[0]), Math.min(width, span[1])] : span;
  if (!(to > from)) return;
  const [start, count] = [wrap(from, width), Math.min(width, to - from)];
  cover(row * width + start, Math.min(count, width - start));
  if (start + count > width) cover(row * width, start + count - width);
}

/** The pixels whose middles a round brush reaches on its way to `to`, less those under it at `from`. Null starts a stroke. */
export function sweep(size: Size, from: Point | null, to: Point, diameterPx: number, cover: Cover): void {
  const radius = diameterPx / 2;
  const start = from ?? to;
  const top = Math.max(0, Math.floor(Math.min(start.y, to.y) - radius));
  const bottom = Math.min(size.height, Math.ceil(Math.max(start.y, to.y) + radius));
  for (let row = top; row < bottom; row++) {
    const [left, right] = columnsOf(sweptSpan(start, to, radius, row + 0.5));
    const done = from ? columnsOf(discSpan(from, radius, row + 0.5)) : NOTHING;
    if (done[1] > done[0]) {
      coverRow(size, row, [left, done[0]], cover);
      coverRow(size, row, [done[1], right], cover);
    } else coverRow(size, row, [left, right], cover);
  }
}

/** The patch around a pixel, joined by edges, whose words all `belong`. */
export function flood(
  pixels: Pixels,
  seed: number,
  belongs: (word: number) => boolean,
  cover: Cover,
  isFlat = false,
): void {
  const { width, words } = pixels;
  const seen = new Uint8Array(words.length);
  let [lastWord, lastBelongs] = [words[seed], belongs(words[seed])];
  const isOpen = (pixel: number) => {
    if (words[pixel] !== lastWord) {
      lastWord = words[pixel];
      lastBelongs = belongs(lastWord);
    }
    return lastBelongs && seen[pixel] === 0;
  };
  const seeds = [seed];
  for (let pixel = seeds.pop(); pixel !== undefined; pixel = seeds.pop()) {
    if (!isOpen(pixel)) continue;
    const row = pixel - (pixel % width);
    let [from, to] = [pixel, pixel + 1];
    while (from > row && isOpen(from - 1)) from--;
    while (to < row + width && isOpen(to)) to++;
    seen.fill(1, from, to);
    cover(from, to - from);
    if (from === row && !isFlat) seeds.push(row + width - 1);
    if (to === row + width && !isFlat) seeds.push(row);
    for (const step of [-width, width]) {
      if (row + step < 0 || row + step >= words.length) continue;
      for (let next = from + step, wasOpen = false; next < to + step; next++) {
        const open = isOpen(next);
        if (open && !wasOpen) seeds.push(next);
        wasOpen = open;
      }
    }
  }
}
