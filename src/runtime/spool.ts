import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Spool } from '../core/input/files.ts';
import { diskFile } from './disk.ts';
import { StagedFile } from './staging.ts';

/** Its files have the hidden names of unfinished ones, and go when their folder does. */
export const spoolIn = (folder: string): Spool => ({
  put(pieces) {
    const file = new StagedFile(join(folder, 'spool'), 'scratch');
    try {
      for (const piece of pieces) file.append(piece);
      file.close();
    } catch (error) {
      file.discard();
      throw error;
    }
    const checksum = pieces.reduce((sum, piece) => crc32(piece, sum), 0);
    return { spooled: file.temporary, length: file.size, checksum };
  },
  open: ({ spooled }) => diskFile(spooled),
});
