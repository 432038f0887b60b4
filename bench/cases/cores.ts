/**
 * What the main jobs would take on 16 cores, from a run with 16 threads on any Linux machine. The system shares its
 * cores evenly among the threads that can run, so they advance as they would on a core each, only slower. While k can
 * run, a second of CPU time therefore stands for 1/k s on 16 cores. This counts serial stages, waits, uneven tails and
 * each thread's own start. It does not count cores' contention for memory.
 */
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { atlas, continent, exporting, galleryScene, generating, HAS_LOLA, LANDING_SITE, tiling } from '../jobs.ts';
import { cpuSecondsOf, figure, freshOut, isWanted, OURS, printRow, skip, timeCommand } from '../measure.ts';

const CORES = 16;
const SAMPLE_MS = 10;

function canRun(pid: number, thread: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/task/${thread}/stat`, 'utf8').includes(') R ');
  } catch {
    return false; // It has just ended.
  }
}

async function sample(job: string, argsOf: () => string[] | Promise<string[]>): Promise<void> {
  if (!isWanted(job)) return;
  // Its share is of an ordinary run's CPU time, since starting 16 threads adds work that would flatter it.
  const [ordinary, beforeS] = [await argsOf(), cpuSecondsOf(process.pid)];
  timeCommand(ordinary);
  const ordinaryS = cpuSecondsOf(process.pid) - beforeS;
  const args = ['dist/terrane.js', ...(await argsOf()), `--threads=${CORES}`, '--log-level=error'];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  const pid = child.pid as number;
  let [cpuS, aloneS, idleS, sharedS, lastMs] = [0, 0, 0, 0, performance.now()];
  // The process stays in /proc until this one has heard of its end.
  while (child.exitCode === null && child.signalCode === null) {
    const running = readdirSync(`/proc/${pid}/task`).filter((thread) => canRun(pid, thread)).length;
    const [spentS, nowMs] = [cpuSecondsOf(pid) - cpuS, performance.now()];
    cpuS += spentS;
    if (running === 0) idleS += (nowMs - lastMs) / 1000;
    else if (running === 1) aloneS += spentS;
    else sharedS += spentS / Math.min(running, CORES);
    lastMs = nowMs;
    await setTimeout(SAMPLE_MS);
  }
  if (child.exitCode !== 0) throw new Error(`${job} failed`);
  const seconds = (value: number) => `${figure(value, 2)} s`;
  const share = `${figure((100 * aloneS) / ordinaryS, 2)}%, ${seconds(aloneS)}`;
  printRow(job, seconds(ordinaryS), share, seconds(idleS), seconds(aloneS + idleS + sharedS));
}

const baking = (manifest: string) => ['bake', '--planet', manifest, '--out', freshOut()];

console.log(`\n| Job | CPU time | On one thread | Waiting | On ${CORES} cores |\n|---|---|---|---|---|`);
if (HAS_LOLA) await sample('`generate` of `landing-site`', () => generating(LANDING_SITE));
else skip('`generate` of `landing-site`', '../shared/data');
await sample('`generate` of `lunar-pole`', () => generating(galleryScene('lunar-pole')));
await sample('`bake` of the atlas', () => baking(atlas(OURS)));
await sample('`bake` of one continent', async () => baking(await continent(1000, 500)));
await sample('`export` to Unreal', () => exporting(OURS));
await sample('`tiles`: the 40 of rows 4 and 5', () => [...tiling(OURS), '--only', '0,4,19,5']);
