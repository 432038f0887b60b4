/** What GDAL and a GIS leave beside a raster. They go on showing it after the raster has changed. */
import { existsSync, readFileSync } from 'node:fs';
import { extensionOf } from '../core/input/files.ts';
import { onFile } from './disk.ts';
import { targetOf } from './paths.ts';
import { freeName, place, remove } from './placing.ts';

const RASTERS = ['.tif', '.tiff', '.png', '.exr'];
const ENDINGS = ['.ovr', '.ovr.aux.xml', '.aux.xml'];

/** The parts of an .aux.xml that are worked out from the cells, and the bare tags round them. */
const DERIVED = [
  /<Histograms>.*?<\/Histograms>/gs,
  /<MDI key="STATISTICS_\w+">[^<]*<\/MDI>/g,
  /<Metadata domain="IMAGE_STRUCTURE">.*?<\/Metadata>/gs,
  /<\/?(\?xml|PAMDataset|PAMRasterBand|Metadata)\b[^>]*>/g,
];

function isDerived(path: string): boolean {
  if (path.endsWith('.ovr')) return true;
  const text = onFile(path, () => readFileSync(path, 'utf8'));
  return DERIVED.reduce((rest, pattern) => rest.replace(pattern, ''), text).trim() === '';
}

export const sidecarsOf = (path: string): string[] =>
  RASTERS.includes(extensionOf(path))
    ? [...new Set([path, targetOf(path)])].flatMap((name) => ENDINGS.map((ending) => name + ending)).filter(existsSync)
    : [];

/** Overviews and statistics are deleted. A file that holds anything else may hold a person's work, and is renamed. */
export async function retireSidecar(path: string, onWarning?: (message: string) => void): Promise<void> {
  if (isDerived(path)) return remove(path);
  const aside = freeName(path, 'old');
  await place({ temporary: path, path: aside });
  onWarning?.(`${path} described the earlier raster, and is now ${aside}`);
}
