/**
 * The large forms of a world: its ranges, divides and main rivers. They are solved on one thread, coarse to fine, on
 * grids that follow the world and not its cell, so every resolution of a bake starts from the same ones.
 */
import { threadScratch } from '../../core/kernels/memory.ts';
import { mix, stream, uniform } from '../../core/math/hash.ts';
import { HELD, PIT } from '../drainage/directions.ts';
import { emptyLand, flowCode, gridWith, type Land, type LandGrid, wrapsX } from '../land.ts';
import { writeCells } from '../sampling.ts';
import { inheritRivers } from './inherit.ts';
import { SEA, type Setting } from './law.ts';
import { Slopes } from './slopes.ts';

const MOST_LAND_CELLS = 50_000;
const MOST_CELLS = 2 ** 21;
/** Cells much shorter than a hillside add nothing to an outline. */
const LEAST_CELL_M = 16;
const LEAST_COLUMNS = 64;
const FIRST_LAND_CELLS = 100;
const SWEEPS = 24;
const TRUE_GRADIENT_SWEEPS = 3;
const JITTER = 0.4;
/** Where rivers leave a flat world that has no sea. */
const OUTLET_M = 1;
/** The share of that world's edge that they leave by. */
const OUTLET_SHARE = 0.06;

/** The grid of the outline, for a world of which so much is land. Its width is a power of two, and `world` is at least as fine. */
export function outlineGrid(world: LandGrid, landShare: number): LandGrid {
  const mostCells = Math.min(MOST_CELLS, MOST_LAND_CELLS / landShare);
  const useful = Math.max(LEAST_COLUMNS, Math.min(world.width, (world.width * world.cellM) / LEAST_CELL_M));
  const columns = Math.min(useful, Math.sqrt((mostCells * world.width) / world.height));
  return gridWith(world, 2 ** Math.max(3, Math.floor(Math.log2(columns))));
}

/** Gives a level that has no sea somewhere to drain to, and returns those cells. */
export function openOutlets(slopes: Slopes, { classes, kinds }: Setting): number[] {
  const { grid, heightsM, ratesMPerYr, courseCells } = slopes;
  const { width, height } = grid;
  if (heightsM.includes(0)) return [];
  const pixel = classes.values.findIndex((index) => kinds[index] === SEA);
  if (pixel >= 0) {
    const row = Math.floor((Math.floor(pixel / classes.width) * height) / classes.height);
    slopes.hold(slopes.at(Math.floor(((pixel % classes.width) * width) / classes.width), row), 0);
    return [];
  }
  const edge = [
    ...Array.from({ length: width }, (_, x) => [slopes.at(x, height - 1), slopes.at(x, 0)]),
    ...Array.from({ length: height }, (_, y) => [slopes.at(0, y), slopes.at(width - 1, y)]),
  ].flat();
  // Of edges that rise alike, the south-west is the lowest.
  const rank = (at: number) =>
    ratesMPerYr[at] * (1 + (0.2 * ((at % slopes.stride) - at / slopes.stride)) / (width + height));
  edge.sort((a, b) => rank(a) - rank(b));
  const isOnCourse = edge.some((at) => courseCells.has(at));
  const outlets = edge.slice(0, isOnCourse ? 1 : Math.ceil(OUTLET_SHARE * edge.length));
  for (const at of outlets) slopes.hold(at, OUTLET_M);
  return outlets;
}

/** Slopes that vary from cell to cell, for the first rivers to wander among. */
function firstRelief(slopes: Slopes, seed: number): void {
  const { risesM } = slopes;
  const key = stream(seed, 'first relief');
  slopes.findHillsideRises();
  for (let at = 0; at < risesM.length; at++) risesM[at] *= 0.1 + 2 * uniform(mix(key, at)) ** 2;
  slopes.spread();
}

/** The level as a land, whose flow counts true area. */
export function landOf(slopes: Slopes, outlets: readonly number[] = []): Land {
  const { grid, box, cells, links, drained } = slopes;
  const land = emptyLand(grid);
  slopes.gather();
  const [codes, routes] = [new Uint8Array(links.length), links.slice()];
  for (let at = 0; at < links.length; at++) if (links[at] !== HELD) codes[at] = flowCode(drained[at]);
  for (const at of outlets) [codes[at], routes[at]] = [flowCode(drained[at]), PIT];
  writeCells(slopes.heightsM, box, cells, grid, land.heightsM);
  writeCells(routes, box, cells, grid, land.links);
  writeCells(codes, box, cells, grid, land.flow);
  return land;
}

/** Called between sweeps, to change the geology by what has risen. `levelsLeft` is 0 on the outline's own grid. */
export type Steer = (slopes: Slopes, levelsLeft: number) => Setting['geology'] | undefined;

const STEER_EVERY = 8;

export function solveOutline(grid: LandGrid, landShare: number, given: Setting, steer?: Steer): Land {
  const levels = [grid];
  while (levels[0].width * levels[0].height * landShare > 4 * FIRST_LAND_CELLS) {
    if (Math.min(levels[0].width, levels[0].height) < 12) break;
    levels.unshift(gridWith(grid, levels[0].width / 2));
  }
  const scratch = threadScratch();
  let setting = given;
  let land: Land | undefined;
  for (const [index, level] of levels.entries()) {
    land = scratch.scoped(() => {
      const whole = { column: 0, row: 0, width: level.width, height: level.height };
      const slopes = new Slopes(level, whole, setting, scratch, wrapsX(level));
      const outlets = openOutlets(slopes, setting);
      if (land) inheritRivers(land, slopes, { heldCells: Infinity, keepsPonds: true });
      else firstRelief(slopes, setting.seed);
      for (let sweep = 1; sweep <= SWEEPS; sweep++) {
        slopes.openCourses();
        slopes.route(JITTER);
        slopes.findRises();
        slopes.climb(sweep > SWEEPS - TRUE_GRADIENT_SWEEPS);
        const geology = sweep % STEER_EVERY === STEER_EVERY / 2 && steer?.(slopes, levels.length - 1 - index);
        if (!geology) continue;
        setting = { ...setting, geology };
        slopes.setGeology(geology);
        slopes.findRises();
        slopes.climb();
      }
      return landOf(slopes, outlets);
    });
  }
  return land as Land;
}
