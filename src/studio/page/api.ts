import { signal } from '@preact/signals';
import { type Fault, PROJECT_HEADER, type Session } from '../shared/messages.ts';

export const session = signal<Session>({ project: null, folder: '' });

// A cookie would go to every port of this machine. The token leaves the address, which is often seen and copied.
const given = new URLSearchParams(location.search).get('token');
if (given) {
  localStorage.setItem('token', given);
  history.replaceState(null, '', location.pathname + location.hash);
}

/** Read each time, so that opening a new address lets older tabs in again. */
export const authorization = (): string => `Bearer ${localStorage.getItem('token')}`;

/** A request that the server refused, or with status 0, never heard. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly fault: Fault,
  ) {
    super(fault.message);
  }
}

/** The page's own refusal to go on. */
export const refusalOf = (message: string): Refusal => new Refusal(422, { message, reason: message });

/** Sends bytes as they are, and anything else as JSON. Throws a `Refusal`. */
export async function request(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const sent = body instanceof Uint8Array || body instanceof Blob ? (body as BodyInit) : JSON.stringify(body);
  const { project } = session.peek();
  const headers = {
    authorization: authorization(),
    ...(project && { [PROJECT_HEADER]: encodeURIComponent(project.path) }),
  };
  const response = await fetch(`/api/${path}`, { method, headers, body: sent, signal }).catch(() => {
    const message =
      'The studio is not answering. Is "terrane studio" still running? Your changes are safe while this page stays open.';
    throw new Refusal(0, { message, reason: message });
  });
  if (!response.ok) throw new Refusal(response.status, await response.json());
  return response;
}

export const api = async <Reply = null>(method: string, path: string, body?: unknown): Promise<Reply> =>
  (await request(method, path, body)).json();

/** A picture that the server has named by its whole address. */
export const imageAt = async (url: string): Promise<ImageBitmap> =>
  createImageBitmap(await (await request('GET', url.replace('/api/', ''))).blob());
