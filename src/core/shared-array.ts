interface ArrayType<Array> {
  new (buffer: SharedArrayBuffer): Array;
  BYTES_PER_ELEMENT: number;
}

/** A zeroed array that passes between threads without being copied. */
export const sharedArray = <Array>(type: ArrayType<Array>, length: number): Array =>
  new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
