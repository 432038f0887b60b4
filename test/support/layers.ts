import { threadScratch } from '../../src/core/kernels/memory.ts';
import { Cover, MATERIALS } from '../../src/terrain/cover.ts';
import { Samples } from '../../src/terrain/samples.ts';
import { demOf, projectOf } from './sites.ts';

const scratch = threadScratch();

export const groundOf = async (layers, more = {}, files = {}) => (await projectOf({ layers, ...more }, files)).ground;

/** Layers over a DEM around the origin, whose heights are a function of x and y. */
export async function groundOver(heightAt, layers, { cell = 1, side = 128 } = {}) {
  const dem = await demOf(
    { left: (-side * cell) / 2, top: (side * cell) / 2, cell, width: side, height: side },
    heightAt,
  );
  return groundOf(layers, { base: { type: 'raster', path: 'dem.tif' } }, { 'dem.tif': dem });
}

/** Heights, and each material's shares by name, at `count` places that `placeAt` gives as [x, y]. */
export function survey(ground, count, placeAt, spacingM) {
  const [x, y] = [0, 1].map((axis) => Float64Array.from({ length: count }, (_, i) => placeAt(i)[axis]));
  return scratch.scoped(() => {
    const cover = new Cover(count, scratch);
    const heights = [...ground.evaluate(new Samples(ground.body, { x, y }, spacingM), cover)];
    return { heights, ...Object.fromEntries(MATERIALS.map((name, material) => [name, [...cover.sharesOf(material)]])) };
  });
}

/** A survey along a straight line on a plane. */
export const transect = (ground, { from = [0, 0], azimuth = 0, step, count, spacing = step }) =>
  survey(
    ground,
    count,
    (i) => [from[0] + i * step * Math.cos(azimuth), from[1] + i * step * Math.sin(azimuth)],
    spacing,
  );

/** A survey of a square centred on the origin, row by row from the south. */
export const square = (ground, side, step, spacing = step) =>
  survey(
    ground,
    side * side,
    (i) => [((i % side) - side / 2) * step, (Math.floor(i / side) - side / 2) * step],
    spacing,
  );

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const most = (values) => values.reduce((a, b) => Math.max(a, b));
export const least = (values) => values.reduce((a, b) => Math.min(a, b));
export const differences = (values) => values.slice(1).map((value, i) => value - values[i]);

/** The indices of the values that are above both neighbours. */
export const peaksOf = (values) =>
  values.flatMap((value, i) => (value > values[i - 1] && value >= values[i + 1] ? [i] : []));

/** The length of each unbroken run of values that pass a test, leaving out runs that touch either end. */
export function runsOf(values, passes) {
  const text = values.map((value) => (passes(value) ? 'x' : ' ')).join('');
  return text
    .split(/ +/)
    .slice(1, -1)
    .map((run) => run.length);
}
