/** Slope and roughness under a round footprint, by a least-squares plane, as in NASA's hazard detection. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { checkFeatureCount } from '../../terrain/features/source.ts';
import { byBlocks, Chart, type GridCoverage } from '../chart.ts';
import { type Levelling, levellingOf } from './levelling.ts';
import { raiseFadedRocks, rockSpacingM } from './rock-tops.ts';
import type { HazardConfig } from './schema.ts';

const [LEAST_CELLS, MOST_CELLS] = [2, 256];
/** In radii. */
const WIDEST = 0.25;
const [CELL_NS, TAP_NS] = [60, 0.3];
/** A cell whose middle is on the footprint's edge is under it, whatever the rounding. */
const ROUNDING = 1 + 1e-9;

export class Hazards {
  readonly costNs: number;
  /** Slope in degrees, roughness in metres, and 1 or 0 for safe. Where data is lacking they are NaN, NaN and 0. */
  readonly bandsOver: (tile: Tile) => Float64Array[];
  private readonly levelling: Levelling;

  constructor(
    readonly config: HazardConfig,
    readonly coverage: GridCoverage,
  ) {
    const { ground, window, spacingM } = coverage;
    const cells = config.footprint / spacingM;
    if (cells * ROUNDING < LEAST_CELLS || cells > MOST_CELLS) {
      const [leastM, mostM] = [MOST_CELLS, LEAST_CELLS].map((across) => formatNumber(config.footprint / across));
      refuse(
        'footprint',
        `spans ${formatNumber(cells)} cells; give the region a pixel_size from ${leastM} to ${mostM}`,
      );
    }
    if (config.footprint > WIDEST * ground.body.meanRadiusM)
      refuse(
        'footprint',
        `must be at most ${formatNumber(WIDEST * ground.body.meanRadiusM)}, a quarter of the body's radius`,
      );
    for (const source of ground.features.filter(({ kind }) => kind === 'boulders'))
      checkFeatureCount(
        source.kind,
        source.expectedCount(window, rockSpacingM(source, config.max_roughness, spacingM)),
      );
    this.levelling = levellingOf(config, ground);
    this.costNs = ground.costNs(spacingM) * (1 + cells / 256) ** 2 + CELL_NS + TAP_NS * cells ** 2;
    this.bandsOver = byBlocks(coverage, (block) => this.bandsOf(block));
  }

  private bandsOf(block: Tile): Float32Array[] {
    const { footprint, max_slope_degrees, max_roughness } = this.config;
    const { ground, spacingM } = this.coverage;
    const { scratch } = ground;
    const chart = new Chart(this.coverage, block);
    const { width, height } = chart;
    const [columnM, rowM] = [chart.perColumnM, chart.perRowM].map((step) => Math.hypot(...step));
    const radiusM = (footprint / 2) * ROUNDING;
    const reach = Math.floor(radiusM / rowM);
    const halves = scratch.array(Int32Array, 2 * reach + 1);
    for (let j = -reach; j <= reach; j++) halves[j + reach] = Math.sqrt(radiusM ** 2 - (j * rowM) ** 2) / columnM;

    const apron = Math.max(reach, halves[reach]);
    const tile = grownBy({ column: 0, row: 0, width, height }, apron);
    const levelled = this.levelling(
      chart,
      tile,
      chart.read(tile, 1, spacingM, (samples) => ground.evaluate(samples)),
    );
    const datumM = levelled.heightsM.find(Number.isFinite) ?? 0;
    const [heights, tops] = [0, 1].map(() => scratch.array(Float32Array, tile.width * tile.height));
    for (let i = 0; i < heights.length; i++) heights[i] = levelled.heightsM[i] - datumM;
    tops.set(heights);
    raiseFadedRocks(this.coverage, chart, tile, max_roughness, tops);

    const first = apron * (tile.width + 1);
    const [perColumn, perRow, above] = [0, 1, 2].map(() => scratch.array(Float32Array, width * height));
    const inner = { heights: heights.subarray(first), tops: tops.subarray(first), stride: tile.width };
    scratch.kernels.fitDiscs({ ...inner, width, height, halves, reach, perColumn, perRow, above });

    const tilt = new Float64Array(2);
    const [slopes, roughness] = [new Float32Array(width * height), new Float32Array(width * height)];
    for (let cell = 0; cell < slopes.length; cell++) {
      levelled.tiltAt(
        first + Math.floor(cell / width) * tile.width + (cell % width),
        perColumn[cell],
        perRow[cell],
        tilt,
      );
      slopes[cell] = tilt[0] / RADIANS_PER_DEGREE;
      roughness[cell] = Math.max(0, above[cell] * tilt[1]);
    }
    const bands = [slopes, roughness].map((values) => chart.toBlock(values));
    return [
      ...bands,
      bands[0].map((slope, cell) => Number(slope <= max_slope_degrees && bands[1][cell] <= max_roughness)),
    ];
  }
}
