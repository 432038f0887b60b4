import type { Points } from '../../core/math/points.ts';
import type { Body, Disc } from '../bodies/body.ts';

/** Scattered samples, regrouped so that neighbours lie together. */
export interface PointGroups {
  /** The samples' indices, patch by patch. */
  readonly order: Int32Array;
  /** Each patch's stretch of `order`, and a disc that holds it. */
  readonly patches: { first: number; count: number; disc: Disc }[];
}

/** Groups datum positions by the cube of map space that they fall in. */
export function groupIntoPatches({ x, y, z }: Points, body: Body, sideM: number): PointGroups {
  const groups = new Map<string, Group>();
  let group: Group | undefined;
  for (let index = 0; index < x.length; index++) {
    const scale = z ? body.mapScale(x[index], y[index], z[index]) : 1;
    const mapX = x[index] * scale;
    const mapY = y[index] * scale;
    const mapZ = z ? z[index] * scale : 0;
    const i = Math.floor(mapX / sideM);
    const j = Math.floor(mapY / sideM);
    const k = Math.floor(mapZ / sideM);
    if (group?.i !== i || group.j !== j || group.k !== k) {
      const key = `${i} ${j} ${k}`;
      group = groups.get(key) ?? new Group(i, j, k);
      groups.set(key, group);
    }
    group.add(index, mapX, mapY, mapZ);
  }
  const order = new Int32Array(x.length);
  let end = 0;
  const patches = Array.from(groups.values(), ({ indices, disc }) => {
    order.set(indices, end);
    end += indices.length;
    return { first: end - indices.length, count: indices.length, disc };
  });
  return { order, patches };
}

class Group {
  readonly indices: number[] = [];
  private readonly low = [Infinity, Infinity, Infinity];
  private readonly high = [-Infinity, -Infinity, -Infinity];

  constructor(
    readonly i: number,
    readonly j: number,
    readonly k: number,
  ) {}

  add(index: number, x: number, y: number, z: number): void {
    const { low, high } = this;
    this.indices.push(index);
    for (let axis = 0; axis < 3; axis++) {
      const value = axis === 0 ? x : axis === 1 ? y : z;
      low[axis] = Math.min(low[axis], value);
      high[axis] = Math.max(high[axis], value);
    }
  }

  get disc(): Disc {
    const { low, high } = this;
    const radius = Math.hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]) / 2;
    return { x: (low[0] + high[0]) / 2, y: (low[1] + high[1]) / 2, z: (low[2] + high[2]) / 2, radius };
  }
}
