/**
 * Grids fixed to the world, each made from its parent by a fixed number of local passes. A cell depends only on cells
 * within a known reach, so it is the same whatever was asked for first.
 */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { type StencilJob, stencilOf } from '../../core/kernels/stencil/stencil.ts';
import { lerp, wrap } from '../../core/math/curves.ts';
import { mix, mixWide, uniform } from '../../core/math/hash.ts';
import { type Brief, finerDesign, type LevelDesign, sourceDesign } from './design.ts';
import { PLANES } from './formulas.ts';
import { joined } from './joins.ts';
import {
  BLOCK_SIDE,
  halved,
  inWholePatches,
  type LevelGrid,
  type Make,
  MOST_SIDE,
  Patches,
  planeOf,
} from './patches.ts';
import type { Guides, Source } from './source.ts';

/** A block takes its datum from so many levels up, where the cell under its middle is one that it needs anyway. */
const DATUM_LEVELS = 4;
/** The levels above those have one datum, and no need of blocks. */
const SHARED_DATUM_SIDE = 2 ** 30;
/** They hold all but a sixty-fourth of the cells. */
const PASSING_LEVELS = 3;
/** Beds on cliffs are about this many cells thick, which differs from level to level. */
const [THINNEST_BED, THICKEST_BED] = [3, 4.5];
const AMPLE_CELLS = 1e6;

export class Pyramid {
  private readonly levels: Patches[] = [];

  constructor(
    readonly source: Source,
    readonly brief: Brief,
    private readonly seed: number,
  ) {}

  level(index: number): Patches {
    this.levels[index] ??= index === 0 ? this.sourceLevel() : this.finerLevel(index);
    return this.levels[index];
  }

  /**
   * Tells a level of a tile that is about to be read, and the levels above of what that needs. A long sweep also says
   * from which row down it is still wanted, so that the levels that hold most of its cells need not keep them.
   */
  expect(level: number, tile: Tile, fromRow?: number, depth = 0): void {
    const expected = inWholePatches(tile);
    this.level(level).expect(expected, depth < PASSING_LEVELS && level > 0 ? fromRow : undefined);
    if (level === 0) return;
    const { plan } = stencilOf(finerDesign(this.brief, level).recipe, MOST_SIDE, this.source.beneath.scratch);
    const margin = Math.max(...[...plan.inputs.values()].map((input) => input.margin));
    this.expect(
      level - 1,
      grownBy(halved(expected), margin),
      fromRow === undefined ? undefined : fromRow / 2 - 2 * margin,
      depth + 1,
    );
  }

  gridOf(level: number): LevelGrid {
    const { cellM, columnsRound } = this.source.sheet;
    const split = 2 ** level;
    return {
      scratch: this.source.beneath.scratch,
      cellM: cellM / split,
      blockSide: level > DATUM_LEVELS ? BLOCK_SIDE : SHARED_DATUM_SIDE,
      columnsRound: columnsRound && columnsRound * split,
    };
  }

  /** The height that a block's cells count from. */
  datumOf(level: number, face: number, { column, row }: Tile): number {
    if (level <= DATUM_LEVELS) return this.source.survey.datumM;
    const under = (cell: number) => ((Math.floor(cell / BLOCK_SIDE) + 0.5) * BLOCK_SIDE) / 2 ** DATUM_LEVELS;
    const middle = { column: under(column), row: under(row), width: 1, height: 1 };
    return this.source.beneath.scratch.scoped(() => this.level(level - DATUM_LEVELS).read(face, middle, 0)[0]);
  }

  /** What a level's stencil is told of a tile. */
  jobOf(level: number, face: number, tile: Tile, datumM: number, knobs: StencilJob['knobs']): StencilJob {
    const { cellM, columnsRound } = this.gridOf(level);
    const ofLevel = mix(this.seed, level);
    const ofFace = mix(ofLevel, face);
    const bedsPerCell = 1 / lerp(THINNEST_BED, THICKEST_BED, uniform(ofLevel));
    return {
      ...tile,
      knobs: { ...knobs, cellM, bedsPerCell, bedPhase: wrap((datumM / cellM) * bedsPerCell, 1) },
      columnKey: (at) => mixWide(ofFace, columnsRound ? wrap(tile.column + at, columnsRound) : tile.column + at),
      rowKey: (at) => mixWide(~ofFace, tile.row + at),
    };
  }

  /** Runs a recipe on tiles of a level, with its inputs from that level or from its parent. */
  maker(level: number, { recipe, knobs }: LevelDesign, from: number): Make {
    const { scratch, cellM } = this.gridOf(level);
    return (face, tile) => {
      const datumM = this.datumOf(level, face, tile);
      const job = this.jobOf(level, face, tile, datumM, knobs);
      const planes = stencilOf(recipe, MOST_SIDE, scratch).run(job, (inputs) => {
        const wanted = PLANES.map((plane) => inputs[plane]);
        this.level(from).fill(face, from < level ? halved(tile) : tile, wanted, datumM, cellM);
      });
      return { datumM, planes };
    };
  }

  private sourceLevel(): Patches {
    const { survey, heightsOver, guidesOver, beneath } = this.source;
    const { scratch } = beneath;
    const [grid, { datumM }] = [this.gridOf(0), survey];
    const given = new Patches(grid, (face, tile) => {
      const planes = givenPlanes(grid, datumM, heightsOver(face, tile), guidesOver?.(face, tile));
      return { datumM, planes: planes.map((plane) => planeOf(plane, tile.width)) };
    });
    const { recipe, knobs } = sourceDesign(this.brief);
    return new Patches(grid, (face, tile) => {
      const planes = stencilOf(recipe, MOST_SIDE, scratch).run(this.jobOf(0, face, tile, datumM, knobs), (inputs) =>
        given.fill(face, tile, [inputs.z, inputs.known, inputs.relief, inputs.room], datumM, grid.cellM),
      );
      return { datumM, planes };
    });
  }

  private finerLevel(level: number): Patches {
    const [design, grid] = [finerDesign(this.brief, level), this.gridOf(level)];
    const make = this.maker(level, design, level - 1);
    const { cellsAcross } = this.source.sheet;
    if (!cellsAcross) return new Patches(grid, make);
    const datumOf = (face: number, tile: Tile) => this.datumOf(level, face, tile);
    return joined(grid, cellsAcross * 2 ** level, design.recipe.outputs.length, make, datumOf);
  }
}

/** A source's heights in cells above the datum, whether each is known, and any guides' relief and room in cells. */
function givenPlanes({ scratch, cellM }: LevelGrid, datumM: number, heightsM: Float64Array, guides?: Guides) {
  const { reliefM, roomM, floorM } = guides ?? {};
  const [z, known, relief, room] = [0, 1, 2, 3].map(() => scratch.array(Float32Array, heightsM.length));
  for (let i = 0; i < z.length; i++) {
    z[i] = ((floorM ? Math.max(heightsM[i], floorM[i]) : heightsM[i]) - datumM) / cellM || 0;
    known[i] = Number.isNaN(heightsM[i]) ? 0 : 1;
    relief[i] = reliefM ? reliefM[i] / cellM : 0;
    room[i] = roomM ? roomM[i] / cellM : AMPLE_CELLS;
  }
  return guides ? [z, known, relief, room] : [z, known];
}
