import type { CellType } from '../raster/file.ts';
import { SAMPLE_FORMATS } from './tags.ts';

const TOLERANCE = 2 * 2 ** -23;

/** The no-data value as a cell of this type would hold it. */
export function storedNoData(noData: number, { format, bits }: CellType): number {
  if (format !== SAMPLE_FORMATS.float) return Math.trunc(noData);
  return bits === 64 ? noData : Math.fround(noData);
}

/**
 * Turns no-data into NaN by the rule of GDAL's mask: floats match if |a − b| < 2ε·|a + b|, with float32's ε.
 * In float32 that sum overflows near the limit, which lets every spelling of "the lowest float" match every other.
 */
export function blankNoData(values: Float64Array, noData: number, { format, bits }: CellType): void {
  const tolerance = format === SAMPLE_FORMATS.float ? TOLERANCE : 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const sum = bits === 64 ? value + noData : Math.fround(value + noData);
    if (value === noData || Math.abs(value - noData) < tolerance * Math.abs(sum)) values[i] = Number.NaN;
  }
}
