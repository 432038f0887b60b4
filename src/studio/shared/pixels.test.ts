import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forEachRun, Pixels, RunList } from './pixels.ts';

const SIZE = 60;
const blank = () => new Pixels(10, 6, new Int32Array(SIZE));
const run = fc
  .tuple(fc.nat(SIZE - 1), fc.nat(20), fc.constantFrom(0, -1, -2, -16_777_216))
  .map(([start, count, word]) => [start, Math.min(count, SIZE - start), word]);

function painted(runs) {
  const pixels = blank();
  for (const each of runs) pixels.fill(...each);
  return pixels;
}

test('a sheet sent as runs arrives with the same pixels and fingerprint, however it was painted', () => {
  fc.assert(
    fc.property(fc.array(run), (runs) => {
      const [pixels, copy] = [painted(runs), blank()];
      forEachRun(pixels.toRuns(), copy.load);
      expect(copy.words).toEqual(
        runs.reduce((words, [start, count, word]) => words.fill(word, start, start + count), new Int32Array(SIZE)),
      );
      expect(copy.fingerprint).toBe(pixels.fingerprint);
    }),
  );
});

test('a stroke changes the fingerprint exactly when it changes a pixel, and what it reports undoes it', () => {
  fc.assert(
    fc.property(fc.array(run), run, (runs, stroke) => {
      const [before, pixels, undo] = [painted(runs), painted(runs), new RunList()];
      pixels.fill(...stroke, (start, count, old) => undo.add(start, count, old));
      expect(pixels.fingerprint === before.fingerprint).toBe(pixels.words.join() === before.words.join());
      forEachRun(undo.runs, (start, count, word) => pixels.fill(start, count, word));
      expect([pixels.words, pixels.fingerprint]).toEqual([before.words, before.fingerprint]);
    }),
  );
});
