/** Roughens the painted waterline: noise is added to the signed distance from the shore, and the sign read again. */

import { lerp, smoothstep } from '../../core/math/curves.ts';
import { NearestSites } from '../../core/math/distance.ts';
import { power } from '../../core/math/power.ts';
import { sharedArray, sharedCopy } from '../../core/shared-array.ts';
import { CylinderColumns, CylinderPoints, unitNoise } from '../../processes/cylinder-noise.ts';
import { type Steps, shareOut } from '../../processes/process.ts';
import type { ClassRaster } from '../picture/class-raster.ts';
import { Patches } from '../picture/patches.ts';
import { Fringes } from './fringes.ts';
import { capToNarrows, radiusOf } from './narrows.ts';
import { type Coasts, coastsOf, type Shore } from './shore.ts';
import { bandsOver, type Rows, ShoreBand, type ShorePixels } from './shore-band.ts';

export interface Jitter {
  readonly seed: number;
  readonly amplitudePx: number;
  /** The side of the cells that the land will be solved on, if that is more than a pixel. */
  readonly cellPx?: number;
  readonly wavelengthPx: number;
  readonly octaves: number;
  readonly gain: number;
}

/** The overlay's marks, and what each value of them multiplies the amplitude by; null for one that has no say. */
export interface JitterMarks {
  readonly marks: Uint8Array;
  readonly scales: readonly (number | null)[];
}

/** An island or a lake keeps its area if its radius is under this many amplitudes. A larger one does so by itself. */
const SMALL_RADII = 6;
/** A band of this width along a shore moves with it, as does any that is narrower than the amplitude. */
const LEAST_FRINGE_PX = 4;
/** A bay and its headland together span nearly two cells of gradient noise's lattice. */
const LATTICE_A_WAVELENGTH = 0.55;

/** The first octaves make bays, and the rest coves. */
const BAY_OCTAVES = 2;
/** What a noise of one standard deviation moves a shore by, as a share of the most that it can. */
const USUAL_SHARE = 0.65;

type ShoreNoise = (points: CylinderPoints) => Float64Array;

/**
 * Reads the noise at some points, within (−1, 1). Bays and coves are held to their shares apart: squeezed as one, the
 * head of each deep bay would lose its coves and be a copy of the painted line.
 */
function shoreNoise({ seed, wavelengthPx, octaves, gain }: Jitter): ShoreNoise {
  const groups = [
    { name: 'bays', first: 0, count: Math.min(octaves, BAY_OCTAVES) },
    { name: 'coves', first: BAY_OCTAVES, count: octaves - BAY_OCTAVES },
  ];
  const parts = groups
    .filter(({ count }) => count > 0)
    .map(({ name, first, count }) => ({
      noise: unitNoise(seed, name, (LATTICE_A_WAVELENGTH * wavelengthPx) / 2 ** first, count, gain),
      weight: Math.hypot(...Array.from({ length: count }, (_, octave) => power(gain, first + octave))),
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

/** Its arrays are shared. Those with a value for each shore pixel come first. */
interface RoughenJob {
  readonly shore: ShorePixels;
  readonly seaward: Int32Array;
  readonly amplitudes: Float64Array;
  /** Its amplitude, and the width of any fringe. */
  readonly reaches: Float64Array;
  readonly means: Float64Array;
  readonly reach: number;
  readonly classes: Uint8Array;
  readonly land: Uint8Array;
  readonly jitter: Jitter;
  readonly overlay: JitterMarks | null;
  readonly out: Uint8Array;
}

/** Moves the shore within some rows. Returns the pixels that a fringe may leave or reach, each with its shore's place. */
export function roughenRows(job: RoughenJob, rows: Rows): Int32Array {
  const { shore, seaward, amplitudes, reaches, means, classes, land, overlay, out } = job;
  const { width, pixels } = shore;
  const band = new ShoreBand(shore, rows, job.reach);
  const points = new CylinderColumns(
    width,
    new Float64Array(width).map((_, x) => x + 0.5),
  );
  const [{ places }, { columns }, inland] = [band, points, new Float64Array(width)];
  const swept: number[] = [];
  const listReached = (start: number, squared: Float64Array) => {
    let count = 0;
    for (let x = 0; x < width; x++) {
      const place = places[x];
      if (place < 0) continue;
      // The waterline is half a pixel seaward of a shore pixel's centre.
      const distance = land[classes[start + x]] ? Math.sqrt(squared[x]) + 0.5 : 0.5 - Math.sqrt(squared[x]);
      if (Math.abs(distance) >= reaches[place] || overlay?.scales[overlay.marks[start + x]] === 0) continue;
      if (reaches[place] > amplitudes[place]) swept.push(start + x, place);
      columns[count] = x;
      inland[count++] = distance;
    }
    return count;
  };
  const move = (start: number, values: Float64Array) => {
    for (let i = 0; i < values.length; i++) {
      const place = places[columns[i]];
      const isLand = inland[i] + (amplitudes[place] * (values[i] - means[place])) / (1 + Math.abs(means[place])) > 0;
      if (isLand !== inland[i] > 0) out[start + columns[i]] = classes[(isLand ? pixels : seaward)[place]];
    }
  };
  const noiseAt = shoreNoise(job.jitter);
  for (let y = rows.fromRow; y < rows.toRow; y++) {
    points.place(listReached(y * width, band.row(y)), y + 0.5);
    move(y * width, noiseAt(points));
  }
  return new Int32Array(swept);
}

/** Writes the roughened classes into `out`, which starts as a copy of the painting's. Both must be shared. */
export function* roughenCoasts(
  painting: ClassRaster,
  land: Uint8Array,
  jitter: Jitter,
  overlay: JitterMarks | null,
  out: Uint8Array,
): Steps<void> {
  if (jitter.amplitudePx === 0) return;
  const { width, height, classes } = painting;
  const coasts = coastsOf(painting, land);
  const [pixels, seaward] = [coasts.pixels, coasts.seaward].map((values) => sharedCopy(Int32Array, values));
  const shore = { width, height, pixels };
  const amplitudes = sharedCopy(Float64Array, amplitudesWanted(painting, coasts, jitter.amplitudePx, overlay));
  yield* capToNarrows(coasts, shore, amplitudes, jitter.cellPx ?? 1);
  const widestFringePx = Math.max(LEAST_FRINGE_PX, jitter.amplitudePx);
  const fringes = [0, 1].map((side) => new Fringes(coasts, side, widestFringePx));
  const [reaches, means] = [
    amplitudes.map(
      (amplitude, place) => amplitude && amplitude + Math.max(fringes[0].widthsPx[place], fringes[1].widthsPx[place]),
    ),
    meanNoise(coasts, shoreNoise(jitter), SMALL_RADII * jitter.amplitudePx),
  ].map((values) => sharedCopy(Float64Array, values));
  const reach = reaches.reduce((most, each) => Math.max(most, each), 0) + 1;
  const job = { shore, seaward, amplitudes, reaches, means, reach, classes, land, jitter, overlay, out };
  const swept = yield* shareOut(roughenRows, job, bandsOver(shore, reach));
  fillNewPonds(painting, land, out);
  for (const side of fringes) side.relay(out, swept);
}

/** The same for a flat world. Its sides are mirrored outward, so that its edges are no shore and do not meet. */
export const roughenRegion: typeof roughenCoasts = function* (painting, land, jitter, overlay, out) {
  const { width, height } = painting;
  const pad = Math.min(width, Math.ceil(4 * jitter.amplitudePx) + 16);
  const wide = width + 2 * pad;
  const padded = (values: Uint8Array) => {
    const rows = sharedArray(Uint8Array, wide * height);
    for (let y = 0; y < height; y++) {
      const row = values.subarray(y * width, (y + 1) * width);
      rows.set(row.slice(0, pad).reverse(), y * wide);
      rows.set(row, y * wide + pad);
      rows.set(row.slice(-pad).reverse(), y * wide + pad + width);
    }
    return rows;
  };
  const classes = padded(painting.classes);
  const roughened = sharedCopy(Uint8Array, classes);
  const marks = overlay && { ...overlay, marks: padded(overlay.marks) };
  yield* roughenCoasts({ width: wide, height, classes }, land, jitter, marks, roughened);
  for (let y = 0; y < height; y++) out.set(roughened.subarray(y * wide + pad, y * wide + pad + width), y * width);
};

/**
 * For each shore pixel of a small island or lake, the noise's mean along its coast. A whole bay's width of noise
 * would swell or shrink it; with the mean taken off, it frays and keeps its area.
 */
function meanNoise({ pixels, lines, painting: { width } }: Coasts, noiseAt: ShoreNoise, mostRadiusPx: number) {
  const means = new Float64Array(pixels.length);
  for (const { steps } of lines.filter((line) => radiusOf(line) < mostRadiusPx)) {
    const places = steps.filter((place) => place >= 0);
    const points = new CylinderPoints(width, places.length);
    for (const place of places) points.add((pixels[place] % width) + 0.5, Math.floor(pixels[place] / width) + 0.5);
    const mean = noiseAt(points).reduce((sum, value) => sum + value, 0) / places.length;
    for (const place of places) means[place] = mean;
  }
  return means;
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
