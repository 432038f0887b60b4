/**
 * Messages between Terrane and a program in another language. Each is a line of JSON, in which an array of numbers
 * stands as {"$array": [dtype, length]}. The arrays' bytes follow the line, in the order that it names them.
 */
import { InputError } from '../../core/input/errors.ts';

/** By NumPy's names. */
const ARRAY_TYPES = { float64: Float64Array, float32: Float32Array, uint8: Uint8Array };
const NEWLINE = 10;

export function encode(message: object): (string | Uint8Array)[] {
  const arrays: Uint8Array[] = [];
  const line = JSON.stringify(message, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const [dtype, Type] = Object.entries(ARRAY_TYPES).find(([, Type]) => value instanceof Type) ?? [];
    if (!Type) throw new Error(`A ${value.constructor.name} cannot be sent`);
    arrays.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return { $array: [dtype, value.byteLength / Type.BYTES_PER_ELEMENT] };
  });
  return [`${line}\n`, ...arrays];
}

export async function* decode(input: AsyncIterable<Buffer>): AsyncGenerator<unknown> {
  let line: Buffer[] = [];
  let message: unknown;
  /** What is still to be filled of the present message's arrays. */
  let unfilled: Uint8Array[] = [];
  const withArrays = (_: string, value: { $array?: [keyof typeof ARRAY_TYPES, number] } | null) => {
    if (!value?.$array) return value;
    const array = new ARRAY_TYPES[value.$array[0]](value.$array[1]);
    unfilled.push(new Uint8Array(array.buffer));
    return array;
  };
  for await (const chunk of input) {
    for (let at = 0; at < chunk.length; ) {
      if (unfilled.length > 0) {
        const count = chunk.copy(unfilled[0], 0, at);
        unfilled[0] = unfilled[0].subarray(count);
        at += count;
      } else {
        const end = chunk.indexOf(NEWLINE, at);
        line.push(chunk.subarray(at, end < 0 ? chunk.length : end));
        if (end < 0) break;
        message = parsed(Buffer.concat(line).toString(), withArrays);
        [line, at] = [[], end + 1];
      }
      unfilled = unfilled.filter(({ length }) => length > 0);
      if (unfilled.length === 0) yield message;
    }
  }
}

function parsed(line: string, revive: Parameters<typeof JSON.parse>[1]): unknown {
  try {
    return JSON.parse(line, revive);
  } catch {
    throw new InputError('is not a call; this command is for the Python package', { file: 'standard input' });
  }
}
