import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import type { InputFile } from '../../core/input/files.ts';
import { NumberList } from './number-list.ts';
import { MAX_CONCAVE_CORNERS, triangulate } from './polygon.ts';
import { quoted, Words } from './words.ts';

/** Statements that do not change the surface. */
const PASSED_OVER = new Set(
  'vt vn vp vc g o s l p mg usemtl mtllib usemap maplib bevel c_interp d_interp lod shadow_obj trace_obj'.split(' '),
);
const FREE_FORM = new Set(['cstype', 'deg', 'curv', 'curv2', 'surf']);
const SLASH = '/'.charCodeAt(0);

/** Every object of a Wavefront OBJ file as one mesh, in the file's own axes and units. */
export function readObj(file: InputFile): TriangleMesh {
  const words = new Words(file);
  const positions = new NumberList(Float64Array);
  const triangles = new NumberList(Uint32Array);
  // Faces of more than three corners, each as its line, its corner count and its corners. They are cut up
  // at the end, as a face may come before its vertices.
  const polygons = new NumberList(Uint32Array);
  const highest = { vertex: 0, line: 0 };
  const corners: number[] = [];

  function readCorner(): number {
    const number = words.number('a vertex number', SLASH);
    const vertex = number < 0 ? positions.length / 3 + number + 1 : number;
    if (!Number.isInteger(vertex) || vertex < 1) {
      words.fail(`there is no vertex ${number}: they count up from 1, or back from -1 through those above this line`);
    }
    if (vertex > highest.vertex) {
      highest.vertex = vertex;
      highest.line = words.line;
    }
    return vertex - 1;
  }

  function readFace(): void {
    let count = 0;
    while (words.hasWord()) corners[count++] = readCorner();
    if (count < 3) words.fail(`a face needs at least 3 vertices, but this has ${count}`);
    const list = count === 3 ? triangles : polygons;
    if (count > 3) {
      list.push(words.line);
      list.push(count);
    }
    for (let corner = 0; corner < count; corner++) list.push(corners[corner]);
  }

  while (words.nextLine()) {
    const keyword = words.word();
    if (keyword === 'v') for (let axis = 0; axis < 3; axis++) positions.push(words.number('a coordinate'));
    else if (keyword === 'f') readFace();
    else if (FREE_FORM.has(keyword)) words.fail('free-form curves and surfaces are not supported; export polygons');
    else if (!PASSED_OVER.has(keyword)) words.fail(`${quoted(keyword)} is not an OBJ statement, such as "v" or "f"`);
  }
  if (highest.vertex > positions.length / 3) {
    words.fail(`a face uses vertex ${highest.vertex}, but the file has only ${positions.length / 3}`, highest.line);
  }
  const [points, faces] = [positions.values, polygons.values];
  for (let at = 0; at < faces.length; at += 2 + faces[at + 1]) {
    if (!triangulate(points, faces.subarray(at + 2, at + 2 + faces[at + 1]), triangles)) {
      words.fail(`a concave face may have at most ${MAX_CONCAVE_CORNERS} vertices; export triangles`, faces[at]);
    }
  }
  return { positions: points, triangles: triangles.values };
}
