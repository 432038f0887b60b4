/** Statistics in words, and as one page that loads nothing else. */
import { formatNumber } from '../../core/input/errors.ts';
import { chart, escaped, type Point, type Series } from './chart.ts';
import type { Statistics } from './report.ts';

type Features = Statistics['features'][number];

const STYLE = `
:root { color-scheme: light dark; --faint: #8883; --measured: #2a78c8; --requested: #dd7a1f; --large: #1d9a6c }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1020px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.5em; overflow-wrap: anywhere } h2 { font-size: 1.15em; margin: 1.8em 0 0 } p { margin: .3em 0 }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)); gap: 1em 2em; margin-top: 1em }
figure { margin: 0 } figcaption { font-weight: 600 } text { font-size: 12px; fill: currentColor }
path { fill: none; stroke: currentColor } .grid { stroke: var(--faint) } .line { stroke-width: 2 }
.dots { stroke-width: 6; stroke-linecap: round } .dots.many { stroke-width: 3.5; opacity: .75 }
.bars { fill: currentColor; stroke: Canvas } .measured { color: var(--measured) } .requested { color: var(--requested) } .large { color: var(--large) }`;

const short = (value: number, digits = 3): string => formatNumber(Number(value.toPrecision(digits)));

export function describeGround({ grid, cells_read, heights_m, slope_degrees }: Statistics): string {
  const size = `${formatNumber(grid.width)} × ${formatNumber(grid.height)} cells at ${formatNumber(grid.spacing_m)} m`;
  if (!heights_m || !slope_degrees) return `${size}, with no data where it was read.`;
  const read = cells_read < grid.width * grid.height ? `, of which ${formatNumber(cells_read)} were measured` : '';
  const heights = `Heights run from ${short(heights_m.lowest, 5)} to ${short(heights_m.highest, 5)} m`;
  return `${size}${read}. ${heights}. Half the ground is steeper than ${short(slope_degrees.median)}°, and 1% than ${short(slope_degrees.percentile_99)}°.`;
}

export const titleOf = ({ path, type }: Features): string => `${path}, ${type}`;

export function describeFeatures({ kind, count, counted, requested_count, sizes: [all] }: Features): string {
  const found =
    counted < count
      ? `About ${short(count)} ${kind}, from ${formatNumber(counted)} counted`
      : `${formatNumber(count)} ${kind}`;
  const asked = requested_count === null ? '' : `, where ${formatNumber(Math.round(requested_count))} were requested`;
  if (kind !== 'boulders' || !all) return `${found}${asked}.`;
  const against = all.requested_cover === null ? '' : `, against ${short(100 * all.requested_cover)}%`;
  return `${found}${asked}. They cover ${short(100 * all.cover)}% of the ground${against}.`;
}

export function describeHazard({ path, footprint_m, safe_share }: Statistics['hazards'][number]): string {
  const share = safe_share === null ? 'no ground with data' : `${short(100 * safe_share)}% of the ground`;
  return `${path}: ${share} is safe for a footprint of ${formatNumber(footprint_m)} m.`;
}

const DIAMETER = { label: 'Diameter (m)', isLog: true };

function compared({ sizes }: Features, measured: 'per_m2' | 'cover', factor: number): Series[] {
  const pointsOf = (key: typeof measured | `requested_${typeof measured}`) =>
    sizes.map((row): Point => [row.diameter_m, factor * (row[key] ?? 0)]);
  return [
    { name: 'Requested', style: 'requested', as: 'line', points: pointsOf(`requested_${measured}`) },
    { name: 'Measured', style: 'measured', as: 'dots', points: pointsOf(measured) },
  ];
}

function sizeChart(features: Features): string {
  // A lone feature's error bar would run to zero, which is off the axis.
  const ends = features.sizes
    .filter(({ counted }) => counted > 0)
    .flatMap(({ diameter_m, per_m2, standard_error_per_m2: error }): Point[] => [
      [diameter_m, Math.max(per_m2 - error, per_m2 / 5)],
      [diameter_m, per_m2 + error],
    ]);
  return chart('Number at least this wide', DIAMETER, { label: 'Per square metre', isLog: true }, [
    ...compared(features, 'per_m2', 1),
    { style: 'measured', as: 'spans', points: ends },
  ]);
}

/** Small, middling and large craters, by thirds of the range of diameters on a logarithmic scale. */
function depthChart(depths: NonNullable<Features['depths']>): string {
  const diameters = depths.map(({ diameter_m }) => diameter_m);
  const [low, high] = [Math.min(...diameters), Math.max(...diameters)];
  const [first, second] = [1, 2].map((third) => Number((low * (high / low) ** (third / 3)).toPrecision(2)) || 0);
  const group = (name: string, style: string, from: number, to: number): Series => ({
    name,
    style: `many ${style}`,
    as: 'dots',
    points: depths
      .filter(({ diameter_m }) => diameter_m >= from && diameter_m < to)
      .map((each) => [each.age_gyr, each.depth_ratio]),
  });
  return chart('Depth against age', { label: 'Age (Gyr)' }, { label: 'Depth over diameter' }, [
    group(`Below ${short(first)} m`, 'measured', 0, first),
    group(`${short(first)} to ${short(second)} m`, 'requested', first, second),
    group(`From ${short(second)} m`, 'large', second, Infinity),
  ]);
}

function groundCharts({ slope_histogram, rms_slope }: Statistics): string[] {
  const corners = slope_histogram.flatMap((bar): Point[] => [
    [bar.from_degrees, 0],
    [bar.to_degrees, 100 * bar.share],
  ]);
  const points = rms_slope.map((row): Point => [row.baseline_m, row.degrees]);
  return [
    chart('Slopes from cell to cell', { label: 'Slope (degrees)' }, { label: 'Share of the ground (%)' }, [
      { style: 'measured', as: 'bars', points: corners },
    ]),
    chart(
      'RMS slope against baseline',
      { label: 'Baseline (m)', isLog: true },
      { label: 'RMS slope (degrees)', isLog: true },
      [
        { style: 'measured', as: 'line', points },
        { style: 'measured', as: 'dots', points },
      ],
    ),
  ];
}

function octaveCharts({ spectrum }: Statistics): string[] {
  const beside = (title: string, label: string, key: 'relief_m' | 'median_slope_degrees' | 'slope_95_degrees') => {
    const source = spectrum.flatMap(({ cell_m, source }): Point[] => (source ? [[cell_m, source[key]]] : []));
    return chart(title, { label: 'Cell (m)', isLog: true }, { label, isLog: key === 'relief_m' }, [
      ...(source.length > 0 ? [{ name: 'Source', style: 'requested', as: 'line', points: source } as const] : []),
      { name: 'Result', style: 'measured', as: 'line', points: spectrum.map((row) => [row.cell_m, row[key]]) },
    ]);
  };
  return [
    beside('Relief in each octave', 'RMS height (m)', 'relief_m'),
    beside('Median slope by cell', 'Slope (degrees)', 'median_slope_degrees'),
    beside('95th-percentile slope by cell', 'Slope (degrees)', 'slope_95_degrees'),
  ];
}

const section = (title: string, words: string, charts: string[]): string =>
  `<h2>${escaped(title)}</h2>\n<p>${escaped(words)}</p>\n<div class="charts">${charts.join('\n')}</div>`;

export function statisticsPage(name: string, statistics: Statistics): string {
  const layers = statistics.features.map((features) =>
    section(titleOf(features), describeFeatures(features), [
      sizeChart(features),
      features.depths
        ? depthChart(features.depths)
        : chart(
            'Ground under rocks at least this wide',
            DIAMETER,
            { label: 'Cover (%)', isLog: true },
            compared(features, 'cover', 100),
          ),
    ]),
  );
  const words = [describeGround(statistics), ...statistics.hazards.map(describeHazard)].join(' ');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(name)}: Terrane statistics</title>
<style>${STYLE}</style>
<h1>${escaped(name)}</h1>
${[section('Ground', words, [...groundCharts(statistics), ...octaveCharts(statistics)]), ...layers].join('\n')}
</html>
`;
}
