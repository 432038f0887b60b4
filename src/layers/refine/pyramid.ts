/**
 * Grids fixed to the world, each made from its parent by a fixed number of local passes. A cell depends only on cells
 * within a known reach, so it is the same whatever was asked for first.
 */
import type { Tile } from '../../core/geometry/grid.ts';
import { scratch } from '../../core/kernels/memory.ts';
import type { Recipe } from '../../core/kernels/stencil/plan.ts';
import { Stencil, type StencilJob } from '../../core/kernels/stencil/stencil.ts';
import { wrap } from '../../core/math/curves.ts';
import { mix, mixWide, uniform } from '../../core/math/hash.ts';
import { PLANES } from './formulas.ts';
import { joined } from './joins.ts';
import { BLOCK_SIDE, halved, type Made, Patches, planeOf } from './patches.ts';
import type { Source } from './source.ts';
import { sourceRecipe } from './source-recipe.ts';
import { designOf, type Process } from './spectrum.ts';
import { WATER_KNOBS } from './water.ts';

/** A block takes its datum from so many levels up, where the cell under its middle is one that it needs anyway. */
const DATUM_LEVELS = 4;
/** The least share of the source's second octave that its finest is taken to have. */
const LEAST_GAIN = 0.15;
/** Beds on cliffs are about this many cells thick, which differs from level to level. */
const BED_CELLS = [3, 4.5];

const SOURCE_RECIPES = [sourceRecipe(false), sourceRecipe(true)];
const stencils = new Map<Recipe, Stencil>();

export function stencilOf(recipe: Recipe): Stencil {
  if (!stencils.has(recipe)) stencils.set(recipe, new Stencil(recipe, BLOCK_SIDE, scratch));
  return stencils.get(recipe) as Stencil;
}

export class Pyramid {
  private readonly levels: Patches[] = [];

  constructor(
    readonly source: Source,
    readonly process: Process,
    private readonly seed: number,
  ) {}

  level(index: number): Patches {
    this.levels[index] ??= index === 0 ? this.sourceLevel() : this.finerLevel(index);
    return this.levels[index];
  }

  /** The height that a block's cells count from. */
  datumOf(level: number, face: number, { column, row }: Tile): number {
    if (level <= DATUM_LEVELS) return this.source.survey.datumM;
    const under = (cell: number) => ((Math.floor(cell / BLOCK_SIDE) + 0.5) * BLOCK_SIDE) / 2 ** DATUM_LEVELS;
    const middle = { column: under(column), row: under(row), width: 1, height: 1 };
    return this.level(level - DATUM_LEVELS).read(face, middle, 0, new Float64Array(1))[0];
  }

  /** What a level's stencil is told of a tile. */
  jobOf(level: number, face: number, tile: Tile, datumM: number, knobs: StencilJob['knobs']): StencilJob {
    const { sheet } = this.source;
    const cellM = sheet.cellM / 2 ** level;
    const ofLevel = mix(this.seed, level);
    const ofFace = mix(ofLevel, face);
    const round = this.columnsRound(level);
    const bedsPerCell = 1 / (BED_CELLS[0] + (BED_CELLS[1] - BED_CELLS[0]) * uniform(ofLevel));
    return {
      ...tile,
      knobs: { ...knobs, cellM, bedsPerCell, bedPhase: wrap((datumM / cellM) * bedsPerCell, 1) },
      columnKey: (column) => mixWide(ofFace, round ? wrap(tile.column + column, round) : tile.column + column),
      rowKey: (row) => mixWide(~ofFace, tile.row + row),
    };
  }

  columnsRound(level: number): number | undefined {
    const { columnsRound } = this.source.sheet;
    return columnsRound && columnsRound * 2 ** level;
  }

  private sourceLevel(): Patches {
    const { sheet, survey, heightsOver } = this.source;
    const [{ cellM }, { datumM, stepM }] = [sheet, survey];
    const given = new Patches(cellM, sheet.columnsRound, (face, tile) => {
      const heightsM = heightsOver(face, tile);
      const [z, known] = [new Float32Array(heightsM.length), new Float32Array(heightsM.length)];
      for (let i = 0; i < z.length; i++) {
        z[i] = (heightsM[i] - datumM) / cellM || 0;
        known[i] = Number.isNaN(heightsM[i]) ? 0 : 1;
      }
      return { datumM, planes: [planeOf(z, tile.width), planeOf(known, tile.width)] };
    });
    const stencil = stencilOf(SOURCE_RECIPES[stepM > 0 ? 1 : 0]);
    return new Patches(cellM, sheet.columnsRound, (face, tile) => {
      const job = this.jobOf(0, face, tile, datumM, {
        step: stepM / cellM,
        leastGain: LEAST_GAIN,
        diagonal: 0.7,
        even: this.process === 'water' ? WATER_KNOBS.even : 0,
      });
      return { datumM, planes: stencil.run(job, ({ z, known }) => given.fill(face, tile, [z, known], datumM, cellM)) };
    });
  }

  private finerLevel(level: number): Patches {
    const { sheet, survey } = this.source;
    const cellM = sheet.cellM / 2 ** level;
    const { recipe, knobs } = designOf(this.process, survey.character, sheet.cellM, level);
    const datumOf = (face: number, tile: Tile) => this.datumOf(level, face, tile);
    const make = (face: number, tile: Tile): Made => {
      const datumM = datumOf(face, tile);
      const planes = stencilOf(recipe).run(this.jobOf(level, face, tile, datumM, knobs), (inputs) => {
        const wanted = PLANES.map((plane) => inputs[plane]);
        this.level(level - 1).fill(face, halved(tile), wanted, datumM, cellM);
      });
      return { datumM, planes };
    };
    if (!sheet.cellsAcross) return new Patches(cellM, this.columnsRound(level), make);
    return joined(cellM, sheet.cellsAcross * 2 ** level, recipe.outputs.length, make, datumOf);
  }
}
