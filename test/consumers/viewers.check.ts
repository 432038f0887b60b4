/** Tiles, loaded by their own web viewers in Chromium. The page's every request is answered from disk. */
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/chromium.ts';
import { CONFIG, DEM, exported, SITE } from '../support/export-site.ts';
import { MOON, terrainOf } from '../support/sites.ts';

const VIEWERS = join(tmpdir(), 'terrane-viewers/node_modules');

/** Serves an export under /export/, and the viewers beside it. */
async function pageOver(folder) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 400, height: 400 } });
  await page.context().route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/')
      return route.fulfill({ contentType: 'text/html', body: '<div id="map" style="height: 380px"></div>' });
    const path = pathname.startsWith('/export/')
      ? join(folder, pathname.slice('/export/'.length))
      : join(VIEWERS, pathname);
    return route.fulfill(existsSync(path) ? { path } : { status: 404 });
  });
  await page.goto('http://localhost/');
  return page;
}

test('maplibre: the map has the heights of the ground', async () => {
  const { folder, importer, grid } = await exported('terrarium');
  // Not the middle, where four tiles meet: MapLibre fills their borders or not, by the order in which they load.
  const places = [
    [3, -2],
    [25, 15],
    [-27, 17],
    [-29, -18],
  ];
  const page = await pageOver(folder);
  await page.addScriptTag({
    type: 'module',
    content: "window.maplibre = await import('/maplibre-gl/dist/maplibre-gl.mjs');",
  });
  await page.waitForFunction(() => window.maplibre);
  const heights = await page.evaluate(
    async ([source, places]) => {
      const map = new window.maplibre.Map({
        container: 'map',
        zoom: source.maxzoom,
        style: { version: 8, sources: {}, layers: [] },
      });
      await map.once('load');
      map.addSource('ground', { ...source, tiles: [`${location.origin}/export/${source.tiles[0]}`] });
      await map.setTerrain({ source: 'ground' }).once('idle');
      return places.map((place) => map.queryTerrainElevation(place.map((metres) => metres / 111_319.49)));
    },
    [importer.source, places],
  );
  const terrain = await terrainOf(CONFIG, { 'dem.tif': DEM });
  for (const [index, [x, y]] of places.entries())
    expect(Math.abs(heights[index] - terrain.heightAt(SITE[0] + x, SITE[1] + y, grid.spacing_m))).toBeLessThan(0.005);
});

test('cesium: the globe has the heights of the body, and draws them', async () => {
  const config = {
    body: MOON,
    layers: [{ type: 'noise', stack: [{ wavelength: 900_000, amplitude: 6000, octaves: 3 }] }],
  };
  const whole = { centre: null, extentM: null, spacingM: 30_000 };
  const { folder, importer, grid, heights: range } = await exported('cesium', whole, config);
  const pitch = 180 / 64 / 2 ** importer.maxzoom;
  const places = [
    [3, 5],
    [-250, 100],
    [200, -127],
    [-64, 0],
  ].map((place) => place.map((cells) => cells * pitch));
  const page = await pageOver(folder);
  await page.addScriptTag({ url: '/cesium/Build/Cesium/Cesium.js' });
  const found = await page.evaluate(
    async ([radiusM, places]) => {
      const { Cesium } = window;
      const ellipsoid = new Cesium.Ellipsoid(radiusM, radiusM, radiusM);
      Cesium.Ellipsoid.default = ellipsoid;
      const terrainProvider = await Cesium.CesiumTerrainProvider.fromUrl('/export/', {
        ellipsoid,
        requestVertexNormals: true,
      });
      const asked = places.map((place) => Cesium.Cartographic.fromDegrees(...place));
      const sampled = await Cesium.sampleTerrainMostDetailed(terrainProvider, asked);
      const { scene } = new Cesium.CesiumWidget('map', { terrainProvider, baseLayer: false, skyBox: false });
      scene.camera.setView({ destination: Cesium.Cartesian3.fromDegrees(...places[0], 300_000) });
      await new Promise((resolve) =>
        scene.globe.tileLoadProgressEvent.addEventListener((left) => left === 0 && resolve()),
      );
      scene.render();
      const middle = scene.globe.pick(
        scene.camera.getPickRay(new Cesium.Cartesian2(scene.canvas.clientWidth / 2, scene.canvas.clientHeight / 2)),
        scene,
      );
      return { heights: sampled.map(({ height }) => height), drawn: Cesium.Cartesian3.magnitude(middle) - radiusM };
    },
    [importer.radius_m, places],
  );
  const terrain = await terrainOf(config);
  const expected = places.map((place) => terrain.heightAt(...place, grid.spacing_m));
  for (const [index, height] of found.heights.entries())
    expect(Math.abs(height - expected[index])).toBeLessThan(range.step_m);
  // The mesh that is drawn has float32 vertices, on tiles over 1000 km wide.
  expect(Math.abs(found.drawn - expected[0])).toBeLessThan(1);
});
