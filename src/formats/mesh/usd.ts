/** OpenUSD text layers, in metres with z up: ground as static colliders, and instanced models. */
import { boundsOf } from '../../core/geometry/triangle-mesh.ts';
import type { OutputFile } from '../../core/input/files.ts';
import { quaternionOf, type Triple } from '../../core/math/rotation.ts';
import { NUMBER_BYTES, writeDecimal } from './ascii.ts';
import type { Material, Model, Placed } from './model.ts';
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

const tupleOf = (numbers: readonly number[], decimals = POINT_DECIMALS) =>
  arrayOf(numbers, numbers.length, decimals).slice(1, -1);

const headerFor = (prim: string) => `#usda 1.0
(
    defaultPrim = "${prim}"
    metersPerUnit = 1
    upAxis = "Z"
)
`;

/** The default subdivision would smooth the mesh, and a rigid body would turn its collider into a convex hull. */
const COLLIDER_SCHEMAS = '"PhysicsCollisionAPI", "PhysicsMeshCollisionAPI"';
const EXACT_COLLIDER = 'uniform token physics:approximation = "none"';
const facesOf = (triangles: Uint32Array) => `uniform token subdivisionScheme = "none"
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
    ${EXACT_COLLIDER}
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

/**
 * The stage: a prim for each layer, by its name and path. Gravity and the sun lie outside the default prim, so a stage
 * that references this one keeps its own. A distant light shines down its z axis.
 */
export const stageLayer = (
  children: { name: string; path: string }[],
  gravityMPerS2: number,
  sun: { azimuthDegrees: number; elevationDegrees: number },
) => `${headerFor('Terrain')}
def Xform "Terrain" (kind = "component")
{
${children.map(({ name, path }) => `  def "${name}" (prepend references = @./${path}@) {}\n`).join('')}}

def PhysicsScene "Physics"
{
  vector3f physics:gravityDirection = (0, 0, -1)
  float physics:gravityMagnitude = ${gravityMPerS2}
}

def DistantLight "Sun"
{
  float inputs:angle = 0.53
  float inputs:intensity = 3000
  float3 xformOp:rotateXYZ = ${tupleOf([90 - sun.elevationDegrees, 0, 180 - sun.azimuthDegrees])}
  uniform token[] xformOpOrder = ["xformOp:rotateXYZ"]
}
`;

/** The attributes of a mesh that is only seen. */
export const surfaceOf = ({ positions, triangles }: Model, { colour, opacity = 1 }: Material) => `${facesOf(triangles)}
    ${pointsOf(positions)}
    color3f[] primvars:displayColor = ${arrayOf(colour, 3, NORMAL_DECIMALS)}
    float[] primvars:displayOpacity = [${opacity}]`;

/** A prototype's attributes, in one colour. */
export function prototypeOf({ positions, positionOf, normals, groups }: Shaded, colour: Triple): string {
  const corners = Uint32Array.from(groups.flatMap(({ triangles }) => [...triangles]));
  return `${facesOf(corners.map((corner) => positionOf[corner]))}
    ${pointsOf(positions)}
    normal3f[] primvars:normals = ${arrayOf(normals, 3, NORMAL_DECIMALS)} (interpolation = "faceVarying")
    int[] primvars:normals:indices = ${arrayOf(corners, 1, 0)}
    color3f[] primvars:displayColor = ${arrayOf(colour, 3, NORMAL_DECIMALS)}`;
}

/** A point instancer's arrays, from five numbers for each upright thing: x, y, z, a turn about z, and a scale. */
export function instancesOf(placed: Float64Array): string {
  const count = placed.length / 5;
  const [positions, turns, scales] = [3, 4, 3].map((size) => new Float64Array(size * count));
  for (let index = 0, at = 0; index < count; index++, at += 5) {
    positions.set(placed.subarray(at, at + 3), 3 * index);
    turns[4 * index] = Math.cos(placed[at + 3] / 2);
    turns[4 * index + 3] = Math.sin(placed[at + 3] / 2);
    scales.fill(placed[at + 4], 3 * index, 3 * index + 3);
  }
  return `int[] protoIndices = [${'0,'.repeat(count).slice(0, -1)}]
    point3f[] positions = ${arrayOf(positions, 3, 3)}
    quath[] orientations = ${arrayOf(turns, 4, 3)}
    float3[] scales = ${arrayOf(scales, 3, 3)}`;
}

/** A layer of many prims, which stream. */
export class PrimWriter {
  private count = 0;

  constructor(
    private readonly file: OutputFile,
    private readonly root: string,
  ) {
    file.append(`${headerFor(root)}\ndef Xform "${root}"\n{\n`);
  }

  addMesh(name: string, attributes: string): void {
    this.file.append(`  def Mesh "${name}"\n  {\n    ${attributes}\n  }\n`);
  }

  /** A collider that is there only where it is placed. Takes the text from `prototypeOf`, and returns its path. */
  addSolid(attributes: string): string {
    const name = `shape_${this.count++}`;
    const mesh = `def Mesh "Solid" (prepend apiSchemas = [${COLLIDER_SCHEMAS}])`;
    this.file.append(
      `  class Xform "${name}"\n  {\n    ${mesh}\n    {\n    ${EXACT_COLLIDER}\n    ${attributes}\n    }\n  }\n`,
    );
    return `/${this.root}/${name}`;
  }

  /** By an instanceable reference, since physics passes over a point instancer. Names need not differ. */
  addInstance(name: string, path: string, { scale, rotation, offset }: Omit<Placed, 'model'>): void {
    const [x, y, z, w] = quaternionOf(rotation);
    this.file.append(`  def Xform "${name.replace(/\W/g, '_')}_${this.count++}" (instanceable = true; prepend references = <${path}>)
  {
    double3 xformOp:translate = ${tupleOf(offset)}
    quatf xformOp:orient = ${tupleOf([w, x, y, z], 6)}
    float3 xformOp:scale = ${tupleOf(scale)}
    uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"]
  }
`);
  }

  /** Meshes that are only seen, and only where an instancer puts them. Returns their path. */
  addPrototype(name: string, meshes: readonly string[]): string {
    this.file.append(`  over "${name}_model"\n  {\n  def Xform "Model"\n  {\n`);
    for (const [index, attributes] of meshes.entries()) this.addMesh(`part_${index}`, attributes);
    this.file.append('  }\n  }\n');
    return `/${this.root}/${name}_model/Model`;
  }

  /** Takes the text from `instancesOf`. */
  addInstancer(name: string, path: string, instances: string): void {
    this.file.append(
      `  def PointInstancer "${name}_${this.count++}"\n  {\n    rel prototypes = [<${path}>]\n    ${instances}\n  }\n`,
    );
  }

  finish(): void {
    this.file.append('}\n');
  }
}
