/** What an export takes from a scene. */

import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { grownBy } from '../../core/geometry/grid.ts';
import { type MapName, mapsNs, mapsOf, type SurfaceMaps, surfaceMaps } from '../../surface/maps.ts';
import type { Kind } from '../../surface/surface.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Ground } from '../../terrain/ground.ts';
import { BATCH_SIDE, Samples } from '../../terrain/samples.ts';
import type { Project } from '../project.ts';
import { fileNameOf } from './file-names.ts';
import { groundOn, placesOn, type Sheet } from './sheet.ts';

export interface Source {
  readonly body: Body;
  /** The cells of its own data. The first grid is what an export covers unless told otherwise. */
  readonly grids: readonly Grid[];
  /** The planes of the weights. */
  readonly layers: readonly Kind[];
  /** The planes of the map of classes, by names that are safe in a file's. */
  readonly classes: readonly string[];
  /** Those that it has anything to put in. */
  readonly maps: readonly MapName[];
  /** The stack that boulder models come from. */
  readonly ground: Ground;
  /** For each sample, roughly. */
  costNs(spacingM: number, maps: readonly MapName[]): number;
  /** The tile is at most `PATCH_SIDE` across. */
  patchOf(sheet: Sheet, tile: Tile, maps: readonly MapName[]): SurfaceMaps;
}

/** Leaves room in a batch for a ring of samples around it. */
export const PATCH_SIDE = BATCH_SIDE - 2;

export async function sourceOf(project: Project, drawsModels = false): Promise<Source> {
  const { body } = project;
  const ground = drawsModels ? await project.groundToDraw() : project.ground;
  const [surface, alongNormals] = [await project.surfaceOf(ground), await project.surfaceOf(ground.alongNormals)];

  function patchOf(sheet: Sheet, tile: Tile, maps: readonly MapName[]): SurfaceMaps {
    const around = grownBy(tile, 1);
    const { places, reliefM } = placesOn(body, sheet, around);
    const samples = new Samples(body, places, sheet.spacingM);
    const under = groundOn(ground, sheet) === ground ? surface : alongNormals;
    return surfaceMaps(under, samples, around.width, maps, reliefM);
  }

  const taken = new Set<string>();
  return {
    body,
    grids: [project.mainGrid(), project.baseGrid, project.bake?.detailGrid].filter((grid) => grid !== undefined),
    layers: surface.kinds,
    classes: surface.land?.classMasks.classes.map(({ name }) => fileNameOf(name, taken)) ?? [],
    maps: mapsOf(surface),
    ground,
    costNs: (spacingM, maps) => ground.costNs(spacingM) + mapsNs(surface, spacingM, maps),
    patchOf: (sheet, tile, maps) => body.scratch.scoped(() => patchOf(sheet, tile, maps)),
  };
}
