/** What other threads ask of GDAL's, and what it answers. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { GdalRaster } from '../../core/input/files.ts';

export interface Description extends Omit<GdalRaster, 'read'> {
  /** Names this state of the files. */
  readonly id: number;
  readonly files: readonly string[];
}

export interface GdalTasks {
  describe(input: { path: string; siblings: string[] }): Description;
  read(input: { id: number; band: number; tile: Tile }): Float32Array | Float64Array;
  cellWithCrs(input: { text: string }): Uint8Array;
}

export interface Ask {
  readonly task: keyof GdalTasks;
  readonly input: unknown;
  /** The channel to answer on, and a flag to raise once the answer is there. */
  readonly replyTo: string;
  readonly answered: Int32Array;
}

export type Answer = { result: unknown } | { refusal: string };
