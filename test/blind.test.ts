/** Real DEMs are averaged eight times coarser and refined again, and an outside ruler judges them against the truth. */
import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { shared, testWith } from './support/outside.ts';
import { workspace } from './support/workspace.ts';

const DEMS = {
  earth_big_tujunga_30m: 'water',
  earth_gabilan_1m: 'water',
  earth_grand_canyon_mercator: 'water',
  earth_mont_blanc_93m: 'water',
  mars_gale_1m: 'impacts',
  moon_south_pole_lola_5m: 'impacts',
};
const FIGURES = 11;

const ruler = (...args) =>
  JSON.parse(spawnSync('/usr/bin/python3', [shared('tools/ruler.py'), ...args], { encoding: 'utf8' }).stdout);

testWith('shared', 'osgeo')('refined DEMs have nine in ten of the figures of the real ones', () => {
  const missed = Object.entries(DEMS).flatMap(([name, process]) => {
    const { folder, path, write, terrane } = workspace();
    const { pixel_size } = ruler('coarsen', shared('data/dem', `${name}.tif`), folder);
    write('site.json', {
      schema_version: 1,
      base: { type: 'raster', path: 'coarse.tif', pixel_size },
      layers: [{ type: 'refine', process }],
      outputs: [{ type: 'heightmap', path: 'made.tif' }],
    });
    expect(terrane(['site.json', '--threads', '1']).status).toBe(0);
    return ruler('compare', folder, path('made.tif')).missed.map((figure) => `${name} ${figure}`);
  });
  expect(missed.filter((figure) => /drift|slope_median|lattice_print/.test(figure))).toEqual([]);
  expect(missed.length, missed.join()).toBeLessThanOrEqual(0.1 * FIGURES * Object.keys(DEMS).length);
});
