/** The laws of each kind of ground, as the commented lines of a config. */

export type GroundName = 'mare' | 'highland' | 'plain' | 'soil';

/** A layer, or a part of a config, under the comment that gives its source. */
export type Noted = readonly [note: string, value: object];

export interface GroundLaws {
  /** With no DEM: what gives the ground its measured slopes, once craters are in. */
  readonly relief: Noted[];
  /** Between two diameters in metres. Over a DEM, the wider craters are its own. */
  craters(leastM: number, mostM: number): Noted[];
  readonly fine: Noted[];
  readonly albedo: Noted;
  readonly materials?: Noted;
  readonly ambient: number;
}

const SHAPED = { relief: 'shape', follow_slope: true, fillet: { height_share: 0.12 } };
const ROCK_SIZES = { min_diameter: 0.05, max_diameter: 6 };

const lunarCraters =
  (ageGyr: number) =>
  (min_diameter: number, max_diameter: number): Noted[] => [
    [
      `All that formed in ${ageGyr} Gyr (Neukum et al. 2001), up to equilibrium (Trask 1966), worn by creep (Fassett et al. 2022).`,
      {
        type: 'craters',
        density: {
          type: 'minimum',
          distributions: [
            { type: 'production_surface', production: 'extended_neukum', age_gyr: ageGyr },
            { type: 'trask' },
          ],
        },
        ages: { type: 'steady_state', production: 'extended_neukum', age_gyr: ageGyr },
        ...{ min_diameter, max_diameter },
        degradation: { type: 'diffusion' },
      },
    ],
  ];

const regolith = (degrees: number, rms_slope: number): Noted => [
  `Regolith: an RMS slope of ${degrees}° across 1 cm (Helfenstein and Shepard 1999).`,
  { type: 'roughness', seed: 2, rms_slope, baseline: 0.01, hurst: 0.69, max_wavelength: 2, min_wavelength: 0.01 },
];

const blocks = (regolith_thickness: number) => ({ ejecta: { regolith_thickness, gravity: 1.62, coverage: 0.04 } });
const LUNAR_PAIR = { qa: 0.5648, qb: 0.01285 };

function lunarLook(value: number, albedo: number, b: number, c: number) {
  const soil = { albedo, b, c, roughness: 23.657 };
  const rock = { ...soil, albedo: Number((1.3 * albedo).toFixed(3)) };
  return {
    albedo: [
      'A usual normal albedo, brighter round young craters.',
      {
        source: { type: 'synthetic', value, value_noise: [{ wavelength: 200, amplitude: 0.06, gain: 0.7 }] },
        layers: [{ type: 'craters' }],
      },
    ],
    materials: [
      "Hapke's parameters at 643 nm (Sato et al. 2014), without the opposition surge. That rock is brighter is our convention.",
      { exposure: null, photometry: { soil, rock } },
    ],
    ambient: 0.02,
  } as const;
}

export const GROUNDS: Record<GroundName, GroundLaws> = {
  mare: {
    relief: [
      [
        'Swells, with the Hurst exponent of the maria (Rosenburg et al. 2011). Craters give most of their slope.',
        { type: 'roughness', rms_slope: 0.01, baseline: 17, hurst: 0.76, max_wavelength: 2700, min_wavelength: 4 },
      ],
    ],
    craters: lunarCraters(3.5),
    fine: [
      regolith(8, 0.14),
      [
        "Surveyor 6's counts (Cintala and McBride 1995): 1,540 over 1 m in a km². Fresh craters dig more from under 5 m of soil.",
        {
          type: 'boulders',
          sizes: { type: 'power_law', coefficient: 0.00154, exponent: 2.286 },
          ...ROCK_SIZES,
          ...LUNAR_PAIR,
          ...blocks(5),
          ...SHAPED,
        },
      ],
    ],
    ...lunarLook(0.08, 0.353, 0.237, 0.664),
  },
  highland: {
    relief: [
      [
        'With the craters, a median slope of about 7.5° across 17 m, and a Hurst exponent of 0.95 (Rosenburg et al. 2011).',
        { type: 'roughness', rms_slope: 0.08, baseline: 17, hurst: 0.95, max_wavelength: 2700, min_wavelength: 4 },
      ],
    ],
    craters: lunarCraters(4),
    fine: [
      regolith(12.5, 0.22),
      [
        "Surveyor 3's counts (Cintala and McBride 1995): 490 over 1 m in a km², as on Apollo 16's plain. Soil is 10 m deep.",
        {
          type: 'boulders',
          sizes: { type: 'power_law', coefficient: 0.00049, exponent: 2.559 },
          ...ROCK_SIZES,
          ...LUNAR_PAIR,
          ...blocks(10),
          ...SHAPED,
        },
      ],
    ],
    ...lunarLook(0.16, 0.429, 0.22, 0.757),
  },
  plain: {
    relief: [
      [
        "With the craters, slopes of about 3° across 1 m, as at InSight's site (Fergason et al. 2017).",
        { type: 'roughness', rms_slope: 0.035, baseline: 1, hurst: 0.7, max_wavelength: 1000, min_wavelength: 4 },
      ],
    ],
    craters: (leastM, max_diameter) => [
      [
        'Wind erases small craters, so these are a tenth of lunar equilibrium. That and their wear are our convention.',
        {
          type: 'craters',
          morphometry: 'mars',
          degradation: { type: 'diffusion', diffusivity: 'power_law', power_law: { coefficient: 30, exponent: 1 } },
          density: { type: 'power_law', coefficient: 0.008, exponent: 2 },
          min_diameter: 4 * leastM,
          max_diameter,
        },
      ],
    ],
    fine: [
      [
        'Soil, by our convention.',
        { type: 'roughness', seed: 2, rms_slope: 0.12, baseline: 0.01, hurst: 0.7, max_wavelength: 2 },
      ],
      [
        "Golombek and Rapp's (1997) law, with 5% of the ground under rocks, as at Spirit's site. InSight has 3%, Pathfinder 19%.",
        { type: 'boulders', coverage: 0.05, ...ROCK_SIZES, ...SHAPED },
      ],
    ],
    albedo: [
      'The butterscotch of Martian dust, in linear light.',
      {
        source: {
          type: 'synthetic',
          rgb: true,
          hue: 23,
          saturation: 0.64,
          value: 0.25,
          value_noise: [{ wavelength: 100, amplitude: 0.15, gain: 0.8 }],
        },
      },
    ],
    materials: [
      "Hapke's parameters from the rovers' Pancam (Johnson et al. 2006).",
      { exposure: null, photometry: { reference: 'mars_pancam' } },
    ],
    ambient: 0.15,
  },
  soil: {
    relief: [
      ['Low hills, for want of a DEM.', { type: 'noise', stack: [{ wavelength: 900, amplitude: 50, octaves: 4 }] }],
      ['Gullies on them.', { type: 'refine', process: 'water', source_cell: 32, min_roughness: 0.06 }],
    ],
    craters: () => [],
    fine: [
      [
        'The Earth has no one law of rocks. These few are our convention.',
        { type: 'boulders', coverage: 0.02, ...ROCK_SIZES, ...SHAPED },
      ],
    ],
    albedo: ['Dry soil.', { source: { type: 'synthetic', rgb: true, hue: 32, saturation: 0.45, value: 0.25 } }],
    ambient: 0.15,
  },
};
