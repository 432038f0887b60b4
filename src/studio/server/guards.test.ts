import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { serve } from '../../../test/support/studio.ts';
import { LEGEND, MANIFEST, studioWorld } from '../../../test/support/studio-world.ts';
import { workspace } from '../../../test/support/workspace.ts';

const FRIEND = 'http://localhost:3000';
const SHARED = ['painting.png', 'overlay.png', 'legend.json', 'overlay-legend.json', 'planet.json'];

/** Unlike `fetch`, it sends the path and headers as they are given. */
const caller =
  ({ origin, token }) =>
  async (method, path, { headers, body, chunks } = {}) => {
    const sent = request(origin, {
      method,
      path,
      headers: { authorization: `Bearer ${token}`, ...headers },
      agent: false,
    });
    const answered = once(sent, 'response');
    for (const chunk of chunks ?? []) sent.write(chunk);
    sent.end(typeof body === 'object' && !ArrayBuffer.isView(body) ? JSON.stringify(body) : body);
    const [response] = await answered;
    // A refusal may close the connection before all of a long body is sent.
    sent.on('error', () => {});
    return { status: response.statusCode, headers: response.headers, text: await textOf(response) };
  };

async function opened(options, files) {
  const space = await studioWorld(files);
  const studio = await serve(space.folder, options);
  return { ...space, studio, port: new URL(studio.url).port, ask: caller(studio) };
}

describe('who may ask', () => {
  test('it listens on loopback alone', async () => {
    expect((await opened()).studio.origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  });

  test('it answers to its own two names, and to no other Host', async () => {
    const { ask, port } = await opened();
    const statusFor = async (host) => (await ask('GET', '/world/legend.json', { headers: { host } })).status;
    for (const host of [`127.0.0.1:${port}`, `LocalHost:${port}`]) expect(await statusFor(host)).toBe(200);
    for (const host of [`maps.example:${port}`, `localhost.maps.example:${port}`, 'localhost', 'localhost:1']) {
      expect(await statusFor(host), host).toBe(403);
    }
  });

  test('without the token, nothing of the project is read or changed', async () => {
    const { ask, studio } = await opened();
    const wrong = `Bearer ${'0'.repeat(48)}`;
    for (const headers of [{ authorization: '' }, { authorization: wrong }, { authorization: wrong.slice(0, 9) }]) {
      for (const path of [
        '/api/session',
        '/api/projects',
        '/api/world/legend',
        ...SHARED.map((file) => `/world/${file}`),
      ])
        expect((await ask('GET', path, { headers })).status, path).toBe(401);
      expect((await ask('PUT', '/api/world/legend', { headers, body: { text: `${LEGEND} ` } })).status).toBe(401);
    }
    expect(studio.unsaved()).toEqual([]);
    expect((await fetch(`${studio.origin}/world/legend.json?token=${studio.token}`)).status).toBe(200);
  });

  test('with no flag, another origin reads nothing', async () => {
    const { ask } = await opened();
    for (const file of SHARED) {
      const { status, headers } = await ask('GET', `/world/${file}`, { headers: { origin: FRIEND } });
      expect([status, headers['access-control-allow-origin']]).toEqual([403, undefined]);
    }
  });

  test('a named origin reads the painting, legends and manifest, and nothing else', async () => {
    const { ask } = await opened({ allowedOrigins: [FRIEND] });
    const from = (origin, path) => ask('GET', path, { headers: { origin, authorization: '' } });
    for (const file of SHARED) {
      const { status, headers } = await from(FRIEND, `/world/${file}`);
      expect([status, headers['access-control-allow-origin']]).toEqual([200, FRIEND]);
    }
    expect(JSON.parse((await from(FRIEND, '/world/planet.json')).text).planet.circumference_km).toBe(2);
    for (const path of ['/', '/api/session', '/api/world/bakes', '/api/world/sheets/painting']) {
      expect((await from(FRIEND, path)).status, path).toBe(403);
    }
    for (const origin of ['null', `${FRIEND}0`, 'https://localhost:3000']) {
      expect((await from(origin, '/world/legend.json')).status, origin).toBe(403);
    }
  });

  test('even a named origin changes nothing', async () => {
    const { ask, studio } = await opened({ allowedOrigins: [FRIEND] });
    const change = (origin) => ask('PUT', '/api/world/legend', { headers: { origin }, body: { text: `${LEGEND} ` } });
    expect((await change(FRIEND)).status).toBe(403);
    for (const path of ['/api/world/save', '/api/world/bakes', '/world/legend.json']) {
      expect((await ask('POST', path, { headers: { origin: FRIEND }, body: {} })).status, path).toBe(403);
    }
    expect([studio.unsaved(), (await ask('GET', '/api/job')).text]).toEqual([[], 'null']);
    expect((await change(studio.origin)).status).toBe(200);
    expect(studio.unsaved()).toMatchObject([{ name: 'legend.json' }]);
  });

  test('no preflight is answered', async () => {
    const { ask } = await opened({ allowedOrigins: [FRIEND] });
    const asked = { origin: FRIEND, 'access-control-request-method': 'GET' };
    const { status, headers } = await ask('OPTIONS', '/world/legend.json', { headers: asked });
    expect([status, Object.keys(headers).filter((name) => name.startsWith('access-control'))]).toEqual([405, []]);
  });

  test('another site may link to the page, but not frame it or embed its pictures', async () => {
    const { ask } = await opened();
    const as = (destination, path) =>
      ask('GET', path, { headers: { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': destination } });
    const page = await as('document', '/');
    expect(page.status).toBe(200);
    expect(page.headers['content-security-policy']).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
    expect((await as('iframe', '/')).status).toBe(403);
    expect((await as('image', '/world/painting.png')).status).toBe(403);
  });
});

describe('which files', () => {
  test('no path leads to a file of the folder, or out of a bake', async () => {
    const { ask, path } = await opened(
      {},
      { 'notes.png': 'private', 'Bake_001/meta.json': {}, 'Bake_001/map_flow.png': 'flow' },
    );
    symlinkSync(path('notes.png'), path('Bake_001/preview.png'));
    expect((await ask('GET', '/api/world/bakes/Bake_001/map_flow.png')).text).toBe('flow');
    const inBakes = ['Bake_001/preview.png', 'Bake_001/meta.json', 'Bake_001/..%2Fnotes.png', '.%2F/notes.png'];
    for (const route of [
      '/notes.png',
      '/world/notes.png',
      '/../../package.json',
      '/..%2Fterrane.js',
      ...inBakes.map((end) => `/api/world/bakes/${end}`),
    ]) {
      expect((await ask('GET', route)).status, route).toBe(404);
    }
  });

  test('an edit of the manifest cannot choose which files are read or written', async () => {
    const { ask, text } = await opened({}, { 'other.json': LEGEND.replace('lowland', 'private') });
    const edited = MANIFEST.replace('"seed": 1', '"seed": 2');
    await ask('PUT', '/api/world/manifest', { body: { text: edited.replace('legend.json', 'other.json') } });
    expect((await ask('POST', '/api/world/plan', { body: {} })).text).toContain('"lowland"');
    expect((await ask('POST', '/api/world/save', { body: {} })).status).toBe(200);
    expect(text('Planet.json')).toBe(edited);
  });

  test('a preset is written directly inside the opened folder, once, and over nothing', async () => {
    const { folder, path } = workspace({ 'here/taken/mars-dunes.json': 'mine' });
    const ask = caller(await serve(path('here')));
    const create = async (preset, name) =>
      (await ask('POST', '/api/presets', { body: { preset, folder: name } })).status;
    for (const name of ['..', '../out', 'a/b', path('out'), '', 'taken'])
      expect(await create('mars-dunes', name), name).toBe(422);
    expect(await create('../package', 'fine')).toBe(422);
    expect(readdirSync(folder, { recursive: true })).toHaveLength(3);
    expect([await create('mars-dunes', 'Dünen 2'), await create('mars-dunes', 'again')]).toEqual([200, 409]);
    expect(readdirSync(path('here/Dünen 2'))).toEqual(['mars-dunes.json']);
  });
});

describe('what is sent', () => {
  test('a request past 16 MB is refused, and so is one that does not state its length', async () => {
    const { ask } = await opened();
    const stated = await ask('PUT', '/api/world/legend', { headers: { 'content-length': 2 ** 24 + 1 }, chunks: ['{'] });
    const streamed = await ask('PUT', '/api/world/legend', { chunks: ['{', '}'] });
    expect([stated.status, streamed.status]).toEqual([413, 411]);
    expect(stated.text).toContain('at most 16 MB');
  });

  test('runs that do not fit the sheet paint nothing', async () => {
    const { ask, studio } = await opened();
    const patch = async (...runs) =>
      (await ask('PATCH', '/api/world/sheets/painting?width=200', { body: Buffer.from(Int32Array.from(runs).buffer) }))
        .status;
    for (const bad of [
      [19_999, 2, -1],
      [-1, 2, -1],
      [5, -1, -1],
      [0, 20_000, -2],
      [1, 1],
    ])
      expect(await patch(0, 1, -1, ...bad), `${bad}`).toBe(400);
    expect(studio.unsaved()).toEqual([]);
    expect(await patch(19_999, 1, -1)).toBe(200);
    expect(studio.unsaved()).toMatchObject([{ name: 'Isle.png' }]);
  });

  test('a malformed request is told what is wrong', async () => {
    const { ask } = await opened();
    expect(await ask('POST', '/api/world/plan', { body: '{' })).toMatchObject({
      status: 400,
      text: expect.stringContaining('not JSON'),
    });
    expect(JSON.parse((await ask('POST', '/api/world/bakes', { body: { draft: -1 } })).text).path).toEqual(['draft']);
    for (const text of ['[]', '3', '{"planet": 3}']) {
      await ask('PUT', '/api/world/manifest', { body: { text } });
      expect((await ask('POST', '/api/world/save', { body: {} })).status, text).toBe(422);
    }
  });
});
