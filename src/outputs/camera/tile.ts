/** A square of ground as a mesh that rays can hit. It is fixed to the world, so every frame may use it. */
import { windowOf } from '../../core/geometry/grid.ts';
import type { Axes, Points } from '../../core/math/points.ts';
import { cross, dot, plus, type Triple, unit } from '../../core/math/rotation.ts';
import { GroundBatch } from '../../surface/batch.ts';
import { type Surface, SurfaceBatch } from '../../surface/surface.ts';
import { type Disc, discsMeet } from '../../terrain/bodies/body.ts';
import type { Ground } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import { type Box, EMPTY, padded, united } from './affine.ts';
import { writeLooks } from './look.ts';
import { MESH_CELLS, MESH_PLANE, MESH_ROW, MESH_TREE_NODES, NODE_WORDS } from './records.ts';
import { type Space, type Station, TILE_SIDE, type TileKey } from './space.ts';
import type { Branch, Tree } from './tree.ts';

const MIDDLE = MESH_CELLS / 2;
/** In spacings: how far finer ground and its rocks may stand above and below a tile's, and how deep its skirt hangs. */
const [ABOVE, BELOW, SKIRT] = [1.5, 4, 1.5];
/** Summits are rounded off by up to this share of the relief around them. */
const ROUNDED_SHARE = 0.08;
/** The ground is asked for at this share of the spacing, since features fade out well before a mesh would lose them. */
export const DETAIL_SHARE = 0.5;
const PROBES = 32;

/** Where a base has data, for tiles so coarse that it may fall between their nodes. */
export interface Island {
  readonly disc: Disc;
  readonly lowM: number;
  readonly highM: number;
}

export function islandOf(ground: Ground): Island | undefined {
  if (!ground.base) return undefined;
  const { width, height, transform: t } = ground.base.grid;
  const [across, down] = [width / PROBES, height / PROBES];
  const transform = [t[0], t[1] * across, t[2] * down, t[3], t[4] * across, t[5] * down] as const;
  const grid = { width: PROBES, height: PROBES, transform };
  const disc = ground.body.discAround(windowOf(grid));
  const heightsM = ground.heightsOn(grid, { ...grid, column: 0, row: 0 }, disc.radius / PROBES).filter(Number.isFinite);
  const [lowM, highM] = [Math.min(...heightsM), Math.max(...heightsM)];
  const marginM = (highM - lowM) / 2 + disc.radius / 8;
  return heightsM.length > 0 ? { disc, lowM: lowM - marginM, highM: highM + marginM } : undefined;
}

export class Tile {
  readonly spacingM: number;
  readonly places: Axes | Points;
  /** The tile's own space, in which all below lies. */
  readonly station: Station;
  /** Around its map positions. */
  readonly disc: Disc;
  /** Of the ground, or of the water on it. */
  readonly positions: Float32Array;
  /** Of each cell, 32,767 long. One with a void is upright, and too short to sway its neighbours. */
  readonly normals: Int16Array;
  readonly mesh: Branch;
  /** Each holds that quarter at any finer spacing. */
  readonly quarters: Box[];
  /** From its lowest node to its highest. */
  readonly reliefM: number;

  constructor(
    readonly key: TileKey,
    surface: Surface,
    private readonly space: Space,
    tree: Tree,
    island: Island | undefined,
    /** Filled now if it is given, which spares working out the ground twice. */
    looks?: Int16Array,
  ) {
    const { memory } = tree;
    this.spacingM = space.spacingM(key.level);
    this.places = space.nodesOf(key);
    this.positions = memory.array(Float32Array, 3 * MESH_PLANE);
    this.normals = memory.array(Int16Array, 3 * MESH_CELLS ** 2);
    const { scratch } = surface.ground;
    const { top } = scratch;
    try {
      const samples = this.samples();
      const heightsM = topsOf(surface, samples, looks);
      const datum = space.lifted(samples.positions);
      const [lowM, highM, hasVoids] = rangeOf(heightsM);
      this.station = stationOver(datum, lowM <= highM ? (lowM + highM) / 2 : 0);
      this.disc = discOver(space, samples.positions);
      this.reliefM = Math.max(0, highM - lowM);
      const isCoarse = island && this.spacingM > island.disc.radius / 8 && discsMeet(island.disc, this.disc);
      const unknownM = isCoarse ? [Math.min(lowM, island.lowM), Math.max(highM, island.highM)] : [lowM, highM];
      const nodes = memory.reserve(4 * NODE_WORDS * MESH_TREE_NODES);
      const boxesAt = (heights: Float64Array) => {
        this.place(datum, heights);
        memory.kernels.boxTile(this.positions, nodes);
        return [0, 1, 2, 3].map((quarter) => tree.boxIn(nodes, quarter));
      };
      // Voids may turn out to have ground at a finer spacing.
      const levels = hasVoids ? unknownM.filter(Number.isFinite) : [];
      const bounds = levels.map((levelM) => boxesAt(new Float64Array(heightsM.length).fill(levelM)));
      bounds.push(boxesAt(heightsM));
      this.quarters = [0, 1, 2, 3].map((quarter) => {
        const box = bounds.reduce((sum, boxes) => united(sum, boxes[quarter]), EMPTY);
        const roundedM = ROUNDED_SHARE * Math.max(0, box[5] - box[4]);
        return padded(box, 0, BELOW * this.spacingM + roundedM, ABOVE * this.spacingM + roundedM);
      });
      this.findNormals(space.body.whole ? -1 : 1);
      this.mesh = { box: boxesAt(withSkirt(heightsM, this.spacingM)).reduce(united), reference: nodes };
    } finally {
      scratch.top = top;
    }
  }

  /** Its nodes, as a batch within the caller's scope. */
  samples(): Samples {
    const samples = new Samples(this.space.body, this.places, DETAIL_SHARE * this.spacingM);
    samples.boulders = 'left out';
    return samples;
  }

  private place({ x, y, z }: Points, heightsM: Float64Array): void {
    const { positions } = this;
    const [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = this.station.axes;
    const [originX, originY, originZ] = this.station.origin;
    for (let row = 0, node = 0; row < TILE_SIDE; row++) {
      for (let at = row * MESH_ROW; at < row * MESH_ROW + TILE_SIDE; at++, node++) {
        // Adding 0 × height carries a void into every axis.
        const heightM = heightsM[node];
        const scale = 1 + (z ? heightM / Math.sqrt(x[node] ** 2 + y[node] ** 2 + z[node] ** 2) : 0 * heightM);
        const dx = x[node] * scale - originX;
        const dy = y[node] * scale - originY;
        const dz = (z ? z[node] * scale : heightM) - originZ;
        positions[at] = ax * dx + ay * dy + az * dz;
        positions[at + MESH_PLANE] = bx * dx + by * dy + bz * dz;
        positions[at + 2 * MESH_PLANE] = cx * dx + cy * dy + cz * dz;
      }
    }
  }

  /** Across each cell's diagonals. A cube's faces are left-handed. */
  private findNormals(handedness: number): void {
    const { positions: p, normals } = this;
    const [Y, Z] = [MESH_PLANE, 2 * MESH_PLANE];
    for (let row = 0, to = 0; row < MESH_CELLS; row++) {
      for (let at = row * MESH_ROW; at < row * MESH_ROW + MESH_CELLS; at++, to += 3) {
        const below = at + MESH_ROW;
        const ax = p[below + 1] - p[at];
        const ay = p[below + 1 + Y] - p[at + Y];
        const az = p[below + 1 + Z] - p[at + Z];
        const bx = p[below] - p[at + 1];
        const by = p[below + Y] - p[at + 1 + Y];
        const bz = p[below + Z] - p[at + 1 + Z];
        const x = ay * bz - az * by;
        const y = az * bx - ax * bz;
        const z = ax * by - ay * bx;
        const scale = (handedness * 32767) / Math.sqrt(x * x + y * y + z * z);
        normals[to] = x * scale;
        normals[to + 1] = y * scale;
        normals[to + 2] = scale ? z * scale : 1;
      }
    }
  }
}

function topsOf(surface: Surface, samples: Samples, looks: Int16Array | undefined): Float64Array {
  const batch = looks
    ? new SurfaceBatch(surface, samples, { width: TILE_SIDE })
    : new GroundBatch(samples, surface.ground);
  const { heights: heightsM, water } = batch;
  if (looks) writeLooks(batch as SurfaceBatch, looks);
  for (let i = 0; water && i < heightsM.length; i++) if (water.levelsM[i] > heightsM[i]) heightsM[i] = water.levelsM[i];
  return heightsM;
}

function rangeOf(heightsM: Float64Array): [number, number, boolean] {
  let low = Infinity;
  let high = -Infinity;
  let sum = 0;
  for (let i = 0; i < heightsM.length; i++) {
    if (heightsM[i] < low) low = heightsM[i];
    if (heightsM[i] > high) high = heightsM[i];
    sum += heightsM[i];
  }
  return [low, high, Number.isNaN(sum)];
}

/** Lowers the outer ring, by more where the ground is steep. */
function withSkirt(heightsM: Float64Array, spacingM: number): Float64Array {
  const last = MESH_CELLS * TILE_SIDE;
  const lower = (node: number, inward: number) => {
    heightsM[node] -= SKIRT * spacingM + Math.abs(heightsM[node] - heightsM[node + inward]);
  };
  for (let step = 0; step < TILE_SIDE; step++) {
    lower(step, TILE_SIDE);
    lower(last + step, -TILE_SIDE);
    lower(step * TILE_SIDE, 1);
    lower(step * TILE_SIDE + MESH_CELLS, -1);
  }
  return heightsM;
}

const nodeOf = ({ x, y, z }: Points, column: number, row: number): Triple => {
  const node = row * TILE_SIDE + column;
  return [x[node], y[node], z?.[node] ?? 0];
};

/** At the middle node. On a whole body x runs along the rows, which keeps the boxes of cells tight. */
function stationOver(datum: Points, heightM: number): Station {
  const middle = nodeOf(datum, MIDDLE, MIDDLE);
  const up: Triple = datum.z ? unit(middle) : [0, 0, 1];
  const along = plus(nodeOf(datum, MIDDLE + 1, MIDDLE), middle, -1);
  const x: Triple = datum.z ? unit(plus(along, up, -dot(along, up))) : [1, 0, 0];
  return { origin: plus(middle, up, heightM), axes: [x, cross(up, x), up] };
}

function discOver({ body }: Space, datum: Points): Disc {
  const mapped = (column: number, row: number) => {
    const node = nodeOf(datum, column, row);
    return plus([0, 0, 0], node, body.mapScale(...node));
  };
  const [x, y, z] = mapped(MIDDLE, MIDDLE);
  const corners = [0, 1, 2, 3].map((n) => mapped((n & 1) * MESH_CELLS, (n >> 1) * MESH_CELLS));
  return { x, y, z, radius: Math.max(...corners.map((corner) => Math.hypot(...plus(corner, [x, y, z], -1)))) };
}
