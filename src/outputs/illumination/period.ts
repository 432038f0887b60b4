/** The light on a block over a period. */
import type { Grid, Tile } from '../../core/geometry/grid.ts';
import { RADIANS_PER_DEGREE, wrap } from '../../core/math/curves.ts';
import { dot, plus, type Triple, times, unit } from '../../core/math/rotation.ts';
import { type Sky, SUN_RADIUS_M, sightingFrom, stationAt, type Target } from '../../surface/sky.ts';
import { trueNorthDegrees } from '../../terrain/bodies/geography.ts';
import { radiusOf } from '../../terrain/bodies/planets.ts';
import { Ground } from '../../terrain/ground.ts';
import { spacingOf } from '../../terrain/region.ts';
import { Chart, type GridCoverage } from '../chart.ts';
import { Horizons, reachOf } from './horizons.ts';
import { MOMENT_FLOATS, RUN } from './layout.ts';

/** Horizons are found in so many directions, and interpolated between. A long period averages what lies between out. */
export const directionsFor = (moments: number): number => (moments < 2000 ? 360 : 180);
/** Tangents grow without end, and no horizon stands this high. */
const STEEPEST_DEGREES = 89;
const SAME_PLACE_DEGREES = 0.25;
const PROBES = 64;

export interface Period {
  readonly sky: Sky;
  readonly timesMs: Float64Array;
  readonly stepHours: number;
  readonly mastM: number;
}

/** A height just under all of the base's, where ground with no data can neither shade it nor let the night's sun in. */
function floorOf({ body, base }: Ground): number {
  if (!base) return 0;
  const { width, height, transform: t } = base.grid;
  const [across, down] = [width / PROBES, height / PROBES];
  const coarse: Grid = {
    width: PROBES,
    height: PROBES,
    transform: [t[0], t[1] * across, t[2] * down, t[3], t[4] * across, t[5] * down],
  };
  const heights = new Ground(body, base)
    .heightsOn(coarse, { ...coarse, column: 0, row: 0 }, spacingOf(coarse, body))
    .filter(Number.isFinite);
  const [lowestM, highestM] = [Math.min(...heights), Math.max(...heights)];
  return heights.length > 0 ? lowestM - (2 * (highestM - lowestM)) / PROBES : 0;
}

interface Moment {
  readonly position: Triple;
  /** How many of the period's it stands for. */
  readonly count: number;
}

/** From the Moon the Earth hardly moves, so one place serves for several moments. */
function merged(moments: Moment[]): Moment[] {
  const kept: Moment[] = [];
  for (let first = 0, end = 1; first < moments.length; first = end++) {
    const start = unit(moments[first].position);
    while (
      end < moments.length &&
      dot(start, unit(moments[end].position)) > Math.cos(SAME_PLACE_DEGREES * RADIANS_PER_DEGREE)
    )
      end++;
    const position = times(plus(moments[first].position, moments[end - 1].position), 0.5);
    kept.push({ position, count: end - first });
  }
  return kept;
}

export class Illumination {
  /** The Sun's, and the Earth's unless this is the Earth. */
  private readonly tracks: { target: Target; moments: Moment[] }[];
  private readonly floorM: number;

  constructor(
    private readonly coverage: GridCoverage,
    private readonly period: Period,
  ) {
    const { sky, timesMs } = period;
    const targets = (['Sun', 'Earth'] as const).filter((target) => target !== sky.planet);
    this.tracks = targets.map((target) => {
      const moments = Array.from(timesMs, (timeMs) => ({ position: sky.positionOf(target, timeMs), count: 1 }));
      return { target, moments: target === 'Earth' ? merged(moments) : moments };
    });
    this.floorM = floorOf(coverage.ground);
  }

  /** The mean share of the Sun in view, the longest night in hours, and the share of the time with the Earth in view. */
  bandsOf(block: Tile): Float32Array[] {
    const { scratch } = this.coverage.ground;
    const { timesMs, stepHours, mastM } = this.period;
    const chart = new Chart(this.coverage, block);
    const { width, height } = chart;
    const horizons = new Horizons(this.coverage, chart, this.floorM);
    const { stride, voids } = horizons;
    const unknown = chart.toBlock(voids.map(() => Number.NaN));
    if (!voids.includes(0)) return [unknown, unknown, unknown];

    const azimuths: number[] = [];
    const tracks = this.momentsAt(chart, azimuths);
    const planes = horizons.toward(azimuths, mastM);
    const work = scratch.reserve((azimuths.length + 1) * (4 * RUN + 16));
    const band = (values: Float32Array, each: (value: number) => number) =>
      chart.toBlock(voids.map((zero, cell) => zero + each(values[Math.floor(cell / width) * stride + (cell % width)])));
    const [sun, earth] = tracks.map((moments) => {
      const [sums, longest] = [0, 1].map(() => scratch.array(Float32Array, stride * height));
      const count = moments.length / MOMENT_FLOATS;
      scratch.kernels.passDisc({
        horizons: planes,
        directions: azimuths.length,
        width,
        height,
        stride,
        moments,
        count,
        work,
        sums,
        longest,
      });
      return { share: band(sums, (sum) => sum / timesMs.length), longest };
    });
    return [sun.share, band(sun.longest, (moments) => moments * stepHours), earth?.share ?? unknown];
  }

  /** Each track as the kernel reads it. The directions that they pass through are added to `azimuths`. */
  private momentsAt({ frame: { x, y }, width, height }: Chart, azimuths: number[]): Float32Array[] {
    const { body, scratch } = this.coverage.ground;
    const [station, northDegrees] = [stationAt(body, x, y), trueNorthDegrees(body, x, y)];
    const directions = directionsFor(this.period.timesMs.length);
    const slots = new Int32Array(directions).fill(-1);
    const slotOf = (direction: number) => {
      if (slots[direction] < 0) slots[direction] = azimuths.push((360 * direction) / directions) - 1;
      return slots[direction];
    };
    // No horizon lies lower than this, so the directions of deep night need none of their own.
    const radiusM = radiusOf(body);
    const nightDegrees =
      -(1.5 * reachOf(radiusM) + Math.hypot(width, height) * this.coverage.spacingM) / radiusM / RADIANS_PER_DEGREE;
    return this.tracks.map(({ target, moments }) => {
      const packed = scratch.array(Float32Array, MOMENT_FLOATS * moments.length);
      for (const [index, { position, count }] of moments.entries()) {
        const { azimuthDegrees, elevationDegrees, distanceM } = sightingFrom(station, position);
        const isNight = elevationDegrees < nightDegrees;
        const direction = isNight ? 0 : (wrap(azimuthDegrees + northDegrees, 360) * directions) / 360;
        const whole = Math.floor(direction);
        const tangent = Math.tan(
          (isNight ? -STEEPEST_DEGREES : Math.min(STEEPEST_DEGREES, elevationDegrees)) * RADIANS_PER_DEGREE,
        );
        // The Earth counts as in view while its middle is.
        const radius = target === 'Sun' ? (SUN_RADIUS_M / distanceM) * (1 + tangent * tangent) : 0;
        const [one, other] = [slotOf(whole % directions), slotOf((whole + 1) % directions)];
        packed.set([one, other, direction - whole, tangent, radius, count], MOMENT_FLOATS * index);
      }
      return packed;
    });
  }
}
