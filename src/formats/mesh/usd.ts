/** OpenUSD text layers, in metres with z up: ground as static colliders, and instanced models. */
import { boundsOf } from '../../core/geometry/triangle-mesh.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { quaternionOf, type Triple } from '../../core/math/rotation.ts';
import { NUMBER_BYTES, writeDecimal } from './ascii.ts';
import type { Placed } from './model.ts';
import type { Shaded } from './shade.ts';

const [OPEN, CLOSE, COMMA] = new TextEncoder().encode('(),');
const [POINT_DECIMALS, NORMAL_DECIMALS, UV_DECIMALS] = [5, 3, 6];

/** An array of numbers, or of tuples of `size`. */
function arrayOf(numbers: ArrayLike<number>, size: number, decimals: number): string {
  const values = numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
  const bytes = new Uint8Array(values.length * (NUMBER_BYTES + 2));
  let at = 0;
  for (let index = 0; index < values.length; index++) {
    if (index > 0) bytes[at++] = COMMA;
    if (size > 1 && index % size === 0) bytes[at++] = OPEN;
    at = writeDecimal(bytes, at, values, index, decimals);
    if (size > 1 && index % size === size - 1) bytes[at++] = CLOSE;
  }
  return `[${new TextDecoder().decode(bytes.subarray(0, at))}]`;
}

const headerFor = (prim: string) => `#usda 1.0
(
    defaultPrim = "${prim}"
    metersPerUnit = 1
    upAxis = "Z"
)
`;

/** The default subdivision would smooth the mesh, and a rigid body would turn its collider into a convex hull. */
const COLLIDER_SCHEMAS = '"PhysicsCollisionAPI", "PhysicsMeshCollisionAPI"';
const facesOf = (triangles: Uint32Array) => `uniform token subdivisionScheme = "none"
    uniform token physics:approximation = "none"
    int[] faceVertexCounts = [${'3,'.repeat(triangles.length / 3).slice(0, -1)}]
    int[] faceVertexIndices = ${arrayOf(triangles, 1, 0)}`;

function pointsOf(positions: Float64Array): string {
  const { min, max } = boundsOf(positions);
  return `float3[] extent = ${arrayOf([...min, ...max], 3, POINT_DECIMALS)}
    point3f[] points = ${arrayOf(positions, 3, POINT_DECIMALS)}`;
}

/** What all chunks of one size share. `uvs` have v running up the image. */
export const gridLayer = (triangles: Uint32Array, uvs: Float32Array) => `${headerFor('Grid')}
def Mesh "Grid"
{
    ${facesOf(triangles)}
    texCoord2f[] primvars:st = ${arrayOf(uvs, 2, UV_DECIMALS)} (interpolation = "vertex")
}
`;

/** `grid` and `texture` are paths from this layer. */
export const chunkLayer = (positions: Float64Array, normals: Float32Array, grid: string, texture: string) =>
  `${headerFor('Chunk')}
def Xform "Chunk"
{
  def Mesh "Ground" (
    prepend apiSchemas = [${COLLIDER_SCHEMAS}, "MaterialBindingAPI"]
    prepend references = @./${grid}@
  )
  {
    rel material:binding = </Chunk/Look>
    ${pointsOf(positions)}
    normal3f[] normals = ${arrayOf(normals, 3, NORMAL_DECIMALS)} (interpolation = "vertex")
  }

  def Material "Look"
  {
    token outputs:surface.connect = </Chunk/Look/Surface.outputs:surface>

    def Shader "Surface"
    {
      uniform token info:id = "UsdPreviewSurface"
      color3f inputs:diffuseColor.connect = </Chunk/Look/Colour.outputs:rgb>
      float inputs:roughness = 1
      token outputs:surface
    }

    def Shader "Colour"
    {
      uniform token info:id = "UsdUVTexture"
      asset inputs:file = @./${texture}@
      token inputs:sourceColorSpace = "sRGB"
      token inputs:wrapS = "clamp"
      token inputs:wrapT = "clamp"
      float2 inputs:st.connect = </Chunk/Look/Place.outputs:result>
      float3 outputs:rgb
    }

    def Shader "Place"
    {
      uniform token info:id = "UsdPrimvarReader_float2"
      string inputs:varname = "st"
      float2 outputs:result
    }
  }
}
`;

/** The stage: a prim for each layer, by its name and path. */
export const stageLayer = (children: { name: string; path: string }[]) => `${headerFor('Terrain')}
def Xform "Terrain" (kind = "component")
{
${children.map(({ name, path }) => `  def "${name}" (prepend references = @./${path}@) {}\n`).join('')}}
`;

/** A prototype's attributes, in one colour. */
export function prototypeOf({ positions, positionOf, normals, groups }: Shaded, colour: Triple): string {
  const corners = Uint32Array.from(groups.flatMap(({ triangles }) => [...triangles]));
  return `${facesOf(corners.map((corner) => positionOf[corner]))}
    ${pointsOf(positions)}
    normal3f[] primvars:normals = ${arrayOf(normals, 3, NORMAL_DECIMALS)} (interpolation = "faceVarying")
    int[] primvars:normals:indices = ${arrayOf(corners, 1, 0)}
    color3f[] primvars:displayColor = ${arrayOf(colour, 3, NORMAL_DECIMALS)}`;
}

/** A PointInstancer. Prototypes stream; the instances' numbers are held. */
export class InstancerWriter {
  private prototypes = 0;
  private readonly columns = { protoIndices: [], positions: [], orientations: [], scales: [] } as Record<
    string,
    number[]
  >;

  constructor(private readonly file: OutputFile) {
    file.append(`${headerFor('Boulders')}\ndef PointInstancer "Boulders"\n{\n`);
  }

  /** Takes the text from `prototypeOf`, and returns the prototype's index. */
  addPrototype(attributes: string): number {
    this.file.append(`  def Mesh "shape_${this.prototypes}" (prepend apiSchemas = [${COLLIDER_SCHEMAS}])\n`);
    this.file.append(`  {\n    ${attributes}\n  }\n`);
    return this.prototypes++;
  }

  add(prototype: number, { scale, rotation, offset }: Omit<Placed, 'model'>): void {
    const [x, y, z, w] = quaternionOf(rotation);
    this.columns.protoIndices.push(prototype);
    this.columns.positions.push(...offset);
    this.columns.orientations.push(w, x, y, z);
    this.columns.scales.push(...scale);
  }

  finish(): void {
    const { protoIndices, positions, orientations, scales } = this.columns;
    const paths = Array.from({ length: this.prototypes }, (_, index) => `</Boulders/shape_${index}>`);
    this.file.append(`  rel prototypes = [${paths.join(', ')}]
  int[] protoIndices = ${arrayOf(protoIndices, 1, 0)}
  point3f[] positions = ${arrayOf(positions, 3, POINT_DECIMALS)}
  quath[] orientations = ${arrayOf(orientations, 4, POINT_DECIMALS)}
  float3[] scales = ${arrayOf(scales, 3, POINT_DECIMALS)}
}
`);
  }
}
