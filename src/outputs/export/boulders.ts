/** Boulder models, standing on an export's ground. They are not in its heights, so every target that can carries them. */

import type { OutputFile } from '../../core/input/files.ts';
import type { Model, Placed } from '../../formats/mesh/model.ts';
import { PLAIN_ROCK } from '../../formats/mesh/model.ts';
import { shaded } from '../../formats/mesh/shade.ts';
import { PrimWriter, prototypeOf } from '../../formats/mesh/usd.ts';
import { stlOf } from '../../formats/mesh/write-stl.ts';
import { MJCF } from '../../formats/mjcf.ts';
import { SDF } from '../../formats/sdf.ts';
import { gridUnder } from '../../terrain/bodies/plane.ts';
import { asGltf, CREASE_DEGREES, type Encoding, planModels } from '../boulder-models.ts';
import type { PlacedBoulder, PlacedBoulders } from '../placed-boulders.ts';
import type { ModelFrame } from '../site-frame.ts';
import { groundOn, modelFrameOf, type Sheet, windowUnder } from './sheet.ts';
import type { Source } from './source.ts';

export const BOULDER_FILES = { gltf: 'boulders.glb', usd: 'boulders.usda', sdf: 'world.sdf', mjcf: 'world.xml' };
export const WORLD_TEXTS = { sdf: SDF, mjcf: MJCF };
export type WorldFormat = keyof typeof WORLD_TEXTS;
export type BoulderFormat = keyof typeof BOULDER_FILES;

/** Only the thread that writes has one. */
interface BoulderSink {
  /** For small files, of which there may be more than can be open at once. */
  write(name: string, bytes: Uint8Array): void;
  counted(boulders: number): void;
}

/** A boulder whose shape is the key of a shared one, or else its own, encoded. */
type Instance<Shape> = Omit<PlacedBoulder, 'model'> & { readonly own: Shape | undefined };

/** An encoding that stores each shape once. `open` gets a function that gives an instance's stored shape. */
function instanced<Shape, Stored>(
  boulders: PlacedBoulders,
  shapeOf: (model: Model) => Shape,
  open: (create: (path: string) => OutputFile) => {
    store(shape: Shape): Stored;
    place(name: string, shape: Stored, placed: Omit<Placed, 'model'>): void;
    finish(): void;
  },
): Encoding<Instance<Shape>> {
  return {
    companions: [],
    encode: ({ model, ...boulder }) => ({ ...boulder, own: boulder.key === undefined ? shapeOf(model) : undefined }),
    open(create) {
      const { store, place, finish } = open(create);
      const shared = new Map<string, Stored>();
      const sharedShape = (key: string) => {
        if (!shared.has(key)) shared.set(key, store(shapeOf(boulders.sharedModel(key))));
        return shared.get(key) as Stored;
      };
      return {
        add: (each) => place(each.name, each.own ? store(each.own) : sharedShape(each.key as string), each),
        finish,
      };
    },
  };
}

const colourOf = ({ look }: Model) => {
  const material = look?.materials[0] ?? PLAIN_ROCK;
  return material.texture ? PLAIN_ROCK.colour : material.colour;
};

const asUsd = (boulders: PlacedBoulders) =>
  instanced(
    boulders,
    (model) => prototypeOf(shaded(model, CREASE_DEGREES, boulders.materials), colourOf(model)),
    (create) => {
      const writer = new PrimWriter(create(BOULDER_FILES.usd), 'Boulders');
      return {
        store: (text) => writer.addSolid(text),
        place: (name, solid: string, placed) => writer.addInstance(name, solid, placed),
        finish: () => writer.finish(),
      };
    },
  );

/** Adds a model to a world that is already open. */
const inWorld = (boulders: PlacedBoulders, format: WorldFormat, sink?: BoulderSink) =>
  instanced(
    boulders,
    (model) => ({ bytes: stlOf(model), colour: colourOf(model) }),
    (create) => {
      const { modelStart, modelEnd, solidOf } = WORLD_TEXTS[format];
      const world = create(BOULDER_FILES[format]);
      world.append(modelStart('boulders'));
      let [shapes, solids] = [0, 0];
      return {
        store({ bytes, colour }) {
          const uri = `boulders/shape_${shapes++}.stl`;
          sink?.write(uri, bytes);
          return { uri, colour };
        },
        // Counted, since two layers may draw the same id and a link's names must differ.
        place: (name, { uri, colour }, placed) => world.append(solidOf(`${name}_${solids++}`, uri, placed, colour)),
        finish: () => world.append(modelEnd),
      };
    },
  );

export interface BoulderJob {
  readonly sheet: Sheet;
  readonly format: BoulderFormat;
  readonly zeroM?: number;
}

export function planBoulders(source: Source, { sheet, format, zeroM = 0 }: BoulderJob, sink?: BoulderSink) {
  const [{ body }, ground] = [source, groundOn(source.ground, sheet)];
  const { spacingM } = sheet;
  const grid = body.isRectilinear ? gridUnder(body, sheet.grid) : undefined;
  const coverage = { ground, spacingM, window: windowUnder(body, sheet), grid, keepsUnresolved: true };
  const encodingOf = (boulders: PlacedBoulders): Encoding<unknown> => {
    if (format !== 'gltf') return format === 'usd' ? asUsd(boulders) : inWorld(boulders, format, sink);
    return asGltf(BOULDER_FILES.gltf, true, boulders, (model) => shaded(model, CREASE_DEGREES, boulders.materials));
  };
  const { place, turnAt } = modelFrameOf(body, sheet);
  const frame: ModelFrame = {
    turnAt,
    place: (points, heightsM) =>
      place(
        points,
        heightsM.map((heightM) => heightM - zeroM),
      ),
  };
  return planModels(BOULDER_FILES[format], { coverage, frame, isInstanced: true }, encodingOf, (count) =>
    sink?.counted(count),
  );
}
