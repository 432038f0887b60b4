/** Pinned heights and the GPU's tests judge the formulas themselves. This judges what they are turned into. */
import { expect, test } from 'vitest';
import { simdOf, wgslOf } from '../scripts/formulas.js';
import { MATHS } from '../src/core/kernels/device/maths.ts';
import { BINDINGS } from '../src/core/kernels/device/program.ts';
import { gpuTest, sharedDevice } from './support/gpu.ts';

gpuTest('a shader divides whole numbers, groups and chooses as JavaScript does', async () => {
  const source = `
    const THIRD = 1 / 3;
    export function f(from: number) {
      const target = -(from - 2) / (4 / 8) - THIRD;
      return from > 1 ? target : Math.min(Math.floor(from), -1 / 2) * Math.PI;
    }`;
  const main = '@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32)';
  const shader = `${BINDINGS}${MATHS}${wgslOf(source, 'f')} ${main} { work[i] = bitcast<u32>(f(numberAt(jobs + i))); }`;
  const [first, second] = await (await sharedDevice()).run({
    words: new Uint32Array(Float32Array.of(0, 5, 0.25).buffer),
    workWords: 2,
    resultWords: 2,
    passes: [{ source: shader, jobs: 1, workgroups: [1, 1, 1] }],
  });
  expect(first).toBeCloseTo(-19 / 3, 5);
  expect(second).toBeCloseTo(-Math.PI / 2, 5);
});

test.each([
  ['Math.exp(x)', 'export const f = (x: number) => Math.exp(x);'],
  ['x ** 2', 'export const f = (x: number) => x ** 2;'],
  ['2 ** 3', 'export const f = (x: number) => x * 2 ** 3;'],
  ['Math.min(x, 1, 2)', 'export const f = (x: number) => Math.min(x, 1, 2);'],
  ['if (x) return 1', 'export function f(x: number) { if (x) return 1; return 0; }'],
])('%s is refused by name', (part, source) => {
  for (const translate of [simdOf, wgslOf])
    expect(() => translate(source, 'a.formula.ts')).toThrow(`a.formula.ts: a formula cannot hold "${part}`);
});
