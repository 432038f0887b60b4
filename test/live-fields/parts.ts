/** What the hosts are made from. */
import { potato } from '../support/sites.ts';
import { handMadeTiff, tiffOf } from '../support/tiff.ts';

const tetrahedron = (x) => `v 0 0 0\nv 1 0 0\nv 0 1 0\nv ${x} 0.3 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n`;

export async function hostFiles() {
  const raster = (cell, turn, side = 40) => {
    const grid = { width: side, height: side, transform: [(-side / 2) * cell, cell, 0, (side / 2) * cell, 0, -cell] };
    const wave = (column, row, band) => 2 + Math.sin(column / 2 + turn + band) * Math.cos(row / 1.5);
    return tiffOf({ grid, bands: 3, tileSize: 48, compression: 'none' }, wave);
  };
  return {
    'dem.tif': await raster(3, 0),
    'other-dem.tif': await raster(3, 1),
    'coarse.tif': await raster(16, 0),
    'other-coarse.tif': await raster(16, 1),
    'small.tif': await raster(2, 0, 8),
    'other-small.tif': await raster(2, 1, 8),
    'map.r16': Uint8Array.from({ length: 288 }, (_, i) => (i % 2 ? i % 11 : i % 3)),
    'packed.tif': handMadeTiff(
      {
        ImageWidth: 2,
        BitsPerSample: 8,
        SampleFormat: 1,
        SamplesPerPixel: 3,
        ModelPixelScale: [9, 9, 0],
        ModelTiepoint: [0, 0, 0, 0, 0, 0],
      },
      Uint8Array.of(1, 134, 160, 2, 10, 20),
    ),
    'potato.icq': potato(2),
    'other-potato.icq': potato(3),
    'rock.obj': tetrahedron(1),
    'other-rock.obj': tetrahedron(0.5),
    'craters.csv': 'x,y,diameter\n1,2,9\n',
    'other-craters.csv': 'x,y,diameter\n3,2,9\n',
  };
}

export const AT_THE_POLE = { body: { type: 'sphere', radius: 1_737_400 }, site: { latitude: -89, longitude: 0 } };
export const region = { width: 32, height: 32, pixel_size: 1 };
export const output = (type, path, more = {}) => ({ type, path, region, ...more });
export const HEIGHTS = output('heightmap', 'heights.tif', { compression: 'none', tile_size: 32 });
export const raster = (type) => ({ ...HEIGHTS, type, path: `${type}.tif` });
export const HILLS = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 3 }] };

export const overHills = (layers, more = {}) => ({
  layers: [HILLS, ...layers],
  outputs: [HEIGHTS, raster('materials')],
  materials: { exposure: null },
  ...more,
});
export const coloured = (layers, albedo) => ({ layers: [HILLS, ...layers], albedo, outputs: [raster('albedo')] });
export const craters = (layer) => ({
  layers: [HILLS, { type: 'craters', max_diameter: 16, ...layer }],
  outputs: [HEIGHTS],
});

export const SIZE_LAWS = [
  { type: 'power_law', coefficient: 0.3 },
  { type: 'piecewise_power_law', segments: [{ coefficient: 0.3 }, { start: 6, coefficient: 0.3 }] },
  { type: 'piecewise_power_law', segments: [{ start: 0.001, coefficient: 0.3 }] },
  { type: 'tabulated', diameters: [0.01, 100], cumulative: [1000, 1e-4] },
  {
    type: 'piecewise_uniform',
    bands: [
      { min: 3, max: 6 },
      { min: 5, max: 9 },
    ],
  },
];

export const ONE_CRATER = { type: 'craters', generate: false, manual: [{ x: 0, y: 0, diameter: 14, age_gyr: 0.001 }] };
export const ROCKS = { type: 'boulders', coverage: 0.2, qa: 0.2, qb: 0.02, min_diameter: 3, max_diameter: 8 };
export const LONG_FADE = { start_samples: 0, end_samples: 200 };
