import { NodeIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { exported } from './support/export-site.ts';
import { MOON } from './support/sites.ts';

const AT = { centre: [30, -40], extentM: [70, 44], spacingM: 1, tile: 33 };

/** East, north and up for the three corners of each triangle. */
async function trianglesOf(layers, options) {
  const { read } = await exported('gltf', { ...AT, maps: false, ...options }, { body: MOON, layers });
  const meshes = (await new NodeIO().readBinary(read('terrain.glb'))).getRoot().listMeshes();
  return meshes.flatMap((mesh) => {
    const [primitive] = mesh.listPrimitives();
    const [points, indices] = [primitive.getAttribute('POSITION'), primitive.getIndices().getArray()];
    const cornerAt = (at) => (([x, y, z]) => [x, -z, y])(points.getElement(indices[at], []));
    return Array.from({ length: indices.length / 3 }, (_, at) => [0, 1, 2].map((corner) => cornerAt(3 * at + corner)));
  });
}

test('rings share their edges exactly with the site and each other, and face up', async () => {
  const triangles = await trianglesOf([{ type: 'noise', stack: [{ wavelength: 40, amplitude: 5, octaves: 4 }] }], {
    horizonKm: 0.25,
  });
  const edges = new Set(triangles.flatMap((corners) => corners.map((from, at) => `${from} ${corners[(at + 1) % 3]}`)));
  const open = [...edges].filter((edge) => !edges.has(edge.split(' ').reverse().join(' ')));
  const reachOf = (edge) => Math.max(...edge.split(' ')[0].split(',').slice(0, 2).map(Math.abs));
  expect(edges.size).toBe(3 * triangles.length);
  expect(Math.min(...open.map(reachOf))).toBeGreaterThan(249.9);
  expect(triangles.every(([a, b, c]) => (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]))).toBe(true);
});

test('level ground falls away as the sphere does', async () => {
  const corners = (await trianglesOf([], { spacingM: 35, horizonKm: 8 })).flat();
  const misses = corners.map(([x, y, z]) => Math.abs(Math.hypot(x, y, z + MOON.radius) - MOON.radius));
  expect(corners.reduce((lowest, [, , z]) => Math.min(lowest, z), 0)).toBeLessThan(-(8000 ** 2) / (2 * MOON.radius));
  expect(misses.reduce((worst, miss) => Math.max(worst, miss))).toBeLessThan(0.002);
});

test.each([
  ['unity', { horizonKm: 5 }, 'is for gltf, blender and usd'],
  ['usd', { horizonKm: 0.01 }, 'lies within the export itself'],
  ['gltf', { horizonKm: 5000 }, 'at most 1737 km'],
])('%s refuses %o', async (target, options, message) => {
  await expect(exported(target, { ...AT, ...options }, { body: MOON, layers: [] })).rejects.toThrow(message);
});

test('cesium refuses a plane', async () => {
  await expect(exported('cesium')).rejects.toThrow('cesium is for a whole body');
});
