import { createHash } from 'node:crypto';
import type { Picture } from '../../painting/picture/picture.ts';

/** Names a painting by its pixels, so that it is the same in memory and in any lossless file. */
export const pictureHash = ({ width, height, rgba }: Picture): string =>
  createHash('sha256').update(`${width}x${height}`).update(rgba).digest('hex');
