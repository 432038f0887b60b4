/** What an export takes from a scene. */

import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { grownBy } from '../../core/geometry/grid.ts';
import type { Project } from '../../scene/project.ts';
import { mapsNs, mapsOf, type SurfaceMaps, surfaceMaps } from '../../surface/maps.ts';
import type { Kind } from '../../surface/surface.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Ground } from '../../terrain/ground.ts';
import { BATCH_SIDE, Samples } from '../../terrain/samples.ts';
import { fileNameOf } from './file-names.ts';
import { groundOn, placesOn, type Sheet } from './sheet.ts';

/** What a target needs besides heights. */
export interface Wants {
  readonly masks: boolean;
  readonly colour: boolean;
}

/** Some samples, row by row. */
export interface Patch {
  /** NaN where there is no data. */
  readonly heightsM: Float64Array;
  readonly maps: Omit<SurfaceMaps, 'heightsM'>;
}

export interface Source {
  readonly body: Body;
  /** The cells of its own data. The first grid is what an export covers unless told otherwise. */
  readonly grids: readonly Grid[];
  /** The planes of the weights. */
  readonly layers: readonly Kind[];
  /** The planes of the map of classes, by names that are safe in a file's. */
  readonly classes: readonly string[];
  /** The stack that boulder models come from. */
  readonly ground: Ground;
  /** For each sample, roughly. */
  costNs(spacingM: number, wants: Wants): number;
  /** The tile is at most `PATCH_SIDE` across. */
  patchOf(sheet: Sheet, tile: Tile, wants: Wants): Patch;
}

/** Leaves room in a batch for a ring of samples around it. */
export const PATCH_SIDE = BATCH_SIDE - 2;

export async function sourceOf(project: Project, drawsModels = false): Promise<Source> {
  const { body } = project;
  const ground = drawsModels ? await project.groundToDraw() : project.ground;
  const [surface, alongNormals] = [await project.surfaceOf(ground), await project.surfaceOf(ground.alongNormals)];
  const mapsFor = ({ masks, colour }: Wants) =>
    mapsOf(surface).filter((name) => (name === 'colour' ? colour : masks && name === 'weights'));

  function patchOf(sheet: Sheet, tile: Tile, wants: Wants): Patch {
    const around = grownBy(tile, 1);
    const { places, reliefM } = placesOn(body, sheet, around);
    const samples = new Samples(body, places, sheet.spacingM);
    const under = groundOn(ground, sheet) === ground ? surface : alongNormals;
    const { heightsM, ...maps } = surfaceMaps(under, samples, around.width, mapsFor(wants), reliefM);
    return { heightsM, maps };
  }

  const taken = new Set<string>();
  return {
    body,
    grids: [project.mainGrid(), project.baseGrid, project.bake?.detailGrid].filter((grid) => grid !== undefined),
    layers: surface.kinds,
    classes: surface.land?.classMasks.classes.map(({ name }) => fileNameOf(name, taken)) ?? [],
    ground,
    costNs: (spacingM, wants) => ground.costNs(spacingM) + mapsNs(surface, spacingM, mapsFor(wants)),
    patchOf: (sheet, tile, wants) => body.scratch.scoped(() => patchOf(sheet, tile, wants)),
  };
}
