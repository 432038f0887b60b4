declare module 'shpjs' {
  /** Without a .prj, coordinates stay the file's own. */
  export function parseShp(shp: DataView): ({ type: string; coordinates: unknown } | null)[];
  export function parseDbf(dbf: DataView): Record<string, unknown>[];
}
