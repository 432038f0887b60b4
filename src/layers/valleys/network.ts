/** All the streams of one layer, and the walk that takes a batch of samples past them. */

import type { Points } from '../../core/math/points.ts';
import type { DrainageGraph } from '../../processes/drainage/drainage-graph.ts';
import type { NodeLattice } from '../../processes/drainage/node-lattice.ts';
import type { Disc } from '../../terrain/bodies/body.ts';
import type { Fade } from '../../terrain/fade.ts';
import type { Ground } from '../../terrain/ground.ts';
import { Samples } from '../../terrain/samples.ts';
import { type Carved, uncarved } from './carved.ts';
import { creekLevel } from './creeks.ts';
import { LAKE_NODE, SEGMENT, X } from './layout.ts';
import type { Level } from './level.ts';
import { LAKE_REACH, Rivers, type Style } from './rivers.ts';

/** Samples look up their segments in runs of at most so many, over about so many of the finest cells. */
const RUN = 1024;
const RUN_CELLS = 8;
/** The kernel tries segments against chunks of a run, up to this many cells long. */
const CHUNK_CELLS = 3;
/** How many times shorter a creek's valley reaches past its mouth, so that it spares the far side of its trunk. */
const MOUTH_SQUEEZE = 3;
const MOST_CREEK_LEVELS = 16;

export const mouthSqueeze = (depth: number): number => (depth === 0 ? 1 : MOUTH_SQUEEZE);

/** The levels of creeks below a lattice: as many as drain at least the source area. */
export const creekLevelCount = (cellM: number, sourceAreaM2: number): number =>
  Math.min(MOST_CREEK_LEVELS, Math.max(0, Math.floor(Math.log2(cellM / Math.sqrt(sourceAreaM2)))));

/** A creek's valley is about half its cell wide. */
export const creekWeight = (fade: Fade, cellM: number, spacingM: number): number => fade.weight(cellM / 2, spacingM);

export class Network {
  readonly rivers: Rivers;
  /** The lattice's rivers, then ever finer creeks. */
  readonly levels: Level[];

  constructor(
    readonly lattice: NodeLattice,
    graph: DrainageGraph,
    beneath: Ground,
    readonly style: Style,
    readonly fade: Fade,
  ) {
    this.rivers = new Rivers(lattice, graph, style);
    this.levels = [this.rivers.level];
    while (this.levels.length <= creekLevelCount(lattice.cellM, style.sourceAreaM2)) {
      const levels = [...this.levels];
      const carvedAt = (places: Points, spacingM: number) => {
        const samples = new Samples(lattice.body, places, spacingM);
        return this.carve(
          samples,
          beneath.evaluate(samples),
          levels.map(() => 1),
        );
      };
      this.levels.push(creekLevel(lattice, { levels, carvedAt }, style));
    }
  }

  /** Carves every level that shows at the samples' spacing. `heights` is the landform, and is left as it is. */
  carved(samples: Samples, heights: Float64Array): Carved {
    return this.carve(samples, heights, this.weightsAt(samples.spacingM));
  }

  /** A weight for each level that shows at a spacing. */
  weightsAt(spacingM: number): number[] {
    return this.levels
      .map(({ cellM }, depth) => (depth === 0 ? 1 : creekWeight(this.fade, cellM, spacingM)))
      .filter((weight) => weight > 0);
  }

  get lakes(): Level | undefined {
    return this.style.seaLevelM === null ? undefined : this.rivers.lakes;
  }

  /** Has the first levels, and the lakes, list what reaches a disc. */
  gather(disc: Disc, levelCount: number): void {
    // Finest first: making a creek gathers afresh from the coarser levels.
    for (let depth = levelCount - 1; depth >= 0; depth--) this.levels[depth].gather(disc);
    this.lakes?.gather(disc);
  }

  /** Carves the first levels, each by its weight. */
  private carve(samples: Samples, heights: Float64Array, weights: number[]): Carved {
    const { scratch } = samples;
    const { levels, lattice, lakes } = this;
    // On a small body a run must stay clear of the far side, which segments cannot tell from the near one.
    const groupM = Math.min(RUN_CELLS * levels[weights.length - 1].cellM, 0.25 * lattice.body.meanRadiusM);
    const carved = uncarved(samples, heights, groupM);
    const { strideBytes } = carved;
    const sphere = scratch.array(Float64Array, 4);
    const showings = weights.map((weight, depth) =>
      scratch.addressOf(Float64Array.of(weight, samples.spacingM, mouthSqueeze(depth), ...this.fade.curve)),
    );
    const { top } = scratch;
    const gathered = ({ records, filled }: Level) => scratch.addressOf(records.subarray(0, filled));
    for (let first = 0; first < samples.count; scratch.top = top) {
      const run = carved.arrays[X].byteOffset + 8 * first;
      const count = scratch.kernels.boundSamples({
        samples: run,
        stride: strideBytes,
        most: Math.min(RUN, samples.count - first),
        within: 1.5 * groupM,
        sphere,
      });
      const disc = { x: sphere[0], y: sphere[1], z: sphere[2], radius: sphere[3] };
      first += count;
      this.gather(disc, weights.length);
      if (lakes?.filled) {
        const [nodes, near] = [gathered(lakes), scratch.reserve(lakes.filled)];
        scratch.kernels.findLakes({
          samples: run,
          stride: strideBytes,
          count,
          nodes,
          nodeCount: lakes.filled / LAKE_NODE,
          reach: LAKE_REACH * lattice.cellM,
          near,
        });
      }
      for (const [depth, showing] of showings.entries()) {
        const level = levels[depth];
        if (level.filled === 0) continue;
        scratch.kernels.carveValleys({
          samples: run,
          stride: strideBytes,
          count,
          segments: gathered(level),
          segmentCount: level.filled / SEGMENT,
          chunkSize: CHUNK_CELLS * level.cellM,
          showing,
        });
      }
    }
    return carved;
  }
}
