/** Synchronous Deflate: Node's own where there is one, as it is several times faster, and pako in a browser. */

export interface Zlib {
  deflate(bytes: Uint8Array): Uint8Array;
  /** Throws if the data is corrupt or expands past the limit. */
  inflate(bytes: Uint8Array, limit: number): Uint8Array;
}

/**
 * zlib's Z_RLE strategy. Predicted heights hold runs and skewed bytes but few longer repeats, so searching for those
 * costs most of the time and saves nothing.
 */
const RUNS_ONLY = 3;

export async function portableZlib(): Promise<Zlib> {
  const { deflate, Inflate } = await import('pako');
  return {
    deflate: (bytes) => deflate(bytes, { strategy: RUNS_ONLY }),
    inflate(bytes, limit) {
      const out = new Uint8Array(limit);
      let size = 0;
      const stream = new Inflate();
      stream.onData = (chunk: Uint8Array) => {
        out.set(chunk, size);
        size += chunk.length;
      };
      stream.push(bytes, true);
      if (stream.err) throw new Error(stream.msg);
      return out.subarray(0, size);
    },
  };
}

export async function loadZlib(): Promise<Zlib> {
  const zlib = globalThis.process?.getBuiltinModule?.('node:zlib');
  if (!zlib) return portableZlib();
  return {
    deflate: (bytes) => zlib.deflateSync(bytes, { strategy: RUNS_ONLY, chunkSize: bytes.length }),
    inflate: (bytes, limit) => zlib.inflateSync(bytes, { maxOutputLength: limit, chunkSize: Math.max(64, limit + 1) }),
  };
}
