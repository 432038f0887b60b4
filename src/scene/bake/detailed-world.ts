/** Detailed ground as a pure function of a bake and its settings: any window gives the same bits. */

import { byteLengthOf, Cache } from '../../core/cache.ts';
import { type Tile, windowOf } from '../../core/geometry/grid.ts';
import { within } from '../../core/input/errors.ts';
import { validate } from '../../core/input/validate.ts';
import { scratch } from '../../core/kernels/memory.ts';
import { wrap } from '../../core/math/curves.ts';
import { layerSchema } from '../../layers/index.ts';
import type { PlanetGrid } from '../../painting/shape/grid.ts';
import { BEDROCK, Cover, ROCK, SAND, SOIL } from '../../terrain/cover.ts';
import { checkFeatureCount } from '../../terrain/features/source.ts';
import { Ground } from '../../terrain/ground.ts';
import { APRON, BLOCK } from '../../terrain/raster/blocks.ts';
import { type LayerSetting, layerContext, withLayers } from './layers.ts';
import { blankDetail, copyDetail, copyShared, type Detail, piecesOf } from './maps.ts';
import { type BakeSource, grown, readCylinder } from './patch.ts';
import { STRATA } from './relief.ts';
import { ALIGNMENT_CELLS, cylinderSampler, frameOf, PLANE } from './sampled.ts';
import type { DetailSettings } from './settings.ts';
import { Weathering } from './weathering.ts';

/** The side of the most that is weathered at once. Larger pieces waste less on margins, and take more memory. */
const PIECE_CELLS = 1280;

export class DetailedWorld {
  /** Heights at any points, in the frame of the bake's GeoTIFF. From the bake's own spacing up, it has no detail but layers. */
  ground: Ground;
  private readonly blocks = new Cache<string, Float32Array>(byteLengthOf);
  /** The weathered ground that layers are being put on. */
  private current: Detail | undefined;

  private constructor(
    bake: BakeSource,
    readonly grid: PlanetGrid,
    private readonly weathering: Weathering,
  ) {
    const coarse = cylinderSampler(bake.grid, bake.circumferenceM, 'cubic', (tile) => readCylinder(bake.heights, tile));
    const fine = cylinderSampler(grid, bake.circumferenceM, 'cubic', (tile) => this.weathered(tile));
    this.ground = new Ground(PLANE, {
      grid: frameOf(grid),
      sample(samples, heights) {
        const isCoarse = samples.spacingM >= bake.grid.cellM && samples.spacingM > grid.cellM;
        (isCoarse ? coarse : fine).sample(samples, heights);
      },
    });
  }

  static async create(bake: BakeSource, grid: PlanetGrid, settings: DetailSettings, setting: LayerSetting) {
    const beds = validate(layerSchema(), { ...STRATA, seed: bake.seed });
    const strata = await layerContext(new Ground(PLANE, undefined), setting).createLayer(beds);
    const world = new DetailedWorld(bake, grid, new Weathering(bake, grid, settings, strata));
    if (settings.isDetailed) world.ground = await withLayers(world.ground, bake, settings, setting);
    return world;
  }

  /** Any rectangle of cells. Columns wrap round the world, and the ground runs on past the poles. */
  window(tile: Tile): Detail {
    const detail = blankDetail(tile);
    if (this.ground.layers.length === 0) {
      for (const piece of piecesOf(tile, PIECE_CELLS)) this.weathering.fill(piece, detail);
      return detail;
    }
    // Layers see each cell at one place only, however the window reached it.
    const { width } = this.grid;
    for (let column = tile.column, run = 0; column < tile.column + tile.width; column += run) {
      const inWorld = wrap(column, width);
      run = Math.min(tile.column + tile.width - column, width - inWorld);
      const turned = { ...detail, tile: { ...tile, column: tile.column + inWorld - column } };
      for (const piece of piecesOf({ ...tile, column: inWorld, width: run }, PIECE_CELLS)) {
        within(['pipeline', 'detail', 'layers'], () => copyDetail(this.layered(piece), turned));
      }
    }
    return detail;
  }

  /** Refuses layers that would place more features on a tile than can be held. */
  checkFeatures({ width, height }: Tile): void {
    const window = windowOf(frameOf({ ...this.grid, width, height }));
    for (const [index, { features = [] }] of this.ground.layers.entries()) {
      within(['pipeline', 'detail', 'layers', index], () => {
        for (const source of features) checkFeatureCount(source.kind, source.expectedCount(window, this.grid.cellM));
      });
    }
  }

  /** Weathers some cells and those around them in one go. `ground` then reads that, until the next call. */
  weather(piece: Tile): Detail {
    // Features just outside stand on ground that is not.
    const weathered = blankDetail(grown(blocksOver(piece), APRON + (this.ground.layers.length > 0 ? BLOCK : 0)));
    this.current = this.weathering.fill(weathered.tile, weathered);
    return weathered;
  }

  /** Layers are given whole blocks of the world, so that they take the same path to each cell in any window. */
  private layered(piece: Tile): Detail {
    const blocks = blocksOver(piece);
    const weathered = this.weather(piece);
    const detail = blankDetail(piece);
    copyDetail(weathered, detail);
    for (const block of piecesOf(blocks, BLOCK)) scratch.scoped(() => this.layBlock(block, weathered, detail));
    return detail;
  }

  private layBlock(block: Tile, weathered: Detail, out: Detail): void {
    const cover = new Cover(BLOCK * BLOCK, scratch);
    const [soil, sand, rock, bedrock] = [SOIL, SAND, ROCK, BEDROCK].map((material) => cover.sharesOf(material));
    copyShared(weathered.sand, weathered.tile, sand, block);
    copyShared(weathered.rock, weathered.tile, rock, block);
    for (let i = 0; i < soil.length; i++) {
      sand[i] /= 255;
      rock[i] /= 255;
      soil[i] = 1 - sand[i] - rock[i];
    }
    const heightsM = this.ground.heightsOn(frameOf(this.grid), block, this.grid.cellM, undefined, cover);
    for (let i = 0; i < soil.length; i++) {
      sand[i] = 255 * sand[i] + 0.5;
      rock[i] = 255 * Math.min(1, rock[i] + bedrock[i]) + 0.5;
    }
    copyShared(heightsM, block, out.heightsM, out.tile);
    copyShared(sand, block, out.sand, out.tile);
    copyShared(rock, block, out.rock, out.tile);
  }

  /** The heights beneath the layers, over one of a sampler's blocks. */
  private weathered(tile: Tile): Float64Array {
    const out = new Float64Array(tile.width * tile.height);
    if (this.current && holds(this.current.tile, tile)) {
      copyShared(this.current.heightsM, this.current.tile, out, tile);
      return out;
    }
    const side = ALIGNMENT_CELLS;
    const [column, row] = [tile.column, tile.row].map((first) => side * Math.floor((first + APRON) / side));
    const block = grown({ column, row, width: side, height: side }, APRON);
    const key = `${column},${row}`;
    const heightsM =
      this.blocks.get(key) ?? this.blocks.set(key, this.weathering.fill(block, blankDetail(block)).heightsM);
    copyShared(heightsM, block, out, tile);
    return out;
  }
}

function blocksOver(piece: Tile): Tile {
  const [column, row] = [piece.column, piece.row].map((first) => BLOCK * Math.floor(first / BLOCK));
  const width = BLOCK * Math.ceil((piece.column + piece.width - column) / BLOCK);
  const height = BLOCK * Math.ceil((piece.row + piece.height - row) / BLOCK);
  return { column, row, width, height };
}

const holds = (outer: Tile, inner: Tile): boolean =>
  inner.column >= outer.column &&
  inner.row >= outer.row &&
  inner.column + inner.width <= outer.column + outer.width &&
  inner.row + inner.height <= outer.row + outer.height;
