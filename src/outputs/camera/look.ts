/** What places look like and are made of, from the surface model, packed as small whole numbers. */
import { wetnessAt } from '../../surface/colour.ts';
import { PLAIN_GREY } from '../../surface/light-levels.ts';
import type { SurfaceBatch } from '../../surface/surface.ts';

/** Red, green and blue; the share that is water; Hapke's w, b, c and roughness; and the class. */
export const LOOK = { colour: 0, wet: 3, hapke: 4, class: 8, length: 9 } as const;
/** The number that stands for 1, or for a right angle of roughness. */
export const LOOK_ONE = 16_384;
const BRIGHTEST = 1.99;

/** A class's number is its place here, whatever the scene. Stored labels rely on it, so add only at the end. */
// biome-ignore format: a list
export const CLASSES = [
  'sky', 'boulder', 'water', 'soil', 'sand', 'dust', 'bedrock', 'scree', 'grass', 'forest', 'wet', 'snow', 'road', 'plant',
];
export const BOULDER_CLASS = CLASSES.indexOf('boulder');
export const PLANT_CLASS = CLASSES.indexOf('plant');
export const WATER_CLASS = CLASSES.indexOf('water');
/** With boulders left out, what rock remains is bedrock. */
const CLASS_OF_KIND: Record<string, string> = { rock: 'bedrock', river: 'water' };

export function writeLooks(batch: SurfaceBatch, looks: Int16Array): void {
  const { surface, samples } = batch;
  const { shares, hapke, water, heights } = batch;
  const bands = batch.colours(true);
  const { count } = samples;
  for (let band = 0; band < 3; band++) {
    const values = bands[band % bands.length];
    for (let i = 0; i < count; i++) {
      const value = values && !Number.isNaN(values[i]) ? values[i] : PLAIN_GREY;
      looks[LOOK.length * i + LOOK.colour + band] = LOOK_ONE * Math.min(value, BRIGHTEST);
    }
  }
  for (const [index, values] of hapke?.entries() ?? []) {
    const scale = index === 3 ? LOOK_ONE / 90 : LOOK_ONE;
    for (let i = 0; i < count; i++) looks[LOOK.length * i + LOOK.hapke + index] = scale * values[i];
  }
  const classes = surface.kinds.map(({ name }) => CLASSES.indexOf(CLASS_OF_KIND[name] ?? name));
  for (let i = 0; i < count; i++) {
    let commonest = 0;
    for (let kind = 1; kind < shares.length; kind++) if (shares[kind][i] > shares[commonest][i]) commonest = kind;
    looks[LOOK.length * i + LOOK.class] = classes[commonest];
    looks[LOOK.length * i + LOOK.wet] = water ? LOOK_ONE * wetnessAt(water, heights, i) : 0;
  }
}
