import { Command } from 'commander';
import type { SheetOptions } from '../commands/painted/overlay-files.ts';
import { printable } from './columns.ts';
import { type ThreadedOptions, wholeNumber, withThreads } from './options.ts';
import { Terminal } from './terminal.ts';

export const overlayCommand = (): Command =>
  withThreads(new Command('overlay'))
    .description("propose forests, settlements, roads and coasts in the blanks of a painted world's overlay")
    .option('--planet <file>', 'the manifest', './Planet.json')
    .option('--bake <dir>', 'the terrain to read; by default the newest Bake_NNN of this world')
    .option('--seed <n>', "draws the marks; by default the manifest's seed", wholeNumber(0))
    .option('--replace', 'start from a blank sheet; the old one stays on disk')
    .option('--no-save', 'say what would be placed, and write nothing')
    .option('--out <dir>', 'write the sheet here, not beside the painting, and leave the manifest alone')
    .action(async (options: SheetOptions & ThreadedOptions & { planet: string }) => {
      const [{ overlayWorld }, { draftLines }] = await Promise.all([
        import('../commands/painted/overlay-files.ts'),
        import('../painting/overlay/words.ts'),
      ]);
      const terminal = new Terminal(options);
      const report = await terminal.running((running) => overlayWorld(options.planet, { ...options, ...running }));
      terminal.report(report, () => draftLines(report).map(printable).join('\n'));
      const pointed = options.out === undefined ? `, and pointed ${options.planet} at it` : '';
      terminal.log('info', report.saved ? `Wrote ${report.saved}${pointed}` : 'Wrote nothing');
    });
