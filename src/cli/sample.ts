import { once } from 'node:events';
import { Command } from 'commander';
import { positiveNumber, withLogLevel } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const sampleCommand = () =>
  withLogLevel(new Command('sample'))
    .description('read "x y" lines on standard input, and print the height at each')
    .argument('<source>', "a JSON config, a bake's folder, or a world's Planet.json")
    .requiredOption('--spacing <metres>', 'the detail wanted, as the pixel size of a grid', positiveNumber)
    .option('--bare', 'leave out the boulders that are 3D models')
    .action(async (config: string, options: CommonOptions & { spacing: number; bare?: boolean }) => {
      const [{ openProject }, { readPoints }] = await Promise.all([
        import('../commands/open.ts'),
        import('../commands/point-lines.ts'),
      ]);
      const { project } = await openProject(config, { onWarning: new Terminal(options).warn });
      const ground = options.bare ? project.ground : await project.groundToDraw();
      // Each chunk is answered as it comes, so a program at the other end of a pipe can ask one point at a time.
      for await (const points of readPoints(process.stdin.setEncoding('utf8'), ground.body)) {
        const lines = Array.from(
          ground.heightsAt(points, options.spacing),
          (height) => `${Number.isNaN(height) ? 'nan' : height}\n`,
        );
        if (!process.stdout.write(lines.join(''))) await once(process.stdout, 'drain');
      }
    });
