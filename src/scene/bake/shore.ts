/** The shore at detail resolution: where it is sand and where rock, its ragged waterline, and its boulders. */
import { Fractal } from '../../core/kernels/noise.ts';
import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import { type CylinderGrid, unitNoise } from '../../processes/cylinder-noise.ts';
import { type Patch, readCylinder, softened } from './patch.ts';
import type { DetailSettings } from './settings.ts';

/** For each cell of a patch, from 0 to 1. */
export interface ShoreFields {
  /** 1 at the waterline, and 0 from some six cells either side. */
  readonly nearness: Float64Array;
  readonly sand: Float64Array;
  readonly rock: Float64Array;
  /** 1 on land, and 0 from some six cells out to sea. */
  readonly landward: Float64Array;
  /** The share of the nearest cells that is water. */
  readonly wet: Float64Array;
  /** The bake's heights, with a waterline that does not follow its cells. */
  readonly heightsM: Float64Array;
}

/** Land this high, on average, close behind a shore makes it rock. */
const ROCKY_HEIGHT_M = 4;
/** Sand lies between these heights. */
const SAND_DEPTH_M = 4;
const SAND_HEIGHT_M = 2.5;

export function shoreFields(patch: Patch, settings: DetailSettings): ShoreFields {
  const { tile, bake, heightsM } = patch;
  const fields = {
    nearness: patch.field(),
    sand: patch.field(),
    rock: patch.field(),
    landward: patch.field().fill(1),
    wet: patch.field(),
    heightsM,
  };
  const classes = readCylinder(bake.classes, tile);
  const isSea = Uint8Array.from(settings.classes, (each) => +each.isSea);
  if (!heightsM.some((heightM, cell) => heightM < 0 || isSea[classes[cell]])) return fields;
  const [dry, beach, high] = [0, 1, 2].map(() => new Float32Array(heightsM.length));
  for (let cell = 0; cell < dry.length; cell++) {
    if (heightsM[cell] < 0) continue;
    dry[cell] = 1;
    // What the coast pass raised out of the sea.
    beach[cell] = heightsM[cell] > 0 ? isSea[classes[cell]] : 0;
    high[cell] = Math.min(1, heightsM[cell] / (3 * ROCKY_HEIGHT_M));
  }
  const closeDry = softened(dry.slice(), tile, 1);
  fields.heightsM = patch.field();
  for (const shares of [dry, beach]) softened(shares, tile, 2);
  softened(high, tile, 3);
  const outcrops = patch.noise(unitNoise(bake.seed, 'outcrops', 20 * bake.grid.cellM, 3));
  for (let cell = 0; cell < dry.length; cell++) {
    const nearness = smoothstep(5 * Math.min(dry[cell], 1 - dry[cell]));
    const laid = smoothstep(3 * beach[cell]);
    const rockiness = smoothstep(20 * high[cell] * (1 + 0.5 * outcrops[cell]) - 0.5) * (1 - laid);
    const heightM = heightsM[cell];
    const isLow = smoothstep(2 - (2 * heightM) / SAND_HEIGHT_M) * smoothstep(2 + (2 * heightM) / SAND_DEPTH_M);
    fields.wet[cell] = 1 - closeDry[cell];
    // A beach already slopes through its waterline.
    fields.heightsM[cell] = lerp(roundedM(heightM, closeDry[cell]), heightM, smoothstep(8 * beach[cell]));
    fields.nearness[cell] = nearness;
    fields.landward[cell] = smoothstep(2 * dry[cell]);
    fields.rock[cell] = nearness * rockiness;
    fields.sand[cell] = Math.max(laid, nearness * (1 - rockiness)) * isLow;
  }
  return fields;
}

/** How far a beach's face rises from the waterline to where all around is dry. */
const SWASH_M = 0.35;

/**
 * A low shore is a step from one cell to the next, so its waterline would be a staircase. This ramps it through the
 * line where half the ground around is dry. Water and land too narrow to have such a line are left alone.
 */
function roundedM(heightM: number, dry: number): number {
  const rampM = SWASH_M * (2 * dry - 1);
  const weight = smoothstep(4 * Math.min(dry, 1 - dry)) * smoothstep(2 - heightM / SAND_HEIGHT_M);
  return rampM * heightM > 0 ? heightM + weight * (rampM - heightM) : heightM;
}

/** Ground with less water than this around it is land. */
const DRY_SHARE = 0.15;
const LEAST_LAND_M = 1e-5;

export const hasWater = (heightsM: Float64Array): boolean => heightsM.some((heightM) => heightM < LEAST_LAND_M);

/** A spline dips at the foot of a cliff, which would leave a line of puddles there. */
export function fillDips(heightsM: Float64Array, wet: Float64Array): void {
  for (let i = 0; i < heightsM.length; i++) {
    if (wet[i] < DRY_SHARE) heightsM[i] = Math.max(heightsM[i], LEAST_LAND_M);
  }
}

/** Takes sand off any cliff or deep water that has been moved to where it lay. */
export function keptLow(sand: Float64Array, heightsM: Float64Array): Float64Array {
  for (let i = 0; i < sand.length; i++) sand[i] *= smoothstep(2 - Math.abs(heightsM[i]) / SAND_HEIGHT_M);
  return sand;
}

/** The most that the waterline moves, in cells of the bake. */
const MOST_SHIFT_CELLS = 1.5;
const BLOCK_HEIGHT_M = 1.6;

export class Shore {
  private readonly coves: Fractal[];
  private readonly blocks: Fractal;

  constructor(seed: number, bakeCellM: number, cellM: number) {
    const wavelengthM = 4 * bakeCellM;
    const octaves = clamp(Math.floor(Math.log2(wavelengthM / cellM)), 1, 8);
    this.coves = ['east', 'south'].map((axis) => unitNoise(seed, `coves ${axis}`, wavelengthM, octaves, 0.55));
    const sizesM = [14, 6, 2.6, 1.1].filter((sizeM, index) => index === 0 || sizeM > 2 * cellM);
    this.blocks = new Fractal({
      seed: stream(seed, 'shore rocks'),
      dimensions: 3,
      basis: 'worley_f1',
      octaves: sizesM.map((wavelengthM) => ({ wavelengthM, amplitude: (BLOCK_HEIGHT_M * wavelengthM) / 14 })),
    });
  }

  /** Moves where heights are read from, which crenulates a waterline of any slope: sharply in rock, barely in sand. */
  crenulate(places: CylinderGrid, nearness: Float64Array, rock: Float64Array, moves: readonly Float64Array[]): void {
    for (const [axis, move] of moves.entries()) {
      const noise = places.read(this.coves[axis]);
      for (let i = 0; i < move.length; i++) {
        move[i] += clamp(nearness[i] * lerp(0.05, 0.45, rock[i]) * noise[i], -MOST_SHIFT_CELLS, MOST_SHIFT_CELLS);
      }
    }
  }

  strewBlocks(places: CylinderGrid, nearness: Float64Array, rock: Float64Array, heightsM: Float64Array): void {
    const blocks = places.read(this.blocks);
    for (let i = 0; i < blocks.length; i++) heightsM[i] += nearness[i] * rock[i] * Math.max(0, -blocks[i]);
  }
}
