/** One binary glTF, with a simplified mesh and a texture for each chunk. */

import type { Tile } from '../../../core/geometry/grid.ts';
import { type GltfMesh, GltfScene, gltfMeshOf } from '../../../formats/mesh/scene-gltf.ts';
import { countingTo, gltfChunk } from '../chunks.ts';
import { ringStep } from '../horizon.ts';
import { step } from '../writer.ts';
import { chunkedSheet } from './mesh-sheet.ts';
import { MOST_PLANTS, sceneSteps, type Target, typed } from './target.ts';

const FILE = 'terrain.glb';
const USUAL_ERROR_IN_SPACINGS = 0.1;

export const gltf: Target = (area, request) => {
  const { sheet, chunks, ringSides, horizon } = chunkedSheet(area, request, 513);
  const errorM = request.errorM ?? typed(USUAL_ERROR_IN_SPACINGS * sheet.spacingM);
  const hasHoles = request.voidHeightM === null;
  const chunkStep = step('chunk', ({ reader }, tile: Tile) => gltfChunk(reader, tile, hasHoles, errorM));
  return {
    sheets: [sheet],
    reads: ['weights', 'colour'],
    hasHoles,
    models: 'gltf',
    plants: { form: 'gltf', most: MOST_PLANTS },
    writingNs: 600,
    steps: [chunkStep, ringStep],
    async write(writer) {
      const file = writer.desk.create(FILE);
      const nodes = chunks.length + ringSides;
      const counts = { nodes, meshes: nodes, primitives: 3 * nodes };
      const whenFull = 'this ground needs more; raise --error or --spacing, or lower --extent';
      const scene = new GltfScene(file, file, undefined, [], counts, whenFull);
      let [index, triangles] = [0, 0];
      const add = (name: string, mesh: GltfMesh, png: Uint8Array) => {
        const material = scene.addMaterial({ name, colour: [1, 1, 1], texture: { type: 'png', bytes: png } }, false);
        scene.add({ name, transform: '', mesh: { ...mesh, groups: [{ ...mesh.groups[0], material }] } });
      };
      for await (const chunk of writer.each(
        chunkStep,
        chunks.map(({ tile }) => tile),
        (tile) => tile,
      )) {
        const { name } = chunks[index++];
        if (!chunk) continue;
        add(name, chunk.mesh, chunk.png);
        triangles += chunk.mesh.groups[0].indices.length / 3;
      }
      for await (const ring of horizon(writer, hasHoles, errorM)) {
        const groups = [{ material: 0, triangles: ring.triangles }];
        add(ring.name, gltfMeshOf({ ...ring, positionOf: countingTo(ring.uvs.length / 2), groups }), ring.png);
      }
      scene.finish();
      await writer.images(writer.masks);
      await writer.boulders('gltf');
      return {
        stepM: null,
        settings: { file: FILE, error_m: errorM, triangles, chunks: chunks.length },
        steps: [
          `${FILE} is in metres: +X is east, +Y is up and -Z is north.`,
          `Its ${triangles} triangles lie within ${errorM} m of every sample.`,
          ...sceneSteps(writer, 'in the same frame.'),
        ],
      };
    },
  };
};
