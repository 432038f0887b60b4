import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'vitest';

/** A path in the folder of third-party data that sits beside the checkout. */
export const shared = (...parts) => resolve(import.meta.dirname, '../../../shared', ...parts);

const found = new Map();

function lookFor(need) {
  if (need === 'shared') return existsSync(shared('data'));
  if (need === 'cv2' || need === 'osgeo') return spawnSync('/usr/bin/python3', ['-c', `import ${need}`]).status === 0;
  if (need.includes('.so.')) return spawnSync('python3', ['-c', `import ctypes; ctypes.CDLL("${need}")`]).status === 0;
  return !spawnSync(need, ['--version']).error;
}

function isPresent(need) {
  if (!found.has(need)) found.set(need, lookFor(need));
  return found.get(need);
}

/**
 * `test`, for tests that need outside programs, libraries or 'shared' data. Where one is missing they skip under its name,
 * except in CI, where they fail.
 */
export function testWith(...needs) {
  const missing = needs.filter((need) => !isPresent(need)).join(' and ');
  return (name, body) => {
    if (!missing) return test(name, body);
    if (!process.env.CI) return test.skip(`${name} (needs ${missing})`, body);
    return test(name, () => {
      throw new Error(`CI must have ${missing}`);
    });
  };
}
