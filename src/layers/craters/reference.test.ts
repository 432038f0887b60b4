/** Values computed by craterstats and synthterrain. */
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { shared, testWith } from '../../../test/support/outside.ts';
import { terrainOf } from '../../../test/support/sites.ts';
import { validate } from '../../core/input/validate.ts';
import { agesSchema, createAges } from './ages.ts';
import { createDensity, densitySchema } from './density.ts';
import { MORPHOMETRIES } from './morphometry.ts';
import { CHRONOLOGIES, PRODUCTIONS } from './production.ts';

const single = (layer, diameter, age_gyr = 0) =>
  terrainOf({ layers: [{ type: 'craters', generate: false, manual: [{ diameter, age_gyr }], ...layer }] });

async function profile({ diameter_m, r_over_R, profile, degradation }, age_gyr = 0) {
  const terrain = await single({ profile, degradation }, diameter_m, age_gyr);
  return { height_m: r_over_R.map((x) => terrain.heightAt((x * diameter_m) / 2, 0, 0.01)) };
}

function wornProfile(given) {
  const cutoff = 0.01 / given.fresh_depth_ratio;
  const degradation = { type: 'freshness', cutoff_depth_ratio: 0.01 };
  return profile({ ...given, degradation }, (1 - given.erosion_factor) / (1 - cutoff));
}

async function diffusion({ profile, diameter_m, kappa_t_m2 }) {
  const found = { depth_ratio: [], centre_height_m: [] };
  for (const kappaT of kappa_t_m2) {
    const terrain = await single(
      { profile, degradation: { type: 'diffusion', diffusivity: 'power_law' } },
      diameter_m,
      kappaT / 1000,
    );
    const xs = Array.from({ length: 400 }, (_, i) => (i * diameter_m) / 400);
    const heights = terrain.heightsAt(
      xs,
      xs.map(() => 0),
      0.01,
    );
    const [listed] = terrain.features('craters', { minX: 0, minY: 0, maxX: 1, maxY: 1 }, 0.01);
    expect(listed.depth_ratio).toBeCloseTo((Math.max(...heights) - Math.min(...heights)) / diameter_m, 4);
    found.depth_ratio.push(listed.depth_ratio);
    found.centre_height_m.push(heights[0]);
  }
  return found;
}

const rate = ({ production, diameter_m }) => ({ rate_per_m2_gyr: diameter_m.map(PRODUCTIONS[production].rate) });
const counts = ({ density, diameter_m }) => ({
  n_cumulative_per_m2: diameter_m.map(createDensity(validate(densitySchema, density)).cumulative),
});

/** For each group of the file, what we make of one of its cases. */
const OURS = {
  chronology: ({ chronology, age_gyr }) => ({
    n1_per_km2: age_gyr.map((age) => CHRONOLOGIES[chronology].count(age)),
    rate_per_km2_gyr: age_gyr.map((age) => CHRONOLOGIES[chronology].rate(age)),
  }),
  production_rate_neukum: rate,
  production_rate_ivanov: rate,
  production_surface: counts,
  equilibrium: counts,
  viper: counts,
  minimum: counts,
  tabulated: counts,
  equilibrium_lifetime({ equilibrium, production, diameter_m }) {
    const uncapped = { ...validate(agesSchema, { type: 'steady_state', equilibrium, production }), age_gyr: Infinity };
    return { lifetime_gyr: diameter_m.map(createAges(uncapped).lifetimeGyr) };
  },
  fresh_depth_ratio_lunar: ({ diameter_m }) => ({
    depth_ratio: diameter_m.map((d) => MORPHOMETRIES.lunar.depthM(d) / d),
  }),
  profile_fassett_thomson_unclamped: profile,
  profile_fassett_thomson_plateau: profile,
  profile_martin_parkes_dunstan_interior: profile,
  profile_martin_parkes_dunstan_exterior: profile,
  profile_martin_parkes_dunstan_worn_interior: wornProfile,
  diffusion,
};

const groups = () => JSON.parse(readFileSync(shared('reference/craters.json'), 'utf8')).groups;

testWith('shared')('every group of reference values is checked', () => {
  expect(groups().map(({ name }) => name)).toEqual(Object.keys(OURS));
});

for (const [name, ours] of Object.entries(OURS)) {
  testWith('shared')(name, async () => {
    const { cases, tolerance } = groups().find((group) => group.name === name);
    for (const given of cases) {
      for (const [key, values] of Object.entries(await ours(given))) {
        given[key].forEach((expected, i) => {
          const allowed =
            tolerance.absolute ??
            (tolerance.relative * Math.abs(expected) || tolerance.absolute_in_diameters * given.diameter_m);
          expect(Math.abs(values[i] - expected), `${key}[${i}] of ${JSON.stringify(given)}`).toBeLessThanOrEqual(
            allowed,
          );
        });
      }
    }
  });
}
