import { type KernelMemory, threadScratch } from '../../core/kernels/memory.ts';
import { lerp } from '../../core/math/curves.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { RAMP_STEPS } from './ramps.ts';

/** A picture of the whole planet, three bytes a pixel, with what its colours mean. */
export interface WorldMap {
  readonly width: number;
  readonly height: number;
  readonly rgb: Uint8Array;
  readonly key: readonly KeyEntry[];
}

export interface KeyEntry {
  readonly label: string;
  readonly rgb: Rgb;
}

export const WATER: Rgb = [22, 32, 48];

/** Some rows of a map. */
export interface Band {
  readonly fromRow: number;
  readonly toRow: number;
}

export const allOf = ({ height }: { height: number }): Band => ({ fromRow: 0, toRow: height });

const PIXELS_A_RUN = 2 ** 15;

type Layer = Float32Array | Int32Array | Uint8Array;

/**
 * The colours that a kernel gives to so many pixels. It is called for a run of them at a time, with the address of that
 * part of each layer.
 */
export function drawPixels<Name extends string>(
  pixels: number,
  layers: Record<Name, Layer>,
  draw: (run: Record<Name | 'count' | 'rgb', number>, scratch: KernelMemory) => void,
): Uint8Array {
  const [scratch, rgb] = [threadScratch(), new Uint8Array(3 * pixels)];
  for (let first = 0; first < pixels; first += PIXELS_A_RUN) {
    scratch.scoped(() => {
      const count = Math.min(PIXELS_A_RUN, pixels - first);
      const colours = scratch.array(Uint8Array, 3 * count);
      const run: Record<string, number> = { count, rgb: colours.byteOffset };
      for (const [name, { buffer, byteOffset, byteLength }] of Object.entries<Layer>(layers)) {
        const bytes = byteLength / pixels;
        const copy = scratch.array(Uint8Array, bytes * count);
        copy.set(new Uint8Array(buffer, byteOffset + bytes * first, copy.length));
        run[name] = copy.byteOffset;
      }
      draw(run, scratch);
      rgb.set(colours, 3 * first);
    });
  }
  return rgb;
}

/** Four bytes for each colour, as kernels read them. */
export function tableOf(colours: readonly Rgb[]): Uint8Array {
  const table = new Uint8Array(4 * colours.length);
  for (const [index, rgb] of colours.entries()) table.set(rgb, 4 * index);
  return table;
}

/** A map whose pixels each take one of a list of colours. */
export function indexedMap(
  width: number,
  colours: readonly Rgb[],
  indices: Int32Array,
  key: readonly KeyEntry[],
): WorldMap {
  const table = tableOf(colours);
  const rgb = drawPixels(indices.length, { indices }, (run, scratch) =>
    scratch.kernels.paintIndexed({ ...run, table: scratch.resident(table) }),
  );
  return { width, height: indices.length / width, rgb, key };
}

export const blend = (from: Rgb, to: Rgb, share: number): Rgb =>
  from.map((channel, index) => Math.round(lerp(channel, to[index], share)));

/** A table of colours through stops in rising order, then the water's. `placeOf` may bend the way along them. */
export function rampThrough(stops: readonly { t: number; rgb: Rgb }[], placeOf = (t: number) => t): Uint8Array {
  const table = new Uint8Array(4 * (RAMP_STEPS + 1));
  for (let step = 0, next = 1; step < RAMP_STEPS; step++) {
    const t = placeOf(step / (RAMP_STEPS - 1));
    while (next < stops.length - 1 && stops[next].t <= t) next++;
    const [low, high = low] = [stops[next - 1], stops[next]];
    const share = t >= high.t ? 1 : Math.max(0, (t - low.t) / (high.t - low.t) || 0);
    for (let channel = 0; channel < 3; channel++)
      table[4 * step + channel] = lerp(low.rgb[channel], high.rgb[channel], share) + 0.5;
  }
  table.set(WATER, 4 * RAMP_STEPS);
  return table;
}

/** How a quantity runs along a ramp of evenly spaced colours. */
export interface Scale {
  readonly colours: readonly Rgb[];
  readonly least?: number;
  readonly most: number;
  /** By its root, and not in proportion. */
  readonly isRoot?: boolean;
  /** From that place, which is 0 to 1, to the ramp's. It must rise. */
  readonly placeOf?: (t: number) => number;
  readonly labelAt: (t: number) => string;
}

const ramps = new WeakMap<Scale['colours'], Uint8Array>();

/** A map of a quantity, over the pixels whose `water` is not 255. */
export function rampMap(
  { width, water }: { width: number; water: Uint8Array },
  values: Float32Array,
  scale: Scale,
): WorldMap {
  const { colours, least = 0, most, isRoot = false, labelAt } = scale;
  const stops = colours.map((rgb, index) => ({ t: index / (colours.length - 1), rgb }));
  const ramp = ramps.get(colours) ?? rampThrough(stops, scale.placeOf);
  ramps.set(colours, ramp);
  const rgb = drawPixels(water.length, { values, water }, (run, scratch) =>
    scratch.kernels.paintRamp({ ...run, ramp: scratch.resident(ramp), least, most, isRoot }),
  );
  return { width, height: water.length / width, rgb, key: stops.map(({ t, rgb }) => ({ label: labelAt(t), rgb })) };
}

/** A number short enough for a key. */
export const brief = (value: number): number => Number(value.toPrecision(2));
