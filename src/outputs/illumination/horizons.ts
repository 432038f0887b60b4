/** The ground around a block, out to where no mountain can show over the body's curve, and the horizons that it makes. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { curvatureRadiusM } from '../../terrain/bodies/geography.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Chart, GridCoverage } from '../chart.ts';
import { APRON, BUNDLE, HULL_BYTES, MARGIN, RUN } from './layout.ts';

/** From the lowest basin to the highest peak near it, on the Moon or Mars. */
const MOST_RELIEF_M = 20_000;
/** A ray passes up to a cell from the one that it serves, and reads a cell beyond that. */
const RIM_CELLS = 2;

export const reachOf = (radiusM: number): number => Math.sqrt(2 * radiusM * MOST_RELIEF_M);

export const levelsFor = (radiusM: number, spacingM: number): number =>
  Math.max(2, 1 + Math.ceil(Math.log2(reachOf(radiusM) / (APRON * spacingM))));

/** Carries heights one cell into their voids. */
function widened(heights: Float64Array, width: number): Float64Array {
  const steps = [-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1];
  const out = heights.slice();
  for (let at = width + 1; at < heights.length - width - 1; at++)
    for (let side = 0; side < steps.length && Number.isNaN(out[at]); side++) out[at] = heights[at + steps[side]];
  return out;
}

/** Lies in kernel memory, within the caller's scope. */
export class Horizons {
  /** Cells in a row of horizons. The odd half run keeps a column's cells from competing for one line of the cache. */
  readonly stride: number;
  /** For each of the chart's cells, 0 where it has a height and NaN where not. */
  readonly voids: Float32Array;
  private readonly levels: Uint32Array;

  /** Ground with no data is taken to lie level at `unknownM`. */
  constructor(
    private readonly coverage: GridCoverage,
    private readonly chart: Chart,
    unknownM: number,
  ) {
    const { ground, spacingM } = coverage;
    const { width, height, frame } = chart;
    const radiusM = curvatureRadiusM(ground.body, frame.x, frame.y);
    this.stride = RUN * (Math.ceil(width / RUN) + 0.5);
    this.voids = new Float32Array(width * height);
    this.levels = ground.scratch.array(Uint32Array, levelsFor(radiusM, spacingM));
    let datumM = 0;
    for (let level = 0, stride = 1; level < this.levels.length; level++, stride *= 2) {
      const own = { column: 0, row: 0, width: Math.ceil(width / stride), height: Math.ceil(height / stride) };
      const tile = grownBy(own, APRON + MARGIN);
      let heights = chart.read(tile, stride, stride * spacingM, (samples) => this.heightsOf(samples, level));
      if (level === 0) {
        const heightOf = (cell: number) =>
          heights[(Math.floor(cell / width) - tile.row) * tile.width + (cell % width) - tile.column];
        for (let cell = 0; cell < this.voids.length; cell++) this.voids[cell] = 0 * heightOf(cell);
        datumM = heightOf(Math.max(0, this.voids.indexOf(0))) || 0;
        for (let rim = 0; rim < RIM_CELLS && heights.includes(Number.NaN); rim++)
          heights = widened(heights, tile.width);
      }
      this.levels[level] = this.curved(heights, tile, stride, { radiusM, datumM, unknownM }).byteOffset;
    }
  }

  /** Neighbouring blocks share most of their far ground. */
  private heightsOf(samples: Samples, level: number): Float64Array {
    const { ground } = this.coverage;
    if (level === 0) return ground.evaluate(samples);
    const heights = samples.scratch.array(Float64Array, samples.count);
    ground.cached(samples.spacingM, 'cubic').read(samples, heights);
    return heights;
  }

  /**
   * Heights over the plane that touches the block's middle, from which the ground falls by d² / 2R. Horizons are then
   * measured from that one plane, and so the sun stands at the same place for every cell.
   */
  private curved(
    heights: Float64Array,
    tile: Tile,
    stride: number,
    { radiusM, datumM, unknownM }: Record<string, number>,
  ) {
    const { width, height, perColumnM, perRowM } = this.chart;
    const out = this.coverage.ground.scratch.array(Float32Array, heights.length);
    for (let j = 0, at = 0; j < tile.height; j++) {
      const rows = (tile.row + j + 0.5) * stride - height / 2;
      for (let i = 0; i < tile.width; i++, at++) {
        const columns = (tile.column + i + 0.5) * stride - width / 2;
        const eastM = columns * perColumnM[0] + rows * perRowM[0];
        const northM = columns * perColumnM[1] + rows * perRowM[1];
        out[at] =
          (Number.isNaN(heights[at]) ? unknownM : heights[at]) -
          datumM -
          (eastM * eastM + northM * northM) / (2 * radiusM);
      }
    }
    return out;
  }

  /** A plane of tangents for each azimuth, which is in degrees clockwise from the chart's north. */
  toward(azimuths: readonly number[], mastM: number): Float32Array {
    const { levels, stride } = this;
    const { scratch } = this.coverage.ground;
    const {
      width,
      height,
      perColumnM: [a, c],
      perRowM: [b, d],
    } = this.chart;
    const planes = scratch.array(Float32Array, azimuths.length * stride * height);
    const hulls = scratch.reserve((levels.length + 1) * BUNDLE * HULL_BYTES);
    const slopes = scratch.array(Float32Array, Math.max(width, height)).fill(0);
    const shared = { levels, levelCount: levels.length, width, height, mastM, hulls, slopes, outWidth: stride };
    for (const [index, azimuth] of azimuths.entries()) {
      const [east, north] = [Math.sin, Math.cos].map((part) => part(azimuth * RADIANS_PER_DEGREE) / (a * d - b * c));
      const out = planes.subarray(index * stride * height);
      scratch.kernels.sweepHorizon({
        ...shared,
        columnsPerM: east * d - north * b,
        rowsPerM: north * a - east * c,
        out,
      });
    }
    return planes;
  }
}
