/** A bake's ground: at a spacing finer than its cell, that of its tiles. */
import { join } from 'node:path';
import { readBake, readRivers } from '../../commands/painted/bakes.ts';
import type { Tile } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { clamp, lerp } from '../../core/math/curves.ts';
import type { Axes } from '../../core/math/points.ts';
import { openGeoTiff } from '../../formats/geotiff/read.ts';
import { CLASS_FILE } from '../../painting/bake/record.ts';
import { DiskFiles, diskFile } from '../../runtime/disk.ts';
import { copyShared, type Detail } from '../../scene/bake/maps.ts';
import { grown } from '../../scene/bake/patch.ts';
import { frameOf } from '../../scene/bake/sampled.ts';
import type { DetailSettings } from '../../scene/bake/settings.ts';
import { BEDROCK, Cover, ROCK, SAND, SOIL } from '../../terrain/cover.ts';
import { placesOf } from '../../terrain/ground.ts';
import { openDetail } from '../tiles/open.ts';
import { BakeMasks } from './bake-masks.ts';
import { encodedColours, mixedColours, weightsOf } from './paint.ts';
import type { Sheet } from './sheet.ts';
import type { Patch, Source, Wants } from './source.ts';

export interface BakeHandle {
  readonly folder: string;
  readonly settings: DetailSettings;
  /** Where the paths in layers start. */
  readonly filesFolder: string;
}

/** Each block is weathered with a margin of its own, so blocks are large. */
const WEATHERED_CELLS = 1280;
const PLAIN_BLOCK_SIDE = 254;
const [PLAIN_NS, PAINTING_NS, WEATHERING_NS] = [15, 130, 600];

/** Where each column and row lies among a grid's cell centres. */
const amongCells = ({ xs, ys }: Axes, cellM: number): Axes => ({
  xs: xs.map((x) => x / cellM - 0.5),
  ys: ys.map((y) => -y / cellM - 0.5),
});

function cellsUnder({ xs, ys }: Axes): Tile {
  const [column, row] = [Math.floor(xs[0]), Math.floor(ys[0])];
  const [right, bottom] = [Math.floor(xs[xs.length - 1]), Math.floor(ys[ys.length - 1])];
  return { column, row, width: right - column + 2, height: bottom - row + 2 };
}

/** Starts a cover with the shore's sand and rock, interpolated along straight lines. */
function layShore({ tile, sand, rock }: Detail, { xs, ys }: Axes, cover: Cover): void {
  const soil = cover.sharesOf(SOIL);
  for (const [material, levels] of [[SAND, sand] as const, [ROCK, rock] as const]) {
    const shares = cover.sharesOf(material);
    for (let j = 0, sample = 0; j < ys.length; j++) {
      const row = Math.floor(ys[j]);
      for (let i = 0; i < xs.length; i++, sample++) {
        const column = Math.floor(xs[i]);
        const at = (row - tile.row) * tile.width + column - tile.column;
        const above = lerp(levels[at], levels[at + 1], xs[i] - column);
        const below = lerp(levels[at + tile.width], levels[at + tile.width + 1], xs[i] - column);
        shares[sample] = lerp(above, below, ys[j] - row) / 255;
        soil[sample] -= shares[sample];
      }
    }
  }
}

export async function bakeSource(handle: BakeHandle, onWarning?: (message: string) => void): Promise<Source> {
  const { folder, settings } = handle;
  const { meta } = readBake(folder);
  const world = await openDetail(folder, settings, { files: new DiskFiles(handle.filesFolder), onWarning });
  const { ground } = world;
  const { width, height, cell_m: cellM } = meta.grid;
  const classes = await openGeoTiff(diskFile(join(folder, CLASS_FILE)));
  const masks = new BakeMasks(
    meta.legend,
    { width, height, period: width, read: (tile) => classes.read(0, tile) },
    cellM,
    readRivers(folder),
  );
  // A draft's cells may overrun the circumference, and its ground is then squeezed to fit.
  const widening = (width * cellM) / (world.grid.width * world.grid.cellM);
  const isWeathered = (spacingM: number) => settings.isDetailed && (spacingM < cellM || spacingM <= world.grid.cellM);

  function patchOf({ grid, spacingM }: Sheet, tile: Tile, wants: Wants): Patch {
    const around = grown(tile, 1);
    const places = placesOf(grid, around) as Axes;
    const cover = wants.masks && settings.isDetailed ? new Cover(around.width * around.height) : undefined;
    if (isWeathered(spacingM)) {
      const cells = amongCells(places, world.grid.cellM);
      const weathered = world.weather(cellsUnder(cells));
      if (cover) layShore(weathered, cells, cover);
    }
    // At any spacing over its cell, the ground is the bake alone.
    const aroundM = ground.heightsOn(grid, around, settings.isDetailed ? spacingM : Infinity, undefined, cover);
    const inner = (values: Float32Array | Float64Array) => {
      const out = new Float64Array(tile.width * tile.height);
      copyShared(values, around, out, tile);
      return out;
    };
    const heightsM = inner(aroundM);
    if (!wants.masks) return { heightsM, masks: [], colour: [] };
    const [sand, rock, bedrock] = [SAND, ROCK, BEDROCK].map((material) => cover && inner(cover.sharesOf(material)));
    for (let i = 0; rock && bedrock && i < rock.length; i++) rock[i] = Math.min(1, rock[i] + bedrock[i]);
    const [xs, ys] = [places.xs.slice(1, -1).map((x) => x * widening), places.ys.subarray(1, -1)];
    const { shares, water } = masks.paint({ xs, ys, spacingM, heightsM, aroundM, sand, rock });
    const colour = wants.colour ? encodedColours(mixedColours(masks.layers, shares), heightsM, water) : [];
    return { heightsM, masks: weightsOf(shares), colour };
  }

  return {
    body: ground.body,
    grids: [frameOf({ width, height, cellM }), frameOf(world.grid)],
    layers: masks.layers,
    ground,
    blockSide({ grid, spacingM }) {
      if (!isWeathered(spacingM)) return PLAIN_BLOCK_SIDE;
      const most = clamp(Math.floor((WEATHERED_CELLS * world.grid.cellM) / spacingM), 16, WEATHERED_CELLS);
      const longest = Math.max(grid.width, grid.height);
      return Math.ceil(longest / Math.ceil(longest / most));
    },
    costNs: (spacingM, wants) =>
      ground.costNs(spacingM) +
      (wants.masks ? PAINTING_NS : PLAIN_NS) +
      (isWeathered(spacingM) ? WEATHERING_NS * (spacingM / world.grid.cellM) ** 2 : 0),
    patchOf: (sheet, tile, wants) => scratch.scoped(() => patchOf(sheet, tile, wants)),
  };
}
