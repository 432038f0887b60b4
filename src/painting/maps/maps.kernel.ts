// The colours of maps. A table has four bytes for each colour, and a ramp is a table of RAMP_STEPS. `rgb` gets three
// bytes for each pixel, and `water` is 255 where a pixel is all water.

import { f32At } from '../../processes/drainage/cells.simd';
import { RAMP_STEPS } from './ramps';

function colourAt(table: usize, index: i32): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(table + index * 4))));
}

function storeColour(rgb: usize, pixel: i32, colour: v128): void {
  const words = i32x4.trunc_sat_f32x4_s(colour);
  const halves = i16x8.narrow_i32x4_s(words, words);
  v128.store32_lane(rgb + 3 * pixel, i8x16.narrow_i16x8_u(halves, halves), 0);
}

function mixed(from: v128, to: v128, share: f32): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), f32x4.splat(share)));
}

function within(value: f32, most: f32): f32 {
  return f32x4.extract_lane(f32x4.pmin(f32x4.pmax(f32x4.splat(0), f32x4.splat(value)), f32x4.splat(most)), 0);
}

function eased(value: f32): f32 {
  const t = inline.always(within(value, 1));
  return t * t * (3 - 2 * t);
}

/** The step of a ramp for a place from 0 to 1. */
function stepOf(t: f32): i32 {
  return <i32>(inline.always(within(t, 1)) * <f32>(RAMP_STEPS - 1) + 0.5);
}

/** The sea's ramp goes as the root of the depth. */
function seaAt(ramp: usize, heightM: f32, deepestM: f32): v128 {
  return inline.always(colourAt(ramp, inline.always(stepOf(sqrt<f32>(inline.always(within(heightM / deepestM, 1)))))));
}

export function paintIndexed(indices: usize, count: i32, table: usize, rgb: usize): void {
  for (let pixel = 0; pixel < count; pixel++)
    store<u32>(rgb + 3 * pixel, load<u32>(table + load<i32>(indices + pixel * 4) * 4));
}

/** Values from `least` to `most` run along the ramp, in proportion or by their root. The colour after the ramp is the water's. */
export function paintRamp(
  values: usize,
  water: usize,
  count: i32,
  ramp: usize,
  least: f32,
  most: f32,
  isRoot: bool,
  rgb: usize,
): void {
  const perUnit: f32 = 1 / (most - least);
  for (let pixel = 0; pixel < count; pixel++) {
    let step = <i32>RAMP_STEPS;
    if (load<u8>(water + pixel) < 255) {
      const t = inline.always(within((inline.always(f32At(values, pixel)) - least) * perUnit, 1));
      step = inline.always(stepOf(isRoot ? sqrt<f32>(t) : t));
    }
    store<u32>(rgb + 3 * pixel, load<u32>(ramp + step * 4));
  }
}

/** Lights land half as strongly as a preview does. */
export function paintDraped(unlit: usize, water: usize, light: usize, count: i32, rgb: usize): void {
  for (let pixel = 0; pixel < count; pixel++) {
    if (load<u8>(water + pixel) === 255) store<u32>(rgb + 3 * pixel, load<u32>(unlit + 3 * pixel));
    else {
      const lit = f32x4.splat(0.5 + 0.5 * inline.always(f32At(light, pixel)));
      inline.always(storeColour(rgb, pixel, f32x4.mul(inline.always(colourAt(unlit + 3 * pixel, 0)), lit)));
    }
  }
}

enum PreviewColour {
  Ice = 0,
  Unsolved = 1,
  River = 2,
}

export function paintPreview(
  heightsM: usize,
  water: usize,
  river: usize,
  flow: usize,
  snow: usize,
  light: usize,
  count: i32,
  landRamp: usize,
  seaRamp: usize,
  colours: usize,
  topM: f32,
  deepestM: f32,
  rgb: usize,
): void {
  for (let pixel = 0; pixel < count; pixel++) {
    const heightM = inline.always(f32At(heightsM, pixel));
    const wet = <f32>load<u8>(water + pixel) / 255;
    const lit = f32x4.splat(inline.always(f32At(light, pixel)));
    const sea = inline.always(seaAt(seaRamp, heightM, deepestM));
    if (wet === 1) {
      inline.always(storeColour(rgb, pixel, f32x4.mul(sea, lit)));
      continue;
    }
    const isSnow = load<u8>(snow + pixel) !== 0;
    let ground = colourAt(landRamp, stepOf(heightM / topM));
    if (isSnow) ground = colourAt(colours, PreviewColour.Ice);
    if (load<u8>(flow + pixel) === 0 && heightM === 0) ground = colourAt(colours, PreviewColour.Unsolved);
    const ink: f32 = isSnow ? 0 : ((1 - wet) * <f32>load<u8>(river + pixel)) / 255;
    storeColour(
      rgb,
      pixel,
      mixed(f32x4.mul(mixed(ground, sea, wet), lit), colourAt(colours, PreviewColour.River), ink),
    );
  }
}

enum SatelliteColour {
  Ice = 0,
  SeaIce = 1,
  Tundra = 2,
  River = 3,
}

/** Growth is thickest where the rain is this many times Köppen's limit for a dry climate. */
const LUSH: f32 = 3.1;
const RELIEF_STRENGTH: f32 = 0.8;

/** `patches` is a unit noise, and `valleys` says for each flow code how much of a valley it makes. */
export function paintSatellite(
  heightsM: usize,
  water: usize,
  river: usize,
  flow: usize,
  snow: usize,
  light: usize,
  meanC: usize,
  warmestC: usize,
  rainMm: usize,
  patches: usize,
  count: i32,
  valleys: usize,
  hotRamp: usize,
  coolRamp: usize,
  seaRamp: usize,
  colours: usize,
  packIceC: f32,
  deepestM: f32,
  rgb: usize,
): void {
  for (let pixel = 0; pixel < count; pixel++) {
    const patch = inline.always(f32At(patches, pixel));
    const yearC = inline.always(f32At(meanC, pixel));
    const wet = <f32>load<u8>(water + pixel) / 255;
    // The edge of the ice is only a little ragged, since a globe squeezes its bays into spikes.
    const frozen = inline.always(eased((packIceC - yearC - 0.15 * patch) / 1.5 + 0.5));
    const open = inline.always(seaAt(seaRamp, inline.always(f32At(heightsM, pixel)), deepestM));
    let colour = inline.always(mixed(open, inline.always(colourAt(colours, SatelliteColour.SeaIce)), frozen));
    if (wet < 1) {
      const summerC = f32At(warmestC, pixel) + 0.7 * patch;
      const watered = f32At(rainMm, pixel) / (20 * max<f32>(yearC, 3) + 140) / LUSH;
      const growth = stepOf(
        watered * (0.82 + 0.09 * patch + 0.45 * f32At(valleys, load<u8>(flow + pixel))) + 0.02 * patch,
      );
      const plants = mixed(colourAt(coolRamp, growth), colourAt(hotRamp, growth), eased((yearC - 8) / 14));
      const grown = mixed(plants, colourAt(colours, SatelliteColour.Tundra), eased((13 - summerC) / 6));
      const icy: f32 = load<u8>(snow + pixel) ? 1 : eased((3.5 - summerC) / 3);
      const lit = f32x4.splat(1 + (f32At(light, pixel) - 1) * RELIEF_STRENGTH);
      const ground = f32x4.mul(mixed(grown, colourAt(colours, SatelliteColour.Ice), icy), lit);
      const ink: f32 = (((1 - icy) * <f32>load<u8>(river + pixel)) / 255) * within(0.3 + 2 * watered, 0.85);
      colour = mixed(mixed(ground, colourAt(colours, SatelliteColour.River), ink), colour, wet);
    }
    inline.always(storeColour(rgb, pixel, colour));
  }
}
