/** Every GeoJSON lies on the GeoTIFF that is written with it, as GDAL sees them. */
import { expect } from 'vitest';
import { generate, loadTerrain } from '../dist/index.js';
import { featureCollection } from '../src/painting/bake/rivers.ts';
import { gdal, gdalInfo } from './support/gdal.ts';
import { testWith } from './support/outside.ts';
import { demOf, MOON } from './support/sites.ts';
import { workspace } from './support/workspace.ts';

const GROUNDS = {
  'a bare plane': [{}, 5e5, -3e6],
  'a globe, past 180°': [{ body: MOON }, 200, -30],
  'a site': [{ body: MOON, site: { latitude: -85, longitude: 30 } }, 900, 400],
  'a polar DEM': [{ base: { type: 'raster', path: 'polar.tif' } }, 101_000, -91_000],
};

for (const [name, [ground, centre_x, centre_y]] of Object.entries(GROUNDS)) {
  testWith('ogr2ogr')(`lists lie on the heightmap of ${name}`, async () => {
    const flat = await demOf({ left: 100_000, top: -90_000, cell: 100, width: 20, height: 20 }, () => 0);
    const { path, folder } = workspace({ 'flat.tif': flat });
    const polar = '+proj=stere +lat_0=-90 +lat_ts=-80 +lon_0=20 +R=1737400';
    if (ground.base) gdal('gdal_translate', '-a_srs', polar, path('flat.tif'), path('polar.tif'));
    const region = { width: 32, height: 32, pixel_size: 20, centre_x, centre_y };
    const craters = { type: 'craters', generate: false };
    const layers = [
      { type: 'noise', stack: [{ wavelength: 900, amplitude: 60 }] },
      { type: 'valleys', region, cell_size: 80, source_area: 0.02 },
      { ...craters, manual: [{ x: centre_x, y: centre_y, diameter: 100 }] },
    ];
    const files = { heightmap: 'ground.tif', river_list: 'rivers.geojson', crater_list: 'craters.geojson' };
    const outputs = Object.entries(files).map(([type, path]) => ({ type, path, region }));
    await generate({ schema_version: 1, ...ground, layers, outputs }, { folder, threads: 1 });

    const { coordinateSystem, cornerCoordinates: corners } = gdalInfo(path('ground.tif'));
    const clip = ['-spat', ...corners.lowerLeft, ...corners.upperRight];
    for (const list of [files.river_list, files.crater_list]) {
      const into = coordinateSystem?.wkt ? ['-t_srs', coordinateSystem.wkt] : [];
      const moved = gdal(
        'ogr2ogr',
        '-f',
        'CSV',
        '-lco',
        'GEOMETRY=AS_WKT',
        ...clip,
        ...into,
        '/vsistdout/',
        path(list),
      );
      expect(moved.trim().split('\n').length).toBeGreaterThan(1);
      if (list === files.river_list) continue;
      const [x, y] = /POINT \((\S+) (\S+)\)/.exec(moved).slice(1).map(Number);
      expect([ground.body && !ground.site ? (x + 360) % 360 : x, y]).toEqual([
        expect.closeTo(centre_x, 3),
        expect.closeTo(centre_y, 3),
      ]);
    }
    if (!coordinateSystem?.wkt) expect(gdal('ogrinfo', '-so', '-al', path(files.river_list))).toContain('ENGCRS');

    const again = { schema_version: 1, ...ground, layers: [{ ...craters, manual_file: files.crater_list }] };
    const window = { minX: centre_x - 1, maxX: centre_x + 1, minY: centre_y - 1, maxY: centre_y + 1 };
    const read = (await loadTerrain(again, { folder })).features('craters', window, 1);
    expect(read).toMatchObject([{ y: centre_y, diameter: 100 }]);
  });
}

testWith('ogrinfo')("a bake's rivers are in metres, as its GeoTIFF is", () => {
  const { write } = workspace();
  const info = gdal('ogrinfo', '-so', '-al', write('rivers.geojson', featureCollection([])));
  expect(info).toMatch(/ENGCRS[\s\S]*LENGTHUNIT\["metre"/);
});
