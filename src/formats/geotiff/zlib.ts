/** Synchronous Inflate: Node's own where there is one, as it is several times faster, and pako in a browser. */

/** Throws if the data is corrupt or expands past the limit. */
export type Inflate = (bytes: Uint8Array, limit: number) => Uint8Array;

export async function portableInflate(): Promise<Inflate> {
  const pako = await import('pako');
  return (bytes, limit) => {
    const out = new Uint8Array(limit);
    let size = 0;
    const stream = new pako.Inflate();
    stream.onData = (chunk: Uint8Array) => {
      out.set(chunk, size);
      size += chunk.length;
    };
    stream.push(bytes, true);
    if (stream.err) throw new Error(stream.msg);
    return out.subarray(0, size);
  };
}

export async function loadInflate(): Promise<Inflate> {
  const zlib = globalThis.process?.getBuiltinModule?.('node:zlib');
  if (!zlib) return portableInflate();
  return (bytes, limit) => zlib.inflateSync(bytes, { maxOutputLength: limit, chunkSize: Math.max(64, limit + 1) });
}
