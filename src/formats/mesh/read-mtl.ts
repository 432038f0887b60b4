/** The materials and texture coordinates of an OBJ file. */
import { InputError } from '../../core/input/errors.ts';
import type { Files, InputFile } from '../../core/input/files.ts';
import { clamp } from '../../core/math/curves.ts';
import { type Look, type Material, PLAIN_ROCK, textureOf } from './model.ts';
import { Words } from './words.ts';

/** The options of a map statement, with their arguments. */
const MAP_OPTIONS = /^(?:-[a-z]+(?:\s+(?:on|off|[rgbmlz]|[-+]?[\d.]+)(?=\s))+\s+)+/i;

function restOfLine(words: Words): string {
  const parts: string[] = [];
  while (words.hasWord()) parts.push(words.word());
  return parts.join(' ');
}

/** Opens a file that another names. Exporters often write a path on the artist's own disk, so its bare name is tried too. */
function openBeside(path: string, named: string, files: Files): [string, InputFile] | undefined {
  const folder = path.replace(/[^/\\]*$/, '');
  const relative = named
    .replace(/^"(.*)"$/, '$1')
    .replaceAll('\\', '/')
    .replace(/^\.\//, '');
  for (const candidate of [relative, relative.replace(/^.*\//, '')]) {
    try {
      return [folder + candidate, files.open(folder + candidate)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return undefined;
}

function readLibrary([path, file]: [string, InputFile], files: Files, warn: (message: string) => void): Material[] {
  const materials: { -readonly [Key in keyof Material]: Material[Key] }[] = [];
  for (const words = new Words(file); words.nextLine(); ) {
    const [keyword, material] = [words.word().toLowerCase(), materials.at(-1)];
    if (keyword === 'newmtl') materials.push({ name: restOfLine(words), colour: PLAIN_ROCK.colour });
    if (keyword === 'kd' && material) {
      const red = clamp(words.number('a colour'), 0, 1);
      const next = () => (words.hasWord() ? clamp(words.number('a colour'), 0, 1) : red);
      material.colour = [red, next(), next()];
    }
    if (keyword === 'map_kd' && material) {
      const named = restOfLine(words).replace(MAP_OPTIONS, '');
      const image = openBeside(path, named, files)?.[1];
      material.texture = image && textureOf(image.read(0, image.size));
      if (!material.texture) warn(`${file.name}: ${named} is missing, or not PNG or JPEG, so the texture is left out`);
    }
  }
  // Exporters leave out the colour, or write black, where a texture replaces it.
  const isReplaced = ({ colour }: Material) => colour === PLAIN_ROCK.colour || Math.max(...colour) === 0;
  return materials.map((material) =>
    material.texture && isReplaced(material) ? { ...material, colour: [1, 1, 1] } : material,
  );
}

interface Face {
  readonly material: string;
  /** Each corner's vertex and texture coordinate, from 0. */
  readonly corners: number[][];
}

/** `triangles` are as `readObj` gives them: those of the file, and then its larger polygons, cut up. */
export function readObjLook(path: string, files: Files, triangles: Uint32Array, warn: (message: string) => void): Look {
  const file = files.open(path);
  const known = new Map<string, Material>();
  const coordinates: number[] = [];
  const faces: Face[] = [];
  let [material, vertexCount] = ['', 0];
  for (const words = new Words(file); words.nextLine(); ) {
    const keyword = words.word();
    if (keyword === 'v') vertexCount++;
    if (keyword === 'vt')
      coordinates.push(words.number('a coordinate'), words.hasWord() ? 1 - words.number('a coordinate') : 1);
    if (keyword === 'usemtl') material = restOfLine(words);
    if (keyword === 'f') {
      const counts = [vertexCount, coordinates.length / 2];
      const indexOf = (part: string, which: number) => Number(part) + (Number(part) < 0 ? counts[which] : -1);
      faces.push({
        material,
        corners: restOfLine(words)
          .split(' ')
          .map((word) => word.split('/', 2).map(indexOf)),
      });
    }
    if (keyword !== 'mtllib') continue;
    // One name with spaces in it, or else several.
    const named = restOfLine(words);
    for (const name of openBeside(path, named, files) ? [named] : named.split(/(?<=\.mtl) /i)) {
      const library = openBeside(path, name, files);
      const found = library ? readLibrary(library, files, warn) : [];
      if (found.length === 0) warn(`${file.name}: ${name} is missing or empty, so the rock is plain grey`);
      for (const read of found) known.set(read.name, read);
    }
  }
  const materials = [...new Set(faces.map((face) => known.get(face.material) ?? PLAIN_ROCK))];
  const [materialOf, uvs] = [new Uint16Array(triangles.length / 3), new Float32Array(2 * triangles.length)];
  let corner = 0;
  for (const { material, corners } of faces.sort(
    (a, b) => Math.min(a.corners.length, 4) - Math.min(b.corners.length, 4),
  )) {
    for (const end = corner + 3 * (corners.length - 2); corner < end; corner++) {
      const index = corners.find(([vertex]) => vertex === triangles[corner])?.[1] ?? -1;
      uvs.set([coordinates[2 * index] ?? 0, coordinates[2 * index + 1] ?? 0], 2 * corner);
      materialOf[Math.floor(corner / 3)] = materials.indexOf(known.get(material) ?? PLAIN_ROCK);
    }
  }
  return { materials, materialOf, uvs };
}
