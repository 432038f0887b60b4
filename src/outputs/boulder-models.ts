import { condition } from '../core/input/conditions.ts';
import { formatNumber, refuse, within } from '../core/input/errors.ts';
import { boolean, number, when } from '../core/input/fields.ts';
import { extensionOf, type OutputFile } from '../core/input/files.ts';
import { meshFormatOf } from '../formats/mesh/formats.ts';
import { baked, type Model } from '../formats/mesh/model.ts';
import { type GltfCounts, type GltfNode, GltfScene, gltfMeshOf, gltfTransformOf } from '../formats/mesh/scene-gltf.ts';
import { type ObjObject, ObjScene, objCompanionsOf, objObjectOf } from '../formats/mesh/scene-obj.ts';
import { type Shaded, shaded } from '../formats/mesh/shade.ts';
import { bufferPathOf, TRIANGLE_FORMATS } from '../formats/mesh/write.ts';
import { encodeStl, StlWriter } from '../formats/mesh/write-stl.ts';
import { listCoverage, listFields, spacingField } from './feature-list.ts';
import { type OutputPlan, outputType, pathField } from './output.ts';
import { type ModelCoverage, type PlacedBoulder, PlacedBoulders } from './placed-boulders.ts';
import { type ModelFrame, originField, SiteFrame } from './site-frame.ts';

/** A glTF's JSON is held until the end, and most readers hold it all too. */
const MAX_MODELS = 1e6;
/** For a model that is written out: the time to shape and encode each triangle, and the triangles in a part. */
const TRIANGLE_NS = 400;
const TRIANGLES_PER_PART = 1e5;
const INSTANCE_NS = 30_000;
const INSTANCES_PER_PART = 500;
export const CREASE_DEGREES = 60;

/** How one format takes models. Any thread may encode one. */
export interface Encoding<Item> {
  readonly companions: string[];
  encode(boulder: PlacedBoulder): Item;
  open(create: (path: string) => OutputFile, counts: GltfCounts): { add(item: Item): void; finish?(): void };
}

export type Shade = (model: Model) => Shaded;

export function asGltf(path: string, isInstanced: boolean, boulders: PlacedBoulders, shade: Shade): Encoding<GltfNode> {
  const bufferPath = bufferPathOf(path);
  const isBinary = bufferPath === path;
  return {
    companions: isBinary ? [] : [bufferPath],
    encode(boulder) {
      const { name, key, model } = boulder;
      if (!isInstanced) return { name, transform: '', mesh: gltfMeshOf(shade(baked(boulder))) };
      return { name, transform: gltfTransformOf(boulder), mesh: key ?? gltfMeshOf(shade(model)) };
    },
    open(create, counts) {
      const file = create(path);
      const uri = isBinary ? undefined : encodeURIComponent(bufferPath.replace(/^.*[/\\]/, ''));
      const scene = new GltfScene(file, isBinary ? file : create(bufferPath), uri, boulders.materials, counts);
      const sharedMesh = (key: string) => gltfMeshOf(shade(boulders.sharedModel(key)));
      return { add: (node) => scene.add(node, sharedMesh), finish: () => scene.finish() };
    },
  };
}

const asObj = (path: string, { materials }: PlacedBoulders, shade: Shade): Encoding<ObjObject> => ({
  companions: objCompanionsOf(path, materials),
  encode: (boulder) => objObjectOf(boulder.name, shade(baked(boulder))),
  open: (create) => new ObjScene(path, materials, create),
});

const asStl = (path: string): Encoding<Uint8Array> => ({
  companions: [],
  encode: (boulder) => encodeStl(baked(boulder)).bytes,
  open: (create) => new StlWriter(create(path)),
});

/** Each piece is first counted, since a GLB must leave room for its JSON, and then encoded. */
type Part = { outline: { key: string | undefined; materials: number }[] } | { items: unknown[] };

const pathEndsIn = (...extensions: string[]) =>
  condition('path', `ends in ${extensions.join(' or ')}`, (path) => extensions.includes(extensionOf(String(path))));

export const boulderModels = outputType({
  type: 'boulder_models',
  description: 'The boulders that layers mark as models, as solids that stand on the terrain_mesh of the same region.',
  fields: {
    path: pathField('The .glb, .gltf, .obj or .stl file to write'),
    ...when(pathEndsIn('.glb', '.gltf', '.obj'), {
      crease_angle: number(
        { default: CREASE_DEGREES, min: 0, max: 180, unit: 'deg' },
        'Edges that bend by more than this are shaded sharp, and the rest smooth. STL has no shading.',
      ),
    }),
    ...when(pathEndsIn('.glb', '.gltf'), {
      instanced: boolean(
        true,
        'Stores each shape once in a glTF, and places it by nodes. OBJ and STL always hold every boulder in full.',
      ),
    }),
    region: listFields.region,
    spacing: spacingField,
    origin: originField,
  },
  async plan(config, scene): Promise<OutputPlan<Part>> {
    const { path } = config;
    const format = within('path', () => meshFormatOf(path, TRIANGLE_FORMATS));
    const coverage = await listCoverage(config, scene);
    const frame = new SiteFrame(scene.body, coverage.grid, config.origin);
    const isInstanced = config.instanced && format !== 'obj' && format !== 'stl';
    // A glTF's nodes hold their places in full.
    const loss = format !== 'obj' && !isInstanced && frame.float32Loss();
    if (loss) refuse('origin', loss);
    const encodingOf = (boulders: PlacedBoulders): Encoding<unknown> => {
      const shade: Shade = (model) => shaded(model, config.crease_angle, boulders.materials);
      if (format === 'stl') return asStl(path);
      return format === 'obj' ? asObj(path, boulders, shade) : asGltf(path, isInstanced, boulders, shade);
    };
    return planModels(path, { coverage, frame, isInstanced }, encodingOf, (count) => {
      if (count === 0)
        scene.warn(`${path} is not written: no boulder there passes a boulders layer's "models" thresholds`);
    });
  },
});

/** All the models over a coverage, in any format. `onWritten` hears how many there were; with none there is no file. */
export function planModels(
  path: string,
  { coverage, frame, isInstanced }: { coverage: ModelCoverage; frame: ModelFrame; isInstanced: boolean },
  encodingOf: (boulders: PlacedBoulders) => Encoding<unknown>,
  onWritten: (count: number) => void,
): OutputPlan<Part> {
  const boulders = new PlacedBoulders(coverage, frame, (triangles) =>
    Math.max(1, Math.min(INSTANCES_PER_PART, (TRIANGLES_PER_PART * (isInstanced ? 8 : 1)) / triangles)),
  );
  const { expectedCount, pieceCount } = boulders.listing;
  if (expectedCount > MAX_MODELS) {
    const counts = `about ${formatNumber(Math.round(expectedCount))} models, over the limit of a million`;
    refuse([], `this would take ${counts}; raise the layer's models.min_diameter, or cover a smaller region`);
  }
  const encoding = encodingOf(boulders);
  return {
    paths: [path, ...encoding.companions],
    coverage,
    partCount: 2 * pieceCount,
    costNs: expectedCount * INSTANCE_NS + (isInstanced ? 0 : (pieceCount - 1) * TRIANGLES_PER_PART * TRIANGLE_NS),
    bytesPerPart: 600 * TRIANGLES_PER_PART,
    part: (index) =>
      index < pieceCount
        ? { outline: [...boulders.outline(index)] }
        : { items: Array.from(boulders.piece(index - pieceCount), encoding.encode) },
    async write(parts, create) {
      const counts = { nodes: 0, meshes: 0, primitives: 0 };
      const keys = new Set<string | undefined>();
      let written = 0;
      let writer: ReturnType<typeof encoding.open> | undefined;
      for await (const part of parts) {
        for (const { key, materials } of 'outline' in part ? part.outline : []) {
          const isNew = !isInstanced || key === undefined || !keys.has(key);
          keys.add(key);
          counts.nodes++;
          counts.meshes += isNew ? 1 : 0;
          counts.primitives += isNew ? materials : 0;
        }
        for (const item of 'items' in part ? part.items : []) {
          writer ??= encoding.open(create, counts);
          writer.add(item);
          written++;
        }
      }
      writer?.finish?.();
      onWritten(written);
    },
  };
}
