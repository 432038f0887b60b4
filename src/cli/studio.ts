import { Command, InvalidArgumentError } from 'commander';
import { type ThreadedOptions, wholeNumber, withThreads } from './options.ts';
import { STOP_SIGNALS, withoutEcho } from './relaunch.ts';
import { Terminal } from './terminal.ts';

type Options = ThreadedOptions & { planet?: string; port: number; allowOrigin?: string[] };

function origins(text: string, earlier: string[] = []): string[] {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/` || text.includes('*')) {
    throw new InvalidArgumentError('It must be one origin with no path, such as http://localhost:3000.');
  }
  return [...earlier, url.origin];
}

export const studioCommand = (): Command =>
  withThreads(new Command('studio'))
    .description('paint, tune, bake and fly over a world or a config, in a browser')
    .argument('[file]', 'a Planet.json, a config or a folder; by default ./Planet.json, or else the presets')
    .option('--planet <file>', 'the manifest, as for plan and bake')
    .option('--port <n>', 'the port on 127.0.0.1; 0 is any free one', wholeNumber(0, 65_535), 8099)
    .option(
      '--allow-origin <url>',
      'let a page there read the painting, legends and manifest; may be repeated',
      origins,
    )
    .action(serve);

const namesOf = (parts: { name: string }[]) => parts.map(({ name }) => name).join(', ');

async function serve(file: string | undefined, options: Options, command: Command): Promise<void> {
  if (file !== undefined && options.planet !== undefined) command.error('error: give a file or --planet, not both');
  const { startStudio } = await import('../studio/server/studio.ts');
  const { port, threads, allowOrigin: allowedOrigins } = options;
  const studio = await startStudio({ path: file ?? options.planet ?? '.', port, threads, allowedOrigins });
  const terminal = new Terminal(options);
  const stopped = new Promise<void>((stop) => {
    let warnedOf = '';
    process.on('SIGTERM', () => stop()).on('SIGHUP', () => stop());
    process.on(
      'SIGINT',
      withoutEcho(() => {
        const unsaved = namesOf(studio.unsaved().filter(({ isKept }) => !isKept));
        if (unsaved === '' || unsaved === warnedOf) return stop();
        warnedOf = unsaved;
        terminal.warn(`not saved: ${unsaved}. Save in the browser, or press Ctrl-C again to lose the changes`);
      }),
    );
  });
  const { url, origin, token } = studio;
  terminal.report({ url, origin, token }, () => `The studio is at ${url}\nCtrl-C stops it.`);
  await stopped;
  const kept = namesOf(studio.unsaved().filter(({ isKept }) => isKept));
  if (kept) terminal.warn(`not saved: ${kept}. The changes are kept for the next time that you open it`);
  await studio.close();
  for (const signal of STOP_SIGNALS) process.removeAllListeners(signal);
}
