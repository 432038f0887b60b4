/** A rock too narrow for the grid fades from its heights, and is no less a hazard. */
import type { Tile } from '../../core/geometry/grid.ts';
import { EXPOSED } from '../../layers/boulders/columns.ts';
import type { BoulderField } from '../../layers/boulders/field.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, X, Y } from '../../terrain/features/table.ts';
import { MAX_BATCH } from '../../terrain/samples.ts';
import type { Chart, GridCoverage } from '../chart.ts';

const fadeOf = (source: FeatureSource) => ((source.whole ?? source) as BoulderField).fade;

/** The spacing at which a source gives every rock wider than the roughness allowed, and so every one that is taller. */
export const rockSpacingM = (source: FeatureSource, roughnessM: number, spacingM: number): number =>
  Math.min(spacingM, roughnessM / fadeOf(source).cutoffM(1));

/** Raises the cell nearest to each such rock by as much of its height as has faded. */
export function raiseFadedRocks(
  coverage: GridCoverage,
  chart: Chart,
  tile: Tile,
  roughnessM: number,
  tops: Float32Array,
) {
  const { ground, spacingM } = coverage;
  const sources = ground.features.filter(({ kind }) => kind === 'boulders');
  if (sources.length === 0) return;
  const { body } = ground;
  const reachM = Math.hypot(tile.width, tile.height) * spacingM * 0.55;
  const { x, y } = chart.frame;
  const disc = { ...body.discAround({ minX: x, minY: y, maxX: x, maxY: y }), radius: reachM * body.stretch };
  const risesM = new Float32Array(tops.length);
  for (const source of sources) {
    const weightOf = (diameterM: number) => fadeOf(source).weight(diameterM, spacingM);
    const near = source.near(disc, rockSpacingM(source, roughnessM, spacingM));
    const rocks = near.filtered((at) => weightOf(near.values[at + DIAMETER]) < 1);
    const [xs, ys] = [rocks.column(X), rocks.column(Y)];
    for (let first = 0; first < xs.length; first += MAX_BATCH) {
      const cells = chart.cellsOf({
        x: xs.subarray(first, first + MAX_BATCH),
        y: ys.subarray(first, first + MAX_BATCH),
      });
      for (let i = 0, at = first * rocks.stride; i < cells.x.length; i++, at += rocks.stride) {
        const [column, row] = [Math.round(cells.x[i]) - tile.column, Math.round(cells.y[i]) - tile.row];
        if (column < 0 || column >= tile.width || row < 0 || row >= tile.height) continue;
        const fadedM = (1 - weightOf(rocks.values[at + DIAMETER])) * rocks.values[at + EXPOSED];
        risesM[row * tile.width + column] = Math.max(risesM[row * tile.width + column], fadedM);
      }
    }
  }
  for (let cell = 0; cell < tops.length; cell++) tops[cell] += risesM[cell];
}
