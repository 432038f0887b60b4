import { Command, InvalidArgumentError, Option } from 'commander';
import { extensionOf } from '../core/input/files.ts';
import {
  numeric,
  type OverrideOptions,
  type ThreadedOptions,
  wholeNumber,
  withOverrides,
  withOverwrite,
  withThreads,
} from './options.ts';
import { formatSeconds, Terminal } from './terminal.ts';

interface RenderFlags extends ThreadedOptions, OverrideOptions {
  out: string;
  size?: number;
  time?: string;
  sunAzimuth?: number;
  sunElevation?: number;
  ambient?: number;
  hillshade?: boolean;
  globe?: boolean;
  map?: boolean;
  viewLongitude?: number;
  viewLatitude?: number;
  from?: number[];
  at?: number[];
  aboveGround?: boolean;
  fov?: number;
  air?: 'auto' | 'none' | 'dusty' | 'clear';
}

const MAX_SIZE = 16_384;
const degrees = numeric('a number of degrees');
const upTo90 = numeric('from -90 to 90 degrees', (value) => Math.abs(value) <= 90);
const share = numeric('from 0 to 1', (value) => value >= 0 && value <= 1);

function pngPath(path: string): string {
  if (extensionOf(path) !== '.png') throw new InvalidArgumentError('It must end in .png.');
  return path;
}

function place(text: string): number[] {
  const parts = text.split(',').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
  if (parts.length !== 3 || !parts.every(Number.isFinite))
    throw new InvalidArgumentError('It must be three numbers, such as 120,-40,1.8.');
  return parts;
}

export const renderCommand = () =>
  withThreads(withOverwrite(withOverrides(new Command('render'))))
    .description(
      'draw a lit picture: a map of a region, a globe of a whole body, or the view from a place. A preview output sets the defaults',
    )
    .argument('<source>', "a JSON config, a bake's folder, or a world's Planet.json")
    .requiredOption('--out <file>', 'the PNG to write', pngPath)
    .addOption(
      new Option('--time <utc>', 'place the sun by a date, such as 2027-01-14T06:00Z').conflicts([
        'sunAzimuth',
        'sunElevation',
      ]),
    )
    .option('--sun-azimuth <degrees>', 'where the sun stands, clockwise from north (default: 315)', degrees)
    .option(
      '--sun-elevation <degrees>',
      "above the horizon; on a globe, that of the picture's centre (default: 25)",
      upTo90,
    )
    .option('--ambient <share>', "the light in shadows, over the sun's (default: 0.02, or 0.15 on a landscape)", share)
    .option('--hillshade', 'shade by slope alone, as a GIS does: no shadows, albedo or exposure')
    .option(
      '--size <pixels>',
      'the longest side: of a globe (default: 1024), of a view from a place (default: 1920), or at most of a map (default: 2048)',
      wholeNumber(16, MAX_SIZE),
    )
    .option('--globe', 'draw the whole body, though the config has a smaller region')
    .option('--view-longitude <degrees>', 'draw a globe from above this longitude', degrees)
    .option('--view-latitude <degrees>', 'draw a globe from above this latitude', upTo90)
    .addOption(
      new Option('--map', 'draw a map, though the grid covers a whole body').conflicts([
        'globe',
        'viewLongitude',
        'viewLatitude',
      ]),
    )
    .addOption(
      new Option('--from <x,y,height>', 'draw what a camera at this place sees, with sky, haze and solid rocks')
        .argParser(place)
        .conflicts(['map', 'globe', 'viewLongitude', 'viewLatitude', 'hillshade']),
    )
    .option('--at <x,y,height>', 'the place that it faces', place)
    .option('--above-ground', 'measure those two heights from the ground, and not from the datum')
    .option(
      '--fov <degrees>',
      'its field of view, from left to right (default: 60)',
      numeric('from 0.01 to 160 degrees', (value) => value >= 0.01 && value <= 160),
    )
    .addOption(
      new Option('--air <kind>', 'its sky and haze (default: auto)').choices(['auto', 'none', 'dusty', 'clear']),
    )
    .action(async (config: string, flags: RenderFlags, command: Command) => {
      const { from, at, aboveGround, fov, air } = flags;
      if (from ? !at : (at ?? aboveGround ?? fov ?? air) !== undefined)
        command.error('error: a view from a place needs both --from and --at', { exitCode: 2 });
      const camera = { from, at, aboveGround, fov, air };
      const { render } = await import('../commands/render.ts');
      const terminal = new Terminal(flags);
      const { threads, seed, set, size, sunAzimuth, sunElevation, ambient, hillshade } = flags;
      const { viewLongitude: longitude, viewLatitude: latitude } = flags;
      const light = { time: flags.time, sunAzimuth, sunElevation, ambient, hillshade };
      const isGlobe = flags.globe || longitude !== undefined || latitude !== undefined;
      const view = isGlobe ? 'globe' : flags.map ? 'map' : undefined;
      const report = await terminal.running((run) =>
        render(config, flags.out, { ...run, ...light, ...camera, threads, seed, set, size, view, longitude, latitude }),
      );
      terminal.log(
        'info',
        `Wrote ${report.path} (${report.width} × ${report.height}) in ${formatSeconds(report.seconds)}`,
      );
      const { azimuth_degrees: azimuth, elevation_degrees: elevation } = report.sun;
      const side = elevation < 0 ? 'below' : 'above';
      if (flags.time)
        terminal.log(
          'info',
          `The sun is ${Math.abs(elevation).toFixed(2)}° ${side} the horizon, at azimuth ${azimuth.toFixed(2)}°`,
        );
      if (flags.json) console.log(JSON.stringify(report, null, 2));
    });
