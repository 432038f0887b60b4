/** Cuts each river's flood plain into the ground, and then its channel into that. */
import { clamp, lerp, smoothstep } from '../../../core/math/curves.ts';
import { mix } from '../../../core/math/hash.ts';
import { channelDepthM } from '../../../processes/drainage/drainage-graph.ts';
import type { Samples } from '../../../terrain/samples.ts';
import { between, smoothed, wave } from './curves.ts';
import { coveredShare, type RiverLines } from './lines.ts';
import { nodesApart } from './meander.ts';
import type { Reach } from './network.ts';
import type { Profiles } from './profile.ts';
import { FIRST_OWN, REACH_M, type Segments } from './segments.ts';

const [FLOOR_M, PLAIN_M, CUT_M, STRENGTH, PLAIN_STRIDE] = [0, 1, 2, 3, 4].map((i) => FIRST_OWN + i);
const [LEVEL_M, HALF_WIDTH_M, DEPTH_M, TURN, BANK_M, GRIP, LISTED_M, BED_STRIDE] = [0, 1, 2, 3, 4, 5, 6, 7].map(
  (i) => FIRST_OWN + i,
);

/** The banks stand this share of the channel's depth above the water. */
const FREEBOARD = 0.8;
/** From its source, a river takes so many cells to hold the ground to its level, and so many to reach its size. */
const [GRIP_CELLS, SOURCE_CELLS] = [3, 10];
const MOUTH_CELLS = 1;
/** A channel no longer shows under this depth of sea or lake. */
const HIDING_M = 3;
/** The gradient of a straight bank. In a bend, the outer one is steeper and the inner one gentler, by this factor. */
const [BANK_GRADIENT, BEND_FACTOR] = [0.45, 3.2];
const BEND_SKEW = (BEND_FACTOR - 1) / (BEND_FACTOR + 1);
/** A gorge's sides reach back this far for each metre of its depth, up to so many cells. */
const [GORGE_RUN, MOST_GORGE_CELLS] = [2, 12];
/** The share of the ground's own relief that a flood plain keeps, up to a metre of it. */
const PLAIN_RELIEF = 0.15;

/** What rivers do at each sample of a batch. It lies in kernel memory. */
export interface Carving {
  /** From 0 to 1: how much of it is flood plain, open water, and a bar of sand beside the water. */
  readonly plains: Float32Array;
  readonly covers: Float32Array;
  readonly bars: Float32Array;
  /** The water's surface, or NaN. */
  readonly levelsM: Float64Array;
}

export class Carver {
  private readonly plains: (spacingM: number) => Segments;
  private readonly beds: (spacingM: number) => Segments;

  constructor(
    private readonly lines: RiverLines,
    private readonly profiles: Profiles,
    private readonly cellM: number,
  ) {
    const plains = lines.kind(PLAIN_STRIDE, (reach) => this.plainOf(reach), (MOST_GORGE_CELLS + 2) * cellM);
    const beds = (spacingM: number) => lines.kind(BED_STRIDE, (reach) => this.bedOf(reach, spacingM));
    this.plains = lines.bySpacing(plains, (spacingM) => spacingM);
    this.beds = lines.bySpacing(beds, (spacingM) => 2.1 * spacingM);
  }

  private sizeAt({ above }: Reach, place: number, cells = SOURCE_CELLS): number {
    return above.length > 0 ? 1 : smoothstep(place / cells);
  }

  private plainOf(reach: Reach): Float64Array {
    const { columns, rows, plainsM } = this.lines.courses.of(reach).axis;
    const { floorsM, cutsM } = this.profiles.of(reach);
    const widest = (i: number) => Math.max(...cutsM.subarray(Math.max(0, i - 2), i + 3));
    const gorgesM = smoothed(
      cutsM.map((_, i) => widest(i)),
      2,
    );
    const key = mix(this.lines.courses.keyOf(reach), 5);
    const nodes: number[] = [];
    for (let i = 0; ; ) {
      const plainM = plainsM[i] * (1.1 + (0.1 + 0.5 * smoothstep(3 - plainsM[i] / reach.widthM)) * wave(key, i / 2.3));
      const sideM = Math.min(1.3 * this.cellM, 4 * reach.widthM + 0.3 * this.cellM) + 0.5 * plainM;
      const reachM = plainM + sideM + Math.min(GORGE_RUN * gorgesM[i], MOST_GORGE_CELLS * this.cellM);
      nodes.push(columns[i], rows[i], reachM, floorsM[i], plainM, gorgesM[i], this.sizeAt(reach, i, GRIP_CELLS));
      if (i === rows.length - 1) return Float64Array.from(nodes);
      // A wide plain needs fewer nodes.
      i = Math.min(rows.length - 1, i + Math.max(1, Math.floor((0.7 * plainM) / this.cellM)));
    }
  }

  /** The water's surface at a place along a reach. */
  levelAt(reach: Reach, place: number): number {
    const { floorsM, stillM } = this.profiles.of(reach);
    const floorM = between(floorsM, place);
    const bankM = FREEBOARD * channelDepthM(reach.areaM2) * this.sizeAt(reach, place);
    const aboveM = Math.max(0, floorM - stillM[stillM.length - 1]);
    // The banks dwindle toward the sea or a lake, so that the river meets it level.
    return floorM - bankM * (aboveM / (aboveM + bankM) || 0);
  }

  private bedOf(reach: Reach, spacingM: number): Float64Array {
    const { channel, drowned } = this.lines.courses.of(reach);
    const { columns, rows, places, turns } = channel;
    const depthM = channelDepthM(reach.areaM2);
    const key = mix(this.lines.courses.keyOf(reach), 6);
    const { floorsM } = this.profiles.of(reach);
    // The channel dies away where the sea opens.
    const toSea = !reach.below && drowned[drowned.length - 1] > 0 ? drowned.length - 1 : Infinity;
    const kept = nodesApart(channel, (1.2 * spacingM) / this.cellM);
    const nodes = new Float64Array(BED_STRIDE * kept.length);
    for (const [node, i] of kept.entries()) {
      const place = places[i];
      const size = this.sizeAt(reach, place);
      // A mouth flares to hold the bake's own creek, which is whole cells wide.
      const widthM = lerp(reach.widthM, 1.1 * reach.widthM + MOUTH_CELLS * this.cellM, between(drowned, place));
      const widths = (0.4 * i * reach.widthM) / widthM;
      const swell = 1 + 0.15 * wave(key, widths / 4) + 0.09 * wave(~key, widths / 1.1);
      const halfWidthM = (size * widthM * swell) / 2;
      const reachM = halfWidthM + 1.2 * FREEBOARD * depthM * (BEND_FACTOR / BANK_GRADIENT);
      nodes.set(
        [
          columns[i],
          rows[i],
          reachM,
          this.levelAt(reach, place),
          halfWidthM,
          size * depthM,
          turns[i],
          between(floorsM, place),
          this.sizeAt(reach, place, GRIP_CELLS) * (1 - smoothstep((place - toSea) / GRIP_CELLS + 1)),
          size * widthM,
        ],
        node * BED_STRIDE,
      );
    }
    return nodes;
  }

  /**
   * `stillM` is the level of the sea or a lake at each sample. At `fineness` 0 only gorges are cut, through what
   * layers have laid across a valley.
   */
  carve(samples: Samples, heights: Float64Array, stillM: Float64Array, fineness: number): Carving {
    const [plains, covers, bars] = [0, 1, 2].map(() => samples.scratch.array(Float32Array, samples.count).fill(0));
    const carving = {
      plains,
      covers,
      bars,
      levelsM: samples.scratch.array(Float64Array, samples.count).fill(Number.NaN),
    };
    this.levelPlains(samples, heights, stillM, fineness, plains);
    if (fineness > 0) this.cutBeds(samples, heights, stillM, fineness, carving);
    return carving;
  }

  private levelPlains(
    samples: Samples,
    heights: Float64Array,
    stillM: Float64Array,
    fineness: number,
    plains: Float32Array,
  ) {
    const { spacingM } = samples;
    const softM2 = (this.cellM / 3) ** 2;
    this.plains(spacingM).forEach(samples, (sample, { count, nodes, rows, distancesM, alongs }) => {
      let most = 0;
      let flat = 0;
      let weights = 0;
      let floorM = 0;
      let cutM = 0;
      for (let i = 0; i < count; i++) {
        const at = rows[i];
        const next = at + PLAIN_STRIDE;
        const along = clamp(alongs[i], 0, 1);
        const plainM = lerp(nodes[at + PLAIN_M], nodes[next + PLAIN_M], along);
        const sideM = lerp(nodes[at + REACH_M], nodes[next + REACH_M], along) - plainM;
        const beyond = (distancesM[i] - Math.max(plainM, spacingM)) / sideM;
        const strength = lerp(nodes[at + STRENGTH], nodes[next + STRENGTH], along);
        const share = strength * smoothstep(1 - beyond);
        // Each segment offers its own sloping plane, so an even valley gets an even floor.
        const squareM2 = distancesM[i] * distancesM[i] + softM2;
        const weight = share / (squareM2 * squareM2 * squareM2);
        floorM += weight * lerp(nodes[at + FLOOR_M], nodes[next + FLOOR_M], clamp(alongs[i], -1, 2));
        cutM += weight * lerp(nodes[at + CUT_M], nodes[next + CUT_M], along);
        weights += weight;
        most = Math.max(most, share);
        flat = Math.max(flat, strength * smoothstep(1 - 2.5 * beyond));
      }
      if (weights === 0) return;
      const aboveM = heights[sample] - floorM / weights;
      let changeM = most * (PLAIN_RELIEF * clamp(aboveM, -1, 1) - aboveM);
      // No plain is built out into the sea or a lake, and none is cut below it.
      const dryM = heights[sample] - stillM[sample];
      changeM = changeM > 0 ? changeM * smoothstep(dryM / changeM) : Math.max(changeM, -0.95 * Math.max(0, dryM));
      heights[sample] += lerp(clamp(changeM, -cutM / weights, 0), changeM, fineness);
      plains[sample] = dryM > 0 ? fineness * flat : 0;
    });
  }

  /** A channel narrower than the samples is spread over them and made shallower, so its bed stays one unbroken line. */
  private cutBeds(samples: Samples, heights: Float64Array, stillM: Float64Array, fineness: number, out: Carving) {
    const { spacingM } = samples;
    const coreM = 0.55 * spacingM;
    this.beds(spacingM).forEach(samples, (sample, { count, nodes, rows, distancesM, alongs, rightsM }) => {
      let ceilingM = Infinity;
      let levelM = Infinity;
      let floorM = 0;
      let nearestM = Infinity;
      let reach = 0;
      let cover = 0;
      let bar = 0;
      for (let i = 0; i < count; i++) {
        const at = rows[i];
        const next = at + BED_STRIDE;
        const along = clamp(alongs[i], 0, 1);
        const distanceM = distancesM[i];
        const surfaceM = lerp(nodes[at + LEVEL_M], nodes[next + LEVEL_M], along);
        const halfWidthM = lerp(nodes[at + HALF_WIDTH_M], nodes[next + HALF_WIDTH_M], along);
        const edgeM = Math.max(halfWidthM, 1.1 * spacingM);
        const inward = clamp((lerp(nodes[at + TURN], nodes[next + TURN], along) * rightsM[i]) / distanceM || 0, -1, 1);
        const bankM = Math.max(0, distanceM - edgeM);
        const depthM = lerp(nodes[at + DEPTH_M], nodes[next + DEPTH_M], along);
        const across = Math.max(0, distanceM - coreM) / (edgeM - coreM);
        const sectionM =
          bankM > 0
            ? surfaceM + bankM * BANK_GRADIENT * ((1 - BEND_SKEW * inward) / (1 + BEND_SKEW * inward))
            : surfaceM - depthM * Math.min(1, depthM / spacingM + 0.25) * (1 - across * across);
        ceilingM = Math.min(ceilingM, sectionM);
        if (distanceM < nearestM) {
          nearestM = distanceM;
          floorM = Math.min(sectionM, lerp(nodes[at + BANK_M], nodes[next + BANK_M], along));
        }
        const sideM = nodes[at + REACH_M] - nodes[at + HALF_WIDTH_M] + spacingM;
        reach = Math.max(
          reach,
          lerp(nodes[at + GRIP], nodes[next + GRIP], along) * smoothstep(2 - (2 * bankM) / sideM),
        );
        cover = Math.max(cover, coveredShare(distanceM, halfWidthM, spacingM));
        bar = Math.max(bar, smoothstep(2 * inward - 0.4) * smoothstep(2 - (2 * bankM) / (inward * halfWidthM + 1e-9)));
        if (distanceM < halfWidthM && nodes[at + LISTED_M] >= 1.4 * spacingM) levelM = Math.min(levelM, surfaceM);
      }
      // Hollows beside the water are filled up to its banks, unless they lie under the sea or a lake.
      const heightM = heights[sample];
      const heldM = Math.min(ceilingM, heightM > stillM[sample] ? Math.max(heightM, floorM) : heightM);
      heights[sample] += fineness * reach * (heldM - heightM);
      out.covers[sample] = cover * reach * smoothstep(1 + (heightM - stillM[sample]) / HIDING_M);
      out.bars[sample] = fineness * bar * reach * Math.min(1, (nodes[rows[0] + HALF_WIDTH_M] * 2) / spacingM);
      if (levelM < Infinity) out.levelsM[sample] = levelM;
    });
  }
}
