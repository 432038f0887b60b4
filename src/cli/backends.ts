import { Command } from 'commander';
import { withReport } from './options.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const backendsCommand = () =>
  withReport(new Command('backends'))
    .description('list what "generate --backend" can run on')
    .action(async (options: CommonOptions) => {
      const { listBackends } = await import('../commands/gpu/list.ts');
      new Terminal(options).report(await listBackends(), ({ cpu, gpu }) => {
        const devices = gpu.devices.map(({ name, software }, index) => {
          const note = index > 0 ? ' (not used)' : software ? ' (imitated in software, and slower than cpu)' : '';
          return `gpu  ${name}${note}`;
        });
        const absence = gpu.reason ? [`gpu  none: ${gpu.reason}`] : [];
        return [`cpu  ${cpu.threads} threads (the default)`, ...devices, ...absence].join('\n');
      });
    });
