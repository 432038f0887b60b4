/** Hosts for masks, landscapes, plants and roads. */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HEIGHTS, HILLS, output, overHills, region } from './parts.ts';

const geojson = (type, coordinates) => JSON.stringify({ type, coordinates });
const triangle = (side) =>
  geojson('Polygon', [
    [
      [0, 0],
      [side, 0],
      [0, side],
      [0, 0],
    ],
  ]);

export const LAND_FILES = { 'area.geojson': triangle(9), 'other-area.geojson': triangle(5) };

/** The pinned world, and one that differs from it in its bake and in its manifest. */
export function copyWorldsTo(folder) {
  for (const name of ['world', 'other-world']) cpSync('test/pinned/world-v1', join(folder, name), { recursive: true });
  const edit = (name, change) => {
    const path = join(folder, 'other-world', name);
    const document = JSON.parse(readFileSync(path, 'utf8'));
    change(document);
    writeFileSync(path, JSON.stringify(document));
  };
  edit('Bake_001/rivers.geojson', ({ features }) => features.splice(0));
  edit('Planet.json', (manifest) => Object.assign(manifest, { surface: { biome: 'ice' } }));
}

const lifted = (mask) => ({ type: 'scale', offset: 1, mask });
const wide = { ...region, width: 16, height: 16, pixel_size: 2 };
const PICTURE = output('preview', 'land.png', { region: wide });
const PLANTS = output('plant_list', 'plants.csv', { region: wide, spacing: 0.5 });
const ROAD = {
  type: 'grading',
  roads: [
    {
      points: [
        [-14, -3],
        [14, 5],
      ],
    },
  ],
};
const RED = [200, 30, 30];

/** A biome in which some kinds of ground show, with a colour and a plant for each. */
const biomeWith = (biome, kinds, layers = []) => ({
  layers: [
    ...layers,
    {
      type: 'scatter',
      spacing: 2,
      species: [{ name: 'a', on: Object.fromEntries(kinds.map((kind) => [kind, 0.5])), max_slope_degrees: 90 }],
    },
  ],
  surface: { biome, colours: Object.fromEntries(kinds.map((kind) => [kind, RED])) },
  outputs: [PICTURE, PLANTS],
});

const SPECIES = {
  name: 'a',
  form: 'shrub',
  height: 2,
  width: 3,
  variation: 0.2,
  abundance: 0.8,
  max_slope_degrees: 20,
  min_temperature: 11,
  max_temperature: 13,
  min_moisture: 0.8,
  max_moisture: 0.9,
};

const world = (x, y) => ({
  base: { type: 'bake', path: 'world/Bake_001', detail: false },
  outputs: [{ ...PICTURE, region: { ...wide, pixel_size: 40, centre_x: x, centre_y: y } }],
});

export const LANDS = [
  overHills([
    lifted({ slope: { min_degrees: 10, max_degrees: 20, feather_degrees: 4, scale: 2 } }),
    lifted({ height: { min: -0.5, max: 1.5, feather: 0.5 } }),
    lifted({ raster: { path: 'dem.tif', scale: 0.2 } }),
    lifted({ polygons: { path: 'area.geojson', feather: 3 } }),
    lifted({ outside: { path: 'area.geojson' } }),
  ]),
  biomeWith('ice', ['snow']),
  biomeWith('marsh', ['wet']),
  biomeWith('forest', ['forest']),
  biomeWith('grassland', ['grass']),
  biomeWith(
    'desert',
    ['rock', 'scree', 'soil', 'sand'],
    [{ ...HILLS, stack: [{ wavelength: 30, amplitude: 14, octaves: 2 }] }],
  ),
  { layers: [HILLS, ROAD], surface: { colours: { road: RED } }, outputs: [PICTURE] },
  {
    layers: [HILLS],
    surface: { tree_line: -1, snow_line: 1, forest: 0.6, rock_slope_degrees: 20, seed: 1 },
    outputs: [PICTURE],
  },
  { layers: [HILLS, { type: 'scatter', spacing: 2, seed: 1, species: [SPECIES] }], outputs: [PLANTS] },
  {
    layers: [HILLS, { type: 'scatter', spacing: 2, species: [{ name: 'a', form: 'palm' }] }],
    outputs: [{ ...PLANTS, format: 'json' }],
  },
  overHills([{ ...ROAD, width: 3, max_grade: 0.05, smoothing: 9, cut_gradient: 0.5, fill_gradient: 0.4 }]),
  overHills([
    { type: 'grading', roads: [{ ...ROAD.roads[0], width: 2 }], pads: [{ x: 2, y: -9, radius: 3, height: 2 }] },
  ]),
  overHills([{ type: 'grading', path: 'area.geojson' }]),
  {
    layers: [HILLS, { type: 'valleys', region, sea_level: 0, source_area: 1e-4 }, { ...ROAD, bridge_clearance: 2 }],
    outputs: [HEIGHTS],
  },
  {
    base: { type: 'bake', path: 'world/Bake_001', planet: 'world/Planet.json', detail: false },
    outputs: [{ ...PICTURE, region: { ...wide, centre_x: 336, centre_y: -468 } }],
  },
  { ...world(480, -290), surface: { weather: 0.5, colours: { river: RED } } },
  {
    ...world(480, -290),
    layers: [{ type: 'scale', offset: 9, mask: { classes: ['desert', 'highland'], river_gap: 20 } }],
  },
  { ...world(480, -290), layers: [{ type: 'grading', marks: ['town', 'road'] }] },
];
