/** The bake enlarged, with noise, strata and the shore on it: the ground that droplets then run over. */
import { type Tile, tileAt, tileCount } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import type { Fractal } from '../../core/kernels/noise.ts';
import { clamp, lerp, smoothstep, wrap } from '../../core/math/curves.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import { CylinderGrid, unitNoise } from '../../processes/cylinder-noise.ts';
import type { Layer } from '../../terrain/layer.ts';
import { Samples } from '../../terrain/samples.ts';
import type { Meander } from './meander.ts';
import { type BakeSource, gradientsOf, type Patch } from './patch.ts';
import { PLANE } from './sampled.ts';
import { fillDips, hasWater, keptLow, Shore, type ShoreFields } from './shore.ts';
import type { Textures } from './textures.ts';

/** Small, so that the parts which need no shore or no strata are many. */
const PART_CELLS = 64;
const SWELL_WAVELENGTH_M = 110;
/** Ground is flat below the first gradient, and steep above the second. */
const FLAT_GRADIENT = 0.03;
const STEEP_GRADIENT = 0.35;
/** A unit noise's standard deviation, as a share of the amplitude. */
const DEVIATION = 0.2;
/** How far the beds rise and fall across the land. */
const FOLD_M = 6;
const FOLD_WAVELENGTH_M = 700;
/** Ledges crop out in patches of this size, and lie under scree between them. */
const OUTCROP_WAVELENGTH_M = 190;
const DUNE_WAVELENGTH_M = 80;
/** A dune rises gently for this share of its length, to a brink, and then falls. */
const CREST_AT = 0.68;
const CREST_RISE = smoothstep(0.8);

export const STRATA = {
  type: 'strata',
  bed_thickness: 7,
  thickness_variation: 0.8,
  sharpness: 6,
  soft_sharpness: 1.6,
  hard_share: 0.6,
};
/** The mean of what those beds cut away: a bed of thickness T and sharpness s loses T (1/2 − 1/(s + 1)). */
const STRATA_MEAN_CUT_M =
  STRATA.bed_thickness * (0.5 - lerp(1 / (STRATA.soft_sharpness + 1), 1 / (STRATA.sharpness + 1), STRATA.hard_share));

/** What is known of a patch before it is enlarged. `clearances` is 0 in the streams, where nothing is added. */
interface Survey {
  readonly textures: Textures;
  readonly shore: ShoreFields;
  readonly meander: Meander;
  readonly clearances: Float32Array;
}

/** For each cell of a patch. */
interface Controls extends ShoreFields {
  readonly moves: readonly Float64Array[];
  readonly swell: Float64Array;
  readonly folds: Float64Array;
  /** How far dunes' crests stray from straight lines, in wavelengths. */
  readonly bends: Float64Array;
  /** These are 0 at sea. */
  readonly swellM: Float64Array;
  readonly roughnessM: Float64Array;
  readonly dunesM: Float64Array;
  readonly ledges: Float64Array;
  readonly droplets: Float64Array;
}

/** Arrays over a patch's window, in kernel memory. */
export interface Surface {
  readonly heightsM: Float32Array;
  readonly dropletsPerCell: Float32Array;
  readonly sand: Uint8Array;
  readonly rock: Uint8Array;
}

export class Relief {
  private readonly swell: Fractal;
  private readonly roughness: Fractal;
  private readonly shore: Shore;

  constructor(
    bake: BakeSource,
    private readonly grid: PlanetGrid,
    private readonly strata: Layer,
  ) {
    const wavelengthM = Math.max(SWELL_WAVELENGTH_M, 6 * bake.grid.cellM);
    const octaves = clamp(Math.floor(Math.log2(wavelengthM / 4 / grid.cellM)), 1, 10);
    this.swell = unitNoise(bake.seed, 'detail swell', wavelengthM, 2, 0.35);
    this.roughness = unitNoise(bake.seed, 'detail roughness', wavelengthM / 3, octaves, 0.45);
    this.shore = new Shore(bake.seed, bake.grid.cellM, grid.cellM);
  }

  surface(patch: Patch, survey: Survey): Surface {
    const { window } = patch;
    const cells = window.width * window.height;
    const surface = {
      heightsM: scratch.array(Float32Array, cells),
      dropletsPerCell: scratch.array(Float32Array, cells).fill(0),
      sand: scratch.array(Uint8Array, cells).fill(0),
      rock: scratch.array(Uint8Array, cells).fill(0),
    };
    scratch.scoped(() => {
      const controls = this.controls(patch, survey);
      for (let index = 0; index < tileCount(window, PART_CELLS); index++) {
        scratch.scoped(() => this.shapePart(patch, controls, tileAt(window, PART_CELLS, index), surface));
      }
    });
    return surface;
  }

  private controls(patch: Patch, { textures, shore, meander, clearances }: Survey): Controls {
    const { bake, heightsM } = patch;
    const outcrops = patch.noise(unitNoise(bake.seed, 'ledges', OUTCROP_WAVELENGTH_M, 2));
    const [swellM, roughnessM, dunesM, ledges, droplets] = [0, 1, 2, 3, 4].map(() => patch.field());
    const gradients = gradientsOf(patch, 1);
    for (let cell = 0; cell < heightsM.length; cell++) {
      const inland = 1 - shore.nearness[cell];
      shore.nearness[cell] *= clearances[cell];
      if (heightsM[cell] <= 0) continue;
      const steepness = smoothstep((gradients[cell] - FLAT_GRADIENT) / (STEEP_GRADIENT - FLAT_GRADIENT));
      const flatM = textures.flatAmplitudeM[cell];
      const room = clearances[cell] * inland * (1 - shore.sand[cell]);
      const amplitudeM = room * lerp(flatM, textures.steepAmplitudeM[cell], steepness);
      const duneShare = smoothstep(1 - 2.5 * steepness) * smoothstep((flatM - 2) / 6);
      swellM[cell] = amplitudeM * (1 - 0.7 * duneShare);
      roughnessM[cell] = swellM[cell] * lerp(0.14, 0.4, steepness);
      // Ridges sag and end where ledges would crop out.
      dunesM[cell] = amplitudeM * duneShare * smoothstep(0.55 - 0.22 * outcrops[cell]);
      const contrast = textures.strataContrast[cell];
      const bareness = smoothstep(0.2 + 0.5 * contrast + 0.35 * outcrops[cell]);
      ledges[cell] = room * contrast ** 2 * bareness * smoothstep(gradients[cell] / 0.12 - 0.5);
      droplets[cell] = textures.dropletsPerCell[cell] * (1 - shore.sand[cell]);
    }
    const folds = patch.noise(unitNoise(bake.seed, 'folds', FOLD_WAVELENGTH_M, 2, 0.3));
    const swell = patch.noise(this.swell);
    const bends = patch.field();
    for (let cell = 0; cell < bends.length; cell++) bends[cell] = 0.11 * swell[cell] + 0.45 * folds[cell];
    return { ...shore, moves: meander.moves, swell, folds, bends, swellM, roughnessM, dunesM, ledges, droplets };
  }

  private shapePart(patch: Patch, controls: Controls, part: Tile, surface: Surface): void {
    const { window } = patch;
    const at = (field: Float64Array, isCubic = false) => patch.enlarge(field, part, isCubic);
    const has = (field: Float64Array) => !patch.isBlank(field, part);
    const heightsM = at(controls.heightsM, true);
    if (has(controls.landward)) {
      const tile = { ...part, column: window.column + part.column, row: window.row + part.row };
      const places = new CylinderGrid(this.grid, tile);
      const moves = controls.moves.map((move) => at(move, true));
      const [nearness, rock] = has(controls.nearness) ? [at(controls.nearness), at(controls.rock)] : [];
      if (nearness && rock) this.shore.crenulate(places, nearness, rock, moves);
      patch.move(controls.heightsM, part, moves, heightsM);
      if (hasWater(heightsM)) {
        const wet = at(controls.wet, true);
        patch.move(controls.wet, part, moves, wet);
        fillDips(heightsM, wet);
      }
      if (nearness && rock && has(controls.rock)) this.shore.strewBlocks(places, nearness, rock, heightsM);
      const hasNoise = has(controls.swellM);
      if (hasNoise) addSwell(heightsM, at(controls.swell, true), at(controls.swellM));
      if (has(controls.dunesM)) this.addDunes(heightsM, tile, at(controls.bends, true), at(controls.dunesM));
      if (has(controls.ledges)) this.cutLedges(heightsM, at(controls.folds), at(controls.ledges));
      if (hasNoise) addRoughness(heightsM, places.read(this.roughness), at(controls.roughnessM));
    }
    putValues(heightsM, part, surface.heightsM, window.width);
    if (has(controls.droplets)) putValues(at(controls.droplets), part, surface.dropletsPerCell, window.width);
    if (has(controls.sand)) putLevels(keptLow(at(controls.sand), heightsM), part, surface.sand, window.width);
    if (has(controls.rock)) putLevels(at(controls.rock), part, surface.rock, window.width);
  }

  /** Ridges across a wind from the west-south-west. A whole number of them go round the world. */
  private addDunes(heightsM: Float64Array, tile: Tile, bends: Float64Array, dunesM: Float64Array): void {
    const { width, cellM } = this.grid;
    const perCell = cellM / Math.max(DUNE_WAVELENGTH_M, 8 * cellM);
    const [perColumn, perRow] = [Math.round(0.87 * perCell * width) / width, -0.5 * perCell];
    for (let y = 0, i = 0; y < tile.height; y++) {
      for (let x = 0; x < tile.width; x++, i++) {
        const phase = wrap(tile.column + x, width) * perColumn + (tile.row + y) * perRow + bends[i];
        const along = phase - Math.floor(phase);
        const rise =
          along < CREST_AT ? smoothstep((0.8 * along) / CREST_AT) : CREST_RISE * ((1 - along) / (1 - CREST_AT)) ** 2;
        heightsM[i] += dunesM[i] * rise;
      }
    }
  }

  private cutLedges(heightsM: Float64Array, folds: Float64Array, weights: Float64Array): void {
    const levelsM = scratch.array(Float64Array, heightsM.length);
    for (let i = 0; i < levelsM.length; i++) levelsM[i] = folds[i] = heightsM[i] + FOLD_M * folds[i];
    // The beds are level, so where a sample lies does not matter to them.
    this.strata.apply(new Samples(PLANE, { x: weights, y: weights }, this.grid.cellM), levelsM);
    for (let i = 0; i < levelsM.length; i++) {
      heightsM[i] = raised(heightsM[i], weights[i] * (levelsM[i] - folds[i] + STRATA_MEAN_CUT_M));
    }
  }
}

function putValues(
  values: Float64Array,
  { column, row, width, height }: Tile,
  out: Float32Array,
  stride: number,
): void {
  for (let y = 0, i = 0; y < height; y++) {
    for (let at = (row + y) * stride + column, end = at + width; at < end; at++) out[at] = values[i++];
  }
}

function putLevels(shares: Float64Array, { column, row, width, height }: Tile, out: Uint8Array, stride: number): void {
  for (let y = 0, i = 0; y < height; y++) {
    for (let at = (row + y) * stride + column, end = at + width; at < end; at++) out[at] = 255 * shares[i++] + 0.5;
  }
}

/** A height after a change that, however far down, never takes land under the sea. */
const raised = (heightM: number, changeM: number): number =>
  changeM >= 0 ? heightM + changeM : heightM > 0 ? (heightM * heightM) / (heightM - changeM) : heightM;

/** Rolling ground. It leans upward, and so drains to the streams. */
function addSwell(heightsM: Float64Array, noise: Float64Array, amplitudesM: Float64Array): void {
  for (let i = 0; i < noise.length; i++)
    heightsM[i] = raised(heightsM[i], DEVIATION * amplitudesM[i] * (noise[i] + 0.5));
}

function addRoughness(heightsM: Float64Array, noise: Float64Array, amplitudesM: Float64Array): void {
  for (let i = 0; i < noise.length; i++) heightsM[i] = raised(heightsM[i], DEVIATION * amplitudesM[i] * noise[i]);
}
