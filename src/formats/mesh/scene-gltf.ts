/** glTF 2.0 for many small meshes and their instances. The binary data streams; only the JSON is held. */
import { boundsOf } from '../../core/geometry/triangle-mesh.ts';
import { InputError } from '../../core/input/errors.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { quaternionOf } from '../../core/math/rotation.ts';
import type { Material, Placed } from './model.ts';
import { bytesOf } from './part.ts';
import type { Shaded } from './shade.ts';
import { GL, GLB } from './write-gltf.ts';

const UNSIGNED_SHORT = 5123;
const CLAMP_TO_EDGE = 33071;
/** The most JSON that each thing takes. A GLB's JSON comes first but is known last, so room is left for it. */
const JSON_BYTES = { fixed: 1024, node: 290, mesh: 580, primitive: 290, material: 400 };
const INSTANCING = 'EXT_mesh_gpu_instancing';
const LINES_AT_ONCE = 4096;

export interface GltfMesh {
  /** Y-up vertices, each a position, a normal and any texture coordinates. */
  readonly vertices: Float32Array;
  readonly stride: number;
  readonly groups: { readonly material: number; readonly indices: Uint16Array | Uint32Array }[];
}

export interface GltfNode {
  readonly name: string;
  /** JSON for its scale, rotation and translation, after a comma; or empty. */
  readonly transform: string;
  /** A mesh of its own, or the key of a shared one. */
  readonly mesh: GltfMesh | string;
}

export function gltfMeshOf({ positions, positionOf, normals, uvs, groups }: Shaded): GltfMesh {
  const stride = uvs ? 8 : 6;
  const vertices = new Float32Array(stride * positionOf.length);
  for (let vertex = 0, at = 0; vertex < positionOf.length; vertex++) {
    vertices[at++] = positions[3 * positionOf[vertex]];
    vertices[at++] = positions[3 * positionOf[vertex] + 2];
    vertices[at++] = -positions[3 * positionOf[vertex] + 1];
    vertices[at++] = normals[3 * vertex];
    vertices[at++] = normals[3 * vertex + 2];
    vertices[at++] = -normals[3 * vertex + 1];
    for (let axis = 0; uvs && axis < 2; axis++) vertices[at++] = uvs[2 * vertex + axis];
  }
  const isShort = positionOf.length < 2 ** 16 - 1;
  const narrowed = ({ material, triangles }: Shaded['groups'][number]) => ({
    material,
    indices: isShort ? new Uint16Array(triangles) : triangles,
  });
  return { vertices, stride, groups: groups.map(narrowed) };
}

export function gltfTransformOf({ scale, rotation, offset }: Omit<Placed, 'model'>): string {
  const rounded = (values: number[], digits: number) =>
    JSON.stringify(values.map((v) => Number(v.toPrecision(digits))));
  const [x, y, z, w] = quaternionOf(rotation);
  const translation = rounded([offset[0], offset[2], -offset[1]], 14);
  return `,"translation":${translation},"rotation":${rounded([x, z, -y, w], 9)},"scale":${rounded([scale[0], scale[2], scale[1]], 9)}`;
}

/** Y-up attributes, from five numbers for each upright thing: x, y, z, a turn about z, and a scale. */
export function gltfInstancesOf(placed: Float64Array): Record<'TRANSLATION' | 'ROTATION' | 'SCALE', Float32Array> {
  const [translations, rotations, scales] = [3, 4, 3].map((size) => new Float32Array((size * placed.length) / 5));
  for (let index = 0, at = 0; at < placed.length; index++, at += 5) {
    translations.set([placed[at], placed[at + 2], -placed[at + 1]], 3 * index);
    rotations[4 * index + 1] = Math.sin(placed[at + 3] / 2);
    rotations[4 * index + 3] = Math.cos(placed[at + 3] / 2);
    scales.fill(placed[at + 4], 3 * index, 3 * index + 3);
  }
  return { TRANSLATION: translations, ROTATION: rotations, SCALE: scales };
}

/** At most how many of each a file will hold. */
export interface GltfCounts {
  nodes: number;
  meshes: number;
  primitives: number;
}

export class GltfScene {
  private readonly lists: Record<string, string[]> = {};
  private readonly shared = new Map<string, number>();
  private readonly room: number;
  /** Where the binary data starts in `buffer`. */
  private readonly start: number;

  /** For a GLB, `buffer` is `file` and there is no `uri`. */
  constructor(
    private readonly file: OutputFile,
    private readonly buffer: OutputFile,
    private readonly uri: string | undefined,
    materials: readonly Material[],
    counts: GltfCounts,
    private readonly whenFull = 'these models need more; write .gltf, or instance them',
  ) {
    const named = materials.reduce((sum, { name }) => sum + JSON_BYTES.material + 6 * name.length, JSON_BYTES.fixed);
    const bytes = named + counts.nodes * JSON_BYTES.node + counts.meshes * JSON_BYTES.mesh;
    this.room = 4 * Math.ceil((bytes + counts.primitives * JSON_BYTES.primitive) / 4);
    this.start = uri === undefined ? 28 + this.room : 0;
    const spaces = new Uint8Array(2 ** 20).fill(' '.charCodeAt(0));
    while (buffer.size < this.start) buffer.append(spaces.subarray(0, this.start - buffer.size));
    for (const material of materials) this.addMaterial(material);
  }

  /** A GLB with at most so many nodes, each with a mesh of its own. */
  static binary(
    file: OutputFile,
    materials: readonly Material[],
    nodes: number,
    primitivesEach = materials.length,
  ): GltfScene {
    return new GltfScene(file, file, undefined, materials, {
      nodes,
      meshes: nodes,
      primitives: nodes * primitivesEach,
    });
  }

  private push(list: string, item: object | string): number {
    this.lists[list] ??= [];
    return this.lists[list].push(typeof item === 'string' ? item : JSON.stringify(item)) - 1;
  }

  private addView(arrays: ArrayBufferView[], more: object): number {
    const byteOffset = this.buffer.size - this.start;
    for (const array of arrays) this.buffer.append(bytesOf(array));
    const byteLength = this.buffer.size - this.start - byteOffset;
    if (byteLength % 4 !== 0) this.buffer.append(new Uint8Array(4 - (byteLength % 4)));
    if (this.uri === undefined && this.buffer.size >= 2 ** 32)
      throw new InputError(`a .glb file holds 4 GiB, and ${this.whenFull}`);
    return this.push('bufferViews', { buffer: 0, byteOffset, byteLength, ...more });
  }

  /** Returns its index. Past those given at first, each must be counted as two more primitives. */
  addMaterial({ name, colour, texture, opacity, roughness }: Material, isTiling = true): number {
    const source =
      texture &&
      this.push('images', { bufferView: this.addView([texture.bytes], {}), mimeType: `image/${texture.type}` });
    if (!isTiling && !this.lists.samplers) this.push('samplers', { wrapS: CLAMP_TO_EDGE, wrapT: CLAMP_TO_EDGE });
    const baseColorTexture = texture && { index: this.push('textures', { source, sampler: isTiling ? undefined : 0 }) };
    return this.push('materials', {
      name,
      pbrMetallicRoughness: {
        baseColorFactor: [...colour, opacity ?? 1],
        baseColorTexture,
        metallicFactor: 0,
        roughnessFactor: roughness,
      },
      alphaMode: opacity === undefined ? undefined : 'BLEND',
    });
  }

  private addMesh({ vertices, stride, groups }: GltfMesh): number {
    const bufferView = this.addView([vertices], { byteStride: 4 * stride, target: GL.arrayBuffer });
    const floats = { bufferView, componentType: GL.float, count: vertices.length / stride, type: 'VEC3' };
    const attributes = {
      POSITION: this.push('accessors', { ...floats, ...boundsOf(vertices, stride) }),
      NORMAL: this.push('accessors', { ...floats, byteOffset: 12 }),
      TEXCOORD_0: stride > 6 ? this.push('accessors', { ...floats, byteOffset: 24, type: 'VEC2' }) : undefined,
    };
    const primitives = groups.map(({ material, indices }) => {
      const componentType = indices.BYTES_PER_ELEMENT === 2 ? UNSIGNED_SHORT : GL.unsignedInt;
      const view = this.addView([indices], { target: GL.elementArrayBuffer });
      return {
        attributes,
        material,
        indices: this.push('accessors', { bufferView: view, componentType, count: indices.length, type: 'SCALAR' }),
      };
    });
    return this.push('meshes', { primitives });
  }

  /** `sharedMesh` is asked once for each key. */
  add({ name, transform, mesh }: GltfNode, sharedMesh?: (key: string) => GltfMesh): void {
    if (sharedMesh && typeof mesh === 'string' && !this.shared.has(mesh))
      this.shared.set(mesh, this.addMesh(sharedMesh(mesh)));
    const index = typeof mesh === 'string' ? this.shared.get(mesh) : this.addMesh(mesh);
    this.push('nodes', `{"name":${JSON.stringify(name)},"mesh":${index}${transform}}`);
  }

  /** One node that draws a mesh many times. Nodes of one name share their mesh. */
  addInstances(name: string, mesh: GltfMesh, instances: ReturnType<typeof gltfInstancesOf>): void {
    if (!this.shared.has(name)) this.shared.set(name, this.addMesh(mesh));
    for (const list of ['extensionsUsed', 'extensionsRequired']) this.lists[list] = [`"${INSTANCING}"`];
    const count = instances.SCALE.length / 3;
    const attributes = Object.entries(instances).map(([key, values]) => {
      const accessor = { bufferView: this.addView([values], {}), componentType: GL.float, count };
      return [key, this.push('accessors', { ...accessor, type: `VEC${values.length / count}` })];
    });
    const extensions = { [INSTANCING]: { attributes: Object.fromEntries(attributes) } };
    this.push('nodes', { name, mesh: this.shared.get(name), extensions });
  }

  private *json(): Generator<string> {
    const { lists, uri } = this;
    const buffers = JSON.stringify([{ byteLength: this.buffer.size - this.start, uri }]);
    yield `{"asset":{"version":"2.0","generator":"Terrane"},"buffers":${buffers},"scene":0`;
    yield `,"scenes":[{"nodes":[${Array.from(lists.nodes.keys())}]}]`;
    for (const [name, items] of Object.entries(lists)) {
      for (let first = 0; first < items.length; first += LINES_AT_ONCE)
        yield `${first === 0 ? `,"${name}":[` : ','}${items.slice(first, first + LINES_AT_ONCE).join(',')}`;
      yield ']';
    }
    yield '}\n';
  }

  finish(): void {
    const { file, room } = this;
    if (this.uri !== undefined) {
      for (const text of this.json()) file.append(text);
      return;
    }
    let at = 20;
    for (const text of this.json()) {
      const bytes = new TextEncoder().encode(text.trimEnd());
      file.patch(at, bytes);
      at += bytes.length;
    }
    if (at > 20 + room) throw new RangeError('The JSON outgrew the room left for it');
    file.patch(0, bytesOf(Uint32Array.of(GLB.magic, GLB.version, file.size, room, GLB.jsonChunk)));
    file.patch(20 + room, bytesOf(Uint32Array.of(file.size - this.start, GLB.binChunk)));
  }
}
