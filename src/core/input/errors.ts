/** Keys and indices from the root of a document down to one field. */
export type FieldPath = readonly (string | number)[];

/** Where a mistake lies, as far as is known. */
export interface Place {
  file?: string;
  line?: number;
  path?: FieldPath;
}

export const formatPath = (path: FieldPath): string =>
  path.map((key, i) => (typeof key === 'number' ? `[${key}]` : i === 0 ? key : `.${key}`)).join('');

/** What programs branch on. Messages may be reworded, but a code keeps its meaning. docs/library.md lists them. */
export type ErrorCode =
  | 'invalid_value'
  | 'invalid_file'
  | 'invalid_request'
  | 'file_not_found'
  | 'file_exists'
  | 'file_failed'
  | 'disk_full'
  | 'out_of_memory'
  | 'unavailable'
  | 'worker_failed'
  | 'stopped';

const codeFor = ({ file, path }: Place): ErrorCode =>
  path ? 'invalid_value' : file ? 'invalid_file' : 'invalid_request';

/** A user's mistake, as opposed to a defect: it is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    /** What is wrong and what would be right, without the place. */
    readonly reason: string,
    readonly place: Place = {},
    readonly code: ErrorCode = codeFor(place),
  ) {
    const file = place.file && place.line ? `${place.file}:${place.line}` : place.file;
    super([file, formatPath(place.path ?? []), reason].filter(Boolean).join(': '));
  }
}

const asPath = (field: string | number | FieldPath): FieldPath => (typeof field === 'object' ? field : [field]);

/** Refuses a field of the object being read. Enclosing `within` calls complete its path. */
export function refuse(field: string | number | FieldPath, reason: string): never {
  throw new InputError(reason, { path: asPath(field) });
}

/**
 * Runs `work` as part of a field, so that any refusal names the way down to it. A fault in another file,
 * such as a raster that the field names, keeps that file in its message. `work` may be asynchronous.
 */
export function within<Result>(field: string | number | FieldPath, work: () => Result): Result {
  return rewriteRefusal(work, ({ message, reason, place, code }) =>
    place.file
      ? new InputError(message, { path: asPath(field) }, code)
      : new InputError(reason, { path: [...asPath(field), ...(place.path ?? [])] }),
  );
}

/** Runs `work`, which may be asynchronous, and passes any `InputError` through `rewrite`. A specific code is kept. */
export function rewriteRefusal<Result>(work: () => Result, rewrite: (error: InputError) => InputError): Result {
  const rethrow = (error: unknown): never => {
    if (!(error instanceof InputError)) throw error;
    const rewritten = rewrite(error);
    const isSpecific = error.code !== codeFor(error.place) && error.code !== rewritten.code;
    throw isSpecific ? new InputError(rewritten.reason, rewritten.place, error.code) : rewritten;
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(rethrow) as Result) : result;
  } catch (error) {
    return rethrow(error);
  }
}

/** A count or measure as a message should show it. */
export function formatNumber(value: number): string {
  const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(6));
  return Math.abs(rounded) >= 1e15 ? rounded.toExponential(2) : String(rounded).replace(/^-?\d{5,}/, withCommas);
}

const withCommas = (digits: string): string => digits.replace(/\B(?=(\d{3})+$)/g, ',');
