/** The files of a bake. */

import { GeoTiffWriter } from '../../formats/geotiff/write.ts';
import { type PngPixel, type PngStrip, PngWriter } from '../../formats/png.ts';
import { type HeightExtent, type TiffField, tiffLayout } from '../../painting/bake/heights.ts';
import type { BakeMeta, MapKey } from '../../painting/bake/meta.ts';
import type { Planet } from '../../painting/bake/planet.ts';
import {
  CLASS_FILE,
  HEIGHT_FILE,
  META_FILE,
  RIVER_FILE,
  SEDIMENT_FILE,
  WATER_FILE,
} from '../../painting/bake/record.ts';
import type { SolvedRegion } from '../../painting/bake/regions.ts';
import { featureCollection } from '../../painting/bake/rivers.ts';
import { type BandJob, bandsOf, keyOf } from '../../painting/maps/bake-maps.ts';
import { emptySurvey, type Shrunk, type Survey, shrunkBy } from '../../painting/maps/survey.ts';
import type { Size } from '../../painting/picture/picture.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import { widened } from '../../painting/settings/elevation-range.ts';
import type { PendingFolder } from '../../runtime/folders.ts';
import type { Pool, TaskResult } from '../tasks.ts';

const HEIGHT_PNGS = { '.png': 1, '_quarter.png': 4, '_tenth.png': 10 };
const HEIGHT_TILES_A_TASK = 10;
const CELLS_A_BAND = 400_000;
/** So many rows of cells are whole rows of pixels in each. */
const WHOLE_PIXEL_ROWS = 20;

/** Runs work on bands of rows, a few for each thread. */
export async function inBands(pool: Pool, rows: number, work: (fromRow: number, toRow: number) => Promise<unknown>) {
  const bands = Math.min(rows, 4 * pool.threads);
  const edge = (band: number) => Math.floor((band * rows) / bands);
  await Promise.all(Array.from({ length: bands }, (_, band) => work(edge(band), edge(band + 1))));
}

const TIFF_FILES = { height: HEIGHT_FILE, classes: CLASS_FILE, water: WATER_FILE, sediment: SEDIMENT_FILE };

export async function writeTiff(
  pool: Pool,
  { shape: { land } }: Plan,
  planet: Planet,
  field: TiffField,
  folder: PendingFolder,
) {
  const [layout, file] = [tiffLayout(planet.grid, field), folder.create(TIFF_FILES[field])];
  const writer = new GeoTiffWriter(file, layout);
  const rows = Math.ceil(layout.grid.height / layout.tileSize);
  let index = 0;
  // Only heights pack to many bytes.
  const count = field === 'height' ? HEIGHT_TILES_A_TASK : layout.grid.width;
  const runs = Math.ceil(layout.grid.width / layout.tileSize / count);
  const runAt = (at: number) => ({
    planet,
    land,
    field,
    row: Math.floor(at / runs),
    run: [(at % runs) * count, count] as const,
  });
  for await (const tiles of pool.inOrder('tiffTiles', rows * runs, runAt)) {
    for (const tile of tiles) writer.add(index++, 0, tile);
  }
  writer.finish();
  file.close();
}

export async function extentOf(
  pool: Pool,
  { grid, heightsM }: Planet,
  rangeM: readonly number[],
): Promise<HeightExtent> {
  let [lowestM, highestM, clipped] = [Infinity, -Infinity, 0];
  await inBands(pool, grid.height, async (fromRow, toRow) => {
    const part = await pool.run('heightExtent', {
      heightsM: heightsM.subarray(fromRow * grid.width, toRow * grid.width),
      rangeM,
    });
    [lowestM, highestM] = [Math.min(lowestM, part.lowestM), Math.max(highestM, part.highestM)];
    clipped += part.clipped;
  });
  return { lowestM, highestM, clippedShare: clipped / heightsM.length, rangeM: widened(rangeM, lowestM, highestM) };
}

/** PNGs that are written side by side, a strip of each at a time. */
function pngsIn(folder: PendingFolder, pictures: readonly { name: string; size: Size }[], pixel: PngPixel) {
  const files = pictures.map(({ name }) => folder.create(name));
  const writers = files.map((file, index) => new PngWriter(file, pictures[index].size, pixel));
  return {
    add(strips: readonly PngStrip[]) {
      for (const [index, strip] of strips.entries()) writers[index].add(strip);
    },
    finish() {
      for (const writer of writers) writer.finish();
      for (const file of files) file.close();
    },
  };
}

export async function writeHeightPngs(
  pool: Pool,
  planet: Planet,
  rangeM: readonly number[],
  folder: PendingFolder,
  stem: string,
) {
  const { grid } = planet;
  const pictures = Object.entries(HEIGHT_PNGS).map(([ending, factor]) => ({
    name: stem + ending,
    size: shrunkBy(grid, factor),
  }));
  const pngs = pngsIn(folder, pictures, 'grey16');
  const rows = WHOLE_PIXEL_ROWS * Math.ceil(CELLS_A_BAND / grid.width / WHOLE_PIXEL_ROWS);
  const factors = Object.values(HEIGHT_PNGS);
  const bandAt = (band: number) => ({
    planet,
    rangeM,
    factors,
    fromRow: band * rows,
    toRow: Math.min(grid.height, (band + 1) * rows),
  });
  for await (const strips of pool.inOrder('heightStrips', Math.ceil(grid.height / rows), bandAt)) pngs.add(strips);
  pngs.finish();
}

export async function surveyPlanet(pool: Pool, plan: Plan, planet: Planet, map: Shrunk): Promise<Survey> {
  const survey = emptySurvey(map);
  const { land } = plan.shape;
  await inBands(pool, map.height, (fromRow, toRow) => pool.run('surveyRows', { planet, land, survey, fromRow, toRow }));
  return survey;
}

/** Writes the preview and every map, and returns their keys and the height at which the preview's ramp ends. */
export async function writeMaps(
  pool: Pool,
  sources: Omit<BandJob, 'scales' | 'band'>,
  folder: PendingFolder,
  onShare: (done: number) => void,
) {
  const { plan, survey } = sources;
  const scales = await pool.run('mapScales', { plan, survey });
  const bands = bandsOf(survey);
  const fileOf = (name: string) => (name === 'preview' ? 'preview.png' : `map_${name}.png`);
  const keys: Pick<TaskResult<'packBand'>[number], 'name' | 'key'>[][] = [];
  let pngs: ReturnType<typeof pngsIn> | undefined;
  for await (const maps of pool.inOrder('packBand', bands.length, (at) => ({ ...sources, scales, band: bands[at] }))) {
    pngs ??= pngsIn(
      folder,
      maps.map(({ name }) => ({ name: fileOf(name), size: survey })),
      'rgb',
    );
    pngs.add(maps.map(({ strip }) => strip));
    keys.push(maps.map(({ name, key }) => ({ name, key })));
    onShare(keys.length / (bands.length + 1));
  }
  pngs?.finish();
  const maps = keys[0].map(
    ({ name }, index): MapKey => ({
      file: fileOf(name),
      key: keyOf(
        name,
        keys.map((band) => band[index]),
      ),
    }),
  );
  return { rampTopM: scales.topM, maps: maps.sort((a, b) => (a.file < b.file ? -1 : 1)) };
}

export function writeRecords(meta: BakeMeta, solved: readonly SolvedRegion[], folder: PendingFolder): void {
  folder.write(RIVER_FILE, featureCollection(solved.flatMap(({ rivers }) => rivers)));
  folder.write(META_FILE, `${JSON.stringify(meta, null, 2)}\n`);
}
