import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import FastNoiseLite from 'fastnoise-lite';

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

/** Nanoseconds a sample for eight octaves of Perlin noise from fastnoise-lite. */
export function peerNoiseNs(dimensions: 2 | 3): number {
  const noise = new FastNoiseLite();
  noise.SetNoiseType(FastNoiseLite.NoiseType.Perlin);
  noise.SetFractalType(FastNoiseLite.FractalType.FBm);
  noise.SetFractalOctaves(8);
  noise.SetFrequency(0.001);
  const out = new Float32Array(512 * 512);
  const plane = () => {
    for (let i = 0; i < out.length; i++) out[i] = noise.GetNoise(i & 511, i >> 9);
  };
  const space = () => {
    for (let i = 0; i < out.length; i++) out[i] = noise.GetNoise(i & 511, i >> 9, 0.3 * (i & 511));
  };
  return (bestSeconds(dimensions === 2 ? plane : space) * 1e9) / out.length;
}

/** Multiply a time measured now by this to get it at the reference pace. */
export const paceFactor = () => REFERENCE_NS / peerNoiseNs(2);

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
  const pace = paceFactor();
  const { seconds, megabytes } = timeCommand(args, runs);
  report(`${label}, wall time here`, seconds, 's');
  report(`${label}, at the reference pace`, seconds * pace, 's', { atMost: targets.seconds });
  report(`${label}, peak memory`, megabytes, 'MB', targets.megabytes ? { atMost: targets.megabytes } : undefined);
  return seconds * pace;
}
