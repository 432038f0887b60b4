/** The slopes of a lattice of heights, and how they face the sun: for pictures, tiles, maps and the land's cover. */
import type { Vector } from '../core/geometry/cube.ts';
import { type KernelMemory, threadScratch } from '../core/kernels/memory.ts';
import { MAX_BATCH } from '../terrain/samples.ts';
import { type Sun, towardSun } from './lighting.ts';

export interface Slopes {
  /** Where they lie. */
  readonly scratch: KernelMemory;
  /** Gradients; NaN where there is no height. */
  readonly east: Float32Array;
  readonly north: Float32Array;
  /** How far the mean of a sample's four neighbours lies above it, over a step. */
  readonly bend: Float32Array;
}

/** By Horn's (1981) method, for rows from the north. Beside an edge or a void it uses the heights that there are. */
export function slopesOn(scratch: KernelMemory, heightsM: Float64Array, width: number, stepM: number): Slopes {
  const [east, north, bend] = [0, 0, 0].map(() => scratch.array(Float32Array, heightsM.length));
  const heights = scratch.addressOf(heightsM);
  scratch.kernels.hornSlopes({ heights, width, rows: heightsM.length / width, stepM, east, north, bend });
  return { scratch, east, north, bend };
}

/** The cosine of the angle between the ground's normal and a unit vector, in kernel memory. */
export function cosinesToward({ scratch, east, north }: Slopes, [x, y, z]: Readonly<Vector>): Float32Array {
  const cosines = scratch.array(Float32Array, east.length);
  scratch.kernels.cosinesToward({ east, north, count: east.length, x, y, z, cosines });
  return cosines;
}

/** Grey levels as `gdaldem hillshade` has them: 1 to 255 with the cosine, and 0 for no data. */
export function hillshadeGreys(cosines: Float32Array): Uint8Array {
  const scratch = threadScratch();
  const greys = new Uint8Array(cosines.length);
  for (let first = 0; first < cosines.length; first += MAX_BATCH) {
    scratch.scoped(() => {
      const count = Math.min(MAX_BATCH, cosines.length - first);
      const [part, levels] = [scratch.array(Float32Array, count), scratch.array(Uint8Array, count)];
      part.set(cosines.subarray(first, first + count));
      scratch.kernels.cosineGreys(part, count, levels);
      greys.set(levels, first);
    });
  }
  return greys;
}

/**
 * Works out the cosine of the sun's angle to the ground, over square cells of any number, less `apron` rings at their
 * edge. `finish` turns a band of those into what `out` holds.
 */
function lit<Out extends Float32Array | Uint8Array>(
  heightsM: Float32Array | Float64Array,
  width: number,
  cellM: number,
  sun: Sun,
  apron: number,
  type: new (length: number) => Out,
  finish: (cosines: Float32Array) => Float32Array | Uint8Array,
): Out {
  const [rows, inner] = [heightsM.length / width, width - 2 * apron];
  const out = new type(inner * (rows - 2 * apron));
  const scratch = threadScratch();
  const rowsAtOnce = Math.max(64, Math.floor(MAX_BATCH / width));
  for (let first = apron; first < rows - apron; first += rowsAtOnce) {
    scratch.scoped(() => {
      const [top, end] = [Math.max(0, first - 1), Math.min(rows - apron, first + rowsAtOnce)];
      const band = scratch.array(Float64Array, (Math.min(rows, end + 1) - top) * width);
      band.set(heightsM.subarray(top * width, top * width + band.length));
      const values = finish(cosinesToward(slopesOn(scratch, band, width, cellM), towardSun(sun)));
      for (let row = first, at = (first - top) * width + apron; row < end; row++, at += width)
        out.set(values.subarray(at, at + inner), (row - apron) * inner);
    });
  }
  return out;
}

export const sunlightOn = (heightsM: Float32Array | Float64Array, width: number, cellM: number, sun: Sun) =>
  lit(heightsM, width, cellM, sun, 0, Float32Array, (cosines) => cosines);

/** Greys for all but the outermost ring of cells. */
export const hillshade = (heightsM: Float32Array | Float64Array, width: number, cellM: number, sun: Sun): Uint8Array =>
  lit(heightsM, width, cellM, sun, 1, Uint8Array, (cosines) => {
    const scratch = threadScratch();
    const greys = scratch.array(Uint8Array, cosines.length);
    scratch.kernels.cosineGreys(cosines, cosines.length, greys);
    return greys;
  });
