/** What the server makes of a file that was dropped on the page. */

/** Its longitudes and latitudes are given at the corners of this many squares each way. */
export const PLACE_CELLS = 32;

export interface DemPlace {
  body: 'moon' | 'mars' | 'earth';
  /** Longitude and latitude of each node, row by row from the picture's top left. */
  nodes: [number, number][];
}

export interface Looked {
  kind: 'map' | 'heightmap' | 'dem';
  /** A small PNG, as a data URL. */
  picture: string;
  width: number;
  height: number;
  /** Of a DEM. */
  widthKm?: number;
  /** Of a DEM that lies on a body that sites are made for. */
  place?: DemPlace;
}
