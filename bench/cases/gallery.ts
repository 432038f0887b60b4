// Each gallery scene at 2048², or as many samples over a whole body, with heights, albedo and materials.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JsonDocument } from '../../src/core/input/document.ts';
import { reportCommand, scratchFolder } from '../measure.ts';

const SCENES = [
  'lunar-pole',
  'rayed-crater',
  'mars-dunes',
  'layered-buttes',
  'cracked-pavement',
  'rubble-pile',
  'whole-moon',
];
const SIDE = 2048;

interface Example {
  materials?: object;
  outputs: { region?: { width: number; height: number; pixel_size: number } }[];
}

const folder = scratchFolder();
for (const name of SCENES) {
  const example = new JsonDocument(name, readFileSync(`examples/${name}.json`, 'utf8')).value as Example;
  const own = example.outputs.flatMap(({ region }) => region ?? [])[0];
  const height = Math.round(SIDE * Math.sqrt(own.height / own.width));
  const region = {
    ...own,
    width: (height * own.width) / own.height,
    height,
    pixel_size: (own.pixel_size * own.height) / height,
  };
  const outputs = ['heightmap', 'albedo', 'materials'].map((type) => ({ type, path: `${type}.tif`, region }));
  const path = join(folder, `${name}.json`);
  writeFileSync(path, JSON.stringify({ materials: {}, ...example, outputs }));
  reportCommand(name, [path], { seconds: 5, megabytes: 600 }, 2);
}
