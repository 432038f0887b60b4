/** Times Terrane and a peer by turns, since a machine's speed drifts within seconds. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const options = JSON.parse(process.env.TERRANE_BENCH ?? '{}');

/** The folders of the two builds. */
export const OURS = resolve('.');
export const RELEASE: string = options.release;

export interface Reading {
  seconds: number;
  megabytes?: number;
}
type Contender = () => Reading | Promise<Reading>;

/** The CPU time of a process and of its children that have ended, by Linux's count in hundredths of a second. */
export function cpuSecondsOf(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const ticks = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 16);
  return ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
}

const clock = () => (options.cpu ? cpuSecondsOf(process.pid) : performance.now() / 1000);

export async function timed(work: () => unknown): Promise<Reading> {
  const start = clock();
  await work();
  return { seconds: clock() - start };
}

/** A whole process, which must end with `exitCode`. */
export function timeProgram(program: string, args: string[], exitCode = 0) {
  const start = clock();
  const { status, error, stderr, stdout } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1e8 });
  if (status !== exitCode) throw error ?? new Error(`${args.join(' ')}\n${stderr}`);
  return { seconds: clock() - start, log: stderr, output: stdout };
}

const REPORT_USE = `data:text/javascript,import{isMainThread as m}from"node:worker_threads";
if(m)process.on("exit",()=>{const u=process.resourceUsage();console.error("\\nused",u.maxRSS,u.fsWrite)})`;

/** The `terrane` command of a build, with its peak memory and the bytes that it wrote to disk. */
export function timeCommand(args: string[], build = OURS, exitCode = 0) {
  const run = timeProgram(process.execPath, ['--import', REPORT_USE, `${build}/dist/terrane.js`, ...args], exitCode);
  const [, kilobytes, blocks] = /used (\d+) (\d+)/.exec(run.log) ?? [];
  return { ...run, megabytes: Number(kilobytes) / 1024, writtenBytes: 512 * Number(blocks) };
}

export const isWanted = (job: string) => new RegExp(options.only, 'i').test(job);
export const figure = (value: number, digits = 3) => Number(value.toPrecision(digits)).toLocaleString('en');
export const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

/** A figure that has no peer. */
export const report = (job: string, value: number, unit: string) => printRow(job, `${figure(value)} ${unit}`);

export function skip(job: string, need: string): void {
  if (isWanted(job)) console.error(`Skipped, for want of ${need}: ${job}`);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const peakOf = (readings: Reading[]) => Math.max(...readings.map(({ megabytes }) => megabytes ?? 0));
const timeOf = (readings: Reading[]) => `${figure(median(readings.map(({ seconds }) => seconds)))} s`;
const memoryOf = (readings: Reading[]) => (peakOf(readings) ? `${figure(peakOf(readings))} MB` : '');

/** Prints a row: the median of each round's ratio, and the least and greatest. Who goes first changes each round. */
export async function compare(job: string, ours: Contender, peerName: string, peer: Contender): Promise<void> {
  if (!isWanted(job)) return;
  const [mine, theirs]: Reading[][] = [[], []];
  const turns = [async () => theirs.push(await peer()), async () => mine.push(await ours())];
  const endMs = performance.now() + 1000 * options.seconds;
  try {
    do for (const turn of turns.reverse()) await turn();
    while (mine.length < options.rounds && performance.now() < endMs);
  } catch (error) {
    console.error(`Failed: ${job}`, error);
    process.exitCode = 1;
    return;
  }
  const ratios = mine.map(({ seconds }, round) => theirs[round].seconds / seconds);
  const range = `${figure(Math.min(...ratios))} to ${figure(Math.max(...ratios))} in ${ratios.length} rounds`;
  const beside = [`${peerName}: ${timeOf(theirs)}`, memoryOf(theirs)].filter(Boolean).join(', ');
  printRow(job, timeOf(mine), memoryOf(mine), beside, figure(median(ratios)), ratios.length > 1 ? range : 'One round');
}

export const compareBuilds = (job: string, run: (build: string) => Reading | Promise<Reading>) =>
  compare(
    job,
    () => run(OURS),
    '0.1.0',
    () => run(RELEASE),
  );

let scratch: string | undefined;

/** A folder that lasts as long as the case. */
export function scratchFolder(): string {
  if (!scratch) process.on('exit', () => rmSync(scratch as string, { recursive: true, force: true }));
  scratch ??= mkdtempSync(join(tmpdir(), 'terrane-bench-'));
  return scratch;
}

/** A place for a run's files, with nothing left of the last run's to resume from. */
export function freshOut(name = 'out'): string {
  rmSync(join(scratchFolder(), name), { recursive: true, force: true });
  return join(scratchFolder(), name);
}

export function saved(name: string, contents: object | string): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof contents === 'string' || contents instanceof Buffer ? contents : JSON.stringify(contents));
  return path;
}
