// A grid into NumPy, against the library's own time for it. It needs a python3 with NumPy.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { report } from '../measure.ts';

const REGION = { width: 2048, height: 2048, pixel_size: 0.5 };
const NOISE = { type: 'noise', stack: [{ wavelength: 200, amplitude: 3, octaves: 8 }] };
const SITE = [NOISE, { type: 'craters', min_diameter: 2 }, { type: 'roughness' }];
const env = { ...process.env, PYTHONPATH: 'python/src', TERRANE: resolve('dist/terrane.js') };

/** Each prints the best of five grids, in a process of its own. */
const programsFor = (config: string) => ({
  library: [
    process.execPath,
    '--input-type=module',
    '-e',
    `const terrain = await (await import('./dist/index.js')).loadTerrain(${config}); let best = Infinity;
    for (let run = 0; run < 5; run++) {
      const start = performance.now(); await terrain.grid(${JSON.stringify(REGION)});
      best = Math.min(best, performance.now() - start);
    }
    console.log(best / 1000)`,
  ],
  python: [
    'python3',
    '-Bc',
    `import terrane, timeit; terrain = terrane.load(${config})\n` +
      `print(min(timeit.repeat(lambda: terrain.grid(**${JSON.stringify(REGION)}), number=1, repeat=5)))`,
  ],
});

for (const [name, layers] of Object.entries({ 'a cratered site': SITE, 'noise alone': [NOISE] })) {
  const programs = Object.values(programsFor(JSON.stringify({ schema_version: 1, layers })));
  const rounds = [0, 1].map(() =>
    programs.map(([program, ...args]) => Number(execFileSync(program, args, { env, encoding: 'utf8' }))),
  );
  const [library, python] = [0, 1].map((which) => Math.min(...rounds.map((round) => round[which])));
  report(`2048² of ${name} into NumPy, wall time here`, python, 's');
  report("against the library's own", python / library, 'times', { atMost: 1.2 });
}
