/** What is in hand, and what it does to the sheets. */
import { signal } from '@preact/signals';
import { clamp, wrap } from '../../../../core/math/curves.ts';
import { isOpaque, nearestColour, squaredDistance } from '../../../../painting/picture/colours.ts';
import type { Rgb } from '../../../../painting/settings/shared-fields.ts';
import { BLANK, scanRuns, wordOf } from '../../../shared/pixels.ts';
import type { SheetName } from '../../../shared/world-messages.ts';
import { say } from '../../ui/status.tsx';
import type { Drag, Tool } from '../map/map-view.tsx';
import { flood, type Point, snapped, sweep } from '../sheet/shapes.ts';
import type { World } from '../world.ts';

export const MAX_BRUSH_PX = 1000;
const SIZE_STEP = 1.25;
/** The brush after the last mark, and what a pixel with no mark reads as. */
export const ERASER = -1;

const validSize = (sizePx: number) => clamp(Math.round(sizePx), 1, MAX_BRUSH_PX);

export class Brushes {
  readonly sheetName = signal<SheetName>('painting');
  readonly toolName = signal<'brush' | 'fill' | 'pick'>('brush');
  /** While a drawn map's classes are being checked, every click picks one. */
  readonly isConfirming = signal(false);
  private readonly sizesPx = { painting: signal(1), overlay: signal(1) };
  private readonly chosen = { painting: signal(0), overlay: signal(0) };

  constructor(private readonly world: World) {
    const { width } = world.sheets.painting.pixels;
    this.sizesPx.painting.value = validSize(width / 50);
    this.sizesPx.overlay.value = validSize(width / 150);
    this.choose(world.classes.findIndex(({ sea, stroke, derived }) => !sea && !stroke && !derived));
  }

  get isOverlay(): boolean {
    return this.sheetName.value === 'overlay';
  }

  get entries(): { name: string; rgb?: Rgb | null; derived?: boolean }[] {
    return this.isOverlay ? this.world.marks : this.world.classes;
  }

  /** The class or mark in hand. */
  get index(): number {
    return Math.min(this.chosen[this.sheetName.value].value, this.entries.length - 1);
  }

  choose(index: number): void {
    this.chosen[this.sheetName.value].value = index;
  }

  /** Each sheet keeps its own: a continent and a road need very different ones. */
  get sizePx(): number {
    return this.sizesPx[this.sheetName.value].value;
  }

  resize(sizePx: number): void {
    this.sizesPx[this.sheetName.value].value = validSize(sizePx);
  }

  step(sign: number): void {
    const { sizePx } = this;
    this.resize(sizePx + sign * Math.max(1, Math.abs(sizePx * SIZE_STEP ** sign - sizePx)));
  }

  /** Which class or mark a word counts as, by the rules of a plan. */
  reader(name: SheetName = this.sheetName.value): (word: number) => number {
    const { classes, marks, matchDistance } = this.world;
    if (name === 'painting') {
      const colours = classes.map(({ rgb, derived }) => (derived ? null : (rgb ?? null)));
      const background = classes.findIndex(({ sea }) => sea);
      return (word) => (isOpaque(word) ? nearestColour(word, colours) : background);
    }
    const colours = marks.map(({ rgb }) => rgb);
    return (word) => {
      const mark = isOpaque(word) ? nearestColour(word, colours) : ERASER;
      return mark >= 0 && squaredDistance(word, colours[mark]) <= matchDistance ** 2 ? mark : ERASER;
    };
  }

  /** Null beyond a pole, or the edge of a flat world. */
  pixelAt({ x, y }: Point): number | null {
    const { width, height, isFlat } = this.world.camera;
    if (isFlat && (x < 0 || x >= width)) return null;
    return y >= 0 && y < height ? Math.floor(y) * width + wrap(Math.floor(x), width) : null;
  }

  /** Paints over every pixel of the class or mark in hand. */
  repaint(word: number): void {
    const [sheet, read, { index }] = [this.world.sheets[this.sheetName.value], this.reader(), this];
    sheet.change((paint) =>
      scanRuns(sheet.pixels.words, (start, count, old) => read(old) === index && paint(start, count, word)),
    );
  }

  get tool(): Tool {
    return {
      diameterPx: this.toolName.value === 'brush' && !this.isConfirming.value ? this.sizePx : 0,
      press: (at, { altKey }) => this.press(at, altKey || this.isConfirming.value ? 'pick' : this.toolName.value),
    };
  }

  private press(at: Point, toolName: string): Drag | undefined {
    const sheet = this.world.sheets[this.sheetName.value];
    const { pixels } = sheet;
    const [pixel, read, entry] = [this.pixelAt(at), this.reader(), this.entries[this.index]];
    if (toolName === 'pick') {
      if (pixel !== null) this.choose(read(pixels.words[pixel]));
      if (this.toolName.value === 'pick') this.toolName.value = 'brush';
      return undefined;
    }
    if (entry?.derived) return void say(`${entry.name} is not painted: an outline that touches a pole becomes it`);
    const word = entry?.rgb ? wordOf(entry.rgb) : BLANK;
    if (toolName === 'fill') {
      if (pixel === null) return undefined;
      const target = read(pixels.words[pixel]);
      sheet.change((paint) =>
        flood(
          pixels,
          pixel,
          (each) => read(each) === target,
          (start, count) => paint(start, count, word),
          this.world.camera.isFlat,
        ),
      );
      return undefined;
    }
    const { paint, end } = sheet.begin();
    const { sizePx } = this;
    let last: Point | null = null;
    const move = (to: Point) => {
      const next = snapped(to, sizePx);
      sweep(this.world.camera, last, next, sizePx, (start, count) => paint(start, count, word));
      last = next;
    };
    move(at);
    return { move, end };
  }
}
