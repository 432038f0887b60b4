import { type RadialGrid, resampleRadially } from '../bodies/radial-grid.ts';
import { boundsOf } from '../bodies/triangle-mesh.ts';
import { readMesh } from '../formats/mesh/read.ts';
import { MAX_Q } from '../formats/mesh/read-icq.ts';
import { formatNumber, InputError, rewriteRefusal, within } from '../input/errors.ts';
import { integer, number, oneOf, optional, text, type Values } from '../input/fields.ts';
import { extensionOf, type Files } from '../input/files.ts';

const MESH_Q = 256;
/** Few bodies with a shape model are smaller, and most that are published in kilometres come out so. */
const SUSPECT_SIZE_M = 200;

export const shapeModelFields = {
  path: text(
    {},
    "The body's shape, with its origin inside: ICQ (.icq, .tab), or a closed .obj, .stl, .gltf or .glb mesh. " +
      "A relative path starts at the config's folder.",
  ),
  q: optional(
    integer({ min: 1, max: MAX_Q }),
    `How finely the shape is held: cells along each edge of a cube of radii. Unset: an ICQ file's own, else ${MESH_Q}.`,
  ),
  metres_per_unit: optional(
    number({ above: 0, unit: 'm' }),
    'The length of one unit in the file. Unset: 1000 for ICQ, else 1. Most published asteroid meshes need 1000.',
  ),
  up_axis: optional(
    oneOf({ y: 'North is +Y, as in graphics.', z: 'North is +Z, as in a body-fixed frame.' }, undefined, ''),
    "The file's axis through the north pole. Unset: y for OBJ and glTF, z for STL and ICQ.",
  ),
};

type ShapeModel = Values<typeof shapeModelFields>;

/** Signs that a default does not suit the file, from the size in metres along x, y and z that the default gave. */
function doubtsAbout(config: ShapeModel, isIcq: boolean, [x, y, z]: number[]): string[] {
  const doubts = [];
  const sizeM = Math.max(x, y, z);
  if (config.metres_per_unit === null && !isIcq && sizeM < SUSPECT_SIZE_M) {
    doubts.push(
      `the body is only ${formatNumber(sizeM)} m across; if the file is in kilometres set metres_per_unit to 1000, ` +
        'or else to 1',
    );
  }
  // Bodies settle into a spin about their shortest axis. The file's Z has become our y.
  if (config.up_axis === null && extensionOf(config.path) === '.obj' && y < 0.95 * Math.min(x, z)) {
    doubts.push(
      'read with Y as its pole, but it is shortest along Z; if Z is the pole set up_axis to "z", or else "y"',
    );
  }
  return doubts;
}

/** Reads a shape model and resamples it along rays from its origin. Refusals name the field `path`. */
export function readShapeModel(config: ShapeModel, files: Files, warn: (message: string) => void): Promise<RadialGrid> {
  return within('path', async () => {
    const mesh = await readMesh(config.path, files, config.up_axis);
    const file = files.open(config.path).name;
    const warnOfFile = (message: string) => warn(`${file}: ${message}`);
    const isIcq = mesh.q !== undefined;
    const metresPerUnit = config.metres_per_unit ?? (isIcq ? 1000 : 1);
    const { positions } = mesh;
    for (let at = 0; at < positions.length; at++) positions[at] *= metresPerUnit;
    const grid = rewriteRefusal(
      () => resampleRadially(mesh, config.q ?? mesh.q ?? MESH_Q, warnOfFile),
      ({ reason }) => new InputError(reason, { file }),
    );
    const { min, max } = boundsOf(positions);
    const sizesM = max.map((high, axis) => high - min[axis]);
    doubtsAbout(config, isIcq, sizesM).forEach(warnOfFile);
    return grid;
  });
}
