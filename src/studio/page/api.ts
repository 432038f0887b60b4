import type { Fault } from '../shared/messages.ts';

/** A request that the server refused, or with status 0, never heard. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly fault: Fault,
  ) {
    super(fault.message);
  }
}

/** Sends bytes as they are, and anything else as JSON. Throws a `Refusal`. */
export async function request(method: string, path: string, body?: unknown): Promise<Response> {
  const sent = body instanceof Uint8Array || body instanceof Blob ? (body as BodyInit) : JSON.stringify(body);
  const response = await fetch(`/api/${path}`, { method, body: sent }).catch(() => {
    const message = 'The studio is not answering. Is "terrane studio" still running?';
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
