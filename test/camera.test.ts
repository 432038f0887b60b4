import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { generate } from '../src/commands/generate.ts';
import { openProject } from '../src/commands/open.ts';
import { render } from '../src/commands/render.ts';
import { group } from '../src/core/input/fields.ts';
import { validate } from '../src/core/input/validate.ts';
import { loadTerrain } from '../src/index.ts';
import { openCamera } from '../src/outputs/camera/index.ts';
import { viewFields } from '../src/outputs/camera/schema.ts';
import { radianceFactor } from '../src/surface/hapke.ts';
import { testWith } from './support/outside.ts';
import { contentsOf } from './support/runs.ts';
import { workspace } from './support/workspace.ts';

const MOON = { type: 'sphere', radius: 1_737_400 };
const hills = (wavelength, amplitude) => ({ type: 'noise', stack: [{ wavelength, amplitude, octaves: 9 }] });
const rocks = { type: 'boulders', coverage: 0.05, min_diameter: 0.15, relief: 'shape', shape_prototypes: 6 };
const craters = {
  type: 'craters',
  density: { type: 'power_law', coefficient: 0.02 },
  min_diameter: 1,
  max_diameter: 6,
};
const mast = { position: [3, -2, 2], look_at: [5, 4, 0], above_ground: true };
const radians = (degrees) => (degrees * Math.PI) / 180;

async function shoot(ground, view) {
  const { project } = await openProject({ schema_version: 1, ...ground }, {});
  const camera = await openCamera(validate(group('View', viewFields), { width: 96, height: 64, ...view }), project);
  const frame = camera.frame(0);
  const { fx, fy, cx, cy } = camera.intrinsics;
  /** East, north and up for a metre of depth. */
  const wayOf = (pixel) => {
    const [right, down] = [((pixel % camera.width) - cx) / fx, (Math.floor(pixel / camera.width) - cy) / fy];
    return frame.pose.rotation.map((row) => row[0] * right + row[1] * down + row[2]);
  };
  return { ...camera, ...frame, fx, wayOf, pixels: [...frame.depth.keys()] };
}

test.each([
  ['a rocky plane', { layers: [hills(60, 2), craters, rocks] }, mast],
  [
    'a site',
    { body: MOON, site: { latitude: -80, longitude: 40 }, layers: [hills(9000, 500)] },
    { position: [900, 0, 3000], look_at: [4000, 5000, 0] },
  ],
  [
    'a moon from orbit',
    { body: MOON, layers: [hills(2e5, 4000)] },
    { position: [179, 44, 3e5], look_at: [-172, 47, 0] },
  ],
  [
    'an asteroid',
    { body: { type: 'ellipsoid', radii: [500, 300, 250] }, layers: [hills(200, 12)] },
    { position: [40, 80, 500], look_at: [30, 20, 0] },
  ],
])('depth on %s agrees with raycast and with the heights, to the footprint of a pixel', async (_, ground, view) => {
  const { depth, pose, wayOf, pixels, fx } = await shoot(ground, view);
  const terrain = await loadTerrain({ schema_version: 1, ...ground });
  const seen = pixels.filter((pixel) => pixel % 29 === 0 && depth[pixel] > 0);
  const errors = seen.map((pixel) => {
    const way = wayOf(pixel);
    const [rangeM, footprintM] = [depth[pixel] * Math.hypot(...way), depth[pixel] / fx];
    const ray = { from: pose.position, direction: way };
    // Seen at a slant, a pixel is long. A ray a pixel higher passes its far end, and one a pixel lower its near end.
    const [higherM, lowerM] = [-96, 96].map(
      (step) =>
        terrain.raycast(
          {
            ...ray,
            direction: wayOf(pixel + 96 + step).map((part, axis) => part + way[axis] - wayOf(pixel + 96)[axis]),
          },
          footprintM,
        )?.distanceM ?? Infinity,
    );
    const ownM = terrain.raycast(ray, footprintM)?.distanceM ?? Infinity;
    return Math.max(Math.min(higherM, lowerM, ownM) - rangeM, rangeM - Math.max(higherM, lowerM, ownM)) / footprintM;
  });
  expect(seen.length).toBeGreaterThan(60);
  expect(errors.filter((error) => error < 1).length / seen.length).toBeGreaterThan(0.98);
});

test('every point of a depth map lies on the ground, and its normal is the slope there', async () => {
  const ground = { layers: [{ type: 'noise', stack: [{ wavelength: 12, amplitude: 0.8, octaves: 1 }] }] };
  const { depth, normals, pose, wayOf, pixels, fx } = await shoot(ground, mast);
  const terrain = await loadTerrain({ schema_version: 1, ...ground });
  for (const pixel of pixels.filter((each) => each % 7 === 0 && depth[each] < 12)) {
    const [x, y, z] = wayOf(pixel).map((part, axis) => pose.position[axis] + part * depth[pixel]);
    const at = (east, north) => terrain.heightAt(x + east, y + north, 0.01);
    expect(Math.abs(z - at(0, 0))).toBeLessThan(depth[pixel] / fx / 4);
    const [east, north, up] = pose.rotation.map((row) =>
      row.reduce((sum, part, axis) => sum + part * normals[3 * pixel + axis], 0),
    );
    expect(-east / up).toBeCloseTo((at(0.01, 0) - at(-0.01, 0)) / 0.02, 1);
    expect(-north / up).toBeCloseTo((at(0, 0.01) - at(0, -0.01)) / 0.02, 1);
  }
});

test.each([
  ['a site', { site: { latitude: 10, longitude: 20 } }, [0, 18_000, 0]],
  ['a globe', {}, [0, 0.6, 0]],
])('from 100 m over %s, the horizon is where the curve of the Moon puts it', async (_, place, look_at) => {
  const view = { width: 4, height: 32, intrinsics: { fx: 2500 }, position: [0, 0, 100], look_at };
  const { depth, wayOf } = await shoot({ body: MOON, ...place }, view);
  const [east, north, up] = wayOf(depth.findIndex((depthM) => depthM > 0));
  expect(Math.atan2(-up, Math.hypot(east, north)) * 2500).toBeCloseTo(Math.acos(1_737_400 / 1_737_500) * 2500, -0.4);
});

test("radiance is Hapke's, and the exposure is fixed", async () => {
  const soil = { albedo: 0.3, b: 0.25, c: 0.6, roughness: 20 };
  const materials = { exposure: null, photometry: { soil } };
  const view = {
    position: [0, 0, 10],
    look_at: [0, 20, 0],
    ambient: 0,
    sun_azimuth_degrees: 90,
    sun_elevation_degrees: 30,
  };
  const [lit, low] = [
    await shoot({ materials }, view),
    await shoot({ materials }, { ...view, sun_elevation_degrees: 5 }),
  ];
  for (const pixel of [3000, 4500, 6100]) {
    const [east, , up] = lit.wayOf(pixel).map((part) => -part / Math.hypot(...lit.wayOf(pixel)));
    const expected = radianceFactor(soil, 0.5, up, east * Math.cos(radians(30)) + up * 0.5);
    expect(lit.radiance[pixel] / expected).toBeCloseTo(1, 2);
    expect(lit.image[pixel]).toBeCloseTo(255 * (1.055 * (expected / lit.white) ** (1 / 2.4) - 0.055), -0.2);
  }
  expect(low.white).toBe(lit.white);
});

test('a wall out of view casts a shadow of the right length, with the penumbra of the sun', async () => {
  const wall = {
    type: 'region',
    shape: { type: 'rectangle', min_x: 100, max_x: 200, min_y: -200, max_y: 200 },
    layer: { type: 'clamp', min: 10 },
  };
  const elevation = Math.atan(10 / 100);
  const light = { ambient: 0, sun_azimuth_degrees: 90, sun_elevation_degrees: (elevation * 180) / Math.PI };
  const view = { width: 64, height: 2, fov_degrees: 4, position: [0, 0, 200], look_at: [0, 0, 0], ...light };
  const { radiance, wayOf } = await shoot({ layers: [wall] }, view);
  for (let pixel = 0; pixel < 64; pixel++) {
    const u = Math.max(-1, Math.min(1, (elevation - Math.atan(10 / (100 - 200 * wayOf(pixel)[0]))) / radians(0.2665)));
    const share = 0.5 + (u * Math.sqrt(1 - u * u) + Math.asin(u)) / Math.PI;
    expect(Math.abs(radiance[pixel] / radiance[0] - share)).toBeLessThan(0.12);
  }
});

const TRACK = 'x,y,height,elevation_degrees\n0,0,1.6,-25\n0.5,1,1.6,-25\n';
const dataset = (camera = {}, track = TRACK) => {
  const region = { width: 600, height: 600, pixel_size: 0.05 };
  const outputs = [
    { type: 'camera', path: 'frames', trajectory: 'track.csv', above_ground: true, width: 240, height: 160, ...camera },
    { type: 'boulder_list', path: 'boulders.csv', region },
    { type: 'crater_list', path: 'craters.csv', region },
  ];
  const layers = [hills(60, 1), craters, { type: 'roughness', rms_slope: 0.15 }, rocks];
  return workspace({ 'a.json': { schema_version: 1, layers, outputs }, 'track.csv': track });
};

testWith('cv2')(
  'OpenCV reads every file, recovers depth from a stereo pair, and finds each rock where its list says',
  async () => {
    const { path } = dataset({
      stereo_baseline: 0.25,
      images: ['image', 'radiance', 'depth', 'normals', 'classes', 'boulders', 'craters'],
    });
    await generate(path('a.json'), { threads: 1 });
    const script = resolve(import.meta.dirname, 'support/check-frames.py');
    const found = JSON.parse(execFileSync('/usr/bin/python3', [script, path()], { encoding: 'utf8' }));
    expect(found.matched_share).toBeGreaterThan(0.9);
    expect(found.median_disparity_error_px).toBeLessThan(0.25);
    expect(found.boulders).toBeGreaterThan(30);
    expect(found.craters).toBeGreaterThan(3);
    expect(found.worst_boulder_diameters).toBeLessThan(0.9);
    expect(found.worst_crater_radii).toBeLessThan(1.3);
  },
);

test('the files do not depend on the threads, or on what was drawn before', async () => {
  const [one, two] = [dataset({ width: 64 }), dataset({ width: 64 })];
  await generate(one.path('a.json'), { threads: 1 });
  expect(two.terrane(['a.json', '--threads', '2']).status).toBe(0);
  const shown = ({ path }) => Object.entries(contentsOf(path('frames'))).filter(([name]) => !name.startsWith('.'));
  expect(shown(one).length).toBe(14);
  expect(shown(two)).toEqual(shown(one));
});

test('a lone frame, which is drawn in halves, is the same as along a trajectory', async () => {
  const track = 'x,y,height,elevation_degrees,azimuth_degrees\n0,0,1.6,-25,0';
  const [lone, several] = [track, `${track}\n0,0,1.6,-25,0`].map((rows) => dataset({ width: 128, height: 16 }, rows));
  for (const { path } of [lone, several]) await generate(path('a.json'), { threads: 1 });
  for (const name of ['frames/classes_0000.png', 'frames/boulders_0000.tif', 'frames/depth_0000.tif'])
    expect(readFileSync(lone.path(name)).equals(readFileSync(several.path(name)))).toBe(true);
});

test.each([
  ['x,y,height,time\n0,0,2,2027-01-14\n0,1,2,2027-02-30', /track.csv:3: time must be a UTC date/],
  ['x,y,height\n0,0,2\n\n0,1,-0.5', /track.csv:4: the camera is 0.\d+ m under the ground/],
  ['x,y,height,yaw\n0,0,2,1', /track.csv:1: unknown column "yaw"/],
  ['x,y,height,pitch\n0,0,2,1', /track.csv:1: .*no unit; call it elevation_degrees/],
  ['x,y,height\n0,0,2,5', /track.csv:2: has 4 values under 3 headers/],
  ['x,y,height,pitch_deg\n#DIV/0!,0,2,1\n0,1,2,1', /track.csv:2: x must be a number/],
  ['x,y,height\n0,0,2', /track.csv:2: the camera faces nowhere/],
])('the trajectory %j is refused by line, before any work', async (track, message) => {
  const { path } = dataset({}, track);
  await expect(generate(path('a.json'))).rejects.toThrow(message);
  expect(existsSync(path('frames'))).toBe(false);
});

test('a trajectory reads the same as spreadsheets and scripts save it', async () => {
  const posesOf = async (track) => {
    const { project } = await openProject(
      workspace({ 'a.json': { schema_version: 1 }, 't.csv': track }).path('a.json'),
      {},
    );
    const view = validate(group('View', viewFields), { trajectory: 't.csv', width: 2, height: 2 });
    return (await openCamera(view, project)).frame(0).pose;
  };
  const clean = await posesOf('x,y,height,azimuth_degrees\n1.5,-2,3,90\n');
  expect(clean.rotation.map((row) => row[2])).toEqual([1, 0, 0]);
  for (const track of [
    '\ufeffX;Y;Z (m);Heading (°);\r\n1,5;-2;3;90;\r\n;;;;\r\n',
    'Drive 12,,,\nPlanned 3 May\nx,y,height,azimuth_degrees,Remarks\n1.5,-2,3,90,start',
    '# x y z azimuth_deg\n1.5e+00 -2.0e+00 3 90\n',
    '# a drive\n,"x", "y",height,azimuth_degrees,note\n0, 1.5, -2, 3, 90,"start, slowly"',
  ])
    expect(await posesOf(track)).toEqual(clean);
});

test('a small DEM is seen from outside it, but a trajectory that leaves it is refused', async () => {
  const base = { type: 'raster', path: 'dem.tif' };
  const outputs = [{ type: 'camera', path: 'frames', trajectory: 't.csv' }];
  const flat = { type: 'heightmap', path: 'dem.tif', region: { width: 40, height: 40, pixel_size: 1, centre_x: 7000 } };
  const { path } = workspace({
    'a.json': { schema_version: 1, base, outputs },
    't.csv': 'x,y,z\n7000,0,5002\n7030,0,5002',
  });
  await generate({ schema_version: 1, layers: [{ type: 'clamp', min: 5000 }], outputs: [flat] }, { folder: path() });
  await expect(generate(path('a.json'))).rejects.toThrow(
    /t.csv:3: 7030, 0 lies off the terrain, whose x runs from 6980/,
  );
  const { depth, fx } = await shoot(
    { base: { ...base, path: path('dem.tif') } },
    { position: [7025, 0, 5100], look_at: [7000, 0, 5000], detail: 4 },
  );
  const slantM = Math.hypot(25, 100);
  expect(depth.filter((depthM) => depthM > 0).length / (((40 * fx) / slantM) ** 2 * (100 / slantM))).toBeCloseTo(
    1,
    0.8,
  );
});

test('render draws the view from a place, under the sun of a date', async () => {
  const { path, terrane } = workspace({
    'a.json': { schema_version: 1, body: MOON, site: { latitude: 0.67416, longitude: 23.47314 } },
  });
  const view = { from: [0, 0, 2], at: [0, 9, 0], size: 64, time: '1969-07-20T20:17:40Z' };
  const report = await render(path('a.json'), path('a.png'), view);
  expect(report).toMatchObject({ view: 'oblique', width: 64, height: 36 });
  expect(report.sun.elevation_degrees).toBeCloseTo(10.66, 1);
  expect(readFileSync(path('a.png')).length).toBeGreaterThan(200);
  await expect(render(path('a.json'), path('b.png'), { ...view, from: [0, 0, -1] })).rejects.toThrow(
    /^from: the camera is 1 m under/,
  );
  expect(terrane(['render', 'a.json', '--out', 'b.png', '--from', '0,0,2']).status).toBe(2);
});

test('plants show where their list puts them, at their height, and cast shadows', async () => {
  const region = { width: 60, height: 60, pixel_size: 1 };
  const layers = [{ type: 'scatter', spacing: 20, species: [{ name: 'mast', form: 'prop', height: 6, width: 3 }] }];
  const { path } = workspace({});
  await generate({ schema_version: 1, layers, outputs: [{ type: 'plant_list', path: path('all.json'), region }] });
  const { plants } = JSON.parse(readFileSync(path('all.json'), 'utf8'));
  const above = {
    position: [0, -0.01, 200],
    look_at: [0, 0, 0],
    fov_degrees: 14,
    width: 128,
    height: 128,
    air: 'none',
  };
  const { depth, classes, radiance, bands, wayOf, pixels } = await shoot({ layers }, above);
  const hits = pixels
    .filter((pixel) => classes[pixel] === 13)
    .map((pixel) => wayOf(pixel).map((way) => way * depth[pixel]));
  const isOn = ({ x, y, width }, [east, north]) => Math.hypot(east - x, north - y) < width;
  expect(hits.every((hit) => plants.some((plant) => isOn(plant, hit)))).toBe(true);
  const inView = plants.filter(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) < 20);
  expect(inView.length).toBeGreaterThan(2);
  for (const plant of inView)
    expect(200 + Math.max(...hits.filter((hit) => isOn(plant, hit)).map(([, , up]) => up))).toBeCloseTo(
      plant.height,
      0,
    );
  const lights = pixels.filter((pixel) => classes[pixel] !== 13).map((pixel) => radiance[bands * pixel]);
  expect(lights.filter((light) => light < Math.max(...lights) / 5).length).toBeGreaterThan(hits.length);
});
