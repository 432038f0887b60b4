/** The files of a bake. */

import { GeoTiffWriter } from '../../formats/geotiff/write.ts';
import { PngWriter, pngMeanwhile } from '../../formats/png.ts';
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
import type { Solved } from '../../painting/bake/solve.ts';
import type { WorldMap } from '../../painting/maps/image.ts';
import { emptySurvey, type Shrunk, type Survey, shrunkBy } from '../../painting/maps/survey.ts';
import type { Plan } from '../../painting/plan/planner.ts';
import { widened } from '../../painting/settings/elevation-range.ts';
import type { PendingFolder } from '../../runtime/folders.ts';
import type { Pool, TaskResult } from '../tasks.ts';

const HEIGHT_PNGS = { '.png': 1, '_quarter.png': 4, '_tenth.png': 10 };
const CELLS_A_BAND = 1_000_000;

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
  for await (const tiles of pool.inOrder('tiffTiles', rows, (row) => ({ planet, land, field, row }))) {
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

export function writeHeightPngs(
  pool: Pool,
  planet: Planet,
  rangeM: readonly number[],
  folder: PendingFolder,
  stem: string,
) {
  const write = async ([ending, factor]: [string, number]) => {
    const size = shrunkBy(planet.grid, factor);
    const rows = Math.ceil(CELLS_A_BAND / (planet.grid.width * factor));
    const bandAt = (band: number) => ({
      planet,
      rangeM,
      factor,
      fromRow: band * rows,
      toRow: Math.min(size.height, (band + 1) * rows),
    });
    const file = folder.create(stem + ending);
    const writer = new PngWriter(file, size, 'grey16');
    for await (const strip of pool.inOrder('heightStrip', Math.ceil(size.height / rows), bandAt)) writer.add(strip);
    writer.finish();
    file.close();
  };
  return Promise.all(Object.entries(HEIGHT_PNGS).map(write));
}

export async function surveyPlanet(pool: Pool, plan: Plan, planet: Planet, map: Shrunk): Promise<Survey> {
  const survey = emptySurvey(map);
  const { land } = plan.shape;
  await inBands(pool, map.height, (fromRow, toRow) => pool.run('surveyRows', { planet, land, survey, fromRow, toRow }));
  return survey;
}

interface MapSources {
  readonly plan: Plan;
  readonly survey: Survey;
  readonly unlit: TaskResult<'unlitMaps'>;
  readonly coast: Solved['coast'];
}

/** Writes the preview and every map, and returns their keys and the height at which the preview's ramp ends. */
export async function writeMaps(pool: Pool, { plan, survey, unlit, coast }: MapSources, folder: PendingFolder) {
  const keys: MapKey[] = [];
  const write = async (file: string, map: WorldMap) => {
    keys.push({ file, key: map.key });
    folder.write(file, await pngMeanwhile(map, 'rgb', map.rgb));
  };
  const writeAll = (maps: Record<string, WorldMap>) =>
    Promise.all(Object.entries(maps).map(([name, map]) => write(`map_${name}.png`, map)));
  const [topM] = await Promise.all([
    pool.run('litMaps', { plan, survey, unlit }).then(async ({ preview, topM }) => {
      await Promise.all([write('preview.png', preview), writeAll(unlit.maps)]);
      return topM;
    }),
    pool.run('climateMaps', { plan, survey, snow: unlit.snow }).then(({ maps }) => writeAll(maps)),
    pool.run('groundMaps', { survey, coast }).then(writeAll),
  ]);
  return { rampTopM: topM, maps: keys.sort((a, b) => (a.file < b.file ? -1 : 1)) };
}

export function writeRecords(meta: BakeMeta, solved: readonly SolvedRegion[], folder: PendingFolder): void {
  folder.write(RIVER_FILE, featureCollection(solved.flatMap(({ rivers }) => rivers)));
  folder.write(META_FILE, `${JSON.stringify(meta, null, 2)}\n`);
}
