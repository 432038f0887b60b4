/** Writes the records that rays are traced through, and builds what a ray waits for. */
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { KernelMemory } from '../../core/kernels/memory.ts';
import { type Affine, type Box, EMPTY, isEmpty } from './affine.ts';
import * as R from './records.ts';

/** Far more than is ever kept. Pages that are not touched cost nothing. */
const MOST_BYTES = 1024 * 2 ** 20;
const STACK_BYTES = 2 ** 16;

export interface Branch {
  readonly box: Box;
  readonly reference: number;
}

/** Gives the reference that a link leads to, when a ray first gets there. */
type Builder = (isShadow: boolean) => number;

const NO_BRANCH: Branch = { box: EMPTY, reference: R.NOTHING };

export class Tree {
  readonly memory = new KernelMemory(MOST_BYTES);
  private readonly stack = this.memory.reserve(STACK_BYTES);
  private readonly spare = this.memory.reserve(4 * R.NODE_WORDS * R.SHORTLIST_NODES);
  private readonly emptyTop = this.memory.top;
  private readonly builders = new Map<number, Builder>();

  /** The index of the first word of a new record. */
  private words(count: number): number {
    return this.memory.reserve(4 * count) / 4;
  }

  /** Forgets every record made since the memory's top was at an address. */
  clear(top = this.emptyTop): void {
    this.memory.top = top;
    this.builders.clear();
  }

  /** The box of one of a node's four children. */
  boxIn(node: number, lane: number): Box {
    const [values, at] = [this.memory.float32, node / 4 + lane];
    return [values[at], values[at + 4], values[at + 8], values[at + 12], values[at + 16], values[at + 20]];
  }

  /** Over at most four branches. */
  node(branches: readonly Branch[]): Branch {
    const { float32, int32 } = this.memory;
    const at = this.words(R.NODE_WORDS);
    const whole = [...EMPTY];
    for (let lane = 0; lane < 4; lane++) {
      const { box, reference } = branches[lane] ?? NO_BRANCH;
      for (let side = 0; side < 6; side++) float32[at + 4 * side + lane] = box[side];
      int32[at + R.NODE_CHILDREN + lane] = reference;
      for (let side = 0; side < 6; side += 2) {
        whole[side] = Math.min(whole[side], box[side]);
        whole[side + 1] = Math.max(whole[side + 1], box[side + 1]);
      }
    }
    return { box: whole, reference: 4 * at + R.NODE };
  }

  /** `inward` maps the space around into that of the content. */
  instance(inward: Affine, content: number, owner: number): number {
    const { float32, int32 } = this.memory;
    const at = this.words(R.INSTANCE_WORDS);
    for (let word = 0; word < 16; word++) float32[at + word] = word % 4 < 3 ? inward[4 * (word % 4) + (word >> 2)] : 0;
    int32[at + R.INSTANCE_CONTENT] = content;
    int32[at + R.INSTANCE_OWNER] = owner;
    return 4 * at + R.INSTANCE;
  }

  link(build: Builder): number {
    const reference = 4 * this.words(R.LINK_WORDS) + R.LINK;
    this.relink(reference, build);
    return reference;
  }

  /** Has a link built anew when a ray next gets there. */
  relink(link: number, build: Builder): void {
    this.memory.int32[(link - R.LINK) / 4 + R.LINK_TARGET] = 0;
    this.builders.set(link - R.LINK, build);
  }

  /** A tree over items with these centres (x, y, z), halved along their widest spread, with so many to a leaf. */
  private over(centres: Float32Array, perLeaf: number, leafOf: (items: Uint32Array) => Branch): Branch {
    const halves = (items: Uint32Array): Uint32Array[] => {
      if (items.length <= perLeaf) return [items];
      const middle = perLeaf * Math.ceil(items.length / perLeaf / 2);
      partition(items, middle, centres, widestAxis(items, centres));
      return [items.subarray(0, middle), items.subarray(middle)];
    };
    const build = (items: Uint32Array): Branch =>
      items.length <= perLeaf ? leafOf(items) : this.node(halves(items).flatMap(halves).map(build));
    return centres.length === 0 ? NO_BRANCH : build(new Uint32Array(centres.length / 3).map((_, index) => index));
  }

  /** A tree over any number of branches. */
  gathered(all: readonly Branch[]): Branch {
    const branches = all.filter(({ box }) => !isEmpty(box));
    const centres = new Float32Array(3 * branches.length);
    for (let at = 0; at < centres.length; at++) {
      const { box } = branches[Math.floor(at / 3)];
      centres[at] = box[2 * (at % 3)] + box[2 * (at % 3) + 1];
    }
    return this.over(centres, 4, (items) => this.node(Array.from(items, (item) => branches[item])));
  }

  mesh({ positions: p, triangles }: TriangleMesh): Branch {
    const { float32, int32 } = this.memory;
    const centres = new Float32Array(triangles.length);
    for (let corner = 0; corner < triangles.length; corner++)
      for (let axis = 0; axis < 3; axis++) centres[corner - (corner % 3) + axis] += p[3 * triangles[corner] + axis];
    return this.over(centres, 4, (items) => {
      const at = this.words(R.TRIANGLE_WORDS);
      const box = [...EMPTY];
      for (let lane = 0; lane < 4; lane++) {
        const first = 3 * items[lane % items.length];
        int32[at + R.TRIANGLE_NUMBERS + lane] = first / 3;
        for (let axis = 0; axis < 3; axis++) {
          const a = p[3 * triangles[first] + axis];
          const b = p[3 * triangles[first + 1] + axis];
          const c = p[3 * triangles[first + 2] + axis];
          float32[at + 4 * axis + lane] = a;
          float32[at + 4 * (axis + 3) + lane] = b - a;
          float32[at + 4 * (axis + 6) + lane] = c - a;
          box[2 * axis] = Math.min(box[2 * axis], a, b, c);
          box[2 * axis + 1] = Math.max(box[2 * axis + 1], a, b, c);
        }
      }
      return { box, reference: 4 * at + R.TRIANGLES };
    });
  }

  /** `rays` lies in this tree's memory. A shadow ray ends at any hit, and not the nearest. */
  trace(rays: Float32Array, count: number, root: number, reach: number, isShadow = false): void {
    const { kernels, int32 } = this.memory;
    for (let first = 0; ; ) {
      first = kernels.traceRays({ rays, first, count, root, reach, isShadow, stack: this.stack, spare: this.spare });
      if (first === count) return;
      const link = int32[rays.byteOffset / 4 + first * R.RAY_WORDS + R.RAY_FACET];
      int32[link / 4 + R.LINK_TARGET] = (this.builders.get(link) as Builder)(isShadow);
      this.builders.delete(link);
    }
  }
}

function widestAxis(items: Uint32Array, centres: Float32Array): number {
  let [widest, widestSpread] = [0, -1];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = 0; i < items.length; i++) {
      low = Math.min(low, centres[3 * items[i] + axis]);
      high = Math.max(high, centres[3 * items[i] + axis]);
    }
    if (high - low > widestSpread) [widest, widestSpread] = [axis, high - low];
  }
  return widest;
}

/** Brings the `middle` lowest items along an axis to the front (Hoare 1961). */
function partition(items: Uint32Array, middle: number, centres: Float32Array, axis: number): void {
  for (let left = 0, right = items.length - 1; left < right; ) {
    const pivot = centres[3 * items[middle] + axis];
    let i = left;
    let j = right;
    while (i <= j) {
      while (centres[3 * items[i] + axis] < pivot) i++;
      while (centres[3 * items[j] + axis] > pivot) j--;
      if (i > j) break;
      const item = items[i];
      items[i++] = items[j];
      items[j--] = item;
    }
    if (j < middle) left = i;
    if (i > middle) right = j;
  }
}
