/** GDAL as an independent reader. Tests that use these need `testWith('gdalinfo')`. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Runs one of GDAL's programs, which then leaves no .aux.xml beside any file, and returns what it prints. */
export const gdal = (program, ...args) =>
  execFileSync(program, args.map(String), {
    encoding: 'utf8',
    env: { ...process.env, GDAL_PAM_ENABLED: 'NO' },
    stdio: 'pipe',
    maxBuffer: 1 << 28,
  });

/** What `gdalinfo -json` reports. */
export const gdalInfo = (path) => JSON.parse(gdal('gdalinfo', '-json', path));

/** What `gdal_translate` makes of a raster with these options, as float64, band after band. */
function gdalDump(path, ...options) {
  const folder = mkdtempSync(join(tmpdir(), 'terrane-gdal-'));
  try {
    const raw = join(folder, 'values.raw');
    gdal('gdal_translate', '-q', '-of', 'ENVI', '-co', 'INTERLEAVE=BSQ', '-ot', 'Float64', ...options, path, raw);
    const bytes = readFileSync(raw);
    return new Float64Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Stored values, row by row, with NaN where GDAL's mask says no-data: an array for each band, counted from 0. */
export function gdalBands(path, bands, ...options) {
  const choices = bands.flatMap((band) => ['-b', band + 1, '-b', `mask,${band + 1}`]);
  // ENVI cannot hold every transform, and the values need none.
  const all = gdalDump(path, '-a_ullr', 0, 1, 1, 0, ...choices, ...options);
  const count = all.length / bands.length / 2;
  return bands.map((_, index) => {
    const mask = all.subarray((2 * index + 1) * count);
    return all.slice(2 * index * count, (2 * index + 1) * count).map((value, i) => (mask[i] ? value : Number.NaN));
  });
}

export const gdalValues = (path, band = 0) => gdalBands(path, [band])[0];
