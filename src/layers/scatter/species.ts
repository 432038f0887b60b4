/** The things that a layer scatters, and where each thrives. */
import { refuse, within } from '../../core/input/errors.ts';
import { validate } from '../../core/input/validate.ts';
import { RADIANS_PER_DEGREE, smoothstep } from '../../core/math/curves.ts';
import type { Triple } from '../../core/math/rotation.ts';
import { type Habitat, LAND_KINDS } from '../../terrain/habitat.ts';
import { type Form, type SpeciesConfig, speciesSchema } from './schema.ts';

export interface Species {
  /** Safe in a file's name. */
  readonly name: string;
  readonly form: Form;
  /** Of one whose scale is 1. */
  readonly heightM: number;
  readonly widthM: number;
  /** Of its leaves, in sRGB. */
  readonly rgb: Readonly<Triple>;
}

const USUAL: Record<Form, { heightM: number; widthShare: number; rgb: Triple }> = {
  conifer: { heightM: 17, widthShare: 0.4, rgb: [44, 70, 46] },
  broadleaf: { heightM: 14, widthShare: 0.78, rgb: [68, 98, 44] },
  palm: { heightM: 12, widthShare: 0.6, rgb: [76, 108, 48] },
  shrub: { heightM: 1.8, widthShare: 1.6, rgb: [76, 96, 50] },
  grass: { heightM: 1.4, widthShare: 1.3, rgb: [126, 132, 72] },
  prop: { heightM: 1, widthShare: 1, rgb: [150, 150, 150] },
};

// biome-ignore format: a table
const BY_BIOME = [
  { name: 'conifer', form: 'conifer', on: { forest: 1, grass: 0.006 }, min_temperature: 0.5, max_temperature: 9, min_moisture: 0.35 },
  { name: 'broadleaf', form: 'broadleaf', on: { forest: 0.9, grass: 0.008, wet: 0.03 }, min_temperature: 8, min_moisture: 0.35 },
  { name: 'palm', form: 'palm', on: { forest: 0.12, grass: 0.004, sand: 0.015 }, min_temperature: 23, min_moisture: 0.3 },
  { name: 'shrub', form: 'shrub', on: { forest: 0.1, grass: 0.035, wet: 0.06, scree: 0.02 }, min_temperature: -2, min_moisture: 0.4 },
  { name: 'dry_shrub', form: 'shrub', height: 1.1, colour: [112, 112, 76], on: { forest: 0.4, grass: 0.12, soil: 0.05, scree: 0.03, sand: 0.006 }, min_temperature: 2, max_moisture: 0.45 },
  { name: 'reeds', form: 'grass', on: { wet: 0.3 }, min_temperature: 0 },
];

export const defaultSpecies = (): SpeciesConfig[] => BY_BIOME.map((each) => validate(speciesSchema, each));

export function speciesOf(configs: readonly SpeciesConfig[]): Species[] {
  return configs.map((config, index) =>
    within(index, () => {
      const { name, form, height, width, colour } = config;
      if (!/^[a-z][a-z0-9_]{0,47}$/.test(name) || /^(con|prn|aux|nul|com\d|lpt\d)$/.test(name))
        refuse('name', `becomes a file's name, so must be like "scots_pine", not "${name}"`);
      if (configs.findIndex((other) => other.name === name) < index) refuse('name', `"${name}" is given twice`);
      for (const measure of ['temperature', 'moisture'] as const) {
        const [least, most] = [config[`min_${measure}`], config[`max_${measure}`]];
        if (least !== null && most !== null && most <= least)
          refuse(`max_${measure}`, `must be above min_${measure} (${least})`);
      }
      if (config.on && !Object.values(config.on).some(Boolean)) refuse('on', 'gives no kind of ground a chance');
      const heightM = height ?? USUAL[form].heightM;
      return {
        name,
        form,
        heightM,
        widthM: width ?? USUAL[form].widthShare * heightM,
        rgb: colour ? [colour[0], colour[1], colour[2]] : USUAL[form].rgb,
      };
    }),
  );
}

export const needsLand = (config: SpeciesConfig): boolean =>
  (config.on ?? config.min_temperature ?? config.max_temperature ?? config.min_moisture ?? config.max_moisture) !==
  null;

/** A species comes and goes over these spans about its limits. */
const [TEMPERATURE_SPAN_C, MOISTURE_SPAN] = [5, 0.16];

function keepWithin(
  chances: Float32Array,
  values: Float32Array,
  least: number | null,
  most: number | null,
  span: number,
) {
  if (least === null && most === null) return;
  const [low, high] = [least ?? -Infinity, most ?? Infinity];
  for (let i = 0; i < chances.length; i++)
    if (chances[i] > 0) chances[i] *= smoothstep(0.5 + Math.min(values[i] - low, high - values[i]) / span);
}

export function addShares(chances: Float32Array, chance: number, shares: Float32Array): void {
  for (let i = 0; chance > 0 && i < chances.length; i++) chances[i] += chance * shares[i];
}

function keepGentle(chances: Float32Array, gradients: Float32Array, full: number, steepest: number): void {
  for (let i = 0; i < chances.length; i++)
    if (gradients[i] > full) chances[i] *= smoothstep((steepest - gradients[i]) / (steepest - full));
}

/** Writes the chance that a site at each sample has this species. */
export function chancesOf(config: SpeciesConfig, { relief, land }: Habitat, chances: Float32Array): void {
  const { on, abundance } = config;
  chances.fill(on ? 0 : abundance);
  for (let kind = 0; on && land && kind < land.shares.length; kind++)
    addShares(chances, abundance * (on[LAND_KINDS[kind] as keyof typeof on] ?? 0), land.shares[kind]);
  if (land) {
    keepWithin(chances, land.temperatureC, config.min_temperature, config.max_temperature, TEMPERATURE_SPAN_C);
    keepWithin(chances, land.moisture, config.min_moisture, config.max_moisture, MOISTURE_SPAN);
  }
  const [steepest, full] = [1, 0.75].map((share) => Math.tan(share * config.max_slope_degrees * RADIANS_PER_DEGREE));
  keepGentle(chances, relief.gradients, full, steepest);
}
