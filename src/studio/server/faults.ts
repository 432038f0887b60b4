import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError } from '../../core/input/errors.ts';
import type { Parsed, Schema } from '../../core/input/fields.ts';
import { validate } from '../../core/input/validate.ts';
import type { Fault } from '../shared/messages.ts';

export function deny(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

export function faultOf(error: unknown): Fault {
  if (error instanceof InputError) return { message: error.message, reason: error.reason, ...error.place };
  if (error instanceof HTTPException) return { message: error.message, reason: error.message };
  // Closing the studio aborts whatever it was still working on.
  if ((error as Error)?.name !== 'AbortError') console.error(error);
  const message = `the studio failed: ${error instanceof Error ? error.message : error}`;
  return { message, reason: message };
}

export const answerFault = (error: Error, context: Context): Response =>
  context.json(faultOf(error), error instanceof HTTPException ? error.status : error instanceof InputError ? 422 : 500);

/** A request's JSON, checked against fields as a user's file would be. */
export async function bodyOf<S extends Schema>(context: Context, schema: S): Promise<Parsed<S>> {
  const body: unknown = await context.req.json().catch((error) => {
    if (error instanceof SyntaxError) deny(400, 'the request is not JSON');
    throw error;
  });
  return validate(schema, body) as Parsed<S>;
}

export const sendBytes = (context: Context, bytes: Uint8Array, type: string): Response =>
  context.body(bytes as Uint8Array<ArrayBuffer>, 200, { 'Content-Type': type });
