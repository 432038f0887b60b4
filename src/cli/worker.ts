import { Command } from 'commander';
import { queueOption, timed } from './farm-options.ts';
import { numeric, positiveNumber, type ThreadedOptions, withThreads } from './options.ts';
import { Terminal } from './terminal.ts';

type Options = ThreadedOptions & { queue: string; lease: number; idleExit?: number; folder: string[] };

const leaseSeconds = numeric('from 1 to 86400 seconds', (value) => value >= 1 && value <= 86_400);

export function workerCommand(): Command {
  const command = withThreads(new Command('worker'));
  return command
    .description('do the work that --queue sends to a Redis server, until stopped')
    .addOption(queueOption(command, 'the Redis server, as redis://HOST:PORT').makeOptionMandatory())
    .option('--folder <dirs...>', 'the only folders in which jobs may read and write', ['.'])
    .option('--idle-exit <seconds>', 'stop after so long without a task', positiveNumber)
    .option('--lease <seconds>', "how long a silent worker's tasks wait before they go to another", leaseSeconds, 20)
    .action(async (options: Options) => {
      const { work } = await import('../commands/recipes.ts');
      const terminal = new Terminal(options);
      const report = await timed(() =>
        terminal.running((run) =>
          work(options.queue, {
            ...run,
            threads: options.threads,
            folders: options.folder,
            leaseSeconds: options.lease,
            idleSeconds: options.idleExit,
            onReady: (name, address) => terminal.log('info', `Worker ${name} is waiting for tasks from ${address}`),
            onBatch: (path) => terminal.log('debug', `made ${path}`),
          }),
        ),
      );
      terminal.log('info', `Stopped, after ${report.batches} batches`);
      if (options.json) console.log(JSON.stringify(report, null, 2));
    });
}
