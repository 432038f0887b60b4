/** Reads a catalogue of craters or boulders, as our lists write it or as people save one. */
import { refuse, rewriteRefusal } from '../../../core/input/errors.ts';
import { extensionOf, type Files, readText } from '../../../core/input/files.ts';
import type { LayerContext } from '../../../terrain/layer.ts';
import type { ManualEntry } from '../entry.ts';
import { checkOnGround, checkSizeUnit } from './checks.ts';
import type { Kind } from './columns.ts';
import { isCraterstats, readCraterstats } from './craterstats.ts';
import { readCsv } from './csv.ts';
import { readJson } from './json.ts';
import { Placing } from './placing.ts';
import { AT, type CatalogueRows } from './rows.ts';

/** Just under the longest string that V8 holds. */
const MAX_MEGABYTES = 500;
/** A rock's height in its diameters, past which the column must be something else. */
const TALLEST = 5;

async function readRows(files: Files, path: string, placing: Placing): Promise<CatalogueRows> {
  const extension = extensionOf(path);
  if (extension === '.shp') return (await import('./shapefile.ts')).readShapefile(files, path, placing, MAX_MEGABYTES);
  if (['.zip', '.xlsx', '.xls', '.ods', '.gpkg', '.dbf', '.shx'].includes(extension))
    refuse([], `a ${extension} file is not read; name a .shp, or save it as CSV or GeoJSON`);
  const file = files.open(path);
  const text = readText(file, MAX_MEGABYTES);
  if (extension.endsWith('json') || /^\s*(\{|\[\s*\{)/.test(text)) return readJson(file.name, text, placing);
  const read = extension === '.scc' || extension === '.diam' || isCraterstats(text) ? readCraterstats : readCsv;
  return read(file.name, text.replace(/\r\n?/g, '\n'), placing);
}

function entryAt(values: Float64Array, at: number): ManualEntry {
  const given = (role: number) => (Number.isNaN(values[at + role]) ? undefined : values[at + role]);
  const diameter = values[at + AT.diameter];
  const age_gyr = given(AT.age_gyr) ?? 0;
  const again = given(AT.diameter_again) ?? diameter;
  // Catalogues put 0 for a height that was not measured.
  const height = given(AT.height) || undefined;
  const burial = given(AT.burial);
  if (!(diameter > 0 && diameter < Infinity)) refuse('diameter', `must be above 0, not ${diameter}`);
  if (!(Math.abs(again / diameter - 1) < 0.1))
    refuse([], `two columns both give diameter, as ${diameter} m and ${again} m; keep one`);
  if (!(age_gyr >= 0 && age_gyr < Infinity)) refuse('age_gyr', `must be at least 0, not ${age_gyr}`);
  if (height && !(height > 0 && height <= TALLEST * diameter))
    refuse('height', `${height} m is not that of a rock ${diameter} m wide; name a column of elevations "elevation"`);
  if (burial && !(burial > 0 && burial < 1)) refuse('burial', `must be a share from 0 to below 1, not ${burial}`);
  return { x: values[at + AT.x], y: values[at + AT.y], diameter, age_gyr, id: given(AT.id) ?? 0, height, burial };
}

/** Tells `expect` their number, then hands each feature to `add`, in surface coordinates. What `add` refuses is reported at the feature's line. */
export async function readCatalogue(
  path: string,
  kind: Kind,
  context: LayerContext,
  add: (entry: ManualEntry) => void,
  expect: (rows: number) => void,
) {
  const placing = new Placing(kind, context.body);
  const rows = await readRows(context.inputs.files, path, placing);
  const { values, end, stride } = rows.table;
  if (end === 0) return context.warn(`${path} lists no ${kind}`);
  expect(end / stride);
  let at = 0;
  const addAll = () => {
    for (; at < end; at += stride) {
      if (values[at + AT.inDegrees]) {
        rows.hasDegrees = true;
        const [x, y] = [values[at + AT.x], values[at + AT.y]];
        if (Math.abs(y) > 90) refuse('y', `is a latitude, so must be from -90 to 90, not ${y}`);
        if (Math.abs(x) > 720) refuse('x', `is a longitude, so cannot be ${x}`);
        values.set(
          placing.fromDegrees?.([x, y]) ?? refuse([], 'is in degrees, but the ground is in metres'),
          at + AT.x,
        );
      }
      // A place that the ground's map does not reach is on the far side of the body.
      if (!Number.isNaN(values[at + AT.x])) add(entryAt(values, at));
    }
  };
  rewriteRefusal(addAll, ({ message }) => rows.refuse(at, message));
  if (kind === 'craters') checkSizeUnit(rows, placing);
  checkOnGround(rows, placing, context.beneath);
}
