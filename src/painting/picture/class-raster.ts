import type { Rgb } from '../settings/shared-fields.ts';

/** An index into the legend's classes for each pixel. The first and last columns are neighbours. */
export interface ClassRaster {
  readonly width: number;
  readonly height: number;
  readonly classes: Uint8Array;
}

/** The part of a class that decides which pixels are its own. */
export interface Ink {
  readonly name: string;
  /** Null for a class that is never painted. */
  readonly rgb: Rgb | null;
  readonly sea: boolean;
  readonly stroke: boolean;
  readonly edgeClass: number | null;
}
