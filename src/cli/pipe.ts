import { Command } from 'commander';
import { Terminal } from './terminal.ts';

export const pipeCommand = () =>
  new Command('pipe').description('answer the Python package, on standard input and output').action(async () => {
    const { serveCalls } = await import('../commands/pipe/serve.ts');
    await new Terminal({ logLevel: 'error' }).running(({ signal }) =>
      // A signal is the usual way to end it.
      serveCalls(process.stdin, process.stdout, signal).catch((error) => signal.aborted || Promise.reject(error)),
    );
  });
