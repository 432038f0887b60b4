// Two one-thread workers against one, through a Redis server of this case's own. It needs redis-server.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { report, scratchFolder, timeCommand } from '../measure.ts';
import { moonPatches } from '../moon.ts';

const [WARM_SIDE, SIDE] = [2048, 8192];
const folder = scratchFolder();
const children: ChildProcess[] = [];

async function start(program: string, args: string[], ready: RegExp): Promise<void> {
  const child = spawn(program, args);
  children.push(child);
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => ready.test(text) && resolve(text));
    child.on('error', reject).on('exit', () => reject(new Error(`${program} ended`)));
  });
}

const probe = createServer().listen(0, '127.0.0.1');
await once(probe, 'listening');
const { port } = probe.address() as AddressInfo;
await once(probe.close(), 'close');
const queue = ['--queue', `redis://127.0.0.1:${port}`];
const secondsAt = (side: number, args: string[]) =>
  timeCommand([moonPatches(folder, side, [[40, 20]]), ...args], 1).seconds;

/** The coordinator's whole process, on the same cores as the workers. */
async function withAnotherWorker(): Promise<number> {
  await start(
    process.execPath,
    ['dist/terrane.js', 'worker', '--threads', '1', '--folder', folder, ...queue],
    /waiting for tasks/,
  );
  secondsAt(WARM_SIDE, queue);
  return secondsAt(SIDE, queue);
}

try {
  await start('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dir', folder], /Ready to/);
  const [one, two] = [await withAnotherWorker(), await withAnotherWorker()];
  report('one worker, wall time here', one, 's');
  report('two workers, wall time here', two, 's');
  report('two workers against one', one / two, 'times as fast', { atLeast: 1.8 });
} finally {
  for (const child of children) child.kill('SIGKILL');
}
