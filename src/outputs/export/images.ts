/** Rasters, streamed from a spool in bands. */

import { deflateSync } from 'node:zlib';
import type { Tile } from '../../core/geometry/grid.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { EXR_BLOCK_ROWS, ExrWriter } from '../../formats/exr.ts';
import { bytesOf } from '../../formats/mesh/part.ts';
import { type PngPixel, PngWriter, pngStrip } from '../../formats/png.ts';
import { writingWithin } from '../../runtime/staging.ts';
import { type Spool, SpoolReader } from './spool.ts';

/** The heights of a whole export. */
export interface Heights {
  /** What 0 and 65535 stand for. They differ even on level ground. */
  readonly lowestM: number;
  readonly highestM: number;
  /** What no data becomes. */
  readonly voidM: number;
}

export const TOP_LEVEL = 65_535;

export interface Image {
  readonly kind: keyof typeof PNGS | keyof typeof EXRS | 'unityRaw';
  /** Within the export's folder. */
  readonly name: string;
  readonly tile: Tile;
  /** The mask, or the first of a splat map's four. */
  readonly layer?: number;
  /** Which of the export's sheets, if not the first. */
  readonly sheet?: number;
}

interface Band {
  readonly reader: SpoolReader;
  readonly tile: Tile;
  readonly layer: number;
  readonly maskCount: number;
  readonly heights: Heights;
}

const SAMPLES_A_BAND = 2 ** 20;

function levelsOf({ reader, tile, heights: { lowestM, highestM, voidM } }: Band): Uint16Array {
  const heightsM = reader.heights(tile, voidM);
  const levels = new Uint16Array(heightsM.length);
  const levelsPerM = TOP_LEVEL / (highestM - lowestM);
  for (let i = 0; i < heightsM.length; i++) levels[i] = (heightsM[i] - lowestM) * levelsPerM + 0.5;
  return levels;
}

export function interleaved(planes: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(planes.length * planes[0].length);
  for (const [channel, plane] of planes.entries())
    for (let i = 0, at = channel; i < plane.length; i++, at += planes.length) bytes[at] = plane[i];
  return bytes;
}

export const TERRARIUM = { zeroM: 32_768, stepsPerM: 256 };

function terrariumOf({ reader, tile, heights }: Band): Uint8Array {
  const heightsM = reader.heights(tile, heights.voidM);
  const bytes = new Uint8Array(3 * heightsM.length);
  for (let i = 0; i < heightsM.length; i++) {
    const steps = (heightsM[i] + TERRARIUM.zeroM) * TERRARIUM.stepsPerM + 0.5;
    bytes[3 * i] = steps >> 16;
    bytes[3 * i + 1] = steps >> 8;
    bytes[3 * i + 2] = steps;
  }
  return bytes;
}

function voidsOf({ reader, tile }: Band): Uint8Array {
  const heightsM = reader.heights(tile, Number.NaN);
  const flags = new Uint8Array(heightsM.length);
  for (let i = 0; i < flags.length; i++) if (Number.isNaN(heightsM[i])) flags[i] = 255;
  return flags;
}

/** Terrain3D's bits: the heaviest layer as base, the next as overlay, the overlay's share of the two, and a hole. */
function controlOf(band: Band): Float32Array {
  const voids = voidsOf(band);
  const [base, baseWeight, overlay, overlayWeight] = [0, 0, 0, 0].map(() => new Uint8Array(voids.length));
  for (let layer = 0; layer < band.maskCount; layer++) {
    const weights = band.reader.mask(band.tile, layer);
    for (let i = 0; i < weights.length; i++) {
      if (weights[i] <= overlayWeight[i]) continue;
      const isHeaviest = weights[i] > baseWeight[i];
      overlay[i] = isHeaviest && baseWeight[i] > 0 ? base[i] : layer;
      overlayWeight[i] = isHeaviest ? baseWeight[i] : weights[i];
      if (!isHeaviest) continue;
      base[i] = layer;
      baseWeight[i] = weights[i];
    }
  }
  const words = new Uint32Array(voids.length);
  for (let i = 0; i < words.length; i++) {
    const blend = (255 * overlayWeight[i]) / (baseWeight[i] + overlayWeight[i]) + 0.5;
    words[i] = (base[i] << 27) | (overlay[i] << 22) | (blend << 14) | (voids[i] & 4);
  }
  return new Float32Array(words.buffer);
}

/** Terrain3D reads alpha as a change of roughness, and half way is none. */
const PLAIN_ROUGHNESS = 128;

const PNGS = {
  heightPng: { pixel: 'grey16', of: levelsOf },
  terrarium: { pixel: 'rgb', of: terrariumOf },
  voids: { pixel: 'grey', of: voidsOf },
  mask: { pixel: 'grey', of: ({ reader, tile, layer }) => reader.mask(tile, layer) },
  splat: {
    pixel: 'rgba',
    of: ({ reader, tile, layer }) => interleaved([0, 1, 2, 3].map((next) => reader.mask(tile, layer + next))),
  },
  colour: { pixel: 'rgb', of: ({ reader, tile }) => interleaved(reader.colour(tile)) },
  godotColour: {
    pixel: 'rgba',
    of: ({ reader, tile }) =>
      interleaved([...reader.colour(tile), new Uint8Array(tile.width * tile.height).fill(PLAIN_ROUGHNESS)]),
  },
} satisfies Record<string, { pixel: PngPixel; of(band: Band): Uint8Array | Uint16Array }>;

const EXRS = {
  heightExr: ({ reader, tile, heights }: Band) => new Float32Array(reader.heights(tile, heights.voidM)),
  godotControl: controlOf,
};

function writeSouthFirst(file: OutputFile, bands: Band[]): void {
  for (const band of bands.toReversed()) {
    const { width, height } = band.tile;
    const [bytes, flipped] = [bytesOf(levelsOf(band)), new Uint8Array(2 * width * height)];
    for (let row = 0; row < height; row++)
      flipped.set(bytes.subarray(2 * width * row, 2 * width * (row + 1)), 2 * width * (height - 1 - row));
    file.append(flipped);
  }
}

/** The task that writes one image. */
export function exportImage(input: { path: string; image: Image; spool: Spool; heights: Heights }): Promise<void> {
  const { path, image, spool, heights } = input;
  const { kind, tile, layer = 0 } = image;
  const reader = new SpoolReader(spool);
  const rows = EXR_BLOCK_ROWS * Math.ceil(SAMPLES_A_BAND / tile.width / EXR_BLOCK_ROWS);
  const bands = Array.from({ length: Math.ceil(tile.height / rows) }, (_, index) => {
    const band = { ...tile, row: tile.row + index * rows, height: Math.min(rows, tile.height - index * rows) };
    return { reader, tile: band, layer, maskCount: spool.maskCount, heights };
  });
  return writingWithin(async (create) => {
    const file = create(path);
    if (kind === 'unityRaw') return writeSouthFirst(file, bands);
    if (kind !== 'heightExr' && kind !== 'godotControl') {
      const writer = new PngWriter(file, tile, PNGS[kind].pixel);
      for (const band of bands) writer.add(pngStrip(PNGS[kind].of(band), band.tile.height));
      return writer.finish();
    }
    const writer = new ExrWriter(file, tile, (bytes) => deflateSync(bytes, { level: 1 }));
    for (const band of bands) writer.add(EXRS[kind](band));
  });
}
