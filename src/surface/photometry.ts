import { anyOf, isLeftOut } from '../core/input/conditions.ts';
import { refuse } from '../core/input/errors.ts';
import { group, number, oneOf, optional, type Parsed, when } from '../core/input/fields.ts';
import { type Cover, MATERIALS } from '../terrain/cover.ts';
import type { HapkeParameters } from './hapke.ts';

const hapkeSchema = group('Hapke parameters', {
  albedo: number({ default: 0, min: 0, max: 1 }, 'The share of light that one grain scatters, w.'),
  b: number({ default: 0, min: 0, max: 1 }, "How narrow the phase function's two lobes are."),
  c: number({ default: 0, min: 0, max: 1 }, "The backward lobe's share. From a paper's c of -1 to 1, use (1 + c) / 2."),
  roughness: number({ default: 0, min: 0, below: 90, unit: 'deg' }, 'The mean slope of relief too fine to resolve.'),
});

const own = (material: string) => optional(hapkeSchema, `For ${material}, in place of the reference's.`);

export const photometrySchema = group('Photometry', {
  ...when(anyOf(...MATERIALS.map(isLeftOut)), {
    reference: oneOf(
      {
        none: 'Every material that appears must be given below.',
        mars_pancam: "Mars at 753 nm, from the rovers' Pancam (Johnson et al. 2006; Fernando et al. 2013).",
      },
      'none',
      'A published set for all five materials.',
    ),
  }),
  soil: own('soil'),
  sand: own('sand'),
  dust: own('dust'),
  bedrock: own('bedrock'),
  rock: own('boulders'),
});

/** In the order of a photometry map's bands. */
export const HAPKE_PARAMETERS = ['albedo', 'b', 'c', 'roughness'] as const;

export const MARS_PANCAM: Record<(typeof MATERIALS)[number], HapkeParameters> = {
  soil: { albedo: 0.76, b: 0.262, c: 0.715, roughness: 15 },
  // biome-ignore lint/suspicious/noApproximativeNumericConstant: a measurement
  sand: { albedo: 0.52, b: 0.255, c: 0.434, roughness: 9 },
  dust: { albedo: 0.66, b: 0.449, c: 0.364, roughness: 16 },
  bedrock: { albedo: 0.9, b: 0.372, c: 0.202, roughness: 17 },
  rock: { albedo: 0.83, b: 0.931, c: 0.065, roughness: 7 },
};

/** Each Hapke parameter is the mean of the materials' own, weighted by their shares. */
export class Photometry {
  private readonly materials: (HapkeParameters | undefined)[];

  constructor(config: Parsed<typeof photometrySchema>) {
    const reference = config.reference === 'mars_pancam' ? MARS_PANCAM : undefined;
    this.materials = MATERIALS.map((name) => config[name] ?? reference?.[name]);
  }

  get isSet(): boolean {
    return this.materials.some(Boolean);
  }

  /** An array for each parameter, in kernel memory. Refuses a material that appears and has none. */
  mix(cover: Cover): Float64Array[] {
    const bands = HAPKE_PARAMETERS.map(() => cover.scratch.array(Float64Array, cover.count).fill(0));
    for (const [material, parameters] of this.materials.entries()) {
      const shares = cover.sharesOf(material);
      const name = MATERIALS[material];
      if (!parameters) {
        if (!shares.some((share) => share > 0)) continue;
        refuse(['materials', 'photometry', name], `missing, but there is ${name} here; give it, or set a reference`);
      }
      for (const [index, band] of bands.entries()) {
        const value = parameters[HAPKE_PARAMETERS[index]];
        for (let i = 0; i < band.length; i++) band[i] += value * shares[i];
      }
    }
    return bands;
  }
}
