/**
 * The standard knows only the Earth's longitude and latitude. GDAL, and so QGIS, still reads the `crs` member of the
 * 2008 specification, and takes PROJ text and WKT there as well as codes.
 */

/** For coordinates that lie nowhere, as those of a GeoTIFF with no system do. Unnamed, they would be read as degrees. */
const LOCAL_METRES = 'LOCAL_CS["Local",UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH]]';

/** A FeatureCollection's text up to its first feature. */
export const collectionStart = (crsName = LOCAL_METRES): string =>
  `{"type":"FeatureCollection","crs":${JSON.stringify({ type: 'name', properties: { name: crsName } })},"features":[`;

export const COLLECTION_END = '\n]}\n';

export const featureText = (type: 'Point' | 'LineString', coordinates: unknown, properties: object): string =>
  JSON.stringify({ type: 'Feature', properties, geometry: { type, coordinates } });
