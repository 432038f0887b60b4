import { refuse } from '../core/input/errors.ts';
import { HAPKE_PARAMETERS } from '../surface/photometry.ts';
import { MATERIALS } from '../terrain/cover.ts';
import type { Region } from '../terrain/region.ts';
import { gridCoverage, outputType, type Scene } from './output.ts';
import { planRaster, rasterFields } from './raster.ts';

async function coverOver(region: Region | null, scene: Scene) {
  const coverage = await gridCoverage(region, scene);
  const { materials } = await scene.surfaceOf(coverage.ground);
  if (!materials) refuse([], 'needs "materials" at the top level of the config; "materials": {} takes the defaults');
  return { coverage, materials, readsGround: true };
}

export const materials = outputType({
  type: 'materials',
  description: 'The shares of soil, sand, dust, bedrock and rock, which sum to 1, as five bands of a float32 GeoTIFF.',
  fields: rasterFields,
  async plan(config, scene) {
    return planRaster(config, scene, {
      ...(await coverOver(config.region, scene)),
      bands: MATERIALS.length,
      bandNames: MATERIALS,
      costNs: 0,
      valuesOf: ({ cover }) => MATERIALS.map((_, material) => cover.sharesOf(material)),
    });
  },
});

export const photometry = outputType({
  type: 'photometry',
  description: "Hapke's w, b, c and roughness in degrees for that mixture, as four bands of a float32 GeoTIFF.",
  fields: rasterFields,
  async plan(config, scene) {
    const content = await coverOver(config.region, scene);
    const { photometry } = content.materials;
    if (!photometry.isSet) refuse([], "needs materials.photometry to have a reference, or each material's parameters");
    return planRaster(config, scene, {
      ...content,
      bands: HAPKE_PARAMETERS.length,
      bandNames: HAPKE_PARAMETERS,
      costNs: 15,
      valuesOf: ({ cover }) => photometry.mix(cover),
    });
  },
});
