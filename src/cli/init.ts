import { Argument, Command } from 'commander';
import { copyPreset, presetNames } from '../commands/presets.ts';
import { withOverwrite, withReport } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const initCommand = () =>
  withReport(withOverwrite(new Command('init')))
    .description('write a working, commented config or painted world to start from')
    .addArgument(new Argument('<preset>', 'what to start from').choices([...presetNames(), 'world']))
    .argument('[dir]', 'the folder to write it in', '.')
    .option('--from <picture>', 'for a world: use this painting, and draft a legend from its colours')
    .action(async (preset: string, folder: string, options: CommonOptions & { from?: string }, command: Command) => {
      if (preset === 'world') return startWorld(folder, options);
      if (options.from !== undefined) command.error('error: --from goes only with "init world"');
      const path = await copyPreset(preset, folder, options.overwrite);
      new Terminal(options).report({ path }, () => `Wrote ${path}. Pass it to "terrane generate" or "terrane render".`);
    });

async function startWorld(folder: string, options: CommonOptions & { from?: string }): Promise<void> {
  const { initWorld } = await import('../commands/painted/init.ts');
  new Terminal(options).report(await initWorld(folder, options.from, options.overwrite), (made) => {
    const { path, legend, classes, sea_colours, repainted } = made;
    const seas = sea_colours.map((rgb) => `[${rgb.join(', ')}]`).join(' and ');
    const painting = repainted ? `${repainted} is the map's ground alone, in flat colours: look at it.\n` : '';
    const guess = `${painting}${legend} guesses at ${classes} classes, with ${seas} as sea: check it.\n`;
    return `${options.from ? guess : ''}Wrote ${path}. Run "terrane plan", then "terrane bake", in its folder.`;
  });
}
