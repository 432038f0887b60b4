/** Runs with little disk, or few addresses. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { generate } from '../src/index.ts';
import { contentsOf, SITE, start, withFault } from './support/runs.ts';
import { COMMAND, workspace } from './support/workspace.ts';

const small = { width: 600, height: 300 };
const CONFIG = { ...SITE, outputs: SITE.outputs.map((output) => ({ ...output, region: small })) };

test.each([
  ['as it is written', { calls: ['writeSync'], path: '\\.a\\.csv\\.' }],
  ['only as it is synced', { calls: ['fdatasync'], path: '\\.a\\.csv\\.' }],
])('automatic checkpoints give way to an output that fills the disk %s', async (_, fault) => {
  const { path } = workspace({ 'c.json': CONFIG });
  const run = (out, options) => generate(path('c.json'), { outputDir: path(out), threads: 1, ...options });
  await run('roomy');
  // A clock that leaps makes the run look long.
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 20_000));
  onTestFinished(() => clock.mockRestore());
  const onWarning = vi.fn();
  await withFault({ fault: 'ENOSPC', ...fault }, () => run('tight', { onWarning }));
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining('not be able to resume')]]);
  expect(contentsOf(path('tight'))).toEqual(contentsOf(path('roomy')));

  const asked = withFault({ fault: 'ENOSPC', ...fault }, () => run('asked', { checkpoint: 'always' }));
  await expect(asked).rejects.toThrow('the disk is full');
  expect(existsSync(path('asked/a.tif.parts'))).toBe(true);
});

describe.skipIf(process.platform !== 'linux')('under ulimit -v', () => {
  const limited = (gigabytes, cwd, args) =>
    start('sh', ['-c', `ulimit -v ${gigabytes * 1e6} && exec "$@"`, 'sh', process.execPath, ...args], {
      cwd,
      detached: true,
    });

  test.each([2, 4])('of %d GB, a job with threads and a picture gives the same files', async (gigabytes) => {
    const outputs = [CONFIG.outputs[0], { type: 'preview', path: 'a.png', region: { width: 64, height: 64 } }];
    const { folder, path } = workspace({ 'c.json': { ...CONFIG, outputs } });
    const run = limited(gigabytes, folder, [COMMAND, 'c.json', '--threads', '8', '--output-dir', 'tight']);
    await generate(path('c.json'), { outputDir: path('roomy'), threads: 1 });
    expect(await run.ended).toMatchObject({ status: 0 });
    expect(contentsOf(path('tight'))).toEqual(contentsOf(path('roomy')));
  });

  test('Ctrl-C, which reaches both processes, counts once', async () => {
    const outputs = [{ type: 'heightmap', path: 'a.tif', region: { width: 30_000, height: 30_000 } }];
    const { folder, path } = workspace({
      'c.json': { schema_version: 1, layers: [{ type: 'noise', stack: [{}] }], outputs },
    });
    const run = limited(8, folder, [COMMAND, 'c.json', '--threads', '1', '--checkpoint', 'never']);
    await run.said(/left/);
    process.kill(-run.child.pid, 'SIGINT');
    expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/Stopped\.\n$/) });
    expect(Object.keys(contentsOf(path()))).toEqual(['c.json']);
  });

  test('the library names the flag that it needs', async () => {
    const { stderr } = await limited(8, undefined, [join(dirname(COMMAND), 'index.js')]).ended;
    expect(stderr).toMatch(/InputError: out of memory.*--disable-wasm-trap-handler/);
  });
});
