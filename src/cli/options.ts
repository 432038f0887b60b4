import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Overrides } from '../core/input/overrides.ts';
import { MAX_THREADS } from '../runtime/pool.ts';
import { type CommonOptions, LOG_LEVELS } from './terminal.ts';

export type ThreadedOptions = CommonOptions & { threads: number };

/** A parser for a numeric argument. `expected` completes "It must be …". */
export function numeric(expected: string, accept: (value: number) => boolean = () => true) {
  return (text: string): number => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !accept(value)) throw new InvalidArgumentError(`It must be ${expected}.`);
    return value;
  };
}

export const positiveNumber = numeric('a number above 0', (value) => value > 0);

export const wholeNumber = (min: number, max = Number.MAX_SAFE_INTEGER) =>
  numeric(
    `a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ' up'}`,
    (value) => Number.isInteger(value) && value >= min && value <= max,
  );

export const withLogLevel = (command: Command): Command =>
  command.addOption(
    new Option('--log-level <level>', 'how much to say on standard error').choices(LOG_LEVELS).default('info'),
  );

/** Adds --log-level and --json. */
export const withReport = (command: Command): Command =>
  withLogLevel(command).option('--json', 'print the report as JSON on standard output');

/** Adds --threads, --log-level and --json. */
export const withThreads = (command: Command): Command =>
  withReport(command.option('--threads <n>', 'worker threads; 0 is one for each core', wholeNumber(0, MAX_THREADS), 0));

export const withOverwrite = (command: Command): Command =>
  command.option('--overwrite', 'replace files that Terrane did not write, or that have changed since');

export const withOutputDir = (command: Command): Command =>
  command.option('--output-dir <dir>', "where relative output paths start, if not in the config's folder");

export interface OverrideOptions {
  seed?: number;
  set?: Overrides;
}

/** A value that is not JSON is text, so words and paths need no quotes. */
function override(text: string, earlier: Overrides = {}): Overrides {
  const [, path, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError('It must be PATH=VALUE, such as layers[1].min_diameter=2.');
  try {
    return { ...earlier, [path.trim()]: JSON.parse(value) };
  } catch {
    if (/^\s*[[{"]/.test(value)) throw new InvalidArgumentError('Its value is not JSON; quote it for the shell.');
    return { ...earlier, [path.trim()]: value };
  }
}

export const withSet = (command: Command): Command =>
  command.option(
    '--set <path=value>',
    'in place of a field, such as layers[1].min_diameter=2; may be repeated',
    override,
  );

/** Adds --seed and --set. */
export const withOverrides = (command: Command): Command =>
  withSet(command.option('--seed <n>', "a config's master seed, which redraws every layer", wholeNumber(0)));
