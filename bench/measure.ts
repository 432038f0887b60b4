import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** What fastnoise-lite takes for a sample on the machine that all targets are stated for. */
const REFERENCE_NS = 179;

/** The shortest wall time of several runs, in seconds. */
export function bestSeconds(work: () => unknown, runs = 3): number {
  const timed = () => {
    const start = performance.now();
    work();
    return (performance.now() - start) / 1000;
  };
  return Math.min(...Array.from({ length: runs }, timed));
}

/**
 * Nanoseconds a sample for eight octaves of Perlin noise from fastnoise-lite. Compiled in the background, V8 sometimes
 * settles on code of half the speed, which would flatter every figure here.
 */
export function peerNoiseNs(dimensions: 2 | 3): number {
  const args = ['--no-concurrent-recompilation', 'bench/peer-noise.js', `${dimensions}`];
  return Number(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

let lastPeerNs = peerNoiseNs(2);

/**
 * Multiply a time just measured by this to get it at the reference pace. A shared machine drifts within seconds, so the
 * peer's faster time counts, of this one and the one before the work.
 */
export function paceFactor(): number {
  const beforeNs = lastPeerNs;
  lastPeerNs = peerNoiseNs(2);
  return REFERENCE_NS / Math.min(beforeNs, lastPeerNs);
}

const REPORT_PEAK = `data:text/javascript,import{isMainThread as m}from"node:worker_threads";
if(m)process.on("exit",()=>console.error("\\npeak",process.resourceUsage().maxRSS))`;

/** Runs the command as a whole process: its best wall time and its peak memory. */
export function timeCommand(args: string[], runs = 3, exitCode = 0) {
  let [megabytes, log] = [0, ''];
  const seconds = bestSeconds(() => {
    const run = spawnSync(process.execPath, ['--import', REPORT_PEAK, 'dist/terrane.js', ...args], {
      encoding: 'utf8',
    });
    if (run.status !== exitCode) throw new Error(run.stderr);
    log = run.stderr;
    megabytes = Math.max(megabytes, Number(/peak (\d+)/.exec(run.stderr)?.[1]) / 1024);
  }, runs);
  return { seconds, megabytes, log };
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'terrane-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

type Target = { atMost: number } | { atLeast: number };

export function report(label: string, value: number, unit: string, target?: Target): void {
  const figure = `${Number(value.toPrecision(3)).toLocaleString('en')} ${unit}`;
  let verdict = '';
  if (target && 'atMost' in target) verdict = `${value <= target.atMost ? 'met' : 'MISSED'}: at most ${target.atMost}`;
  if (target && 'atLeast' in target)
    verdict = `${value >= target.atLeast ? 'met' : 'MISSED'}: at least ${target.atLeast}`;
  console.log(`  ${label.padEnd(56)}${figure.padEnd(22)}${verdict}`);
}

/** Times a whole process, reports it against its targets, and returns its seconds at the reference pace. */
export function reportCommand(
  label: string,
  args: string[],
  targets: { seconds: number; megabytes?: number },
  runs = 3,
) {
  const timed = Array.from({ length: runs }, () => ({ ...timeCommand(args, 1), pace: paceFactor() }));
  const seconds = Math.min(...timed.map((run) => run.seconds));
  const megabytes = Math.max(...timed.map((run) => run.megabytes));
  const pace = Math.max(...timed.map((run) => run.pace));
  report(`${label}, wall time here`, seconds, 's');
  report(`${label}, at the reference pace`, seconds * pace, 's', { atMost: targets.seconds });
  report(`${label}, peak memory`, megabytes, 'MB', targets.megabytes ? { atMost: targets.megabytes } : undefined);
  return seconds * pace;
}
