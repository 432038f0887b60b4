import { Command } from 'commander';
import { withLogLevel, withOverwrite } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const paletteCommand = (): Command =>
  withLogLevel(withOverwrite(new Command('palette')))
    .description("write the default palette, to edit and then name as a manifest's planet.palette")
    .argument('[file]', 'a new file; standard output if left out')
    .action(async (file: string | undefined, options: CommonOptions) => {
      const [{ paletteText }, { writeStarters }] = await Promise.all([
        import('../painting/settings/palette.ts'),
        import('../runtime/destinations.ts'),
      ]);
      if (file === undefined) return void process.stdout.write(paletteText());
      await writeStarters([[file, paletteText()]], options);
      new Terminal(options).log('info', `Wrote ${file}`);
    });
