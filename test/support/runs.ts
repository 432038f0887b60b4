/** Small jobs of each kind, and ways to start, spoil and compare their runs. */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { bakeWorld } from '../../src/commands/painted/bake.ts';
import { loadWorld } from '../../src/commands/painted/load.ts';
import { planWorld } from '../../src/commands/painted/plan.ts';
import { COMMAND, workspace } from './workspace.ts';
import { disc, GREEN, paint, SEA, worldFiles } from './worlds.ts';

const FAULT = join(import.meta.dirname, 'fault.cjs');

const region = { width: 1100, height: 800 };

/** Five batches of heights, and then a list. */
export const SITE = {
  schema_version: 1,
  layers: [{ type: 'craters', density: { type: 'trask' }, min_diameter: 30, max_diameter: 200 }],
  outputs: [
    { type: 'heightmap', path: 'a.tif', cog: true, region },
    { type: 'crater_list', path: 'a.csv', region },
  ],
};

/** An island whose bake makes two tiles. */
export async function island() {
  const painting = paint(32, 16, (x, y) => (disc(32, 16, 8, 6)(x, y) ? GREEN : SEA));
  const settings = { planet: { circumference_km: 0.256, margin_km: 0.02 }, pipeline: { detail: { tile_km: 0.128 } } };
  const space = workspace(await worldFiles(painting, settings));
  const planet = space.path('Planet.json');
  const plan = await planWorld(loadWorld(planet), () => {});
  const bake = (options = {}) => bakeWorld(plan, { folder: space.folder, threads: 1, mapWidthPx: 48, ...options });
  return { ...space, planet, bake };
}

/** A hash of each file under a folder, hidden ones too. */
export const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [
        name,
        createHash('sha1')
          .update(readFileSync(join(folder, name)))
          .digest('hex'),
      ]),
  );

/** Starts a program that is ended with the test, if not before. */
export function start(program, args, options) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (output[stream] += text));
  const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, ...output }));
  const kill = () => child.kill('SIGKILL') && ended;
  onTestFinished(kill);
  async function said(pattern, stream = 'stderr') {
    while (!pattern.test(output[stream])) {
      const end = await Promise.race([once(child[stream], 'data').then(() => null), ended]);
      if (end && !pattern.test(end[stream])) throw new Error(`it ended without ${pattern}: ${end.stdout}${end.stderr}`);
    }
  }
  return { child, ended, kill, said };
}

export const startTerrane = (cwd, args, faults = [], nodeOptions = []) =>
  start(process.execPath, [...nodeOptions, '--require', FAULT, COMMAND, ...args], {
    cwd,
    env: { ...process.env, FAULTS: JSON.stringify(faults) },
  });

/** Runs work in this process under a fault. */
export async function withFault(fault, work) {
  const end = createRequire(import.meta.url)(FAULT).inject(fault);
  try {
    return await work();
  } finally {
    end();
  }
}
