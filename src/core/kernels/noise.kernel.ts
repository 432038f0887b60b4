/** Sums of noise octaves, at points and over grids. The record that describes one is laid out in ../noise.ts. */
import { cellular } from './simd/cellular.simd';
import { clamp4, numberAt, quintic4, splatAt } from './simd/lanes.simd';
import { betweenLines, perlinPlane, perlinSpace, storeLatticeLine } from './simd/perlin.simd';
import { simplexPlane, simplexSpace } from './simd/simplex.simd';
import { STEP_X, STEP_Y, STEP_Z } from './simd/steps';
import { valuePlane, valueSpace } from './simd/value.simd';

enum Basis {
  Perlin,
  Simplex,
  Value,
  FirstCellular,
}

enum Sum {
  Plain,
  Ridged,
  Billow,
  Hybrid,
}

enum Header {
  Basis,
  Sum,
  RidgeOffset,
  Scale,
  Bias,
  OctaveCount,
  Length,
}

/** Each axis is a row of four: the lattice coordinate is row · (x, y, z, 1). */
enum Octave {
  AxisX = 0,
  AxisY = 4,
  AxisZ = 8,
  Seed = 12,
  Weight,
  Length,
}

/** Samples worked on at once: few enough that every buffer below stays in the first-level cache. */
const BLOCK = 128;
const KEYS = memory.data(BLOCK * 4, 16);
const FRACTIONS = memory.data(BLOCK * 12, 16);
const VALUES = memory.data(BLOCK * 4, 16);
const SUMS = memory.data(BLOCK * 4, 16);
const CARRIES = memory.data(BLOCK * 4, 16);

/** The low 32 bits of four whole float64 values. Adding 1.5 × 2⁵² moves them to the bottom of the mantissa. */
function cellIndices(low: v128, high: v128): v128 {
  const shift = f64x2.splat(6755399441055744.0);
  return v128.shuffle<i32>(f64x2.add(low, shift), f64x2.add(high, shift), 0, 2, 4, 6);
}

/** Splits four float64 lattice coordinates: stores their float32 fractions and returns their cells' part of a key. */
function split(low: v128, high: v128, step: i32, fractions: usize): v128 {
  const lowCells = f64x2.floor(low);
  const highCells = f64x2.floor(high);
  const lowFractions = f32x4.demote_f64x2_zero(f64x2.sub(low, lowCells));
  const highFractions = f32x4.demote_f64x2_zero(f64x2.sub(high, highCells));
  v128.store(fractions, v128.shuffle<i64>(lowFractions, highFractions, 0, 2));
  return i32x4.mul(inline.always(cellIndices(lowCells, highCells)), i32x4.splat(step));
}

/** One lattice coordinate of two points. */
function coordinate(axis: usize, x: v128, y: v128, z: v128, inSpace: bool): v128 {
  const onPlane = f64x2.add(f64x2.mul(splatAt(axis, 0), x), f64x2.mul(splatAt(axis, 1), y));
  return f64x2.add(inSpace ? f64x2.add(onPlane, f64x2.mul(splatAt(axis, 2), z)) : onPlane, splatAt(axis, 3));
}

/** Places four points along one axis of a lattice, as `split` does. */
function locateAlong(axis: usize, step: i32, xs: usize, ys: usize, zs: usize, inSpace: bool, fractions: usize): v128 {
  const low = inline.always(coordinate(axis, v128.load(xs), v128.load(ys), v128.load(zs), inSpace));
  const high = inline.always(coordinate(axis, v128.load(xs, 16), v128.load(ys, 16), v128.load(zs, 16), inSpace));
  return inline.always(split(low, high, step, fractions));
}

/** Fills the keys and fractions of a block of points in an octave's lattice. */
function locate(octave: usize, xs: usize, ys: usize, zs: usize, inSpace: bool, bytes: usize): void {
  const seed = i32x4.splat(<i32>numberAt(octave, Octave.Seed));
  let at: usize = 0;
  do {
    const x = xs + at * 2;
    const y = ys + at * 2;
    const z = zs + at * 2;
    const alongX = inline.always(locateAlong(octave + Octave.AxisX * 8, STEP_X, x, y, z, inSpace, FRACTIONS + at));
    const alongY = inline.always(
      locateAlong(octave + Octave.AxisY * 8, STEP_Y, x, y, z, inSpace, FRACTIONS + BLOCK * 4 + at),
    );
    let key = i32x4.add(seed, i32x4.add(alongX, alongY));
    if (inSpace) {
      key = i32x4.add(
        key,
        inline.always(locateAlong(octave + Octave.AxisZ * 8, STEP_Z, x, y, z, true, FRACTIONS + BLOCK * 8 + at)),
      );
    }
    v128.store(KEYS + at, key);
    at += 16;
  } while (at < bytes);
}

function evaluate(basis: Basis, inSpace: bool, bytes: usize): void {
  if (basis === Basis.Perlin) {
    if (inSpace) perlinSpace(KEYS, FRACTIONS, FRACTIONS + BLOCK * 4, FRACTIONS + BLOCK * 8, bytes, VALUES);
    else perlinPlane(KEYS, FRACTIONS, FRACTIONS + BLOCK * 4, bytes, VALUES);
    return;
  }
  let at: usize = 0;
  do {
    const key = v128.load(KEYS + at);
    const x = v128.load(FRACTIONS + at);
    const y = v128.load(FRACTIONS + BLOCK * 4 + at);
    const z = v128.load(FRACTIONS + BLOCK * 8 + at);
    let value: v128;
    if (basis === Basis.Simplex) value = inSpace ? simplexSpace(key, x, y, z) : simplexPlane(key, x, y);
    else if (basis === Basis.Value) value = inSpace ? valueSpace(key, x, y, z) : valuePlane(key, x, y);
    else value = cellular(basis - Basis.FirstCellular, inSpace, key, x, y, z);
    v128.store(VALUES + at, value);
    at += 16;
  } while (at < bytes);
}

/**
 * One octave's term, for noise n and ridge offset o (Musgrave, in Ebert et al. 2003). The two multifractals carry a
 * factor c from octave to octave, starting at 1.
 *   plain n;  billow |n|;  ridged s = c (o − |n|)², then c = 2s;  hybrid s = c (n + o), then c = s;  c held to [0, 1]
 */
function term(sum: Sum, noise: v128, ridgeOffset: v128, carry: usize): v128 {
  const n = inline.always(clamp4(noise, -1, 1));
  if (sum === Sum.Plain) return n;
  if (sum === Sum.Billow) return f32x4.abs(n);
  const ridge = f32x4.sub(ridgeOffset, f32x4.abs(n));
  const signal = f32x4.mul(v128.load(carry), sum === Sum.Ridged ? f32x4.mul(ridge, ridge) : f32x4.add(n, ridgeOffset));
  v128.store(carry, inline.always(clamp4(sum === Sum.Ridged ? f32x4.add(signal, signal) : signal, 0, 1)));
  return signal;
}

function fill(values: usize, bytes: usize, value: v128): void {
  let at: usize = 0;
  do {
    v128.store(values + at, value);
    at += 16;
  } while (at < bytes);
}

/** out += scale · sum + bias, for exactly `count` samples. */
function addSums(fractal: usize, sums: usize, count: i32, out: usize): void {
  const scale = splatAt(fractal, Header.Scale);
  const bias = splatAt(fractal, Header.Bias);
  for (let i = 0; i < count; i += 2) {
    const heights = f64x2.add(f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(sums + i * 4)), scale), bias);
    const total = f64x2.add(v128.load(out + i * 8), heights);
    if (i + 1 < count) v128.store(out + i * 8, total);
    else v128.store64_lane(out + i * 8, total, 0);
  }
}

function octaveAt(fractal: usize, index: i32): usize {
  return fractal + (Header.Length + index * Octave.Length) * 8;
}

/** Stores one point's fraction along an axis of a lattice, and returns its cell's part of a key. */
function locateLone(axis: usize, step: i32, x: v128, y: v128, z: v128, inSpace: bool, fraction: usize): i32 {
  const place = inline.always(coordinate(axis, x, y, z, inSpace));
  const cell = f64x2.floor(place);
  store<f32>(fraction, <f32>f64x2.extract_lane(f64x2.sub(place, cell), 0));
  return i32x4.extract_lane(inline.always(cellIndices(cell, cell)), 0) * step;
}

/** For one point the octaves fill the lanes, in place of samples. */
function addFractalAtPoint(fractal: usize, x: v128, y: v128, z: v128, inSpace: bool, out: usize): void {
  const octaves = <i32>numberAt(fractal, Header.OctaveCount);
  for (let index = 0; index < octaves; index++) {
    const octave = octaveAt(fractal, index);
    const fraction = FRACTIONS + 4 * index;
    let key = <i32>numberAt(octave, Octave.Seed);
    key += inline.always(locateLone(octave + Octave.AxisX * 8, STEP_X, x, y, z, inSpace, fraction));
    key += inline.always(locateLone(octave + Octave.AxisY * 8, STEP_Y, x, y, z, inSpace, fraction + BLOCK * 4));
    if (inSpace)
      key += inline.always(locateLone(octave + Octave.AxisZ * 8, STEP_Z, x, y, z, true, fraction + BLOCK * 8));
    store<i32>(KEYS + 4 * index, key);
  }
  evaluate(<i32>numberAt(fractal, Header.Basis), inSpace, 4 * octaves);
  const sum = <i32>numberAt(fractal, Header.Sum);
  const ridgeOffset = f32x4.splat(<f32>numberAt(fractal, Header.RidgeOffset));
  let total: f32 = 0;
  v128.store(CARRIES, f32x4.splat(1));
  for (let index = 0; index < octaves; index++) {
    const signal = inline.always(term(sum, v128.load32_splat(VALUES + 4 * index), ridgeOffset, CARRIES));
    total += <f32>numberAt(octaveAt(fractal, index), Octave.Weight) * f32x4.extract_lane(signal, 0);
  }
  store<f64>(out, load<f64>(out) + (<f64>total * numberAt(fractal, Header.Scale) + numberAt(fractal, Header.Bias)));
}

/** Adds the fractal at float64 points to `out`. `zs` is 0 for noise on a plane. */
export function addFractalAtPoints(fractal: usize, xs: usize, ys: usize, zs: usize, count: i32, out: usize): void {
  if (count === 1) {
    addFractalAtPoint(fractal, splatAt(xs, 0), splatAt(ys, 0), splatAt(zs, 0), zs !== 0, out);
    return;
  }
  const sum = <i32>numberAt(fractal, Header.Sum);
  const ridgeOffset = f32x4.splat(<f32>numberAt(fractal, Header.RidgeOffset));
  for (let first = 0; first < count; first += BLOCK) {
    const length = min(BLOCK, count - first);
    const bytes = <usize>length * 4;
    const x = xs + first * 8;
    const y = ys + first * 8;
    const z = zs ? zs + first * 8 : 0;
    fill(SUMS, bytes, f32x4.splat(0));
    fill(CARRIES, bytes, f32x4.splat(1));
    for (let index = 0; index < <i32>numberAt(fractal, Header.OctaveCount); index++) {
      const octave = octaveAt(fractal, index);
      // Inlined twice, so that neither copy tests for the third axis.
      if (z) inline.always(locate(octave, x, y, z, true, bytes));
      else inline.always(locate(octave, x, y, x, false, bytes));
      evaluate(<i32>numberAt(fractal, Header.Basis), z !== 0, bytes);
      const weight = f32x4.splat(<f32>numberAt(octave, Octave.Weight));
      for (let at: usize = 0; at < bytes; at += 16) {
        const signal = inline.always(term(sum, v128.load(VALUES + at), ridgeOffset, CARRIES + at));
        v128.store(SUMS + at, f32x4.add(v128.load(SUMS + at), f32x4.mul(weight, signal)));
      }
    }
    addSums(fractal, SUMS, length, out + first * 8);
  }
}

/** For each four columns of an octave: their keys and fractions, and a line for even and for odd lattice rows. */
enum Columns {
  Keys = 0,
  Fractions = 16,
  EvenLine = 32,
  Bytes = 96,
}

function locateColumns(octave: usize, xs: usize, vectors: i32, table: usize): void {
  const perX = splatAt(octave, Octave.AxisX);
  const origin = splatAt(octave, Octave.AxisX + 3);
  const seed = i32x4.splat(<i32>numberAt(octave, Octave.Seed));
  for (let i = 0; i < vectors; i++) {
    const entry = table + i * Columns.Bytes;
    const low = f64x2.add(f64x2.mul(perX, v128.load(xs + i * 32)), origin);
    const high = f64x2.add(f64x2.mul(perX, v128.load(xs + i * 32, 16)), origin);
    v128.store(entry + Columns.Keys, i32x4.add(seed, split(low, high, STEP_X, entry + Columns.Fractions)));
  }
}

function lineOf(latticeRow: i32): usize {
  return Columns.EvenLine + (latticeRow & 1) * 32;
}

function tabulate(latticeRow: i32, vectors: i32, table: usize): void {
  const rowKey = i32x4.splat(latticeRow * STEP_Y);
  const line = lineOf(latticeRow);
  for (let entry = table; entry < table + vectors * Columns.Bytes; entry += Columns.Bytes) {
    const key = i32x4.add(v128.load(entry + Columns.Keys), rowKey);
    inline.always(storeLatticeLine(entry + line, key, v128.load(entry + Columns.Fractions)));
  }
}

function addRow(
  sum: Sum,
  offset: f32,
  weight: f32,
  y: f32,
  south: usize,
  north: usize,
  sums: usize,
  carries: usize,
  bytes: usize,
): void {
  const ys = f32x4.splat(y);
  const fade = inline.always(quintic4(ys));
  const weights = f32x4.splat(weight);
  const ridgeOffset = f32x4.splat(offset);
  let at: usize = 0;
  do {
    const signal = inline.always(
      term(sum, inline.always(betweenLines(south, north, ys, fade)), ridgeOffset, carries + at),
    );
    v128.store(sums + at, f32x4.add(v128.load(sums + at), f32x4.mul(weights, signal)));
    south += Columns.Bytes;
    north += Columns.Bytes;
    at += 16;
  } while (at < bytes);
}

/** The bytes of working space that `addPerlinOnGrid` needs. */
export function perlinGridBytes(width: i32, height: i32): i32 {
  return ((width + 3) / 4) * (Columns.Bytes + height * 32);
}

/**
 * Adds a fractal of unturned plane Perlin noise over a grid to `out`. Hashing is done once a lattice row, which
 * leaves a few multiplications for each sample.
 */
export function addPerlinOnGrid(
  fractal: usize,
  xs: usize,
  width: i32,
  ys: usize,
  height: i32,
  work: usize,
  out: usize,
): void {
  const sum = <i32>numberAt(fractal, Header.Sum);
  const offset = <f32>numberAt(fractal, Header.RidgeOffset);
  const vectors = (width + 3) / 4;
  const rowBytes = <usize>vectors * 16;
  const sums = work + vectors * Columns.Bytes;
  const carries = sums + rowBytes * height;
  fill(sums, rowBytes * height, f32x4.splat(0));
  if (sum !== Sum.Plain) fill(carries, rowBytes * height, f32x4.splat(1));
  for (let index = 0; index < <i32>numberAt(fractal, Header.OctaveCount); index++) {
    const octave = octaveAt(fractal, index);
    const weight = <f32>numberAt(octave, Octave.Weight);
    locateColumns(octave, xs, vectors, work);
    let tabulated = NaN;
    for (let row = 0; row < height; row++) {
      const position = numberAt(octave, Octave.AxisY + 1) * numberAt(ys, row) + numberAt(octave, Octave.AxisY + 3);
      const cell = floor(position);
      const south = i32x4.extract_lane(cellIndices(f64x2.splat(cell), f64x2.splat(cell)), 0);
      if (cell !== tabulated && cell !== tabulated + 1) tabulate(south, vectors, work);
      if (cell !== tabulated && cell !== tabulated - 1) tabulate(south + 1, vectors, work);
      tabulated = cell;
      const at = rowBytes * row;
      const y = <f32>(position - cell);
      addRow(sum, offset, weight, y, work + lineOf(south), work + lineOf(south + 1), sums + at, carries + at, rowBytes);
    }
  }
  for (let row = 0; row < height; row++) addSums(fractal, sums + rowBytes * row, width, out + row * width * 8);
}
