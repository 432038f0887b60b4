import type { Tile } from '../../../core/geometry/grid.ts';
import { InputError } from '../../../core/input/errors.ts';
import type { MapName } from '../../../surface/maps.ts';
import type { Area } from '../area.ts';
import { BOULDER_FILES, type BoulderFormat } from '../boulders.ts';
import { PLANT_FILES, type PlantForm } from '../plant-files.ts';
import type { PlantLimits } from '../plants.ts';
import type { Request } from '../request.ts';
import type { Sheet } from '../sheet.ts';
import type { Step, Writer } from '../writer.ts';

/** What a target has written. */
export interface Outcome {
  /** Between the heights that its files can hold; null for floats. */
  readonly stepM: number | null;
  /** The importer's numbers, for a script. */
  readonly settings: object;
  /** The same, as lines for a person. */
  readonly steps: string[];
}

export interface TargetPlan {
  /** One, or a web map's levels from the coarsest. */
  readonly sheets: Sheet[];
  /** The maps that its own files are made from. With none, it gets heights and nothing else. */
  readonly reads: readonly MapName[];
  /** The format in which it takes boulders and water. */
  readonly models?: BoulderFormat;
  /** How many plants it takes. They are written before its own files, unless its `write` is to do that. */
  readonly plants?: PlantLimits & { readonly form?: PlantForm };
  /** How its maps are cut, if they are not whole. */
  readonly tiles?: readonly (Tile & { x: number; y: number })[];
  /** Whether it can leave out samples that have no data. */
  readonly hasHoles?: boolean;
  /** For each sample, roughly, beyond the images. */
  readonly writingNs: number;
  /** Any of its own that it gives to `Writer.each`. */
  readonly steps?: readonly Step[];
  write(writer: Writer): Promise<Outcome>;
}

/** Past this, an engine's editor runs short of memory. */
export const MOST_PLANTS = 2e7;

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

/** The glTF files that go beside a heightmap. */
export const scenesOf = ({ boulderCount, waterMesh, plants }: Writer): string[] => [
  ...(boulderCount > 0 ? [BOULDER_FILES.gltf] : []),
  ...(waterMesh ? [waterMesh] : []),
  ...(plants[0]?.file === PLANT_FILES.gltf ? [PLANT_FILES.gltf] : []),
];

/** A line on them, if there are any. */
export const sceneSteps = (writer: Writer, placing: string): string[] =>
  scenesOf(writer).length > 0 ? [`${scenesOf(writer).join(', ')}: ${placing}`] : [];
