import { type Command, InvalidArgumentError, Option } from 'commander';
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
