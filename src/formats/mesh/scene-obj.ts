/** Wavefront OBJ for many named objects, with an MTL file and its textures beside it. */
import type { OutputFile } from '../../core/input/files.ts';
import { NUMBER_BYTES, writeDecimal, writeWhole } from './ascii.ts';
import type { Material } from './model.ts';
import type { Shaded } from './shade.ts';

const [F, SPACE, SLASH, LINE_FEED] = new TextEncoder().encode('f /\n');
const CORNER_BYTES = 34;

export interface ObjObject extends Pick<Shaded, 'positionOf' | 'groups'> {
  readonly name: string;
  /** Its v, vn and vt lines. Its faces wait for the writer, which knows how many came before. */
  readonly lines: Uint8Array[];
  readonly positionCount: number;
  readonly hasUvs: boolean;
}

/** Vectors are turned y-up; texture coordinates are turned to run up the image. */
function linesOf(keyword: string, values: ArrayLike<number>, size: 2 | 3, decimals: number): Uint8Array {
  const bytes = new Uint8Array((values.length / size) * 4 + values.length * (NUMBER_BYTES + 1));
  const turned = new Float64Array(3);
  let at = 0;
  for (let first = 0; first < values.length; first += size) {
    turned[0] = values[first];
    turned[1] = size === 3 ? values[first + 2] : 1 - values[first + 1];
    turned[2] = -values[first + 1];
    for (let letter = 0; letter < keyword.length; letter++) bytes[at++] = keyword.charCodeAt(letter);
    for (let axis = 0; axis < size; axis++) {
      bytes[at++] = SPACE;
      at = writeDecimal(bytes, at, turned, axis, decimals);
    }
    bytes[at++] = LINE_FEED;
  }
  return bytes.slice(0, at);
}

export function objObjectOf(name: string, { positions, positionOf, normals, uvs, groups }: Shaded): ObjObject {
  const lines = [linesOf('v', positions, 3, 6), linesOf('vn', normals, 3, 4), linesOf('vt', uvs ?? [], 2, 6)];
  return { name, lines, positionCount: positions.length / 3, hasUvs: uvs !== undefined, positionOf, groups };
}

const stemOf = (path: string): string => path.replace(/\.obj$/i, '');
const nameOf = (path: string): string => path.replace(/^.*[/\\]/, '');
const texturePathOf = (path: string, { texture }: Material, index: number): string =>
  `${stemOf(path)}_${index}.${texture?.type === 'png' ? 'png' : 'jpg'}`;

/** The files that go beside an OBJ. */
export const objCompanionsOf = (path: string, materials: readonly Material[]): string[] => [
  `${stemOf(path)}.mtl`,
  ...materials.flatMap((material, index) => (material.texture ? [texturePathOf(path, material, index)] : [])),
];

export class ObjScene {
  private readonly file: OutputFile;
  private readonly names: string[];
  /** The numbers of the next position, normal and texture coordinate. */
  private readonly next = { position: 1, normal: 1, uv: 1 };

  constructor(path: string, materials: readonly Material[], create: (path: string) => OutputFile) {
    const [libraryPath] = objCompanionsOf(path, materials);
    this.file = create(path);
    this.file.append(`# Terrane models: metres, Y up\nmtllib ${nameOf(libraryPath)}\n`);
    // Numbered, since two files may use one name.
    this.names = materials.map(({ name }, index) => `${name.replace(/[^\w.-]+/g, '_')}${index > 0 ? `_${index}` : ''}`);
    const library = create(libraryPath);
    for (const [index, material] of materials.entries()) {
      library.append(`newmtl ${this.names[index]}\nKd ${material.colour.join(' ')}\nKs 0 0 0\nillum 1\n`);
      if (!material.texture) continue;
      library.append(`map_Kd ${nameOf(texturePathOf(path, material, index))}\n`);
      create(texturePathOf(path, material, index)).append(material.texture.bytes);
    }
  }

  add({ name, lines, positionCount, hasUvs, positionOf, groups }: ObjObject): void {
    const { file, next } = this;
    file.append(`o ${name}\n`);
    for (const bytes of lines) file.append(bytes);
    for (const { material, triangles } of groups) {
      const bytes = new Uint8Array(CORNER_BYTES * triangles.length);
      let at = 0;
      for (let corner = 0; corner < triangles.length; corner++) {
        if (corner % 3 === 0) bytes[at++] = F;
        bytes[at++] = SPACE;
        at = writeWhole(bytes, at, next.position + positionOf[triangles[corner]], 1);
        bytes[at++] = SLASH;
        if (hasUvs) at = writeWhole(bytes, at, next.uv + triangles[corner], 1);
        bytes[at++] = SLASH;
        at = writeWhole(bytes, at, next.normal + triangles[corner], 1);
        if (corner % 3 === 2) bytes[at++] = LINE_FEED;
      }
      file.append(`usemtl ${this.names[material]}\n`);
      file.append(bytes.subarray(0, at));
    }
    next.position += positionCount;
    next.normal += positionOf.length;
    next.uv += hasUvs ? positionOf.length : 0;
  }
}
