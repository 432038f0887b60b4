import { expect, test } from 'vitest';

// A copy of its own, since other tests in this thread may have raised the budget.
const { CACHE_BUDGET_BYTES, Cache, emptyCaches, Latest } = await import('./cache.ts?fresh');

test('caches share one budget, and keep what is in use', () => {
  const entryBytes = CACHE_BUDGET_BYTES / 20;
  const caches = Array.from({ length: 10 }, () => new Cache(() => entryBytes));
  const busy = new Cache();
  busy.set('key', 'value');
  for (let key = 0; key < 9; key++) {
    for (const cache of caches) {
      cache.set(key, key);
      expect(busy.get('key')).toBe('value');
    }
  }
  const held = caches.reduce((sum, { recent, older }) => sum + recent.size + older.size, 0);
  expect(held * entryBytes).toBeLessThanOrEqual(CACHE_BUDGET_BYTES);
  expect(held * entryBytes).toBeGreaterThanOrEqual(CACHE_BUDGET_BYTES / 2);
  expect([caches[0].get(0), caches[9].get(8)]).toEqual([undefined, 8]);
});

test('a small cache outlasts a large one that is filled many times over, until all are emptied', () => {
  const [small, large] = [new Cache(() => 1000), new Cache(() => CACHE_BUDGET_BYTES / 20)];
  small.set('key', 'value');
  for (let key = 0; key < 100; key++) large.set(key, key);
  expect([small.get('key'), large.get(70), large.get(99)]).toEqual(['value', undefined, 99]);
  emptyCaches();
  expect([small.get('key'), large.get(99)]).toEqual([undefined, undefined]);
});

test('Latest drops what has gone longest unused', () => {
  const latest = new Latest(2);
  latest.set('a', 1);
  latest.set('b', 2);
  latest.get('a');
  latest.set('c', 3);
  expect(['a', 'b', 'c'].map((key) => latest.get(key))).toEqual([1, undefined, 3]);
});
