import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { forEachBatch } from '../../surface/batch.ts';
import { BEDROCK, Cover, ROCK, SAND } from '../../terrain/cover.ts';
import type { FieldName } from '../../terrain/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import { spacingOf } from '../../terrain/region.ts';

export const DETAIL_MAPS = ['flow', 'wear', 'deposit', 'sand', 'rock'] as const;
const MAPPED_FIELDS = { flow: 'flow', wear: 'wear', deposit: 'sediment' } as const;

/** Detailed ground over a tile of the detail grid, row by row from the north-west. */
export interface Detail extends Record<(typeof DETAIL_MAPS)[number], Uint8Array> {
  readonly tile: Tile;
  readonly heightsM: Float32Array;
}

export function blankDetail(tile: Tile): Detail {
  const cells = tile.width * tile.height;
  const [flow, wear, deposit, sand, rock] = DETAIL_MAPS.map(() => new Uint8Array(cells));
  return { tile, heightsM: new Float32Array(cells), flow, wear, deposit, sand, rock };
}

type Values = Uint8Array | Float32Array | Float64Array;

/** Copies the cells that two tiles share, or only those of them that lie in `part`. */
export function copyShared(from: Values, fromTile: Tile, to: Values, toTile: Tile, part = toTile): void {
  const tiles = [fromTile, toTile, part];
  const left = Math.max(...tiles.map(({ column }) => column));
  const width = Math.min(...tiles.map((tile) => tile.column + tile.width)) - left;
  const bottom = Math.min(...tiles.map(({ row, height }) => row + height));
  for (let row = Math.max(fromTile.row, toTile.row, part.row); row < bottom && width > 0; row++) {
    const start = (row - fromTile.row) * fromTile.width + left - fromTile.column;
    to.set(from.subarray(start, start + width), (row - toTile.row) * toTile.width + left - toTile.column);
  }
}

export function copyDetail(from: Detail, to: Detail, part?: Tile): void {
  for (const key of ['heightsM', ...DETAIL_MAPS] as const) copyShared(from[key], from.tile, to[key], to.tile, part);
}

/** A tile cut evenly into pieces no more than `side` cells across. */
export function piecesOf({ column, row, width, height }: Tile, side: number): Tile[] {
  const cuts = (length: number) => {
    const count = Math.ceil(length / side);
    const edge = (index: number) => Math.floor((index * length) / count);
    return Array.from({ length: count }, (_, index) => [edge(index), edge(index + 1) - edge(index)]);
  };
  return cuts(height).flatMap(([y, rows]) =>
    cuts(width).map(([x, columns]) => ({ column: column + x, row: row + y, width: columns, height: rows })),
  );
}

/** A ground over a tile of a grid, with the maps that a detail tile has. A depth's level is 255 √(depth / cell). */
export function detailOn(ground: Ground, grid: Grid, tile: Tile): Detail {
  const detail = blankDetail(tile);
  const spacingM = spacingOf(grid, ground.body);
  forEachBatch(ground, grid, tile, spacingM, (samples, part) => {
    const place = { ...part, column: tile.column + part.column, row: tile.row + part.row };
    const cover = new Cover(samples.count, samples.scratch);
    copyShared(ground.evaluate(samples, cover), place, detail.heightsM, tile);
    const levels = scratch.array(Float32Array, samples.count);
    for (const [map, name] of Object.entries(MAPPED_FIELDS) as [keyof typeof MAPPED_FIELDS, FieldName][]) {
      const field = ground.field(name);
      if (!field) continue;
      field(samples, levels);
      const isDepth = map !== 'flow';
      for (let i = 0; i < levels.length; i++)
        levels[i] = 255 * Math.min(1, isDepth ? Math.sqrt(levels[i] / spacingM) : levels[i]) + 0.5;
      copyShared(levels, place, detail[map], tile);
    }
    const [sand, rock, bedrock] = [SAND, ROCK, BEDROCK].map((material) => cover.sharesOf(material));
    for (let i = 0; i < sand.length; i++) {
      sand[i] = 255 * sand[i] + 0.5;
      rock[i] = 255 * Math.min(1, rock[i] + bedrock[i]) + 0.5;
    }
    copyShared(sand, place, detail.sand, tile);
    copyShared(rock, place, detail.rock, tile);
  });
  return detail;
}
