/** A world that erodes a heightmap, with a painting of its coast to go on from. */
import { basename, dirname, extname, join } from 'node:path';
import { setValue } from '../../core/input/json-patch.ts';
import { png } from '../../formats/png.ts';
import { openRasterFiles } from '../../formats/raster/open.ts';
import { readHeightmap } from '../../painting/heightmap.ts';
import { parseManifest } from '../../painting/settings/manifest.ts';
import { BLUE, GREEN } from '../../painting/start/starter.ts';
import { legendText, manifestText, STARTER_OVERLAY_LEGEND } from '../../painting/start/world-files.ts';
import { writeStarters } from '../../runtime/destinations.ts';
import { DiskFiles, diskFile } from '../../runtime/disk.ts';

/** Cells of a bake along the longer side. */
const CELLS = 2000;

const CLASSES = [
  { name: 'sea', rgb: BLUE, keys: { sea: true } },
  { name: 'land', rgb: GREEN, remark: 'Its heights are those of the heightmap.', keys: {} },
];

/** A picture needs `rangeM`, the heights of black and white. Returns the manifest's path. */
export async function initFromHeightmap(
  folder: string,
  from: string,
  widthKm: number,
  rangeM?: number[],
): Promise<string> {
  const [copy, stem] = [`Templates/${basename(from)}`, `Templates/${basename(from, extname(from))}`];
  const added = { heightmap: copy, heightmap_range_m: rangeM };
  const [file] = await openRasterFiles(basename(from), new DiskFiles(dirname(from)), null);
  const { planet } = parseManifest({ planet: { ...added, width_km: widthKm } });
  const { width, height, values } = readHeightmap(file, planet);
  const rgb = new Uint8Array(3 * values.length);
  for (const [cell, heightM] of values.entries()) rgb.set(heightM > 0 ? GREEN : BLUE, 3 * cell);
  const paths = {
    template: `${stem}.painting.png`,
    legend: `${stem}.legend.json`,
    overlayLegend: `${stem}.overlay.json`,
    overlay: null,
    palette: null,
  };
  const cellM = Number(((1000 * widthKm * Math.max(1, height / width)) / CELLS).toPrecision(2));
  const plain = manifestText(paths, { shape: 'flat', widthKm, cellM, jitterPx: 0 });
  const source = diskFile(from);
  const files = {
    'Planet.json': Object.entries(added).reduce((text, [key, value]) => setValue(text, ['planet', key], value), plain),
    [copy]: source.read(0, source.size),
    [paths.template]: png({ width, height }, 'rgb', rgb),
    [paths.legend]: legendText(CLASSES),
    [paths.overlayLegend]: STARTER_OVERLAY_LEGEND,
  };
  await writeStarters(
    Object.entries(files).map(([name, contents]) => [join(folder, name), contents]),
    { inputs: [from] },
  );
  return join(folder, 'Planet.json');
}
