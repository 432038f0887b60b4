/** Runs one random config or world. Its outcome is "made", "refused" with the fault's place, or "failed". */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bake, generate, loadTerrain, render } from '../../dist/index.js';
import { writeHostFiles } from '../live-fields/hosts.ts';
import { openBytes, wholeBand } from '../support/tiff.ts';
import { drawConfig } from './draw.ts';
import { drawWorld } from './draw-world.ts';

/** `work` returns what is wrong with its result, if anything. */
async function judged(drawn, folder, work) {
  const ended = (outcome, reason = '') => ({ outcome, note: `${JSON.stringify(drawn)} ${reason}` });
  try {
    const fault = await work();
    return fault ? ended('failed', fault) : ended('made');
  } catch (error) {
    const isPlaced = error.place?.path?.length > 0 || error.place?.file?.startsWith(folder);
    const isClear = error.name === 'InputError' && isPlaced && !/NaN|Infinity|undefined|\[object/.test(error.message);
    return isClear ? ended('refused', error.message) : ended('failed', error.stack);
  }
}

const cellsOf = async (path) => wholeBand(await openBytes(readFileSync(path)));

export async function attemptConfig({ seed, folder }) {
  if (!existsSync(folder)) await writeHostFiles(folder);
  const { config, drawn } = drawConfig(seed);
  const outputDir = join(folder, 'out');
  rmSync(outputDir, { recursive: true, force: true });
  return judged(drawn, folder, async () => {
    const { files } = await generate(config, { folder, outputDir, threads: 1 });
    // Beyond a base, no data is right.
    const isRight = config.base ? (value) => Math.abs(value) !== Infinity : Number.isFinite;
    for (const { path } of files) {
      if (/(heights|albedo|materials)\.tif$/.test(path) && !(await cellsOf(path)).every(isRight))
        return `${path} is not finite`;
      if (/\.(csv|obj)$/.test(path) && /NaN|Infinity|Infinity/.test(readFileSync(path, 'utf8')))
        return `${path} is not finite`;
    }
  });
}

export async function attemptWorld({ seed, folder }) {
  const { files, drawn, cellM } = await drawWorld(seed);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  const [planet, out] = [join(folder, 'planet.json'), join(folder, 'Bake_001')];
  return judged(drawn, folder, async () => {
    await bake(planet, { out, threads: 1, mapWidthPx: 64 });
    for (const name of ['planet_height.tif', 'planet_sediment.tif'])
      if (!(await cellsOf(join(out, name))).every(Number.isFinite)) return `${name} is not finite`;
    // The finished ground, with its detail and rivers, across the middle of the world.
    const terrain = await loadTerrain(planet);
    const { minX, maxX, minY, maxY } = terrain.bounds;
    const along = (low, high) => Array.from({ length: 64 }, (_, step) => low + ((high - low) * (step + 0.5)) / 64);
    if (!terrain.heightsAt(along(minX, maxX), along(minY, maxY), cellM / 4).every(Number.isFinite))
      return 'the detail is not finite';
    await render(planet, join(folder, 'picture.png'), { size: 32, threads: 1 });
  });
}
