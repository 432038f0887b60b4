/** Forest takes the most wooded share of the suitable ground, by a noise that leans to slopes and stream sides. */
import { clamp, lerp, smoothstep, wrap } from '../../../core/math/curves.ts';
import { patchesOf } from '../pieces.ts';
import { type Country, eachWithin, type Wanted } from './country.ts';
import { slopeDegrees } from './relief.ts';
import type { Settlement } from './settlements.ts';

const USUAL = { cover: 0.4, wavelengthShare: 0.06, slopeDeg: 30, landBelowTreeline: 0.97 };
/** In standard deviations of the noise. Level ground is farmed first, and most of all beside a settlement. */
const FAVOUR = { slope: 0.9, river: 0.5, fields: -3, barred: -7 };
const UNFARMED_DEG = 9;
const FIELD_RADII = 7;
const GAIN = 0.62;
const LEVELS = 65_535;
const LEVELS_A_DEVIATION = 4096;
/** Woods this near their cover are left alone, or a second run would put back the specks that the first dropped. */
const NEAR_ENOUGH = 0.95;

function usualTreelineM({ blockHeightsM, landPx }: Country): number {
  // An odd stride samples all columns alike.
  const stride = Math.floor(landPx.length / 2e5) | 1;
  const sampled: number[] = [];
  for (let block = 0; block < landPx.length; block += stride) if (landPx[block] > 0) sampled.push(blockHeightsM[block]);
  const heightsM = Float32Array.from(sampled).sort();
  return heightsM[Math.floor(USUAL.landBelowTreeline * heightsM.length)] ?? 0;
}

/** For each block, how readily it is wooded. */
function woodedness(country: Country, { name, generate }: Wanted, settlements: readonly Settlement[]): Float32Array {
  const { blocks, blockM, blockRivers, width, pixelM } = country;
  const wavelengthM = generate.wavelength_km ? 1000 * generate.wavelength_km : USUAL.wavelengthShare * width * pixelM;
  const octaves = clamp(Math.round(Math.log2(wavelengthM / blockM)), 1, 9);
  const values = country.noise(`forest ${name}`, wavelengthM, octaves, GAIN);
  const allowed = country.classesFor(generate);
  // Woods thin out towards a class that they keep off, or their edge would trace its painted line.
  const barred = country.spread((block) => 1 - allowed[blocks.landClass[block]], wavelengthM / 20);
  const banks = country.spread((block) => Math.min(1, blockRivers[block]), blockM);
  for (let block = 0; block < values.length; block++) {
    values[block] += FAVOUR.river * Math.min(1, 3 * banks[block]) + FAVOUR.barred * barred[block];
  }
  for (const { x, y, radius } of settlements) {
    const reach = FIELD_RADII * radius * blocks.perPxX;
    eachWithin(blocks, x * blocks.perPxX, y * blocks.perPxY, reach, (block, squared) => {
      values[block] += FAVOUR.fields * (1 - Math.sqrt(squared) / reach) ** 2;
    });
  }
  return values;
}

export function growForest(country: Country, wanted: Wanted, settlements: readonly Settlement[], hasRelief: boolean) {
  const { width, height, blocks, marks, relief } = country;
  const { index, generate } = wanted;
  const { slopes, heightsM } = relief;
  const treelineM = hasRelief ? (generate.treeline_m ?? usualTreelineM(country)) : Infinity;
  const suits = country.suits(generate, USUAL.slopeDeg);
  const values = woodedness(country, wanted, settlements);
  const slopeFavour = Float32Array.from(
    { length: 256 },
    (_, code) => FAVOUR.slope * smoothstep(slopeDegrees(code) / UNFARMED_DEG),
  );
  const places = Float64Array.from({ length: width }, (_, x) => wrap((x + 0.5) * blocks.perPxX - 0.5, blocks.width));

  const levels = new Uint16Array(width * height);
  const counts = new Int32Array(LEVELS + 1);
  let [suitablePx, woodedPx] = [0, 0];
  country.eachRun((y, from, to) => {
    const row = clamp((y + 0.5) * blocks.perPxY - 0.5, 0, blocks.height - 1);
    const [top, bottom, south] = [Math.floor(row) * blocks.width, Math.ceil(row) * blocks.width, row % 1];
    for (let x = from, pixel = y * width + from; x < to; x++, pixel++) {
      if (!suits(pixel) || heightsM[pixel] > treelineM || (marks[pixel] > 0 && marks[pixel] !== index)) continue;
      suitablePx++;
      if (marks[pixel] === index) {
        woodedPx++;
        continue;
      }
      const left = places[x] | 0;
      const right = left + 1 < blocks.width ? left + 1 : 0;
      const west = lerp(values[top + left], values[bottom + left], south);
      const east = lerp(values[top + right], values[bottom + right], south);
      const value = lerp(west, east, places[x] - left) + slopeFavour[slopes[pixel]];
      levels[pixel] = clamp(LEVELS / 2 + LEVELS_A_DEVIATION * value, 1, LEVELS);
      counts[levels[pixel]]++;
    }
  });

  const asked = generate.cover ?? USUAL.cover;
  if (woodedPx < NEAR_ENOUGH * asked * suitablePx) {
    let least = LEVELS + 1;
    for (let takenPx = woodedPx; takenPx < asked * suitablePx; ) takenPx += counts[--least];
    const isWood = new Uint8Array(width * height);
    country.eachRun((y, from, to) => {
      for (let pixel = y * width + from; pixel < y * width + to; pixel++) if (levels[pixel] >= least) isWood[pixel] = 1;
    });
    const woods = patchesOf({ width, height, marks: isWood }, 1);
    woods.forEachRun((wood, y, from, to) => {
      if (woods.areas[wood] < wanted.leastPx) return;
      for (let pixel = y * width + from; pixel < y * width + to; pixel++) country.put(pixel, index);
      woodedPx += to - from;
    });
  }
  return {
    index,
    kind: 'forest' as const,
    asked_cover: asked,
    cover: woodedPx / (suitablePx || 1),
    suitable_km2: (suitablePx * country.pixelM ** 2) / 1e6,
    treeline_m: hasRelief ? treelineM : null,
  };
}
