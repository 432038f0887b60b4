// A raster of 6.5 GB, and a job through a Redis server of this case's own.
import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { statfsSync, statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { loadTerrain } from '../../src/index.ts';
import { generating, jsonAt, moonPatches, savedConfig, square } from '../jobs.ts';
import { compareBuilds, figure, freshOut, OURS, scratchFolder, skip, timeCommand } from '../measure.ts';

const SIDE = 40_000;

/** GDAL reads cells on the diagonal, the last of which lie past 4 GB into the file. */
async function checkCells(raster: string, config: string): Promise<void> {
  const cells = Array.from({ length: 101 }, (_, step) => Math.round((step * (SIDE - 1)) / 100));
  const input = cells.map((cell) => `${cell} ${cell}\n`).join('');
  const read = execFileSync('gdallocationinfo', ['-valonly', raster], { input, encoding: 'utf8' }).split('\n');
  const terrain = await loadTerrain(config);
  for (const [step, cell] of cells.entries()) {
    const x = cell + 0.5 - SIDE / 2;
    const errorM = Math.abs(Number.parseFloat(read[step]) - terrain.heightAt(x, -x, 1));
    if (!(errorM < 1e-3)) throw new Error(`cell ${cell} is out by ${errorM} m`);
  }
}

const RASTER_JOB = 'A 40,000² raster of noise, 6.5 GB';
const { bavail, bsize } = statfsSync(scratchFolder());
if (bavail * bsize < 9 * SIDE ** 2 || spawnSync('gdallocationinfo').error) {
  skip(RASTER_JOB, 'GDAL and 15 GB of disk');
} else {
  await compareBuilds(RASTER_JOB, async (build) => {
    const noise = jsonAt('bench/configs/noise.json');
    const config = savedConfig({ ...noise, outputs: [{ ...noise.outputs[0], region: square(SIDE, 1) }] });
    const run = timeCommand(generating(config), build);
    const raster = join(scratchFolder(), 'out/noise.tif');
    const times = figure(run.writtenBytes / statSync(raster).size);
    console.error(`${build === OURS ? 'This build' : 'The release'} wrote ${times} times the raster's bytes.`);
    if (build === OURS) await checkCells(raster, config);
    freshOut();
    return run;
  });
}

async function throughQueue(build: string) {
  const children: ChildProcess[] = [];
  const start = (program: string, args: string[], ready: RegExp) =>
    new Promise((resolve, reject) => {
      const child = spawn(program, args, { cwd: scratchFolder() });
      children.push(child);
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => ready.test(text) && resolve(text));
      child.on('error', reject).on('exit', () => reject(new Error(`${program} ended`)));
    });
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const queue = ['--queue', `redis://127.0.0.1:${port}`];
  const worker = [`${build}/dist/terrane.js`, 'worker', '--threads', '1', ...queue];
  try {
    await start('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', ''], /Ready to/);
    await Promise.all([1, 2].map(() => start(process.execPath, worker, /waiting for tasks/)));
    return { seconds: timeCommand([...generating(moonPatches(3072, [[40, 20]])), ...queue], build).seconds };
  } finally {
    for (const child of children) child.kill('SIGKILL');
  }
}

const QUEUE_JOB = 'The Moon at 10 m: 3072², by two workers on a queue';
if (spawnSync('redis-server', ['--version']).error) skip(QUEUE_JOB, 'redis-server');
else await compareBuilds(QUEUE_JOB, throughQueue);
