/** What an export takes from a scene. */

import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { grownBy, tileAt, tileCount } from '../../core/geometry/grid.ts';
import type { Axes } from '../../core/math/points.ts';
import { type MapName, mapsNs, mapsOf, type SurfaceMaps, surfaceMaps } from '../../surface/maps.ts';
import type { Kind } from '../../surface/surface.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { surfaceUnder } from '../../terrain/bodies/plane.ts';
import { type Ground, sweepOf } from '../../terrain/ground.ts';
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
  /** Hands over the maps of each patch of an area in turn. They cover `around`, and last only as long as the call. */
  forEachPatch(sheet: Sheet, area: Tile, maps: readonly MapName[], take: (patch: Patch) => void): void;
}

export interface Patch extends SurfaceMaps {
  readonly tile: Tile;
  /** The tile with a ring of samples around it. */
  readonly around: Tile;
}

/** Leaves room in a batch for a ring of samples around it. */
export const PATCH_SIDE = BATCH_SIDE - 2;

export async function sourceOf(project: Project, drawsModels = false): Promise<Source> {
  const { body } = project;
  const ground = drawsModels ? await project.groundToDraw() : project.ground;
  const [surface, alongNormals] = [await project.surfaceOf(ground), await project.surfaceOf(ground.alongNormals)];

  function patchOf(sheet: Sheet, area: Tile, index: number, maps: readonly MapName[]): Patch {
    const within = tileAt(area, PATCH_SIDE, index);
    const tile = { ...within, column: area.column + within.column, row: area.row + within.row };
    const around = grownBy(tile, 1);
    const { places, reliefM } = placesOn(body, sheet, around);
    const samples = new Samples(body, places, sheet.spacingM);
    const corners = sheet.projection === 'none' && body.isRectilinear && sweepOf(sheet.grid, grownBy(area, 1));
    if (corners) samples.sweep = surfaceUnder(body, corners) as Axes;
    const under = groundOn(ground, sheet) === ground ? surface : alongNormals;
    return { tile, around, ...surfaceMaps(under, samples, around.width, maps, reliefM) };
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
    forEachPatch(sheet, area, maps, take) {
      for (let index = 0; index < tileCount(area, PATCH_SIDE); index++)
        body.scratch.scoped(() => take(patchOf(sheet, area, index, maps)));
    },
  };
}
