// Draws the gallery's pictures in docs/images from the examples: all of them, or those named as arguments.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import sharp from 'sharp';

/** Each is drawn at twice this side, so that its edges are smooth. */
const SIDE = 1024;
const MAX_BYTES = 150_000;

const shown = readdirSync('examples')
  .map((name) => basename(name, '.json'))
  .filter((name) => readFileSync('docs/gallery.md', 'utf8').includes(`(images/${name}.webp)`));
const asked = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'terrane-gallery-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
mkdirSync('docs/images', { recursive: true });

for (const name of asked.length > 0 ? asked : shown) {
  const png = join(folder, `${name}.png`);
  const args = ['render', `examples/${name}.json`, '--out', png, '--size', `${2 * SIDE}`];
  execFileSync(process.execPath, ['dist/terrane.js', ...args], { stdio: 'inherit' });
  let webp;
  for (let quality = 90; quality > 0 && !(webp?.length <= MAX_BYTES); quality -= 4)
    webp = await sharp(png).resize(SIDE).webp({ quality }).toBuffer();
  writeFileSync(`docs/images/${name}.webp`, webp);
}
