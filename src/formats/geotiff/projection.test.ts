import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gdal } from '../../../test/support/gdal.ts';
import { testWith } from '../../../test/support/outside.ts';
import { openBytes } from '../../../test/support/tiff.ts';
import { workspace } from '../../../test/support/workspace.ts';
import { projectionOfText } from '../projection.ts';
import { projectionOf, projectionOfCode } from './projection.ts';

const MARS = '+a=3396190 +b=3376200';
/** A system, and a longitude and latitude within it. */
const SYSTEMS = [
  ['+proj=eqc +lat_ts=15 +lon_0=180 +R=3394839.8133163', 77.4, 18.4],
  [`+proj=eqc +lat_0=10 +x_0=500 ${MARS}`, 137, -45],
  ['+proj=stere +lat_0=-90 +lat_ts=-80 +lon_0=20 +R=1737400', 30, -85],
  [`+proj=stere +lat_0=90 +k=0.994 +lon_0=-45 ${MARS}`, 100, 78],
  [`+proj=merc +lat_ts=40 +lon_0=10 +units=us-ft ${MARS}`, 25, 50],
  ['+proj=sinu +lon_0=70 +R=3396000', 75, 20],
  ['+proj=tmerc +lon_0=23 +x_0=250000 +k=0.999 +R=1737400', 24, 1],
  ['+proj=lcc +lat_1=33 +lat_2=45 +lat_0=39 +lon_0=-96 +x_0=1000 +datum=NAD83 +units=ft', -100, 41],
  ['ESRI:54009', 40, 30],
  ['EPSG:2229', -118.2, 34.2],
  ['EPSG:32733', 14, -22],
  ['EPSG:3857', 8.5, 60],
  ['EPSG:3031', 166, -77],
  ['EPSG:2056', 8, 46.5],
  ['EPSG:2193', 175, -41],
];

for (const [system, longitude, latitude] of SYSTEMS) {
  testWith('gdal_create')(`the keys of ${system} put a place where PROJ does`, async () => {
    const path = workspace().path('map.tif');
    gdal('gdal_create', '-outsize', 1, 1, '-a_srs', system, '-a_ullr', 0, 1, 1, 0, path);
    const projection = await projectionOf((await openBytes(readFileSync(path))).crs);
    const [x, y] = projection.fromLonLat(longitude, latitude);
    const [a, b] = projection.radiiM;
    // Also shows that GDAL reads the name.
    for (const source of [system, projection.name]) {
      const options = ['-s_srs', source, '-t_srs', `+proj=longlat +a=${a} +b=${b}`, '-output_xy'];
      const found = execFileSync('gdaltransform', options, { input: `${x} ${y}`, encoding: 'utf8' });
      expect(found.split(' ').map(Number)).toEqual([expect.closeTo(longitude, 7), expect.closeTo(latitude, 7)]);
    }
    expect(projection.toLonLat(x, y)).toEqual([expect.closeTo(longitude, 8), expect.closeTo(latitude, 8)]);
  });
}

test('a code, PROJ text and WKT are read as well', async () => {
  const moon =
    'GEOGCS["Moon",DATUM["Moon",SPHEROID["Moon",1737400,0]],PRIMEM["Zero",0],UNIT["Degree",0.0174532925199433]]';
  const polar = `PROJCS["South",${moon},PROJECTION["Polar_Stereographic"],PARAMETER["latitude_of_origin",-80],PARAMETER["central_meridian",20],UNIT["Meter",1]]`;
  for (const [projection, place, expected] of [
    [await projectionOfCode(2229), [6501191.261, 1895226.098], [-118.2, 34.2]],
    [await projectionOfCode(4326), [-118.2, 34.2], [-118.2, 34.2]],
    [await projectionOfText(polar), [26144.576, 148273.259], [30, -85]],
    [await projectionOfText(moon), [30, -85], [30, -85]],
  ]) {
    expect(projection.toLonLat(...place)).toEqual(expected.map((degrees) => expect.closeTo(degrees, 6)));
  }
  await expect(projectionOfCode(29_999)).rejects.toThrow('unknown code 29999');
});
