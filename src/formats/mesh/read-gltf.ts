import {
  type Document,
  GLB_BUFFER,
  type Material as GltfMaterial,
  Logger,
  type Node,
  PlatformIO,
  Primitive,
} from '@gltf-transform/core';
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { InputError } from '../../core/input/errors.ts';
import type { Files } from '../../core/input/files.ts';
import { type Material, type Model, PLAIN_ROCK, textureOf } from './model.ts';
import { NumberList } from './number-list.ts';

/** Extensions that leave the geometry readable without them. */
const HARMLESS = /^(KHR|EXT)_(materials|texture|lights)_|^KHR_mesh_quantization$/;

class FilesIO extends PlatformIO {
  constructor(private readonly files: Files) {
    super();
    // A lost texture does not change the shape.
    this.setStrictResources(false).setLogger(new Logger(Logger.Verbosity.SILENT));
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(uri: string, type: 'view' | 'text'): Promise<Uint8Array | string> {
    const file = this.files.open(uri);
    const bytes = file.read(0, file.size);
    // A copy, since the library lays 32-bit views over it and so needs it aligned.
    return type === 'view' ? new Uint8Array(bytes) : new TextDecoder().decode(bytes);
  }

  protected resolve(folder: string, uri: string): string {
    // Exporters often leave a literal % unescaped.
    return folder + uri.replace(/(%[0-9a-f]{2})+/gi, decodeURIComponent);
  }

  protected dirname(path: string): string {
    return path.replace(/[^/\\]*$/, '');
  }
}

async function readDocument(path: string, files: Files): Promise<Document> {
  const io = new FilesIO(files);
  const { json, resources } = await io.readAsJSON(path);
  const instancing = json.extensionsUsed?.filter((name) => name === 'EXT_mesh_gpu_instancing') ?? [];
  const needed = [...(json.extensionsRequired ?? []), ...instancing].find((name) => !HARMLESS.test(name));
  if (needed) throw new InputError(`it needs the extension ${needed}, which is not supported; export it without`);
  for (const { uri, byteLength } of json.buffers ?? []) {
    const held = resources[uri ?? GLB_BUFFER]?.length ?? 0;
    if (held < byteLength) throw new InputError(`cut short: a buffer should hold ${byteLength} bytes, but has ${held}`);
  }
  return io.readJSON({ json: { ...json, extensionsRequired: [] }, resources });
}

/** Which of a primitive's corners make its triangle number n, for each mode that has triangles. */
const CORNER_OF: Record<number, (n: number, corner: number) => number> = {
  [Primitive.Mode.TRIANGLES]: (n, corner) => 3 * n + corner,
  [Primitive.Mode.TRIANGLE_STRIP]: (n, corner) => n + (n % 2 === 1 && corner > 0 ? 3 - corner : corner),
  [Primitive.Mode.TRIANGLE_FAN]: (n, corner) => (corner === 2 ? 0 : n + 1 + corner),
};

/** Told of each corner of each triangle, by the primitive's own number for its vertex. */
type CornerVisitor = (primitive: Primitive, vertex: number) => void;

function appendNode(
  node: Node,
  positions: NumberList<Float64Array>,
  triangles: NumberList<Uint32Array>,
  visit?: CornerVisitor,
): void {
  const mesh = node.getMesh();
  if (!mesh) return;
  if (node.getSkin() || [...node.getWeights(), ...mesh.getWeights()].some((weight) => weight !== 0)) {
    throw new InputError('skinned and morphed meshes are not supported; apply the pose before exporting');
  }
  const m = node.getWorldMatrix();
  const isMirrored =
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]) < 0;
  for (const primitive of mesh.listPrimitives()) {
    const points = primitive.getAttribute('POSITION');
    const cornerOf = CORNER_OF[primitive.getMode()];
    if (!points || !cornerOf) continue;
    const firstVertex = positions.length / 3;
    const vertexCount = points.getCount();
    const point = [0, 0, 0];
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      points.getElement(vertex, point);
      for (let axis = 0; axis < 3; axis++) {
        const value = m[axis] * point[0] + m[4 + axis] * point[1] + m[8 + axis] * point[2] + m[12 + axis];
        if (!Number.isFinite(value)) throw new InputError(`vertex ${vertex} has a coordinate that is not a number`);
        positions.push(value);
      }
    }
    const indices = primitive.getIndices()?.getArray();
    const cornerCount = indices?.length ?? vertexCount;
    const count = primitive.getMode() === Primitive.Mode.TRIANGLES ? Math.floor(cornerCount / 3) : cornerCount - 2;
    for (let n = 0; n < count; n++) {
      for (let corner = 0; corner < 3; corner++) {
        const at = cornerOf(n, isMirrored ? 2 - corner : corner);
        const vertex = indices ? indices[at] : at;
        if (vertex >= vertexCount) throw new InputError(`a triangle uses vertex ${vertex} of only ${vertexCount}`);
        triangles.push(firstVertex + vertex);
        visit?.(primitive, vertex);
      }
    }
  }
}

/** The default scene of a glTF or GLB file as one mesh, in the file's own axes and units. */
export async function readGltf(path: string, files: Files, visit?: CornerVisitor): Promise<TriangleMesh> {
  const file = files.open(path).name;
  const positions = new NumberList(Float64Array);
  const triangles = new NumberList(Uint32Array);
  try {
    const root = (await readDocument(path, files)).getRoot();
    const append = (node: Node) => appendNode(node, positions, triangles, visit);
    const scene = root.getDefaultScene() ?? root.listScenes()[0];
    if (scene) scene.traverse(append);
    else root.listNodes().forEach(append);
  } catch (error) {
    if (error instanceof InputError) throw new InputError(error.reason, { file, ...error.place });
    // The library checks little, so a damaged file surfaces as any kind of error.
    throw new InputError(`damaged, or not glTF 2.0 (${(error as Error).message})`, { file });
  }
  return { positions: positions.values, triangles: triangles.values };
}

/** As `readGltf`, with each material's base colour and its texture. */
export async function readGltfModel(path: string, files: Files, warn: (message: string) => void): Promise<Model> {
  const materials: Material[] = [];
  const places = new Map<GltfMaterial | null, number>();
  const [materialOf, uvs, uv]: number[][] = [[], [], []];
  const materialFrom = (source: GltfMaterial): Material => {
    const [[red, green, blue], image] = [source.getBaseColorFactor(), source.getBaseColorTexture()];
    const texture = textureOf(image?.getImage() ?? new Uint8Array(0));
    if (image && !texture) warn(`${files.open(path).name}: a texture is missing, or not PNG or JPEG, so is left out`);
    return { name: source.getName() || PLAIN_ROCK.name, colour: [red, green, blue], texture };
  };
  const mesh = await readGltf(path, files, (primitive, vertex) => {
    const source = primitive.getMaterial();
    if (!places.has(source)) places.set(source, materials.push(source ? materialFrom(source) : PLAIN_ROCK) - 1);
    if (uvs.length % 6 === 0) materialOf.push(places.get(source) as number);
    const coordinates = primitive.getAttribute(`TEXCOORD_${source?.getBaseColorTextureInfo()?.getTexCoord() ?? 0}`);
    const [u, v] = coordinates?.getElement(vertex, uv) ?? [0, 0];
    uvs.push(u, v);
  });
  return { ...mesh, look: { materials, materialOf: Uint16Array.from(materialOf), uvs: Float32Array.from(uvs) } };
}
