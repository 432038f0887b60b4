/** Numbers from TIFF 6.0, BigTIFF, GeoTIFF 1.1 and GDAL. */

export const TAGS = {
  NewSubfileType: 254,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  PhotometricInterpretation: 262,
  FillOrder: 266,
  StripOffsets: 273,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  PlanarConfiguration: 284,
  Predictor: 317,
  TileWidth: 322,
  TileLength: 323,
  TileOffsets: 324,
  TileByteCounts: 325,
  ExtraSamples: 338,
  SampleFormat: 339,
  ModelPixelScale: 33550,
  ModelTiepoint: 33922,
  ModelTransformation: 34264,
  GeoKeyDirectory: 34735,
  GeoDoubleParams: 34736,
  GeoAsciiParams: 34737,
  GdalMetadata: 42112,
  GdalNoData: 42113,
  LercParameters: 50674,
  RpcCoefficients: 50844,
} as const;

export type Tag = keyof typeof TAGS;

export const FIELD_TYPES = { byte: 1, ascii: 2, short: 3, long: 4, float: 11, double: 12, long8: 16 } as const;

export const COMPRESSIONS = {
  none: 1,
  lzw: 5,
  deflate: 8,
  packBits: 32773,
  oldDeflate: 32946,
  lerc: 34887,
  lzma: 34925,
  zstd: 50000,
} as const;

export const PREDICTORS = { none: 1, integer: 2, float: 3 } as const;
export const SAMPLE_FORMATS = { unsigned: 1, signed: 2, float: 3 } as const;
export const PLANAR = 2;

/** What differs between classic TIFF and BigTIFF. An entry is a tag, a type, a count word and a value word. */
export const CLASSIC_TIFF = { version: 42, wordBytes: 4, countBytes: 2, entryBytes: 12 } as const;
export const BIG_TIFF = { version: 43, wordBytes: 8, countBytes: 8, entryBytes: 20 } as const;
export type Flavour = typeof CLASSIC_TIFF | typeof BIG_TIFF;
