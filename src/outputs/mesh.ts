import { cubeNodeCount } from '../core/geometry/cube.ts';
import { refuse, within } from '../core/input/errors.ts';
import { integer, number, optional } from '../core/input/fields.ts';
import { meshFormatOf } from '../formats/mesh/formats.ts';
import { cubePart } from '../formats/mesh/lattice-parts.ts';
import { MAX_Q } from '../formats/mesh/read-icq.ts';
import { TRIANGLE_FORMATS } from '../formats/mesh/write.ts';
import { encodeIcq, icqHeader } from '../formats/mesh/write-icq.ts';
import { cubeSpacingM, cutIntoRows, surfaceOnCube } from '../terrain/cube-surface.ts';
import { type Coverage, type OutputPlan, outputType, pathField } from './output.ts';
import { planTriangles, verticesPerPart } from './triangles.ts';

const ICQ_NODES_PER_PART = 2 ** 16;
const ICQ_NODE_NS = 1000;

function planIcq(path: string, q: number, coverage: Coverage): OutputPlan<Uint8Array> {
  const { ground, spacingM } = coverage;
  const bands = cutIntoRows(q, q + 1, ICQ_NODES_PER_PART);
  return {
    paths: [path],
    coverage,
    partCount: bands.length,
    costNs: cubeNodeCount(q) * (ground.costNs(spacingM) + ICQ_NODE_NS),
    bytesPerPart: 600 * ICQ_NODES_PER_PART,
    part: (index) => encodeIcq(surfaceOnCube(ground, bands[index], spacingM)),
    async write(parts, create) {
      const file = create(path);
      file.append(icqHeader(q));
      for await (const part of parts) file.append(part);
    },
  };
}

export const mesh = outputType({
  type: 'mesh',
  description: 'A whole body as one closed surface about its centre, on the six faces of a cube.',
  fields: {
    path: pathField('The .glb, .gltf, .obj, .stl or .icq file to write'),
    cells_per_face: integer(
      { default: 128, min: 1, max: MAX_Q },
      "Cells along a face's edge: N gives 12 N² triangles, and is the Q of an ICQ file.",
    ),
    spacing: optional(
      number({ above: 0, unit: 'm' }),
      "Keeps the features that a heightmap of this pixel size would, if not those that suit the mesh's own cells.",
    ),
  },
  async plan({ path, cells_per_face: q, spacing }, scene) {
    const window = scene.body.whole;
    if (!window) refuse('type', 'a mesh is of a whole body; on a plane use terrain_mesh');
    const format = within('path', () => meshFormatOf(path, [...TRIANGLE_FORMATS, 'icq']));
    const ground = await scene.groundOver(window);
    const coverage = { window, ground, spacingM: spacing ?? cubeSpacingM(ground, q) };
    if (format === 'icq') return planIcq(path, q, coverage);
    const bands = cutIntoRows(q, q, verticesPerPart(format));
    return planTriangles(path, format, {
      coverage,
      vertexCount: 6 * q * q + 2,
      triangleCount: 12 * q * q,
      partCount: bands.length,
      partAt(index) {
        const { face, row, height } = bands[index];
        const nodes = { q, face, column: -1, row: row - 1, width: q + 3, height: height + 3 };
        const positions = surfaceOnCube(ground, nodes, coverage.spacingM);
        return cubePart({ width: nodes.width, positions }, q, face, row, height);
      },
    });
  },
});
