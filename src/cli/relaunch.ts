/**
 * Node reserves 10 GB of addresses for each WebAssembly memory, to spare its bounds checks. Only a flag at its start
 * stops that, so under `ulimit -v` the command starts itself again with the flag.
 */
import { ADDRESS_LIMIT_BYTES } from '../runtime/address-space.ts';

const FLAG = '--disable-wasm-trap-handler';
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const ECHO_MS = 300;

const hasFlag = process.execArgv.includes(FLAG) || process.env.NODE_OPTIONS?.includes(FLAG);
const isRelaunched = hasFlag && process.env.TERRANE_RELAUNCHED === String(process.ppid);

export const needsRelaunch = ADDRESS_LIMIT_BYTES < Infinity && !hasFlag;

/** Runs the same command in a second process, and ends as that does. */
export async function relaunch(): Promise<void> {
  const { spawn } = await import('node:child_process');
  const child = spawn(process.execPath, [FLAG, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    // glibc otherwise reserves 64 MB for each thread that allocates.
    env: { MALLOC_ARENA_MAX: '1', ...process.env, TERRANE_RELAUNCHED: String(process.pid) },
  });
  for (const signal of STOP_SIGNALS) process.on(signal, () => child.kill(signal));
  const [code, signal] = await new Promise<[number | null, NodeJS.Signals | null]>((resolve, reject) =>
    child.on('exit', (...end) => resolve(end)).on('error', reject),
  );
  process.exitCode = code ?? 1;
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
}

/** The first process cannot pass on a kill, so the second ends when their channel closes. */
export function followFirstProcess(): void {
  if (!isRelaunched) return;
  process.once('disconnect', () => process.kill(process.pid, 'SIGKILL')).channel?.unref();
}

/** A relaunched command gets Ctrl-C twice, from the terminal and from the first process. This drops the echo. */
export function withoutEcho(listener: (signal: NodeJS.Signals) => void): (signal: NodeJS.Signals) => void {
  let heardMs = -Infinity;
  return (signal) => {
    if (isRelaunched && performance.now() - heardMs < ECHO_MS) return;
    listener(signal);
    heardMs = performance.now();
  };
}
