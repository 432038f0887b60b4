/** A height changes only on purpose: pin it again with `node scripts/pin.js NAME`, and say why in CHANGELOG.md. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SUBJECTS } from './subjects.ts';

const TOLERANCE_M = 2e-4;

test.each(Object.keys(SUBJECTS))('%s has its pinned heights', async (name) => {
  const pinned = JSON.parse(readFileSync(`test/pinned/${name}.json`, 'utf8'));
  const found = await SUBJECTS[name]();
  expect(Object.keys(found)).toEqual(Object.keys(pinned));
  const moved = Object.entries(pinned).flatMap(([label, heights]) => {
    const worstM = Math.max(...heights.map((height, i) => Math.abs(height - found[label][i])));
    return worstM <= TOLERANCE_M ? [] : `${label}: by ${worstM} m`;
  });
  expect(moved).toEqual([]);
});
