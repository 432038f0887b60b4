/** Cuts each river's flood plain into the ground, and then its channel into that. */
import { lerp, smoothstep } from '../../../core/math/curves.ts';
import { mix } from '../../../core/math/hash.ts';
import { channelDepthM } from '../../../processes/drainage/drainage-graph.ts';
import type { Samples } from '../../../terrain/samples.ts';
import { between, smoothed, wave } from './curves.ts';
import {
  BANK_GRADIENT,
  BED_STRIDE,
  BEND_FACTOR,
  COLUMN,
  HALF_WIDTH_M,
  LISTED_M,
  PLAIN_STRIDE,
  REACH_M,
  ROW,
  SPENT,
  TURN,
} from './layout.ts';
import type { RiverLines } from './lines.ts';
import { nodesApart } from './meander.ts';
import type { Reach } from './network.ts';
import type { Profiles } from './profile.ts';
import type { Segments } from './segments.ts';

/** The banks stand this share of the channel's depth above the water. */
const FREEBOARD = 0.8;
/** From its source, a river takes so many cells to hold the ground to its level, and so many to reach its size. */
const [GRIP_CELLS, SOURCE_CELLS] = [3, 10];
const [MOUTH_CELLS, FUNNEL_WIDTHS, TIDAL_M] = [1, 10, 0.4];
/** A bed runs on into the sea for so many of its widths, or cells, in so many nodes. */
const [RUN_OUT_WIDTHS, MOST_RUN_OUT_CELLS, RUN_OUT_NODES] = [2.5, 8, 10];
/** A gorge's sides reach back this far for each metre of its depth, up to so many cells. */
const [GORGE_RUN, MOST_GORGE_CELLS] = [2, 12];

/** What rivers do at each sample of a batch. It lies in kernel memory. */
export interface Carving {
  /** From 0 to 1: how much of it is flood plain, open water, and a bar of sand beside the water. */
  readonly plains: Float32Array;
  readonly covers: Float32Array;
  readonly bars: Float32Array;
  /** The water's surface, or NaN. */
  readonly levelsM: Float64Array;
  /** The samples at which any of the shares is above 0. */
  readonly touched: Int32Array;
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
    const isMouth = !reach.below && drowned[drowned.length - 1] > 0;
    const funnelCells = (FUNNEL_WIDTHS * reach.widthM) / this.cellM;
    const kept = nodesApart(channel, (1.2 * spacingM) / this.cellM);
    const nodes = new Float64Array(BED_STRIDE * kept.length);
    for (const [node, i] of kept.entries()) {
      const place = places[i];
      const size = this.sizeAt(reach, place);
      const levelM = this.levelAt(reach, place);
      // Where it is level with the sea, a mouth flares to hold the bake's own creek, which is whole cells wide.
      const funnel = isMouth ? Math.max(0, 1 - (drowned.length - 1 - place) / funnelCells) ** 2 : 0;
      const creek = between(drowned, place) * smoothstep(1 - reach.widthM / this.cellM);
      const flare = Math.max(funnel, creek) * smoothstep(1 - levelM / TIDAL_M);
      const widthM = lerp(reach.widthM, 1.1 * reach.widthM + MOUTH_CELLS * this.cellM, flare);
      const widths = (0.4 * i * reach.widthM) / widthM;
      const swell = 1 + 0.15 * wave(key, widths / 4) + 0.09 * wave(~key, widths / 1.1);
      const halfWidthM = (size * widthM * swell) / 2;
      const reachM = halfWidthM + 1.2 * FREEBOARD * depthM * (BEND_FACTOR / BANK_GRADIENT);
      nodes.set(
        [
          columns[i],
          rows[i],
          reachM,
          levelM,
          halfWidthM,
          size * depthM,
          turns[i],
          between(floorsM, place),
          this.sizeAt(reach, place, GRIP_CELLS),
          size * widthM,
        ],
        node * BED_STRIDE,
      );
    }
    return isMouth ? runOut(nodes, this.cellM) : nodes;
  }

  /** Whether a river may change a lone sample. */
  mayReach(sample: Samples): boolean {
    return this.plains(sample.spacingM).mayReach(sample) || this.beds(sample.spacingM).mayReach(sample);
  }

  /**
   * `stillM` is the level of the sea or a lake at each sample. At `fineness` 0 only gorges are cut, through what
   * layers have laid across a valley.
   */
  carve(samples: Samples, heightsM: Float64Array, stillM: Float64Array, fineness: number): Carving {
    const { scratch, count, spacingM } = samples;
    const { kernels } = scratch;
    const [plains, covers, bars] = [0, 1, 2].map(() => scratch.array(Float32Array, count).fill(0));
    const [levels, touched] = [scratch.array(Float64Array, count).fill(Number.NaN), scratch.array(Int32Array, count)];
    const ground = { spacingM, fineness, still: scratch.addressOf(stillM), heights: scratch.addressOf(heightsM) };
    this.plains(spacingM).forEach(samples, (runs) => kernels.levelPlains({ ...runs, ...ground, plains }));
    if (fineness > 0)
      this.beds(spacingM).forEach(samples, (runs) => kernels.cutBeds({ ...runs, ...ground, covers, bars, levels }));
    scratch.copyBack(ground.heights, heightsM);
    const touchedCount = kernels.listTouched({ plains, covers, bars, count, touched });
    return { plains, covers, bars, levelsM: levels, touched: touched.subarray(0, touchedCount) };
  }
}

/** Carries a bed straight on into the sea, where it spreads and dies away. */
function runOut(nodes: Float64Array, cellM: number): Float64Array {
  const last = nodes.subarray(-BED_STRIDE);
  const cells = Math.min(MOST_RUN_OUT_CELLS, (RUN_OUT_WIDTHS * last[LISTED_M]) / cellM);
  let back = nodes.length - 2 * BED_STRIDE;
  const stepOf = (at: number) => [last[COLUMN] - nodes[at + COLUMN], last[ROW] - nodes[at + ROW]];
  while (back > 0 && Math.hypot(...stepOf(back)) < cells / RUN_OUT_WIDTHS) back -= BED_STRIDE;
  const [east, south] = stepOf(back).map((step) => (step * cells) / (Math.hypot(...stepOf(back)) || 1));
  const longer = new Float64Array(nodes.length + RUN_OUT_NODES * BED_STRIDE);
  longer.set(nodes);
  for (let node = 0; node < RUN_OUT_NODES; node++) {
    const [row, share] = [longer.subarray(nodes.length + node * BED_STRIDE), (node + 1) / RUN_OUT_NODES];
    row.set(last);
    row[COLUMN] += share * east;
    row[ROW] += share * south;
    for (const field of [HALF_WIDTH_M, REACH_M]) row[field] += 0.6 * share * last[HALF_WIDTH_M];
    row[SPENT] = smoothstep(share);
    row[TURN] *= 1 - row[SPENT];
  }
  return longer;
}
