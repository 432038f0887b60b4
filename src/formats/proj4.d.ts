declare module 'proj4/lib/projections/*.js' {
  type Point = { x: number; y: number };
  const projection: {
    init(): void;
    forward(point: Point): Point | null | undefined;
    inverse(point: Point): Point | null | undefined;
  };
  export default projection;
}

/** Its own declarations name their files in a way that Node's resolution does not follow. */
declare module 'geotiff-geokeys-to-proj4' {
  export function toProj4(keys: Record<string, number | undefined>): {
    proj4: string;
    errors: Record<string, number | boolean | undefined>;
  };
}
