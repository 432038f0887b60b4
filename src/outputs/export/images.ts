/** Rasters. Any thread encodes any strip of rows, and one joins them. */

import { Cache } from '../../core/cache.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { lerp } from '../../core/math/curves.ts';
import { EXR_BLOCK_ROWS, ExrWriter, exrBlocks } from '../../formats/exr.ts';
import { bytesOf } from '../../formats/mesh/part.ts';
import { type PngPixel, PngWriter, pngStrip } from '../../formats/png.ts';
import type { Plane, SheetReader } from './blocks.ts';
import { type Mark, markLevels } from './marks.ts';

export const TOP_LEVEL = 65_535;
export const TERRARIUM = { zeroM: 32_768, stepsPerM: 256 };

export interface Image {
  readonly kind: keyof typeof KINDS;
  /** Within the export's folder. */
  readonly name: string;
  readonly tile: Tile;
  /** For a map, and for the weights of a splat or control map. */
  readonly channels?: readonly (Plane | number)[];
  readonly mark?: Mark;
  /** Which of the export's sheets, if not the first. */
  readonly sheet?: number;
}

/** `encode` gets an image whose tile is one strip. */
interface Kind<Strip = unknown> {
  encode(reader: SheetReader, image: Image): Strip;
  open(file: OutputFile, image: Image): { add(strip: Strip): void; finish?(): void };
  readonly isSouthFirst?: boolean;
}

type Read<Values> = (reader: SheetReader, image: Image) => Values;

const levelsOf: Read<Uint16Array> = (reader, { tile }) => {
  const { lowestM, highestM } = reader.range;
  const heightsM = reader.heights(tile);
  const levels = new Uint16Array(heightsM.length);
  const levelsPerM = TOP_LEVEL / (highestM - lowestM);
  for (let i = 0; i < heightsM.length; i++) levels[i] = (heightsM[i] - lowestM) * levelsPerM + 0.5;
  return levels;
};

const terrariumOf: Read<Uint8Array> = (reader, { tile }) => {
  const heightsM = reader.heights(tile);
  const bytes = new Uint8Array(3 * heightsM.length);
  for (let i = 0; i < heightsM.length; i++) {
    const steps = (heightsM[i] + TERRARIUM.zeroM) * TERRARIUM.stepsPerM + 0.5;
    bytes[3 * i] = steps >> 16;
    bytes[3 * i + 1] = steps >> 8;
    bytes[3 * i + 2] = steps;
  }
  return bytes;
};

const voidsOf: Read<Uint8Array> = (reader, { tile }) => {
  const heightsM = reader.heights(tile, Number.NaN);
  const flags = new Uint8Array(heightsM.length);
  for (let i = 0; i < flags.length; i++) if (Number.isNaN(heightsM[i])) flags[i] = 255;
  return flags;
};

/** Terrain3D's bits: the heaviest layer as base, the next as overlay, the overlay's share of the two, and a hole. */
const controlOf: Read<Float32Array> = (reader, image) => {
  const voids = voidsOf(reader, image);
  const [base, baseWeight, overlay, overlayWeight] = [0, 0, 0, 0].map(() => new Uint8Array(voids.length));
  for (const [layer, plane] of (image.channels ?? []).entries()) {
    const weights = reader.pixels(image.tile, [plane]);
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
};

/**
 * The last four of some weights, for a Unity terrain. Its splat map has a texel fewer a side than it has samples, and
 * the outermost lie on its edges. Running totals are what is interpolated, so the weights still total 255.
 */
const splatOf: Read<Uint8Array> = (reader, { tile, channels = [] }) => {
  const { width, height } = tile;
  const around = { ...tile, width: width + 1, height: height + 1 };
  const totals = new Uint8Array(around.width * around.height);
  const [pixels, given] = [new Uint8Array(4 * width * height), new Uint8Array(width * height)];
  for (const [layer, plane] of channels.entries()) {
    const weights = reader.pixels(around, [plane]);
    for (let i = 0; i < totals.length; i++) totals[i] += weights[i];
    const channel = layer + 4 - channels.length;
    for (let y = 0, out = 0; channel >= -1 && y < height; y++) {
      const down = ((tile.row + y) % width) / (width - 1);
      for (let x = 0, at = y * around.width; x < width; x++, at++, out++) {
        const above = lerp(totals[at], totals[at + 1], x / (width - 1));
        const below = lerp(totals[at + around.width], totals[at + around.width + 1], x / (width - 1));
        const total = (lerp(above, below, down) + 0.5) | 0;
        if (channel >= 0) pixels[4 * out + channel] = total - given[out];
        given[out] = total;
      }
    }
  }
  return pixels;
};

const BY_CHANNELS: Record<number, PngPixel> = { 1: 'grey', 3: 'rgb', 4: 'rgba' };

const asPng = (read: Read<Uint8Array | Uint16Array>, pixel?: PngPixel): Kind => ({
  encode: (reader, image) => pngStrip(read(reader, image), image.tile.height),
  open: (file, { tile, channels = [] }) => new PngWriter(file, tile, pixel ?? BY_CHANNELS[channels.length]),
});

const asExr = (read: Read<Float32Array>): Kind => ({
  encode: (reader, image) => exrBlocks(read(reader, image), image.tile.width),
  open: (file, { tile }) => new ExrWriter(file, tile),
});

/** Bare little-endian values, with the south row first. */
const asRaw = (read: Read<Uint16Array | Float32Array>): Kind<Uint8Array> => ({
  isSouthFirst: true,
  encode(reader, image) {
    const bytes = bytesOf(read(reader, image));
    const [flipped, rowBytes] = [new Uint8Array(bytes.length), bytes.length / image.tile.height];
    for (let at = 0; at < bytes.length; at += rowBytes)
      flipped.set(bytes.subarray(at, at + rowBytes), bytes.length - rowBytes - at);
    return flipped;
  },
  open: (file) => ({ add: (bytes) => file.append(bytes) }),
});

const asMap = asPng((reader, { tile, channels = [] }) => reader.pixels(tile, channels));
/** Most classes and kinds of ground are missing from most strips. */
const blankStrips = new Cache<string, unknown>();

const KINDS = {
  map: {
    ...asMap,
    encode(reader: SheetReader, image: Image) {
      const { tile, channels = [] } = image;
      const encode = () => asMap.encode(reader, image);
      const isBlank = channels.every((plane) => typeof plane !== 'number' && !reader.mayHold(tile, plane));
      return isBlank ? blankStrips.remember(`${tile.width} ${tile.height} ${channels.length}`, encode) : encode();
    },
  },
  splat: asPng(splatOf, 'rgba'),
  heightPng: asPng(levelsOf, 'grey16'),
  heightExr: asExr((reader, { tile }) => new Float32Array(reader.heights(tile))),
  heightRaw: asRaw(levelsOf),
  terrarium: asPng(terrariumOf, 'rgb'),
  voids: asPng(voidsOf, 'grey'),
  mark: asPng(({ sheet }, { mark, tile }) => markLevels(mark as Mark, sheet, tile), 'grey'),
  godotControl: asExr(controlOf),
};

export const kindOf = (image: Image): Kind => KINDS[image.kind];

const SAMPLES_A_STRIP = 2 ** 20;

/** In the order of its file. */
export function stripsOf(image: Image): Image[] {
  const { tile } = image;
  const rows = EXR_BLOCK_ROWS * Math.ceil(SAMPLES_A_STRIP / tile.width / EXR_BLOCK_ROWS);
  const strips = Array.from({ length: Math.ceil(tile.height / rows) }, (_, index) => ({
    ...image,
    tile: { ...tile, row: tile.row + index * rows, height: Math.min(rows, tile.height - index * rows) },
  }));
  return kindOf(image).isSouthFirst ? strips.reverse() : strips;
}
