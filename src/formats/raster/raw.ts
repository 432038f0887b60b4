/** Heightmaps with no header, as game engines and terrain editors write them. */
import { formatNumber, refuse } from '../../core/input/errors.ts';
import { extensionOf, type InputFile } from '../../core/input/files.ts';
import { swapByteOrder } from '../geotiff/samples.ts';
import { SAMPLE_FORMATS } from '../geotiff/tags.ts';
import { bareRaster, type RasterFile, unplacedGrid } from './file.ts';

const TYPES = {
  uint8: { format: SAMPLE_FORMATS.unsigned, bits: 8, array: Uint8Array },
  uint16: { format: SAMPLE_FORMATS.unsigned, bits: 16, array: Uint16Array },
  int16: { format: SAMPLE_FORMATS.signed, bits: 16, array: Int16Array },
  float32: { format: SAMPLE_FORMATS.float, bits: 32, array: Float32Array },
};

export type RawType = keyof typeof TYPES;

export interface RawLayout {
  readonly width: number | null;
  readonly cell_type: RawType | null;
  readonly byte_order: 'little' | 'big';
  readonly first_row: 'north' | 'south';
}

export const RAW_ENDINGS: Record<string, RawType | undefined> = {
  '.r8': 'uint8',
  '.r16': 'uint16',
  '.raw': 'uint16',
  '.r32': 'float32',
};

const USUAL: RawLayout = { width: null, cell_type: null, byte_order: 'little', first_row: 'north' };

export function openRaw(file: InputFile, stated: RawLayout | null): RasterFile {
  const layout = stated ?? USUAL;
  const typeName = layout.cell_type ?? RAW_ENDINGS[extensionOf(file.name)] ?? 'uint16';
  const cellType = TYPES[typeName];
  const cellBytes = cellType.bits / 8;
  const count = file.size / cellBytes;
  const width = layout.width ?? Math.sqrt(count);
  const height = count / width;
  if (!Number.isInteger(width) || !Number.isInteger(height) || height === 0) {
    const shape = layout.width === null ? 'a square' : `rows of ${formatNumber(width)}`;
    refuse(
      [],
      `the ${formatNumber(file.size)} bytes of ${file.name} do not make ${shape} of ${typeName} cells; give raw.width and raw.cell_type`,
    );
  }
  return bareRaster({
    name: file.name,
    grid: unplacedGrid(width, height),
    bandCount: 1,
    cellType,
    read(_band, tile) {
      const out = new Float64Array(tile.width * tile.height);
      for (let line = 0; line < tile.height; line++) {
        const row = layout.first_row === 'north' ? tile.row + line : height - 1 - tile.row - line;
        const bytes = new Uint8Array(file.read((row * width + tile.column) * cellBytes, tile.width * cellBytes));
        if (layout.byte_order === 'big') swapByteOrder(bytes, cellBytes);
        out.set(new cellType.array(bytes.buffer), line * tile.width);
      }
      return out;
    },
  });
}
