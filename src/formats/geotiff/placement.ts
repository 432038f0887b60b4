/** Between a transform and the tags that place a raster, by GDAL's reading of them. */
import type { GeoTransform } from '../../core/geometry/grid.ts';
import { type Crs, isPixelPoint } from './crs.ts';
import type { Directory } from './directory.ts';
import { damaged, unsupported } from './faults.ts';
import type { Tag } from './tags.ts';

/** Moves the origin along the cells' diagonal. */
export const shifted = ([x, a, b, y, c, d]: GeoTransform, cells: number): GeoTransform => [
  x + cells * (a + b),
  a,
  b,
  y + cells * (c + d),
  c,
  d,
];

function storedTransform(tags: Directory): GeoTransform | undefined {
  const [scaleX, scaleY] = tags.numbers('ModelPixelScale');
  const tiepoints = tags.numbers('ModelTiepoint');
  if (scaleX && scaleY && tiepoints.length >= 6) {
    const [column, row, , x, y] = tiepoints;
    // Some writers store the height of a north-up cell as negative, so GDAL ignores the sign.
    const cellHeight = Math.abs(scaleY);
    return [x - column * scaleX, scaleX, 0, y + row * cellHeight, 0, -cellHeight];
  }
  if (tags.has('ModelTransformation')) {
    const matrix = tags.numbers('ModelTransformation');
    return [matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]];
  }
  if (tiepoints.length > 0 || tags.has('RpcCoefficients')) {
    throw unsupported(tags.file, 'a raster placed only by control points or a camera model', 'gdalwarp');
  }
  return undefined;
}

export function isPlacement(transform: GeoTransform): boolean {
  const cellArea = transform[1] * transform[5] - transform[2] * transform[4];
  return cellArea !== 0 && [cellArea, ...transform].every(Number.isFinite);
}

export function readTransform(tags: Directory, crs: Crs | undefined): GeoTransform | undefined {
  const stored = storedTransform(tags);
  if (!stored) return undefined;
  const transform = isPixelPoint(crs) ? shifted(stored, -0.5) : stored;
  if (!isPlacement(transform)) {
    throw damaged(tags.file, 'its georeferencing gives cells no size or no place');
  }
  return transform;
}

export function placementTags(transform: GeoTransform, crs: Crs | undefined): [Tag, number[]][] {
  const [x, a, b, y, c, d] = isPixelPoint(crs) ? shifted(transform, 0.5) : transform;
  const isNorthUp = b === 0 && c === 0 && a > 0 && d < 0;
  if (!isNorthUp) return [['ModelTransformation', [a, b, 0, x, c, d, 0, y, 0, 0, 0, 0, 0, 0, 0, 1]]];
  return [
    ['ModelPixelScale', [a, -d, 0]],
    ['ModelTiepoint', [0, 0, 0, x, y, 0]],
  ];
}
