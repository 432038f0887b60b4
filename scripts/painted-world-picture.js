// Makes the README's picture of the atlas beside its bake. Give it a bake's folder, or it bakes one.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';

const ATLAS = 'bench/worlds/atlas';
const [WIDTH, HEIGHT, GAP] = [1000, 700, 8];
/** The largest landmass, as shares of the planet's width and height. */
const VIEW = { left: 0.07, top: 0.13, width: 0.53, height: 0.763 };

async function view(path) {
  const { width, height } = await sharp(path).metadata();
  const [left, across] = [VIEW.left, VIEW.width].map((share) => Math.round(share * width));
  const [top, down] = [VIEW.top, VIEW.height].map((share) => Math.round(share * height));
  return sharp(path).extract({ left, top, width: across, height: down }).resize(WIDTH, HEIGHT).toBuffer();
}

let bake = process.argv[2];
if (!bake) {
  bake = mkdtempSync(join(tmpdir(), 'terrane-atlas-'));
  process.on('exit', () => rmSync(bake, { recursive: true }));
  const args = ['dist/terrane.js', 'bake', '--planet', `${ATLAS}/Planet.json`, '--out', bake];
  execFileSync(process.execPath, args, { stdio: 'inherit' });
}
const halves = await Promise.all([`${ATLAS}/Templates/Atlas.png`, join(bake, 'preview.png')].map(view));
await sharp({ create: { width: 2 * WIDTH + GAP, height: HEIGHT, channels: 3, background: 'white' } })
  .composite(halves.map((input, index) => ({ input, left: index * (WIDTH + GAP), top: 0 })))
  .jpeg({ quality: 86, chromaSubsampling: '4:4:4' })
  .toFile('docs/images/painted-world.jpg');
