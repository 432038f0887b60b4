/** Who may ask what. Any web page can send requests to loopback, so each is checked before it reaches a route. */
import { timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { deny } from './faults.ts';

export const LOOPBACK = '127.0.0.1';
const MAX_REQUEST_MEGABYTES = 16;

/** All that another origin can be allowed to read. These are promised to later releases. */
const SHARED_ROUTES = ['painting.png', 'overlay.png', 'legend.json', 'overlay-legend.json', 'planet.json'].map(
  (file) => `/world/${file}`,
);

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob: data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-store',
  Vary: 'Origin',
};

export const checkCaller =
  (allowedOrigins: readonly string[]): MiddlewareHandler<{ Bindings: HttpBindings }> =>
  async (context, next) => {
    const { method, path } = context.req;
    const { headers, socket } = context.env.incoming;
    const { host, origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = headers;
    for (const [name, value] of Object.entries(HEADERS)) context.env.outgoing.setHeader(name, value);

    // A foreign name here is a site that has pointed its own address at this machine.
    const own = [LOOPBACK, 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`));
    const reached = own.find((url) => url.host === host?.toLowerCase());
    if (!reached) deny(403, `the studio answers only at ${own[0].origin}`);
    if (method === 'OPTIONS') deny(405, 'the studio answers no preflight');

    if (origin !== undefined && origin !== reached.origin) {
      if (method !== 'GET' || !SHARED_ROUTES.includes(path)) deny(403, 'other origins may only read the painted world');
      if (!allowedOrigins.includes(origin)) deny(403, 'start the studio with --allow-origin to let this origin read');
      context.env.outgoing.setHeader('Access-Control-Allow-Origin', origin);
    } else if (site === 'cross-site' || site === 'same-site') {
      // Images, scripts and frames name no origin. Only a link to the page itself may be followed.
      if (method !== 'GET' || path !== '/' || destination !== 'document')
        deny(403, 'other sites may not embed the studio');
    }
    await next();
  };

/** Other users and programs can reach loopback too. Only the shared routes can be opened to those with no token. */
export const checkToken =
  (token: string, sharesWorld: boolean): MiddlewareHandler =>
  async ({ req }, next) => {
    const given = Buffer.from(req.header('authorization')?.replace(/^Bearer /i, '') ?? req.query('token') ?? '');
    const isKnown = given.length === token.length && timingSafeEqual(given, Buffer.from(token));
    if (!isKnown && !(sharesWorld && req.method === 'GET' && SHARED_ROUTES.includes(req.path)))
      deny(401, 'Open the whole address that "terrane studio" printed, with its token.');
    await next();
  };

/** Node reads no more of a request than the length that it states, and a browser always states one. */
export const capSize: MiddlewareHandler = async ({ req }, next) => {
  if (req.header('transfer-encoding')) deny(411, 'a request must state its length');
  if (Number(req.header('content-length')) > MAX_REQUEST_MEGABYTES * 2 ** 20)
    deny(413, `a request may hold at most ${MAX_REQUEST_MEGABYTES} MB`);
  await next();
};
