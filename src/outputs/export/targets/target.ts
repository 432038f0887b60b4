import type { Tile } from '../../../core/geometry/grid.ts';
import { InputError } from '../../../core/input/errors.ts';
import type { Area } from '../area.ts';
import type { SheetReader } from '../blocks.ts';
import { BOULDER_FILES, type BoulderFormat } from '../boulders.ts';
import type { Request } from '../request.ts';
import type { Sheet } from '../sheet.ts';
import type { Wants } from '../source.ts';
import type { Writer } from '../writer.ts';

/** What a target has written. */
export interface Outcome {
  /** Between the heights that its files can hold; null for floats. */
  readonly stepM: number | null;
  /** The height that the files call 0, if not the datum. */
  readonly originHeightM?: number;
  /** The importer's numbers, for a script. */
  readonly settings: object;
  /** The same, as lines for a person. */
  readonly steps: string[];
}

export interface TargetPlan {
  /** One, or a web map's levels from the coarsest. */
  readonly sheets: Sheet[];
  readonly wants: Wants;
  readonly boulders?: BoulderFormat;
  /** For each sample, roughly. */
  readonly writingNs: number;
  /** For meshes: what any thread makes of a tile, for `Writer.encoded`. */
  encode?(reader: SheetReader, tile: Tile): unknown;
  write(writer: Writer): Promise<Outcome>;
}

export type Target = (area: Area, request: Request) => TargetPlan;

/** A number short enough to type, and finer than the 32-bit float that it is typed into. */
export const typed = (value: number): number => Number(value.toPrecision(10));

export const xyz = (values: readonly number[]): string =>
  values.map((value, axis) => `${'XYZ'[axis]} ${value}`).join(', ');

/** The request's tile, which must pass a test. `expected` completes "must be …". */
export function tileOf({ tile, target }: Request, expected: string, accept: (side: number) => boolean): number | null {
  if (tile !== null && !accept(tile)) throw new InputError(`--tile for ${target} must be ${expected}, not ${tile}`);
  return tile;
}

/** A line on the models beside a heightmap, if there are any. */
export const boulderSteps = ({ boulderCount }: Writer, placing: string): string[] =>
  boulderCount > 0
    ? [`${BOULDER_FILES.gltf} holds ${boulderCount} boulders that are not in the heights. ${placing}`]
    : [];
