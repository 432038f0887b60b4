declare module 'proj4/lib/projections/*.js' {
  type Point = { x: number; y: number };
  const projection: {
    init(): void;
    forward(point: Point): Point | null | undefined;
    inverse(point: Point): Point | null | undefined;
  };
  export default projection;
}
