/** Works out a block of a sheet, and puts it on disk. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { Spool } from '../../core/input/files.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { bytesOf } from '../../formats/mesh/part.ts';
import type { MapName } from '../../surface/maps.ts';
import type { Water } from '../../terrain/water.ts';
import type { Block, Content, Plane } from './blocks.ts';
import type { Sheet } from './sheet.ts';
import type { Patch, Source } from './source.ts';

type Values = Uint8Array | Float32Array | Float64Array;

/** The most planes that the maps but weights and classes have. */
const OTHER_PLANES = 9;

function rangeOf(heightsM: Float64Array) {
  let lowestM = Infinity;
  let highestM = -Infinity;
  let voids = 0;
  for (let i = 0; i < heightsM.length; i++) {
    if (heightsM[i] < lowestM) lowestM = heightsM[i];
    if (heightsM[i] > highestM) highestM = heightsM[i];
    if (Number.isNaN(heightsM[i])) voids++;
  }
  return { lowestM, highestM, voids };
}

/**
 * Water stands where it has one level over a square of four samples, outside any channel. Returns whether there is any
 * water, standing or not.
 */
function findStill({ levelsM, channels }: Water, { width, height }: Tile, found: Set<number>): boolean {
  let isWet = false;
  for (let row = 1, last = Number.NaN; row < height - 1; row++) {
    for (let at = row * width + 1; at < (row + 1) * width - 1; at++) {
      const levelM = levelsM[at];
      if (Number.isNaN(levelM) || levelM === last) continue;
      isWet = true;
      if (levelM !== levelsM[at + 1] || channels[at] + channels[at + width + 1] > 0) continue;
      if (levelM !== levelsM[at + width] || levelM !== levelsM[at + width + 1]) continue;
      found.add(Math.fround(levelM));
      last = levelM;
    }
  }
  return isWet;
}

/** A block's planes, in kernel memory: so many new arrays would keep the collector busy. Unused room costs nothing. */
class Planes {
  readonly held = new Map<Content, Values>();
  readonly still = new Set<number>();
  readonly weights: number[] = [];
  readonly heightsM: Float64Array;
  private readonly levelsM: Float32Array;
  private readonly spare: Uint8Array[];

  constructor(
    private readonly scratch: KernelMemory,
    private readonly block: Tile,
    mostPlanes: number,
  ) {
    const count = block.width * block.height;
    this.heightsM = scratch.array(Float64Array, count);
    this.levelsM = scratch.array(Float32Array, count);
    this.spare = Array.from({ length: mostPlanes }, () => scratch.array(Uint8Array, count));
    this.held.set('heights', this.heightsM);
  }

  add(patch: Patch): void {
    const { scratch, held, weights } = this;
    const { tile, around, heightsM, water, ...maps } = patch;
    this.paste(heightsM, patch, this.heightsM);
    if (water && findStill(water, around, this.still)) {
      if (!held.has('levels')) held.set('levels', this.levelsM.fill(Number.NaN));
      const narrowed = scratch.array(Float32Array, heightsM.length);
      narrowed.set(water.levelsM);
      this.paste(narrowed, patch, this.levelsM);
    }
    for (const [map, channels] of Object.entries(maps)) {
      for (const [channel, levels] of channels.entries()) {
        const plane = `${map} ${channel}` as Plane;
        const from = levels.byteOffset + around.width + 1;
        const total = scratch.kernels.sumRows({ from, stride: around.width, width: tile.width, rows: tile.height });
        if (map === 'weights') weights[channel] = (weights[channel] ?? 0) + total;
        if (total === 0) continue;
        if (!held.has(plane)) held.set(plane, (this.spare.shift() as Uint8Array).fill(0));
        this.paste(levels, patch, held.get(plane) as Uint8Array);
      }
    }
  }

  private paste(values: Values, { tile, around }: Patch, plane: Values): void {
    const { block } = this;
    const bytes = values.BYTES_PER_ELEMENT;
    this.scratch.kernels.pasteRows({
      from: values.byteOffset + bytes * (around.width + 1),
      fromStride: bytes * around.width,
      to: plane.byteOffset + bytes * ((tile.row - block.row) * block.width + tile.column - block.column),
      toStride: bytes * block.width,
      width: bytes * tile.width,
      rows: tile.height,
    });
  }
}

export function makeBlock(
  source: Source,
  sheet: Sheet,
  block: Tile,
  maps: readonly MapName[],
  plantsOf: (() => Float32Array) | undefined,
  spool: Spool,
): Block {
  const { scratch } = source.body;
  return scratch.scoped(() => {
    const planes = new Planes(scratch, block, source.layers.length + source.classes.length + OTHER_PLANES);
    const { held, weights, still, heightsM } = planes;
    source.forEachPatch(sheet, block, maps, (patch) => planes.add(patch));
    const plants = plantsOf?.();
    if (plants?.length) held.set('plants', plants);
    const offsets: Block['offsets'] = {};
    let length = 0;
    for (const [content, { byteLength }] of held) {
      offsets[content] = length;
      length += byteLength;
    }
    const file = spool.put(Array.from(held.values(), bytesOf));
    return { file, offsets, weights, stillLevelsM: [...still], ...rangeOf(heightsM) };
  });
}
