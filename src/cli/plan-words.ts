import { MOST_REGIONS_LISTED } from '../core/input/figures.ts';
import type { PlanReport } from '../painting/plan/report.ts';
import { count, degrees, fixed, headed, percent, table } from './columns.ts';
import { formatBytes, formatSeconds } from './terminal.ts';

function paintingLines({ painting, grid, land_share, match, seam, shore, manifest, seed }: PlanReport): string[] {
  const km = (pixels: number) => `${fixed((pixels * painting.pixel_m) / 1000, 2)} km`;
  const { coast_jitter_px: jitter, coast_jitter_wavelength_px: wavelength } = manifest.planet;
  return [
    ...headed(
      'painting',
      `${painting.width} × ${painting.height} px of ${fixed(painting.pixel_m, 2)} m, ${percent(land_share)} land; seed ${seed}`,
    ),
    ...headed('grid', `${grid.width} × ${grid.height} cells of ${Number(grid.cell_m.toPrecision(6))} m`),
    ...headed(
      'match',
      `${count(match.unmatched_px)} px near no class, ${count(match.lettering_px)} of them lettering; ${count(match.transparent_px)} transparent, ${count(match.despeckled_px)} despeckled`,
      ...match.unmatched_colours.map(
        ({ rgb, pixels, x, y, taken_as }) =>
          `[${rgb.join(', ')}]: ${count(pixels)} px, first at ${x}, ${y}, nearest to ${taken_as}`,
      ),
    ),
    ...headed(
      'strokes',
      `${count(match.rescued_at_poles_px)} px rescued at the poles, ${count(match.dissolved_px)} dissolved`,
    ),
    ...headed(
      'wrap',
      `the left and right edges disagree on ${seam.disagreeing_rows} of ${seam.rows} rows (${percent(seam.disagreeing_rows / seam.rows, 1)}), ` +
        `${seam.land_against_water_rows} of them land against water`,
      ...(seam.unmatched_px > 0 ? [`${seam.unmatched_px} px of those edges are near no class`] : []),
      ...(seam.parted_rows > 0 ? [`lands that do not match are parted by water on ${seam.parted_rows} rows`] : []),
      ...(seam.visible && seam.parted_rows === 0
        ? ['VISIBLE SEAM: the two edges are one meridian, so paint across them or keep clear of them']
        : []),
    ),
    ...headed(
      'shore',
      jitter > 0 ? `bays up to ${km(wavelength)} wide and ${km(jitter)} deep` : 'as painted',
      `${count(shore.moved_px)} px changed; ${shore.sunk_landmasses} landmasses too small to keep`,
    ),
  ];
}

function classLines({ classes }: PlanReport): string[] {
  const rows = classes.flatMap((each) => {
    const readsAs = each.past_repose ? `${each.reads_as}, past repose at divides` : each.reads_as;
    const own = [
      each.name,
      percent(each.share, 1),
      count(each.cells),
      fixed(each.mean_m, 0),
      fixed(each.highest_m, 0),
      fixed(each.uplift_mm_yr, 3),
      fixed(each.k_mult, 2),
    ];
    const row = [...own, fixed(each.depth_m, 0), degrees(each.divide_deg), degrees(each.typical_deg), readsAs];
    if (!each.massif) return [row];
    const { fraction, floor_mm_yr, divide_deg, typical_deg, reads_as } = each.massif;
    const label = `  ${percent(1 - fraction)} off massifs`;
    return [
      row,
      [label, '', '', '', '', fixed(floor_mm_yr, 3), '', '', degrees(divide_deg), degrees(typical_deg), reads_as],
    ];
  });
  const heading = [
    'class',
    'share',
    'cells',
    'mean m',
    'highest m',
    'uplift mm/yr',
    'K',
    'depth m',
    'divide',
    'typical',
    'reads as',
  ];
  return table([heading, ...rows], { endsInText: true });
}

function geologyLines({ rock, fault_sets }: PlanReport): string[][] {
  const rocks = rock.map(({ type, k_multiplier, share_of_land }) => [
    type,
    fixed(k_multiplier, 2),
    percent(share_of_land),
  ]);
  const faults = fault_sets.map((set) => [set.class, fixed(set.area_km2, 1), set.faults, set.segments]);
  return [
    rocks.length > 0 ? table([['rock', 'K', 'of land'], ...rocks]) : headed('rock', 'all alike'),
    faults.length > 0 ? table([['faults in', 'km²', 'faults', 'segments'], ...faults]) : headed('faults', 'none'),
  ];
}

function overlayLines({ overlay }: PlanReport): string[][] {
  if (!overlay) return [];
  const rows = overlay.marks.map(({ name, kind, share, area_km2, pieces, specks, coast_jitter }) => [
    name,
    kind,
    percent(share, 2),
    fixed(area_km2, 2),
    count(pieces),
    count(specks),
    coast_jitter === null ? '' : coast_jitter === 0 ? 'pinned as painted' : `roughened × ${coast_jitter}`,
  ]);
  const heading = ['mark', 'kind', 'of world', 'km²', 'pieces', 'specks', 'coast'];
  return [
    [
      ...headed('overlay', `${count(overlay.dropped_px)} opaque px near no mark were dropped`),
      ...table([heading, ...rows], { textColumns: 2, endsInText: true }),
    ],
  ];
}

function regionLines({ regions }: PlanReport): string[] {
  const rows = regions
    .slice(0, MOST_REGIONS_LISTED)
    .map((region) => [
      region.id,
      region.main_class,
      region.landmasses,
      fixed(region.land_km2, 2),
      count(region.land_cells),
      `${region.rings_planet ? 'ring of ' : ''}${region.box.width} × ${region.box.height}`,
      formatSeconds(region.seconds),
      formatBytes(region.bytes),
    ]);
  const heading = ['region', 'mostly', 'landmasses', 'km²', 'land cells', 'box', 'time', 'memory'];
  const more = regions.length - rows.length;
  return [
    ...table([heading, ...rows], { textColumns: 2 }),
    ...(more > 0 ? [`  and ${more} smaller, listed in plan.json`] : []),
  ];
}

export function planInWords(report: PlanReport): string {
  const { seconds, bytes, cores } = report.estimate;
  const estimate = headed(
    'estimate',
    `a bake takes about ${formatSeconds(seconds)} on ${cores} fast cores, and ${formatBytes(bytes)} of memory`,
  );
  const blocks = [
    paintingLines(report),
    classLines(report),
    ...geologyLines(report),
    ...overlayLines(report),
    regionLines(report),
    estimate,
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
