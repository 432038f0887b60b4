// Jobs of each kind at one size and at ten times it. Neither time nor memory should grow more than tenfold.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JsonDocument } from '../../src/core/input/document.ts';
import { report, scratchFolder, timeCommand } from '../measure.ts';

const folder = scratchFolder();

function saved(name: string, contents: object | string): string {
  const path = join(folder, name);
  writeFileSync(path, typeof contents === 'string' ? contents : JSON.stringify(contents));
  return path;
}

const sideOf = (side: number, times: number) => Math.round(side * Math.sqrt(times));
const exampleOf = (name: string) =>
  new JsonDocument(name, readFileSync(`examples/${name}.json`, 'utf8')).value as object;

function site(more: object, times: number, pixel_size: number, lists: string[] = []): string {
  const region = { width: sideOf(2000, times), height: sideOf(2000, times), pixel_size };
  const outputs = [
    { type: 'heightmap', path: 'out.tif', region },
    ...lists.map((type) => ({ type, path: `${type}.csv`, region })),
  ];
  return saved('site.json', { schema_version: 1, ...more, outputs });
}

const JOBS: Record<string, (times: number) => string[]> = {
  'craters, with their list': (times) => [site(exampleOf('landing-site'), times, 0.5, ['crater_list'])],
  'shaped boulders, with their list': (times) => [site(exampleOf('blocky-crater'), times, 0.1, ['boulder_list'])],
  'a catalogue of craters': (times) => {
    const spread = (index: number, step: number) => (((index * step) % 1) - 0.5) * sideOf(2000, times);
    const rows = Array.from({ length: 50_000 * times }, (_, i) => `${spread(i, 0.754878)},${spread(i, 0.56984)},6\n`);
    const manual_file = saved('craters.csv', `x,y,diameter\n${rows.join('')}`);
    return [site({ layers: [{ type: 'craters', generate: false, manual_file }] }, times, 1)];
  },
  'a bake': (times) => {
    const world = mkdtempSync(join(folder, 'world-'));
    timeCommand(['init', 'world', world], 1);
    const planet = join(world, 'Planet.json');
    writeFileSync(planet, readFileSync(planet, 'utf8').replace(/(?<="circumference_km": )\d+/, `${sideOf(16, times)}`));
    return ['bake', '--planet', planet];
  },
};

for (const [name, argsAt] of Object.entries(JOBS)) {
  const [small, large] = [1, 10].map((times) => timeCommand(argsAt(times), 1));
  report(`${name}: time`, large.seconds / small.seconds, 'times', { atMost: 10 });
  report(`${name}: memory`, large.megabytes / small.megabytes, 'times', { atMost: 10 });
}
