import { formatNumber, InputError } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';
import type { Picture, Size } from './picture.ts';

const MAX_PICTURE_PIXELS = 2 ** 28;

/** May refuse a picture from its header, before the slow decoding. */
export type SizeCheck = (size: Size) => unknown;

export async function readPicture(file: InputFile, checkSize?: SizeCheck): Promise<Picture> {
  const { default: sharp } = await import('sharp');
  const { name } = file;
  const unreadable = (error: Error): never => {
    throw new InputError(`cannot be read as a PNG or JPEG (${error.message.split('\n')[0]})`, { file: name });
  };
  const bytes = file.read(0, file.size);
  if (bytes.length === 0) throw new InputError('the file is empty', { file: name });
  // A legend gives the numbers stored in the file, so a colour profile must not convert them.
  const image = sharp(bytes, { ignoreIcc: true, limitInputPixels: false });
  const header = await image.metadata().catch(unreadable);
  if (header.width * header.height > MAX_PICTURE_PIXELS) {
    const limit = formatNumber(MAX_PICTURE_PIXELS);
    throw new InputError(`is ${header.width} × ${header.height}, past the limit of ${limit} pixels`, { file: name });
  }
  checkSize?.(header.autoOrient);
  const decoding = image.autoOrient().toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const { data, info } = await decoding.catch(unreadable);
  const stored = { isDeepGrey: header.space === 'grey16', hasHalvedColour: header.chromaSubsampling === '4:2:0' };
  return { name, width: info.width, height: info.height, rgba: data, ...stored };
}
