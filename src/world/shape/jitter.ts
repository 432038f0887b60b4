/** Roughens the painted waterline: noise is added to the signed distance from the shore, and the sign read again. */
import { lerp, smoothstep, wrap } from '../../math/curves.ts';
import { NearestSites } from '../../math/distance.ts';
import { borderColumns, viewOf } from '../../math/runs.ts';
import { CylinderPoints, unitNoise } from '../cylinder-noise.ts';
import type { ClassRaster } from '../painting/painting.ts';
import { Patches } from '../painting/patches.ts';

export interface Jitter {
  readonly seed: number;
  readonly amplitudePx: number;
  readonly wavelengthPx: number;
  readonly octaves: number;
  readonly gain: number;
}

/** The overlay's marks, and what each value of them multiplies the amplitude by; null for one that has no say. */
export interface JitterMarks {
  readonly marks: Uint8Array;
  readonly scales: readonly (number | null)[];
}

/** No shore moves by more than this share of the way to the middle of its land. */
const ISLET_CAP = 2 / 3;
/** A bay and its headland together span nearly two cells of gradient noise's lattice. */
const LATTICE_A_WAVELENGTH = 0.55;

/** The first octaves make bays, and the rest coves. */
const BAY_OCTAVES = 2;
/** What a noise of one standard deviation moves a shore by, as a share of the most that it can. */
const USUAL_SHARE = 0.65;

/**
 * Reads the noise at some points, within (−1, 1). Bays and coves are held to their shares apart: squeezed as one, the
 * head of each deep bay would lose its coves and be a copy of the painted line.
 */
function shoreNoise({ seed, wavelengthPx, octaves, gain }: Jitter): (points: CylinderPoints) => Float64Array {
  const groups = [
    { name: 'bays', first: 0, count: Math.min(octaves, BAY_OCTAVES) },
    { name: 'coves', first: BAY_OCTAVES, count: octaves - BAY_OCTAVES },
  ];
  const parts = groups
    .filter(({ count }) => count > 0)
    .map(({ name, first, count }) => ({
      noise: unitNoise(seed, name, (LATTICE_A_WAVELENGTH * wavelengthPx) / 2 ** first, count, gain),
      weight: Math.hypot(...Array.from({ length: count }, (_, octave) => gain ** (first + octave))),
    }));
  const total = parts.reduce((sum, { weight }) => sum + weight, 0);
  return (points) => {
    const sums = new Float64Array(points.count);
    for (const { noise, weight } of parts) {
      const values = points.read(noise);
      for (let i = 0; i < sums.length; i++) {
        const share = USUAL_SHARE * values[i];
        sums[i] += ((weight / total) * share) / Math.sqrt(Math.sqrt(1 + share * share * share * share));
      }
    }
    return sums;
  };
}

const largest = (values: number[]) => values.reduce((most, each) => Math.max(most, each), 0);

/** The land pixels that touch the sea, in raster order, and what is known of each. */
interface Shore {
  readonly pixels: number[];
  /** A sea pixel beside each. */
  readonly seaward: number[];
  readonly mask: Uint8Array;
}

/** Writes the roughened classes into `out`, which starts as a copy of the painting's. */
export function roughenCoasts(
  painting: ClassRaster,
  land: Uint8Array,
  jitter: Jitter,
  overlay: JitterMarks | null,
  out: Uint8Array,
): void {
  if (jitter.amplitudePx === 0) return;
  const { width, height, classes } = painting;
  const shore = findShore(painting, land);
  const nearest = new NearestSites(shore.mask, { width, height, wrapsX: true });
  const wanted = amplitudesWanted(painting, shore, jitter.amplitudePx, overlay);
  const amplitudes = capToLand(painting, land, shore, nearest, wanted);
  const place = new Map(shore.pixels.map((pixel, index) => [pixel, index]));
  const reach = largest(amplitudes) + 1;

  const noiseAt = shoreNoise(jitter);
  const points = new CylinderPoints(width, width);
  const [columns, shores] = [new Int32Array(width), new Int32Array(width)];
  const inland = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    const { site, squared } = nearest.row(y, reach);
    points.count = 0;
    for (let x = 0, lastSite = -1, index = 0; x < width; x++) {
      if (site[x] < 0) continue;
      if (site[x] !== lastSite) index = place.get(site[x]) as number;
      lastSite = site[x];
      // The waterline is half a pixel seaward of a shore pixel's centre.
      const distance = land[classes[y * width + x]] ? Math.sqrt(squared[x]) + 0.5 : 0.5 - Math.sqrt(squared[x]);
      if (Math.abs(distance) >= amplitudes[index] || overlay?.scales[overlay.marks[y * width + x]] === 0) continue;
      columns[points.count] = x;
      shores[points.count] = index;
      inland[points.count] = distance;
      points.add(x + 0.5, y + 0.5);
    }
    noiseAt(points).forEach((value, i) => {
      const isLand = inland[i] + amplitudes[shores[i]] * value > 0;
      if (isLand !== inland[i] > 0)
        out[y * width + columns[i]] = classes[(isLand ? shore.pixels : shore.seaward)[shores[i]]];
    });
  }
  fillNewPonds(painting, land, out);
}

export function findShore({ width, height, classes }: ClassRaster, land: Uint8Array): Shore {
  const shore: Shore = { pixels: [], seaward: [], mask: new Uint8Array(classes.length) };
  const view = viewOf(classes);
  for (let y = 0; y < height; y++) {
    for (const x of borderColumns(view, width, y)) {
      const [row, at, last] = [y * width, y * width + x, (y + 1) * width - 1];
      if (!land[classes[at]]) continue;
      let beside = at > row ? at - 1 : last;
      if (land[classes[beside]]) beside = at < last ? at + 1 : row;
      if (land[classes[beside]] && y > 0) beside = at - width;
      if (land[classes[beside]] && y < height - 1) beside = at + width;
      if (land[classes[beside]]) continue;
      shore.pixels.push(at);
      shore.seaward.push(beside);
      shore.mask[at] = 1;
    }
  }
  return shore;
}

/** A mark rules the shore that it touches from either side, and fades beyond, or its end would be a step in the coast. */
function amplitudesWanted(
  { width, height }: ClassRaster,
  shore: Shore,
  amplitude: number,
  overlay: JitterMarks | null,
) {
  if (!overlay) return shore.pixels.map(() => amplitude);
  const { marks, scales } = overlay;
  const ruling = new Uint8Array(marks.length);
  new Patches(
    marks,
    scales.map((scale) => Number(scale !== null)),
    { width, height },
  ).forEachRun((_, y, from, to) => ruling.fill(1, y * width + from, y * width + to));
  const nearest = new NearestSites(ruling, { width, height, wrapsX: true });
  let lastRow = -1;
  return shore.pixels.map((pixel, index) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    if (y !== lastRow) nearest.row(y, 2 * amplitude + 1);
    lastRow = y;
    if (scales[marks[shore.seaward[index]]] === 0) return 0;
    const scale = scales[marks[nearest.site[x]]] ?? 1;
    return amplitude * lerp(scale, 1, smoothstep((Math.sqrt(nearest.squared[x]) - 1) / (2 * amplitude)));
  });
}

/** Holds each amplitude to a share of the widest land within reach, so that an islet frays and does not vanish. */
function capToLand(painting: ClassRaster, land: Uint8Array, shore: Shore, nearest: NearestSites, wanted: number[]) {
  const { width, height, classes } = painting;
  const landmasses = new Patches(classes, land, { width, height, wrapsX: true });
  const blockPx = Math.max(2, Math.round(largest(wanted) / 8));
  const enoughPx = largest(wanted) / ISLET_CAP;
  const [across, down] = [Math.ceil(width / blockPx), Math.ceil(height / blockPx)];
  const widestInBlock = new Float32Array(across * down);
  const widestInLandmass = landmasses.areas.map(() => 0.5);
  // Skipping rows can only make land seem narrower, which errs on the safe side.
  const rowStep = blockPx >> 1;
  let lastRow = -1;
  landmasses.forEachRun((landmass, y, from, to) => {
    if (y % rowStep !== 0) return;
    if (y !== lastRow) nearest.row(y, enoughPx);
    lastRow = y;
    for (let x = from, blockRow = Math.floor(y / blockPx) * across; x < to; x++) {
      const inland = Math.min(Math.sqrt(nearest.squared[x]), enoughPx) + 0.5;
      const block = blockRow + Math.floor((x * across) / width);
      if (inland > widestInBlock[block]) widestInBlock[block] = inland;
      if (inland > widestInLandmass[landmass]) widestInLandmass[landmass] = inland;
    }
  });

  return shore.pixels.map((pixel, index) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    const [column, row] = [((x + 0.5) * across) / width - 0.5, (y + 0.5) / blockPx - 0.5];
    const enough = Math.min(wanted[index] / ISLET_CAP, widestInLandmass[landmasses.at(x, y)]);
    // Land counts for less as it nears the limit of reach, so that the cap changes smoothly along a shore.
    const reach = (2 * enough) / blockPx + 1;
    let widest = 0;
    for (let j = Math.max(0, Math.ceil(row - reach)); j < Math.min(down, row + reach) && widest < enough; j++) {
      for (let i = Math.ceil(column - reach); i < column + reach; i++) {
        const inland = widestInBlock[j * across + wrap(i, across)];
        if (inland <= widest) continue;
        const share = Math.sqrt((i - column) ** 2 + (j - row) ** 2) / reach;
        widest = Math.max(widest, inland * Math.min(1, 3 * (1 - share)));
      }
    }
    return Math.min(wanted[index], ISLET_CAP * Math.min(widest, enough));
  });
}

/** A hollow in the noise just inland would be a pit of open sea that nobody painted and no bay reaches. */
function fillNewPonds({ width, height, classes }: ClassRaster, land: Uint8Array, out: Uint8Array): void {
  const waters = new Patches(
    out,
    land.map((flag) => 1 - flag),
    { width, height, wrapsX: true },
  );
  const wasPainted = waters.areas.map(() => false);
  waters.forEachRun((water, y, from, to) => {
    for (let x = from; x < to && !wasPainted[water]; x++) wasPainted[water] = !land[classes[y * width + x]];
  });
  waters.forEachRun((water, y, from, to) => {
    if (!wasPainted[water]) out.set(classes.subarray(y * width + from, y * width + to), y * width + from);
  });
}
