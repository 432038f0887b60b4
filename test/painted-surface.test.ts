/** What covers a painted world, on the stored one: a highland and a desert, with a wood, a town and a road. */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from '../src/commands/open.ts';
import { Terrain } from '../src/scene/terrain.ts';
import { surfaceMaps } from '../src/surface/maps.ts';
import { SurfaceBatch } from '../src/surface/surface.ts';
import { Samples } from '../src/terrain/samples.ts';
import { workspace } from './support/workspace.ts';

const WHOLE = { minX: 0, maxX: 960, minY: -570, maxY: 0 };
const AXES = {
  xs: Float64Array.from({ length: 242 }, (_, i) => 4 * i - 2),
  ys: Float64Array.from({ length: 142 }, (_, j) => 2 - 4 * j),
};

async function opened(config = {}, changeLegend = () => {}) {
  const { folder, path } = workspace();
  cpSync('test/pinned/world-v1', folder, { recursive: true });
  const legend = JSON.parse(readFileSync(path('legend.json'), 'utf8'));
  changeLegend(Object.fromEntries(legend.classes.map((each) => [each.name, each])));
  writeFileSync(path('legend.json'), JSON.stringify(legend));
  const base = { type: 'bake', path: 'Bake_001' };
  return (await openProject({ schema_version: 1, base, ...config }, { folder })).project;
}

const over = ({ body }, read) => body.scratch.scoped(() => read(new Samples(body, AXES, 4)));

test("a class's rules hold on it alone, and class masks total 255 on land", async () => {
  const project = await opened({ surface: { biome: 'temperate' } }, ({ desert }) => {
    desert.surface = { biome: 'ice' };
  });
  const { heightsM, weights, classes } = over(project, (samples) =>
    surfaceMaps(project.surface, samples, 242, ['weights', 'classes']),
  );
  const land = [...heightsM.keys()].filter((i) => heightsM[i] > 0.5);
  expect(new Set(land.map((i) => classes.reduce((sum, plane) => sum + plane[i], 0)))).toEqual(new Set([255]));
  const names = project.surface.land.classMasks.classes.map(({ name }) => name);
  const snowOn = (name) => {
    const own = land.filter((i) => classes[names.indexOf(name)][i] === 255);
    return own.reduce((sum, i) => sum + weights[7][i], 0) / own.length / 255;
  };
  expect(snowOn('desert')).toBeGreaterThan(0.6);
  expect(snowOn('highland')).toBeLessThan(0.1);
});

test("the overlay's road keeps its grade, and no plant stands on it or in water", async () => {
  const project = await opened({ layers: [{ type: 'grading', max_grade: 0.03 }] });
  const roads = project.ground.layers.flatMap((layer) => layer.roads?.(WHOLE) ?? []);
  const grades = roads.flatMap(({ points }) =>
    points
      .slice(1)
      .map(([x, y, heightM], i) => Math.abs(heightM - points[i][2]) / Math.hypot(x - points[i][0], y - points[i][1])),
  );
  expect(grades.length).toBeGreaterThan(20);
  expect(Math.max(...grades)).toBeLessThan(0.0301);

  const plants = new Terrain(project).features('plants', WHOLE, 1);
  expect(plants.length).toBeGreaterThan(200);
  project.body.scratch.scoped(() => {
    const [x, y] = ['x', 'y'].map((key) => Float64Array.from(plants, (plant) => plant[key]));
    const under = new SurfaceBatch(project.surface, new Samples(project.body, { x, y }, 1));
    const isWet = (i) => under.water.levelsM[i] > under.heights[i] || under.water.channels[i] > 0;
    expect(plants.filter((_, i) => isWet(i) || under.field('road')[i] > 0)).toEqual([]);
  });
});
