import { coloured, HILLS, LONG_FADE, ONE_CRATER, output, ROCKS, raster, region } from './parts.ts';

const rayed = (albedo, age_gyr = 0.001) =>
  coloured([{ ...ONE_CRATER, manual: [{ x: 0, y: 0, diameter: 6, age_gyr }] }], {
    layers: [{ type: 'craters', ...albedo, rays: { length_coefficient: 20, ...albedo.rays } }],
  });

const NOISE = [{ wavelength: 9, amplitude: 0.1, octaves: 1 }];
const HAPKE = { albedo: 0.3, b: 0.2, c: 0.4, roughness: 20 };

export const SURFACES = [
  coloured([], {
    source: {
      type: 'synthetic',
      rgb: true,
      saturation: 0.5,
      hue_noise: NOISE,
      saturation_noise: NOISE,
      value_noise: NOISE,
    },
  }),
  coloured([], { source: { type: 'raster', path: 'coarse.tif', scale: 0.1, detail: { octaves: 2 } } }),
  coloured([], { layers: [{ type: 'slopes', onset_degrees: 2, baseline: 3, max_maturity: 0.15 }] }),
  rayed({ max_age_gyr: 0.002, fade: LONG_FADE }),
  rayed({
    zones: {
      enabled: true,
      distal_high: { share: 1, coefficient: 1 },
    },
  }),
  rayed({ rays: { count: { a: 10, b: 0 }, width_degrees: { a: 20, b: 0 } } }),
  rayed({
    rays: {
      oblique: {
        asymmetric_degrees: 90,
        forbidden_degrees: 90,
        butterfly_degrees: 80,
        downrange_speed_ratio: { a: 1.1 },
      },
    },
  }),
  rayed({
    rays: {
      oblique: {
        asymmetric_degrees: 90,
        forbidden_degrees: 0,
        butterfly_degrees: 0,
        downrange_speed_ratio: { a: 1.1 },
      },
    },
  }),
  rayed({ retention: { small_diameter: 2, mid_diameter: 9, mid_myr: 20, large_diameter: 20 } }),
  rayed({ retention: { small_diameter: 2, mid_diameter: 3, large_diameter: 5, large_myr: 9 } }),
  rayed({
    zones: {
      enabled: true,
      proximal_high: {
        coefficient: 1,
        retention_myr: 3,
        change: { kind: 'constant', a: 0.1 },
        scale: { kind: 'constant', a: 1 },
      },
    },
  }),
  coloured([], {
    layers: [
      {
        type: 'splotches',
        min_diameter: 30,
        swarms: {
          enabled: true,
          crater_rate: 0.02,
          crater_slope: 1,
          min_crater_diameter: 10,
          max_crater_diameter: 20,
          reference_count: 20,
          min_range: 5,
          max_range: 40,
        },
      },
    ],
  }),
  { layers: [HILLS], materials: { dust_cover: 0.4, dust_patch: 8, seed: 1 }, outputs: [raster('materials')] },
  { materials: { photometry: { reference: 'mars_pancam' } }, outputs: [raster('photometry')] },
  coloured([ONE_CRATER, { ...ONE_CRATER, manual: [{ x: 9, y: 0, diameter: 8 }] }], {
    layers: [{ type: 'craters', crater_layer: 0, rays: { length_coefficient: 20, layout: {} } }],
  }),
  coloured([ROCKS, { ...ROCKS, seed: 2 }], { layers: [{ type: 'rocks', boulder_layer: 0 }] }),
  {
    layers: [HILLS, { type: 'sand_fill', reach: 6, cover_thickness: 0.5 }, ROCKS],
    materials: {
      exposure: { reach: 4, floor_cover: 0.4, floor_patch: 8 },
      dust_cover: 0.4,
      dust_patch: 8,
      photometry: { soil: HAPKE, sand: HAPKE, dust: HAPKE, bedrock: HAPKE, rock: HAPKE },
    },
    outputs: [raster('photometry')],
  },
  { layers: [HILLS], outputs: [output('preview', 'map.png', { size: 16 })] },
  {
    body: { type: 'sphere', radius: 50 },
    layers: [HILLS],
    outputs: [{ type: 'preview', path: 'globe.png', size: 16, view_longitude: 3, view_latitude: 3 }],
  },
  {
    body: { type: 'sphere', radius: 50 },
    layers: [HILLS],
    outputs: [output('preview', 'globe.png', { size: 16, view: 'map' })],
  },
  {
    layers: [
      { type: 'noise', stack: [{ wavelength: 12, amplitude: 6 }] },
      {
        type: 'valleys',
        sea_level: -9,
        cell_size: 1.5,
        region,
        source_area: 2e-5,
        channel_scale: 10,
        basin_depth: 0.3,
      },
    ],
    outputs: [raster('water'), output('river_list', 'rivers.geojson', { spacing: 0.5 })],
  },
];
