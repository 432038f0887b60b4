import { wrap } from '../../core/math/curves.ts';
import { nearestSites } from '../../core/math/distance.ts';
import { blurred, type Chart } from './chart.ts';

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
  /** The land cell at its midpoint, and the mean gradient of the land along it. */
  node: number;
  gradient: number;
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

function stationOf({ width, cellM, gradients }: Chart, edges: Edge[]): Station {
  const sum = (term: (edge: Edge) => number) => edges.reduce((total, edge) => total + term(edge), 0);
  const east = sum(({ side }) => EAST[side]);
  const south = sum(({ side }) => SOUTH[side]);
  const middle = edges[edges.length >> 1];
  return {
    x: wrap(middle.x + EAST[middle.side], width) + 0.5,
    y: middle.y + SOUTH[middle.side] + 0.5,
    facing: Math.atan2(south, east),
    lengthM: cellM * Math.max(1, Math.hypot(east, south)),
    node: middle.y * width + middle.x,
    gradient: sum(({ x, y }) => gradients[y * width + x]) / edges.length,
    coastLengthM: 0,
    next: 0,
  };
}

/** Follows every coast. `isShore` is not 0 at the land cells that have sea on a side. The world's edge is no shore. */
export function traceShores(world: Chart): { stations: Station[]; isShore: Uint8Array } {
  const { width, height, land, wrapsX } = world;
  // A bit for each side that has been followed.
  const isShore = new Uint8Array(width * height);
  const isOnWorld = (x: number, y: number) => y >= 0 && y < height && (wrapsX || (x >= 0 && x < width));
  const isLand = (x: number, y: number) => isOnWorld(x, y) && land[y * width + wrap(x, width)] !== 0;

  const follow = (first: Edge): Edge[] => {
    const edges: Edge[] = [];
    let { x, y, side } = first;
    do {
      if (isOnWorld(x + EAST[side], y + SOUTH[side])) {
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
    const count = Math.max(MIN_EDGES, Math.round(edges.length / MIN_EDGES));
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
      for (let side = 0; side < 4; side++) {
        const isWater = isOnWorld(x + EAST[side], y + SOUTH[side]) && !isLand(x + EAST[side], y + SOUTH[side]);
        if (isWater && !(isShore[cell] & (1 << side))) addCoast(follow({ x, y, side }));
      }
    }
  }
  return { stations, isShore };
}

/** Carries values between the stations and the ground around them. */
export class Shoreline {
  readonly stations: Station[];
  private readonly grid: Chart;
  private readonly nodes: Int32Array;
  private readonly nearestNode: Int32Array;
  private readonly stationAt: Int32Array;

  constructor(stations: Station[], grid: Chart) {
    this.stations = stations;
    this.grid = grid;
    this.nodes = Int32Array.from(stations, ({ x, y }) => Math.floor(y) * grid.width + Math.floor(x));
    this.stationAt = new Int32Array(grid.land.length);
    const hasStation = new Uint8Array(grid.land.length);
    for (const [station, node] of this.nodes.entries()) {
      hasStation[node] = 1;
      this.stationAt[node] = station;
    }
    this.nearestNode = nearestSites(hasStation, grid);
  }

  stationNear(node: number): number {
    return this.stationAt[this.nearestNode[node]];
  }

  /** A smooth field that has each station's value around it, so that nothing steps where two shores' ground meets. */
  spread(valueAt: (station: Station, index: number) => number, sigmaM = 0): Float32Array {
    const { grid, nearestNode } = this;
    const sums = new Float32Array(grid.land.length);
    const lengthsM = new Float32Array(grid.land.length);
    for (const [index, station] of this.stations.entries()) {
      sums[this.nodes[index]] += valueAt(station, index) * station.lengthM;
      lengthsM[this.nodes[index]] += station.lengthM;
    }
    const values = new Float32Array(sums.length);
    for (let node = 0; node < values.length; node++) {
      if (nearestNode[node] >= 0) values[node] = sums[nearestNode[node]] / lengthsM[nearestNode[node]];
    }
    return blurred(grid, values, sigmaM);
  }
}
