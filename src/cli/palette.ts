import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { InputError } from '../input/errors.ts';
import { withLogLevel } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const paletteCommand = (): Command =>
  withLogLevel(new Command('palette'))
    .description("write the default palette, to edit and then name as a manifest's planet.palette")
    .argument('[file]', 'a new file; standard output if left out')
    .action(async (file: string | undefined, options: CommonOptions) => {
      const [{ paletteText }, { staging }] = await Promise.all([
        import('../world/settings/palette.ts'),
        import('../run/staging.ts'),
      ]);
      if (file === undefined) return void process.stdout.write(paletteText());
      if (existsSync(file)) throw new InputError('already exists, and nothing is ever overwritten', { file });
      await staging(async (create) => create(file).append(paletteText()));
      new Terminal(options).log('info', `Wrote ${file}`);
    });
