/** What an export takes from a scene. */

import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { validate } from '../../core/input/validate.ts';
import { scratch } from '../../core/kernels/memory.ts';
import type { Triple } from '../../core/math/rotation.ts';
import type { Project } from '../../scene/project.ts';
import { Materials, materialsSchema } from '../../surface/materials.ts';
import { GroundBatch } from '../../surface/surface.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { MATERIALS, SOIL } from '../../terrain/cover.ts';
import type { Ground } from '../../terrain/ground.ts';
import { BATCH_SIDE, Samples } from '../../terrain/samples.ts';
import { fileNameOf } from './file-names.ts';
import type { MaskLayer } from './paint.ts';
import { encodedColours, mixedColours, weightsOf } from './paint.ts';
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
  /** The channels of each map. Weights total 255 at every sample, and colour is sRGB. */
  readonly maps: { readonly weights?: Uint8Array[]; readonly colour?: Uint8Array[] };
}

export interface Source {
  readonly body: Body;
  /** The cells of its own data. The first grid is what an export covers unless told otherwise. */
  readonly grids: readonly Grid[];
  readonly layers: readonly MaskLayer[];
  /** The stack that boulder models come from. */
  readonly ground: Ground;
  /** For each sample, roughly. */
  costNs(spacingM: number, wants: Wants): number;
  /** The tile is at most `PATCH_SIDE` across. */
  patchOf(sheet: Sheet, tile: Tile, wants: Wants): Patch;
}

/** Leaves room in a batch for a ring of samples around it. */
export const PATCH_SIDE = BATCH_SIDE - 2;

const LOOKS: Record<(typeof MATERIALS)[number] | 'water', Triple> = {
  soil: [138, 128, 114],
  sand: [196, 174, 134],
  dust: [178, 160, 140],
  bedrock: [112, 108, 104],
  rock: [128, 125, 122],
  water: [138, 128, 114],
};
const PAINTING_NS = 60;

/** The materials' shares and, where there is water, that of the ground beneath it. No data counts as soil. */
function sharesOf({ cover, water, heights }: GroundBatch): Float32Array[] {
  const shares = MATERIALS.map((_, material) => cover.sharesOf(material));
  for (let i = 0; i < heights.length; i++) if (Number.isNaN(heights[i])) shares[SOIL][i] = 1;
  if (!water) return shares;
  const wet = new Float32Array(heights.length);
  for (let i = 0; i < wet.length; i++) {
    wet[i] = Number.isNaN(water.levelsM[i]) ? Math.min(1, water.channels[i] || 0) : 1;
    for (let material = 0; wet[i] > 0 && material < shares.length; material++) shares[material][i] *= 1 - wet[i];
  }
  return [...shares, wet];
}

/** A config's ground. Its masks are its materials, or the default ones, and its colour is its albedo if it has one. */
export async function sourceOf(project: Project, drawsModels = false): Promise<Source> {
  const { body } = project;
  const ground = drawsModels ? await project.groundToDraw() : project.ground;
  const { albedo, materials = new Materials(validate(materialsSchema, {}), ground) } = await project.surfaceOf(ground);
  const names = ground.hasWater ? ([...MATERIALS, 'water'] as const) : MATERIALS;
  const classes = ground.base?.classes ?? [];
  const taken = new Set<string>(names);
  const layers = [
    ...names.map((name) => ({ name, rgb: LOOKS[name] })),
    ...classes.map(({ name }) => ({ name: fileNameOf(name, taken), rgb: LOOKS.soil })),
  ];

  /** Soil goes to the class that it lies in. */
  function withClasses(samples: Samples, shares: Float32Array[]): Float32Array[] {
    if (classes.length === 0) return shares;
    const [indices, none, ...own] = [0, 0, ...classes].map(() => new Float32Array(samples.count));
    ground.field('class')?.(samples, indices);
    for (let i = 0; i < indices.length; i++) own[indices[i]][i] = shares[SOIL][i];
    return [...shares.with(SOIL, none), ...own];
  }

  function lightOf(samples: Samples, shares: Float32Array[]): Float32Array[] {
    const mixed = mixedColours(layers, shares);
    const bands = albedo?.evaluate(samples);
    if (!bands) return mixed;
    for (const [index, light] of mixed.entries()) {
      const band = bands[index % bands.length];
      for (let i = 0; i < light.length; i++) if (!Number.isNaN(band[i])) light[i] = band[i];
    }
    return mixed;
  }

  function patchOf(sheet: Sheet, tile: Tile, wants: Wants): Patch {
    const { places, reliefM } = placesOn(body, sheet, tile);
    const samples = new Samples(body, places, sheet.spacingM);
    const under = groundOn(ground, sheet);
    const raised = (heightsM: Float64Array) => reliefM?.map((upM, i) => upM + heightsM[i]) ?? heightsM.slice();
    if (!wants.masks) return { heightsM: raised(under.evaluate(samples)), maps: {} };
    const batch = new GroundBatch(samples, under, materials);
    const shares = withClasses(samples, sharesOf(batch));
    const colour = wants.colour ? encodedColours(lightOf(samples, shares), batch.heights, batch.water) : [];
    return { heightsM: raised(batch.heights), maps: { weights: weightsOf(shares), colour } };
  }

  return {
    body,
    grids: [project.mainGrid(), project.baseGrid, project.bake?.detailGrid].filter((grid) => grid !== undefined),
    layers,
    ground,
    costNs: (spacingM, { masks, colour }) =>
      ground.costNs(spacingM) +
      (masks ? PAINTING_NS + materials.costNs(spacingM) : 0) +
      (colour ? (albedo?.costNs(spacingM) ?? 0) : 0),
    patchOf: (sheet, tile, wants) => scratch.scoped(() => patchOf(sheet, tile, wants)),
  };
}
