/** The shapes in a picture that has been reduced to its main colours. Its edges do not meet. */
import type { ClassRaster } from '../picture/class-raster.ts';
import { Patches } from '../picture/patches.ts';
import { dissolve } from '../picture/strokes.ts';
import { classFlags } from '../settings/legend.ts';

/** Stands for all linework, in place of a colour. */
export const INK = 255;

/** Ink goes to the ground on either side, so that a coast lies down the middle of its line. */
export function dissolveInk(raster: ClassRaster): void {
  const ground = raster.classes.map((colour) => Number(colour !== INK));
  dissolve(raster, ground, false);
}

export interface Figure {
  readonly area: number;
  /** Sides of its pixels that face another figure, and that face the picture's edge. */
  border: number;
  onEdge: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

const BYTES = Array.from({ length: 256 }, (_, index) => index);

/** The connected patches of some colours, measured. */
export class Figures extends Patches {
  readonly all: Figure[];

  constructor(
    private readonly raster: ClassRaster,
    isChosen: (colour: number) => boolean,
  ) {
    const { width, height, classes } = raster;
    const chosen = classFlags(BYTES, isChosen);
    super(classes, chosen, { width, height });
    this.all = this.areas.map((area) => ({
      area,
      border: 0,
      onEdge: 0,
      left: width,
      right: 0,
      top: height,
      bottom: 0,
    }));
    this.forEachRun((patch, y, from, to) => {
      const figure = this.all[patch];
      figure.left = Math.min(figure.left, from);
      figure.right = Math.max(figure.right, to);
      figure.top = Math.min(figure.top, y);
      figure.bottom = y + 1;
      const endsOnEdge = Number(from === 0) + Number(to === width);
      figure.onEdge += endsOnEdge + (y === 0 || y === height - 1 ? to - from : 0);
      figure.border += 2 - endsOnEdge;
      for (let at = y * width + from, end = y * width + to; at < end; at++) {
        if (y > 0 && !chosen[classes[at - width]]) figure.border++;
        if (y < height - 1 && !chosen[classes[at + width]]) figure.border++;
      }
    });
  }

  /** For each figure, how many of its pixels pass a test. */
  count(test: (at: number, x: number, y: number) => boolean): number[] {
    const counts = this.areas.map(() => 0);
    this.forEachRun((patch, y, from, to) => {
      for (let x = from; x < to; x++) if (test(y * this.raster.width + x, x, y)) counts[patch]++;
    });
    return counts;
  }

  /** A rose has ink at its middle, where an open coast or an atoll has none. */
  holdsMiddle(patch: number): boolean {
    const { left, right, top, bottom } = this.all[patch];
    return this.at((left + right) >> 1, (top + bottom) >> 1) === patch;
  }

  /** Gives the pixels of each figure a colour, or leaves them be. */
  paint(colours: readonly (number | false)[]): void {
    const { width, classes } = this.raster;
    this.forEachRun((patch, y, from, to) => {
      const colour = colours[patch];
      if (colour !== false) classes.fill(colour, y * width + from, y * width + to);
    });
  }
}

/** Border² ÷ 4π area: 1 for a disc, under 2 for most islands, and more for letters, lines and stars. */
export const spread = ({ border, area }: Figure): number => ((border * Math.PI) / 4) ** 2 / (4 * Math.PI * area);

/** Visits each two pixels of a row or column that differ and touch, or that have only a line of ink between. */
export function forEachMeeting(
  { width, height, classes }: ClassRaster,
  widestLinePx: number,
  visit: (before: number, after: number, isInked: boolean) => void,
): void {
  const scan = (start: number, step: number, count: number) => {
    for (let i = 0, at = start, last = -1; i < count; i++, at += step) {
      if (classes[at] === INK) continue;
      const inkPx = (at - last) / step - 1;
      if (last >= 0 && inkPx <= widestLinePx && (inkPx > 0 || classes[at] !== classes[last]))
        visit(last, at, inkPx > 0);
      last = at;
    }
  };
  for (let y = 0; y < height; y++) scan(y * width, 1, width);
  for (let x = 0; x < width; x++) scan(x, width, height);
}

/** The widest that a drawn line is taken to be. */
export const linePx = ({ width, height }: ClassRaster): number => Math.max(8, Math.min(width, height) / 80);

/** Whether two figures stand side by side on one line, as letters do. */
export function isInLine(figure: Figure, { left, right, top, bottom }: Figure): boolean {
  const tall = figure.bottom - figure.top;
  return (
    Math.abs(bottom - figure.bottom) <= 0.15 * tall &&
    Math.abs(top - figure.top) <= 0.4 * tall &&
    Math.max(left - figure.right, figure.left - right) < tall
  );
}

/** Letters are numbered in turn as they are met, so those of one line lie within this many of each other. */
const LINE_REACH = 100;

export const figuresNear = <Each>(all: readonly Each[], index: number): Each[] => [
  ...all.slice(Math.max(0, index - LINE_REACH), index),
  ...all.slice(index + 1, index + LINE_REACH),
];
