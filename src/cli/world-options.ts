import type { Command } from 'commander';
import { numeric, wholeNumber } from './options.ts';

export interface WorldOptions {
  planet: string;
  out?: string;
  seed?: number;
  massifKm?: number;
  marginKm?: number;
  mapPx?: number;
}

/** Adds the options that `plan` and `bake` share. */
export const withWorld = (command: Command): Command =>
  command
    .option('--planet <file>', 'the manifest', './Planet.json')
    .option('--seed <n>', "in place of the manifest's seed", wholeNumber(0))
    .option(
      '--massif-km <km>',
      'in place of massif_wavelength_km',
      numeric('at least 0.001', (km) => km >= 0.001),
    )
    .option(
      '--margin-km <km>',
      'in place of margin_km',
      numeric('at least 0', (km) => km >= 0),
    )
    .option('--map-px <n>', 'the most pixels across a map', wholeNumber(16, 16_384));
