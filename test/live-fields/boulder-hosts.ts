import { HEIGHTS, HILLS, ONE_CRATER, output, ROCKS, region, SIZE_LAWS } from './parts.ts';

const LIST = output('boulder_list', 'list.csv', { spacing: 1, region: { ...region, pixel_size: 3 } });
const boulders = (layer, beneath = []) => ({
  layers: [HILLS, ...beneath, { ...ROCKS, ...layer }],
  outputs: [HEIGHTS, LIST],
});
const MAP = { path: 'small.tif', fallback: 1 };

const FEW_SHAPES = { relief: 'shape', shapes: { subdivisions: 1 }, shape_prototypes: 6 };
const blocks = (ejecta) =>
  boulders({ coverage: 1e-4, min_diameter: 0.8, ejecta: { min_crater_diameter: 5, ...ejecta } }, [ONE_CRATER]);

export const BOULDERS = [
  boulders({
    seed: 1,
    fade: { end_samples: 9 },
    min_height_ratio: 0.4,
    max_height_ratio: 0.6,
    min_burial: 0.1,
    max_burial: 0.4,
  }),
  boulders({ relief_range: { min_diameter: 3.5, max_diameter: 7, models: false }, models: { min_diameter: 4 } }),
  boulders({ ...FEW_SHAPES, max_lean: 0.3, side_share: 0.2, end_share: 0.2, max_tilt: 0.1, settle: true }),
  boulders({
    ...FEW_SHAPES,
    fragmentation: {
      min_diameter: 3.5,
      split_wear: 0.1,
      rubble_wear: 0.4,
      min_pieces: 2,
      max_pieces: 4,
      gap_ratio: 0.1,
      spread_ratio: 0.6,
      slab_share: 0.5,
    },
  }),
  ...[...SIZE_LAWS, { type: 'sp8023_intercrater' }, { type: 'sp8023_crater' }, { type: 'synthterrain' }].map(
    (sizes) => ({
      layers: [
        {
          type: 'boulders',
          sizes,
          min_diameter: 3,
          max_diameter: sizes.type === 'tabulated' ? 120 : 8,
          extrapolate: true,
        },
      ],
      outputs: [{ ...LIST, region: { ...region, pixel_size: sizes.type.startsWith('s') ? 20 : 1 } }],
    }),
  ),
  boulders(
    {
      exposure: { reach: 4, slope_soil: 0.4, slope_boulder: 1.2, rise_soil: 0.1, rise_boulder: 0.5 },
      exposure_spacing: 6,
      bedrock_abundance: 3,
      bedrock_mean_size: 16,
      density_map: { field: { value: 2 } },
      burial_by_wear: 0.2,
      manual_file: 'craters.csv',
    },
    [ONE_CRATER],
  ),
  boulders({
    density_map: { field: { path: 'dem.tif', method: 'bilinear', band: 0, scale: 1 } },
    completeness: { value: 6 },
  }),
  boulders({
    density_map: { field: { value: 5 }, measure: 'count', min_diameter: 3.5, max_diameter: 6, area_unit: 1000 },
  }),
  boulders(
    {
      coverage: 0.02,
      qa: 1.79,
      qb: 0.152,
      sizes: SIZE_LAWS[0],
      ejecta: { min_crater_diameter: 5 },
      ejecta_sizes: SIZE_LAWS[0],
      density_map: { field: { value: 0.04 }, measure: 'count', min_diameter: 3, total: true },
    },
    [ONE_CRATER],
  ),
  boulders({ slope_map: { field: MAP, min_exponent: 1.8, max_exponent: 2.2 } }),
  boulders({ slope_map: { field: { value: 4 }, measure: 'mean_diameter', reference_diameter: 3 } }),
  boulders({
    ventifacts: { share: 1, keel_share: 0.5, second_wind_azimuth: 2 },
  }),
  boulders({ clusters: { share: 0.8, spacing: 10, radius: 2 } }),
  blocks({ coverage: 0.5, regolith_thickness: 0.5, gravity: 20 }),
  blocks({ coverage: 0.5, profile: 'exponential', aging: 'age', floor_share: 0.8, decay_radii: 0.7 }),
  boulders({ relief: 'shape', shape_files: ['rock.obj'] }),
  {
    ...boulders({ models: { min_diameter: 4, max_diameter: 7 }, shapes: { subdivisions: 1 }, shape_prototypes: 6 }),
    outputs: [HEIGHTS, output('boulder_models', 'rocks.glb', { spacing: 1, region: { ...region, centre_x: 3 } })],
  },
  boulders({
    relief: 'shape',
    shape_prototypes: 4,
    shapes: {
      subdivisions: 2,
      styles: [
        {
          name: 'chipped',
          solid: 'cube',
          intermediate: { min: 0.6, max: 0.9 },
          short_axis: { min: 0.3, max: 0.5 },
          rounding: { min: 0.1, max: 0.3 },
          min_fractures: 1,
          max_fractures: 5,
          fracture_depth: { min: 0.6, max: 0.8 },
          edge_softness: { min: 0.05, max: 0.1 },
        },
        { name: 'plain' },
      ],
    },
  }),
];
