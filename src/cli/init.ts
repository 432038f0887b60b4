import { Argument, Command } from 'commander';
import { copyPreset, presetNames } from '../run/presets.ts';
import { withReport } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const initCommand = () =>
  withReport(new Command('init'))
    .description('write a working, commented config to start from')
    .addArgument(new Argument('<preset>', 'what to start from').choices(presetNames()))
    .argument('[dir]', 'the folder to write it in', '.')
    .action((preset: string, folder: string, options: CommonOptions) => {
      const path = copyPreset(preset, folder);
      new Terminal(options).report({ path }, () => `Wrote ${path}. Pass it to "terrane generate" or "terrane render".`);
    });
