import type { Tile } from '../../core/geometry/grid.ts';
import { validate } from '../../core/input/validate.ts';
import { scratch } from '../../core/kernels/memory.ts';
import type { Triple } from '../../core/math/rotation.ts';
import type { Project } from '../../scene/project.ts';
import { Materials, materialsSchema } from '../../surface/materials.ts';
import { GroundBatch } from '../../surface/surface.ts';
import { MATERIALS, SOIL } from '../../terrain/cover.ts';
import { BATCH_SIDE, Samples } from '../../terrain/samples.ts';
import { encodedColours, mixedColours, weightsOf } from './paint.ts';
import { groundOn, placesOn, type Sheet } from './sheet.ts';
import type { Patch, Source, Wants } from './source.ts';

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
export async function configSource(project: Project, drawsModels = false): Promise<Source> {
  const { body, document } = project;
  const ground = drawsModels ? await project.groundToDraw() : project.ground;
  const { albedo, materials = new Materials(validate(materialsSchema, {}), ground) } = await project.surfaceOf(ground);
  const names = ground.hasWater ? ([...MATERIALS, 'water'] as const) : MATERIALS;
  const layers = names.map((name) => ({ name, rgb: LOOKS[name] }));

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
    if (!wants.masks) return { heightsM: raised(under.evaluate(samples)), masks: [], colour: [] };
    const batch = new GroundBatch(samples, under, materials);
    const shares = sharesOf(batch);
    const colour = wants.colour ? encodedColours(lightOf(samples, shares), batch.heights, batch.water) : [];
    return { heightsM: raised(batch.heights), masks: weightsOf(shares), colour };
  }

  return {
    body,
    grids: [project.mainGrid(), project.baseGrid].filter((grid) => grid !== undefined),
    layers,
    ground,
    blockSide: () => BATCH_SIDE,
    costNs: (spacingM, { masks, colour }) =>
      ground.costNs(spacingM) +
      (masks ? PAINTING_NS + materials.costNs(spacingM) : 0) +
      (colour ? (albedo?.costNs(spacingM) ?? 0) : 0),
    patchOf: (sheet, tile, wants) => document.locating(() => scratch.scoped(() => patchOf(sheet, tile, wants))),
  };
}
