/** Small configs in which, between them, every field applies. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BOULDERS } from './boulder-hosts.ts';
import { CAMERA_FILES, CAMERAS } from './camera-hosts.ts';
import { copyWorldsTo, LAND_FILES, LANDS } from './land-hosts.ts';
import {
  AT_THE_POLE,
  coloured,
  craters,
  HEIGHTS,
  HILLS,
  hostFiles,
  LONG_FADE,
  ONE_CRATER,
  output,
  overHills,
  ROCKS,
  region,
  SIZE_LAWS,
} from './parts.ts';
import { SURFACES } from './surface-hosts.ts';

/** With the reason. */
export const CANNOT_CHANGE_OUTPUT = {
  'Config.schema_version': 'there is only one version',
  'Map or value.periodic_longitude': 'it states what holds for any map in degrees, and other maps refuse it',
  'Species.name': 'it is a label, and lists give it as typed',
  'Species.colour': 'only exports and the 3D view draw plants',
  'Rock style.name': 'it is a label for the reader',
  'Layer[dem_detail].offset': 'a constant cancels between a raster and its own blur',
};

/** Fields whose only other value has the config refused. */
export const DECIDE_A_REFUSAL = {
  'Layer[boulders].extrapolate': 'sizes beyond a curve are either continued or refused',
  'Photometry.reference': 'there is one published set, and a material with no parameters is refused',
};

/** Fields that a switch leaves in use, though on no host small enough to run here. With the reason. */
export const LIVE_BEYOND_THE_HOSTS = [
  [/^(Surface|Ground colours|Species|Kinds of ground)\.\w+ under/, 'a small host has few kinds of ground'],
  [/\.(classes|river_gap|marks) under|under (classes|river_gap|marks)=/, 'these need a painted world'],
  [/extrapolate under/, 'it permits, and asks for nothing'],
  [
    /\.(patches|exposure\w*|settle|fragmentation|models|relief_range|shape\w+|fade) under sizes=(synth|sp8023_crater)/,
    'these laws put a boulder or two in a host',
  ],
  [/bedrock_mean_size under (sizes|slope_map)=|roll_distance under ejecta_sizes=/, 'it acts on a few among many'],
  [/relief_range under relief=none/, 'it also says which boulders have fillets'],
  [/gravity under profile=/, 'it ends the throw where that profile has already thinned out'],
  [/craters]\.(ages|profile|degradation|apply) under generate=false/, 'manual craters use it'],
  [/craters]\.degradation under ages=fresh/, 'the type none can set the depth of fresh craters'],
  [/strata]\.anchor_. under dip=/, 'on a whole body it also says where the beds are'],
  [/meander under cell_size=unset/, "the host's streams are then too short to wind"],
  [/reference under soil=given/, 'it serves the other materials'],
  [/path under q=given/, "the hosts' two shapes share their corners"],
];

/** The stacks that each layer's folder holds for the tests of agreement. */
function casesUnder(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('cases.json'));
  return files
    .sort()
    .flatMap((name) => Object.values(JSON.parse(readFileSync(join(folder, name), 'utf8').replace(/"\$[xy]"/g, '0'))));
}

const FEW = { ...region, width: 4, height: 4 };

const SITE_MAPS = [
  overHills([], {
    outputs: [output('hazard', 'hazard.tif', { footprint: 3, max_slope_degrees: 20, max_roughness: 0.1 })],
  }),
  {
    body: { type: 'sphere', radius: 50 },
    outputs: [
      output('hazard', 'hazard.tif', {
        region: { ...FEW, centre_y: 30 },
        footprint: 3,
        rotation_hours: 4,
        density: 1200,
      }),
    ],
  },
  overHills([{ type: 'craters' }], { outputs: [output('labels', 'labels.tif')] }),
  {
    ...AT_THE_POLE,
    outputs: [
      output('illumination', 'light.tif', { region: FEW, from: '2027-01-02', to: '2027-01-08', step_hours: 12 }),
    ],
  },
  overHills([], { ...AT_THE_POLE, outputs: [output('preview', 'lit.png', { time: '2027-01-15' })] }),
];

const ENGINE = [
  ...SITE_MAPS,
  overHills([], { body: { type: 'sphere', radius: 500 }, site: { latitude: 10, longitude: 20 } }),
  ...[
    { type: 'sphere', radius: 500 },
    { type: 'ellipsoid', radii: [500, 400, 300] },
  ].map((body) => overHills([], { body })),
  {
    body: { type: 'shape_model', path: 'potato.icq' },
    layers: [HILLS],
    outputs: [{ type: 'mesh', path: 'body.obj', cells_per_face: 2 }],
  },
  {
    body: { type: 'sphere', radius: 50 },
    layers: [{ type: 'roughness', max_wavelength: 64 }],
    outputs: [{ type: 'mesh', path: 'body.stl', cells_per_face: 4, spacing: 5 }],
  },
  {
    base: {
      type: 'chain',
      sources: [
        { type: 'raster', path: 'small.tif', pixel_size: 1.5 },
        { type: 'raster', path: 'dem.tif' },
      ],
    },
    outputs: [HEIGHTS, { type: 'heightmap', path: 'own.tif', tile_size: 16 }],
  },
  {
    layers: [HILLS],
    outputs: [output('terrain_mesh', 'ground.stl', { region: { ...region, width: 4, centre_x: 9 } })],
  },
  overHills([{ type: 'noise', stack: [{ wavelength: 9, fractal: 'ridged', offset: 0.9, fade: LONG_FADE }] }]),
  overHills([{ type: 'region', shape: { type: 'rectangle', min_x: -6, min_y: -6, max_x: 6, max_y: 6 }, feather: 4 }]),
];

const HEIGHTMAP = { path: 'map.r16', cell_size: 3, height_range: [0, 900], no_data: 7 };
const DEMS = [
  { ...HEIGHTMAP, raw: { width: 6, cell_type: 'uint16', byte_order: 'big', first_row: 'south' } },
  { path: 'packed.tif', encoding: 'plain', height_unit: 'foot' },
  { path: 'packed.tif', encoding: 'terrain_rgb' },
].flatMap((dem) => [
  { base: { type: 'raster', ...dem }, outputs: [HEIGHTS] },
  overHills([{ type: 'dem_detail', ...dem }]),
]);

const CRATERS = [
  ...[...SIZE_LAWS, { type: 'minimum', distributions: [{ type: 'trask' }, { type: 'hartmann' }] }].map((density) =>
    craters({ density }),
  ),
  craters({ density: { type: 'moore', terrain: 'rough_mare' }, min_diameter: 60, max_diameter: 3000 }),
  craters({
    density: { type: 'production_surface', age_gyr: 3.8 },
    ages: { type: 'steady_state', age_gyr: 0.9 },
    min_diameter: 15,
    max_diameter: 400,
  }),
  craters({
    profile: { type: 'complex', simple: { type: 'fassett_thomson', rim: 'plateau' } },
    degradation: { type: 'none' },
  }),
  craters({
    degradation: {
      type: 'diffusion',
      diffusivity: 'power_law',
      power_law: { coefficient: 0.05, exponent: 1, min_diameter: 6 },
    },
  }),
  craters({
    apply: { datum: 'plane', blend: { start_radii: 0.7 }, fade: { end_samples: 8 } },
    spacing: { separation: 2, diameter_ratio: 1.2 },
  }),
  {
    ...craters({ manual: [{ x: 1, y: 1, diameter: 9, age_gyr: 0.3, id: 4 }], manual_file: 'craters.csv' }),
    outputs: [output('crater_list', 'list.csv', { spacing: 3 })],
  },
  craters({ manual: [{ diameter: 12 }], dig_manual: 'always' }),
];

const LANDFORMS = [
  overHills([{ type: 'dunes', width: 20, min_width: 12, spacing: 20, density: 1 }]),
  craters({
    min_diameter: 8,
    apply: {
      irregularity: {
        enabled: true,
        min_diameter: 9,
        elongated_share: 1,
        heading: 1,
        heading_spread: 0.5,
        marks_share: 1,
        marks_amplitude: { kind: 'constant', a: 0.01 },
      },
    },
  }),
  craters({ density: { type: 'minimum', distributions: [SIZE_LAWS[0], { type: 'trask' }] } }),
  craters({ ages: { type: 'steady_state', age_gyr: 4, chronology: 'neukum' }, min_diameter: 2000, max_diameter: 4e4 }),
  overHills(
    [
      { ...ONE_CRATER, manual: [{ x: 1100, y: 0, diameter: 400 }] },
      {
        type: 'secondaries',
        onset_count: 200,
        outer_range: 4,
        min_diameter: 2,
        max_diameter: 3,
        min_primary_diameter: 300,
        manual: true,
      },
    ],
    { outputs: [output('crater_list', 'list.csv', { spacing: 0.1, region: { ...region, pixel_size: 3 } })] },
  ),
  overHills([{ type: 'strata', hard_share: 0.5, soft_sharpness: 2, fade: LONG_FADE }]),
  overHills([
    {
      type: 'bedforms',
      wavelength: 5,
      exposure: { reach: 3, rise_boulder: 0.5, slope_boulder: 2 },
      exposure_spacing: 6,
      cover: 0.6,
      field_size: 9,
    },
  ]),
  overHills([{ type: 'dunes', shape: 'linear', wavelength: 30, height: 2, flank_slope: 0.3, fade: LONG_FADE }]),
  overHills([
    {
      type: 'dunes',
      shape: 'transverse',
      wavelength: 45,
      height: 5,
      grainflows: {
        cover: 0.8,
        thickness: 0.1,
        min_scarp_width: 2,
        max_scarp_width: 3,
        min_scarp_length: 1,
        max_scarp_length: 2,
        min_lobe_width: 2.5,
        max_lobe_width: 4,
        min_lobe_length: 2,
        max_lobe_length: 4,
        fade: { end_samples: 4 },
      },
    },
  ]),
];

const REFINED = [
  { type: 'craters', min_diameter: 4, max_diameter: 30, below_source: true },
  { ...ROCKS, below_source: true },
].map((features) => ({
  base: { type: 'raster', path: 'dem.tif' },
  layers: [{ type: 'refine', process: 'impacts', source_cell: 3 }, features],
  outputs: [HEIGHTS],
}));

/** All that the hosts name. */
export async function writeHostFiles(folder) {
  mkdirSync(folder, { recursive: true });
  for (const [name, contents] of Object.entries({ ...(await hostFiles()), ...LAND_FILES, ...CAMERA_FILES }))
    writeFileSync(join(folder, name), contents);
  copyWorldsTo(folder);
}

export const hosts = () =>
  [
    ...ENGINE,
    { ...overHills([]), seed: 1 },
    ...DEMS,
    ...CRATERS,
    ...BOULDERS,
    ...LANDFORMS,
    ...SURFACES,
    ...LANDS,
    ...CAMERAS,
    ...REFINED,
    ...casesUnder('src/layers').map((layers) => overHills(layers)),
    ...casesUnder('src/surface/albedo').map(({ layers, albedo }) => coloured(layers, { layers: [albedo] })),
  ].map((config) => ({ schema_version: 1, ...config }));
