/**
 * The cells that a painted world is refined from. A bake's slopes are smooth and its gullies follow its grid, and
 * refining would carry both on. So they are first softened, bent a little, and given the relief that the manifest asks for.
 */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { unitNoise } from '../../processes/cylinder-noise.ts';
import { placesOf } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import type { TileReader } from './sheet.ts';
import type { BakeSource } from './source.ts';
import type { StillLevels } from './still-water.ts';
import { AMPLITUDES_M, FLAT_GRADIENT, STEEP_GRADIENT, type Textures } from './textures.ts';

const [BLOCK_CELLS, MARGIN_CELLS] = [128, 5];
const BEND_CELLS = 7;
const SWELL_WAVELENGTH_M = 110;
/** Each octave of the relief over the one before. */
const GAIN = 0.36;
/** A listed river's valley must stay under it, so the ground is free only so many cells away. */
const HELD_CELLS = 5;
const HOLDS = Array.from({ length: (2 * HELD_CELLS + 1) ** 2 }, (_, i) => {
  const [east, south] = [(i % (2 * HELD_CELLS + 1)) - HELD_CELLS, Math.floor(i / (2 * HELD_CELLS + 1)) - HELD_CELLS];
  return { east, south, freedom: smoothstep(Math.hypot(east, south) / HELD_CELLS) };
}).filter(({ freedom }) => freedom < 1);

export function roughenedCells(bake: BakeSource, textures: Textures, still: StillLevels): TileReader {
  const { sheet, meta, rivers } = bake;
  const { body, grid } = sheet;
  const { scratch } = body;
  const { cellM } = grid;
  const wavelengthM = Math.max(SWELL_WAVELENGTH_M, 6 * cellM);
  const noises = [
    ...['east', 'south'].map((way) => unitNoise(meta.seed, `bends ${way}`, BEND_CELLS * cellM, 1)),
    unitNoise(meta.seed, 'detail swell', wavelengthM, Math.floor(Math.log2(wavelengthM / cellM / 3)) + 1, GAIN),
  ];

  function freedomsOver(tile: Tile): Float32Array {
    const freedoms = scratch.array(Float32Array, tile.width * tile.height).fill(1);
    rivers.forEachCell(grownBy(tile, HELD_CELLS), (column, row) => {
      for (const { east, south, freedom } of HOLDS) {
        const x = column - HELD_CELLS + east;
        const at = (row - HELD_CELLS + south) * tile.width + x;
        if (x >= 0 && x < tile.width && at >= 0 && at < freedoms.length && freedom < freedoms[at])
          freedoms[at] = freedom;
      }
    });
    return freedoms;
  }

  function roughen(tile: Tile): Float32Array {
    const samples = new Samples(body, placesOf(sheet.fitted(grid), tile), cellM);
    const { count } = samples;
    const baked = bake.heights(grownBy(tile, MARGIN_CELLS));
    const [easts, souths, swells] = sheet.noisesAt(samples.coordinates, noises);
    const [flats, steeps] = textures.moreAmplitudesM.map(
      (more) => more.at(samples) ?? scratch.array(Float64Array, count).fill(0),
    );
    const [flatM, steepM] = AMPLITUDES_M.map((amplitudeM) => amplitudeM(textures.settings.texture));
    const out = scratch.array(Float32Array, count);
    // biome-ignore format: the cells, then what moves them, then their relief
    scratch.kernels.roughenCells({
      baked: scratch.addressOf(baked), soft: scratch.reserve(baked.byteLength), levels: still(samples),
      width: tile.width, height: tile.height, margin: MARGIN_CELLS, cellM,
      easts, souths, freedoms: freedomsOver(tile),
      swells, flats, steeps, flatM, steepM, flatGradient: FLAT_GRADIENT, steepGradient: STEEP_GRADIENT, out,
    });
    return out.slice();
  }

  return sheet.kept(BLOCK_CELLS, roughen).read;
}
