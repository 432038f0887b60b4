/** Pixels as a canvas holds them: red, green, blue and alpha bytes, row by row from the top. */
export interface Picture {
  /** What messages call it. */
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly rgba: Uint8Array;
  /** Whether its file held 16-bit greys, as heightmaps do. */
  readonly isDeepGrey?: boolean;
  /** Whether its file kept colour for every other pixel only, as most JPEGs do. */
  readonly hasHalvedColour?: boolean;
}

export type Size = Pick<Picture, 'width' | 'height'>;

/** A word for each pixel: red in the low byte, alpha in the high one. */
export const pixelWords = ({ rgba }: Picture): Int32Array =>
  new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
