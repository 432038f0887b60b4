import { NearestSites } from '../../../core/math/distance.ts';
import { findShore } from '../../shape/shore.ts';
import type { Country, Wanted } from './country.ts';
import { slopeCode } from './relief.ts';

const USUAL_WIDTH_PX = 8;

/**
 * Bands both sides of the waterline, wherever the shore's class and slope suit. A mark with `coast_jitter` rules the
 * painted shore, and must touch that one; any other follows the shore as it was roughened.
 */
export function bandCoast(country: Country, { index, generate, width_m, coast_jitter }: Wanted) {
  const { width, height, pixelM, plan, relief } = country;
  const { land } = plan.shape;
  const raster = coast_jitter === null ? plan.shape : plan.painted;
  const { classes } = raster;
  const [allowed, steepest] = [country.classesFor(generate), slopeCode(generate.max_slope_deg ?? 90)];
  const isBarredSea = plan.legend.classes.map(({ name }) => generate.not_classes.includes(name));
  const suits = (pixel: number) =>
    land[classes[pixel]] ? allowed[classes[pixel]] && relief.slopes[pixel] <= steepest : !isBarredSea[classes[pixel]];
  const reachPx = Math.max(0.5, (width_m ? width_m / pixelM : USUAL_WIDTH_PX) / 2);
  const shore = findShore(raster, land);
  const nearest = new NearestSites(shore.mask, { width, height, wrapsX: true });
  for (let y = 0, pixel = 0; y < height; y++) {
    const { site, squared } = nearest.row(y, reachPx + 1);
    for (let x = 0; x < width; x++, pixel++) {
      if (site[x] < 0) continue;
      // The waterline is half a pixel seaward of a shore pixel's centre.
      const distance = Math.sqrt(squared[x]) + (land[classes[pixel]] ? 0.5 : -0.5);
      if (distance <= reachPx && suits(site[x]) && suits(pixel)) country.put(pixel, index);
    }
  }
  const shore_share = shore.pixels.filter(suits).length / shore.pixels.length;
  return { index, kind: 'coast' as const, shore_share, moves_coast: coast_jitter !== null };
}
