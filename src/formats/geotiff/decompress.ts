/** A decompressor for each scheme, loaded only when a file uses it. */
import { threadScratch } from '../../core/kernels/memory.ts';
import type { Directory } from './directory.ts';
import { unsupported } from './faults.ts';
import { copyInto, type Decompress, withRoom } from './room.ts';
import type { Structure } from './structure.ts';
import { COMPRESSIONS } from './tags.ts';
import { loadInflate } from './zlib.ts';

const OTHER_SCHEMES: Record<number, string | undefined> = {
  2: 'CCITT',
  3: 'CCITT',
  4: 'CCITT',
  6: 'JPEG',
  7: 'JPEG',
  50001: 'WebP',
  50002: 'JPEG XL',
  52546: 'JPEG XL',
};

const expandLzw: Decompress = (bytes, limit) =>
  withRoom(bytes.length + limit + threadScratch().kernels.lzwTableBytes(), (memory) => {
    const input = copyInto(memory, bytes).byteOffset;
    const table = memory.reserve(memory.kernels.lzwTableBytes());
    const out = memory.array(Uint8Array, limit);
    return out.slice(0, memory.kernels.lzwDecode({ out, capacity: limit, input, length: bytes.length, table }));
  });

/** TIFF 6.0 section 9: a byte n below 128 leads n + 1 literal bytes; one above it repeats the next 257 − n times. */
const expandPackBits: Decompress = (bytes, limit) => {
  const out = new Uint8Array(limit);
  let size = 0;
  for (let at = 0; at < bytes.length - 1 && size < limit; ) {
    const lead = bytes[at++];
    if (lead < 128) {
      const end = Math.min(at + lead + 1, bytes.length);
      while (at < end) out[size++] = bytes[at++];
    } else if (lead > 128) {
      out.fill(bytes[at++], size, size + 257 - lead);
      size += 257 - lead;
    }
  }
  return out.subarray(0, size);
};

async function loadZstd(): Promise<Decompress> {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return (bytes, limit) => decoder.decode(bytes, limit);
}

async function loadLerc(tags: Directory, structure: Structure): Promise<Decompress> {
  const { lercDecompressor } = await import('./lerc.ts');
  const wrapping = tags.integers('LercParameters')[1];
  const unwrap = wrapping === 1 ? await loadInflate() : wrapping === 2 ? await loadZstd() : undefined;
  return lercDecompressor(structure, unwrap);
}

export async function loadDecompressor(tags: Directory, structure: Structure): Promise<Decompress> {
  const { compression } = structure;
  switch (compression) {
    case COMPRESSIONS.none:
      return (bytes) => bytes;
    case COMPRESSIONS.lzw:
      return expandLzw;
    case COMPRESSIONS.packBits:
      return expandPackBits;
    case COMPRESSIONS.deflate:
    case COMPRESSIONS.oldDeflate:
      return loadInflate();
    case COMPRESSIONS.zstd:
      return loadZstd();
    case COMPRESSIONS.lzma:
      return (await import('./xz.ts')).xzDecompressor(tags.file);
    case COMPRESSIONS.lerc:
      return loadLerc(tags, structure);
    default:
      throw unsupported(tags.file, `${OTHER_SCHEMES[compression] ?? `type ${compression}`} compression`);
  }
}
