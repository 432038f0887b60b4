/** What an export is made from: a config or a bake, behind one interface. */

import { type ProjectHandle, projectOf } from '../../commands/open.ts';
import type { Grid, Tile } from '../../core/geometry/grid.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { BakeHandle } from './bake-source.ts';
import { configSource } from './config-source.ts';
import type { MaskLayer } from './paint.ts';
import type { Sheet } from './sheet.ts';

/** What a target needs besides heights. */
export interface Wants {
  readonly masks: boolean;
  readonly colour: boolean;
}

/** Some samples, row by row. */
export interface Patch {
  /** NaN where there is no data. */
  readonly heightsM: Float64Array;
  /** A weight for each layer. They total 255 at every sample. */
  readonly masks: Uint8Array[];
  /** Red, green and blue, in sRGB. */
  readonly colour: Uint8Array[];
}

export interface Source {
  readonly body: Body;
  /** The cells of its own data. The first grid is what an export covers unless told otherwise. */
  readonly grids: readonly Grid[];
  readonly layers: readonly MaskLayer[];
  /** The stack that boulder models come from. */
  readonly ground: Ground;
  /** The side of the largest tile that `patchOf` takes. */
  blockSide(sheet: Sheet): number;
  /** For each sample, roughly. */
  costNs(spacingM: number, wants: Wants): number;
  patchOf(sheet: Sheet, tile: Tile, wants: Wants): Patch;
}

/** What any thread needs to open the same source. */
export type SourceHandle = { readonly id: string } & (
  | { readonly project: ProjectHandle; readonly drawsModels?: boolean }
  | { readonly bake: BakeHandle }
);

let current: { id: string; source: Promise<Source> } | undefined;

async function open(handle: SourceHandle, onWarning?: (message: string) => void): Promise<Source> {
  if ('project' in handle) return configSource(await projectOf(handle.project), handle.drawsModels);
  return (await import('./bake-source.ts')).bakeSource(handle.bake, onWarning);
}

export function sourceOf(handle: SourceHandle, onWarning?: (message: string) => void): Promise<Source> {
  if (current?.id !== handle.id) current = { id: handle.id, source: open(handle, onWarning) };
  return current.source;
}
