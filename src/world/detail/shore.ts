/** The shore at detail resolution: where it is sand and where rock, its ragged waterline, and its boulders. */
import type { Tile } from '../../bodies/grid.ts';
import { Fractal } from '../../kernels/noise.ts';
import { clamp, lerp, smoothstep } from '../../math/curves.ts';
import { stream } from '../../math/hash.ts';
import { CylinderGrid, unitNoise } from '../cylinder-noise.ts';
import { type Patch, readCylinder, softened } from './patch.ts';
import type { DetailSettings } from './settings.ts';

/** For each cell of a patch, from 0 to 1. */
export interface ShoreFields {
  /** 1 at the waterline, and 0 from some six cells either side. */
  readonly nearness: Float64Array;
  readonly sand: Float64Array;
  readonly rock: Float64Array;
}

/** Land this high, on average, close behind a shore makes it rock. */
const ROCKY_HEIGHT_M = 4;
/** Sand lies between these heights. */
const SAND_DEPTH_M = 4;
const SAND_HEIGHT_M = 2.5;

export function shoreFields(patch: Patch, settings: DetailSettings): ShoreFields {
  const { tile, bake, heightsM } = patch;
  const fields = { nearness: patch.field(), sand: patch.field(), rock: patch.field() };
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
  for (const shares of [dry, beach]) softened(shares, tile, 2);
  softened(high, tile, 3);
  const outcrops = new CylinderGrid(bake.grid, tile).read(unitNoise(bake.seed, 'outcrops', 20 * bake.grid.cellM, 3));
  for (let cell = 0; cell < dry.length; cell++) {
    const nearness = smoothstep(5 * Math.min(dry[cell], 1 - dry[cell]));
    const laid = smoothstep(3 * beach[cell]);
    const rockiness = smoothstep(8 * high[cell] * (1 + 0.4 * outcrops[cell]) - 0.5) * (1 - laid);
    const heightM = heightsM[cell];
    const isLow = smoothstep(2 - (2 * heightM) / SAND_HEIGHT_M) * smoothstep(2 + (2 * heightM) / SAND_DEPTH_M);
    fields.nearness[cell] = nearness;
    fields.rock[cell] = nearness * rockiness;
    fields.sand[cell] = Math.max(laid, nearness * (1 - rockiness)) * isLow;
  }
  return fields;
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

  /**
   * Reads the heights of part of the window from a little way off, which crenulates the waterline whatever the slope:
   * sharply in rock, and barely in sand. Then strews the rock with blocks.
   */
  shape(patch: Patch, part: Tile, places: CylinderGrid, weights: ShoreFields, heightsM: Float64Array): void {
    const [east, south] = this.coves.map((noise) => places.read(noise));
    const blocks = places.read(this.blocks);
    const { nearness, rock } = weights;
    for (let y = 0, i = 0; y < part.height; y++) {
      for (let x = 0; x < part.width; x++, i++) {
        if (nearness[i] === 0) continue;
        const reach = nearness[i] * lerp(0.12, 0.45, rock[i]);
        const shift = (noise: number) => clamp(reach * noise, -MOST_SHIFT_CELLS, MOST_SHIFT_CELLS);
        const movedM = patch.heightNear(part.column + x, part.row + y, shift(east[i]), shift(south[i]));
        heightsM[i] = movedM + nearness[i] * rock[i] * Math.max(0, -blocks[i]);
      }
    }
  }
}
