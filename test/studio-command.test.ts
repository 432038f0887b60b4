import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from './support/studio.ts';
import { LEGEND, studioWorld } from './support/studio-world.ts';
import { COMMAND, workspace } from './support/workspace.ts';

test("it opens the folder's world, shares it with a named origin, and warns before Ctrl-C loses work that it could not keep", async () => {
  const { folder, path } = await studioWorld();
  const args = ['studio', '--port', '0', '--json', '--allow-origin', 'http://localhost:3000/'];
  const studio = spawn(process.execPath, [COMMAND, ...args], {
    cwd: folder,
    env: { ...process.env, XDG_STATE_HOME: path('Isle.png') },
  });
  onTestFinished(() => studio.kill());
  const { origin, token } = JSON.parse(await once(studio.stdout, 'data'));
  const body = JSON.stringify({ text: LEGEND.replace('lowland', 'meadow') });
  await fetch(`${origin}/api/world/legend?token=${token}`, { method: 'PUT', body });
  const shared = await fetch(`${origin}/world/legend.json`, { headers: { origin: 'http://localhost:3000' } });
  expect((await shared.json()).classes[1].name).toBe('meadow');

  studio.kill('SIGINT');
  expect(`${await once(studio.stderr, 'data')}`).toContain('not saved: legend.json');
  studio.kill('SIGINT');
  expect(await once(studio, 'exit')).toEqual([0, null]);
});

test('a port in use, a missing file and a loose origin are each named', async () => {
  const { folder, terrane } = workspace();
  const { port } = new URL((await serve(folder)).url);
  const refusal = (status, words) => ({ status, stderr: expect.stringContaining(words) });
  expect(terrane(['studio', '--port', port])).toMatchObject(refusal(1, `port ${port} is in use`));
  expect(terrane(['studio', 'moon.json', '--port', '0'])).toMatchObject(refusal(1, 'moon.json'));
  expect(terrane(['studio', '--allow-origin', '*'])).toMatchObject(refusal(2, 'one origin with no path'));
});
