import { once } from 'node:events';
import { Command } from 'commander';
import { type OverrideOptions, positiveNumber, withLogLevel, withOverrides } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

type Options = CommonOptions &
  OverrideOptions & { spacing: number; bare?: boolean; normals?: boolean; materials?: boolean };

export const sampleCommand = () =>
  withLogLevel(withOverrides(new Command('sample')))
    .description('read "x y" lines on standard input, and print the height at each')
    .argument('<source>', "a JSON config, a bake's folder, or a world's Planet.json")
    .requiredOption('--spacing <metres>', 'the detail wanted, as the pixel size of a grid', positiveNumber)
    .option('--normals', 'also print the unit normal: east, north and up')
    .option('--materials', 'also print the share of each material; standard error names the columns')
    .option('--bare', 'leave out the boulders that are 3D models')
    .action(async (source: string, options: Options) => {
      const { sample } = await import('../commands/sample.ts');
      const terminal = new Terminal(options);
      const answers = sample(source, process.stdin.setEncoding('utf8'), {
        ...options,
        spacingM: options.spacing,
        onWarning: terminal.warn,
        onColumns: (names) => names.length > 1 && terminal.inform(`Columns: ${names.join(' ')}`),
        onBadLine({ message }) {
          console.error(`error: ${message}`);
          process.exitCode = 1;
        },
      });
      for await (const text of answers) if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    });
