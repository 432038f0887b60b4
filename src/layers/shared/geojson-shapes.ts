/** The points, lines and polygons of a GeoJSON file, in the ground's coordinates. */
import { JsonDocument } from '../../core/input/document.ts';
import { refuse, within } from '../../core/input/errors.ts';
import { readText } from '../../core/input/files.ts';
import type { Pair } from '../../formats/projection.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import { isPair } from '../sizes/catalogue/features.ts';
import { Placing, type ToSurface } from '../sizes/catalogue/placing.ts';

export type ShapeType = 'Point' | 'LineString' | 'Polygon';

export interface Shape {
  readonly type: ShapeType;
  /** A polygon's outline and then its holes; or one line; or one line of one point. */
  readonly parts: Pair[][];
  readonly properties: Readonly<Record<string, unknown>>;
}

interface Node {
  readonly type?: unknown;
  readonly crs?: { readonly properties?: { readonly name?: unknown } };
  readonly features?: unknown;
  readonly geometries?: unknown;
  readonly geometry?: Node | null;
  readonly coordinates?: unknown;
  readonly properties?: Shape['properties'] | null;
}

const MAX_MEGABYTES = 100;
const LEAST_POINTS = { Point: 1, LineString: 2, Polygon: 3 };

function shapesIn(node: Node | null, wanted: readonly ShapeType[], properties: Shape['properties'] = {}): Shape[] {
  const { type, geometry, coordinates } = node ?? {};
  for (const key of ['features', 'geometries'] as const) {
    const members = node?.[key];
    if (Array.isArray(members))
      return members.flatMap((each, i) => within([key, i], () => shapesIn(each, wanted, properties)));
  }
  if (type === 'Feature')
    return geometry ? within('geometry', () => shapesIn(geometry, wanted, node?.properties ?? {})) : [];
  const single = wanted.find((each) => type === each || type === `Multi${each}`);
  if (!single) refuse('type', `must be ${wanted.join(' or ')}, single or multiple, not ${JSON.stringify(type)}`);
  const isPart = (part: unknown) => Array.isArray(part) && part.length >= LEAST_POINTS[single] && part.every(isPair);
  return (type !== single && Array.isArray(coordinates) ? coordinates : [coordinates]).map((each) => {
    const parts = { Point: [[each]], LineString: [each], Polygon: each }[single];
    if (!(Array.isArray(parts) && parts.length > 0 && parts.every(isPart)))
      refuse('coordinates', `are not those of a ${type}`);
    return { type: single, parts: single === 'Polygon' ? parts.map((ring) => [...ring, ring[0]]) : parts, properties };
  });
}

/** With no system named, coordinates are degrees if they can be and the ground lies somewhere, as for catalogues. */
export async function readShapes(path: string, { inputs, body }: LayerContext, wanted: readonly ShapeType[]) {
  const file = inputs.files.open(path);
  const document = new JsonDocument(file.name, readText(file, MAX_MEGABYTES));
  return document.locating(async () => {
    const root = document.value as Node | null;
    const shapes = shapesIn(root, wanted);
    if (shapes.length === 0) refuse([], `holds no ${wanted.join(' or ')}`);
    const [placing, crs] = [new Placing('craters', body), root?.crs?.properties?.name];
    const mayBeDegrees = shapes.every(({ parts }) =>
      parts.flat().every(([x, y]) => Math.abs(x) <= 360 && Math.abs(y) <= 90),
    );
    if (body.whole && !crs && !mayBeDegrees) refuse([], 'its places are not degrees, and it names no "crs"');
    const unstated: ToSurface | undefined = mayBeDegrees ? placing.fromDegrees : undefined;
    const toSurface = typeof crs === 'string' ? (await placing.from(crs)).toSurface : unstated;
    const placed = ([x, y]: Pair): Pair => {
      const place = toSurface?.([x, y]) ?? [x, y];
      return Number.isNaN(place[0]) ? refuse([], `(${x}, ${y}) is beyond the reach of the ground's map`) : place;
    };
    return shapes.map((shape): Shape => ({ ...shape, parts: shape.parts.map((part) => part.map(placed)) }));
  });
}
