import { sharedIfAble } from '../../core/shared-array.ts';
import type { Searchable } from './population.ts';
import { DIAMETER, FeatureTable, MAP, type Search } from './table.ts';

/** A stretch of rows this short is scanned. */
const LEAF_ROWS = 16;
/** A map position, then the row it belongs to. */
const NODE = 4;

/** The features of one octave of sizes, as a k-d tree (Bentley 1975): each stretch of nodes is split at its middle one. */
class KdTree {
  constructor(
    readonly highM: number,
    private readonly all: FeatureTable,
    private readonly nodes: Float64Array,
    /** For each middle node, the axis that it splits. */
    private readonly axes: Uint8Array,
  ) {}

  build(rows: number[]): void {
    rows.forEach((at, node) => {
      for (let axis = 0; axis < 3; axis++) this.nodes[NODE * node + axis] = this.all.values[at + MAP + axis];
      this.nodes[NODE * node + 3] = at;
    });
    this.split(0, rows.length - 1);
  }

  private split(first: number, last: number): void {
    if (last - first < LEAF_ROWS) return;
    const middle = (first + last) >> 1;
    this.axes[middle] = this.longestAxis(first, last);
    this.select(first, last, middle, this.axes[middle]);
    this.split(first, middle - 1);
    this.split(middle + 1, last);
  }

  /** Judged from a few nodes: a poor choice costs only speed. */
  private longestAxis(first: number, last: number): number {
    const step = Math.ceil((last - first) / LEAF_ROWS);
    let [longest, longestSpan] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let node = first; node <= last; node += step) {
        low = Math.min(low, this.nodes[NODE * node + axis]);
        high = Math.max(high, this.nodes[NODE * node + axis]);
      }
      if (high - low > longestSpan) [longest, longestSpan] = [axis, high - low];
    }
    return longest;
  }

  /** Hoare's (1961) selection, with scattered pivots so that a sorted file is no slower. */
  private select(first: number, last: number, wanted: number, axis: number): void {
    const { nodes } = this;
    for (let [low, high, round] = [first, last, 1]; low < high; round++) {
      const pivot = nodes[NODE * (low + Math.floor(((round * 0.618034) % 1) * (high - low))) + axis];
      let [i, j] = [low, high];
      while (i <= j) {
        while (nodes[NODE * i + axis] < pivot) i++;
        while (nodes[NODE * j + axis] > pivot) j--;
        if (i <= j) swap(nodes, NODE * i++, NODE * j--);
      }
      if (j < wanted) low = i;
      if (wanted < i) high = j;
    }
  }

  search({ disc, aboveM, reachPerDiameter }: Search, found: FeatureTable): void {
    const { nodes, axes, all } = this;
    const centre = [disc.x, disc.y, disc.z];
    const radius = (disc.radius + reachPerDiameter * this.highM) * (1 + 1e-9);
    const take = (node: number) => {
      const at = nodes[NODE * node + 3];
      const diameterM = all.values[at + DIAMETER];
      if (diameterM > aboveM && all.isNear(at, disc, reachPerDiameter * diameterM)) found.copy(all, at);
    };
    const visit = (first: number, last: number): void => {
      if (last - first < LEAF_ROWS) {
        for (let node = first; node <= last; node++) take(node);
        return;
      }
      const middle = (first + last) >> 1;
      const beyond = centre[axes[middle]] - nodes[NODE * middle + axes[middle]];
      if (beyond <= radius) visit(first, middle - 1);
      if (Math.abs(beyond) <= radius) take(middle);
      if (beyond >= -radius) visit(middle + 1, last);
    };
    visit(0, axes.length - 1);
  }
}

function swap(nodes: Float64Array, one: number, other: number): void {
  for (let part = 0; part < NODE; part++) {
    const value = nodes[one + part];
    nodes[one + part] = nodes[other + part];
    nodes[other + part] = value;
  }
}

/** A table of features and its index, in plain arrays that threads can share. */
export type Indexed = {
  readonly values: Float64Array;
  readonly nodes: Float64Array;
  readonly axes: Uint8Array;
  /** For each tree: the diameter that its features go up to, and the end of its nodes. */
  readonly trees: Float64Array;
  /** The least and the greatest diameter. */
  readonly rangeM: Float64Array;
};

function treesOf({ nodes, axes, trees }: Indexed, all: FeatureTable): KdTree[] {
  return Array.from({ length: trees.length / 2 }, (_, tree) => {
    const [first, end] = [trees[2 * tree - 1] ?? 0, trees[2 * tree + 1]];
    return new KdTree(trees[2 * tree], all, nodes.subarray(NODE * first, NODE * end), axes.subarray(first, end));
  });
}

export function indexed(all: FeatureTable): Indexed {
  const octaves = new Map<number, number[]>();
  const rangeM = Float64Array.of(Infinity, 0);
  for (let at = 0; at < all.end; at += all.stride) {
    const diameterM = all.values[at + DIAMETER];
    rangeM[0] = Math.min(rangeM[0], diameterM);
    rangeM[1] = Math.max(rangeM[1], diameterM);
    const octave = Math.ceil(Math.log2(diameterM));
    const rows = octaves.get(octave);
    if (rows) rows.push(at);
    else octaves.set(octave, [at]);
  }
  let end = 0;
  const trees = [...octaves].flatMap(([octave, rows]) => {
    end += rows.length;
    return [2 ** octave, end];
  });
  const [values, nodes, axes] = [
    all.values.subarray(0, all.end),
    sharedIfAble<Float64Array>(Float64Array, NODE * end),
    sharedIfAble<Uint8Array>(Uint8Array, end),
  ];
  const arrays = { values, nodes, axes, trees: Float64Array.from(trees), rangeM };
  const rows = [...octaves.values()];
  for (const [index, tree] of treesOf(arrays, all).entries()) tree.build(rows[index]);
  return arrays;
}

/** Features that were given rather than drawn, indexed by size and place. Any two are always found in the same order. */
export class Catalogue implements Searchable {
  readonly all: FeatureTable;
  /** Infinite if there are none. */
  readonly smallestM: number;
  readonly largestM: number;
  private readonly trees: KdTree[];

  constructor(arrays: Indexed, stride: number) {
    this.all = new FeatureTable(stride, arrays.values);
    this.all.end = arrays.values.length;
    [this.smallestM, this.largestM] = arrays.rangeM;
    this.trees = treesOf(arrays, this.all);
  }

  search(search: Search, found: FeatureTable): void {
    for (const tree of this.trees) if (tree.highM > search.aboveM) tree.search(search, found);
  }
}
