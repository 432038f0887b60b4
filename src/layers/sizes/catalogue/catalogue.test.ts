import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gdal } from '../../../../test/support/gdal.ts';
import { testWith } from '../../../../test/support/outside.ts';
import { demOf, MOON, terrainOf } from '../../../../test/support/sites.ts';
import { workspace } from '../../../../test/support/workspace.ts';
import { loadTerrain } from '../../../commands/open.ts';

const GLOBE = { minX: -180, maxX: 180, minY: -90, maxY: 90 };
const around = (x, y, half) => ({ minX: x - half, maxX: x + half, minY: y - half, maxY: y + half });
const layersOf = (path) => [{ type: 'craters', generate: false, manual_file: path }];
const rowsOf = (terrain, window) =>
  terrain
    .features('craters', window, 0.01)
    .sort((a, b) => a.diameter - b.diameter)
    .map(({ x, y, diameter }) => [x, y, diameter]);
const near = (rows, digits) => rows.map((row) => row.map((value) => expect.closeTo(value, digits)));

async function read(text, { path = 'c.csv', window = GLOBE, files = {}, ...config } = { body: MOON }) {
  const terrain = await terrainOf({ ...config, layers: layersOf(path) }, { ...files, [path]: Buffer.from(text) });
  return rowsOf(terrain, window);
}

const point = (coordinates, properties) => ({ type: 'Feature', properties, geometry: { type: 'Point', coordinates } });
const collection = (features) => JSON.stringify({ type: 'FeatureCollection', features });

test.each(
  Object.entries({
    "Robbins's Mars":
      'CRATER_ID,LATITUDE_CIRCLE_IMAGE,LONGITUDE_CIRCLE_IMAGE,DIAM_CIRCLE_IMAGE\na,8,30,1.5\nb,-43.25,348.5,85',
    "Robbins's, cut to ten letters": 'LAT_CIRC_I,LON_CIRC_I,DIAM_CIRC_,DIAM_CIR_1\n8,30,1.5,0.1\n-43.25,348.5,85,2',
    "Head's": 'Lon,Lat,Diam_km\n30,8,1.5\n-11.5,-43.25,85',
    'units in brackets': 'Longitude(degree),Latitude(degree),Diameter(m),Depth(m)\n30,8,1500,9\n-11.5,-43.25,85000,9',
    'a radius too, and a depth':
      'Latitude [°],Longitude [°],D [km],Radius [m],d [km]\n8,30,1.5,750,.2\n-43.25,-11.5,85,42500,4',
    "the IAU's": 'Clean_Feature_Name,Diameter,Center_Latitude,Center_Longitude\nA,1.5,8,30\nMax,85,-43.25,348.5',
    'west longitudes': 'lat,Longitude (°W),DiamKM\n8,330,1.5\n-43.25,11.5,85',
    hemispheres: 'lat;lon;diam km\n8°N;E 30;1,5\n43,25° S;11,5W;85',
    'a row of units': 'lon,lat,diameter\n[°E],deg,(km)\n30,8,1.5\n(11.5),-４３.25,85',
    'units in the cells': 'lon,lat,radius\n30,8,750 m\n-11.5,-43.25,42.5km',
    'a total': 'name,lon,lat,diam_km\nA,30,8,1.5\nB,-11.5,-43.25,85\nTOTAL:,18.5,-35.25,86.5\nMax,30,8,85',
    'a rule under the header': 'lon,lat,diam_km\n-,-,-\n30,8,1.5\n-11.5,-43.25,85',
    'a total under x': 'lon,lat,diam_km\n30,8,1.5\n-11.5,-43.25,85\n\nTotal (2 craters),,86.5\nCount,2,',
    'a total with no label': 'lon,lat,diam_km\n30,8,1.5\n-11.5,-43.25,85\n,,86.5\n',
    craterstats:
      '# count\r\narea = 9\r\ncrater = {diameter, fraction, lon, lat\r\n1.5 0.5 30 8 # cut\r\n85\t1\t348.5\t-43.25}',
    GeoJSON: collection([point([30, 8, 5], { diam_km: 1.5 }), point([-11.5, -43.25], { radius_km: '42.5', x: 9 })]),
  }),
)('%s', async (_name, text) => {
  expect(await read(text)).toEqual([
    [30, 8, 1500],
    [-11.5, -43.25, 85_000],
  ]);
});

test.each([
  ['lon,lat,D\n30,8,1.5\n31,9,12', /"D" names no unit.*D_km or D_m/],
  ['area = 9\ncrater = {diameter\n1.5\n}', /c\.csv:2: this count has sizes but no places/],
  ['lon,lat,diam_m\n,,km\n30,8,1.5', /has the unit "km" below it/],
  ['lon,lat,diam\n30,8,15 px', /diam must be a number, not "15 px"/],
  ['crater = {diam, lon, lat\n1.5 30 8\n', /no closing }/],
  ['lon,lat,diam_km\n30,8,1.5\n31,8,2\n,,7', /c\.csv:4: lon has no value/],
  ['name,lon,lat,diam_km\nA,30,8,1.5\nB,31,8,2\nC,-9,2,4\n,52,18,7.5', /c\.csv:5: is the sum of the rows above/],
  ['lon,lat,diam_km\n30N,8E,1.5', /lon must be a number, not "30N"/],
  [collection([point([30, 8], { name: 'A' })]), /no column gives diameter/],
  [collection([{ properties: { diam_km: 1 }, geometry: null }]), /its geometry must be one point/],
])('%j is refused', (text, message) => expect(read(text)).rejects.toThrow(message));

test('sizes with no unit are metres where kilometres make no sense', async () => {
  expect(await read('lon,lat,diameter\n30,8,500\n-100,0,900')).toHaveLength(2);
  expect(await read('lon,lat,diameter\n30,8,12\n30.01,8.01,30')).toHaveLength(2);
});

test('an outline across the date line, and a line from rim to rim, give their own sizes', async () => {
  const ring = Array.from({ length: 65 }, (_, i) => [Math.cos(i * (Math.PI / 32)), Math.sin(i * (Math.PI / 32))]);
  const outline = ring.map(([east, north]) => [((360 + 0.1 * east) % 360) - 180, 0.1 * north]);
  const shapes = [
    { type: 'Polygon', coordinates: [outline] },
    {
      type: 'LineString',
      coordinates: [
        [40, 60],
        [40, 61],
      ],
    },
  ];
  const rows = await read(collection(shapes.map((geometry) => ({ geometry }))));
  const degreeM = (MOON.radius * Math.PI) / 180;
  expect(rows.map(([x, ...rest]) => [Math.abs(x), ...rest])).toEqual(
    near(
      [
        [180, 0, 0.2 * degreeM],
        [40, 60.5, degreeM],
      ],
      1,
    ),
  );
});

test('at a site, degrees become metres from it, and far rows do no harm', async () => {
  const site = { body: MOON, site: { latitude: -85, longitude: 30 }, window: around(0, 0, 5000) };
  const rows = await read('x,y,lon,lat,diam_m\n1,1,30,-84.9,40\n2,2,-150,85,90', site);
  expect(rows).toEqual(near([[0, (0.1 * MOON.radius * Math.PI) / 180, 40]], 3));
  await expect(read('lat,lon,diam_m\n30,-85,40', site)).rejects.toThrow('none of its craters lies near the site');
});

test('a catalogue wholly off the base is refused, and one partly on it is not', async () => {
  const files = { 'd.tif': await demOf({ left: 5000, top: 9000, cell: 10, width: 20, height: 20 }, () => 0) };
  const onBase = { base: { type: 'raster', path: 'd.tif' }, files, window: around(5100, 8900, 100) };
  await expect(read('x,y,diameter\n-118.1,34.3,50', onBase)).rejects.toThrow(/c\.csv: none of.*name them lon and lat/);
  await expect(read('x,y,diameter\n8900,5100,50', onBase)).rejects.toThrow('the order of its coordinates');
  expect(await read('x,y,diameter\n0,0,50\n4990,8900,60', onBase)).toHaveLength(1);
});

testWith('ogr2ogr')('what GDAL writes in any system lies where GDAL puts it on a DEM in another', async () => {
  const { path, folder } = workspace({
    'utm.csv': 'x,y,Diam_km\n402085,3801935,0.05\n402325,3801895,0.08\n',
    'flat.tif': await demOf({ left: 402_000, top: 3_802_000, cell: 10, width: 40, height: 30 }, () => 0),
  });
  gdal('gdal_translate', '-a_srs', 'EPSG:32611', path('flat.tif'), path('dem.tif'));
  const source = [
    path('utm.csv'),
    '-s_srs',
    'EPSG:32611',
    ...['X_POSSIBLE_NAMES=x', 'Y_POSSIBLE_NAMES=y', 'AUTODETECT_TYPE=YES'].flatMap((option) => ['-oo', option]),
  ];
  const open = (name) =>
    loadTerrain({ schema_version: 1, base: { type: 'raster', path: 'dem.tif' }, layers: layersOf(name) }, { folder });
  const written = {
    'a.shp': 4326,
    'b.shp': 2229,
    'c.shp': 3857,
    'a.geojson': 4326,
    'b.geojson': 3310,
    'old.shp': 26711,
  };
  for (const [name, code] of Object.entries(written)) gdal('ogr2ogr', path(name), ...source, '-t_srs', `EPSG:${code}`);
  for (const name of Object.keys(written).slice(0, -1)) {
    const rows = rowsOf(await open(name), around(402_200, 3_801_850, 200));
    // GDAL may shift NAD83 from WGS 84 by a metre or so.
    expect(rows, name).toEqual(
      near(
        [
          [402_085, 3_801_935, 50],
          [402_325, 3_801_895, 80],
        ],
        /^b/.test(name) ? -0.6 : 2,
      ),
    );
  }
  await expect(open('old.shp')).rejects.toThrow('another datum');

  const parts = Object.fromEntries(['a.shp', 'a.dbf'].map((name) => [name, readFileSync(path(name))]));
  const onMoon = (files) => terrainOf({ body: MOON, layers: layersOf('a.shp') }, { ...parts, ...files });
  await expect(onMoon({ 'a.shp': parts['a.shp'].subarray(0, 130) })).rejects.toThrow('damaged, cut short');
  parts['a.dbf'][parts['a.dbf'].readUint16LE(8)] = '*'.charCodeAt(0);
  expect(rowsOf(await onMoon(), GLOBE).map((row) => row[2])).toEqual([80]);
});

test.each(['dome', 'shape'])("a %s's top stands at its measured height, however it is buried", async (relief) => {
  const layers = [{ type: 'boulders', relief, completeness: { value: 0 }, manual_file: 'r.csv' }];
  const open = (text) => terrainOf({ layers }, { 'r.csv': Buffer.from(text) });
  const terrain = await open('x,y,Diameter (m),Height (cm)\n0,0,4,45\n10,0,2,260\n20,0,2,\n');
  const topNear = async (x) =>
    Math.max(...(await terrain.grid({ width: 60, height: 60, pixel_size: 0.05, centre_x: x })).heights);
  expect([(await topNear(0)) / 0.45, (await topNear(10)) / 2.6]).toEqual(near([[1, 1]], 1)[0]);
  expect(await topNear(20)).toBeGreaterThan(0.3);
  await expect(open('x,y,diameter,height\n0,0,4,-3236')).rejects.toThrow(
    'r.csv:2: height: -3236 m is not that of a rock',
  );
});

test.each(['n/a', 'N.A.', '#N/A', '#DIV/0!'])('a row whose place is %s is refused, not skipped', async (cell) => {
  await expect(read(`lon,lat,diam_km\n30,8,1.5\n${cell},-43.25,85`)).rejects.toThrow(/:3: lon/);
});
