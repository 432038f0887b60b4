/** Heights packed into the three bytes of a colour, as web maps serve them. */
import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { SAMPLE_FORMATS } from '../../formats/geotiff/tags.ts';
import type { RasterFile } from '../../formats/raster/file.ts';
import { surveyOf } from './survey.ts';

/** Height = (65536 R + 256 G + B) / `perMetre` + `zeroM`. Every height on Earth has its red in `reds`. */
const PACKINGS = {
  terrain_rgb: { perMetre: 10, zeroM: -10_000, reds: [0, 2] },
  terrarium: { perMetre: 256, zeroM: -32_768, reds: [85, 162] },
};

export type Packing = keyof typeof PACKINGS;
export type Encoding = Packing | 'plain';

const HALF_WORLD_M = Math.PI * 6_378_137;
/** Where packed heights step in red, green swings the other way by much; in a photograph the two move together. */
const LEAST_SWING = 32;

export const holdsColours = ({ bandCount, cellType }: RasterFile): boolean =>
  bandCount >= 3 && cellType.bits === 8 && cellType.format === SAMPLE_FORMATS.unsigned;

/** Neither packing has a value for no data, so voids are left black. */
export function unpacked(file: RasterFile, packing: Packing): (tile: Tile) => Float64Array {
  const { perMetre, zeroM } = PACKINGS[packing];
  return (tile) => {
    const [red, green, blue] = [0, 1, 2].map((band) => file.read(band, tile));
    return red.map((high, i) => (65_536 * high + 256 * green[i] + blue[i] || Number.NaN) / perMetre + zeroM);
  };
}

/** Nothing in a file says how it is packed, so this goes by its colours, and refuses those of a mere picture. */
export function encodingOf(file: RasterFile): Encoding {
  if (!holdsColours(file)) return 'plain';
  let [isGrey, lowest, highest, steps, swing] = [true, Infinity, -Infinity, 0, 0];
  for (const tile of surveyOf(file.grid)) {
    const [red, green, blue] = [0, 1, 2].map((band) => file.read(band, tile));
    for (let i = 0; i < red.length; i++) {
      if (!(red[i] + green[i] + blue[i] > 0)) continue;
      isGrey &&= red[i] === green[i] && red[i] === blue[i];
      [lowest, highest] = [Math.min(lowest, red[i]), Math.max(highest, red[i])];
      for (const before of [i % tile.width > 0 ? i - 1 : -1, i - tile.width]) {
        if (!(red[before] + green[before] + blue[before] > 0) || red[before] === red[i]) continue;
        steps++;
        swing += Math.sign(red[before] - red[i]) * (green[i] - green[before]);
      }
    }
  }
  if (lowest <= highest) {
    if (isGrey) return 'plain';
    for (const [packing, { reds }] of Object.entries(PACKINGS))
      if (lowest >= reds[0] && highest <= reds[1] && swing >= LEAST_SWING * steps) return packing as Packing;
  }
  return refuse(
    'encoding',
    `${file.name} is a colour picture, and does not look like heights packed as RGB; if it is, say "terrain_rgb" or "terrarium", or say "plain" to take one band as it is`,
  );
}

/** Where a web map's tile lies in Web Mercator, if its path ends in its zoom, column and row. */
export function webTileGrid(path: string, { width, height }: Grid): Grid | undefined {
  const [zoom, column, row] =
    /(?:^|\D)(\d\d?)[/\\_-](\d+)[/\\_-](\d+)(?:@2x)?\.\w+$/.exec(path)?.slice(1).map(Number) ?? [];
  if (!(zoom <= 30 && Math.max(column, row) < 2 ** zoom) || width !== height || Math.log2(width) % 1 !== 0)
    return undefined;
  const side = (2 * HALF_WORLD_M) / 2 ** zoom;
  return {
    width,
    height,
    transform: [column * side - HALF_WORLD_M, side / width, 0, HALF_WORLD_M - row * side, 0, -side / width],
  };
}
