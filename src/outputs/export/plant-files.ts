/** Plants in the form that each target instances from, with a stand-in model for each species. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { RevisableFile } from '../../core/input/files.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { type Triple, turnAbout, UP } from '../../core/math/rotation.ts';
import { NUMBER_BYTES, writeDecimal } from '../../formats/mesh/ascii.ts';
import type { Material, Model } from '../../formats/mesh/model.ts';
import { GltfScene, gltfInstancesOf, gltfMeshOf } from '../../formats/mesh/scene-gltf.ts';
import { ObjScene, objObjectOf } from '../../formats/mesh/scene-obj.ts';
import { shaded } from '../../formats/mesh/shade.ts';
import { instancesOf, PrimWriter, prototypeOf } from '../../formats/mesh/usd.ts';
import { stlOf } from '../../formats/mesh/write-stl.ts';
import { plantModel } from '../../layers/scatter/models.ts';
import type { Species } from '../../layers/scatter/species.ts';
import { linearOf } from '../../surface/light-levels.ts';
import { blockTilesOf } from './blocks.ts';
import { BOULDER_FILES, WORLD_TEXTS, type WorldFormat } from './boulders.ts';
import { PLACED, placedPlants, speciesOf } from './plants.ts';
import { step, type Writer } from './writer.ts';

export const PLANT_FILES = { gltf: 'plants.glb', usd: 'plants.usda' };
const CSV_HEADER = 'east_m,north_m,up_m,yaw_degrees,scale\n';
const CSV_DECIMALS = [3, 3, 3, 1, 3];
const [COMMA, LINE_FEED] = new TextEncoder().encode(',\n');
const CREASE_DEGREES = 50;

/** Any thread encodes a block's plants of one species; one thread adds them to the files. */
interface Form<Encoded = unknown> {
  encode(placed: Float64Array): Encoded;
  open(
    writer: Writer,
    all: readonly Species[],
    world?: RevisableFile,
  ): {
    /** Called for a species when its first plant comes. */
    begin(species: Species): { file: string; model?: string; add(encoded: Encoded): void };
    finish?(): void;
  };
}

function standInOf(species: Species): Model & { materials: readonly Material[] } {
  const model = plantModel(species, species.rgb.map(linearOf) as unknown as Triple);
  return { ...model, materials: model.look?.materials ?? [] };
}

/** A model for each material, for formats that give a mesh one colour. */
function partsOf(species: Species): (Model & Material)[] {
  const { positions, triangles, look, materials } = standInOf(species);
  return materials.map((material, index) => ({
    ...material,
    positions,
    triangles: triangles.filter((_, corner) => look?.materialOf[(corner / 3) | 0] === index),
  }));
}

function csvOf(placed: Float64Array): Uint8Array {
  const bytes = new Uint8Array(placed.length * (NUMBER_BYTES + 1));
  let at = 0;
  for (let index = 0; index < placed.length; index++) {
    const column = index % PLACED;
    if (column === 3) placed[index] /= RADIANS_PER_DEGREE;
    at = writeDecimal(bytes, at, placed, index, CSV_DECIMALS[column]);
    bytes[at++] = column === PLACED - 1 ? LINE_FEED : COMMA;
  }
  return bytes.slice(0, at);
}

/** A table for each species, and its stand-in as a file of its own. */
const asList = (format: 'glb' | 'obj'): Form<Uint8Array> => ({
  encode: csvOf,
  open: ({ desk }) => ({
    begin(species) {
      const { name } = species;
      const [file, model, standIn] = [`plants/${name}.csv`, `models/${name}.${format}`, standInOf(species)];
      const { materials } = standIn;
      const mesh = shaded(standIn, CREASE_DEGREES, materials);
      if (format === 'obj') new ObjScene(model, materials, desk.create).add(objObjectOf(name, mesh));
      else {
        const scene = GltfScene.binary(desk.create(model), materials, 1);
        scene.add({ name, transform: '', mesh: gltfMeshOf(mesh) });
        scene.finish();
      }
      const table = desk.create(file);
      table.append(CSV_HEADER);
      return { file, model, add: (rows) => table.append(rows) };
    },
  }),
});

const asGltf: Form<ReturnType<typeof gltfInstancesOf>> = {
  encode: gltfInstancesOf,
  open({ desk, sheet }, all) {
    const standIns = all.map(standInOf);
    const materials = standIns.flatMap((each) => each.materials);
    // An instanced node takes as much JSON as two with meshes of their own.
    const scene = GltfScene.binary(
      desk.create(PLANT_FILES.gltf),
      materials,
      all.length * (1 + 2 * blockTilesOf(sheet).length),
      1,
    );
    return {
      begin(species) {
        const mesh = gltfMeshOf(shaded(standIns[all.indexOf(species)], CREASE_DEGREES, materials));
        return { file: PLANT_FILES.gltf, add: (instances) => scene.addInstances(species.name, mesh, instances) };
      },
      finish: () => scene.finish(),
    };
  },
};

const asUsd: Form<string> = {
  encode: instancesOf,
  open({ desk }) {
    const layer = new PrimWriter(desk.create(PLANT_FILES.usd), 'Plants');
    return {
      begin(species) {
        const meshes = partsOf(species).map((part) => prototypeOf(shaded(part, CREASE_DEGREES, []), part.colour));
        const prototype = layer.addPrototype(species.name, meshes);
        return { file: PLANT_FILES.usd, add: (instances) => layer.addInstancer(species.name, prototype, instances) };
      },
      finish: () => layer.finish(),
    };
  },
};

/** Trunks and props collide; leaves do not. */
const inWorld = (format: WorldFormat): Form<Float64Array> => ({
  encode: (placed) => placed,
  open(writer, _, world) {
    const { modelStart, modelEnd, solidOf, visualOf } = WORLD_TEXTS[format];
    world?.append(modelStart('plants'));
    let count = 0;
    return {
      begin(species) {
        const parts = partsOf(species).map((part, index) => {
          const uri = `models/${species.name}_${index}.stl`;
          writer.write(uri, stlOf(part));
          return { uri, colour: part.colour, textOf: index > 0 || species.form === 'prop' ? solidOf : visualOf };
        });
        function add(placed: Float64Array) {
          for (let at = 0; at < placed.length; at += PLACED) {
            const [eastM, northM, upM, yaw, scale] = placed.subarray(at);
            const pose = {
              offset: [eastM, northM, upM],
              rotation: turnAbout(UP, yaw),
              scale: [scale, scale, scale],
            } as const;
            for (const { uri, colour, textOf } of parts)
              world?.append(textOf(`${species.name}_${count++}`, uri, pose, colour));
          }
        }
        return { file: BOULDER_FILES[format], add };
      },
      finish: () => world?.append(modelEnd),
    };
  },
});

const FORMS = {
  list: asList('glb'),
  listWithObj: asList('obj'),
  gltf: asGltf,
  usd: asUsd,
  sdf: inWorld('sdf'),
  mjcf: inWorld('mjcf'),
};
export type PlantForm = keyof typeof FORMS;

export const plantStep = step('plants', ({ source, reader }, { block, form }: { block: Tile; form: PlantForm }) =>
  placedPlants(reader, block, speciesOf(source).length).map((placed) =>
    placed.length > 0 ? { count: placed.length / PLACED, encoded: FORMS[form].encode(placed) } : undefined,
  ),
);

/** Writes any plants, and notes them on the writer. `world` takes those of a simulator's world. */
export async function writePlants(writer: Writer, form: PlantForm, world?: RevisableFile): Promise<void> {
  const all = speciesOf(writer.source);
  const inputs = blockTilesOf(writer.sheet)
    .filter((_, index) => 'plants' in writer.stored[0].blocks[index].offsets)
    .map((block) => ({ block, form }));
  let files: ReturnType<Form['open']> | undefined;
  const begun: (ReturnType<ReturnType<Form['open']>['begin']> & { count: number })[] = [];
  for await (const bySpecies of writer.each(plantStep, inputs, ({ block }) => block)) {
    for (const [index, plants] of bySpecies.entries()) {
      if (!plants) continue;
      files ??= (FORMS[form] as Form).open(writer, all, world);
      begun[index] ??= { ...files.begin(all[index]), count: 0 };
      begun[index].add(plants.encoded);
      begun[index].count += plants.count;
    }
  }
  files?.finish?.();
  writer.plants = begun.flatMap(({ count, file, model }, index) => {
    const { name, form, heightM, widthM } = all[index];
    return { name, form, height_m: heightM, width_m: Number(widthM.toPrecision(6)), count, file, model };
  });
}
