// Draws the README's view of the alpine preset, and the starter world's painting beside its land. Build first.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';

const [WIDTH, HEIGHT, GAP] = [1000, 562, 8];
const folder = mkdtempSync(join(tmpdir(), 'terrane-readme-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const terrane = (...args) => execFileSync(process.execPath, ['dist/terrane.js', ...args, '--log-level', 'error']);

function viewOf(preset, flags) {
  const [planet, picture] = ['Planet.json', 'view.png'].map((name) => join(folder, preset, name));
  terrane('init', preset, join(folder, preset));
  terrane('bake', '--planet', planet);
  terrane('render', planet, '--out', picture, ...flags.split(' '));
  return picture;
}

const ALPS = '--from 1500,-20500,2300 --at 20000,-33000,1000 --fov 55 --sun-azimuth 215 --sun-elevation 18 --size 1920';
await sharp(viewOf('alpine', ALPS))
  .extract({ left: 0, top: 160, width: 1920, height: 920 })
  .webp({ quality: 86, smartSubsample: true })
  .toFile('docs/images/alpine.webp');

const view = viewOf(
  'world',
  '--from 15000,-18500,2300 --at 16000,-9500,0 --sun-azimuth 250 --sun-elevation 20 --size 1280',
);
const halves = [join(folder, 'world/Templates/World.png'), view].map((path) =>
  sharp(path).resize(WIDTH, HEIGHT).toBuffer(),
);
await sharp({ create: { width: 2 * WIDTH + GAP, height: HEIGHT, channels: 3, background: 'white' } })
  .composite((await Promise.all(halves)).map((input, index) => ({ input, left: index * (WIDTH + GAP), top: 0 })))
  .jpeg({ quality: 86, chromaSubsampling: '4:4:4' })
  .toFile('docs/images/painted-world.jpg');
