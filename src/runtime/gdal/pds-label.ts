/** What a PDS3 label says that GDAL passes over or misreads. The label is as `gdalinfo -mdd json:PDS` gives it. */
import { InputError } from '../../core/input/errors.ts';

export interface PdsLabel {
  IMAGE?: { UNIT?: unknown; SAMPLE_TYPE?: unknown; SAMPLE_BITS?: unknown; LINES?: number; LINE_SAMPLES?: number };
  IMAGE_MAP_PROJECTION?: Record<string, number | { value: number } | undefined>;
  UNCOMPRESSED_FILE?: PdsLabel;
}

const imageOf = (label?: PdsLabel) => label?.IMAGE ?? label?.UNCOMPRESSED_FILE?.IMAGE;

export function labelledUnit(label?: PdsLabel): string {
  const unit = imageOf(label)?.UNIT;
  return typeof unit === 'string' ? unit : '';
}

/** GDAL takes every 32-bit sample for a float. */
export function checkSampleType(label: PdsLabel | undefined, gdalType: string): void {
  if (/INTEGER/i.test(String(imageOf(label)?.SAMPLE_TYPE)) && gdalType.startsWith('Float'))
    throw new InputError('GDAL reads its 32-bit integers as floats; describe the image with an ENVI .hdr file instead');
}

/**
 * Projection offsets count cells from 0, but in MOLA's maps and some others from 1. Such a label gives itself away:
 * only then is its corner at the latitude and longitude that it states, or its pole in its middle.
 */
export function countsFromOne(label?: PdsLabel): boolean {
  const numberAt = (key: string): number => {
    const entry = label?.IMAGE_MAP_PROJECTION?.[key];
    return Number(typeof entry === 'object' ? entry.value : entry);
  };
  const originIsAt = (rows: number, columns: number) =>
    Math.hypot(numberAt('LINE_PROJECTION_OFFSET') - 0.5 - rows, numberAt('SAMPLE_PROJECTION_OFFSET') - 0.5 - columns) <
    0.01;
  if (Math.abs(numberAt('CENTER_LATITUDE')) === 90)
    return originIsAt(Number(imageOf(label)?.LINES) / 2, Number(imageOf(label)?.LINE_SAMPLES) / 2);
  const cellsADegree = numberAt('MAP_RESOLUTION');
  const westDegrees = numberAt('CENTER_LONGITUDE') - numberAt('WESTERNMOST_LONGITUDE');
  return originIsAt(numberAt('MAXIMUM_LATITUDE') * cellsADegree, westDegrees * cellsADegree);
}
