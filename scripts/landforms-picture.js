// Makes the gallery's pictures of painted worlds. Give it DEMs of Big Tujunga, Mont Blanc and the Grand Canyon. It needs GDAL.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';

const FOLDER = '.cache/landforms';
const [SIDE, GAP] = [600, 8];
const run = (program, ...args) => execFileSync(program, args, { stdio: 'inherit' });

function baked(preset, cellM) {
  const [folder, planet] = [join(FOLDER, preset), join(FOLDER, preset, 'Planet.json')];
  run(process.execPath, 'dist/terrane.js', 'init', preset, folder, '--overwrite');
  writeFileSync(planet, readFileSync(planet, 'utf8').replace(/(?<="cell_m": )\d+/, cellM));
  run(process.execPath, 'dist/terrane.js', 'bake', '--planet', planet, '--out', join(folder, 'bake'), '--threads', '1');
  return join(folder, 'bake');
}

function shaded(dem, index) {
  const path = join(FOLDER, `shade${index}.png`);
  run('gdaldem', 'hillshade', '-q', '-compute_edges', dem, path);
  return path;
}

async function sheet(pictures, name) {
  const rows = pictures.length / 3;
  const place = async (path, index) => ({
    input: await sharp(path)
      .resize(SIDE, SIDE, { position: name === 'landforms' || index === 1 ? 'left' : 'entropy' })
      .toBuffer(),
    left: (index % 3) * (SIDE + GAP),
    top: Math.floor(index / 3) * (SIDE + GAP),
  });
  await sharp({
    create: { width: 3 * SIDE + 2 * GAP, height: rows * (SIDE + GAP) - GAP, channels: 3, background: 'white' },
  })
    .composite(await Promise.all(pictures.map(place)))
    .webp({ quality: 72 })
    .toFile(`docs/images/${name}.webp`);
}

mkdirSync(FOLDER, { recursive: true });
const made = Object.entries({ mountains: 30, alpine: 93, canyon: 76 }).map((each) =>
  join(baked(...each), 'planet_height.tif'),
);
await sheet([...process.argv.slice(2, 5), ...made].map(shaded), 'landforms');
const others = Object.entries({ 'volcanic-island': 36, fjord: 70, world: 32 }).map((each) =>
  join(baked(...each), 'preview.png'),
);
await sheet(others, 'landform-presets');
