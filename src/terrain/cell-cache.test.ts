import { expect, test, vi } from 'vitest';
import { CellCache } from './cell-cache.ts';

test('an empty cell is remembered too, or a pyramid over empty ground would be made again at every level', () => {
  const make = vi.fn(() => undefined);
  const cells = new CellCache(() => 0, make);
  for (const i of [0, 1, 0, 1]) cells.get(0, i, 0);
  expect(make).toHaveBeenCalledTimes(2);
});
