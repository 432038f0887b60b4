/** The heights that a program starts from: a raster's cells, resampled on the device, or heights from the CPU. */
import { Layout, type Words } from '../../core/kernels/device/words.ts';
import type { Base } from '../base.ts';
import { STRIDE } from '../raster/blocks.ts';
import type { RasterSampler } from '../raster/sampler.ts';
import { runsByBlock, STENCIL } from '../raster/stencil.ts';
import type { Samples } from '../samples.ts';
import { type Batch, heightShader, type Kernel } from './recording.ts';

/** The weights of four lines of cells that follow one another from `first`. */
const TAPS = new Layout('Taps', { weights: 'vec4<f32>', first: 'u32' });
/** With no `columns`, the cells are the samples' own heights. */
const START = new Layout('Start', { cells: 'u32', stride: 'u32', columns: 'u32', rows: 'u32' });

const source = heightShader(/* wgsl */ `
  ${TAPS.wgsl}${START.wgsl}
  fn update(record: u32, sample: Sample, bits: u32) -> u32 {
    let start = readStart(record);
    if (start.columns == 0) { return words[start.cells + sample.index]; }
    let across = readTaps(start.columns + sample.cell.x * TapsWords);
    let down = readTaps(start.rows + sample.cell.y * TapsWords);
    var lines: vec4f;
    for (var line = 0u; line < 4; line++) {
      let at = start.cells + (down.first + line) * start.stride + across.first;
      lines[line] = dot(across.weights, vec4(numberAt(at), numberAt(at + 1), numberAt(at + 2), numberAt(at + 3)));
    }
    return bitcast<u32>(dot(down.weights, lines));
  }`);

/** Starts each batch from heights that the CPU has worked out. */
export const givenKernel = (heightsOf: (samples: Samples) => Float64Array): Kernel => ({
  source,
  record(batch) {
    const heights = heightsOf(batch.samples);
    batch.levelM = heights.find(Number.isFinite) ?? 0;
    return START.put(batch.words, { cells: batch.putHeights(heights), stride: 0, columns: 0, rows: 0 });
  },
});

/** A batch that meets a void, a pole or the raster's edge is rare, and is left to the CPU's rules for those. */
export function baseKernel(base: Base): Kernel {
  const onCpu = givenKernel((samples) => {
    const heights = samples.scratch.array(Float64Array, samples.count);
    base.sample(samples, heights);
    return heights;
  });
  const { sampler } = base;
  return sampler ? { source, record: (batch) => recordCells(sampler, batch) || onCpu.record(batch) } : onCpu;
}

/** Sends only the rows and columns of cells that some sample reads. Returns 0 if they will not do. */
function recordCells(sampler: RasterSampler, batch: Batch): number {
  const { words, samples } = batch;
  const { axes } = samples;
  if (!axes || !sampler.isAligned || axes.ys.some((y) => sampler.polarRowBefore(y))) return 0;
  const [columns, rows] = sampler.stencilsOn(samples.scratch, axes).map((stencils) => putTaps(words, stencils));
  if (!columns || !rows) return 0;
  const cells = words.reserve(columns.count * rows.count);
  const { floats } = words;
  let levelM: number | undefined;
  for (const down of rows.runs) {
    for (const across of columns.runs) {
      const block = sampler.blocks.get(0, across.block, down.block);
      const { lines } = across;
      levelM ??= block[down.lines[0] * STRIDE + lines[0]];
      for (const [row, line] of down.lines.entries()) {
        const to = cells + (down.first + row) * columns.count + across.first;
        for (let column = 0; column < lines.length; column++) {
          const heightM = block[line * STRIDE + lines[column]] - levelM;
          if (Number.isNaN(heightM)) return 0;
          floats[to + column] = heightM;
        }
      }
    }
  }
  batch.levelM = levelM as number;
  return START.put(words, { cells, stride: columns.count, columns: columns.taps, rows: rows.taps });
}

/** Appends one axis's taps, and lists the lines of each block that they read. Nothing, if any lies outside the raster. */
function putTaps(words: Words, stencils: Float64Array) {
  const taps = words.end;
  let count = 0;
  const runs = runsByBlock(stencils).map(({ block, first, end }) => {
    const lines: number[] = [];
    let to = words.reserve((end - first) * TAPS.length);
    const { floats, ints } = words;
    for (let at = first * STENCIL.length; at < end * STENCIL.length; at += STENCIL.length, to += TAPS.length) {
      const from = stencils[at + STENCIL.cell] - 1;
      // The last four lines always follow one another, and may be shared with the sample before.
      const wanted = from + 3 - (lines.length > 0 ? lines[lines.length - 1] : -1);
      for (let line = wanted >= 0 && wanted < 4 ? 4 - wanted : 0; line < 4; line++) lines.push(from + line);
      for (let tap = 0; tap < 4; tap++) floats[to + tap] = stencils[at + tap];
      ints[to + 4] = count + lines.length - 4;
    }
    count += lines.length;
    return { block, lines, first: count - lines.length };
  });
  const isWhole = (words.end - taps) / TAPS.length === stencils.length / STENCIL.length;
  return isWhole ? { taps, runs, count } : undefined;
}
