import { Argument, Command, Option } from 'commander';
import type { InitOptions } from '../commands/painted/init.ts';
import { copyPreset, presetNames } from '../commands/presets.ts';
import { STARTERS, type StarterName } from '../painting/start/starter.ts';
import { positiveNumber, withOverwrite, withReport } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

const WORLDS = Object.keys(STARTERS) as StarterName[];

type Options = CommonOptions & InitOptions;

export const initCommand = () =>
  withReport(withOverwrite(new Command('init')))
    .description('write a working, commented config or painted world to start from')
    .addArgument(new Argument('<preset>', 'what to start from').choices([...presetNames(), ...WORLDS]))
    .argument('[dir]', 'the folder to write it in', '.')
    .option('--from <picture>', 'for a world: use this painting, and draft a legend from its colours')
    .option('--width-km <km>', 'for a world: the ground that the width of its painting covers', positiveNumber)
    .addOption(
      new Option('--shape <shape>', 'for a world: how its painting is wrapped').choices(['cylinder', 'flat', 'sphere']),
    )
    .action(async (preset: string, folder: string, options: Options, command: Command) => {
      if (options.from !== undefined && preset !== 'world') command.error('error: --from goes only with "init world"');
      const world = WORLDS.find((name) => name === preset);
      if (world) return startWorld(folder, { ...options, preset: world });
      if (options.widthKm || options.shape) command.error('error: --width-km and --shape go only with a painted world');
      const path = await copyPreset(preset, folder, options.overwrite);
      new Terminal(options).report({ path }, () => `Wrote ${path}. Pass it to "terrane generate" or "terrane render".`);
    });

async function startWorld(folder: string, options: Options): Promise<void> {
  const { initWorld } = await import('../commands/painted/init.ts');
  new Terminal(options).report(await initWorld(folder, options), (made) => {
    const { path, legend, classes, sea_colours, repainted } = made;
    const seas = sea_colours.map((rgb) => `[${rgb.join(', ')}]`).join(' and ');
    const painting = repainted ? `${repainted} is the map's ground alone, in flat colours: look at it.\n` : '';
    const guess = `${painting}${legend} guesses at ${classes} classes, with ${seas} as sea: check it.\n`;
    return `${options.from ? guess : ''}Wrote ${path}. Run "terrane plan", then "terrane bake", in its folder.`;
  });
}
