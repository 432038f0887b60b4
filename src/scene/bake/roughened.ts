/**
 * The cells that a painted world is refined from. A bake's slopes are smooth and its gullies follow its grid, and
 * refining would carry both on. So they are first softened, bent a little, and given the relief that the manifest asks for.
 */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { blur } from '../../core/math/blur.ts';
import { catmullRom, lerp, smoothstep } from '../../core/math/curves.ts';
import { bounded, unitNoise } from '../../processes/cylinder-noise.ts';
import { placesOf } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import type { TileReader } from './sheet.ts';
import type { BakeSource } from './source.ts';
import { keptDry, type StillLevels } from './still-water.ts';
import type { Textures } from './textures.ts';

const [BLOCK_CELLS, MARGIN_CELLS] = [128, 6];
/** In cells: the length of a bend, and the most that it moves the ground. */
const [BEND_CELLS, MOST_MOVE_CELLS] = [8, 1.5];
/** How much of each cell is the mean of those around it. */
const SOFTNESS = 0.45;
const SWELL_WAVELENGTH_M = 110;
/** The relief's standard deviation, as a share of the amplitude, and each octave's size over the last. */
const [DEVIATION, GAIN] = [0.16, 0.36];
/** Relief keeps out of streams that drain between these numbers of cells, or more. */
const [LEAST_STREAM_CELLS, STREAM_CELLS] = [20, 150];

function softened(heightsM: Float64Array, width: number): Float64Array {
  const out = heightsM.slice();
  const line = (at: number) => heightsM[at - 1] + 2 * heightsM[at] + heightsM[at + 1];
  for (let at = width + 1; at < out.length - width - 1; at++)
    out[at] = lerp(out[at], (line(at - width) + 2 * line(at) + line(at + width)) / 16, SOFTNESS);
  return out;
}

function valueNear(
  values: Float32Array | Float64Array,
  width: number,
  cell: number,
  east: number,
  south: number,
): number {
  const x = Math.floor(east);
  const y = Math.floor(south);
  const at = cell + y * width + x;
  const u = east - x;
  return catmullRom(
    along(values, at - width, u),
    along(values, at, u),
    along(values, at + width, u),
    along(values, at + 2 * width, u),
    south - y,
  );
}

const along = (values: Float32Array | Float64Array, at: number, share: number) =>
  catmullRom(values[at - 1], values[at], values[at + 1], values[at + 2], share);

export function roughenedCells(bake: BakeSource, textures: Textures, still: StillLevels): TileReader {
  const { sheet, meta, rivers } = bake;
  const { body, grid } = sheet;
  const { cellM } = grid;
  const wavelengthM = Math.max(SWELL_WAVELENGTH_M, 6 * cellM);
  const noises = [
    ...['east', 'south'].map((way) => unitNoise(meta.seed, `bends ${way}`, BEND_CELLS * cellM, 2, 0.4)),
    unitNoise(meta.seed, 'detail swell', wavelengthM, Math.floor(Math.log2(wavelengthM / cellM / 1.5)) + 1, GAIN),
  ];

  function roughen(tile: Tile): Float32Array {
    const samples = new Samples(body, placesOf(sheet.fitted(grid), tile), cellM);
    const [bakedM, levelsM] = [bake.heights(tile), still(samples)];
    const out = new Float32Array(bakedM);
    if (bakedM.every((heightM, i) => heightM <= levelsM[i])) return out;
    const wide = grownBy(tile, MARGIN_CELLS);
    const softM = softened(bake.heights(wide), wide.width);
    const places = sheet.inSpace(samples.coordinates);
    const [easts, souths, swells] = noises.map((noise) => {
      const values = body.scratch.array(Float64Array, samples.count).fill(0);
      noise.addAtPoints(body.scratch, places, values);
      return values;
    });
    const amplitudesM = textures.amplitudesM.at(samples);
    const areasM2 = bake.drained(wide);
    const streams = new Float32Array(areasM2.length);
    for (let i = 0; i < streams.length; i++)
      streams[i] = smoothstep((areasM2[i] / cellM ** 2 - LEAST_STREAM_CELLS) / (STREAM_CELLS - LEAST_STREAM_CELLS));
    // A listed river's valley must stay under it.
    const listed = new Float32Array(areasM2.length);
    rivers.forEachCell(wide, (x, y) => {
      listed[y * wide.width + x] = 1;
    });
    blur(streams, wide, 1);
    blur(listed, wide, 2);
    for (let y = 0, i = 0; y < tile.height; y++) {
      for (let x = 0, cell = (y + MARGIN_CELLS) * wide.width + MARGIN_CELLS; x < tile.width; x++, i++, cell++) {
        const dryM = bakedM[i] - levelsM[i];
        if (dryM <= 0) continue;
        const freedom = smoothstep(1 - 7 * listed[cell]);
        const east = MOST_MOVE_CELLS * freedom * bounded(easts[i]);
        const south = MOST_MOVE_CELLS * freedom * bounded(souths[i]);
        const clearance = smoothstep(1 - 3.5 * valueNear(streams, wide.width, cell, east, south));
        // The relief leans upward, and so drains to the streams.
        const reliefM = amplitudesM ? DEVIATION * amplitudesM[i] * clearance * (swells[i] + 0.5) : 0;
        const movedM = valueNear(softM, wide.width, cell, east, south);
        out[i] = keptDry(bakedM[i], (movedM - bakedM[i]) * lerp(0.5, 1, freedom) + reliefM, levelsM[i]);
      }
    }
    return out;
  }

  return sheet.kept(BLOCK_CELLS, roughen).read;
}
