import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../core/input/errors.ts';
import { isOutOfMemory } from '../runtime/address-space.ts';
import { backendsCommand } from './backends.ts';
import { bakeCommand } from './bake.ts';
import { exportCommand } from './export.ts';
import { generateCommand } from './generate.ts';
import { initCommand } from './init.ts';
import { initSiteCommand } from './init-site.ts';
import { mergeCommand } from './merge.ts';
import { overlayCommand } from './overlay.ts';
import { paletteCommand } from './palette.ts';
import { pipeCommand } from './pipe.ts';
import { planCommand } from './plan.ts';
import { followFirstProcess, needsRelaunch, relaunch } from './relaunch.ts';
import { renderCommand } from './render.ts';
import { sampleCommand } from './sample.ts';
import { schemaCommand } from './schema.ts';
import { statsCommand } from './stats.ts';
import { studioCommand } from './studio.ts';
import { tilesCommand } from './tiles.ts';
import { validateCommand } from './validate.ts';
import { workerCommand } from './worker.ts';

/** A line for each command. Each loads the engine only when it runs, so that help and --version are instant. */
// biome-ignore format: a list that grows
const COMMANDS = [
  studioCommand,
  generateCommand,
  validateCommand,
  sampleCommand,
  planCommand,
  bakeCommand,
  overlayCommand,
  tilesCommand,
  paletteCommand,
  exportCommand,
  renderCommand,
  statsCommand,
  mergeCommand,
  workerCommand,
  () => initCommand().addCommand(initSiteCommand()),
  schemaCommand,
  backendsCommand,
  pipeCommand,
];

function createProgram(onGenerated: () => void): Command {
  const { version } = createRequire(import.meta.url)('#package') as { version: string };
  const program = new Command('terrane')
    .description('Terrain for simulators and games. "terrane CONFIG" is short for "terrane generate CONFIG".')
    .version(version)
    .exitOverride();
  for (const create of COMMANDS) {
    const command = create().exitOverride();
    const isDefault = command.name() === 'generate';
    program.addCommand(isDefault ? command.hook('postAction', onGenerated) : command, { isDefault });
  }
  return program;
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof InputError) console.error(`error: ${error.message}`);
  else if (error instanceof Error && error.name === 'AbortError') console.error('Stopped.');
  else if (isOutOfMemory(error))
    console.error('error: out of memory; use fewer --threads, a smaller job or a higher limit');
  else console.error(error);
  return 1;
}

/** Does what the process's arguments ask, and sets its exit code. */
export async function runCommand(onGenerated: () => void): Promise<void> {
  // A reader that stops early, such as `head`, is no failure.
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code !== 'EPIPE') console.error(`error: standard output: ${message}`);
    process.exit(code === 'EPIPE' ? 0 : 1);
  });
  try {
    followFirstProcess();
    await (needsRelaunch ? relaunch() : createProgram(onGenerated).parseAsync());
  } catch (error) {
    process.exitCode = exitCodeFor(error);
  }
}
