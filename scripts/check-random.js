// Tries random configs and worlds, each under a time limit: npm run check:random -- --configs 0-2000 --worlds 0-200
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Piscina } from 'piscina';
import { bundle } from './bundle.js';

const { values } = parseArgs({
  options: {
    configs: { type: 'string', default: '0-2000' },
    worlds: { type: 'string', default: '0-200' },
    seconds: { type: 'string', default: '60' },
    threads: { type: 'string', default: `${availableParallelism()}` },
    verbose: { type: 'boolean', default: false },
  },
});
const threads = Number(values.threads);
const filename = await bundle('test/random-configs/attempts.ts', 'random');
const pool = new Piscina({ filename, minThreads: threads, maxThreads: threads });
const scratch = mkdtempSync(join(tmpdir(), 'terrane-random-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

for (const [kind, name] of Object.entries({ configs: 'attemptConfig', worlds: 'attemptWorld' })) {
  let [next, end] = values[kind].split('-').map(Number);
  const counts = { made: 0, refused: 0, failed: 0 };
  async function lane(_, index) {
    while (next < end) {
      const [seed, startMs, signal] = [next++, performance.now(), AbortSignal.timeout(1000 * values.seconds)];
      const { outcome, note } = await pool
        .run({ seed, folder: join(scratch, `${kind}-${index}`) }, { name, signal })
        .catch((error) => ({ outcome: 'failed', note: signal.aborted ? 'it ran out of time' : error.stack }));
      counts[outcome]++;
      const seconds = ((performance.now() - startMs) / 1000).toFixed(1);
      if (outcome === 'failed' || values.verbose) console.log(`${kind} ${seed}, ${seconds} s, ${outcome}: ${note}`);
    }
  }
  await Promise.all(Array.from({ length: threads }, lane));
  console.log(`${kind}: ${counts.made} gave finite ground, ${counts.refused} were refused, ${counts.failed} failed`);
  if (counts.failed > 0) process.exitCode = 1;
}
await pool.destroy();
