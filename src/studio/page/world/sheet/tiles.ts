/** Draws a sheet of any size at any zoom, from tiles at powers of two. The work follows the screen, not the sheet. */
import { clamp } from '../../../../core/math/curves.ts';
import type { Pixels } from '../../../shared/pixels.ts';

/** Where one copy of the painting lies on a canvas: its top left corner and its size, in the canvas's pixels. */
export interface Placing {
  readonly x: number;
  readonly y: number;
  readonly scale: number;
  readonly width: number;
  readonly height: number;
}

const SIDE = 256;
const MOST_TILES = 400;
/** A tile's pixel is the mean of at most this many of the sheet's, each way. */
const MOST_SAMPLES = 4;

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

interface Tile extends Readonly<Box> {
  /** Each of its pixels stands for this many of the sheet's, each way. */
  readonly step: number;
  readonly context: CanvasRenderingContext2D;
  /** In the sheet's pixels. */
  stale: Box | null;
}

export class Tiles {
  /** Those drawn longest ago come first. */
  private readonly tiles = new Map<string, Tile>();
  /** What has been painted since the last drawing. */
  private touched: Box[] = [];

  constructor(private readonly pixels: Pixels) {}

  touch(start: number, count: number): void {
    const { width } = this.pixels;
    const [top, bottom] = [Math.floor(start / width), Math.ceil((start + count) / width)];
    const [left, right] = bottom - top > 1 ? [0, width] : [start - top * width, start - top * width + count];
    // A box for each side of the seam keeps a stroke across it from spoiling all that lies between.
    const side = left < width / 2 ? 0 : 1;
    this.touched[side] = joined(this.touched[side], { left, top, right, bottom });
  }

  draw(context: CanvasRenderingContext2D, { x, y, scale }: Placing): void {
    this.markStale();
    const { width, height } = this.pixels;
    const step = 2 ** Math.max(0, Math.floor(0.4 - Math.log2(scale)));
    const span = SIDE * step;
    const range = (origin: number, screen: number, sheet: number) =>
      [Math.floor(-origin / scale / span), (screen - origin) / scale / span].map((at) => clamp(at * span, 0, sheet));
    const [[left, right], [top, bottom]] = [
      range(x, context.canvas.width, width),
      range(y, context.canvas.height, height),
    ];
    context.imageSmoothingEnabled = scale < 1.5;
    for (let row = top; row < bottom; row += span) {
      for (let column = left; column < right; column += span) {
        const tile = this.tileAt(column, row, step);
        // Whole pixels, or a hairline would show between tiles.
        const [x0, x1] = [tile.left, tile.right].map((edge) => Math.round(x + edge * scale));
        const [y0, y1] = [tile.top, tile.bottom].map((edge) => Math.round(y + edge * scale));
        context.drawImage(tile.context.canvas, x0, y0, x1 - x0, y1 - y0);
      }
    }
  }

  private markStale(): void {
    for (const box of this.touched.filter(Boolean)) {
      for (const tile of this.tiles.values()) {
        const [left, top] = [Math.max(box.left, tile.left), Math.max(box.top, tile.top)];
        const [right, bottom] = [Math.min(box.right, tile.right), Math.min(box.bottom, tile.bottom)];
        if (left < right && top < bottom) tile.stale = joined(tile.stale, { left, top, right, bottom });
      }
    }
    this.touched = [];
  }

  private tileAt(left: number, top: number, step: number): Tile {
    const key = `${step} ${left} ${top}`;
    const tile = this.tiles.get(key) ?? this.newTile(left, top, step);
    this.tiles.delete(key);
    this.tiles.set(key, tile);
    if (this.tiles.size > MOST_TILES) this.tiles.delete(this.tiles.keys().next().value as string);
    if (tile.stale) this.refresh(tile, tile.stale);
    tile.stale = null;
    return tile;
  }

  private newTile(left: number, top: number, step: number): Tile {
    const { width, height } = this.pixels;
    const box = { left, top, right: Math.min(width, left + SIDE * step), bottom: Math.min(height, top + SIDE * step) };
    const context = newCanvas(Math.ceil((box.right - left) / step), Math.ceil((box.bottom - top) / step));
    return { ...box, step, context, stale: box };
  }

  private refresh({ context, step, ...tile }: Tile, stale: Box): void {
    const [left, top] = [stale.left, stale.top].map((edge) => edge - (edge % step));
    const image = new ImageData(Math.ceil((stale.right - left) / step), Math.ceil((stale.bottom - top) / step));
    shrink(this.pixels, left, top, step, image);
    context.putImageData(image, (left - tile.left) / step, (top - tile.top) / step);
  }
}

function newCanvas(width: number, height: number): CanvasRenderingContext2D {
  return Object.assign(document.createElement('canvas'), { width, height }).getContext(
    '2d',
  ) as CanvasRenderingContext2D;
}

function joined(a: Box | null | undefined, b: Box): Box {
  if (!a) return b;
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return { left, top, right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) };
}

/** The mean of the opaque pixels in each square. Alpha is the root of their share, so that a thin road still shows. */
function shrink({ width, height, words }: Pixels, left: number, top: number, step: number, image: ImageData): void {
  const out = new Int32Array(image.data.buffer);
  const stride = Math.max(1, step / MOST_SAMPLES);
  const right = left + image.width * step;
  for (let y0 = top, at = 0; at < out.length; y0 += step) {
    const y1 = Math.min(height, y0 + step);
    for (let x0 = left; x0 < right; x0 += step) {
      const x1 = Math.min(width, x0 + step);
      let redBlue = 0;
      let green = 0;
      let opaque = 0;
      let all = 0;
      for (let y = y0; y < y1; y += stride) {
        for (let pixel = y * width + x0, end = y * width + x1; pixel < end; pixel += stride) {
          const word = words[pixel];
          all++;
          if (word >= 0) continue;
          opaque++;
          redBlue += word & 0xff00ff;
          green += (word >> 8) & 255;
        }
      }
      if (opaque > 0) {
        const alpha = opaque === all ? 255 : 255 * Math.sqrt(opaque / all);
        out[at] =
          ((redBlue & 0xffff) / opaque) | ((green / opaque) << 8) | (((redBlue >> 16) / opaque) << 16) | (alpha << 24);
      }
      at++;
    }
  }
}
