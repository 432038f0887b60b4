/** A commented config for a place on the Moon, Mars or the Earth. */
import { join, relative, resolve, sep } from 'node:path';
import { middleOf } from '../../core/geometry/grid.ts';
import { InputError } from '../../core/input/errors.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { dot } from '../../core/math/rotation.ts';
import type { Pair } from '../../formats/projection.ts';
import { writeStarters } from '../../runtime/destinations.ts';
import { pointAt } from '../../terrain/bodies/geography.ts';
import { PLANETS } from '../../terrain/bodies/planets.ts';
import { openProject } from '../open.ts';
import { GROUNDS, type GroundName, type Noted } from './grounds.ts';

const BODIES = {
  moon: {
    name: 'the Moon',
    body: { type: 'sphere', radius: PLANETS.Moon[0] },
    gravity: 1.62,
    grounds: ['highland', 'mare'],
  },
  mars: { name: 'Mars', body: { type: 'sphere', radius: PLANETS.Mars[0] }, gravity: 3.71, grounds: ['plain'] },
  earth: {
    name: 'the Earth',
    body: { type: 'ellipsoid', radii: [PLANETS.Earth[0], ...PLANETS.Earth] },
    gravity: 9.81,
    grounds: ['soil'],
  },
} as const;

export interface SiteRequest {
  body: keyof typeof BODIES;
  latitude: number;
  longitude: number;
  dem?: string;
  ground?: GroundName;
  overwrite?: boolean;
}

/** The large maria as circles: longitude, latitude and radius, in degrees. */
// biome-ignore format: a table
const MARIA = [
  [-52, 20, 26], [-14.9, 34.7, 18], [18.4, 27.3, 11], [30.8, 8.3, 13], [59.1, 16.2, 9], [53.7, -7.8, 11], [34.6, -15.2, 5.5],
  [-17.3, -20.6, 11], [-38.6, -24.5, 7], [-22.3, -10.5, 9], [-30.6, 7.8, 12], [4.1, 13.2, 4], [1, 1.6, 4.5], [-44, -3, 8],
];

const isOnMare = (place: Pair): boolean =>
  MARIA.some(
    ([east, north, reach]) =>
      dot(pointAt([1, 1], place), pointAt([1, 1], [east, north])) > Math.cos(reach * RADIANS_PER_DEGREE),
  );

const [SMALLEST_CRATER_M, WIDEST_CRATER_M] = [0.5, 1000];
/** A DEM holds all craters from so many cells across. */
const CELLS_TO_A_CRATER = 10;
const REGION = { width: 1024, height: 1024, pixel_size: 0.25 };
const LINE_LENGTH = 116;

/** On one line if that fits, and otherwise a member to a line. */
function spelt(value: unknown, indent: string, room = LINE_LENGTH - indent.length): string {
  const line = JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  if (line.length <= room || typeof value !== 'object' || value === null) return line;
  const inner = `${indent}  `;
  const members = Object.entries(value).map(([key, member]) => {
    const label = Array.isArray(value) ? '' : `"${key}": `;
    return inner + label + spelt(member, inner, LINE_LENGTH - inner.length - label.length);
  });
  return `${Array.isArray(value) ? '[' : '{'}\n${members.join(',\n')}\n${indent}${Array.isArray(value) ? ']' : '}'}`;
}

const noted = (indent: string, [note, value]: Noted, key?: string): string =>
  `${indent}// ${note}\n${indent}${key ? `"${key}": ` : ''}${spelt(value, indent)}`;

function configText(request: SiteRequest, ground: GroundName, dem?: { path: string; cellM: number }): string {
  const { name, body, gravity } = BODIES[request.body];
  const { latitude, longitude } = request;
  const laws = GROUNDS[ground];
  const widestM = Math.min(WIDEST_CRATER_M, Number((CELLS_TO_A_CRATER * (dem?.cellM ?? Infinity)).toPrecision(2)));
  const refined: Noted = [
    "The DEM's own roughness, carried on below its cells.",
    { type: 'refine', process: request.body === 'earth' ? 'water' : 'impacts' },
  ];
  const craters = widestM > 4 * SMALLEST_CRATER_M ? laws.craters(SMALLEST_CRATER_M, widestM) : [];
  const layers = [...(dem ? [refined] : laws.relief), ...craters, ...laws.fine];
  const outputs: Noted[] = [
    ['Heights above the datum.', { type: 'heightmap', path: 'site.tif', region: REGION }],
    [
      'Slope, roughness and safety for a lander.',
      { type: 'hazard', path: 'hazard.tif', region: REGION, footprint: 4, max_slope_degrees: 10, max_roughness: 0.3 },
    ],
    [
      'Give it a "time", such as "2027-01-14T06:00Z", for the sun of that date.',
      { type: 'preview', path: 'site.png', ambient: laws.ambient },
    ],
  ];
  const listed = (key: string, items: Noted[]) =>
    `  "${key}": [\n${items.map((item) => noted('    ', item)).join(',\n')}\n  ]`;
  const members = [
    '  "schema_version": 1',
    noted(
      '  ',
      [`The IAU's figure. Dates and exports know the body by it, and so its gravity of ${gravity} m/s².`, body],
      'body',
    ),
    noted('  ', ['x and y are metres east and north of here.', { latitude, longitude }], 'site'),
    dem &&
      noted(
        '  ',
        ['For far horizons, put a wider DEM after this one in a "chain".', { type: 'raster', path: dem.path }],
        'base',
      ),
    listed('layers', layers),
    noted('  ', laws.albedo, 'albedo'),
    laws.materials && noted('  ', laws.materials, 'materials'),
    listed('outputs', outputs),
  ];
  return `// A site on ${name}, with the laws of its ${ground}.\n{\n${members.filter(Boolean).join(',\n')}\n}\n`;
}

/** Its cell, once it is known to be of this body and to hold the site. */
async function cellOf(dem: string, { body, latitude, longitude }: SiteRequest): Promise<number> {
  const config = {
    schema_version: 1,
    body: BODIES[body].body,
    site: { latitude, longitude },
    base: { type: 'raster', path: dem },
  };
  const { ground, baseGrid } = (await openProject(config)).project;
  if (!Number.isNaN(ground.heightsAt({ x: Float64Array.of(0), y: Float64Array.of(0) }, 1)[0]))
    return ground.base?.cellM as number;
  const [east, north] = (baseGrid && ground.body.projection?.toLonLat(...middleOf(baseGrid))) ?? [];
  throw new InputError(
    `has no data at ${latitude},${longitude}; its middle is at ${north?.toFixed(4)},${east?.toFixed(4)}`,
    { file: dem },
  );
}

export async function initSite(folder: string, request: SiteRequest): Promise<{ path: string; ground: GroundName }> {
  const { body, dem, overwrite, latitude, longitude } = request;
  const grounds: readonly GroundName[] = BODIES[body].grounds;
  const ground = request.ground ?? (body === 'moon' && isOnMare([longitude, latitude]) ? 'mare' : grounds[0]);
  if (!grounds.includes(ground))
    throw new InputError(`--ground on ${BODIES[body].name} must be ${grounds.join(' or ')}`);
  const base =
    dem === undefined
      ? undefined
      : { path: relative(folder, resolve(dem)).replaceAll(sep, '/'), cellM: await cellOf(dem, request) };
  const path = join(folder, 'site.json');
  await writeStarters([[path, Buffer.from(configText(request, ground, base))]], { overwrite });
  return { path, ground };
}
