import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workspace } from '../../test/support/workspace.ts';
import { Destinations } from './destinations.ts';
import { PendingFolder } from './folders.ts';
import { nameBarredOnWindows } from './paths.ts';

test.each([
  ['C:\\maps\\aux.tif', 'aux.tif'],
  ['out/NUL', 'NUL'],
  ['com1/a.tif', 'com1'],
  ['sun-12:00.png', 'sun-12:00.png'],
  ['take 2./a.tif', 'take 2.'],
  ['a.tif ', 'a.tif '],
  ['C:/maps/auxiliary.tif', undefined],
  ['\\\\server\\share\\com10.tif', undefined],
  ['..\\.terrane\\a.b.tif', undefined],
  ['.', undefined],
])('of %s, Windows bars %s', (path, name) => {
  expect(nameBarredOnWindows(path)).toBe(name);
});

test('two outputs may not have names that macOS or Windows takes for one', () => {
  const { path } = workspace();
  const destinations = new Destinations().claim(path('caf\u00e9.tif'));
  for (const name of ['cafe\u0301.tif', 'CAF\u00c9.tif'])
    expect(() => destinations.claim(path(name))).toThrow(/also written/);
});

test('a folder that Finder or Explorer has looked at is still empty', async () => {
  const { folder, path } = workspace({ '.DS_Store': '', 'Thumbs.db': '', 'desktop.ini': '' });
  const pending = await PendingFolder.filling(folder, 'meta.json', {});
  pending.write('meta.json', '{}');
  await pending.publish();
  pending.discard();
  expect([path('meta.json'), path('.DS_Store')].every(existsSync)).toBe(true);
});
