import { Command, Option } from 'commander';
import { type ThreadedOptions, withOutputDir, withThreads } from './options.ts';
import { formatBytes, formatSeconds, Terminal } from './terminal.ts';

export const generateCommand = () =>
  withThreads(withOutputDir(new Command('generate')))
    .description("write a config's outputs")
    .argument('<config>', 'a JSON config')
    .addOption(new Option('--backend <name>', 'where heights are worked out').choices(['cpu']).default('cpu'))
    .action(async (config: string, options: ThreadedOptions & { outputDir?: string }) => {
      const { generate } = await import('../run/generate.ts');
      const terminal = new Terminal(options);
      const { threads, outputDir } = options;
      const report = await terminal.running((run) => generate(config, { ...run, threads, outputDir }));
      terminal.log('debug', `${report.threads} threads`);
      for (const { path, bytes } of report.files) terminal.log('info', `Wrote ${path} (${formatBytes(bytes)})`);
      terminal.log('info', `Done in ${formatSeconds(report.seconds)}`);
      if (options.json) console.log(JSON.stringify(report, null, 2));
    });
