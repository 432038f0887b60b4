/** GDAL's own tags: the no-data value, and each band's scale, offset, unit and name. */
import { type Crs, hasVerticalCrs } from './crs.ts';
import type { Directory } from './directory.ts';
import { unsupported } from './faults.ts';

/** A number as C prints one on any system and in any locale: `-1.#INF`, `nan` and `0,5` are all met. */
export function parseNumber(text: string): number | undefined {
  if (/nan|#ind/i.test(text)) return Number.NaN;
  if (/inf/i.test(text)) return text.includes('-') ? -Infinity : Infinity;
  const value = Number(text.replace(',', '.'));
  return Number.isNaN(value) || text.trim() === '' ? undefined : value;
}

export function readNoData(tags: Directory): number | undefined {
  const text = tags.text('GdalNoData').trim();
  const value = parseNumber(text);
  if (value !== undefined || text === '') return value;
  const feature = `the no-data value ${JSON.stringify(text.slice(0, 40))}`;
  throw unsupported(tags.file, feature, 'gdal_translate -a_nodata <a number or none>');
}

/** Rounded as the cells are, so that the two match in any reader. */
export const noDataText = (noData: number): string =>
  String(Math.fround(noData)).replace('Infinity', 'inf').toLowerCase();

/** Scales, offsets and units by band, where the file gives them. */
export type Scaling = Record<'scale' | 'offset', Map<number, number>> & { unit: Map<number, string> };

export function readScaling(tags: Directory, bandCount: number, crs: Crs | undefined): Scaling {
  const scaling: Scaling = { scale: new Map(), offset: new Map(), unit: new Map() };
  for (const [, attributes, text] of tags.text('GdalMetadata').matchAll(/<Item\b([^<>]*)>([^<]*)/g)) {
    const role = /\brole\s*=\s*["'](scale|offset|unittype)["']/i.exec(attributes)?.[1].toLowerCase();
    const band = /\bsample\s*=\s*["'](\d+)["']/.exec(attributes)?.[1];
    if (band && role === 'unittype') scaling.unit.set(Number(band), unescapeXml(unescapeXml(text)).trim());
    if (!band || (role !== 'scale' && role !== 'offset')) continue;
    const value = parseNumber(text);
    if (value === undefined || !Number.isFinite(value)) {
      const feature = `the band ${role} ${JSON.stringify(text.slice(0, 40))}`;
      throw unsupported(tags.file, feature, `gdal_translate -a_${role} <a number>`);
    }
    scaling[role].set(Number(band), value);
  }

  // With a vertical CRS, GDAL keeps a lone band's scale and offset as the z of the placement tags instead.
  const scaleZ = tags.numbers('ModelPixelScale')[2];
  const [, , sampleZ = 0, , , worldZ = 0] = tags.numbers('ModelTiepoint');
  if (bandCount === 1 && scaling.scale.size + scaling.offset.size === 0 && hasVerticalCrs(crs) && scaleZ) {
    scaling.scale.set(0, scaleZ);
    scaling.offset.set(0, worldZ - sampleZ * scaleZ);
  }
  return scaling;
}

const escapeXml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
export const unescapeXml = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot|apos);/g, (_, name) => ENTITIES[name]);

export function bandNamesXml(names: readonly string[]): string {
  // GDAL unescapes an item's text once more after parsing it.
  const items = names.map(
    (name, band) => `<Item name="DESCRIPTION" sample="${band}" role="description">${escapeXml(escapeXml(name))}</Item>`,
  );
  return `<GDALMetadata>${items.join('')}</GDALMetadata>`;
}
