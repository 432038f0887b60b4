import { execFileSync } from 'node:child_process';
import sharp from 'sharp';
import { expect } from 'vitest';
import { render } from '../src/commands/render.ts';
import { gdal } from './support/gdal.ts';
import { shared, testWith } from './support/outside.ts';
import { demOf, MOON } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const SOUTH_POLAR = `+proj=stere +lat_0=-90 +lon_0=0 +R=${MOON.radius}`;
const greysOf = (path) => sharp(path).extractChannel(0).raw().toBuffer();

async function picture({ path, write }, config, options) {
  await render(write('a.json', { schema_version: 1, ...config }), path('a.png'), { threads: 1, ...options });
  return greysOf(path('a.png'));
}

async function polarDem(space, layout, heightAt) {
  gdal(
    'gdal_translate',
    '-a_srs',
    SOUTH_POLAR,
    space.write('bare.tif', await demOf(layout, heightAt)),
    space.path('dem.tif'),
  );
  return { base: { type: 'raster', path: 'dem.tif', resampling: 'nearest' } };
}

testWith('gdaldem', 'shared')('on the LOLA DEM, the sun stands where its true azimuth says', async () => {
  const space = workspace();
  const dem = shared('data/dem/moon_south_pole_lola_5m.tif');
  const light = { hillshade: true, sunAzimuth: 338.701, sunElevation: 20 };
  const ours = await picture(space, { base: { type: 'raster', path: dem } }, light);
  // PROJ puts this grid's north at a true azimuth of -125.961°.
  execFileSync('gdaldem', ['hillshade', '-q', '-az', '104.662', '-alt', '20', dem, space.path('gdal.png')]);
  const theirs = await greysOf(space.path('gdal.png'));
  expect(theirs.reduce((most, grey, at) => Math.max(most, grey ? Math.abs(grey - ours[at]) : 0), 0)).toBeLessThan(3);
});

testWith('gdal_translate')(
  'a 1000 m ridge on the Moon shades as far as the exact tangent ray, under a 0.8° sun',
  async () => {
    const space = workspace();
    // On the meridian of 90° E, true north runs along +x.
    const layout = { left: 100_000, top: 1000, cell: 100, width: 800, height: 20 };
    const config = await polarDem(space, layout, (x) => (x > 178_000 ? 1000 : 0));
    const greys = await picture(space, config, { sunAzimuth: 0, sunElevation: 0.8, ambient: 0 });
    const row = [...greys.subarray(10 * 800, 10 * 800 + 770)];
    /** How far away the ridge's top stands at this elevation: R cos e = (R + h) cos(e + d / R). */
    const reachM = (degrees) => {
      const angle = (degrees * Math.PI) / 180;
      return MOON.radius * (Math.acos((MOON.radius * Math.cos(angle)) / (MOON.radius + 1000)) - angle);
    };
    const [fullyLitM, fullyDarkM] = [row.findIndex((grey) => grey < row[0]), row.indexOf(row.at(-1))].map(
      (column) => 78_000 - 100 * column,
    );
    expect(Math.abs(fullyDarkM / reachM(0.8 + 0.2665) - 1)).toBeLessThan(0.01);
    expect(Math.abs(fullyLitM / reachM(0.8 - 0.2665) - 1)).toBeLessThan(0.01);
  },
);

testWith('gdal_translate')('at a pole, north is toward the top, on a DEM and on a site', async () => {
  const space = workspace();
  const config = await polarDem(space, { left: -200, top: 200, cell: 10, width: 40, height: 40 }, (_, y) => -y);
  const region = { width: 8, height: 8, pixel_size: 10 };
  const onSite = { site: { latitude: -90, longitude: 0 }, outputs: [{ type: 'heightmap', path: 'a.tif', region }] };
  for (const more of [{}, onSite]) {
    const greys = await picture(space, { ...config, ...more }, { hillshade: true, sunAzimuth: 0, sunElevation: 45 });
    expect(greys[greys.length / 2 + 4]).toBeGreaterThan(253);
  }
});
