import sharp from 'sharp';
import type { WorldMap } from '../../world/maps/image.ts';

/** Higher levels take several times as long, for files a tenth smaller. */
const COMPRESSION = { compressionLevel: 3 };

export const mapPng = ({ width, height, rgb }: Omit<WorldMap, 'key'>): Promise<Buffer> =>
  sharp(rgb, { raw: { width, height, channels: 3 }, limitInputPixels: false })
    .png(COMPRESSION)
    .toBuffer();

export const levelsPng = ({
  width,
  height,
  levels,
}: {
  width: number;
  height: number;
  levels: Uint16Array;
}): Promise<Buffer> =>
  sharp(levels, { raw: { width, height, channels: 1 }, limitInputPixels: false })
    .toColourspace('grey16')
    .png({ ...COMPRESSION, adaptiveFiltering: true })
    .toBuffer();
