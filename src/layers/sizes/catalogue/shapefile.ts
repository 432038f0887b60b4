/// <reference path="./shpjs.d.ts" />
import { parseDbf, parseShp } from 'shpjs';
import { InputError } from '../../../core/input/errors.ts';
import { type Files, pathBeside, readText } from '../../../core/input/files.ts';
import { readFeatures } from './features.ts';
import type { Placing } from './placing.ts';
import { RecordReader } from './records.ts';
import { CatalogueRows } from './rows.ts';

const SHP_CODE = 9994;
const DELETED = '*'.charCodeAt(0);

/** A .shp with the .dbf and .prj beside it. */
export function readShapefile(files: Files, path: string, placing: Placing, limitMegabytes: number) {
  const beside = (extension: string) => {
    const found = pathBeside(files, path, extension);
    return found === undefined ? undefined : files.open(found);
  };
  const [shp, dbf, prj] = [files.open(path), beside('.dbf'), beside('.prj')];
  const file = shp.name;
  if (!dbf) throw new InputError('its .dbf, which holds the columns, must lie beside it', { file });
  if (shp.size + dbf.size > limitMegabytes * 2 ** 20)
    throw new InputError(`larger than the limit of ${limitMegabytes} MB for this kind of file`, { file });
  const [shapes, table] = [shp, dbf].map((each) => new DataView(new Uint8Array(each.read(0, each.size)).buffer));
  const parsed = parse(shapes, table);
  if (!parsed) throw new InputError('this or its .dbf is damaged, cut short, or not of a shapefile', { file });
  const rows = new CatalogueRows(file);
  const reader = new RecordReader(rows, placing, () => ({ file: dbf.name }), true);
  return readFeatures(parsed, prj && readText(prj, 1), reader, placing);
}

function parse(shapes: DataView, table: DataView) {
  try {
    const [count, headerBytes, rowBytes] = [
      table.getUint32(4, true),
      table.getUint16(8, true),
      table.getUint16(10, true),
    ];
    if (shapes.getInt32(0) !== SHP_CODE || 2 * shapes.getInt32(24) > shapes.byteLength) return undefined;
    if (rowBytes === 0 || headerBytes + count * rowBytes > table.byteLength) return undefined;
    const [geometries, records] = [parseShp(shapes), parseDbf(table)];
    if (geometries.length !== count) return undefined;
    // A GIS marks a deleted row and leaves it in the file, which the library does not notice.
    return geometries
      .map((geometry, index) => ({ geometry, properties: records[index] }))
      .filter((_, index) => table.getUint8(headerBytes + index * rowBytes) !== DELETED);
  } catch {
    return undefined;
  }
}
