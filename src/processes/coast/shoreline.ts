import { wrap } from '../../core/math/curves.ts';
import { nearestSites } from '../../core/math/distance.ts';
import type { Cylinder } from './cylinder.ts';
import type { FieldGrid } from './field-grid.ts';

/** A short stretch of shore. Stations run round each coast with the land on their right. */
export interface Station {
  /** The middle of the sea cell off its midpoint, in cells. */
  x: number;
  y: number;
  /** The direction to seaward, in radians from east towards south. */
  facing: number;
  lengthM: number;
  /** That of the whole coast that it is part of. */
  coastLengthM: number;
  /** The mean height of its land cells. */
  backshoreM: number;
  next: number;
}

/** A side shared by a land cell and a sea cell. `side` is where the sea lies: east, south, west or north. */
interface Edge {
  x: number;
  y: number;
  side: number;
}

const EAST = [1, 0, -1, 0];
const SOUTH = [0, 1, 0, -1];
/** The fewest edges that say which way a staircase of cells faces. */
const MIN_EDGES = 4;

function stationOf({ width, cellM, heightsM }: Cylinder, edges: Edge[]): Station {
  const sum = (term: (edge: Edge) => number) => edges.reduce((total, edge) => total + term(edge), 0);
  const east = sum(({ side }) => EAST[side]);
  const south = sum(({ side }) => SOUTH[side]);
  const middle = edges[edges.length >> 1];
  return {
    x: wrap(middle.x + EAST[middle.side], width) + 0.5,
    y: middle.y + SOUTH[middle.side] + 0.5,
    facing: Math.atan2(south, east),
    lengthM: cellM * Math.max(1, Math.hypot(east, south)),
    backshoreM: sum(({ x, y }) => Math.max(heightsM[y * width + x], 0)) / edges.length,
    coastLengthM: 0,
    next: 0,
  };
}

/** Follows every coast. `isShore` is not 0 at the land cells that have sea on a side. A pole is no shore. */
export function traceShores(world: Cylinder, spacingM: number): { stations: Station[]; isShore: Uint8Array } {
  const { width, height, cellM, land } = world;
  // A bit for each side that has been followed.
  const isShore = new Uint8Array(width * height);
  const isLand = (x: number, y: number) => y >= 0 && y < height && land[y * width + wrap(x, width)] !== 0;

  const follow = (first: Edge): Edge[] => {
    const edges: Edge[] = [];
    let { x, y, side } = first;
    do {
      if (y + SOUTH[side] >= 0 && y + SOUTH[side] < height) {
        isShore[y * width + x] |= 1 << side;
        edges.push({ x, y, side });
      }
      const ahead = (side + 1) & 3;
      if (isLand(x + EAST[ahead] + EAST[side], y + SOUTH[ahead] + SOUTH[side])) {
        x = wrap(x + EAST[ahead] + EAST[side], width);
        y += SOUTH[ahead] + SOUTH[side];
        side = (side + 3) & 3;
      } else if (isLand(x + EAST[ahead], y + SOUTH[ahead])) {
        x = wrap(x + EAST[ahead], width);
        y += SOUTH[ahead];
      } else side = ahead;
    } while (x !== first.x || y !== first.y || side !== first.side);
    return edges;
  };

  const stations: Station[] = [];
  const addCoast = (edges: Edge[]) => {
    const count = Math.max(MIN_EDGES, Math.round(edges.length / Math.max(MIN_EDGES, spacingM / cellM)));
    const cut = (i: number) => Math.round((i * edges.length) / count);
    const stretches = Array.from({ length: count }, (_, i) => edges.slice(cut(i), cut(i + 1)))
      .filter((stretch) => stretch.length > 0)
      .map((stretch) => stationOf(world, stretch));
    const coastLengthM = stretches.reduce((total, { lengthM }) => total + lengthM, 0);
    const first = stations.length;
    for (const [i, stretch] of stretches.entries()) {
      stations.push(Object.assign(stretch, { coastLengthM, next: first + ((i + 1) % stretches.length) }));
    }
  };

  for (let y = 0; y < height; y++) {
    for (let x = 0, cell = y * width; x < width; x++, cell++) {
      if (land[cell] === 0) continue;
      // Every coast has a side to the east, unless it runs dead straight round the world.
      if (land[x + 1 < width ? cell + 1 : cell - x] === 0 && !(isShore[cell] & 1)) addCoast(follow({ x, y, side: 0 }));
      if (x > 0) continue;
      if (y + 1 < height && land[cell + width] === 0 && !(isShore[cell] & 2)) addCoast(follow({ x, y, side: 1 }));
      if (y > 0 && land[cell - width] === 0 && !(isShore[cell] & 8)) addCoast(follow({ x, y, side: 3 }));
    }
  }
  return { stations, isShore };
}

/** Carries values between the stations and the ground around them. */
export class Shoreline {
  readonly stations: Station[];
  private readonly grid: FieldGrid;
  private readonly nodes: Int32Array;
  private readonly nearestNode: Int32Array;
  private readonly stationAt: Int32Array;

  constructor(stations: Station[], grid: FieldGrid) {
    this.stations = stations;
    this.grid = grid;
    this.nodes = Int32Array.from(stations, ({ x, y }) => grid.nodeAt(x, y));
    this.stationAt = new Int32Array(grid.nodeCount);
    const hasStation = new Uint8Array(grid.nodeCount);
    for (const [station, node] of this.nodes.entries()) {
      hasStation[node] = 1;
      this.stationAt[node] = station;
    }
    this.nearestNode = nearestSites(hasStation, grid);
  }

  stationNear(cell: number): number {
    return this.stationAt[this.nearestNode[this.grid.nodeOfCell(cell)]];
  }

  /** A smooth field that has each station's value around it, so that nothing steps where two shores' ground meets. */
  spread(valueAt: (station: Station, index: number) => number, sigmaM = 0): Float32Array {
    const { grid, nearestNode } = this;
    const sums = new Float32Array(grid.nodeCount);
    const lengthsM = new Float32Array(grid.nodeCount);
    for (const [index, station] of this.stations.entries()) {
      sums[this.nodes[index]] += valueAt(station, index) * station.lengthM;
      lengthsM[this.nodes[index]] += station.lengthM;
    }
    const nearest = (node: number) => (node < 0 ? 0 : sums[node] / lengthsM[node]);
    return grid.blur(
      grid.field((node) => nearest(nearestNode[node])),
      sigmaM,
    );
  }
}
