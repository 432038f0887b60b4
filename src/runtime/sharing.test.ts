import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Sharing } from './sharing.ts';

test('each task is done once, here or there, and no worker holds more than it may', async () => {
  const sharing = new Sharing(2);
  const done = [];
  let [held, mostHeld] = [0, 0];
  const task = (index) =>
    sharing.run(
      async () => done.push([index, 'here']) && index,
      async () => {
        mostHeld = Math.max(mostHeld, ++held);
        for (let turn = 0; turn < 4; turn++) await setImmediate();
        held--;
        return done.push([index, 'there']) && index;
      },
    );
  const indices = [...Array(40).keys()];
  expect(await Promise.all(indices.map(task))).toEqual(indices);
  expect(done.map(([index]) => index).sort((a, b) => a - b)).toEqual(indices);
  expect(new Set(done.map(([, where]) => where)).size).toBe(2);
  expect(mostHeld).toBe(2 * sharing.mostHeld);
});

test('a failure is its own task’s alone, and two tasks run side by side', async () => {
  const sharing = new Sharing(1);
  const fail = (where) => async () => {
    await setImmediate();
    await setImmediate();
    throw new Error(where);
  };
  const results = await Promise.allSettled([0, 1].map(() => sharing.run(fail('here'), fail('there'))));
  expect(results.map(({ reason }) => reason.message).sort()).toEqual(['here', 'there']);
});
