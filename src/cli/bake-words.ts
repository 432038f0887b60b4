import type { BakeMeta } from '../painting/bake/meta.ts';
import { count, degrees, fixed, headed, percent, table } from './columns.ts';

function coastLines({ coast }: BakeMeta): string[] {
  if (!coast) return headed('coast', 'not shaped: the sea lies at 0 m');
  const volume = (m3: number) => `${fixed(m3 / 1e6, 2)} million m³`;
  return headed(
    'coast',
    `${fixed(coast.shoreline_km, 0)} km of shoreline; ${percent(coast.sea_share)} sea, ${percent(coast.shelf_share)} of it shelf`,
    `surf planed ${fixed(coast.planed_km2, 2)} km² and cut ${volume(coast.cut_m3)}; ${coast.river_mouths} rivers brought ${volume(coast.river_m3)}`,
    `${volume(coast.laid_m3)} laid, with ${fixed(coast.beach_km2, 2)} km² of new beach; ${percent(Math.abs(coast.unplaced_share), 1)} unplaced`,
  );
}

function previewLines({ preview }: BakeMeta): string[] {
  if (!preview) return [];
  const top = `the colour ramp tops out at ${Number(preview.top_m.toPrecision(3))} m`;
  if (preview.percentile === null) return headed('preview', `${top}, as the palette's land_top_m asks`);
  return headed(
    'preview',
    `${top}, the ${preview.percentile}th percentile of this world's land`,
    'so rock and snow only mean the highest ground here; land_top_m in a palette fixes the scale',
  );
}

function verdictLines({ field, ground, partial, solved_share_of_land, regions }: BakeMeta): string[] {
  const solved = `${regions.filter((region) => region.solved).length} of ${regions.length} regions`;
  return [
    ...(field
      ? headed(
          'field',
          `${fixed(field.lowest_m, 0)} to ${fixed(field.highest_m, 0)} m; ${percent(field.land_share)} land; 16-bit PNGs span ${field.png_range_m.join(' to ')} m`,
        )
      : []),
    ...(partial
      ? headed(
          'PARTIAL',
          `all below covers only the ${percent(solved_share_of_land, 1)} of the land that was solved: ${solved}`,
        )
      : []),
    ...headed(
      'land',
      `${count(ground.cells)} cells up to ${fixed(ground.highest_m, 0)} m, mean ${fixed(ground.mean_height_m, 1)} m; hypsometric integral ${fixed(ground.hypsometric_integral, 2)}`,
    ),
    ...headed(
      'slopes',
      `median ${degrees(ground.median_slope_deg)}; ${percent(ground.share_under_15_deg)} under 15°, ${percent(ground.share_under_30_deg)} under 30°, ${percent(ground.share_over_50_deg, 1)} over 50°`,
    ),
    ...headed(
      'rivers',
      `slope-area concavity ${fixed(ground.concavity, 2)} (R² ${fixed(ground.concavity_r2, 2)}); Hack's exponent ${fixed(ground.hack_exponent, 2)}`,
      `drainage density ${fixed(ground.drainage_density_per_km, 2)} km/km²`,
    ),
  ];
}

function classLines({ by_class, ground }: BakeMeta): string[] {
  const rows = by_class.map((each) => [
    each.name,
    fixed(each.uplift_mm_yr, 3),
    percent(each.cells / ground.cells),
    degrees(each.median_slope_deg),
    degrees(each.p90_slope_deg),
    fixed(each.mean_height_m, 0),
    fixed(each.highest_m, 0),
  ]);
  return table([['by class', 'uplift mm/yr', 'of land', 'median slope', 'P90', 'mean m', 'highest m'], ...rows]);
}

export function bakeInWords(meta: BakeMeta): string {
  const { grid, draft } = meta;
  const size = `${grid.width} × ${grid.height} cells of ${Number(grid.cell_m.toPrecision(6))} m`;
  const heading = headed('grid', draft ? `${size}, a draft: its slopes are gentler than a full bake's` : size);
  const blocks = [[...heading, ...coastLines(meta), ...previewLines(meta)], verdictLines(meta), classLines(meta)];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
