/** A bake's own picture of its heights at a quarter of the size, which spares a far view the whole GeoTIFF. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { InputFile } from '../../core/input/files.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import { loadInflate } from '../../formats/geotiff/zlib.ts';
import { readGrey16 } from '../../formats/read-png.ts';
import type { BakeMeta } from '../../painting/bake/meta.ts';
import { FIRST_FACTOR, type StoredLevel } from './levels.ts';

export async function quarterLevel(
  file: InputFile,
  { grid, field, manifest }: BakeMeta,
): Promise<StoredLevel | undefined> {
  // The first release noted no range for its pictures, and clipped them to the manifest's.
  const rangeM = field?.png_range_m ?? (field?.clipped_share === 0 ? manifest.planet.elevation_range_m : undefined);
  if (!rangeM) return undefined;
  const [lowM, highM] = rangeM;
  const inflate = await loadInflate();
  const [width, height] = [grid.width, grid.height].map((cells) => Math.ceil(cells / FIRST_FACTOR));
  let picture: { levels: Uint16Array | undefined } | undefined;
  return (tile: Tile) => {
    picture ??= { levels: readGrey16(file.read(0, file.size), { width, height }, inflate) };
    const { levels } = picture;
    if (!levels) return undefined;
    // The picture's last column and row may hang over the edge, where the level's cells fit exactly.
    const placesOf = (first: number, count: number, cells: number, pixels: number) =>
      new Float64Array(count).map((_, i) =>
        clamp(((first + i + 0.5) * cells) / (pixels * FIRST_FACTOR) - 0.5, 0, pixels - 1),
      );
    const [xs, ys] = [
      placesOf(tile.column, tile.width, grid.width, width),
      placesOf(tile.row, tile.height, grid.height, height),
    ];
    const along = (row: number, x: number) =>
      lerp(levels[row * width + Math.floor(x)], levels[row * width + Math.ceil(x)], x - Math.floor(x));
    const out = new Float32Array(tile.width * tile.height);
    for (let j = 0, cell = 0; j < ys.length; j++) {
      for (let i = 0; i < xs.length; i++)
        out[cell++] = lerp(
          lowM,
          highM,
          lerp(along(Math.floor(ys[j]), xs[i]), along(Math.ceil(ys[j]), xs[i]), ys[j] - Math.floor(ys[j])) / 65_535,
        );
    }
    return out;
  };
}
