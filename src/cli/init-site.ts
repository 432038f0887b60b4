import { Command, InvalidArgumentError, Option } from 'commander';
import type { SiteRequest } from '../commands/site/init.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

type Flags = CommonOptions & Pick<SiteRequest, 'body' | 'dem' | 'ground'> & { at: [number, number] };

const PLACE = /^([+-]?\d*\.?\d+)\s*°?\s*([NS]?)\s*[, ]\s*([+-]?\d*\.?\d+)\s*°?\s*([EW]?)$/;

function place(typed: string): [number, number] {
  const [, north, side, east, way] = PLACE.exec(typed.trim().toUpperCase().replaceAll('−', '-')) ?? [];
  const [latitude, longitude] = [Number(north) * (side === 'S' ? -1 : 1), Number(east) * (way === 'W' ? -1 : 1)];
  const isSignedTwice = (side && Number(north) < 0) || (way && Number(east) < 0);
  if (isSignedTwice || !(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 360))
    throw new InvalidArgumentError(
      'It must be a latitude and then a longitude in degrees, such as -84.81,125.96 or 84.81S,125.96E.',
    );
  return [latitude, longitude < -180 ? longitude + 360 : longitude];
}

export const initSiteCommand = () =>
  new Command('site')
    .exitOverride()
    .description("write site.json for a place, with that body's craters, rocks, roughness and photometry")
    .argument('[dir]', 'the folder to write it in', '.')
    .addOption(new Option('--body <name>', 'what it lies on').choices(['moon', 'mars', 'earth']).makeOptionMandatory())
    .requiredOption('--at <lat,lon>', 'the place, in degrees north and east', place)
    .option('--dem <file>', 'measured heights to start from')
    .addOption(
      new Option('--ground <kind>', 'whose laws to use (default: by the place)').choices(['mare', 'highland', 'plain']),
    )
    .action(async (folder: string, _flags: unknown, command: Command) => {
      const flags = command.optsWithGlobals<Flags & Record<string, unknown>>();
      if (flags.from || flags.widthKm || flags.shape)
        command.error('error: --from, --width-km and --shape go only with a painted world');
      const { initSite } = await import('../commands/site/init.ts');
      const [latitude, longitude] = flags.at;
      new Terminal(flags).report(
        await initSite(folder, { ...flags, latitude, longitude }),
        ({ path, ground }) =>
          `Wrote ${path}, with the laws of ${ground}. Pass it to "terrane generate" or "terrane render".`,
      );
    });
