import { Cache, reserveCache } from '../../../core/cache.ts';
import { boundsOf } from '../../../core/geometry/triangle-mesh.ts';
import { InputError, within } from '../../../core/input/errors.ts';
import { mixWide, stream } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { applied, plus, times, turnAbout, UP } from '../../../core/math/rotation.ts';
import { baked, type Model } from '../../../formats/mesh/model.ts';
import { attribute } from '../../../terrain/features/population.ts';
import type { LayerContext } from '../../../terrain/layer.ts';
import type { BoulderConfig } from '../schema.ts';
import { carve } from './carve.ts';
import { Shape } from './shape.ts';
import { checkStyles } from './styles.ts';

/** No starting solid has more faces. */
const MOST_FACES = 20;
/** The memory that a shape takes, with its coarser copies. */
const BYTES_PER_TRIANGLE = 48;

/** The shapes that a layer's boulders have: read from files, or carved when first needed. */
export class ShapeLibrary {
  /** Whether boulders share shapes, rather than each having its own. */
  readonly isShared: boolean;
  private readonly carved = new Cache<number, Shape>(({ model }) => (model.triangles.length / 3) * BYTES_PER_TRIANGLE);
  private readonly pick: (id: number) => number;
  private readonly seed: number;

  static async open(config: BoulderConfig, context: LayerContext): Promise<ShapeLibrary> {
    within('shapes', () => checkStyles(config.shapes.styles));
    const read: Shape[] = [];
    for (const [index, path] of config.shape_files.entries())
      read.push(await within(['shape_files', index], () => readShape(path, context)));
    return new ShapeLibrary(config, read);
  }

  private constructor(
    private readonly config: BoulderConfig,
    readonly read: readonly Shape[],
  ) {
    this.isShared = read.length > 0 || config.shape_prototypes > 0;
    if (read.length === 0) reserveCache(config.shape_prototypes * this.mostTriangles * BYTES_PER_TRIANGLE);
    this.pick = attribute(config.seed, 'boulder shape');
    this.seed = stream(config.shapes.seed, 'rock shapes');
  }

  get mostTriangles(): number {
    const counts = this.read.map(({ model }) => model.triangles.length / 3);
    return counts.length > 0 ? Math.max(...counts) : MOST_FACES * power(4, this.config.shapes.subdivisions);
  }

  get mostMaterials(): number {
    return this.read.reduce((most, { model }) => Math.max(most, model.look?.materials.length ?? 1), 1);
  }

  /** Boulders with the same key have the same shape. */
  keyOf(id: number): number {
    return this.isShared ? Math.floor(this.pick(id) * (this.read.length || this.config.shape_prototypes)) : id;
  }

  shape(key: number): Shape {
    if (this.read.length > 0) return this.read[key];
    return this.carved.get(key) ?? this.carved.set(key, new Shape(carve(this.config.shapes, mixWide(this.seed, key))));
  }
}

/** Centred on its box, with its longer level side along x and 1 long. */
async function readShape(path: string, { inputs: { files }, warn }: LayerContext): Promise<Shape> {
  const model: Model = await (await import('../../../formats/mesh/read-model.ts')).readModel(path, files, warn);
  const { min, max } = boundsOf(model.positions);
  const sides = plus(max, min, -1);
  const length = Math.max(sides[0], sides[1]);
  if (!(Math.min(...sides) > 1e-6 * length))
    throw new InputError('the mesh is flat, but a rock must be a solid', { file: files.open(path).name });
  const rotation = turnAbout(UP, sides[1] > sides[0] ? Math.PI / 2 : 0);
  const offset = applied(rotation, times(plus(min, max), -0.5 / length));
  return new Shape(baked({ model, scale: times([1, 1, 1], 1 / length), rotation, offset }));
}
