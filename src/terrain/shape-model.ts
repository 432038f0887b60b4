import { boundsOf } from '../core/geometry/triangle-mesh.ts';
import { formatNumber, InputError, refuse, rewriteRefusal, within } from '../core/input/errors.ts';
import { integer, number, oneOf, optional, text, type Values } from '../core/input/fields.ts';
import { extensionOf, type Files, type InputFile } from '../core/input/files.ts';
import { readMesh } from '../formats/mesh/read.ts';
import { MAX_Q } from '../formats/mesh/read-icq.ts';
import { statedUnit } from '../formats/mesh/stated-unit.ts';
import { type RadialGrid, resampleRadially } from './bodies/radial-grid.ts';
import { rounded } from './bodies/rounding.ts';

const MESH_Q = 256;
/** A published model's vertices lie between the cube's nodes, so its own Q would blur them. */
const CELLS_AN_ICQ_CELL = 8;
/** Facets are cut up until they are two or three cells wide, or this many. */
const MOST_ROUNDED_TRIANGLES = 4e6;
/** Larger than the Earth, the largest solid body, so only a mesh of more units than this is surely not in kilometres. */
const LARGEST_BODY_KM = 13_000;
/** Larger than the Moon, so a table that reads as more may well be in metres. */
const LARGEST_TABLE_KM = 4000;

export const shapeModelFields = {
  path: text(
    {},
    "The body's shape, with its origin inside: an ICQ or plate model (.icq, .tab, .plt, .txt), or a closed .obj, " +
      ".ply, .stl, .gltf or .glb mesh. A relative path starts at the config's folder.",
  ),
  q: optional(
    integer({ min: 1, max: MAX_Q }),
    `How finely the shape is held: cells along each edge of a cube of radii. Unset: ${MESH_Q}; for ICQ, from its own Q to ${CELLS_AN_ICQ_CELL} times that.`,
  ),
  metres_per_unit: optional(
    number({ above: 0, unit: 'm' }),
    'The length of one unit in the file. Unset: what its remarks or its label say, or else 1000 for ICQ and plate models. A mesh that could be in kilometres or in metres needs it.',
  ),
  up_axis: optional(
    oneOf({ y: 'North is +Y, as in graphics.', z: 'North is +Z, as in a body-fixed frame.' }, undefined, ''),
    "The file's axis through the north pole. Unset: y for OBJ and glTF, z for the rest.",
  ),
};

type ShapeModel = Values<typeof shapeModelFields>;

/** The formats of planetary archives, which are in kilometres. */
const TABLES = ['.icq', '.tab', '.plt', '.txt'];

/** The file's unit, where the config gives none. `size` is the body's length in that unit. */
function metresPerUnitOf(path: string, files: Files, size: number): number {
  const stated = statedUnit(path, files);
  if (typeof stated === 'number') return stated;
  const isTable = TABLES.includes(extensionOf(path));
  if (isTable ? size < LARGEST_TABLE_KM : size > LARGEST_BODY_KM) return isTable ? 1000 : 1;
  return refuse(
    'metres_per_unit',
    `missing, and ${files.open(path).name} does not settle its unit: it could be of a body ${formatNumber(size)} km ` +
      `or ${formatNumber(size)} m across; set it to 1000 for kilometres, or 1 for metres`,
  );
}

/**
 * Graphics programs put an OBJ's pole on Y, and archives, which work in kilometres, on Z. Bodies settle into a spin
 * about their shortest axis. The sizes are as read with Y up, so the file's Z has become y.
 */
function checkPole(file: InputFile, [x, y, z]: number[], isInKilometres: boolean): void {
  const isShortest = (size: number, ...others: number[]) => size < 0.95 * Math.min(...others);
  if (isShortest(y, x, z) ? isOwnMesh(file) : !isInKilometres || isShortest(z, x, y)) return;
  const sign = isShortest(y, x, z) ? 'is shortest along Z' : 'says that it is in kilometres';
  refuse('up_axis', `missing, and ${file.name} ${sign}, like models whose pole is Z; set it to "z", or else "y"`);
}

const isOwnMesh = (file: InputFile): boolean => new TextDecoder().decode(file.read(0, 14)) === '# Terrane mesh';

/** Reads a shape model and resamples it along rays from its origin. */
export async function readShapeModel(
  config: ShapeModel,
  files: Files,
  warn: (message: string) => void,
): Promise<RadialGrid> {
  const mesh = await within('path', () => readMesh(config.path, files, config.up_axis));
  const file = files.open(config.path);
  const { positions } = mesh;
  const { min, max } = boundsOf(positions);
  const sizes = max.map((high, axis) => high - min[axis]);
  const metresPerUnit = config.metres_per_unit ?? metresPerUnitOf(config.path, files, Math.max(...sizes));
  if (config.up_axis === null && extensionOf(config.path) === '.obj')
    checkPole(file, sizes, config.metres_per_unit === null && metresPerUnit === 1000);
  for (let at = 0; at < positions.length; at++) positions[at] *= metresPerUnit;
  const q = config.q ?? (mesh.q ? Math.max(mesh.q, Math.min(MESH_Q, CELLS_AN_ICQ_CELL * mesh.q)) : MESH_Q);
  const grid = within('path', () =>
    rewriteRefusal(
      () =>
        resampleRadially(rounded(mesh, Math.min(6 * q * q, MOST_ROUNDED_TRIANGLES)), q, (message) =>
          warn(`${file.name}: ${message}`),
        ),
      ({ reason }) => new InputError(reason, { file: file.name }),
    ),
  );
  // A closed mesh has half as many vertices as triangles, however often its file repeats them.
  return { ...grid, vertexCount: mesh.triangles.length / 6 };
}
