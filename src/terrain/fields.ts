import type { Samples } from './samples.ts';

/** What a base or a layer may know about a place besides its height, with the unit of each. */
export const FIELD_UNITS = {
  /** The painted class, as an index into the legend. */
  class: 'index',
  /** The area that drains through the place. */
  drained_area: 'm²',
  /** The depth of loose material over the rock. */
  sediment: 'm',
  rain: 'mm/yr',
  temperature: '°C',
  /** How much water runs here, from none on a crest to 1 in a stream's bed. */
  flow: 'share',
  /** How deeply gullies have cut the place. */
  wear: 'm',
  /** How much of the place is bare rock. */
  rock: 'share',
  /** To the nearest river's edge, and negative within it. Past 200 m it may stay there. */
  river_distance: 'm',
  /** Ground below this lies under the sea or a lake. */
  water_level: 'm',
  /** How much of the place is a road or a levelled pad. */
  road: 'share',
  /** How much of the place an overlay paints as forest. */
  woodland: 'share',
} as const;

export type FieldName = keyof typeof FIELD_UNITS;

/** Writes a field's value at each sample. Like a height, it depends on position and spacing alone. */
export type Field = (samples: Samples, out: Float32Array) => void;

export type GroundFields = Partial<Readonly<Record<FieldName, Field>>>;

/** What a value of the `class` field stands for. */
export interface GroundClass {
  readonly name: string;
  readonly sea: boolean;
  readonly snow: boolean;
}

/** The marks of a painted world's overlay. */
export interface PaintedMarks {
  readonly names: readonly string[];
  /** Those that are roads and towns. */
  readonly built: readonly string[];
  /** Centrelines and closed outlines, in surface coordinates. */
  shapesOf(
    names: readonly string[],
  ): Promise<{ name: string; isArea: boolean; widthM: number | null; points: (readonly [number, number])[] }[]>;
}
