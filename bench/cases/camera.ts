// A rover's 1024² frames with shadows and labels: the first, and each later one along a traverse, a metre apart.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JsonDocument } from '../../src/core/input/document.ts';
import { paceFactor, report, reportCommand, scratchFolder, timeCommand } from '../measure.ts';

const folder = scratchFolder();
const example = new JsonDocument('', readFileSync('examples/rover-camera.json', 'utf8')).value as { layers: object[] };
const [hills, craters, , roughness, boulders] = example.layers;
const plain = { schema_version: 1, layers: [hills, craters, roughness, { ...boulders, min_diameter: 0.05 }] };

function traverse(ground: object, frames: number): string[] {
  const rows = Array.from({ length: frames }, (_, y) => `0,${y},1.8,0,-17`);
  writeFileSync(join(folder, 'track.csv'), ['x,y,height,azimuth_degrees,elevation_degrees', ...rows].join('\n'));
  const sun = { sun_azimuth_degrees: 110, sun_elevation_degrees: 16 };
  const outputs = [{ type: 'camera', path: 'frames', trajectory: 'track.csv', above_ground: true, ...sun }];
  writeFileSync(join(folder, 'rover.json'), JSON.stringify({ ...ground, outputs }));
  return [join(folder, 'rover.json'), '--overwrite'];
}

for (const [name, ground] of Object.entries({ 'rocks from 5 cm': plain, 'the example': example })) {
  reportCommand(`${name}, one frame`, traverse(ground, 1), { seconds: 4, megabytes: 1000 }, 1);
  const [few, many] = [4, 12].map((frames) => timeCommand(traverse(ground, frames), 1));
  const eachSeconds = (many.seconds - few.seconds) / 8;
  report(`${name}, later frames, wall time here`, eachSeconds, 's');
  report(`${name}, later frames, at the reference pace`, eachSeconds * paceFactor(), 's', { atMost: 1.5 });
  report(`${name}, peak memory for 4 frames`, few.megabytes, 'MB');
  report(`${name}, peak memory for 12 frames`, many.megabytes, 'MB', { atMost: 1000 });
}
