/** The edges of lakes and seas, by marching squares. Places are columns and rows of a sheet. */
import type { Tile } from '../../core/geometry/grid.ts';
import { type Point, simplified } from '../../painting/overlay/polyline.ts';

/** Some of a sheet's samples. A level is that of still water, or else NaN. */
export interface Flooded {
  readonly area: Tile;
  readonly heightsM: Float64Array;
  readonly levelsM: Float32Array;
}

/** Each piece of shore is its level, the edges between samples where it starts and ends, and the place of its start. */
const PIECE = 5;
/** Anticlockwise on a north-up map. */
const CORNERS: Point[] = [
  [0, 0],
  [0, 1],
  [1, 1],
  [1, 0],
];
/** In samples. */
const TOLERANCE = 0.1;

/** From a square on, the first along its row that is not plainly all dry or all of one level. */
function endOfEven(area: Tile, levelsM: Float32Array, column: number, row: number): number {
  const y = row - area.row;
  let x = column - area.column;
  if (x < 0 || y < 0 || y + 1 >= area.height) return column;
  const first = y * area.width;
  const levelM = levelsM[first + x];
  while (x < area.width && Object.is(levelsM[first + x], levelM) && Object.is(levelsM[first + area.width + x], levelM))
    x++;
  return Math.max(column, area.column + x - 1);
}

/**
 * The shore in the squares whose north-west corners are `cells`, with water on its left. Beyond `area` all is dry, so
 * every shore closes. Heights count from `zeroM`, and levels do not. `sheetWidth` numbers the edges.
 */
export function shoreIn(
  { area, heightsM, levelsM }: Flooded,
  zeroM: number,
  cells: Tile,
  sheetWidth: number,
): Float64Array {
  const pieces: number[] = [];
  const indexOf = (column: number, row: number) => {
    const [x, y] = [column - area.column, row - area.row];
    return x >= 0 && y >= 0 && x < area.width && y < area.height ? y * area.width + x : -1;
  };
  const levels = new Float32Array(4);
  for (let row = cells.row; row < cells.row + cells.height; row++) {
    for (let column = cells.column; column < cells.column + cells.width; column++) {
      column = endOfEven(area, levelsM, column, row);
      if (column >= cells.column + cells.width) break;
      let wet = 0;
      let same = 0;
      for (let corner = 0; corner < 4; corner++) {
        const at = indexOf(column + (corner >> 1), row + (((corner + 1) >> 1) & 1));
        levels[corner] = at < 0 ? Number.NaN : levelsM[at];
        if (!Number.isNaN(levels[corner])) wet++;
        if (levels[corner] === levels[0]) same++;
      }
      if (wet === 0 || same === 4) continue;
      const placeOf = (corner: number): Point => [column + CORNERS[corner & 3][0], row + CORNERS[corner & 3][1]];
      const edgeAfter = (corner: number) => {
        const [[x, y], [nextX, nextY]] = [placeOf(corner), placeOf(corner + 1)];
        return 2 * ((Math.min(y, nextY) + 1) * (sheetWidth + 2) + Math.min(x, nextX) + 1) + Number(x === nextX);
      };
      for (const [last, levelM] of levels.entries()) {
        if (Number.isNaN(levelM) || levels[(last + 1) & 3] === levelM) continue;
        let before = last + 3;
        while (levels[before & 3] === levelM) before += 3;
        const [from, to] = [placeOf(last), placeOf(last + 1)];
        const [bedM, bankM] = [from, to].map((place) => heightsM[indexOf(...place)] + zeroM);
        const way = indexOf(...to) < 0 ? 0 : bankM > levelM ? Math.max(0, levelM - bedM) / (bankM - bedM) : 0.5;
        const start = from.map((part, axis) => part + way * (to[axis] - part));
        pieces.push(levelM, edgeAfter(last), edgeAfter(before), ...start);
      }
    }
  }
  return Float64Array.from(pieces);
}

export interface WaterBody {
  readonly levelM: number;
  /** Anticlockwise on a north-up map, and without its first point again. Islands run the other way. */
  readonly outline: Point[];
  readonly islands: Point[][];
  /** Less its islands. */
  squares: number;
}

/** Rows run south, so this is positive for a ring that is anticlockwise on the map. */
const areaOf = (ring: Point[]) =>
  ring.reduce(
    (sum, [x, y], at) => sum + (y - (ring.at(at - 1) as Point)[1]) * -(x + (ring.at(at - 1) as Point)[0]),
    0,
  ) / 2;

function holds(ring: Point[], [x, y]: Point): boolean {
  let isInside = false;
  for (let at = 0, last = ring.length - 1; at < ring.length; last = at++) {
    const [a, b] = [ring[at], ring[last]];
    if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1])) isInside = !isInside;
  }
  return isInside;
}

function ringsOf(next: Map<number, Float64Array>): Point[][] {
  const rings: Point[][] = [];
  for (const first of next.keys()) {
    const ring: Point[] = [];
    for (let piece = next.get(first); piece; piece = next.get(piece[2])) {
      next.delete(piece[1]);
      ring.push([piece[3], piece[4]]);
    }
    rings.push(ring);
  }
  return rings;
}

const thinned = (ring: Point[]) => simplified([...ring, ring[0]], TOLERANCE).slice(0, -1);

/** Joins the shores of all blocks into bodies of water, the largest first. */
export function bodiesOf(shores: readonly Float64Array[]): WaterBody[] {
  const byLevel = new Map<number, Map<number, Float64Array>>();
  for (const pieces of shores) {
    for (let at = 0; at < pieces.length; at += PIECE) {
      const next = byLevel.get(pieces[at]) ?? new Map();
      byLevel.set(pieces[at], next.set(pieces[at + 1], pieces.subarray(at, at + PIECE)));
    }
  }
  const bodies = [...byLevel].flatMap(([levelM, next]) => {
    const rings = ringsOf(next).map((ring) => ({ ring, squares: areaOf(ring) }));
    const waters = rings
      .filter(({ squares }) => squares > 0)
      .sort((a, b) => a.squares - b.squares)
      .map(({ ring, squares }) => ({
        ring,
        whole: squares,
        body: { levelM, outline: thinned(ring), islands: [], squares } as WaterBody,
      }));
    for (const { ring, squares } of rings.filter((each) => each.squares < 0)) {
      // The least water around it. The largest, which is slow to test, must be that if no other is.
      const around = waters.find(
        (water, at) => at === waters.length - 1 || (water.whole > -squares && holds(water.ring, ring[0])),
      );
      const island = thinned(ring);
      if (!around || island.length < 3) continue;
      around.body.islands.push(island);
      around.body.squares += squares;
    }
    return waters.map(({ body }) => body).filter(({ outline }) => outline.length >= 3);
  });
  return bodies.sort((a, b) => b.squares - a.squares);
}

/** That of its first wet corner. */
function levelOfSquare(levelsM: Float32Array, at: number, width: number): number {
  let levelM = levelsM[at];
  if (Number.isNaN(levelM)) levelM = levelsM[at + 1];
  if (Number.isNaN(levelM)) levelM = levelsM[at + width];
  return Number.isNaN(levelM) ? levelsM[at + width + 1] : levelM;
}

/** Rectangles, as west, north, east, south and level, that cover each square with a wet corner and so reach under the banks. */
export function coverOf({ area, levelsM }: Flooded, cells: Tile): number[][] {
  const rectangles: number[][] = [];
  const east = cells.column + cells.width;
  let above = new Map<string, number[]>();
  for (let row = cells.row; row < cells.row + cells.height; row++) {
    const first = (row - area.row) * area.width - area.column;
    const here = new Map<string, number[]>();
    for (let column = cells.column; column < east; ) {
      const west = column++;
      const levelM = levelOfSquare(levelsM, first + west, area.width);
      if (Number.isNaN(levelM)) continue;
      while (column < east && levelOfSquare(levelsM, first + column, area.width) === levelM) column++;
      const key = `${west} ${column} ${levelM}`;
      const rectangle = above.get(key) ?? [west, row, column, row, levelM];
      if (rectangle[3]++ === rectangle[1]) rectangles.push(rectangle);
      here.set(key, rectangle);
    }
    above = here;
  }
  return rectangles;
}
