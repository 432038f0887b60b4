/** Which plants stand on an export, and where. They are found with each block of ground, while its caches are warm. */
import { clippedTo, type Tile } from '../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import { plantsWithin, SCALE, SPECIES, sitesPerM2, speciesIn, YAW } from '../../layers/scatter/field.ts';
import type { Species } from '../../layers/scatter/species.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { X, Y } from '../../terrain/features/table.ts';
import type { SheetReader } from './blocks.ts';
import { eastOf, modelFrameOf, northOf, offsetsOn, type Sheet, windowAround, windowUnder } from './sheet.ts';
import type { Source } from './source.ts';

/** As stored: its column and row within its block, its species, its yaw and its scale. */
const STORED = 5;
/** As placed: metres east, north and up, radians anticlockwise from east, and a multiple of its species' size. */
export const PLACED = 5;

const sourcesOf = ({ ground }: Source) => ground.features.filter(({ kind }) => kind === 'plants');

/** Of every layer in turn. One whose name an earlier layer has is numbered. */
export function speciesOf(source: Source): Species[] {
  const taken = new Set<string>();
  return sourcesOf(source)
    .flatMap(speciesIn)
    .map((species) => {
      let { name } = species;
      for (let number = 2; taken.has(name); number++) name = `${species.name}_${number}`;
      taken.add(name);
      return { ...species, name };
    });
}

export interface PlantLimits {
  readonly most: number;
  readonly mostSpecies?: number;
}

/** Refuses more than a target takes. */
export function checkPlants(
  source: Source,
  sheet: Sheet,
  target: string,
  { most, mostSpecies = Infinity }: PlantLimits,
): void {
  const window = windowUnder(source.body, sheet);
  const sheetM2 = (sheet.grid.width - 1) * (sheet.grid.height - 1) * sheet.spacingM ** 2;
  const total = (countOf: (plants: FeatureSource) => number) =>
    Math.round(sourcesOf(source).reduce((sum, plants) => sum + countOf(plants), 0));
  // The ground is surveyed only if a plant at every site would be too many.
  const sites = total((plants) => sheetM2 * sitesPerM2(plants, sheet.spacingM));
  const share = Math.min(1, sheetM2 / source.body.areaM2(window));
  const count = sites > most ? total((plants) => share * plants.expectedCount(window, sheet.spacingM)) : 0;
  if (count > most) {
    const counts = `about ${formatNumber(count)} plants, and ${target} takes ${formatNumber(most)}`;
    throw new InputError(`this would hold ${counts}; lower --extent, raise --spacing, or give --no-plants`);
  }
  const kinds = speciesOf(source).length;
  if (kinds > mostSpecies)
    throw new InputError(`this has ${kinds} species of plant, and ${target} takes ${mostSpecies}`);
}

/** Those of a block: the plants between its samples, and between them and the next blocks' to the east and south. */
export function plantsOf(source: Source, sheet: Sheet, block: Tile): Float32Array {
  const { body } = source;
  const { grid, spacingM } = sheet;
  const [columns, rows] = [
    Math.min(block.width, grid.width - 1 - block.column),
    Math.min(block.height, grid.height - 1 - block.row),
  ];
  const [westM, northM] = [eastOf(sheet, block.column), northOf(sheet, block.row)];
  const offsetsOf = sheet.projection === 'tangent_plane' ? tangentOffsets(source, sheet) : offsetsOn(body, sheet);
  const found: number[] = [];
  let first = 0;
  for (const plants of sourcesOf(source)) {
    const { values, end, stride } = plantsWithin(plants, body, windowAround(body, sheet, block), spacingM);
    for (let at = 0; at < end; at += stride) {
      const offsets = offsetsOf(values[at + X], values[at + Y]);
      const [column, row] = [(offsets[0] - westM) / spacingM, (northM - offsets[1]) / spacingM];
      if (column >= 0 && row >= 0 && column < columns && row < rows)
        found.push(column, row, first + values[at + SPECIES], values[at + YAW], values[at + SCALE]);
    }
    first += speciesIn(plants).length;
  }
  return Float32Array.from(found);
}

/** NaN on the body's far side. */
function tangentOffsets({ body }: Source, sheet: Sheet) {
  const frame = modelFrameOf(body, sheet);
  return (x: number, y: number) => {
    const placed = frame.place({ x: Float64Array.of(x), y: Float64Array.of(y) }, new Float64Array(1));
    return placed.map((metres) => metres + 0 * placed[2]);
  };
}

/** For each species, a block's plants standing on the export's own triangles. None stands where there is no data. */
export function placedPlants(reader: SheetReader, block: Tile, speciesCount: number): Float64Array[] {
  const { sheet } = reader;
  const stored = reader.plants(block);
  const around = clippedTo({ ...block, width: block.width + 1, height: block.height + 1 }, sheet.grid);
  const heightsM = reader.heights(around, Number.NaN);
  const placed = Array.from({ length: speciesCount }, (): number[] => []);
  for (let at = 0; at < stored.length; at += STORED) {
    const [column, row] = [stored[at], stored[at + 1]];
    const [i, j] = [Math.min(column | 0, around.width - 2), Math.min(row | 0, around.height - 2)];
    const [u, v, corner] = [column - i, row - j, j * around.width + i];
    const upM =
      (1 - Math.max(u, v)) * heightsM[corner] +
      Math.abs(u - v) * heightsM[corner + (u > v ? 1 : around.width)] +
      Math.min(u, v) * heightsM[corner + around.width + 1];
    if (Number.isNaN(upM)) continue;
    const [eastM, northM] = [eastOf(sheet, block.column + column), northOf(sheet, block.row + row)];
    placed[stored[at + 2]].push(eastM, northM, upM, stored[at + 3], stored[at + 4]);
  }
  return placed.map((values) => Float64Array.from(values));
}
