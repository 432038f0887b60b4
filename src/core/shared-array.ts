interface ArrayType<Array> {
  new (buffer: SharedArrayBuffer): Array;
  BYTES_PER_ELEMENT: number;
}

/** A zeroed array that passes between threads without being copied. */
export const sharedArray = <Array>(type: ArrayType<Array>, length: number): Array =>
  new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));

export function sharedCopy<Array extends { set(values: ArrayLike<number>): void }>(
  type: ArrayType<Array>,
  values: ArrayLike<number>,
): Array {
  const copy = sharedArray(type, values.length);
  copy.set(values);
  return copy;
}

/** As `sharedArray`, or an ordinary array on a browser page that has no shared memory. */
export const sharedIfAble = <Array>(type: ArrayType<Array> & (new (length: number) => Array), length: number): Array =>
  typeof SharedArrayBuffer === 'undefined' ? new type(length) : sharedArray(type, length);
