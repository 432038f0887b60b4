/** Tells a drawn map from a heightmap and a DEM, and draws each small. */
import { basename, dirname } from 'node:path';
import sharp from 'sharp';
import { cellSides, middleOf, xAt, yAt } from '../../../core/geometry/grid.ts';
import { png } from '../../../formats/png.ts';
import type { RasterFile } from '../../../formats/raster/file.ts';
import { openRasterFiles } from '../../../formats/raster/open.ts';
import { DiskFiles } from '../../../runtime/disk.ts';
import { hillshadeGreys, sunlightOn } from '../../../surface/hillshade.ts';
import { groundSidesM } from '../../../terrain/bodies/geography.ts';
import { planetOfRadius } from '../../../terrain/bodies/planets.ts';
import { projectionOfFile } from '../../../terrain/raster/placement.ts';
import { type DemPlace, type Looked, PLACE_CELLS } from '../../shared/dropped-messages.ts';

const SIDE_PX = 440;
/** A map that is drawn in greys has fewer. */
const LEAST_GREYS = 48;
const SUN = { azimuthDegrees: 315, elevationDegrees: 45 };
const BODIES: Record<string, DemPlace['body']> = { Moon: 'moon', Mars: 'mars', Earth: 'earth' };

const dataUrl = (bytes: Buffer) => `data:image/png;base64,${bytes.toString('base64')}`;

/** Nothing for a file that is no picture, or is one of measured heights. */
async function asPicture(path: string): Promise<Looked | undefined> {
  // A file that libvips keeps open cannot be moved or deleted on Windows.
  sharp.cache({ files: 0 });
  const opened = sharp(path, { limitInputPixels: false });
  const { width, height, format, channels } = (await opened.metadata().catch(() => undefined)) ?? {};
  if (!width || !height || (format === 'tiff' && Number(channels) < 3)) return undefined;
  const small = opened
    .resize(SIDE_PX, SIDE_PX, { fit: 'inside', kernel: 'nearest' })
    .removeAlpha()
    .toColourspace('srgb');
  const { data, info } = await small.raw().toBuffer({ resolveWithObject: true });
  const isGrey = data.every((level, at) => level === data[at - (at % 3)]);
  const kind = isGrey && new Set(data).size >= LEAST_GREYS ? 'heightmap' : 'map';
  return { kind, width, height, picture: dataUrl(png(info, 'rgb', data)) };
}

function shaded({ grid, read, scaleOf }: RasterFile, cellM: number): string {
  const step = Math.ceil(Math.max(grid.width, grid.height) / SIDE_PX);
  const [width, height] = [grid.width, grid.height].map((side) => Math.max(1, Math.floor(side / step)));
  const heightsM = new Float32Array(width * height);
  const middleOfPixel = (pixel: number, pixels: number, cells: number) => Math.floor(((pixel + 0.5) * cells) / pixels);
  for (let row = 0; row < height; row++) {
    const stored = read(0, { column: 0, row: middleOfPixel(row, height, grid.height), width: grid.width, height: 1 });
    for (let column = 0; column < width; column++)
      heightsM[row * width + column] = scaleOf(0) * stored[middleOfPixel(column, width, grid.width)];
  }
  return dataUrl(png({ width, height }, 'grey', hillshadeGreys(sunlightOn(heightsM, width, step * cellM, SUN))));
}

export async function lookAt(path: string): Promise<Looked> {
  const picture = await asPicture(path);
  if (picture) return picture;
  const [file] = await openRasterFiles(basename(path), new DiskFiles(dirname(path)), null);
  const { grid } = file;
  const { width, height } = grid;
  const projection = await projectionOfFile(file);
  const [cellM] = projection ? groundSidesM(grid, projection, ...middleOf(grid)) : cellSides(grid);
  const body = projection && BODIES[planetOfRadius(projection.radiiM[0]) ?? ''];
  const nodeAt = (node: number): [number, number] => {
    const [column, row] = [(node % (PLACE_CELLS + 1)) * width, Math.floor(node / (PLACE_CELLS + 1)) * height].map(
      (at) => at / PLACE_CELLS,
    );
    const [longitude, latitude] = projection?.toLonLat(xAt(grid, column, row), yAt(grid, column, row)) ?? [0, 0];
    return [longitude, latitude];
  };
  return {
    kind: file.isPicture ? 'heightmap' : 'dem',
    width,
    height,
    picture: shaded(file, cellM),
    widthKm: file.georeferenced ? Number(((width * cellM) / 1000).toPrecision(4)) : undefined,
    place: body && { body, nodes: Array.from({ length: (PLACE_CELLS + 1) ** 2 }, (_, node) => nodeAt(node)) },
  };
}
